//! Converting between the arena's metres with Y up and the space that it speaks to Hindbrain in.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Quat, Vec3};
use hindbrain_level::{Bounds, Level};
use hindbrain_sdk::pb::{self, Axes};

use crate::{Error, error::check};

/// Every method converts outwards, except those that start with `read`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Convention {
    pub space: pb::Space,
    axes: Axes,
    metres_per_unit: f32,
}

impl Convention {
    pub const METRES: Self = Self {
        space: pb::Space { axes: Axes::Godot as i32, metres_per_unit: None },
        axes: Axes::Godot,
        metres_per_unit: 1.0,
    };

    pub fn new(space: pb::Space) -> Result<Self, Error> {
        let metres_per_unit = space.metres_per_unit.unwrap_or(1.0);
        check("metres_per_unit", metres_per_unit, 0.0001..=1000.0)?;
        Ok(Self { space, axes: space.axes(), metres_per_unit })
    }

    /// Also for speeds and accelerations.
    pub fn length(self, metres: f32) -> f32 {
        metres / self.metres_per_unit
    }

    /// A point or a velocity.
    pub fn vector(self, vector: Vec3) -> pb::Vec3 {
        self.direction(vector / self.metres_per_unit)
    }

    pub fn direction(self, direction: Vec3) -> pb::Vec3 {
        self.swap_axes(direction).to_array().into()
    }

    pub fn bounds(self, bounds: Bounds) -> pb::Aabb {
        let [a, b] = [bounds.min, bounds.max].map(|end| self.swap_axes(end) / self.metres_per_unit);
        Bounds { min: a.min(b), max: a.max(b) }.into()
    }

    pub fn rotation(self, rotation: Quat) -> pb::Rotation {
        let is_mirrored = matches!(self.axes, Axes::Unity | Axes::Unreal);
        let Vec3 { x, y, z } =
            self.swap_axes(rotation.xyz()) * if is_mirrored { -1.0 } else { 1.0 };
        pb::Rotation { x, y, z, w: rotation.w }
    }

    pub fn yaw(self, yaw: f32) -> f32 {
        let yaw = match self.axes {
            Axes::Unspecified | Axes::Godot => yaw,
            Axes::Unity => -yaw,
            Axes::Unreal => -yaw - FRAC_PI_2,
            Axes::Quake => yaw + FRAC_PI_2,
        };
        if yaw.abs() <= PI { yaw } else { (yaw + PI).rem_euclid(TAU) - PI }
    }

    pub fn read_vector(self, [x, y, z]: [f32; 3]) -> Vec3 {
        let vector = match self.axes {
            Axes::Unspecified | Axes::Godot => Vec3::new(x, y, z),
            Axes::Unity => Vec3::new(x, y, -z),
            Axes::Unreal => Vec3::new(x, z, y),
            Axes::Quake => Vec3::new(x, z, -y),
        };
        vector * self.metres_per_unit
    }

    pub fn read_yaw(self, yaw: f32) -> f32 {
        match self.axes {
            Axes::Unspecified | Axes::Godot => yaw,
            Axes::Unity => -yaw,
            Axes::Unreal => -yaw - FRAC_PI_2,
            Axes::Quake => yaw - FRAC_PI_2,
        }
    }

    /// The level as a game with this convention would hold it.
    pub fn chunk(self, level: &Level) -> pb::LevelChunk {
        let mut chunk = level.to_chunk();
        chunk.space = Some(self.space);
        let unpack = |vector: pb::Vec3| Vec3::from_array(vector.into());
        let meshes =
            chunk.meshes.iter_mut().chain(chunk.movers.iter_mut().flat_map(|it| &mut it.meshes));
        for vertex in meshes.flat_map(|mesh| mesh.vertices.as_chunks_mut().0) {
            *vertex = self.vector(Vec3::from_array(*vertex)).into();
        }
        let link_vectors = chunk
            .links
            .iter_mut()
            .flat_map(|link| [&mut link.from, &mut link.to, &mut link.velocity]);
        let mut stops: Vec<_> =
            chunk.movers.iter_mut().flat_map(|mover| &mut mover.stops).collect();
        for rotation in stops.iter_mut().flat_map(|stop| &mut stop.rotation) {
            *rotation =
                self.rotation(Quat::from_xyzw(rotation.x, rotation.y, rotation.z, rotation.w));
        }
        let vectors = link_vectors
            .chain(stops.into_iter().flat_map(|stop| [&mut stop.position, &mut stop.switch_at]))
            .chain(chunk.doors.iter_mut().map(|door| &mut door.switch_at));
        for vector in vectors.flatten().chain(&mut chunk.spawns) {
            *vector = self.vector(unpack(*vector));
        }
        let boxes = (chunk.areas.iter_mut().map(|area| &mut area.bounds))
            .chain(chunk.doors.iter_mut().map(|door| &mut door.bounds))
            .chain(chunk.links.iter_mut().map(|link| &mut link.trigger));
        for aabb in boxes.flatten().chain(&mut chunk.water) {
            let [min, max] = [aabb.min, aabb.max].map(|end| unpack(end.unwrap_or_default()));
            *aabb = self.bounds(Bounds { min, max });
        }
        chunk
    }

    fn swap_axes(self, Vec3 { x, y, z }: Vec3) -> Vec3 {
        match self.axes {
            Axes::Unspecified | Axes::Godot => Vec3::new(x, y, z),
            Axes::Unity => Vec3::new(x, y, -z),
            Axes::Unreal => Vec3::new(x, z, y),
            Axes::Quake => Vec3::new(x, -z, y),
        }
    }
}
