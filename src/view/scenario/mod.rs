//! Saving one tick of a match as a scenario file, as near as the arena can play it.

mod actors;
mod file;
mod level;
mod weapons;

use hindbrain_model::{Entity, EntityId, Sort};
use hindbrain_recording::WorldState;
use hindbrain_scenario::Scenario;

use self::file::{File, number, text};

const SECONDS: f32 = 20.0;
/// As many as a scenario may have.
const MOST_ACTORS: usize = 256;

/// If the match is more than a scenario can hold, it keeps what is nearest to `focus`.
pub fn write(world: &WorldState, focus: Option<EntityId>) -> Result<String, String> {
    let (tick, rules) = (&world.tick, world.declared.rules());
    let is_up = |entity: &&Entity| entity.sort == Sort::Body && !tick.is_down(entity.id);
    let mut bodies: Vec<_> = tick.entities.iter().filter(is_up).collect();
    let chosen = bodies.iter().find(|body| Some(body.id) == focus).or(bodies.first());
    let centre = chosen.ok_or("nobody is alive at this moment")?.shape.feet;

    let mut file = File::default();
    file.note(
        "Every mind starts afresh and at rest, with nothing in flight, and no rules are played.",
    );
    if tick.traits.iter().any(|it| it.is_down) {
        file.note("Those who are down are left out.");
    }
    if bodies.len() > MOST_ACTORS {
        file.note(format!("Only the nearest {MOST_ACTORS} bodies are here."));
        bodies.sort_by_key(|body| body.shape.feet.distance(centre).to_bits());
        bodies.truncate(MOST_ACTORS);
    }
    let moment = tick.moment;
    file.key(
        "description",
        text(&format!("Saved at {:.2} s, tick {}", moment.time, moment.number)),
    );
    file.key("seconds", number(SECONDS));
    file.key("tick_hz", number(rules.tick_hz));
    file.given("delay_ms", (moment.delay > 0.0).then(|| number(1000.0 * moment.delay)));
    // TOML's integers are signed.
    file.key("seed", rules.seed & i64::MAX as u64);
    level::write(&mut file, world, &bodies, centre);
    actors::write(&mut file, world, &bodies);

    let text = file.finish();
    match Scenario::parse(&text, "moment.toml".as_ref()) {
        Ok(_) => Ok(text),
        Err(error) => Err(format!("the arena cannot play it: {error}")),
    }
}
