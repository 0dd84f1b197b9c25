//! Fetching an item. The bot goes on shooting at whoever it meets.

use hindbrain_model::{Flat, Goal, Reason, Task, Time};
use serde::{Deserialize, Serialize};

use super::{Behaviour, Faculties, Transition};
use crate::{locomotion::Progress, situation::Situation, supplies::Bargain};

/// The rate of gain, in points of health a second, that is worth leaving off for.
const WHILE_ROAMING: f32 = 3.5;
const WHILE_HUNTING: f32 = 6.0;
const WHILE_FIGHTING: f32 = 30.0;
/// A bot with a post or a route goes no further than this for an item, in seconds.
const ERRAND_DETOUR_S: f32 = 2.5;
/// How long an item that could not be had is left alone.
const SHUN_S: f32 = 20.0;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Collect {
    bargain: Bargain,
    began: Time,
    arrived_at: Option<Time>,
    was_awaited: bool,
    /// Taking longer than this means that the way is worse than it looked.
    allowed_s: f32,
}

impl Collect {
    fn new(situation: &Situation, bargain: Bargain) -> Self {
        Self {
            bargain,
            began: situation.now,
            arrived_at: None,
            was_awaited: false,
            allowed_s: 2.0 * bargain.seconds + 4.0 * situation.tuning.item_wait_s,
        }
    }

    pub fn spot(&self) -> u32 {
        self.bargain.spot
    }

    pub fn if_worthwhile(situation: &Situation, bot: &Faculties) -> Option<Transition> {
        let bargain =
            bot.supplies.best().filter(|bargain| is_worthwhile(situation, bot, bargain, 1.0))?;
        Some(Transition::To(Behaviour::Collect(Self::new(situation, bargain)), Reason::NeedsItem))
    }

    pub fn step(&mut self, situation: &Situation, bot: &mut Faculties) -> Transition {
        let (spot, position) = (self.bargain.spot, self.bargain.position);
        let distance = position.flat_distance(situation.feet());
        let seconds_away =
            distance.max(bot.locomotion.remaining(situation)) / situation.me.top_speed.max(0.1);
        if bot.supplies.is_gone(situation, spot, seconds_away.max(self.bargain.seconds)) {
            bot.supplies.shun(situation, spot, 0.0);
            return Transition::resume_order(if distance < 2.5 {
                Reason::ItemTaken
            } else {
                Reason::ItemMissing
            });
        }
        match bot.supplies.best() {
            Some(best) if best.spot == spot => self.bargain = best,
            Some(best) if distance > 3.0 => *self = Self::new(situation, best),
            None if distance > 3.0 => return Transition::resume_order(Reason::ItemMissing),
            _ => {}
        }
        if !is_worthwhile(situation, bot, &self.bargain, 0.6)
            && let Some(transition) = bot.on_contact(situation, None)
        {
            return transition;
        }

        let progress = bot.stray_to(situation, Goal::Point(self.bargain.position));
        // One that is there and is not picked up never will be.
        let timeout_s = if bot.supplies.is_awaited(spot) {
            3.0 * situation.tuning.item_wait_s
        } else {
            0.4 + situation.moment.delay
        };
        if bot.supplies.is_awaited(spot)
            != std::mem::replace(&mut self.was_awaited, bot.supplies.is_awaited(spot))
        {
            self.arrived_at = None;
        }
        let has_waited = progress.is_over()
            && situation.since(*self.arrived_at.get_or_insert(situation.now)) > timeout_s;
        let is_hopeless =
            matches!(progress, Progress::Impossible | Progress::Walking { complete: false });
        if has_waited || is_hopeless || situation.since(self.began) > self.allowed_s {
            bot.supplies.shun(situation, self.bargain.spot, SHUN_S);
            return Transition::resume_order(Reason::ItemMissing);
        }
        match bot.memory.target().cloned() {
            Some(target) if target.is_lost(situation) => {
                bot.memory.rumour = Some((target.shape.centre(), target.perceived_at));
                bot.memory.give_up_target();
            }
            Some(target) if distance > 4.0 => {
                bot.footwork.weave(situation, bot.memory, bot.locomotion, &target)
            }
            _ => {}
        }
        Transition::Stay
    }
}

/// `leniency` scales the bar, so that an item once chosen is not dropped at the first waver.
fn is_worthwhile(situation: &Situation, bot: &Faculties, bargain: &Bargain, leniency: f32) -> bool {
    let is_roaming = situation.order.task == Task::Roam;
    let bar = match bot.memory.target() {
        Some(target) if !target.is_lost(situation) => WHILE_FIGHTING,
        None if is_roaming => WHILE_ROAMING,
        _ => WHILE_HUNTING,
    };
    situation.order.lets_bot_leave()
        && bargain.rate >= bar * leniency
        && (is_roaming || bargain.seconds <= ERRAND_DETOUR_S)
}
