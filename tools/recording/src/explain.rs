//! What a bot saw, heard and chose in one tick, in plain words.

use glam::Vec3;
use hindbrain_model::{View, wrap_angle};

use crate::{
    code_of,
    frame::{Bot, Frame},
    meaning_of,
};

/// Said of a frame whose percepts were not recorded.
pub const RECONSTRUCTED: &str = "What it saw and heard is reconstructed, since this recording (format 1) did not keep that. What it chose is as recorded.";

impl Frame {
    /// The bot with this name or id, if it is alive.
    pub fn bot(&self, name: &str) -> Option<&Bot> {
        let with = |matches: fn(&crate::frame::Entity, &str) -> bool| {
            self.bots.iter().find(|bot| matches(&self.entities[bot.entity], name))
        };
        with(|entity, name| entity.name == name).or_else(|| with(|entity, name| entity.id == name))
    }

    /// Headings, each with its sentences.
    pub fn explain(&self, bot: &Bot) -> Vec<(&'static str, Vec<String>)> {
        let or_else = |sentences: Vec<String>, nothing: &str| {
            if sentences.is_empty() { vec![nothing.to_owned()] } else { sentences }
        };
        let hidden = bot.hidden.iter().map(|&entity| {
            format!(
                "Unknown to it, the line to {} is blocked, {}.",
                self.name(entity),
                self.bearing(bot, self.entities[entity].at)
            )
        });
        let caution = self.reconstructed.then(|| RECONSTRUCTED.to_owned());
        let mut parts = vec![
            ("Note", caution.into_iter().collect()),
            (
                "Saw",
                or_else(
                    self.sights(bot),
                    if bot.blind {
                        "It could not look: geometry did not answer."
                    } else {
                        "No enemy."
                    },
                ),
            ),
            ("Missed", hidden.collect()),
            ("Heard", or_else(self.noises(bot), "Nothing.")),
            ("Chose", self.choices(bot)),
            ("Weapon", vec![self.firing(bot)]),
        ];
        parts.retain(|(_, sentences)| !sentences.is_empty());
        parts
    }

    fn name(&self, entity: usize) -> String {
        self.entities[entity].name.escape_debug().to_string()
    }

    /// Such as "12 m away, 40° to its left".
    fn bearing(&self, bot: &Bot, point: Vec3) -> String {
        format!(
            "{:.0} m away, {}",
            point.distance(self.entities[bot.entity].at),
            side(bot, point - bot.eye)
        )
    }

    pub fn sights(&self, bot: &Bot) -> Vec<String> {
        let others = bot.contacts.iter().filter(|contact| contact.sense != "team").map(|contact| {
            let how = match (contact.sense.as_str(), contact.points_exposed) {
                ("radar", _) => "found by radar",
                ("reveal", _) => "revealed by the game",
                ("hearing", _) => "out of view, but tracked while it turns",
                (_, 8) => "in full view",
                _ => "partly hidden",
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
                "It last perceived {} {:.1} s ago, at a place now {}.",
                target.name.escape_debug(),
                self.t - when,
                self.bearing(bot, place)
            ))
        });
        others.chain(lost).collect()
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
        let ignored = bot
            .ignored_sound
            .iter()
            .map(|reason| format!("It is not going to look. {}", meaning_of(reason)));
        let hurts = bot.hurts.iter().map(|&(amount, direction)| match direction {
            Some(direction) => {
                format!("It was hit for {amount:.0} by something {}.", side(bot, direction))
            }
            None => format!("It lost {amount:.0} health, and not to an enemy."),
        });
        heard.chain(ignored).chain(hurts).collect()
    }

    /// Its state and the reason for it.
    pub fn decision(&self, bot: &Bot) -> String {
        let target = bot
            .target
            .as_ref()
            .filter(|_| ["pursue", "engage", "search", "retreat"].contains(&bot.state.as_str()))
            .map_or(String::new(), |target| format!(" ({})", target.name.escape_debug()));
        format!("{}{target}. {}", bot.state, meaning_of(bot.reason.as_deref().unwrap_or_default()))
            .trim_end()
            .to_owned()
    }

    fn choices(&self, bot: &Bot) -> Vec<String> {
        let order = bot
            .order_status
            .as_ref()
            .map(|status| format!("Its order is {}; status: {status}.", bot.order));
        let movement = match (bot.velocity.length(), bot.route.last(), &bot.link) {
            (_, _, Some(link)) => format!("It is taking a link ({link})."),
            (0.0, ..) => "It is standing still.".to_owned(),
            (speed, Some(&point), _) => format!(
                "It is moving at {speed:.1} m/s, on a route through a point {}.",
                self.bearing(bot, point)
            ),
            (speed, None, _) => {
                format!("It is moving at {speed:.1} m/s, {}.", side(bot, bot.velocity))
            }
        };
        let notices = bot.notices.iter().map(|notice| format!("It {notice}."));
        [format!("Since {:.2} s: {}", bot.since, self.decision(bot)), movement]
            .into_iter()
            .chain(order)
            .chain(notices)
            .collect()
    }

    /// Whether it is firing, and why not.
    pub fn firing(&self, bot: &Bot) -> String {
        let weapon = bot
            .weapon
            .as_ref()
            .filter(|name| !name.is_empty())
            .map_or("its weapon".to_owned(), |name| name.escape_debug().to_string());
        match (&bot.target, &bot.withheld) {
            (Some(target), Some(reason)) if bot.is_holding_fire() => format!(
                "Holding fire on {}{}. {}",
                target.name.escape_debug(),
                code_of(reason),
                meaning_of(reason)
            ),
            (Some(target), _) => format!("Firing {weapon} at {}.", target.name.escape_debug()),
            (None, _) if bot.trigger => format!("Firing {weapon}."),
            (None, _) => "Not firing: it has no target.".to_owned(),
        }
    }
}

fn side(bot: &Bot, direction: Vec3) -> String {
    match wrap_angle(View::towards(direction).yaw - View::towards(bot.facing).yaw).to_degrees() {
        -5.0..=5.0 => "straight ahead".to_owned(),
        degrees if degrees.abs() > 150.0 => "behind it".to_owned(),
        degrees => {
            format!("{:.0}° to its {}", degrees.abs(), if degrees > 0.0 { "left" } else { "right" })
        }
    }
}
