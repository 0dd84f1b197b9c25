//! Seeded layouts, written as scenario files so that one that fails can be played on its own.

use std::{fmt::Write, fs, path::Path};

use glam::Vec3;
use hindbrain_model::{Flat, KeyedRandom};
use hindbrain_scenario::Overrides;

#[derive(Clone, Default)]
pub struct Layout {
    ramps: String,
    hazards: String,
    /// Tables such as `[[link]]`.
    pub tables: String,
}

impl Layout {
    /// The ends are the middle line of its top.
    pub fn slab(&mut self, from: Vec3, to: Vec3, width: f32) {
        writeln!(self.ramps, "  {{ from = {from:.3}, to = {to:.3}, width = {width:.3} }},")
            .unwrap();
    }

    /// Along a slab, with its face `aside` to the right of the middle line.
    pub fn wall(&mut self, from: Vec3, to: Vec3, aside: f32, height: f32) {
        let offset = (to - from).rightward().normalize() * (aside + 0.15_f32.copysign(aside));
        for course in 0..=(height / 0.3) as u8 + 1 {
            let offset = offset + Vec3::Y * 0.3 * f32::from(course);
            self.slab(from + offset, to + offset, 0.3);
        }
    }

    pub fn hazard(&mut self, min: Vec3, max: Vec3) {
        writeln!(self.hazards, "  {{ min = {min:.3}, max = {max:.3} }},").unwrap();
    }

    pub fn scenario(&self, seconds: f32, actors: &str) -> String {
        let Self { ramps, hazards, tables } = self;
        format!(
            "seconds = {seconds:.1}\n[level]\nramps = [\n{ramps}]\nhazards = [\n{hazards}]\n{tables}{actors}"
        )
    }
}

pub struct Dice(KeyedRandom);

impl Dice {
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        self.0.roll().between(low, high)
    }

    pub fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.roll().below(choices.len())]
    }

    pub fn conditions(&mut self) -> Overrides {
        let (tick_hz, delay_ms) =
            self.one_of(&[(20.0, 0.0), (10.0, 0.0), (60.0, 0.0), (20.0, 100.0)]);
        Overrides { tick_hz: Some(tick_hz), delay_ms: Some(delay_ms), ..Overrides::default() }
    }
}

/// Runs `check` for each seed. It gives a fault and the scenario that shows it, which is saved.
/// `HINDBRAIN_SEEDS` asks for another number of seeds.
pub fn for_seeds(
    name: &str,
    usual: u64,
    mut check: impl FnMut(Dice) -> Result<(), (String, String)>,
) -> u64 {
    let seeds = std::env::var("HINDBRAIN_SEEDS").map_or(usual, |it| it.parse().unwrap());
    let faults: Vec<_> = (0..seeds)
        .filter_map(|seed| {
            let (fault, scenario) = check(Dice(KeyedRandom::new(seed).named(name))).err()?;
            let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}-{seed}.toml"));
            fs::write(&path, scenario).unwrap();
            Some(format!("{}: {fault}", path.display()))
        })
        .collect();
    assert!(faults.is_empty(), "{} of {seeds} failed:\n{}", faults.len(), faults.join("\n"));
    seeds
}
