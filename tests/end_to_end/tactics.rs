//! Squads, beliefs and grenades, on layouts drawn from a seed.

use glam::Vec3;
use hindbrain_scenario::{Event, Outcome, Overrides};

use crate::{
    layouts::{Dice, for_seeds},
    support::{events, lines_of, play},
};

const DOOR_M: f32 = 1.6;

/// Boxes on a wide floor.
#[derive(Default)]
struct Building(String);

impl Building {
    fn block(&mut self, one: Vec3, other: Vec3) {
        self.0 += &format!("  {{ min = {:.2}, max = {:.2} }},\n", one.min(other), one.max(other));
    }

    /// Along an axis, with a doorway at that share of the way. Gives the doorway's middle.
    fn wall(&mut self, from: Vec3, to: Vec3, door: Option<f32>) -> Vec3 {
        let middle = from.lerp(to, door.unwrap_or(0.5));
        let gap = if door.is_some() { DOOR_M / 2.0 + 0.15 } else { 0.0 };
        for end in [from, to] {
            let jamb = middle.move_towards(end, gap);
            let half = Vec3::new(0.15, 0.0, 0.15);
            self.block(end.min(jamb) - half, end.max(jamb) + half + Vec3::Y * 3.0);
        }
        middle
    }

    fn scenario(&self, seconds: u32, actors: &str) -> String {
        let floor = "  { min = [-40, -1, -40], max = [40, 0, 40] },";
        format!("seconds = {seconds}\n[level]\nboxes = [\n{floor}\n{}]\n{actors}", self.0)
    }
}

fn on_floor(x: f32, z: f32) -> Vec3 {
    Vec3::new(x, 0.0, z)
}

fn actor(name: &str, team: &str, at: Vec3, rest: &str) -> String {
    format!("[[actor]]\nname = '{name}'\nteam = '{team}'\nat = {at:.2}\n{rest}\n")
}

fn play_seeded(scenario: &str, dice: &mut Dice) -> Outcome {
    let seed = Some(dice.between(0.0, 1e6) as u64);
    play(scenario, &Overrides { seed, ..Overrides::default() })
}

/// When each hit landed, and on whom.
fn hits(outcome: &Outcome) -> impl Iterator<Item = (f64, &str)> {
    events(outcome).filter_map(|(t, event)| match event {
        Event::Hit { on, .. } => Some((t, &**on)),
        _ => None,
    })
}

#[test]
fn a_squad_takes_a_camper_by_both_doors_and_loses_fewer_for_it() {
    let (mut by_both, mut losses) = (0, [0, 0]);
    let seeds = for_seeds("camper", 20, |mut dice| {
        let (half, deep) = (dice.between(4.0, 6.0), dice.between(8.0, 12.0));
        let side = dice.one_of(&[-half, half]);
        let mut room = Building::default();
        let front =
            room.wall(on_floor(-half, 0.0), on_floor(half, 0.0), Some(dice.between(0.3, 0.7)));
        let flank =
            room.wall(on_floor(side, 0.0), on_floor(side, deep), Some(dice.between(0.4, 0.8)));
        room.wall(on_floor(-side, 0.0), on_floor(-side, deep), None);
        room.wall(on_floor(-half, deep), on_floor(half, deep), None);
        let lair = on_floor(-0.8 * side, deep - 1.0);
        let camper = format!(
            "profile = 'veteran'\norder = 'hold'\nhealth = 400\nfacing = {:.2}\nlook_at = {:.2}",
            front + Vec3::Y,
            front + Vec3::Y
        );
        let start = on_floor(dice.between(-4.0, 0.0), dice.between(-16.0, -12.0));
        for (lost, is_squad) in losses.iter_mut().zip([true, false]) {
            let rest = format!(
                "profile = 'regular'\ntuning = {{ squad_tactics = {is_squad} }}\n\
                 order = {{ attack = {{ entity = 'camper', last_known = {lair:.2} }} }}"
            );
            let names = ["a", "b", "c", "d"];
            let squad: String = (names.iter().zip([0.0, 1.2, 2.4, 3.6]))
                .map(|(name, x)| actor(name, "red", start + Vec3::X * x, &rest))
                .collect();
            let scenario = room.scenario(30, &(actor("camper", "blue", lair, &camper) + &squad));
            let outcome = play_seeded(&scenario, &mut dice);
            let is_loss = |(_, event): &(f64, &Event)| matches!(event, Event::Death { on, .. } if &**on != "camper");
            *lost += events(&outcome).filter(is_loss).count();
            let ended = lines_of(&outcome, "camper").last().unwrap().t;
            let is_used = |door: Vec3| {
                let mut lines = names.iter().flat_map(|name| lines_of(&outcome, name));
                lines.any(|line| line.t <= ended && line.at.distance(door) < DOOR_M)
            };
            by_both += u64::from(is_squad && is_used(front) && is_used(flank));
        }
        Ok(())
    });
    println!(
        "both doors in {by_both} of {seeds}; lost {} as a squad, {} alone",
        losses[0], losses[1]
    );
    assert!(by_both * 20 >= seeds * 16 && losses[0] < losses[1]);
}

/// Two rows of four rooms, joined by a random tree of doors and a few more. Gives the way in.
fn eight_rooms(dice: &mut Dice, size: Vec3, building: &mut Building) -> Vec3 {
    let corner = |column: u8, row: u8| on_floor(column.into(), row.into()) * size;
    let mut inner: Vec<_> = (0..2)
        .flat_map(|row| (1..4).map(move |column| ((column, row), (column, row + 1), 1)))
        .chain((0..4).map(|column| ((column, 1), (column + 1, 1), 4)))
        .map(|wall| (dice.between(0.0, 1.0), wall))
        .collect();
    inner.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut parts: Vec<u8> = (0..8).collect();
    for (_, (from, to, step)) in inner {
        let room = usize::from(from.0 + 4 * from.1);
        let (one, other) = (parts[room], parts[room - step]);
        let has_door = one != other || dice.between(0.0, 1.0) < 0.3;
        parts.iter_mut().filter(|part| **part == other).for_each(|part| *part = one);
        let door = has_door.then(|| dice.between(0.25, 0.75));
        building.wall(corner(from.0, from.1), corner(to.0, to.1), door);
    }
    for (from, to) in [((0, 0), (0, 2)), ((4, 0), (4, 2)), ((0, 2), (4, 2))] {
        building.wall(corner(from.0, from.1), corner(to.0, to.1), None);
    }
    building.wall(corner(0, 0), corner(4, 0), Some(dice.one_of(&[0.125, 0.375, 0.625, 0.875])))
}

#[test]
fn a_hider_who_was_last_seen_entering_eight_rooms_is_found() {
    let mut found = 0;
    let seeds = for_seeds("eight_rooms", 20, |mut dice| {
        let (size, mut building) =
            (on_floor(dice.between(5.0, 8.0), dice.between(5.0, 8.0)), Building::default());
        let door = eight_rooms(&mut dice, size, &mut building);
        let room = on_floor(dice.one_of(&[0.0, 1.0, 2.0, 3.0]), dice.one_of(&[0.0, 1.0]));
        let nook = (room + on_floor(dice.one_of(&[0.12, 0.88]), dice.one_of(&[0.12, 0.88]))) * size;
        // It steps out of sight, and is then silently where it would have crept to.
        let hider = format!(
            "health = 100000\nscript = [{{ t = 0.5, walk_to = {:.2}, quiet = true }}, \
             {{ t = 1.2, walk_to = {:.2}, quiet = true }}, {{ t = 1.7, teleport_to = {nook:.2}, walk_to = {nook:.2}, quiet = true }}]",
            door + Vec3::Z,
            door + on_floor(2.0, 1.0),
        );
        let actors = actor("hider", "blue", door - Vec3::Z * 2.0, &hider)
            + &actor("seeker", "red", door - Vec3::Z * 22.0, "profile = 'regular'");
        let outcome = play_seeded(&building.scenario(60, &actors), &mut dice);
        found += u64::from(hits(&outcome).any(|(t, on)| t > 2.0 && on == "hider"));
        Ok(())
    });
    println!("found in {found} of {seeds}");
    assert!(found * 10 >= seeds * 8);
}

/// An enemy that gets down behind a low wall and looks over it at the times of `peeks`, and a bot with grenades.
fn behind_cover(dice: &mut Dice, range: f32, order: &str, peeks: &[u8]) -> (Building, String) {
    let (half, mut yard) = (dice.between(1.5, 4.0), Building::default());
    yard.block(on_floor(-half, range), Vec3::new(half, dice.between(1.05, 1.3), range + 0.4));
    let peek =
        |t: &u8| format!(", {{ t = {t}, stance = 'stand' }}, {{ t = {t}.8, stance = 'crouch' }}");
    let enemy = format!(
        "stances = true\nhealth = 100000\nscript = [{{ t = 0.6, stance = 'crouch' }}{}]",
        peeks.iter().map(peek).collect::<String>()
    );
    let thrower = format!(
        "profile = '{}'\nweapons = ['laser_rifle', 'grenade']\norder = '{order}'",
        dice.one_of(&["regular", "veteran", "expert"])
    );
    let actors = actor("enemy", "blue", on_floor(dice.between(-1.0, 1.0), range + 1.0), &enemy)
        + &actor("thrower", "red", on_floor(dice.between(-3.0, 3.0), 0.0), &thrower);
    (yard, actors)
}

#[test]
fn an_enemy_that_stays_behind_low_cover_is_hit_by_a_grenade_within_eight_seconds() {
    for_seeds("low_cover", 20, |mut dice| {
        let (range, order) = (dice.between(9.0, 20.0), dice.one_of(&["idle", "hold"]));
        let (yard, actors) = behind_cover(&mut dice, range, order, &[]);
        let expectation = "[[expect]]\ncount = { event = 'hit', on = 'enemy', weapon = 'grenade' }";
        let scenario = yard.scenario(8, &(actors + expectation));
        let is_grenade = |(_, event): (f64, &Event)| matches!(event, Event::Hit { on, weapon: Some(hindbrain_arena::Weapon::Grenade), .. } if &**on == "enemy");
        let is_hit = events(&play(&scenario, &Overrides::default())).any(is_grenade);
        is_hit.then_some(()).ok_or(("no grenade hit it".to_owned(), scenario))
    });
}

#[test]
fn no_ally_is_hurt_in_two_hundred_throws() {
    let mut throws = 0;
    for_seeds("throws", 100, |mut dice| {
        let range = dice.between(9.0, 20.0);
        let (mut yard, mut actors) = behind_cover(&mut dice, range, "hold", &[6, 12, 18, 24]);
        for _ in 0..3 {
            let foot = on_floor(
                dice.between(4.5, 9.0) * dice.one_of(&[-1.0, 1.0]),
                dice.between(2.0, range),
            );
            yard.block(foot, foot + Vec3::new(0.8, 3.0, 0.8));
        }
        // Unarmed, so that they go on with their errands past the enemy's cover.
        for (name, x) in [("one", -11.0), ("two", 11.0)] {
            let [from, to] = [x, -x].map(|x| on_floor(x, range + dice.between(-9.0, 9.0)));
            let order = dice.one_of(&[1, 0]);
            let order = ["'idle'".to_owned(), format!("{{ patrol = [{from:.2}, {to:.2}] }}")]
                [order]
                .clone();
            let rest = format!(
                "profile = 'regular'\nweapons = []\nengagement = 'hold_fire'\norder = {order}"
            );
            actors += &actor(name, "red", from, &rest);
        }
        let scenario = yard.scenario(30, &actors);
        let outcome = play(&scenario, &Overrides::default());
        let is_throw = |(_, event): &(f64, &Event)| {
            matches!(event, Event::Shot { weapon: hindbrain_arena::Weapon::Grenade, .. })
        };
        throws += events(&outcome).filter(is_throw).count();
        let is_blast = |event: &Event| matches!(event, Event::Hit { on, weapon: Some(hindbrain_arena::Weapon::Grenade), .. } if &**on != "enemy");
        let hurt = events(&outcome).find(|(_, event)| is_blast(event));
        hurt.map_or(Ok(()), |(t, _)| Err((format!("an ally was hurt at {t} s"), scenario)))
    });
    println!("{throws} throws");
    assert!(throws >= 200);
}
