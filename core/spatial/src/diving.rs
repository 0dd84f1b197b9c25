//! Finding ways under water. The search lays its own lattice, so nothing is stored for the depths.

use std::{
    cmp::Reverse,
    collections::{BTreeSet, BinaryHeap},
    ops::ControlFlow,
    sync::Arc,
};

use glam::Vec3;
use hindbrain_model::{Aabb, Flat, LinkKind, Passage, UNBAKED_LINK, Walker, Way};
use parry3d::shape::Cylinder;

use crate::{NavMesh, Spot, walls::Walls};

/// The share of its breath that a body plans to use, and the furthest that any dives.
const BREATH_USED: f32 = 0.8;
const LONGEST_M: f32 = 100.0;
/// The lattice's steps, as shares of the body's radius and height.
const ACROSS: f32 = 1.75;
const UP: f32 = 0.2;
/// The room that a dive keeps from walls, floors and ceilings, where there is that much.
const CLEARANCE_M: f32 = 0.35;
const MAX_NODES: usize = 2500;

/// How far a body swims on one breath.
pub(crate) fn breath_m(walker: &Walker) -> f32 {
    (BREATH_USED * walker.breath_s * walker.swim_speed).min(LONGEST_M)
}

pub(crate) struct Diver<'a> {
    pub walker: Walker,
    pub walls: Walls<'a>,
    pub water: Vec<Aabb>,
    /// Shut doors and solid blocks.
    pub boxes: Vec<Aabb>,
}

/// Works out a dive's corners, if they are wanted.
type Corners<'a> = &'a dyn Fn() -> Vec<Vec3>;

#[derive(Clone, Copy)]
struct Node {
    feet: Vec3,
    length: f32,
    parent: Option<usize>,
}

impl Diver<'_> {
    /// How much of a straight swim is clear, from 0 to 1.
    fn reach(&self, from: Vec3, to: Vec3) -> f32 {
        let Walker { radius, height, .. } = self.walker;
        let shape = Cylinder::new(0.48 * height, 1.05 * radius);
        let touch = self.walls.sweep(&shape, from + Vec3::Y * (height / 2.0), to - from);
        let blocks = |&Aabb { min, max }: &Aabb| {
            let aside = Vec3::new(0.9 * radius, 0.0, 0.9 * radius);
            let barred = Aabb { min: min - aside.with_y(0.95 * height), max: max + aside };
            let is_leaving = barred.contains(from)
                && (to - from).dot(from - Aabb { min, max }.nearest(from)) > 0.0;
            barred.entry(from, to).filter(|_| !is_leaving)
        };
        self.boxes.iter().filter_map(blocks).fold(touch.map_or(1.0, |touch| touch.reach), f32::min)
    }

    fn is_afloat(&self, feet: Vec3) -> bool {
        let waist = feet + Vec3::Y * (self.walker.height / 2.0);
        self.water.iter().any(|water| water.contains(waist))
    }

    pub fn is_clear(&self, corners: &[Vec3]) -> bool {
        corners.windows(2).all(|leg| self.reach(leg[0], leg[1]) >= 1.0)
    }

    /// The surface that a body can rise straight to.
    fn air_over(&self, mesh: &NavMesh, feet: Vec3) -> Option<Spot> {
        let over = |water: &&Aabb| water.contains(feet.with_y(water.min.y));
        self.water.iter().filter(over).find_map(|water| {
            let afloat = feet.with_y(water.max.y - self.walker.draught());
            let spot =
                mesh.locate_where(afloat, 1.3 * self.walker.radius, |it| mesh.is_water(it))?;
            (spot.at.y > feet.y - 0.5 && self.is_clear(&[feet, spot.at])).then_some(spot)
        })
    }

    /// The corners from a point to the nearest air.
    pub fn way_to_air(&self, mesh: &NavMesh, from: Vec3, most_m: f32) -> Option<Vec<Vec3>> {
        let mut way = None;
        self.explore(mesh, from, Vec3::X, most_m, &mut |_, corners| {
            way = Some(corners());
            ControlFlow::Break(())
        });
        way
    }

    /// Swims outwards from a point, nearest first. Each place that has air straight over it is
    /// `found`, with a way to get the corners to that air. It goes on from there only if that is
    /// under the start, so open water costs little. Gives the number of places with no air.
    pub fn explore(
        &self,
        mesh: &NavMesh,
        from: Vec3,
        axis: Vec3,
        most_m: f32,
        found: &mut dyn FnMut(Spot, Corners) -> ControlFlow<()>,
    ) -> usize {
        let (across, up) = (ACROSS * self.walker.radius, UP * self.walker.height);
        let steps = [axis * across, axis.rightward() * across, Vec3::Y * up];
        let cell = |feet: Vec3| {
            steps.map(|it| ((feet - from).dot(it) / it.length_squared()).round() as i32)
        };
        let mut nodes = vec![Node { feet: from, length: 0.0, parent: None }];
        let (mut seen, mut open) = (BTreeSet::from([[0; 3]]), BinaryHeap::from([Reverse((0, 0))]));
        let mut covered = 0;
        while let Some(Reverse((_, index))) = open.pop().filter(|_| covered < MAX_NODES) {
            let Node { feet, length, .. } = nodes[index];
            if let Some(air) = self.air_over(mesh, feet) {
                if found(air, &|| self.corners(&nodes, index, air.at)).is_break() {
                    break;
                }
                if cell(feet)[..2] != [0, 0] {
                    continue;
                }
            } else {
                covered += 1;
            }
            for step in steps.into_iter().flat_map(|step| [step, -step]) {
                if seen.contains(&cell(feet + step)) {
                    continue;
                }
                // Stopping at a floor or a ceiling finds a passage that lies between two levels.
                let reach = self.reach(feet, feet + step);
                let next = feet + step * if reach < 1.0 { reach - 0.05 } else { 1.0 };
                let length = length + step.length();
                // Steps along the lattice are longer than the line that they stand for.
                if (reach >= 1.0 || step.y != 0.0 && reach > 0.2)
                    && length < 1.4 * most_m
                    && self.is_afloat(next)
                {
                    seen.insert(cell(feet + step));
                    open.push(Reverse((length.to_bits(), nodes.len())));
                    nodes.push(Node { feet: next, length, parent: Some(index) });
                }
            }
        }
        covered
    }

    /// Moves a place away from whatever it is close to.
    fn centred(&self, feet: Vec3) -> Vec3 {
        Vec3::AXES.into_iter().fold(feet, |feet, axis| {
            let [ahead, behind] =
                [axis, -axis].map(|way| self.reach(feet, feet + way * (2.0 * CLEARANCE_M)));
            feet + axis * (CLEARANCE_M * (ahead - behind))
        })
    }

    /// From the start to the air, pulled straight.
    fn corners(&self, nodes: &[Node], last: usize, air: Vec3) -> Vec<Vec3> {
        let trail = std::iter::successors(Some(last), |&index| nodes[index].parent);
        let is_roomy = |from: Vec3, to: Vec3| {
            let axes = [Vec3::Y, (to - from).rightward().normalize_or_zero()];
            let mut shifts = axes.into_iter().flat_map(|axis| [axis, -axis]);
            shifts.all(|shift| {
                self.is_clear(&[from, to].map(|end| end + shift * (0.6 * CLEARANCE_M)))
            })
        };
        let (mut corners, mut before) = (vec![air], air);
        for feet in trail.map(|index| self.centred(nodes[index].feet)) {
            if before != air && !is_roomy(corners[corners.len() - 1], feet) {
                corners.push(before);
            }
            before = feet;
        }
        corners.push(nodes[0].feet);
        corners.reverse();
        corners
    }

    /// `corners` has both ends.
    pub fn passage(&self, corners: Vec<Vec3>) -> Passage {
        let length: f32 = corners.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
        Passage {
            id: UNBAKED_LINK,
            kind: LinkKind::Swim,
            from: corners[0],
            takeoff: corners[0],
            speed: self.walker.swim_speed,
            to: corners[corners.len() - 1],
            seconds: length / self.walker.swim_speed,
            way: Some(Arc::new(Way::Dive(corners[1..corners.len() - 1].to_vec()))),
            ..Passage::default()
        }
    }
}
