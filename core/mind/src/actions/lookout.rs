//! Asking geometry, now and then, for a place near the bot.

use serde::{Deserialize, Serialize};

use crate::toolkit::{Agent, Goal, Pending, RouteOutcome, RouteQuery, Time, Vec3};

/// The last look for a place. A trigger keeps it in a note.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Lookout {
    at: Option<Time>,
    query: Option<Pending<RouteQuery>>,
}

impl Lookout {
    pub fn ask(bot: &mut Agent, goal: Goal, within_m: f32) -> Self {
        let query = RouteQuery {
            from: bot.feet(),
            goal,
            bounds: bot.order.bounds,
            max_length: Some(within_m),
            ..RouteQuery::default()
        };
        Self { at: Some(bot.now), query: Some(bot.ask(query)) }
    }

    /// Puts off the next look, as if one had just found nothing.
    pub fn postponed(bot: &Agent) -> Self {
        Self { at: Some(bot.now), query: None }
    }

    pub fn is_due(&self, bot: &Agent) -> bool {
        !bot.is_within(bot.tuning.cover_look_s, self.at)
    }

    /// The place, in the tick after it was asked for, if the leash allows it.
    pub fn found(&self, bot: &Agent) -> Option<Vec3> {
        let route = bot.answer(self.query?)?;
        let spot = route.corners.last().filter(|_| route.outcome == RouteOutcome::Complete)?.at;
        bot.leash().is_none_or(|leash| leash.allows(spot)).then_some(spot)
    }
}
