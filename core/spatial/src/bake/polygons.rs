//! One tile's spans to polygons.
//!
//! rerecast's outlines can cross themselves, fold over a storey or pinch shut, and it then loses
//! ground without a word. So each result is checked against the spans. If none will do, the tile is
//! made of plain rectangles, which cannot go wrong.

use std::{
    collections::BTreeMap,
    panic::{AssertUnwindSafe, catch_unwind},
};

use glam::{IVec2, Vec3, Vec3Swizzles};
use hindbrain_model::Walker;
use petgraph::unionfind::UnionFind;
use rerecast::{
    AreaType, BuildContoursFlags, CompactHeightfield, DetailNavmesh, RegionId, RegionVertexId,
};

use super::{field::Field, grid::VoxelGrid, holes, terrain::Terrain};
use crate::nav::{Outline, Patch, Tile};

/// In cells.
const MIN_REGION: u16 = 16;
const MERGE_REGION: u16 = 400;
const MAX_EDGE: u16 = 75;
const MAX_CORNERS: u16 = 6;
/// In corners. The time to divide an outline grows as the cube.
const MAX_OUTLINE: usize = 400;
/// Each try: the blocks that regions are kept within, and how far an outline may stray from the
/// voxels. Both are in cells.
const TRIES: [(Option<u16>, &[f32]); 3] =
    [(None, &[1.3, 0.9]), (Some(32), &[1.3, 0.9]), (Some(16), &[0.9, 0.4])];

pub(super) struct Spans<'a> {
    pub field: &'a Field,
    pub terrain: &'a [Terrain],
    pub walker: &'a Walker,
    pub grid: &'a VoxelGrid,
    pub tile: IVec2,
}

impl Spans<'_> {
    pub fn into_tile(self, assemble: impl Fn(Vec<Patch>) -> Tile) -> Tile {
        let landmarks = self.landmarks();
        for (block, errors) in TRIES {
            let Some((voxels, palette)) = guarded(|| self.regions(block)) else { continue };
            for &error in errors {
                let tile = guarded(|| self.outline(&voxels, &palette, error)).map(&assemble);
                if let Some(tile) = tile.filter(|tile| self.is_faithful(tile, &landmarks)) {
                    return tile;
                }
            }
        }
        assemble(self.rectangles())
    }

    fn is_own(&self, span: usize) -> bool {
        self.field.is_walkable(span) && self.grid.is_in_tile(self.field.cells[span])
    }

    /// The voxels divided into regions, and what each of their areas now stands for. `None` if a
    /// region lies over itself, which one that is kept to a block cannot.
    fn regions(&self, block: Option<u16>) -> Option<(CompactHeightfield, Vec<(Terrain, i32)>)> {
        let (field, mut voxels, mut palette) = (self.field, self.field.voxels.clone(), Vec::new());
        for span in field.spans().filter(|&span| field.is_walkable(span)) {
            // Blocks that touch have different colours.
            let colour = |size: u16| {
                let cell = (field.cells[span] - i32::from(self.grid.border()))
                    .div_euclid(IVec2::splat(size.into()));
                (cell.x + cell.y) & 1 | i32::from(field.level(span) / self.grid.height % 2) << 1
            };
            let kind = (self.terrain[span], block.map_or(0, colour));
            let index = palette.iter().position(|&known| known == kind).unwrap_or_else(|| {
                palette.push(kind);
                palette.len() - 1
            });
            voxels.areas[span] = AreaType(u8::try_from(index + 1).ok()?);
        }
        voxels.build_distance_field();
        voxels.build_regions(self.grid.border(), MIN_REGION, MERGE_REGION).ok()?;
        let region = |span: usize| voxels.spans[span].region;
        let is_folded = |span: usize| {
            region(span) != RegionId::NONE
                && (span + 1..field.column(field.cells[span]).end)
                    .any(|it| region(it) == region(span))
        };
        (!field.spans().filter(|&span| self.is_own(span)).any(is_folded))
            .then_some((voxels, palette))
    }

    fn outline(
        &self,
        voxels: &CompactHeightfield,
        palette: &[(Terrain, i32)],
        error: f32,
    ) -> Option<Vec<Patch>> {
        let grid = self.grid;
        let mut outlines = voxels.build_contours(error, MAX_EDGE, BuildContoursFlags::DEFAULT);
        let mut corners = BTreeMap::<_, usize>::new();
        outlines
            .contours
            .iter()
            .for_each(|it| *corners.entry(it.region).or_default() += it.vertices.len());
        corners.values().all(|&count| count <= MAX_OUTLINE).then_some(())?;
        holes::merge(&mut outlines.contours);
        // Tiles are joined wherever edges overlap, so rerecast need not remove corners on borders.
        for (_, flags) in outlines.contours.iter_mut().flat_map(|contour| &mut contour.vertices) {
            *flags &= !RegionVertexId::BORDER_VERTEX.bits();
        }
        let polygons = outlines.into_polygon_mesh(MAX_CORNERS).ok()?;
        let relief =
            DetailNavmesh::new(&polygons, voxels, 8.0 * grid.cell, 3.0 * grid.cell_height).ok()?;

        let corner = |index: u16| {
            let vertex = polygons.vertices[usize::from(index)];
            grid.position(self.tile, vertex.xz().as_ivec2(), vertex.y)
        };
        let patch = |((corners, part), area): ((_, &rerecast::SubMesh), &AreaType)| {
            // rerecast lifts its detail by one cell.
            let point = |index: u8| {
                relief.vertices[part.base_vertex_index as usize + usize::from(index)]
                    - Vec3::Y * grid.cell_height
            };
            let triangles = &relief.triangles[part.base_triangle_index as usize..]
                [..part.triangle_count as usize];
            let (terrain, _) = palette[usize::from(area.0) - 1];
            let triangles = triangles.iter().map(|triangle| triangle.map(point)).collect();
            terrain.patch(self.walker, Outline::new(Iterator::map(corners, corner)), triangles)
        };
        Some(polygons.polygons().zip(&relief.meshes).zip(&polygons.areas).map(patch).collect())
    }

    /// Places that any fair outline covers, each after the number of the ground that it is part of.
    fn landmarks(&self) -> Vec<(usize, Vec3)> {
        let field = self.field;
        let is_inner = |span: usize| {
            let is_enclosed =
                (0..4).all(|side| field.next(span, side).is_some_and(|it| self.is_own(it)));
            self.is_own(span) && (is_enclosed || self.terrain[span].narrow.is_some())
        };
        let is_inner: Vec<_> = field.spans().map(is_inner).collect();
        let (inner, mut joined) =
            (field.spans().filter(|&it| is_inner[it]), UnionFind::new(is_inner.len()));
        for span in inner.clone() {
            for next in [1, 2].into_iter().filter_map(|side| field.next(span, side)) {
                if is_inner[next] {
                    joined.union(span, next);
                }
            }
        }
        let (ground_of, mut sizes) = (joined.into_labeling(), vec![0_u32; is_inner.len()]);
        inner.clone().for_each(|span| sizes[ground_of[span]] += 1);
        let is_landmark = |&span: &usize| {
            sizes[ground_of[span]] >= MIN_REGION.into()
                && (field.cells[span].x + 2 * field.cells[span].y) % 5 == 0
        };
        let mut landmarks: Vec<_> =
            inner.filter(is_landmark).map(|span| (ground_of[span], field.middle(span))).collect();
        landmarks.sort_by_key(|&(ground, _)| ground);
        landmarks
    }

    /// Whether all of each stretch of ground is there, in one piece.
    fn is_faithful(&self, tile: &Tile, landmarks: &[(usize, Vec3)]) -> bool {
        let (aside, above) =
            (2.0 * self.grid.cell, f32::from(self.grid.height) * self.grid.cell_height);
        let zones = |&(_, place): &(usize, Vec3)| tile.zones_near(place, aside, above / 2.0);
        landmarks.chunk_by(|a, b| a.0 == b.0).all(|ground| {
            zones(&ground[0])
                .any(|zone| ground.iter().all(|place| zones(place).any(|it| it == zone)))
        })
    }

    fn rectangles(&self) -> Vec<Patch> {
        const EAST: usize = 2;
        const SOUTH: usize = 1;
        let (field, mut patches) = (self.field, Vec::new());
        let mut is_free: Vec<_> = field.spans().map(|span| self.is_own(span)).collect();
        for first in field.spans() {
            if !is_free[first] {
                continue;
            }
            let fits = |&span: &usize| {
                is_free[span]
                    && self.terrain[span] == self.terrain[first]
                    && field.level(span).abs_diff(field.level(first)) <= 1
            };
            let row = |start: usize| {
                std::iter::successors(Some(start), |&span| field.next(span, EAST)).take_while(fits)
            };
            let mut rows = vec![Vec::from_iter(row(first))];
            while let Some(above) = rows.last()
                && let Some(next) =
                    field.next(above[0], SOUTH).map(|it| Vec::from_iter(row(it).take(above.len())))
                && above
                    .iter()
                    .map(|&span| field.next(span, SOUTH))
                    .eq(next.iter().copied().map(Some))
            {
                rows.push(next);
            }
            rows.iter().flatten().for_each(|&span| is_free[span] = false);
            let corner = |(x, z): (usize, usize)| {
                let span = rows[z * (rows.len() - 1)][x * (rows[0].len() - 1)];
                let cell = field.cells[span] + IVec2::new(x as i32, z as i32);
                self.grid.position(
                    self.tile,
                    cell - i32::from(self.grid.border()),
                    field.level(span),
                )
            };
            let outline = Outline::new([(0, 0), (1, 0), (1, 1), (0, 1)].map(corner));
            patches.push(self.terrain[first].patch(self.walker, outline, Vec::new()));
        }
        patches
    }
}

/// rerecast indexes by what it finds in the voxels, and a panic there is only one more failed try.
fn guarded<T>(attempt: impl FnOnce() -> Option<T>) -> Option<T> {
    catch_unwind(AssertUnwindSafe(attempt)).ok().flatten()
}
