//! Fetching an item. The bot goes on shooting at whoever it meets.

use serde::{Deserialize, Serialize};

use super::Support;
use crate::toolkit::{
    Action, Agent, Bargain, Flat, Goal, Outcome, Progress, Reason, Start, Task, Time, fight,
};

/// Within this of an item, the bot does not change its mind for another.
const COMMITTED_M: f32 = 3.0;
/// An item that vanishes this near is one that the bot took.
const TAKEN_M: f32 = 2.5;

#[derive(Serialize, Deserialize)]
pub struct Collect {
    bargain: Bargain,
    began: Time,
    arrived_at: Option<Time>,
    was_awaited: bool,
    /// Taking longer than this means that the way is worse than it looked.
    allowed_s: f32,
    /// A fight or a search waits beneath, and will judge whether a lost target is still of use.
    keeps_target: bool,
}

impl Collect {
    pub fn new(bot: &Agent, bargain: Bargain) -> Self {
        let allowed_s = 2.0 * bargain.seconds + bot.tuning.item_wait_s + 4.5;
        let keeps_target = fight::opponent(bot).is_some();
        Self {
            bargain,
            began: bot.now,
            arrived_at: None,
            was_awaited: false,
            allowed_s,
            keeps_target,
        }
    }

    pub fn if_worthwhile(bot: &mut Agent) -> Option<Start> {
        Some(Start::new(Self::of_best(bot)?, Reason::NeedsItem))
    }

    /// For a bot that has got away, and is done with its target.
    pub fn if_out_of_sight(bot: &mut Agent) -> Option<Start> {
        bot.target().filter(|target| target.is_lost(bot))?;
        Some(Start::new(Self { keeps_target: false, ..Self::of_best(bot)? }, Reason::NeedsItem))
    }

    fn of_best(bot: &Agent) -> Option<Self> {
        let bargain = bot.best_item().filter(|bargain| is_worthwhile(bot, bargain, 1.0))?;
        Some(Self::new(bot, bargain))
    }

    /// False once the item has turned out not to be had.
    fn approach(&mut self, bot: &mut Agent) -> bool {
        let progress = bot.move_to(Goal::Point(self.bargain.position));
        let is_awaited = bot.is_item_awaited(self.bargain.spot);
        if is_awaited != std::mem::replace(&mut self.was_awaited, is_awaited) {
            self.arrived_at = None;
        }
        // One that is there and is not picked up never will be.
        let timeout_s = (0.4 + bot.moment.delay).max(if is_awaited {
            3.0 * bot.tuning.item_wait_s
        } else {
            0.0
        });
        let has_waited =
            progress.is_over() && bot.since(*self.arrived_at.get_or_insert(bot.now)) > timeout_s;
        let is_hopeless =
            matches!(progress, Progress::Impossible | Progress::Walking { complete: false });
        !has_waited && !is_hopeless && bot.since(self.began) <= self.allowed_s
    }
}

impl Action for Collect {
    const NAME: &str = "collect";

    fn update(&mut self, bot: &mut Agent) -> Outcome {
        let spot = self.bargain.spot;
        let distance = self.bargain.position.flat_distance(bot.feet());
        let seconds_away = distance.max(bot.route_left()) / bot.me.top_speed.max(0.1);
        if bot.is_item_gone(spot, seconds_away.max(self.bargain.seconds)) {
            bot.shun_item(spot, 0.0);
            return Outcome::done(if distance < TAKEN_M {
                Reason::ItemTaken
            } else {
                Reason::ItemMissing
            });
        }
        match bot.best_item() {
            Some(best) if best.spot == spot => self.bargain = best,
            Some(best) if distance > COMMITTED_M => {
                *self = Self { keeps_target: self.keeps_target, ..Self::new(bot, best) };
            }
            None if distance > COMMITTED_M => return Outcome::done(Reason::ItemMissing),
            _ => {}
        }
        if let Some(enemy) = fight::contact(bot)
            && !is_worthwhile(bot, &self.bargain, bot.tuning.item_rate_kept)
        {
            return Outcome::done(enemy.noticed_by.reason());
        }
        if Support::fight(bot).is_some()
            && !is_worthwhile(bot, &self.bargain, bot.tuning.item_rate_kept)
        {
            return Outcome::done(Reason::MateFighting);
        }
        if !self.approach(bot) {
            bot.shun_item(self.bargain.spot, bot.tuning.item_shun_s);
            return Outcome::done(Reason::ItemMissing);
        }
        bot.head_for_item(self.bargain.spot);
        match bot.target() {
            Some(target) if target.is_lost(bot) && !self.keeps_target => {
                bot.set_rumour(target.shape.centre(), target.perceived_at);
                bot.give_up_target();
            }
            Some(target) if distance > bot.tuning.weave_beyond_m => bot.weave(&target),
            _ => {}
        }
        Outcome::Continue
    }
}

/// `leniency` scales the bar, so that an item once chosen is not dropped at the first waver.
fn is_worthwhile(bot: &Agent, bargain: &Bargain, leniency: f32) -> bool {
    let is_roaming = bot.order.task == Task::Roam;
    let bar = match bot.target() {
        Some(target) if !target.is_lost(bot) && fight::dares(bot) && bot.is_armed() => {
            bot.tuning.item_rate_fighting
        }
        Some(target) if !target.is_lost(bot) => bot.tuning.item_rate_hunting,
        _ if Support::fight(bot).is_some() => bot.tuning.item_rate_supporting,
        None if is_roaming => bot.tuning.item_rate_roaming,
        _ => bot.tuning.item_rate_hunting,
    };
    bot.order.lets_bot_leave()
        && bargain.rate >= bar * leniency
        && (is_roaming || bargain.seconds <= bot.tuning.item_detour_s)
}
