//! Ground that is not always open to everyone, and whether it is to one bot just now.

use std::sync::Arc;

use glam::Vec3;
use hindbrain_model::{Aabb, Closure, Door, LinkKind, Opener, Passage, Timetable, Trace, Way};
use serde::{Deserialize, Serialize};

use super::NavMesh;
use crate::Obstacles;

/// What each is worth in metres of walking: stopping to use a door, the least that going to a switch
/// takes, and the risk of passing where a mover does.
const USE_M: f32 = 4.0;
const SWITCH_M: f32 = 8.0;
const SWEEP_M: f32 = 15.0;
/// A mover that will be in the way for longer than this is a wall.
const LONGEST_WAIT_S: f32 = 30.0;

/// Doors are marked on the shared tiles, so that opening one changes no tile.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Gate {
    Door(Arc<Door>),
    /// A mover passes here.
    Sweep(Arc<Timetable>),
    /// A body has to crouch.
    Low,
    /// The surface, at the height of a swimmer's feet.
    Water,
    /// There is little or no room to either side.
    Tight,
    /// It is narrower than the body, and a body may fall off.
    Ledge,
    /// A body that finds itself here may only leave.
    Closed,
    /// No body can be here.
    Solid,
}

impl Gate {
    /// Whether a body gets about on it as on any ground.
    pub fn is_plain(&self) -> bool {
        matches!(self, Self::Door(_) | Self::Tight)
    }

    /// How many times dearer it makes the ground.
    pub fn cost(&self) -> f32 {
        match self {
            Self::Closed => 20.0,
            Self::Sweep(_) => 3.0,
            _ => 1.0,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Access<'a> {
    pub mesh: &'a NavMesh,
    pub obstacles: &'a Obstacles,
    pub team: u32,
    pub avoided_doors: &'a [u32],
    /// Whether it would go to a switch.
    pub runs_errands: bool,
}

/// The way is barred, by this if it is something that may open.
pub(super) type Barred = Option<Closure>;

impl Access<'_> {
    /// What it costs to go from one polygon into another, beyond the ground itself.
    pub(super) fn toll(&self, from: u32, to: u32) -> Result<f32, Barred> {
        let (before, mut sum) = (self.mesh.gates_of(from), 0.0);
        for gate in self.mesh.gates_of(to) {
            let is_new = !before.contains(gate);
            let toll = match gate {
                Gate::Door(door) => self.door_toll(door).ok_or(Some(Closure::Door(door.id)))?,
                Gate::Sweep(timetable) => self.sweep_toll(timetable, to).ok_or(None)?,
                Gate::Closed if is_new => return Err(None),
                Gate::Solid => return Err(None),
                Gate::Closed | Gate::Low | Gate::Water | Gate::Tight | Gate::Ledge => 0.0,
            };
            sum += if is_new { toll } else { 0.0 };
        }
        Ok(sum)
    }

    fn door_toll(&self, door: &Door) -> Option<f32> {
        if self.obstacles.overlay.is_open(door.id) {
            return Some(0.0);
        }
        match door.opener(self.team).filter(|_| !self.avoided_doors.contains(&door.id))? {
            Opener::Approach => Some(0.0),
            Opener::Use => Some(USE_M),
            Opener::Switch(_) => self.runs_errands.then_some(SWITCH_M),
        }
    }

    fn sweep_toll(&self, timetable: &Timetable, polygon: u32) -> Option<f32> {
        let (state, walker) = (timetable.state(&self.obstacles.overlay)?, &self.mesh.walker);
        let Aabb { min, max } = self.mesh.bounds_of(polygon);
        let body =
            Aabb { min: min + Vec3::Y * walker.step_height, max: max + Vec3::Y * walker.height };
        let is_in_way = state.is_still() && state.pose.bounds(timetable.bounds).overlaps(body);
        let wait_s = if is_in_way { timetable.phase(&state).wait_s() } else { 0.0 };
        (wait_s < LONGEST_WAIT_S).then_some(SWEEP_M + wait_s * walker.run_speed)
    }

    /// A door cannot be worked in mid-air, so only one that opens by itself may lie across a link,
    /// unless it is at a dock.
    pub(super) fn check_link(&self, passage: &Passage) -> Result<(), Barred> {
        let (overlay, walker) = (&self.obstacles.overlay, &self.mesh.walker);
        if overlay.is_disabled(passage.id) {
            return Err(Some(Closure::Link(passage.id)));
        }
        if self.obstacles.is_empty() {
            return Ok(());
        }
        let turn = passage.spring.map_or(passage.takeoff, |spring| spring.at);
        let flies_straight = !matches!(passage.kind, LinkKind::Teleporter | LinkKind::JumpPad);
        let (turns, docks) = match passage.way.as_deref() {
            Some(Way::Dive(corners)) => (corners.as_slice(), [None; 2]),
            Some(Way::Ride(ride)) => (std::slice::from_ref(&turn), [ride.on, Some(ride.off)]),
            _ => (std::slice::from_ref(&turn), [None; 2]),
        };
        let is_worked = |door: &Door| {
            docks.iter().flatten().any(|dock| dock.door.is_some_and(|(id, _)| id == door.id))
        };
        let bars =
            |door: &&Door| self.door_toll(door).is_none_or(|toll| toll > 0.0 && !is_worked(door));
        let corners = [passage.from]
            .into_iter()
            .chain(turns.iter().copied())
            .chain(flies_straight.then_some(passage.to));
        for (from, to) in corners.clone().zip(corners.skip(1)) {
            let waist = Vec3::Y * (walker.height / 2.0);
            let leg = Trace { from: from + waist, to: to + waist, radius: 0.9 * walker.radius };
            if let Some(door) = self.obstacles.shut_doors(leg).find(bars) {
                return Err(Some(Closure::Door(door.id)));
            }
            let margin = waist + Vec3::new(leg.radius, -0.2, leg.radius);
            if overlay
                .blocked
                .iter()
                .any(|it| it.bounds.grown(margin).entry(leg.from, leg.to).is_some())
            {
                return Err(None);
            }
        }
        Ok(())
    }

    /// Whether a body could be standing on a polygon.
    #[inline]
    pub fn has_room(&self, polygon: u32) -> bool {
        self.mesh.gates_of(polygon).iter().all(|gate| match gate {
            Gate::Door(door) => self.door_toll(door) == Some(0.0),
            Gate::Sweep(timetable) => self.sweep_toll(timetable, polygon).is_some(),
            Gate::Solid => false,
            Gate::Closed | Gate::Low | Gate::Water | Gate::Tight | Gate::Ledge => true,
        })
    }

    /// Whether it is there to be stood on, once any door has opened.
    pub fn may_stand(&self, polygon: u32) -> bool {
        !self.mesh.gates_of(polygon).iter().any(|gate| matches!(gate, Gate::Closed | Gate::Solid))
    }

    /// Whether it is also a place to stop.
    #[inline]
    pub fn may_stay(&self, polygon: u32) -> bool {
        let is_unsafe = |gate: &Gate| matches!(gate, Gate::Sweep(_) | Gate::Closed);
        !self.mesh.gates_of(polygon).iter().any(is_unsafe) && self.has_room(polygon)
    }

    /// Whether a step that is part of no route may lead from one polygon into another.
    #[inline]
    pub fn may_step(&self, from: u32, to: u32) -> bool {
        let is_harmless = |gate: &Gate| gate.is_plain() || self.mesh.gates_of(from).contains(gate);
        self.mesh.gates_of(to).iter().all(is_harmless) && self.has_room(to)
    }
}
