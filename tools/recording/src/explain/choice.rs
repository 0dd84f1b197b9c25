//! What a bot is doing and why, and how its movement is going.

use super::{escaped, side};
use crate::{
    frame::{Bot, Frame, Hindrance},
    framer::FIGHTING_STATES,
    meaning_of,
};

/// Slower than this would be shown as 0.0 m/s.
const STILL_M_S: f32 = 0.05;

impl Frame {
    /// Its state, with whatever that is about.
    fn doing(&self, bot: &Bot) -> String {
        let target = bot.target.as_ref().filter(|_| FIGHTING_STATES.contains(&bot.state.as_str()));
        let about = target.map_or(String::new(), |target| format!(" ({})", escaped(&target.name)));
        format!("{}{about}", bot.state)
    }

    /// Its state and the reason for it.
    pub fn decision(&self, bot: &Bot) -> String {
        let reason = meaning_of(bot.reason.as_deref().unwrap_or_default());
        match self.change_of_target(bot) {
            Some(change) => format!("{}{change}.", self.doing(bot)),
            None => format!("{}. {reason}", self.doing(bot)).trim_end().to_owned(),
        }
    }

    fn change_of_target(&self, bot: &Bot) -> Option<String> {
        let verb = if bot.target.is_some() { "switched from" } else { "given up" };
        Some(format!(", having {verb} {}", escaped(bot.former_target.as_ref()?)))
    }

    pub fn errand(&self, bot: &Bot) -> Option<String> {
        let (item, at) = bot.item.as_ref()?;
        let (item, metres) = (escaped(item), self.distance(bot, *at));
        Some(format!("It is fetching {item}, {metres:.0} m away at {}.", self.place(*at)))
    }

    /// A reason is what was so when it arose, and may not be now. So it is given with its time.
    pub(super) fn choices(&self, bot: &Bot) -> Vec<String> {
        let change = self.change_of_target(bot).unwrap_or_default();
        let state = format!("Since {:.2} s: {}{change}.", bot.since, self.doing(bot));
        let why = (bot.reason.as_deref())
            .map(|reason| format!("Why, at {:.2} s: {}", bot.reason_at, meaning_of(reason)));
        let ability = bot.ability.as_ref().map(|ability| {
            let verb = if ability.winding_up { "winding up" } else { "using" };
            let on = ability.target.as_ref().map(|name| format!(" on {}", escaped(name)));
            format!("It is {verb} {}{}.", escaped(&ability.name), on.unwrap_or_default())
        });
        let notices = bot.notices.iter().map(|notice| format!("It {notice}."));
        [Some(state), why, self.errand(bot), ability].into_iter().flatten().chain(notices).collect()
    }

    /// What it wants and what its body does, then what stops it.
    pub(super) fn moves(&self, bot: &Bot) -> Vec<String> {
        let wants = match bot.velocity.length() {
            ..STILL_M_S => "It wants to stand still".to_owned(),
            speed => format!("It wants to go at {speed:.1} m/s, {}", side(bot, bot.velocity)),
        };
        let does = match bot.actual_velocity.length() {
            ..STILL_M_S => "is not moving".to_owned(),
            speed => format!("is moving at {speed:.1} m/s"),
        };
        let riding = bot.riding.map_or(String::new(), |id| format!(" on mover {id}"));
        let link = bot.link.as_ref().map(|link| format!("It is taking a link ({link})."));
        let route = bot.route.last().map(|&point| {
            let metres = self.distance(bot, point);
            format!("Its route leads to {}, {metres:.0} m away.", self.place(point))
        });
        let stuck = bot.is_stuck.then(|| "It has got nowhere for 3 s or more.".to_owned());
        [Some(format!("{wants}, and {does}{riding}.")), self.hindrance(bot), stuck, link, route]
            .into_iter()
            .flatten()
            .collect()
    }

    pub fn hindrance(&self, bot: &Bot) -> Option<String> {
        Some(match bot.hindrance.as_ref()? {
            Hindrance { what: None, .. } => {
                "The recording shows nothing in its way, so the game may not be moving it.".into()
            }
            Hindrance { what: Some(what), at } => {
                let place = at.map_or(String::new(), |at| format!(", at {}", self.place(at)));
                format!("It is stopped by {}{place}.", escaped(what))
            }
        })
    }
}
