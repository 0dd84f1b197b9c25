//! Having a bot take a link in the arena, whose physics owes nothing to the baker's.

use anyhow::{Context, Result};
use glam::Vec3;
use hindbrain_arena::{ActorSpec, Arena, BotSpec, Settings, Stage, Task};
use hindbrain_level::Level;
use hindbrain_model::{Flat, KeyedRandom, Passage};
use hindbrain_sdk::Match;
use hindbrain_spatial::NavMesh;
use serde::Serialize;

const BOT: u64 = 1;
/// How near the link's end the bot must come to rest.
const NEAR_M: f32 = 1.0;

#[derive(Serialize)]
pub(super) struct Trial {
    pub kind: String,
    pub from: Vec3,
    pub to: Vec3,
    pub ended: Vec3,
    pub completed: bool,
}

/// Tries `count` links drawn at random. One that the bot has a better way than is not counted.
pub(super) fn try_links(
    level: &Level,
    mesh: &NavMesh,
    count: usize,
    random: KeyedRandom,
    address: &str,
) -> Result<Vec<Trial>> {
    if count == 0 {
        return Ok(Vec::new());
    }
    let stage = Stage::new(level)?;
    let mut links: Vec<_> = (0..)
        .zip(mesh.links())
        .map(|(index, link)| (random.with(index).bits(), link.passage.clone()))
        .collect();
    links.sort_by_key(|&(order, _)| order);
    let trials = links.iter().filter_map(|(_, passage)| {
        let arena = Arena::new(stage.clone(), Settings::default()).map_err(Into::into);
        arena.and_then(|arena| try_link(arena, passage, address)).transpose()
    });
    trials.take(count).collect()
}

/// The bot must arrive alive, at the first attempt, and by no other link.
fn try_link(mut arena: Arena, passage: &Passage, address: &str) -> Result<Option<Trial>> {
    arena.add(ActorSpec {
        id: BOT,
        feet: passage.from,
        bot: Some(BotSpec::default()),
        ..ActorSpec::default()
    })?;
    arena.order(BOT, Task::GoTo(passage.to));
    let mut service = Match::open_blocking(address, arena.setup(true))?;
    let (mut attempts, mut was_crossing, mut completed) = (0, false, false);
    while !completed && attempts <= 1 && arena.time_s() < f64::from(2.0 * passage.seconds + 4.0) {
        let intents = service.step_blocking(arena.tick())?;
        let link = intents.intents.first().and_then(|intent| intent.r#move.as_ref()?.link);
        if attempts == 0
            && link.is_some_and(|link| {
                link.id != passage.id
                    || Vec3::from_array(link.to.unwrap_or_default().into()) != passage.to
            })
        {
            return Ok(None);
        }
        attempts += u32::from(link.is_some() && !std::mem::replace(&mut was_crossing, true));
        was_crossing = link.is_some();
        arena.accept(intents);
        arena.advance();
        let bot = arena.actor(BOT).context("the bot has left the arena")?;
        let is_there = bot.feet().flat_distance(passage.to) < NEAR_M
            && (bot.feet().y - passage.to.y).abs() < NEAR_M;
        completed =
            is_there && bot.is_alive() && !bot.is_airborne() && link.is_none() && attempts <= 1;
    }
    let ended = arena.actor(BOT).map_or(passage.from, |bot| bot.feet());
    let trial = Trial {
        kind: format!("{:?}", passage.kind),
        from: passage.from,
        to: passage.to,
        ended,
        completed,
    };
    // With no attempt it either walked there, or could not even start.
    Ok(Some(trial).filter(|_| attempts > 0 || ended.distance(passage.from) < NEAR_M && !completed))
}
