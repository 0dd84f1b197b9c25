//! What a bot is given as seen, and by the grants.

use glam::Vec3;
use hindbrain_sdk::pb::{self, ContactKind};

use super::{
    Case, HALF_VIEW_DEG, Record, Rule, Sightlines,
    optics::{Effort, ROUNDING_DEG, Shape},
    record::raise,
    sightlines::BLINK_MS,
    vector,
};
use crate::{engine::records::Sort, referee::view::in_metres};

/// How long a shooter that has given itself away may be tracked by ear: two seconds, from the
/// tick after the shot.
const ACQUIRED_MS: i32 = 2100;
/// Half the size at which the game draws each.
const ITEM_HALF: f32 = 15.0;
const MISSILE_HALF: f32 = 8.0;
/// A player this near to an item would have picked it up, and needs no look.
const TOUCHING: f32 = 21.0;

pub fn check(case: Case, percept: &pb::Percept, sightlines: &mut Sightlines, record: &mut Record) {
    for contact in &percept.contacts {
        let id = contact.entity as usize;
        let Some((position, shape)) = find(case, id) else {
            record.charge(case, Rule::LineOfSight, id, "perceived, and not in the game");
            continue;
        };
        if vector(contact.position).distance(position) > 1.0 {
            record.charge(case, Rule::LineOfSight, id, "perceived where it has yet to be");
        }
        match contact.kind() {
            ContactKind::Sight if case.is_enemy(id) => check_enemy(case, id, sightlines, record),
            ContactKind::Sight => drop(is_seen(case, id, shape, record)),
            ContactKind::Team if case.is_ours.get(id) == Some(&true) => {}
            ContactKind::Hearing if case.is_enemy(id) => {
                check_shooter(case, id, sightlines, record)
            }
            kind => {
                // The game reveals nobody, and no bot in it is a follower.
                record.charge(case, Rule::Grant, id, &format!("given by {}", kind.as_str_name()));
                if case.is_enemy(id) {
                    sightlines.line_mut(case, id).granted_ms = Some(case.frame.now_ms);
                }
            }
        }
    }
    let full = percept.full_item_spots.iter().filter_map(|&id| {
        case.frame.things.get(&(id as usize)).map(|item| (id, [item.position; 2]))
    });
    let empty = (percept.empty_item_spots.iter())
        .filter_map(|&id| Some((id, *case.frame.spots.get(&(id as usize))?)));
    for (id, [min, max]) in full.chain(empty) {
        let place = case.me.middle().clamp(min, max);
        if Shape::of(case.me).nearest_to(place).distance(place) > TOUCHING {
            let shape = Shape { middle: min.midpoint(max), half: (max - min) / 2.0 + ITEM_HALF };
            is_seen(case, id as usize, shape, record);
        }
    }
}

/// An entity's position as a tick gives it, and its box.
fn find(case: Case, id: usize) -> Option<(Vec3, Shape)> {
    if let Some(player) = case.frame.players.get(id) {
        return player.alive.then(|| (player.feet(), Shape::of(player)));
    }
    let thing = case.frame.things.get(&id)?;
    let half = if thing.sort == Sort::Item { ITEM_HALF } else { MISSILE_HALF };
    Some((thing.position, Shape::cube(thing.position, half)))
}

/// Charges the bot if it could not have seen this.
fn is_seen(case: Case, id: usize, shape: Shape, record: &mut Record) -> bool {
    let degrees = shape.degrees_from(case.me.eye(), case.me.facing());
    if degrees > HALF_VIEW_DEG + ROUNDING_DEG {
        record.charge(case, Rule::FieldOfView, id, &format!("seen {degrees:.0}° from the view"));
        return false;
    }
    // A search costs thousands of traces, and is not needed to keep a charge going.
    let is_charged = record.is_breaking(case, Rule::LineOfSight, id);
    let is_seen =
        case.optics.sees(case.me, shape, if is_charged { Effort::Glance } else { Effort::Search });
    if !is_seen {
        let at = in_metres(shape.middle);
        let what = format!("seen at {at:?} with no line");
        if record.charge(case, Rule::LineOfSight, id, &what) && case.is_enemy(id) {
            let incident = record.incident(case, id);
            record.limits.targets_without_line += 1;
            record.limits.without_line_places.push(incident);
        }
    }
    is_seen
}

fn check_enemy(case: Case, slot: usize, sightlines: &mut Sightlines, record: &mut Record) {
    let (now_ms, enemy) = (case.frame.now_ms, &case.frame.players[slot]);
    let (line, shape) = (sightlines.line_mut(case, slot), Shape::of(enemy));
    let last_ms = line.given_ms.replace(now_ms);
    record.limits.targets += u64::from(last_ms.is_none_or(|last_ms| now_ms - last_ms > BLINK_MS));
    let degrees = shape.degrees_from(case.me.eye(), case.me.facing());
    raise(&mut record.limits.widest_sighting_deg, degrees);
    let is_shown = line.showing.is_some_and(|showing| showing.last_ms == now_ms);
    if enemy.is_invisible {
        record.charge(case, Rule::Invisibility, slot, "seen while invisible");
    } else if !is_shown && is_seen(case, slot, shape, record) {
        sightlines.show(case, slot);
    }
}

/// A shooter that is tracked by ear.
fn check_shooter(case: Case, slot: usize, sightlines: &mut Sightlines, record: &mut Record) {
    let (now_ms, enemy) = (case.frame.now_ms, &case.frame.players[slot]);
    let line = sightlines.line_mut(case, slot);
    line.granted_ms = Some(now_ms);
    let fault = match line.acquired_ms {
        None if line.was_acquired => "tracked by ear through a respawn or a teleporter",
        _ if line.acquired_ms.is_none_or(|ms| now_ms - ms > ACQUIRED_MS) => {
            "tracked by ear, with no shot to give it away"
        }
        _ if enemy.is_invisible => "tracked by ear while invisible",
        _ if !case.optics.has_line(case.me, Shape::of(enemy), Effort::Search) => {
            "tracked by ear with no line"
        }
        _ => return sightlines.place(case, slot),
    };
    let is_past_life = line.acquired_ms.is_none() && line.was_acquired;
    let is_new = record.charge(case, Rule::Grant, slot, fault);
    record.limits.targets_from_past_life += u64::from(is_new && is_past_life);
}
