//! What a bot saw, heard and felt.

use super::{ago, escaped, side};
use crate::{
    frame::{Bot, Contact, Frame},
    meaning_of,
};

impl Frame {
    fn is_body(&self, contact: &Contact) -> bool {
        self.entities[contact.entity].sort == "body"
    }

    /// The bodies that it perceives, other than allies: its target, then enemies, the nearest first.
    pub fn sights(&self, bot: &Bot) -> Vec<String> {
        let is_target = |contact: &Contact| {
            bot.target.as_ref().is_some_and(|it| it.id == self.entities[contact.entity].id)
        };
        let mut bodies: Vec<_> =
            bot.contacts.iter().filter(|it| it.sense != "team" && self.is_body(it)).collect();
        bodies.sort_by_key(|it| {
            let distance = self.distance(bot, self.entities[it.entity].at);
            (!is_target(it), it.relation != "enemy", distance.to_bits())
        });
        let is_shot_blocked = !bot.aims_at_place && bot.withheld.as_deref() == Some("line_blocked");
        let perceived = bodies.into_iter().map(|contact| {
            let view = match contact.points_exposed {
                _ if is_shot_blocked && is_target(contact) => {
                    "clear to its eye, but not to its shot"
                }
                8 => "in full view",
                _ => "partly hidden",
            };
            let also =
                if contact.points_exposed > 0 { format!(", and {view}") } else { String::new() };
            let how = match contact.sense.as_str() {
                "radar" => format!("found by radar{also}"),
                "reveal" => format!("revealed by the game{also}"),
                "hearing" => "out of view, but tracked while it turns".to_owned(),
                _ => view.to_owned(),
            };
            format!(
                "It perceives {} ({}), {}, {how}.",
                self.name(contact.entity),
                contact.relation,
                self.bearing(bot, self.entities[contact.entity].at)
            )
        });
        let lost = bot.target.iter().filter_map(|target| {
            let (place, when) = target.last.filter(|&(_, when)| when < self.t)?;
            Some(format!(
                "It last perceived {} {}, at a place now {}.",
                escaped(&target.name),
                ago(self.t - when),
                self.bearing(bot, place)
            ))
        });
        lost.chain(perceived).collect()
    }

    /// One sentence for all the projectiles that it sees, and one for the items.
    pub(super) fn things(&self, bot: &Bot) -> impl Iterator<Item = String> {
        ["projectile", "item"].into_iter().filter_map(move |sort| {
            let things = bot.contacts.iter().map(|contact| &self.entities[contact.entity]);
            let places = things.filter(|it| it.sort == sort).map(|it| it.at);
            let nearest = places.clone().min_by_key(|&at| self.distance(bot, at).to_bits())?;
            let bearing = self.bearing(bot, nearest);
            Some(match places.count() {
                1 => format!("It sees one {sort}, {bearing}."),
                count => format!("It sees {count} {sort}s, the nearest {bearing}."),
            })
        })
    }

    pub(super) fn missed(&self, bot: &Bot) -> Option<String> {
        let bodies = bot.hidden.iter().filter(|&&entity| self.entities[entity].sort == "body");
        let mut hidden: Vec<_> =
            bodies.map(|&entity| (entity, self.distance(bot, self.entities[entity].at))).collect();
        hidden.sort_by(|a, b| a.1.total_cmp(&b.1));
        let names = hidden.iter().map(|&(it, metres)| format!("{} ({metres:.0} m)", self.name(it)));
        let names = names.collect::<Vec<_>>().join(", ");
        (!hidden.is_empty()).then(|| format!("Unknown to it, its sight is blocked to {names}."))
    }

    pub fn noises(&self, bot: &Bot) -> Vec<String> {
        let heard = bot.heard.iter().map(|sound| {
            let what = match sound.class.as_str() {
                "shot" => "a shot",
                "body" => "someone moving",
                "impact" => "an impact",
                "grenade" => "a grenade, or a warning of one",
                "glimpse" => {
                    return format!("It half sees something, {}.", self.bearing(bot, sound.at));
                }
                _ => "a teammate's word of an enemy",
            };
            let whose = sound
                .source
                .map_or(String::new(), |source| format!(", from {}", self.name(source)));
            let line = if sound.clear_line || sound.class == "callout" {
                ""
            } else {
                ", with no clear line"
            };
            format!("It hears {what}{whose}, {}{line}.", self.bearing(bot, sound.at))
        });
        let ignored = bot.ignored_sound.iter().map(|reason| {
            // The protocol's words name two states, and a bot may be busy in others.
            let why = if reason == "busy" { "It is busy." } else { meaning_of(reason) };
            format!("It is not going to look into a sound. {why}")
        });
        let hurts = bot.hurts.iter().map(|&(amount, direction)| match direction {
            Some(direction) => format!("It feels a hit of {amount:.0}, {}.", side(bot, direction)),
            None => format!("It feels a hit of {amount:.0}, from no direction."),
        });
        hurts.chain(ignored).chain(heard).collect()
    }
}
