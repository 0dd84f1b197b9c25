//! Whether a bot is firing, and why not.

use super::escaped;
use crate::{
    code_of,
    frame::{Bot, Firing, Frame},
    meaning_of,
};

impl Frame {
    pub fn firing(&self, bot: &Bot) -> String {
        let named = bot.weapon.as_deref().filter(|name| !name.is_empty());
        let weapon = named.map_or("its weapon".to_owned(), escaped);
        let target = bot.target.as_ref().map(|target| escaped(&target.name));
        let aimed_at = target.clone().filter(|_| !bot.aims_at_place);
        let mark = aimed_at.as_deref().unwrap_or("a place");
        let why = || {
            let reason = bot.withheld.as_deref().unwrap_or_default();
            let meaning = match aimed_at {
                // The protocol's words are of an order's work alone.
                _ if reason == "working" && bot.state == "ability" => {
                    "It is busy with an ability.".to_owned()
                }
                Some(_) => meaning_of(reason).to_owned(),
                None => meaning_of(reason).replace("he target", "he place"),
            };
            format!("{}. {meaning}", code_of(reason))
        };
        match (bot.firing, target) {
            (Firing::Firing, None) if !bot.aims_at_place => format!("Firing {weapon}."),
            (Firing::Firing, _) => format!("Firing {weapon} at {mark}."),
            (Firing::BetweenShots, _) => format!("Between shots of {weapon} at {mark}."),
            (Firing::Charging, _) => format!("Charging {weapon} for {mark}."),
            (Firing::Primed, _) => format!("Keeping {weapon} wound up for {mark}{}", why()),
            (Firing::Holding, _) => format!("Holding fire on {mark}{}", why()),
            (Firing::Idle, Some(target)) => {
                format!("Not firing at {target}, and it gives no reason.")
            }
            (Firing::Idle, None) if speaks_of_a_target(bot) => {
                "Not firing: it no longer has a target.".to_owned()
            }
            (Firing::Idle, None) => "Not firing: it has no target.".to_owned(),
        }
    }

    pub(super) fn obstruction(&self, bot: &Bot) -> Option<String> {
        let point = bot.obstruction?;
        let metres = point.distance(bot.eye);
        Some(format!("The shot would be stopped {metres:.1} m away, at {}.", self.place(point)))
    }
}

fn speaks_of_a_target(bot: &Bot) -> bool {
    bot.reason.as_deref().is_some_and(|reason| meaning_of(reason).contains("target"))
}
