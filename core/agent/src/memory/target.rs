//! Choosing which enemy to fight.

use hindbrain_model::{Engagement, EntityId};

use super::{Memory, Track};
use crate::{situation::Situation, squad::Squad, weapons::Objection};

impl Memory {
    /// Takes note of why the bot did not fire at its target, if it did not.
    pub fn note_shot(&mut self, situation: &Situation, withheld: Option<Objection>) {
        let Some(track) = self.tracks.iter_mut().find(|track| Some(track.id) == self.target) else {
            return;
        };
        match withheld {
            Some(
                Objection::LineBlocked
                | Objection::AllyInLine
                | Objection::AllyInSplash
                | Objection::SelfInSplash
                | Objection::OutOfRange
                | Objection::WaitingTurn,
            ) => track.hindered_s += situation.elapsed,
            None => (track.hindered_s, track.shelved_until) = (0.0, None),
            Some(_) => {}
        }
        if track.hindered_s > situation.tuning.target_blocked_after_s {
            track.shelved_until = Some(situation.after(situation.tuning.target_blocked_for_s));
        }
    }

    pub(super) fn choose_target(&mut self, situation: &Situation, squad: &Squad) {
        let tuning = situation.tuning;
        let preferred = situation.preferred().and_then(|id| self.track(id));
        if let Some(id) = preferred.filter(|track| !track.is_lost(situation)).map(|it| it.id) {
            return self.set_target(situation, Some(id));
        }
        let current = self.target();
        let is_new = situation.is_within(tuning.target_dwell_s, self.chosen_at);
        if current.is_some_and(|track| {
            !track.is_lost(situation) && (is_new && track.is_visible() || self.tracks.len() == 1)
        }) {
            return;
        }
        let facing = situation.me.view.direction();
        let worth = |track: &Track| {
            let (direction, distance) =
                (track.shape.centre() - situation.eye()).normalize_and_length();
            let ahead = 1.5 + tuning.target_ahead * direction.dot(facing);
            let attacking = match situation.order.engagement {
                Engagement::ReturnFire
                    if situation.is_within(situation.tuning.return_fire_s, track.attacked_at) =>
                {
                    tuning.target_provoking
                }
                _ if track.is_attacking(situation) => tuning.target_attacking,
                _ => 1.0,
            };
            let shootable = if track.shelved_until.is_some_and(|until| situation.now < until) {
                tuning.target_blocked
            } else {
                1.0
            };
            let reports = squad.sightings().filter(|it| (it.id, it.life) == (track.id, track.life));
            let damage = track.damage_taken + reports.clone().map(|it| it.damage).sum::<f32>();
            let focus = if reports.count() > 0 { tuning.target_focus } else { 1.0 };
            let wounded =
                1.0 + (damage / track.full_health.max(1.0)).min(1.0) * tuning.target_wounded;
            let loyalty = if Some(track.id) == self.target { tuning.target_loyalty } else { 1.0 };
            let hidden = if track.is_visible() { 1.0 } else { tuning.target_hidden };
            let threat =
                situation.percept.traits_of(track.id).map_or(1.0, |traits| traits.threat.max(1e-4));
            let ordered = if situation.order.quarry() == Some(track.id) {
                tuning.target_ordered
            } else {
                1.0
            };
            threat * ordered * focus * ahead * attacking * wounded * loyalty * hidden * shootable
                / (distance + tuning.target_distance_m)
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
        self.set_target(situation, best);
    }

    fn set_target(&mut self, situation: &Situation, target: Option<EntityId>) {
        if std::mem::replace(&mut self.target, target) != target {
            self.chosen_at = Some(situation.now);
        }
    }
}
