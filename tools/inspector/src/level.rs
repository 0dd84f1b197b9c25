//! A level and its navmesh, or a piece, as the page draws them.

use bytes::Bytes;
use glam::Vec3;
use hindbrain_library::Cache;
use hindbrain_model::{Aabb, Door, Level, Mover, Walker};
use hindbrain_spatial::{NavMesh, Scene};
use hindbrain_wire::LevelName;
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
    water: &'a [Aabb],
    /// Each one's id, and its triangles about its own origin.
    movers: Vec<(u32, Vec<[Vec3; 3]>)>,
    polygons: Vec<Vec<Vec3>>,
    /// Where each leaves the ground, and where it ends.
    links: Vec<(Vec3, Vec3)>,
}

impl Drawing {
    /// With no `walker`, or no ground for it, there is no navmesh.
    pub fn baked(name: &LevelName, level: &Level, walker: Option<Walker>, cache: &Cache) -> Self {
        let baked = walker
            .and_then(|walker| cache.bake(name, level, &Scene::new(level), walker, &|_| ()).ok());
        Self::new(level, baked.as_ref().map(|(baked, _)| &baked.mesh))
    }

    pub fn new(level: &Level, navmesh: Option<&NavMesh>) -> Self {
        let shape = |mover: &Mover| {
            let triangles = mover.meshes.iter().flat_map(|mesh| &mesh.triangles);
            (mover.timetable.mover, triangles.copied().collect())
        };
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
            water: &level.water,
            movers: level.movers.iter().map(shape).collect(),
            polygons: navmesh.map(polygons).unwrap_or_default(),
            links: links.map(|link| (link.passage.takeoff, link.passage.to)).collect(),
        };
        let numbers = groups.iter().flatten().flatten().flat_map(Vec3::to_array);
        Self { plan: to_json(&plan), triangles: numbers.flat_map(f32::to_le_bytes).collect() }
    }
}

fn polygons(mesh: &NavMesh) -> Vec<Vec<Vec3>> {
    mesh.polygons().map(|polygon| mesh.corners_of(polygon).collect()).collect()
}
