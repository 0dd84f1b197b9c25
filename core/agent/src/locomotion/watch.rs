//! Telling whether a change to the level matters to one route, so that only those routes are
//! planned again.

use glam::Vec3;
use hindbrain_model::{Aabb, Closure, Feature, Opener, Route, RouteOutcome};
use serde::{Deserialize, Serialize};

use super::route::Followed;
use crate::situation::Situation;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Watch {
    /// The overlay's, when it was last looked at.
    closures: u64,
    awaited: Vec<Closure>,
    /// The route's ends and length. No ground outside that ellipse can shorten it. `None` for one
    /// that falls short, which any ground might help.
    ellipse: Option<(Vec3, Vec3, f32)>,
    /// The closed ground and the pieces that were inside it.
    closed: Vec<u64>,
    pieces: u64,
}

impl Watch {
    pub fn new(situation: &Situation, route: &Route) -> Self {
        let ends = route
            .corners
            .first()
            .zip(route.end())
            .filter(|_| route.outcome == RouteOutcome::Complete);
        let mut watch = Self {
            closures: situation.closures(),
            awaited: route.awaited.clone(),
            ellipse: ends.map(|(start, end)| (start.at, end, route.length)),
            ..Self::default()
        };
        let closed = situation.overlay.closed_ground().filter(|&(bounds, _)| watch.is_near(bounds));
        watch.closed = closed.map(|(_, key)| key).collect();
        watch.pieces = watch.pieces_near(situation);
        watch
    }

    fn is_near(&self, bounds: Aabb) -> bool {
        self.ellipse.is_none_or(|(start, end, length)| {
            bounds.nearest(start).distance(start) + bounds.nearest(end).distance(end) < length + 4.0
        })
    }

    fn pieces_near(&self, situation: &Situation) -> u64 {
        let near =
            situation.overlay.pieces.ground.iter().filter(|piece| self.is_near(piece.bounds));
        near.fold(0, |sum, piece| sum.wrapping_add(piece.digest as u64))
    }

    /// Whether the route has just been cut, or there may now be a better one.
    pub fn is_outdated(&mut self, situation: &Situation, route: Option<&Followed>) -> bool {
        let overlay = situation.overlay;
        if std::mem::replace(&mut self.closures, overlay.closures) == overlay.closures {
            return false;
        }
        let has_opened = |closure: &Closure| match *closure {
            Closure::Door(id) => overlay.is_open(id),
            Closure::Link(id) => !overlay.is_disabled(id),
        };
        self.awaited.iter().any(has_opened)
            || self.closed.iter().any(|&key| overlay.closed_ground().all(|(_, other)| other != key))
            || self.pieces != self.pieces_near(situation)
            || route.is_some_and(|route| self.is_cut(situation, route))
    }

    fn is_cut(&self, situation: &Situation, route: &Followed) -> bool {
        let (overlay, walker) = (situation.overlay, situation.walker);
        let is_planned_for = |id| {
            let mut features = route.stretches.iter().map(|stretch| &stretch.feature);
            features.any(
                |it| matches!(it, Feature::Switch { opens, .. } if *opens == Closure::Door(id)),
            )
        };
        let is_shut = |feature: &Feature| match feature {
            Feature::Door(door) if !overlay.is_open(door.id) => {
                match door.opener(situation.me.team) {
                    Some(Opener::Approach | Opener::Use) => false,
                    Some(Opener::Switch(_)) => !is_planned_for(door.id),
                    None => true,
                }
            }
            _ => false,
        };
        let margin = Vec3::new(walker.radius, walker.height, walker.radius);
        let is_crossed = |(bounds, key): (Aabb, u64)| {
            !self.closed.contains(&key)
                && route.legs().any(|(from, to)| bounds.grown(margin).entry(from, to).is_some())
        };
        route.stretches.iter().any(|stretch| is_shut(&stretch.feature))
            || route.passages().any(|passage| overlay.is_disabled(passage.id))
            || overlay.closed_ground().any(is_crossed)
    }
}
