//! What a bot is given of the hits that it takes and deals, and of deaths.

use hindbrain_sdk::pb;

use super::{
    Case, Frame, Record, Rule, Sightlines, optics::degrees_between, sightlines::BLINK_MS, vector,
};
use crate::game::world::Event;

pub fn check(
    case: Case,
    percept: &pb::Percept,
    news: &[&Frame],
    sightlines: &Sightlines,
    record: &mut Record,
) {
    let events = || news.iter().flat_map(|frame| &frame.events);
    for hit in &percept.hits_taken {
        let is_shown = |event: &Event| match (*event, hit.direction) {
            (Event::Hurt { victim, .. }, None) => victim == case.slot,
            (Event::Hurt { victim, direction: Some(shown), .. }, given) => {
                victim == case.slot && degrees_between(shown, vector(given)) < 1.0
            }
            _ => false,
        };
        if !events().any(is_shown) {
            record.charge(case, Rule::Feeling, case.slot, "felt more than its screen showed");
        }
    }
    // Watching is judged with sight. A hit or a death is news only of one that was being watched.
    let was_watched = |slot: usize| {
        case.is_enemy(slot) && {
            let last_ms = sightlines.line(case, slot).watched_ms();
            last_ms.is_some_and(|ms| case.frame.now_ms - ms <= BLINK_MS)
        }
    };
    for victim in percept.victims.iter().map(|&id| id as usize) {
        let is_its_hit = |event: &Event| {
            matches!(*event, Event::Hurt { victim: hurt, attacker, .. }
                if (hurt, attacker) == (victim, case.slot))
        };
        if !events().any(is_its_hit) || !was_watched(victim) {
            record.charge(case, Rule::Feeling, victim, "known to be hurt, unseen");
        }
    }
    for gone in percept.gone.iter().map(|&id| id as usize) {
        // The game announces every death.
        if news.iter().all(|frame| frame.players.get(gone).is_some_and(|player| player.alive)) {
            record.charge(case, Rule::Feeling, gone, "known to be gone before it was");
        }
    }
}
