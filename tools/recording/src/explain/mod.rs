//! What a bot saw, heard and chose in one tick, in plain words.
//!
//! Each fact has one sentence, which the page and `hindbrain explain` both use.

mod choice;
mod fate;
mod plans;
mod senses;
mod weapon;

use glam::Vec3;
use hindbrain_model::{View, wrap_angle};

use crate::frame::{Absentee, Bot, Entity, Frame};

/// Said of a frame whose percepts were not recorded.
pub const RECONSTRUCTED: &str = "What it saw and heard is reconstructed, since this recording (format 1) did not keep that. What it chose is as recorded.";

/// Headings, each with its sentences. What matters most comes first.
pub type Explanation = Vec<(&'static str, Vec<String>)>;

impl Frame {
    /// The bot with this name or id, if it has an intent.
    pub fn bot(&self, name: &str) -> Option<&Bot> {
        let with = |matches: fn(&Entity, &str) -> bool| {
            self.bots.iter().find(|bot| matches(&self.entities[bot.entity], name))
        };
        with(|entity, name| entity.name == name).or_else(|| with(|entity, name| entity.id == name))
    }

    /// The same, if it has none.
    pub fn absentee(&self, name: &str) -> Option<&Absentee> {
        let named = self.absent.iter().find(|it| it.name == name);
        named.or_else(|| self.absent.iter().find(|it| it.id == name))
    }

    pub fn explain(&self, bot: &Bot) -> Explanation {
        let or_else = |sentences: Vec<String>, nothing: &str| {
            if sentences.is_empty() { vec![nothing.to_owned()] } else { sentences }
        };
        let unseen =
            if bot.blind { "It could not look: geometry did not answer." } else { "No enemy." };
        let mut saw = or_else(self.sights(bot), unseen);
        saw.extend(self.things(bot));
        let mut parts = vec![
            ("Note", Vec::from_iter(self.reconstructed.then(|| RECONSTRUCTED.to_owned()))),
            ("Died", bot.last_death.iter().map(|death| self.obituary(death)).collect()),
            ("Chose", self.choices(bot)),
            ("Weapon", [self.firing(bot)].into_iter().chain(self.obstruction(bot)).collect()),
            ("Hits", self.blows(bot)),
            ("Moves", self.moves(bot)),
            ("Saw", saw),
            ("Plan", self.plans(bot)),
            ("Weighed", self.weighing(bot)),
            ("Heard", or_else(self.noises(bot), "Nothing.")),
            ("Events", self.events_of(bot)),
            ("Missed", Vec::from_iter(self.missed(bot))),
        ];
        parts.retain(|(_, sentences)| !sentences.is_empty());
        parts
    }

    /// On the game's axes, and in its units.
    pub fn place(&self, point: Vec3) -> String {
        let decimals = usize::from(self.space.length_out(1.0) < 10.0);
        let [x, y, z] = <[f32; 3]>::from(self.space.vector_out(point)).map(|part| {
            let text = format!("{part:.decimals$}");
            let is_zero = text.chars().all(|letter| "-0.".contains(letter));
            if is_zero { text.replace('-', "") } else { text }
        });
        format!("({x}, {y}, {z})")
    }

    fn name(&self, entity: usize) -> String {
        escaped(&self.entities[entity].name)
    }

    fn distance(&self, bot: &Bot, point: Vec3) -> f32 {
        point.distance(self.entities[bot.entity].at)
    }

    /// Such as "12 m away, 40° to its left".
    fn bearing(&self, bot: &Bot, point: Vec3) -> String {
        format!("{:.0} m away, {}", self.distance(bot, point), side(bot, point - bot.eye))
    }
}

/// A user's words, which must not act on a terminal or turn the text round.
fn escaped(words: &str) -> String {
    let is_unsafe = |it: char| {
        it.is_control() || matches!(it, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let letters = words.chars().map(|letter| match is_unsafe(letter) {
        true => letter.escape_debug().to_string(),
        false => letter.to_string(),
    });
    letters.collect()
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

/// Such as "0.4 s ago".
fn ago(seconds: f64) -> String {
    if seconds < 0.049 { "just now".to_owned() } else { format!("{seconds:.1} s ago") }
}

#[cfg(test)]
mod tests {
    #[test]
    fn any_script_is_left_alone_and_controls_are_not() {
        assert_eq!(super::escaped("नमस्ते 'é'\u{1b}\u{202e}"), r"नमस्ते 'é'\u{1b}\u{202e}");
    }
}
