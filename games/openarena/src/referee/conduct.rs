//! How our bots spend their time, and where things go wrong for them.

use std::collections::BTreeMap;

use glam::Vec3;
use hindbrain_level::QUAKE_METRES_PER_UNIT;
use hindbrain_sdk::pb;
use hindbrain_steering::StuckDetector;

use super::{
    report::{Conduct, Counts, Shares, count, rounded},
    view::View,
};
use crate::game::{
    catalogue::{cause_name, weapons, word},
    world::Event,
};

#[derive(Default)]
pub struct Monitor {
    progress_by_slot: BTreeMap<usize, Progress>,
    stuck_frames: u64,
    states: Counts,
    weapons: Counts,
    withheld: Counts,
    conduct: Conduct,
}

#[derive(Default)]
struct Progress {
    detector: StuckDetector,
    is_stuck: bool,
}

impl Progress {
    fn update(&mut self, t: f64, feet: Vec3, wanted_speed: f32) {
        let metres = QUAKE_METRES_PER_UNIT;
        self.is_stuck = self.detector.update(feet * metres, wanted_speed * metres, t);
    }
}

impl Monitor {
    pub fn update(&mut self, view: &View) {
        let (session, world) = (view.session, &view.session.world);
        self.progress_by_slot.retain(|&slot, _| world.player(slot).is_some_and(|me| me.alive));
        for (slot, history) in world.living().filter(|&(slot, _)| view.plan.is_ours(slot)) {
            let (me, intent) = (&history.now, session.intent(slot));
            let status = intent.and_then(|intent| intent.status).unwrap_or_default();
            let state = word(status.state().as_str_name(), "STATE_");
            count(&mut self.states, &state);
            count(&mut self.weapons, weapons::name(me.weapon));
            if intent.and_then(|intent| intent.fire?.target).is_some() {
                let reason = match status.withheld_shot() {
                    pb::Reason::Unspecified => "firing",
                    reason => reason.as_str_name(),
                };
                count(&mut self.withheld, &word(reason, "REASON_"));
            }

            let speed = intent.and_then(|intent| intent.r#move.as_ref()).map_or(0.0, |it| it.speed);
            let progress = self.progress_by_slot.entry(slot).or_default();
            let was_stuck = progress.is_stuck;
            progress.update(view.t, me.feet(), speed);
            self.stuck_frames += u64::from(progress.is_stuck);
            if progress.is_stuck && !was_stuck {
                self.conduct.stuck_places.push(view.incident(slot, &state, Some(me.feet())));
            }
        }
        for event in &world.events {
            if let Event::Death { victim, killer, cause } = *event
                && view.plan.is_ours(victim)
                && (killer == victim || world.player(killer).is_none())
            {
                let place = world.player(victim).map(|me| me.feet());
                self.conduct.accident_places.push(view.incident(victim, cause_name(cause), place));
            }
        }
        for notice in &session.notices {
            let place = notice.place.map(|place| Vec3::from_array(place.into()));
            let slot = notice.bot.map_or(usize::MAX, |bot| bot as usize);
            self.conduct.notices.push(view.incident(slot, &notice.text, place));
        }
    }

    pub fn finish(self) -> Conduct {
        Conduct {
            stuck_fraction: share(self.stuck_frames, &self.states),
            state_share: shares(&self.states),
            weapon_share: shares(&self.weapons),
            withheld_share: shares(&self.withheld),
            ..self.conduct
        }
    }
}

fn share(part: u64, whole: &Counts) -> f64 {
    rounded(part as f64 / whole.values().sum::<u64>().max(1) as f64)
}

fn shares(counts: &Counts) -> Shares {
    counts.iter().map(|(key, &part)| (key.clone(), share(part, counts))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_stuck_after(seconds: u32, real_speed: f32, wanted_speed: f32) -> bool {
        let mut progress = Progress::default();
        for second in 0..=seconds {
            progress.update(second.into(), Vec3::X * real_speed * second as f32, wanted_speed);
        }
        progress.is_stuck
    }

    #[test]
    fn stuck_is_wanting_to_travel_for_three_seconds_and_getting_nowhere() {
        assert!(is_stuck_after(3, 5.0, 320.0));
        assert!(!is_stuck_after(2, 5.0, 320.0));
        assert!(!is_stuck_after(9, 20.0, 320.0));
        assert!(!is_stuck_after(9, 0.0, 0.0));
    }
}
