//! Walking up to whoever an ability is for.

use serde::{Deserialize, Serialize};

use crate::toolkit::{
    Action, Agent, CommandResult, Faculty, Goal, Note, Outcome, Progress, Reason, Start, Task, Time,
};

/// After finding no way, it does not set out again for this long.
const RETRY_S: f32 = 3.0;

#[derive(Default, Serialize, Deserialize)]
pub struct Approach {
    /// Since when it has been as near as it can get.
    stopped_at: Option<Time>,
}

#[derive(Default, Serialize, Deserialize)]
struct FoundNoWay(Option<Time>);

impl Note for FoundNoWay {
    const NAME: &str = "no_way_to_use";
}

impl Approach {
    pub fn if_out_of_range(bot: &mut Agent) -> Option<Start> {
        let (place, is_commanded) = bot.ability_errand()?;
        let failed_at = bot.note::<FoundNoWay>().0;
        let may_go = bot.order.task != Task::Hold
            && bot.leash().is_none_or(|leash| leash.allows(place))
            && !bot.is_within(RETRY_S, failed_at);
        let reason = if is_commanded { Reason::Commanded } else { Reason::AbilityWorthwhile };
        (is_commanded || may_go).then(|| Start::new(Self::default(), reason))
    }
}

impl Action for Approach {
    const NAME: &str = "ability";

    fn update(&mut self, bot: &mut Agent) -> Outcome {
        let Some((place, is_commanded)) = bot.ability_errand() else {
            return Outcome::done(Reason::Finished);
        };
        if is_commanded {
            bot.slip_leash();
        }
        bot.be_bold();
        let progress = bot.move_to(Goal::Point(place));
        self.stopped_at = progress.is_over().then(|| self.stopped_at.unwrap_or(bot.now));
        // It takes a tick or two to learn that it has a line.
        let has_waited = self.stopped_at.is_some_and(|at| bot.since(at) > 0.3 + 2.0 * bot.tick);
        if has_waited || progress == Progress::Impossible {
            match bot.command(Faculty::Abilities) {
                Some(command) => bot.report(command.id, CommandResult::NoWay),
                None => {
                    bot.note::<FoundNoWay>().0 = Some(bot.now);
                    return Outcome::done(Reason::NoWayCloser);
                }
            }
        }
        Outcome::Continue
    }
}
