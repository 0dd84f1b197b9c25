//! Telling the user which ground was chosen for a level with no spawn points.

use std::{collections::BTreeSet, fmt};

use hindbrain_model::Aabb;
use hindbrain_spatial::NavMesh;
use serde::Serialize;

use crate::arguments::FileSpace;

#[derive(Clone, Copy, Serialize)]
pub struct ChosenGround {
    area_m2: f32,
    /// The corners of its bounds, in the file's axes and units.
    min: [f32; 3],
    max: [f32; 3],
    /// The rest of the walkable ground.
    other_m2: f32,
}

impl ChosenGround {
    pub(super) fn new(mesh: &NavMesh, region: u32, space: FileSpace) -> Self {
        let (chosen, others): (Vec<_>, Vec<_>) =
            mesh.polygons().partition(|&polygon| mesh.region_of(polygon) == region);
        let area = |polygons: &[u32]| {
            let islands = BTreeSet::from_iter(polygons.iter().map(|&it| mesh.island_of(it)));
            islands.into_iter().fold(0.0, |sum, island| sum + mesh.island_area(island))
        };
        let corners = chosen.iter().flat_map(|&polygon| mesh.corners_of(polygon));
        let Aabb { min, max } = Aabb::of(corners.map(|corner| space.to_file(corner)));
        Self { area_m2: area(&chosen), min: min.into(), max: max.into(), other_m2: area(&others) }
    }
}

impl fmt::Display for ChosenGround {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [min, max] = [self.min, self.max].map(|[x, y, z]| format!("({x:.1}, {y:.1}, {z:.1})"));
        write!(out, "{:.0} m² between {min} and {max}", self.area_m2)?;
        if self.other_m2 >= 1.0 {
            write!(out, ", and not the other {:.0} m²", self.other_m2)?;
        }
        Ok(())
    }
}

/// A command's JSON, with the key `ground` if any was chosen.
#[derive(Serialize)]
pub struct WithGround<Report> {
    #[serde(flatten)]
    pub report: Report,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ground: Option<ChosenGround>,
}
