//! Counting each side's shots, hits and damage.

use super::{
    report::{Gunplay, count},
    view::View,
};
use crate::game::{
    catalogue::{sounds::Noise, weapons},
    world::Event,
};

/// `sides` is ours, then theirs.
pub fn tally(view: &View, sides: &mut [Gunplay; 2]) {
    let world = &view.session.world;
    let side = |slot| usize::from(!view.plan.is_ours(slot));
    for event in &world.events {
        match *event {
            Event::Noise { slot, noise: Noise::Shot } => {
                let weapon = world.player(slot).map_or(0, |shooter| shooter.weapon);
                count(&mut sides[side(slot)].shots, weapons::name(weapon));
            }
            Event::Hurt { victim, attacker, amount, .. } if view.are_enemies(victim, attacker) => {
                sides[side(attacker)].damage_dealt += amount as u64;
                sides[side(victim)].damage_taken += amount as u64;
            }
            Event::Hurt { victim, amount, .. } => {
                sides[side(victim)].accidental_damage += amount as u64
            }
            _ => {}
        }
    }
    for (slot, history) in world.players.iter().enumerate() {
        if history.now.hits <= history.before.hits {
            continue;
        }
        // The weapon may have been changed while a missile flew.
        let missile = world.events.iter().find_map(|event| match *event {
            Event::Impact { owner, weapon, .. } if owner == slot => Some(weapon),
            _ => None,
        });
        // The dead hold no weapon.
        let in_hand = if history.now.alive { history.now.weapon } else { history.before.weapon };
        count(&mut sides[side(slot)].hits, weapons::name(missile.unwrap_or(in_hand)));
    }
}
