//! The `[[mover]]` tables.

use glam::{Quat, Vec3};
use hindbrain_arena::shapes::add_box;
use hindbrain_level::{Bounds, Mesh, Mover, Stop};
use serde::Deserialize;

use crate::values::{Point, Time, Turn, between};

/// A turn is split into steps of no more than this, so that it goes the way that it was given.
const STEP_DEG: f32 = 45.0;
const MAX_STOPS: usize = 64;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct MoverEntry {
    min: Point,
    max: Point,
    path: Vec<Waypoint>,
    #[serde(default)]
    r#use: bool,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
struct Waypoint {
    t: Time,
    offset: Option<Point>,
    yaw_deg: Option<Turn>,
    switch: Option<Point>,
}

impl Waypoint {
    fn place(&self) -> (Vec3, f32) {
        (self.offset.map_or(Vec3::ZERO, |it| it.0), self.yaw_deg.map_or(0.0, |it| it.0))
    }
}

impl MoverEntry {
    pub fn build(self, id: u32) -> Result<Mover, String> {
        let Bounds { min, max } = between(self.min, self.max)?;
        let (centre, mut mesh) = (min.midpoint(max), Mesh::default());
        add_box(&mut mesh, Bounds { min: min - centre, max: max - centre });
        let mut stops = self.stops(centre)?;
        if stops.len() > MAX_STOPS {
            return Err(format!(
                "its path has over {MAX_STOPS} stops, counting one for each {STEP_DEG}° of a turn"
            ));
        }
        if self.r#use || stops.iter().any(|stop| stop.switch.is_some()) {
            stops[0].wait_s = None;
        }
        Ok(Mover { id, meshes: vec![mesh], stops, is_used: self.r#use })
    }

    fn stops(&self, centre: Vec3) -> Result<Vec<Stop>, &'static str> {
        let stop = |(offset, yaw_deg): (Vec3, f32)| {
            let (sin, cos) = libm::sincosf(yaw_deg.to_radians() / 2.0);
            let rotation = Quat::from_xyzw(0.0, sin, 0.0, cos);
            Stop { position: centre + offset, rotation, wait_s: Some(0.0), ..Stop::default() }
        };
        let first = self.path.first().ok_or("its path is empty")?;
        let switch = first.switch.map(|it| it.0);
        let mut stops =
            vec![Stop { wait_s: Some(first.t.0 as f32), switch, ..stop(first.place()) }];
        for pair in self.path.windows(2) {
            let (seconds, from, to) =
                ((pair[1].t.0 - pair[0].t.0) as f32, pair[0].place(), pair[1].place());
            if seconds <= 0.0 {
                return Err("the times in its path must rise");
            }
            let steps =
                if from == to { 0.0 } else { ((to.1 - from.1).abs() / STEP_DEG).ceil().max(1.0) };
            for step in 1..=steps as u16 {
                stops.last_mut().into_iter().for_each(|last| last.travel_s = seconds / steps);
                let share = f32::from(step) / steps;
                let between = (from.0.lerp(to.0, share), from.1 + (to.1 - from.1) * share);
                stops.push(stop(if share < 1.0 { between } else { to }));
            }
            if let Some(last) = stops.last_mut() {
                last.wait_s =
                    last.wait_s.map(|wait_s| wait_s + if from == to { seconds } else { 0.0 });
                last.switch = last.switch.or(pair[1].switch.map(|it| it.0));
            }
        }
        let (start, end) = (stops[0], stops[stops.len() - 1]);
        let is_round =
            start.position == end.position && start.rotation.dot(end.rotation).abs() > 0.999_999;
        if stops.len() > 1 && is_round && end.wait_s == Some(0.0) {
            stops.pop();
        }
        Ok(stops)
    }
}
