//! Choosing which enemy to fight.

use hindbrain_model::{Engagement, Reason};

use super::{Memory, RETURN_FIRE_S, Track};
use crate::situation::Situation;

/// A new target is kept at least this long, and then another must be this much better.
const TARGET_DWELL_S: f32 = 1.0;
const TARGET_LOYALTY: f32 = 1.7;
/// The entity that it is ordered to attack outweighs any other that is in sight.
const QUARRY_WORTH: f32 = 60.0;
/// A target that cannot be shot for this long gives way to one that can, for this long.
const HINDERED_S: f32 = 0.7;
const SHELVED_S: f32 = 3.0;

impl Memory {
    /// Takes note of why the bot did not fire at its target, if it did not.
    pub fn note_shot(&mut self, situation: &Situation, withheld: Option<Reason>) {
        let Some(track) = self.tracks.iter_mut().find(|track| Some(track.id) == self.target) else {
            return;
        };
        match withheld {
            Some(
                Reason::LineBlocked
                | Reason::AllyInLine
                | Reason::AllyInSplash
                | Reason::SelfInSplash
                | Reason::OutOfRange
                | Reason::WaitingTurn,
            ) => track.hindered_s += situation.elapsed,
            None => (track.hindered_s, track.shelved_until) = (0.0, None),
            Some(_) => {}
        }
        if track.hindered_s > HINDERED_S {
            track.shelved_until = Some(situation.after(SHELVED_S));
        }
    }

    pub(super) fn choose_target(&mut self, situation: &Situation) {
        let current = self.target();
        let is_new = situation.is_within(TARGET_DWELL_S, self.chosen_at);
        if current.is_some_and(|track| {
            !track.is_lost(situation) && (is_new && track.is_visible() || self.tracks.len() == 1)
        }) {
            return;
        }
        let facing = situation.me.view.direction();
        let worth = |track: &Track| {
            let (direction, distance) =
                (track.shape.centre() - situation.eye()).normalize_and_length();
            let ahead = 1.5 + 0.5 * direction.dot(facing);
            let attacking = match situation.order.engagement {
                Engagement::ReturnFire if situation.is_within(RETURN_FIRE_S, track.attacked_at) => {
                    20.0
                }
                _ if track.is_attacking(situation) => 2.0,
                _ => 1.0,
            };
            let shootable = if track.shelved_until.is_some_and(|until| situation.now < until) {
                0.15
            } else {
                1.0
            };
            let wounded = 1.0 + (track.damage_taken / situation.body.full_health).min(1.0) * 0.5;
            let loyalty = if Some(track.id) == self.target { TARGET_LOYALTY } else { 1.0 };
            let hidden = if track.is_visible() { 1.0 } else { 0.01 };
            let threat =
                situation.percept.traits_of(track.id).map_or(1.0, |traits| traits.threat.max(1e-4));
            let ordered =
                if situation.order.quarry() == Some(track.id) { QUARRY_WORTH } else { 1.0 };
            threat * ordered * ahead * attacking * wounded * loyalty * hidden * shootable
                / (distance + 6.0)
        };
        let is_news = |track: &Track| {
            track.is_visible()
                || self.searched.is_none_or(|place| place.distance(track.shape.feet) > 2.0)
        };
        let perceived = self
            .tracks
            .iter()
            .filter(|track| track.perceived_at == situation.now && is_news(track));
        // With its target dead, the bot turns to whoever else it saw last.
        let remembered = || {
            self.target
                .and(self.tracks.iter().max_by(|a, b| a.perceived_at.total_cmp(&b.perceived_at)))
        };
        let best = perceived
            .max_by(|a, b| worth(a).total_cmp(&worth(b)))
            .or(current)
            .or_else(remembered)
            .map(|track| track.id);
        if std::mem::replace(&mut self.target, best) != best {
            self.chosen_at = Some(situation.now);
        }
    }
}
