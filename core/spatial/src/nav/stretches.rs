//! Where along a route it passes through doors, under low ceilings and across movers' paths.

use std::sync::Arc;

use glam::Vec3;
use hindbrain_model::{Corner, Door, Feature, Flat, Stretch, length_along, nearest_on_segment};

use super::{
    Gate, NavMesh,
    search::{Step, Stride},
};

impl NavMesh {
    pub(super) fn stretches(
        &self,
        start: u32,
        corridor: &[Stride],
        corners: &[Corner],
    ) -> Vec<Stretch> {
        // Each with the gate that it is for, until it ends.
        let mut found: Vec<(Option<&Gate>, Stretch)> = Vec::new();
        let mut enter = |polygon: u32, at_m: f32| {
            let gates = self.gates_of(polygon);
            for (gate, stretch) in &mut found {
                if gate.take_if(|gate| !gates.contains(gate)).is_some() {
                    stretch.end_m = at_m;
                }
            }
            for gate in gates {
                if let Some(feature) = feature_of(gate)
                    && found.iter().all(|&(open, _)| open != Some(gate))
                {
                    found.push((Some(gate), Stretch { feature, start_m: at_m, end_m: f32::MAX }));
                }
            }
        };
        enter(start, 0.0);
        let mut first_leg = 0;
        for &Stride { from, to, step } in corridor {
            let is_change = self.gates_of(from) != self.gates_of(to);
            if !is_change && matches!(step, Step::Portal(_)) {
                continue;
            }
            let walked = corners[first_leg..].iter().take_while(|it| it.passage.is_none()).count();
            let (leg, share) = match step {
                Step::Portal(portal) => {
                    let portal = &self.slot(from).tile.portals[portal as usize];
                    let walk = &corners[first_leg..corners.len().min(first_leg + walked + 1)];
                    crossing(walk, portal.from, portal.to)
                }
                _ => (walked + 1, 0.0),
            };
            first_leg += leg;
            if is_change {
                let next = &corners[first_leg..corners.len().min(first_leg + 2)];
                enter(to, length_along(&corners[..=first_leg]) + share * length_along(next));
            }
        }
        found.into_iter().map(|(_, stretch)| stretch).collect()
    }
}

fn feature_of(gate: &Gate) -> Option<Feature> {
    match gate {
        Gate::Door(door) => Some(Feature::Door(Door::clone(door))),
        Gate::Sweep(timetable) => Some(Feature::Sweep(Arc::clone(timetable))),
        Gate::Low => Some(Feature::Low),
        Gate::Tight => Some(Feature::Tight),
        Gate::Ledge => Some(Feature::Ledge),
        Gate::Water | Gate::Closed | Gate::Solid => None,
    }
}

/// The leg of a walk that first passes between two points, and how far along it that is.
fn crossing(walk: &[Corner], left: Vec3, right: Vec3) -> (usize, f32) {
    let (side, mut best) = ((right - left).flat(), (f32::MAX, 0, 0.0));
    for (leg, pair) in walk.windows(2).enumerate() {
        let [before, after] = [&pair[0], &pair[1]].map(|corner| side.flat_cross(corner.at - left));
        let share = if before == after { 0.0 } else { (before / (before - after)).clamp(0.0, 1.0) };
        let at = pair[0].at.lerp(pair[1].at, share).flat();
        let miss = nearest_on_segment(at, left.flat(), right.flat()).distance(at);
        if miss < best.0 - 0.01 {
            best = (miss, leg, share);
        }
    }
    (best.1, best.2)
}
