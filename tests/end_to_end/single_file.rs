//! Bots that go both ways through a place where only one fits all get through, and soon.

use glam::Vec3;
use hindbrain_model::Flat;
use hindbrain_scenario::Overrides;

use crate::{
    layouts::{Dice, Layout, for_seeds},
    support::{lines_of, play},
};

/// Of the time that they would take one after another, each alone.
const MOST_TIME: f64 = 1.25;
const ROOM_M: f32 = 12.0;

/// Each builds from the origin along `ahead`, and gives where the far room begins.
type Place = (&'static str, fn(&mut Layout, &mut Dice, Vec3) -> Vec3);
const PLACES: [Place; 7] = [
    ("doorway", |layout, dice, ahead| passage(layout, dice, ahead * 0.3)),
    ("passage", |layout, dice, ahead| {
        let end = ahead * dice.between(2.0, 20.0);
        passage(layout, dice, end)
    }),
    ("ramp", |layout, dice, ahead| {
        let end = (ahead + Vec3::Y * 0.5) * dice.between(3.0, 9.0);
        passage(layout, dice, end)
    }),
    ("stairs", stairs),
    ("planks", planks),
    ("ladder", ladder),
    ("lift", lift),
];

fn passage(layout: &mut Layout, dice: &mut Dice, end: Vec3) -> Vec3 {
    let width = dice.between(0.95, 1.55);
    layout.slab(Vec3::ZERO, end, width);
    [-0.5, 0.5].into_iter().for_each(|side| layout.wall(Vec3::ZERO, end, side * width, 2.4));
    end
}

fn stairs(layout: &mut Layout, dice: &mut Dice, ahead: Vec3) -> Vec3 {
    let (width, steps) = (dice.between(1.0, 1.5), dice.one_of(&[6, 10, 16]));
    let after = |step: u8| (ahead * 0.35 + Vec3::Y * 0.2) * f32::from(step);
    (0..steps).for_each(|it| layout.slab(after(it) + Vec3::Y * 0.2, after(it + 1), width));
    [-0.5, 0.5]
        .into_iter()
        .for_each(|side| layout.wall(Vec3::ZERO, after(steps), side * width, 2.4));
    after(steps)
}

fn planks(layout: &mut Layout, dice: &mut Dice, ahead: Vec3) -> Vec3 {
    let (width, first) = (dice.between(0.5, 1.4), ahead * dice.between(4.0, 6.0));
    let second = first + ahead.rightward() * dice.between(2.0, 4.0);
    let end = second + ahead * dice.between(4.0, 6.0);
    for (from, to) in [(Vec3::ZERO, first), (first, second), (second, end)] {
        layout.slab(from, to + (to - from).normalize() * (width / 2.0), width);
    }
    end
}

fn ladder(layout: &mut Layout, dice: &mut Dice, ahead: Vec3) -> Vec3 {
    let end = Vec3::Y * dice.between(7.0, 12.0);
    let (foot, top) = (-ahead * 0.5, end + ahead * 0.6);
    for (from, to) in [(foot, top), (top, foot)] {
        layout.tables += &format!("[[link]]\nkind = 'ladder'\nfrom = {from:.3}\nto = {to:.3}\n");
    }
    end
}

fn lift(layout: &mut Layout, dice: &mut Dice, _: Vec3) -> Vec3 {
    let (rise, half) = (dice.between(7.0, 9.0), dice.between(0.6, 0.8));
    let path = [(0, 0.0), (2, 0.0), (4, rise), (6, rise), (8, 0.0)]
        .map(|(t, y)| format!("{{ t = {t}, offset = [0, {y}, 0] }}"));
    layout.tables += &format!(
        "[[mover]]\nmin = [-{half}, -0.3, 0]\nmax = [{half}, 0, {}]\npath = [{}]\n",
        2.0 * half,
        path.join(", ")
    );
    Vec3::new(0.0, rise, 2.0 * half)
}

fn actor(number: usize, (from, to): (Vec3, Vec3)) -> String {
    format!(
        "[[actor]]\nname = '{number}'\nteam = 'a'\nprofile = 'veteran'\nat = {from:.3}\norder = {{ go_to = {to:.3} }}\n"
    )
}

/// When the last of them first came to its goal, if all did.
fn time_taken(scenario: &str, trips: &[(Vec3, Vec3)], conditions: &Overrides) -> Option<f64> {
    let outcome = play(scenario, conditions);
    let arrival = |(number, &(_, goal)): (usize, &(Vec3, Vec3))| {
        lines_of(&outcome, &number.to_string()).find(|it| it.at.distance(goal) < 1.0).map(|it| it.t)
    };
    trips.iter().enumerate().map(arrival).try_fold(0.0, |last, time| Some(f64::max(last, time?)))
}

#[test]
fn bots_that_go_both_ways_in_single_file_all_arrive_about_as_soon_as_in_turn() {
    let mut worst = 0.0_f64;
    for_seeds("single_file", 28, |mut dice| {
        let ((name, build), mut layout) = (dice.one_of(&PLACES), Layout::default());
        let ahead = Vec3::Z.turned(if name == "lift" {
            0.0
        } else {
            dice.one_of(&[0.0, 1.0]) * dice.between(0.0, 1.5)
        });
        let end = build(&mut layout, &mut dice, ahead);
        let rooms = [(Vec3::ZERO, -ahead), (end, ahead)];
        rooms
            .into_iter()
            .for_each(|(door, inward)| layout.slab(door, door + inward * ROOM_M, ROOM_M));
        if name == "doorway" {
            for side in [-1.0, 1.0].map(|side| ahead.rightward() * side) {
                layout.wall(side * 0.9, side * (ROOM_M / 2.0 + 8.0), 0.001, 2.4);
            }
        }
        let count = dice.between(2.0, 12.99) as usize;
        let trips = Vec::from_iter((0..count).map(|number| {
            let room = if number < 2 { number } else { dice.one_of(&[0, 1]) };
            let mut place = |(door, inward): (Vec3, Vec3), row: f32| {
                let (row, column) =
                    (row + (number / 6) as f32 * 2.5, (number % 6) as f32 * 1.7 - 4.25);
                door + inward * (row + dice.between(0.0, 0.5)) + inward.rightward() * column
            };
            (place(rooms[room], 3.0), place(rooms[1 - room], 7.0))
        }));

        let conditions = dice.conditions();
        let blame = |fault: String, scenario: String| {
            (
                format!(
                    "{count} at a {name}, {:?} Hz and {:?} ms: {fault}",
                    conditions.tick_hz, conditions.delay_ms
                ),
                scenario,
            )
        };
        let mut in_turn = 0.0;
        for &trip in &trips {
            let alone = layout.scenario(20.0, &actor(0, trip));
            in_turn += time_taken(&alone, &[trip], &conditions)
                .ok_or_else(|| blame("one alone failed".into(), alone))?;
        }
        let actors: String =
            trips.iter().enumerate().map(|(number, &trip)| actor(number, trip)).collect();
        let together = layout.scenario((2.0 * in_turn) as f32, &actors);
        let share =
            time_taken(&together, &trips, &conditions).map_or(f64::INFINITY, |it| it / in_turn);
        worst = worst.max(share);
        if share <= MOST_TIME {
            Ok(())
        } else {
            Err(blame(format!("{share:.2} times as long"), together))
        }
    });
    println!("at worst they took {worst:.2} times as long as in turn");
}
