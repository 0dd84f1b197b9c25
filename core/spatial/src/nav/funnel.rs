//! Pulling a corridor of polygons taut into corners.

use glam::Vec3;
use hindbrain_model::{Corner, Flat, LinkKind, Route, RouteOutcome, nearest_on_segment};

use super::{
    NavMesh, Search, Spot,
    search::{Step, Stride},
};

/// A corner this near a ledge must not be overrun.
const PERIL_M: f32 = 2.0;

impl NavMesh {
    /// The route to a spot that `search` has just reached from `start`.
    pub(crate) fn route(
        &self,
        search: &mut Search,
        start: Spot,
        goal: Spot,
        outcome: RouteOutcome,
    ) -> Route {
        search.retrace(self, goal.polygon);
        let mut corners = Vec::with_capacity(8);
        let (mut from, mut steps) = (start.at, search.corridor.as_slice());
        loop {
            let walked =
                steps.iter().take_while(|stride| matches!(stride.step, Step::Portal(_))).count();
            corners.push(Corner { at: from, ..Corner::default() });
            let Some(&Stride { from: before, step: Step::Link(link), .. }) = steps.get(walked)
            else {
                self.pull_taut(from, steps, goal.at, &mut corners);
                corners.push(Corner { at: goal.at, ..Corner::default() });
                break;
            };
            let passage = self.slot(before).tile.links[link as usize].passage.clone();
            self.pull_taut(from, &steps[..walked], passage.from, &mut corners);
            from = passage.to;
            corners.push(Corner::starting(passage));
            steps = &steps[walked + 1..];
        }
        let leg = |pair: &[Corner]| match &pair[0].passage {
            Some(passage) if matches!(passage.kind, LinkKind::Teleporter | LinkKind::Swim) => {
                passage.seconds * self.walker.run_speed
            }
            _ => pair[0].at.distance(pair[1].at),
        };
        let length = corners.windows(2).map(leg).sum();
        let stretches = self.stretches(start.polygon, &search.corridor, &corners);
        Route { outcome, corners, length, stretches, ..Route::default() }
    }

    /// Adds the corners that lie between `from` and `to`.
    fn pull_taut(&self, from: Vec3, steps: &[Stride], to: Vec3, corners: &mut Vec<Corner>) {
        let gate = |index: usize| match steps.get(index) {
            Some(&Stride { from, step: Step::Portal(portal), .. }) => {
                let portal = &self.slot(from).tile.portals[portal as usize];
                [portal.from, portal.to]
            }
            _ => [to, to],
        };
        // The funnel's left and right sides: a point and the gate that it is on.
        let (mut apex, mut sides) = (from, [None::<(Vec3, usize)>; 2]);
        let mut index = 0;
        'gates: while index <= steps.len() {
            let [left, right] = gate(index);
            // A gate through the apex constrains nothing, and has no sides to speak of.
            if sides == [None; 2]
                && nearest_on_segment(apex.flat(), left.flat(), right.flat()).flat_distance(apex)
                    < 1e-3
            {
                index += 1;
                continue;
            }
            for (side, point, inward) in [(0, left, 1.0), (1, right, -1.0)] {
                let turn = |limit: Vec3| (limit - apex).flat_cross(point - apex) * inward;
                if sides[side].is_some_and(|(limit, _)| turn(limit) < 0.0) {
                    continue;
                }
                if let Some((corner, at_gate)) =
                    sides[1 - side].filter(|&(limit, _)| turn(limit) > 0.0)
                {
                    if at_gate == steps.len() {
                        return;
                    }
                    corners.push(Corner {
                        at: corner,
                        perilous: self.is_perilous(corner, steps, at_gate),
                        passage: None,
                    });
                    apex = corner;
                    sides = [None; 2];
                    index = at_gate + 1;
                    continue 'gates;
                }
                sides[side] = Some((point, index));
            }
            index += 1;
        }
    }

    fn is_perilous(&self, corner: Vec3, steps: &[Stride], at_gate: usize) -> bool {
        let around = steps.iter().skip(at_gate.saturating_sub(2)).take(5);
        around.flat_map(|stride| self.edges_of(stride.to)).any(|edge| {
            edge.ledge
                && edge.is_open()
                && nearest_on_segment(corner, edge.from, edge.to).distance(corner) < PERIL_M
        })
    }
}
