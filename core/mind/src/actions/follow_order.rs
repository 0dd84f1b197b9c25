//! Carrying out the order, with nothing else to do.

use serde::{Deserialize, Serialize};

use crate::toolkit::{Action, Agent, Interest, Outcome, Reason, State};

/// At the bottom of every stack. It reports the order's own state, such as `patrol`.
#[derive(Serialize, Deserialize)]
pub struct FollowOrder;

impl Action for FollowOrder {
    const NAME: &str = "order";

    fn update(&mut self, bot: &mut Agent) -> Outcome {
        if bot.target().is_some_and(|target| target.is_lost(bot)) {
            bot.give_up_target();
        }
        if bot.unexplained_hit().is_some() {
            bot.explain(Reason::TookDamage);
        } else if bot.percept.was_woken {
            bot.explain(Reason::Woken);
        }
        if let Some(view) = bot.follow_order() {
            bot.look(view);
        }
        bot.work();
        bot.listen_for(Interest::Any);
        Outcome::Continue
    }

    fn state(&self, bot: &Agent) -> Option<State> {
        Some(bot.order_state())
    }
}
