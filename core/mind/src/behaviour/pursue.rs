//! Closing on a target until it is as near as the weapon wants.

use glam::Vec3;
use hindbrain_model::{Flat, Goal, Reason};
use serde::{Deserialize, Serialize};

use super::{Behaviour, Engage, Faculties, Search, Transition, surround};
use crate::{locomotion::Progress, situation::Situation, weapons};

/// A route is a detour if it is this many times the straight line, and this much more.
const DETOUR: (f32, f32) = (2.0, 10.0);

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Pursue {
    /// A place a little way back from which the target could be seen.
    last_view_from: Vec3,
    falls_short: bool,
}

impl Pursue {
    pub fn new(situation: &Situation) -> Self {
        Self { last_view_from: situation.feet(), falls_short: false }
    }

    pub fn step(&mut self, situation: &Situation, bot: &mut Faculties) -> Transition {
        let target = match bot.keep_fighting(situation) {
            Ok(target) => target,
            Err(transition) => return transition,
        };
        let is_leashed = bot.leash.is_some_and(|leash| !leash.allows(target.shape.feet));
        let reason = if is_leashed { Reason::BeyondLeash } else { Reason::NoWayCloser };
        let no_way_closer = |post| {
            Transition::To(Behaviour::Engage(Engage::kept_from(situation, &target, post)), reason)
        };
        if target.is_lost(situation) {
            // Walking up under a ledge hides a target that has not moved. Go back and watch it.
            if self.falls_short
                && target.velocity.length() < 1.0
                && self.last_view_from.distance(situation.feet()) > 1.0
            {
                return no_way_closer(Some(self.last_view_from));
            }
            return Transition::To(
                Behaviour::Search(Search::new(situation, &target)),
                Reason::LostSight,
            );
        }
        if !bot.may_go_after(situation, target.shape.feet) {
            return no_way_closer(None);
        }
        if let Some(transition) = surround::if_waiting(situation, bot, &target) {
            return transition;
        }
        let gap = situation.gap_to(&target.shape);
        let is_in_range =
            gap <= bot.stand_off(situation) || surround::is_at_grips(situation, bot, &target);
        if target.is_visible() && is_in_range {
            return Transition::To(Behaviour::Engage(Engage::new()), Reason::InRange);
        }
        if target.is_visible() && !bot.weapons.has_no_line(situation) {
            self.last_view_from = situation.feet().move_towards(self.last_view_from, 2.0);
        }

        match bot.stray_to(situation, Goal::Point(target.shape.feet)) {
            Progress::Planning => {}
            Progress::Walking { complete } => {
                self.falls_short = !complete;
                let can_hit = bot
                    .weapons
                    .weapon(situation)
                    .is_some_and(|weapon| gap < 0.9 * weapons::reach(weapon))
                    && !bot.weapons.has_no_line(situation);
                if can_hit
                    && bot.locomotion.remaining(situation)
                        > DETOUR.0 * situation.feet().flat_distance(target.shape.feet) + DETOUR.1
                {
                    return no_way_closer(None);
                }
            }
            Progress::Arrived | Progress::Short | Progress::Impossible => {
                return no_way_closer(None);
            }
        }
        if gap > 4.0 {
            bot.footwork.weave(situation, bot.memory, bot.locomotion, &target);
        }
        surround::fan_out(situation, bot, &target);
        Transition::Stay
    }
}
