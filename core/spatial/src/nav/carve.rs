//! A copy of the mesh with closed doors, blocked areas and disabled links taken out.

use glam::Vec3;
use hindbrain_model::{Aabb, LinkId, LinkKind, Overlay, Passage};

use super::{NavMesh, grid::Grid};
use crate::Scene;

/// The part of an overlay that changes where bodies can go.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Closures {
    boxes: Vec<Aabb>,
    links: Vec<LinkId>,
}

impl Closures {
    pub fn new(scene: &Scene, overlay: &Overlay) -> Self {
        let shut = scene
            .doors
            .iter()
            .filter(|door| !door.automatic && !overlay.open_doors.contains(&door.id));
        let boxes =
            shut.map(|door| door.bounds).chain(overlay.blocked.iter().map(|area| area.bounds));
        Self { boxes: boxes.collect(), links: overlay.disabled_links.clone() }
    }

    pub fn is_empty(&self) -> bool {
        self.boxes.is_empty() && self.links.is_empty()
    }
}

impl NavMesh {
    pub fn without(&self, closures: &Closures) -> Self {
        // Where the feet would be if the body touched each box.
        let no_go = |bounds: &Aabb| Aabb {
            min: bounds.min
                - Vec3::new(self.walker.radius, self.walker.height - 0.2, self.walker.radius),
            max: bounds.max + Vec3::new(self.walker.radius, 0.2, self.walker.radius),
        };
        let boxes: Vec<_> = closures.boxes.iter().map(no_go).collect();

        let mut mesh = self.clone();
        let (mut to_join, mut nearby) = (Vec::new(), Vec::new());
        let first_piece = self.polygons.len() as u32;
        for &bounds in &boxes {
            self.polygons_in(bounds, &mut nearby);
            nearby.extend(first_piece..mesh.polygons.len() as u32);
            for &polygon in &nearby {
                if mesh.cut_out(polygon, bounds) && polygon < first_piece {
                    to_join.extend(self.neighbours_of(polygon).flatten());
                }
            }
        }
        to_join.extend(first_piece..mesh.polygons.len() as u32);
        to_join.sort_unstable();
        to_join.dedup();
        to_join.retain(|&polygon| !mesh.edges_of(polygon).is_empty());
        mesh.grid = Grid::new(&mesh.polygons);
        mesh.join(to_join);

        for link in mesh.take_links() {
            let passage = link.passage;
            if !closures.links.contains(&passage.id)
                && !boxes.iter().any(|&bounds| passes_through(&passage, bounds))
                && let (Some(from), Some(to)) =
                    (mesh.locate(passage.from, 0.1), mesh.locate(passage.to, 0.1))
            {
                mesh.add_link(passage, from.polygon, to.polygon, link.cost);
            }
        }
        mesh.find_reach();
        mesh
    }

    /// Replaces a polygon with its parts outside a box. False if it has none inside.
    fn cut_out(&mut self, polygon: u32, bounds: Aabb) -> bool {
        let whole = self.polygons[polygon as usize].clone();
        if !whole.bounds.overlaps(bounds) {
            return false;
        }
        let (inside, pieces) = self.outline_of(polygon).cut(bounds);
        let heights =
            Aabb::of(inside.corners().iter().map(|&corner| self.spot_on(polygon, corner).at));
        if inside.area() < 1e-4 || heights.min.y > bounds.max.y || heights.max.y < bounds.min.y {
            return false;
        }
        // A piece's open edges may be ledges if the whole's were. Joining clears the rest.
        let ledge = self.edges_of(polygon).iter().any(|edge| edge.ledge);
        let first_edge = self.edges.len();
        for piece in pieces.iter().filter(|piece| piece.area() > 1e-3) {
            self.add_polygon(piece, whole.relief.clone(), whole.bounds, whole.cost);
        }
        self.edges[first_edge..].iter_mut().for_each(|edge| edge.ledge = ledge);
        self.polygons[polygon as usize].edges = 0..0;
        true
    }
}

fn passes_through(passage: &Passage, bounds: Aabb) -> bool {
    let turn = passage.spring.map_or(passage.takeoff, |spring| spring.at);
    let flies_straight = !matches!(passage.kind, LinkKind::Teleporter | LinkKind::JumpPad);
    bounds.entry(passage.from, turn).is_some()
        || flies_straight && bounds.entry(turn, passage.to).is_some()
}
