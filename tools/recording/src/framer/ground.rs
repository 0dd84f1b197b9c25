//! The level with its pieces, and what in it keeps a body from going on.

use std::{cell::OnceCell, collections::BTreeMap, iter, sync::Arc};

use glam::Vec3;
use hindbrain_model::{Aabb, Door, Flat, Level, Overlay, OwnBody, Piece, Pose, Sort, Timetable};
use hindbrain_spatial::Bvh;

use super::Scene;
use crate::frame::Hindrance;

/// Something this near to a body's side is touching it.
const TOUCH_M: f32 = 0.5;
/// A bot that waits this near to a shut door is waiting at it.
const WAITING_M: f32 = 2.0;

#[derive(Default)]
pub(crate) struct Ground {
    pub level: Arc<Level>,
    pub pieces: Arc<[Piece]>,
    /// Each is built only if some body is held up near it. The pieces' are by digest.
    walls: OnceCell<Bvh>,
    pieces_walls: BTreeMap<u128, OnceCell<Bvh>>,
}

fn walls_of(level: &Level) -> Bvh {
    Bvh::new(level.solids().flat_map(|mesh| mesh.triangles.iter().copied()))
}

fn found(what: String, at: Vec3) -> Hindrance {
    Hindrance { what: Some(what), at: Some(at) }
}

impl Ground {
    pub fn set_pieces(&mut self, pieces: Vec<Piece>) {
        let mut old = std::mem::take(&mut self.pieces_walls);
        let keep = |piece: &Piece| (piece.digest, old.remove(&piece.digest).unwrap_or_default());
        self.pieces_walls = pieces.iter().map(keep).collect();
        self.pieces = pieces.into();
    }

    fn parts(&self) -> impl Iterator<Item = &Level> {
        iter::once(&*self.level).chain(self.pieces.iter().map(|piece| &*piece.level))
    }

    pub fn movers(&self, overlay: &Overlay) -> impl Iterator<Item = (&Timetable, Pose)> {
        let timetables = self.parts().flat_map(|part| &part.movers).map(|it| &*it.timetable);
        timetables.filter_map(move |it| Some((it, it.state(overlay)?.pose)))
    }

    fn shut_doors(&self, overlay: &Overlay) -> impl Iterator<Item = &Door> {
        self.parts().flat_map(|part| &part.doors).filter(move |door| !overlay.is_open(door.id))
    }

    /// For a bot that has somewhere to go, and stands still.
    pub(super) fn door_beside(&self, scene: Scene, me: &OwnBody) -> Option<Hindrance> {
        let centre = me.shape.centre();
        let is_near = |door: &&Door| door.bounds.nearest(centre).distance(centre) < WAITING_M;
        let door = self.shut_doors(&scene.tick.overlay).find(is_near)?;
        Some(found(format!("door {}, which is shut", door.id), door.bounds.nearest(centre)))
    }

    /// For a bot that is asking to go this way, and does not.
    pub(super) fn hindrance(&self, scene: Scene, me: &OwnBody, way: Vec3) -> Hindrance {
        let (overlay, centre) = (&scene.tick.overlay, me.shape.centre());
        if me.top_speed == 0.0 {
            let what = "the game, which has set its top speed to 0".to_owned();
            return Hindrance { what: Some(what), at: None };
        }
        let touch = |bounds: Aabb| {
            let gap = bounds.nearest(centre) - centre;
            let is_touching = gap.flat().length() < me.shape.radius + TOUCH_M
                && gap.y.abs() < 0.4 * me.shape.height
                && gap.dot(way) >= 0.0;
            is_touching.then_some(centre + gap)
        };
        let door = self.shut_doors(overlay).find_map(|door| {
            Some(found(format!("door {}, which is shut", door.id), touch(door.bounds)?))
        });
        let barricade = || {
            let mut solid = overlay.blocked.iter().filter(|area| area.solid);
            solid.find_map(|area| Some(found("a blocked area".to_owned(), touch(area.bounds)?)))
        };
        let mover = || {
            self.movers(overlay).filter(|(it, _)| Some(it.mover) != me.riding).find_map(
                |(it, pose)| {
                    Some(found(format!("mover {}", it.mover), touch(pose.bounds(it.bounds))?))
                },
            )
        };
        let body = || {
            let bodies = scene.tick.entities.iter().filter(|it| it.sort == Sort::Body);
            bodies.filter(|it| it.id != me.id).find_map(|other| {
                let reach =
                    Vec3::new(other.shape.radius, other.shape.height / 2.0, other.shape.radius);
                let at = touch(Aabb::around(other.shape.centre(), reach))?;
                Some(found(format!("the body of {}", scene.name_of(other.id)), at))
            })
        };
        let unknown = Hindrance { what: None, at: None };
        door.or_else(barricade)
            .or_else(mover)
            .or_else(body)
            .or_else(|| self.wall(me, way))
            .unwrap_or(unknown)
    }

    fn wall(&self, me: &OwnBody, way: Vec3) -> Option<Hindrance> {
        let (shape, reach) = (me.shape, me.shape.radius + TOUCH_M);
        let side = way.rightward() * (0.8 * shape.radius);
        let hit = |walls: &Bvh| {
            let heights = [0.5, 0.2, 0.95].map(|share| Vec3::Y * (share * shape.height));
            let mut starts = [Vec3::ZERO, side, -side]
                .into_iter()
                .flat_map(|aside| heights.map(|up| shape.feet + up + aside));
            starts.find_map(|from| {
                Some(from + way * (reach * walls.first_hit(from, from + way * reach)?))
            })
        };
        let near = Aabb::around(shape.centre(), Vec3::splat(reach + shape.height));
        let piece = self.pieces.iter().filter(|it| it.bounds.overlaps(near)).find_map(|piece| {
            let walls =
                self.pieces_walls.get(&piece.digest)?.get_or_init(|| walls_of(&piece.level));
            Some(found(format!("piece {}", piece.id), hit(walls)?))
        });
        piece.or_else(|| {
            Some(found(
                "the level".to_owned(),
                hit(self.walls.get_or_init(|| walls_of(&self.level)))?,
            ))
        })
    }
}
