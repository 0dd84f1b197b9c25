//! The core's steady tick seldom allocates. This is a program of its own, for its allocator.

use hindbrain_arena::{Deathmatch, Rules, Settings, Stage, built_in_level};
use hindbrain_embedded::{EmbeddedMatch, Resources};
use hindbrain_sdk::{Setup, pb};
use hindbrain_sim::TickContext;
use hindbrain_wire::{LevelName, LevelSource, Space};

/// Lists grow until they are as long as they need be, and a new life starts its own.
const SETTLING_TICKS: u32 = 60;

/// A bot has planned something, or begun something else.
fn has_news(context: &TickContext, before: &mut Vec<(u64, u32, i32)>) -> bool {
    let batch = &context.batch;
    let doings = batch.percepts.iter().zip(&batch.decisions);
    let now: Vec<_> =
        doings.map(|(it, did)| (it.me.id, it.me.life, did.intent.state as i32)).collect();
    let has_planned = context.inquiries.iter().map(|it| &it.questions).any(|asked| {
        !asked.routes.is_empty() || !asked.surveys.is_empty() || !asked.tactical.is_empty()
    });
    std::mem::replace(before, now.clone()) != now || has_planned || !context.events.is_empty()
}

#[test]
fn most_steady_ticks_of_a_squad_fight_allocate_nothing() {
    let level = built_in_level();
    let rules = Rules { bots: 8, spawns: level.spawns.clone(), ..Rules::default() };
    let mut game =
        Deathmatch::new(Stage::new(&level).unwrap(), Settings::default(), rules).unwrap();
    let Setup { level, settings, declarations, .. } = game.setup(true);
    let name = LevelName::new(level.hashes(), Space::read(settings.space).unwrap()).unwrap();
    let chunks = name.chunks.iter().map(|hash| level.chunk(hash).unwrap().clone()).collect();
    let open = pb::Open {
        settings: Some(settings),
        declarations: Some(declarations),
        ..Default::default()
    };
    let (mut bots, _) =
        EmbeddedMatch::open(open, LevelSource { name, chunks }, Resources::default()).unwrap();

    let (mut doings, mut steady, mut growing, mut total, mut bot_ticks) = (Vec::new(), 0, 0, 0, 0);
    for tick in 0..2400 {
        game.take_declarations().into_iter().for_each(|changes| bots.declare(changes).unwrap());
        bots.accept(game.tick()).unwrap();
        let mut count = 0;
        let intents = bots.answer_with(|sim, context| {
            count = allocation_counter::measure(|| sim.step(context)).count_total;
        });
        if !has_news(bots.context(), &mut doings) && tick >= SETTLING_TICKS {
            steady += 1;
            growing += u32::from(count > 0);
        }
        total += count;
        bot_ticks += bots.context().bots();
        game.accept(intents.unwrap());
        game.advance();
    }
    let each = total as f32 / bot_ticks as f32;
    println!("{growing} of {steady} steady ticks allocated; {each:.2} a bot-tick in all");
    assert!(game.report().kills > 10 && steady > 500);
    // A list of a mind's own still grows now and then. Anything done on every tick would be seen.
    assert!(growing * 4 < steady);
}
