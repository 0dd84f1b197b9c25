//! Pulling a corridor of polygons taut into corners.

use glam::Vec3;
use hindbrain_model::{Corner, Flat, LinkKind, Route, RouteOutcome, nearest_on_segment};

use super::{NavMesh, Search, Spot, search::Step};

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
        search.retrace(goal.polygon);
        let mut corners = Vec::with_capacity(8);
        let (mut from, mut steps) = (start.at, search.corridor.as_slice());
        loop {
            let walked =
                steps.iter().take_while(|(_, step)| matches!(step, Step::Portal(_))).count();
            corners.push(Corner { at: from, ..Corner::default() });
            let Some(&(_, Step::Link(link))) = steps.get(walked) else {
                self.pull_taut(from, steps, goal.at, &mut corners);
                corners.push(Corner { at: goal.at, ..Corner::default() });
                break;
            };
            let passage = self.links[link as usize].passage;
            self.pull_taut(from, &steps[..walked], passage.from, &mut corners);
            corners.push(Corner {
                at: passage.from,
                perilous: true,
                passage: Some(Box::new(passage)),
            });
            from = passage.to;
            steps = &steps[walked + 1..];
        }
        let leg = |pair: &[Corner]| match &pair[0].passage {
            Some(passage) if passage.kind == LinkKind::Teleporter => {
                passage.seconds * self.walker.run_speed
            }
            _ => pair[0].at.distance(pair[1].at),
        };
        Route { outcome, length: corners.windows(2).map(leg).sum(), corners }
    }

    /// Adds the corners that lie between `from` and `to`.
    fn pull_taut(&self, from: Vec3, steps: &[(u32, Step)], to: Vec3, corners: &mut Vec<Corner>) {
        let gate = |index: usize| match steps.get(index) {
            Some(&(_, Step::Portal(portal))) => {
                [self.portals[portal as usize].from, self.portals[portal as usize].to]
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

    fn is_perilous(&self, corner: Vec3, steps: &[(u32, Step)], at_gate: usize) -> bool {
        let around = steps.iter().skip(at_gate.saturating_sub(2)).take(5);
        around.flat_map(|&(polygon, _)| self.edges_of(polygon)).any(|edge| {
            edge.ledge && nearest_on_segment(corner, edge.from, edge.to).distance(corner) < PERIL_M
        })
    }
}
