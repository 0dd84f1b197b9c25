//! Finding jumps and drops from the mesh's open edges.

use std::sync::Arc;

use glam::Vec3;
use hindbrain_model::{Flat, LinkKind, Passage, Walker, Way};

use super::linker::{Difficulty, Linker};
use crate::{Spot, nav::Gate};

/// Between takeoffs along an edge, and between the places looked at beyond one.
const TAKEOFF_SPACING_M: f32 = 1.5;
const SCAN_STEP_M: f32 = 0.4;
/// Turns from straight out. The slanted ones are tried only in a hard pass.
const HEADINGS: [f32; 5] = [0.0, -0.5, 0.5, -1.0, 1.0];
/// An easy leap covers no more ground than running does in this long.
const EASY_LEAP_S: f32 = 0.65;
/// No leap is looked for further than this, however fast the body.
pub(super) const MAX_LEAP_M: f32 = 16.0;

/// Ground that lies unbroken along a heading.
struct LandingStrip {
    spots: Vec<Spot>,
    last_step: usize,
}

pub(super) fn try_edges(linker: &mut Linker, polygon: u32) {
    let open: Vec<_> =
        linker.mesh.edges_of(polygon).iter().copied().filter(|edge| edge.is_open()).collect();
    for edge in open {
        let count = (edge.from.flat_distance(edge.to) / TAKEOFF_SPACING_M).ceil();
        for index in 0..count as usize {
            let on_edge =
                linker.mesh.spot_on(polygon, edge.from.lerp(edge.to, (index as f32 + 0.5) / count));
            let takeoff = Spot { at: linker.mesh.just_inside(on_edge), ..on_edge };
            for &turn in
                if linker.difficulty == Difficulty::Easy { &HEADINGS[..1] } else { &HEADINGS }
            {
                for strip in strips(linker, takeoff.at, edge.outward().turned(turn)) {
                    try_strip(linker, takeoff, &strip);
                }
            }
        }
    }
}

/// The furthest that a body can land at `height` above its takeoff.
pub(super) fn range(walker: &Walker, jump: bool, height: f32) -> Option<f32> {
    let rise = if jump { walker.jump_speed() } else { 0.0 };
    // It runs a little way off the mesh before it falls, and can scramble a little way up.
    Some(walker.time_to_land(rise, height - 0.1)? * walker.run_speed + 2.0 * walker.radius)
}

/// When to jump again so as to land furthest off at `height`, and how long the whole flight is.
fn double_jump(walker: &Walker, height: f32) -> Option<(f32, f32)> {
    let to_top = walker.jump_speed() / walker.gravity;
    let flight = |after_s: f32| {
        let risen = (walker.jump_speed() - walker.gravity * after_s / 2.0) * after_s;
        Some((after_s, after_s + walker.time_to_land(walker.double_jump_speed(), height - risen)?))
    };
    // Waiting goes further, but is worth it only with height to spare.
    let spare = walker.jump_height + walker.double_jump_height - height;
    let wait = if spare > walker.jump_height + 0.3 { 1.7 } else { 1.0 };
    flight(wait * to_top).filter(|_| walker.double_jump_height > 0.0 && walker.jump_height > 0.0)
}

/// The furthest by any kind of jump.
fn longest_range(walker: &Walker, height: f32) -> Option<f32> {
    let double = double_jump(walker, height - 0.1);
    double
        .map(|(_, seconds)| seconds * walker.run_speed + 2.0 * walker.radius)
        .or(range(walker, true, height))
}

fn strips(linker: &Linker, takeoff: Vec3, heading: Vec3) -> Vec<LandingStrip> {
    let (walker, walls) = (&linker.world.walker, &linker.world.walls);
    let furthest = longest_range(walker, -walker.max_drop).unwrap_or(0.0).min(MAX_LEAP_M);
    let clear_for = |height: f32| {
        let from = takeoff + Vec3::Y * height;
        walls.first_hit(from, from + heading * furthest).unwrap_or(1.0) * furthest
    };
    let double = walker.double_jump_height;
    let clear = (clear_for(walker.height / 2.0).max(clear_for(walker.jump_height + 0.2)))
        .max(if double > 0.0 { clear_for(walker.jump_height + double + 0.2) } else { 0.0 })
        - 0.5 * walker.radius;

    let mut strips: Vec<LandingStrip> = Vec::new();
    for step in 1..=(clear / SCAN_STEP_M) as usize {
        let distance = step as f32 * SCAN_STEP_M;
        let mut is_past_level_ground = false;
        let is_exposed = |gate: &Gate| matches!(gate, Gate::Sweep(_) | Gate::Low | Gate::Ledge);
        let may_land = |spot: &Spot| !linker.mesh.gates_of(spot.polygon).iter().any(is_exposed);
        for spot in linker.mesh.column(takeoff + heading * distance).filter(may_land) {
            let height = spot.at.y - takeoff.y;
            if height < -walker.max_drop
                || longest_range(walker, height).is_none_or(|range| distance > range)
            {
                continue;
            }
            let continues = |strip: &&mut LandingStrip| {
                let last = strip.spots[strip.spots.len() - 1];
                strip.last_step + 1 >= step
                    && (last.at.y - spot.at.y).abs() <= walker.most_rise(SCAN_STEP_M)
            };
            match strips.iter_mut().find(continues) {
                Some(strip) => {
                    strip.spots.push(spot);
                    strip.last_step = step;
                    is_past_level_ground |= height > -walker.step_height && strip.spots.len() > 4;
                }
                None => strips.push(LandingStrip { spots: vec![spot], last_step: step }),
            }
        }
        // Whatever lies further is better reached from there.
        if is_past_level_ground {
            break;
        }
    }
    strips
}

fn try_strip(linker: &mut Linker, takeoff: Spot, strip: &LandingStrip) {
    let walker = linker.world.walker;
    let nearest = strip.spots[(strip.spots.len() - 1).min(1)];
    if linker.is_redundant(takeoff, nearest, 2.0 * takeoff.at.distance(nearest.at) + 10.0) {
        return;
    }
    // A drop is best taken at an easy run, if there is ground to land on that far out.
    let easy = (0.6 * range(&walker, false, nearest.at.y - takeoff.at.y).unwrap_or(0.0))
        .min(0.45 * walker.run_speed);
    let inner = &strip.spots[..strip.spots.len() - 1];
    let easy = inner.iter().skip(2).rfind(|spot| spot.at.flat_distance(takeoff.at) <= easy);

    let attempts = [
        (easy, false, 0.0),
        (Some(&nearest), false, 0.0),
        (Some(&nearest), true, 0.0),
        (Some(&nearest), true, 0.8),
    ];
    for (landing, jump, early) in attempts {
        let Some(&landing) = landing.filter(|_| !jump || walker.jump_height > 0.0) else {
            continue;
        };
        // Jumping early gains the height to clear a lip or a railing.
        let back = (takeoff.at - landing.at).flat().normalize_or_zero() * early;
        let (takeoff, _) = linker.mesh.walk(takeoff, takeoff.at + back);
        let Some((passage, start)) = plan(linker, takeoff, landing.at, jump) else { continue };
        // Jumping up a wall means meeting it.
        let is_climb = landing.at.y > takeoff.at.y + walker.step_height / 2.0;
        let may_scrape = if is_climb || linker.difficulty == Difficulty::Hard {
            1.5 * walker.run_speed
        } else {
            0.1 * walker.run_speed
        };
        if let Some(flight) = linker.world.prove(&passage, may_scrape) {
            return linker.add_proved(passage, &flight, start, landing);
        }
    }
    try_double_jump(linker, takeoff, nearest);
}

fn try_double_jump(linker: &mut Linker, takeoff: Spot, landing: Spot) {
    let walker = linker.world.walker;
    let Some((after_s, seconds)) = double_jump(&walker, landing.at.y - takeoff.at.y) else {
        return;
    };
    // A ledge that one jump nearly clears can catch the body on its lip, so there are several tries.
    let tries = [0.0, 0.8].into_iter().flat_map(|early| [(early, after_s), (early, 0.6 * after_s)]);
    for (early, after_s) in tries {
        let back = (takeoff.at - landing.at).flat().normalize_or_zero() * early;
        let (takeoff, _) = linker.mesh.walk(takeoff, takeoff.at + back);
        let needed = takeoff.at.flat_distance(landing.at) / seconds;
        let speed = (1.1 * needed).clamp(0.35 * walker.run_speed, walker.run_speed);
        let (leap, start) = passage(linker, takeoff, landing.at, true, speed);
        let leap = Passage { way: Some(Arc::new(Way::DoubleJump(after_s))), ..leap };
        if let Some(flight) = linker.world.prove(&leap, 3.0 * walker.run_speed) {
            return linker.add_proved(leap, &flight, start, landing);
        }
    }
}

/// A leap at the speed that carries the body to `aim`, and where its run-up starts.
pub(super) fn plan(
    linker: &Linker,
    takeoff: Spot,
    aim: Vec3,
    jump: bool,
) -> Option<(Passage, Spot)> {
    let walker = &linker.world.walker;
    let (distance, height) = (takeoff.at.flat_distance(aim), aim.y - takeoff.at.y);
    let share = distance / range(walker, jump, height.min(if jump { f32::MAX } else { 0.0 }))?;
    let is_far = distance > EASY_LEAP_S * walker.run_speed + 2.0 * walker.radius || share > 0.9;
    if share > 1.05
        || is_far && linker.difficulty == Difficulty::Easy
        || !jump && height > walker.step_height
    {
        return None;
    }
    let speed = (share * if jump { 1.25 } else { 1.0 }).clamp(0.35, 1.0) * walker.run_speed;
    Some(passage(linker, takeoff, aim, jump, speed))
}

pub(super) fn passage(
    linker: &Linker,
    takeoff: Spot,
    to: Vec3,
    jump: bool,
    speed: f32,
) -> (Passage, Spot) {
    let start = linker.run_up(takeoff, to, speed);
    let kind = if jump { LinkKind::Jump } else { LinkKind::Drop };
    (
        Passage {
            id: 0,
            kind,
            from: start.at,
            takeoff: takeoff.at,
            jump,
            speed,
            spring: None,
            to,
            seconds: 3.0,
            way: None,
        },
        start,
    )
}
