//! How one match's level differs from what was baked. It is public knowledge.

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{Aabb, KeyedRandom, Level, LinkId, MoverState, OwnBody, tactical::is_place};

/// Its lists of ids, and its movers, are in order of id.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overlay {
    pub open_doors: Vec<u32>,
    pub blocked: Vec<Blocked>,
    pub disabled_links: Vec<LinkId>,
    pub busy_links: Vec<LinkId>,
    pub smoke: Vec<Smoke>,
    pub fog: Vec<Fog>,
    pub movers: Vec<MoverState>,
    pub pieces: Arc<Pieces>,
    /// Changes whenever where a body can go does. See [`Self::hash_closures`].
    pub closures: u64,
}

impl Overlay {
    /// Whether every number is one that geometry can work with.
    pub fn is_sound(&self) -> bool {
        let boxes =
            self.blocked.iter().map(|it| it.bounds).chain(self.fog.iter().map(|it| it.bounds));
        let smoke = self.smoke.iter().flat_map(|it| [it.centre, Vec3::splat(it.radius)]);
        let movers = self.movers.iter().flat_map(|it| [it.pose.position, it.velocity, it.spin]);
        boxes.flat_map(|it| [it.min, it.max]).chain(smoke).chain(movers).all(|it| is_place(&it))
            && self.movers.iter().all(|it| it.pose.rotation.is_finite())
    }

    pub fn is_open(&self, door: u32) -> bool {
        self.open_doors.binary_search(&door).is_ok()
    }

    pub fn is_disabled(&self, link: LinkId) -> bool {
        self.disabled_links.binary_search(&link).is_ok()
    }

    pub fn mover(&self, id: u32) -> Option<&MoverState> {
        self.movers.get(self.movers.binary_search_by_key(&id, |mover| mover.id).ok()?)
    }

    /// The velocity of whatever a body stands on.
    pub fn carry(&self, body: &OwnBody) -> Vec3 {
        let mover = body.riding.and_then(|id| self.mover(id));
        mover.map_or(Vec3::ZERO, |mover| mover.velocity_at(body.shape.feet))
    }

    /// The boxes in which ground has been closed, each with a number that stands for it.
    pub fn closed_ground(&self) -> impl Iterator<Item = (Aabb, u64)> {
        let key = |bounds: Aabb| {
            let parts = [bounds.min, bounds.max].into_iter().flat_map(|end| end.to_array());
            parts.fold(KeyedRandom::default(), |key, part| key.with(part.to_bits().into())).bits()
        };
        let pieces =
            self.pieces.ground.iter().filter(|it| self.pieces.is_closed(it)).map(|it| it.bounds);
        self.blocked.iter().map(|area| area.bounds).chain(pieces).map(move |it| (it, key(it)))
    }

    /// Worked out once for each overlay, since there may be thousands of doors.
    pub fn hash_closures(&mut self) {
        let ids = self.open_doors.iter().chain(&[u32::MAX]).chain(&self.disabled_links);
        let parts = (ids.map(|&id| u64::from(id)))
            .chain(self.closed_ground().map(|(_, key)| key))
            .chain(self.pieces.ground.iter().map(|piece| piece.digest as u64));
        self.closures = parts.fold(KeyedRandom::default(), KeyedRandom::with).bits();
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Blocked {
    pub bounds: Aabb,
    pub solid: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Smoke {
    pub centre: Vec3,
    pub radius: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fog {
    pub bounds: Aabb,
    /// How much of it hides a body.
    pub depth: f32,
}

impl Fog {
    /// How much it hides one end of a line from the other. At 1 that is wholly.
    pub fn opacity(&self, from: Vec3, to: Vec3) -> f32 {
        let outside = self.bounds.entry(from, to).zip(self.bounds.entry(to, from));
        outside
            .map_or(0.0, |(before, after)| (1.0 - before - after) * from.distance(to) / self.depth)
    }
}

/// The parts of a level that come and go. Ground lags behind what is there, by the time that
/// baking is allowed. Each list is in order of id.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pieces {
    /// What blocks sight and shots.
    pub present: Vec<Piece>,
    /// What `ground` will be next.
    pub baking: Vec<Piece>,
    /// What routes are planned on.
    pub ground: Vec<Piece>,
}

impl Pieces {
    /// Whether a piece of the ground has gone or is about to, so that it must not be walked on.
    pub fn is_closed(&self, piece: &Piece) -> bool {
        let index = self.present.binary_search_by_key(&piece.id, |now| now.id);
        index.ok().is_none_or(|index| self.present[index].leaving)
    }
}

#[derive(Clone, Debug)]
pub struct Piece {
    pub id: u32,
    /// Stands for its contents.
    pub digest: u128,
    pub bounds: Aabb,
    pub leaving: bool,
    pub level: Arc<Level>,
}

impl PartialEq for Piece {
    fn eq(&self, other: &Self) -> bool {
        (self.id, self.digest, self.leaving) == (other.id, other.digest, other.leaving)
    }
}

impl Eq for Piece {}
