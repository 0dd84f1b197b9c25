//! What doors and streaming cost. `docs/performance.md` has the figures.
//!
//! `cargo bench --bench changing_world -- doors`, or `stream`, which takes as long as the walk does.

#![allow(clippy::unwrap_used, reason = "a benchmark that cannot run should say where it stopped")]

use std::{
    collections::BTreeSet,
    thread::sleep,
    time::{Duration, Instant},
};

use glam::Vec3;
use hindbrain_arena::shapes::add_box;
use hindbrain_level::{Bounds, Door, Level, Mesh};
use hindbrain_model::KeyedRandom;
use hindbrain_sdk::{Embedding, LevelData, Match, Setup, pb};

const BOTS: u64 = 16;
const TICK_S: f32 = 0.05;
const WIDTH_M: f32 = 300.0;
const CELL_M: f32 = 50.0;
const JOURNEY_M: f32 = 2000.0;

fn main() {
    if std::env::args().any(|word| word == "stream") {
        stream();
    } else {
        [256, 2560, 16_384].into_iter().for_each(doors);
    }
}

/// A square of floor with crates on it, clear of its edges.
fn yard(corner: Vec3, width: f32, crates: u32) -> Level {
    let (mut mesh, mut random) =
        (Mesh::default(), KeyedRandom::new(corner.x as u64).with(corner.z as u64));
    add_box(
        &mut mesh,
        Bounds { min: corner - Vec3::Y, max: corner + Vec3::new(width, 0.0, width) },
    );
    for _ in 0..crates {
        let [x, z] = [(); 2].map(|()| random.roll().between(4.0, width - 5.0));
        let min = corner + Vec3::new(x, 0.0, z);
        add_box(&mut mesh, Bounds { min, max: min + Vec3::new(1.2, 1.5, 1.2) });
    }
    Level { meshes: vec![mesh], ..Level::default() }
}

/// Bodies that go just where their bots ask.
struct Game {
    game: Match,
    feet: Vec<Vec3>,
    ticks: u64,
}

impl Game {
    fn open(
        embedding: &Embedding,
        mut setup: Setup,
        task: impl Fn(Vec3) -> pb::order::Task,
    ) -> Self {
        let feet: Vec<_> =
            (0..BOTS).map(|bot| Vec3::new(2.0, 0.0, 5.0 + 2.5 * bot as f32)).collect();
        for (id, &feet) in (0..).zip(&feet) {
            setup.declarations.bots.push(pb::Bot { id, ..Default::default() });
            let order = pb::Order { bot: id, task: Some(task(feet)), ..Default::default() };
            setup.declarations.orders.push(order);
        }
        Self { game: Match::open_embedded(embedding, setup).unwrap(), feet, ticks: 0 }
    }

    /// Plays a tick, and says how long the answer took.
    fn step(&mut self, open_doors: &[u32]) -> Duration {
        self.ticks += 1;
        let entity = |(id, feet): (u64, &Vec3)| pb::Entity {
            id,
            position: Some(feet.to_array().into()),
            ..Default::default()
        };
        let tick = pb::Tick {
            number: self.ticks,
            time_s: self.ticks as f64 * f64::from(TICK_S),
            entities: (0..).zip(&self.feet).map(entity).collect(),
            overlay: Some(pb::Overlay { open_doors: open_doors.to_vec(), ..Default::default() }),
            ..Default::default()
        };
        let began = Instant::now();
        let intents = self.game.step_blocking(tick).unwrap();
        let took = began.elapsed();
        for (intent, feet) in intents.intents.iter().zip(&mut self.feet) {
            let wanted = intent.r#move.as_ref().unwrap();
            *feet += Vec3::from_array(wanted.direction.unwrap_or_default().into())
                * (wanted.speed * TICK_S);
        }
        took
    }
}

fn resident_mb() -> f64 {
    memory_stats::memory_stats().unwrap().physical_mem as f64 / 1e6
}

fn doors(count: u32) {
    let (mut level, mut random) = (yard(Vec3::ZERO, WIDTH_M, 4000), KeyedRandom::new(7));
    for id in 0..count {
        let [x, z] = [(); 2].map(|()| random.roll().between(5.0, WIDTH_M - 5.0));
        let min = Vec3::new(x, 0.0, z);
        level.doors.push(Door::new(id, Bounds { min, max: min + Vec3::new(1.5, 2.5, 0.2) }, false));
    }
    let (embedding, mut setup) =
        (Embedding::default(), Setup::new(LevelData::new(level.to_chunk())));
    setup.settings.lockstep = true;
    let open = || Game::open(&embedding, setup.clone(), |_| pb::order::Task::Roam(pb::Roam {}));

    // Half the doors are open, and every other tick toggles one.
    let (mut game, mut is_open) = (open(), BTreeSet::from_iter((0..count).step_by(2)));
    let mut took = [Duration::ZERO; 2];
    for tick in 0..4000 {
        let door = random.roll().below(count as usize) as u32;
        if tick % 2 == 1 && !is_open.remove(&door) {
            is_open.insert(door);
        }
        let time = game.step(&Vec::from_iter(is_open.iter().copied()));
        took[tick % 2] += if tick < 20 { Duration::ZERO } else { time };
    }
    let [unchanged, toggled] = took.map(|time| time.as_secs_f64() * 1e6 / 1990.0);
    println!(
        "{count} doors: a tick takes {unchanged:.0} µs, and with a toggle {toggled:.0} µs, or {:.2} times",
        toggled / unchanged
    );

    // Each is kept, so that the next cannot use its memory again.
    let mut kept = Vec::new();
    let [all_open, all_shut] = [Vec::from_iter(0..count), Vec::new()].map(|open_doors| {
        let before = resident_mb();
        for _ in 0..100 {
            let game = kept.push_mut(open());
            (0..3).for_each(|_| _ = game.step(&open_doors));
        }
        (resident_mb() - before) / 100.0
    });
    println!(
        "  a match takes {all_open:.2} MB with them open, and {all_shut:.2} MB with them shut"
    );
}

/// In real time, with the cells within one of any bot's.
fn stream() {
    let setup = Setup::new(LevelData::new(pb::LevelChunk { streamed: true, ..Default::default() }));
    let across = |feet: Vec3| {
        let point = Some(feet.with_x(JOURNEY_M - 2.0).to_array().into());
        pb::order::Task::GoTo(pb::GoTo { point })
    };
    let (mut game, mut loaded) =
        (Game::open(&Embedding::default(), setup, across), BTreeSet::new());
    let (began, mut slowest, mut missed) = (Instant::now(), Duration::ZERO, 0);
    while game.feet.iter().any(|feet| feet.x < JOURNEY_M - 4.0) && game.ticks < 10_000 {
        let side = (JOURNEY_M / CELL_M) as u32;
        let near = |metres: f32| {
            ((metres / CELL_M) as u32).saturating_sub(1)..((metres / CELL_M) as u32 + 2).min(side)
        };
        let cells = game.feet.iter().flat_map(|feet| {
            near(feet.z).flat_map(move |z| near(feet.x).map(move |x| z * side + x))
        });
        let wanted = BTreeSet::from_iter(cells);
        let piece = |&id: &u32| {
            let corner = Vec3::new((id % side) as f32, 0.0, (id / side) as f32) * CELL_M;
            pb::Piece { id, level: Some(yard(corner, CELL_M, 110).to_chunk()), leaving: false }
        };
        let pieces = wanted.difference(&loaded).map(piece).collect();
        let removed_pieces = loaded.difference(&wanted).copied().collect();
        let declaring = Instant::now();
        if wanted != loaded {
            game.game.declare(pb::Declarations { pieces, removed_pieces, ..Default::default() });
            loaded = wanted;
        }
        let took = declaring.elapsed() + game.step(&[]);
        slowest = slowest.max(took);
        missed += u32::from(took.as_secs_f32() > TICK_S);
        if game.ticks % 1000 == 0 {
            let last = game.feet.iter().map(|feet| feet.x).fold(f32::MAX, f32::min);
            println!(
                "tick {}: the last bot is at {last:.0} m, and the process has {:.0} MB",
                game.ticks,
                resident_mb()
            );
        }
        sleep(Duration::from_secs_f32(game.ticks as f32 * TICK_S).saturating_sub(began.elapsed()));
    }
    let arrived = game.feet.iter().filter(|feet| feet.x >= JOURNEY_M - 4.0).count();
    println!(
        "{arrived} of {BOTS} crossed in {} ticks; {missed} were missed, and the slowest took {slowest:.1?}",
        game.ticks
    );
}
