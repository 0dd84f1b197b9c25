//! A level and its navmesh, as the page draws them.

use bytes::Bytes;
use glam::Vec3;
use hindbrain_library::Cache;
use hindbrain_model::{Aabb, Door, Walker};
use hindbrain_recording::Error;
use hindbrain_spatial::{NavMesh, Scene};
use hindbrain_wire::{LevelSource, read_level};
use serde::Serialize;

use crate::snapshot::to_json;

pub struct Drawing {
    /// A [`Plan`] as JSON.
    pub plan: Bytes,
    /// Nine little-endian floats for each triangle: the opaque ones, the clear, then the hazards.
    pub triangles: Bytes,
}

#[derive(Serialize)]
struct Plan<'a> {
    /// How many triangles are opaque, clear and hazards.
    triangles: [usize; 3],
    doors: &'a [Door],
    hazards: Vec<Aabb>,
    polygons: Vec<Vec<Vec3>>,
    /// Where each leaves the ground, and where it ends.
    links: Vec<(Vec3, Vec3)>,
}

impl Drawing {
    /// With no `walker`, or no ground for it, there is no navmesh.
    pub fn new(source: &LevelSource, walker: Option<Walker>, cache: &Cache) -> Result<Self, Error> {
        let level = read_level(source)?;
        let baked = walker.and_then(|walker| {
            cache.bake(&source.name, &level, &Scene::new(&level), walker, &|_| ()).ok()
        });
        let navmesh = baked.as_ref().map(|(baked, _)| &baked.mesh);

        let mut groups: [Vec<[Vec3; 3]>; 3] = Default::default();
        for mesh in &level.meshes {
            groups[if mesh.hazard { 2 } else { usize::from(!mesh.blocks_sight) }]
                .extend(&mesh.triangles);
        }
        let links = navmesh.into_iter().flat_map(NavMesh::links);
        let plan = Plan {
            triangles: groups.each_ref().map(Vec::len),
            doors: &level.doors,
            hazards: level
                .areas
                .iter()
                .filter(|area| area.hazard)
                .map(|area| area.bounds)
                .collect(),
            polygons: navmesh.map(polygons).unwrap_or_default(),
            links: links.map(|link| (link.passage.takeoff, link.passage.to)).collect(),
        };
        let numbers = groups.iter().flatten().flatten().flat_map(Vec3::to_array);
        Ok(Self { plan: to_json(&plan), triangles: numbers.flat_map(f32::to_le_bytes).collect() })
    }
}

fn polygons(mesh: &NavMesh) -> Vec<Vec<Vec3>> {
    mesh.polygons().map(|polygon| mesh.corners_of(polygon).collect()).collect()
}
