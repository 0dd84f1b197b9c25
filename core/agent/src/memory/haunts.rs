//! The places where an enemy keeps showing, as one does that peeks from a corner.

use glam::Vec3;
use hindbrain_model::{EntityId, Time};
use serde::{Deserialize, Serialize};

use super::Track;
use crate::situation::Situation;

const MOST_HAUNTS: usize = 4;
/// An enemy that shows this near to a haunt has come back to it.
const SAME_M: f32 = 2.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Haunts(Vec<Haunt>);

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Haunt {
    enemy: EntityId,
    /// Where it first showed the last time, and the furthest that it then came out.
    edge: Vec3,
    middle: Vec3,
    /// How many times in a row it has shown there, and when the last of them began and ended.
    showings: u32,
    began: Time,
    ended: Time,
}

impl Haunts {
    /// Takes in an enemy that is in sight, and tells its track if it was expected.
    pub fn note(&mut self, situation: &Situation, track: &mut Track) {
        let (now, middle) = (situation.now, track.shape.centre());
        self.0.retain(|haunt| situation.since(haunt.ended) < situation.tuning.peek_memory_s);
        let fresh = Haunt {
            enemy: track.id,
            edge: middle,
            middle,
            showings: 1,
            began: track.noticed_at,
            ended: now,
        };
        let Some(haunt) = self.0.iter_mut().find(|haunt| haunt.enemy == track.id) else {
            self.0.extend((self.0.len() < MOST_HAUNTS).then_some(fresh));
            return;
        };
        if haunt.began != track.noticed_at {
            let is_back = haunt.edge.distance(middle) < SAME_M;
            track.expected_at = Some(haunt.middle).filter(|_| is_back && haunt.showings > 1);
            *haunt = Haunt { showings: if is_back { haunt.showings + 1 } else { 1 }, ..fresh };
        } else if middle.distance(haunt.edge) > 1.5 * SAME_M {
            // It has come right out, and is no longer peeking.
            (*haunt, track.expected_at) = (fresh, None);
        } else if middle.distance(haunt.edge) > haunt.middle.distance(haunt.edge) {
            haunt.middle = middle;
        }
        haunt.ended = now;
    }

    /// Where an enemy that has come back before is expected again.
    pub fn expected(&self, situation: &Situation) -> Option<Vec3> {
        let is_live = |haunt: &&Haunt| {
            haunt.showings > 1 && situation.since(haunt.ended) < situation.tuning.peek_memory_s
        };
        let latest = self.0.iter().filter(is_live).max_by(|a, b| a.ended.total_cmp(&b.ended));
        latest.map(|haunt| haunt.middle)
    }

    pub fn forget(&mut self, gone: &[EntityId]) {
        self.0.retain(|haunt| !gone.contains(&haunt.enemy));
    }
}
