//! Our navmesh in the form that Detour takes: the same polygons, neighbours, links and costs.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use glam::Vec3;
use hindbrain_spatial::NavMesh;

const MAX_CORNERS: usize = 6;
const NONE: u16 = u16::MAX;
/// Detour's costs go by 64 kinds of area. Each here costs this much more than the one before.
const COST_STEP: f32 = 1.08;

/// Its vertices, then its neighbours.
pub type Polygon = [[u16; MAX_CORNERS]; 2];

#[derive(Default)]
pub struct Tile {
    pub vertices: Vec<Vec3>,
    pub polygons: Vec<Polygon>,
    pub polygon_areas: Vec<u8>,
    pub links: Vec<[Vec3; 2]>,
    pub link_areas: Vec<u8>,
}

/// All or part of one of our polygons.
struct Piece {
    whole: u32,
    /// Each corner, and which of our polygons lies across the side that starts there.
    sides: Vec<(Vec3, Option<u32>)>,
}

impl Piece {
    fn middle_of(&self, side: usize) -> Vec3 {
        self.sides[side].0.midpoint(self.sides[(side + 1) % self.sides.len()].0)
    }
}

impl Tile {
    pub fn new(mesh: &NavMesh) -> Result<Self> {
        let pieces: Vec<_> =
            mesh.polygons().flat_map(|whole| pieces_of(mesh, whole)).collect();
        let (mut tile, mut numbers) = (Self::default(), BTreeMap::new());
        for (index, piece) in pieces.iter().enumerate() {
            let [mut vertices, mut neighbours] = [[NONE; MAX_CORNERS]; 2];
            for (side, &(corner, _)) in piece.sides.iter().enumerate() {
                let key = corner.to_array().map(f32::to_bits);
                vertices[side] = *numbers.entry(key).or_insert_with(|| {
                    tile.vertices.push(corner);
                    (tile.vertices.len() - 1) as u16
                });
                neighbours[side] = across(&pieces, index, side).map_or(NONE, |other| other as u16);
            }
            tile.polygons.push([vertices, neighbours]);
            tile.polygon_areas.push(area_for(mesh.cost_of(piece.whole)));
        }
        for link in mesh.links() {
            let (from, to) = (link.passage.from, link.passage.to);
            tile.links.push([from, to]);
            tile.link_areas.push(area_for(link.cost() / from.distance(to)));
        }
        ensure!(
            tile.vertices.len() < usize::from(NONE) && pieces.len() < usize::from(NONE / 2),
            "the navmesh is too large for one Detour tile"
        );
        Ok(tile)
    }
}

/// A polygon in Detour's winding, cut up if it has too many corners.
fn pieces_of(mesh: &NavMesh, whole: u32) -> Vec<Piece> {
    let ends = mesh.corners_of(whole).skip(1).chain(mesh.corners_of(whole).take(1));
    let mut sides: Vec<_> = ends.zip(mesh.neighbours_of(whole)).collect();
    sides.reverse();
    let mut pieces = Vec::new();
    while sides.len() > MAX_CORNERS {
        // Many corners lie in a line, so some cuts would leave a piece with no area.
        let cut_at = |start: usize| {
            let turned = [&sides[start..], &sides[..start]].concat();
            let (mut cut, mut rest) =
                (turned[..MAX_CORNERS].to_vec(), turned[MAX_CORNERS - 1..].to_vec());
            cut[MAX_CORNERS - 1].1 = Some(whole);
            rest.push((turned[0].0, Some(whole)));
            [cut, rest]
        };
        let smaller = |[cut, rest]: &[Vec<_>; 2]| area_of(cut).min(area_of(rest));
        let cuts = (0..sides.len()).map(cut_at);
        let Some([cut, rest]) = cuts.max_by(|a, b| smaller(a).total_cmp(&smaller(b))) else {
            break;
        };
        pieces.push(Piece { whole, sides: cut });
        sides = rest;
    }
    pieces.push(Piece { whole, sides });
    pieces
}

fn area_of(sides: &[(Vec3, Option<u32>)]) -> f32 {
    let fan = sides.array_windows().map(|[a, b]| (a.0 - sides[0].0).cross(b.0 - sides[0].0).y);
    fan.sum::<f32>().abs() / 2.0
}

/// The piece that lies across one side of another. They are in the order of their wholes.
fn across(pieces: &[Piece], index: usize, side: usize) -> Option<usize> {
    let piece = &pieces[index];
    let whole = piece.sides[side].1?;
    let others = pieces.partition_point(|other| other.whole < whole)
        ..pieces.partition_point(|other| other.whole <= whole);
    let gap = |&other: &usize| {
        let other = &pieces[other];
        let facing =
            (0..other.sides.len()).filter(|&back| other.sides[back].1 == Some(piece.whole));
        facing
            .map(|back| other.middle_of(back).distance(piece.middle_of(side)))
            .fold(f32::MAX, f32::min)
    };
    others.filter(|&other| other != index).min_by(|a, b| gap(a).total_cmp(&gap(b)))
}

fn area_for(cost_per_metre: f32) -> u8 {
    cost_per_metre.log(COST_STEP).round().clamp(0.0, 63.0) as u8
}

pub fn area_costs() -> [f32; 64] {
    std::array::from_fn(|area| COST_STEP.powi(area as i32))
}
