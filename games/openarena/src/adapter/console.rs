//! The admin's commands.

use super::{roster::Roster, session::Session};
use crate::{engine::Engine, game::catalogue};

const MAX_NAME_BYTES: usize = 31;

struct Console<'a> {
    engine: Engine,
    roster: &'a mut Roster,
    session: Option<&'a Session>,
}

/// Runs the command that was typed, and says whether it was one of these.
pub fn run(engine: Engine, roster: &mut Roster, session: Option<&Session>) -> bool {
    let words = engine.arguments();
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let Some((command, arguments)) = words.split_first() else { return false };
    let mut console = Console { engine, roster, session };
    let outcome = match (command.to_ascii_lowercase().as_str(), arguments) {
        ("hb_add", &[name]) => console.add(name, &engine.cvar("hb_profile"), None),
        ("hb_add", &[name, profile]) => console.add(name, profile, None),
        ("hb_add", &[name, profile, team @ ("red" | "blue")]) => {
            console.add(name, profile, Some(team))
        }
        ("hb_add", _) => Err("usage: hb_add NAME [PROFILE [red|blue]]".to_owned()),
        ("hb_remove", &[who]) => console.remove(who),
        ("hb_remove", _) => Err("usage: hb_remove NAME|SLOT|all".to_owned()),
        ("hb_skill", &[who, profile]) => console.set_skill(who, profile),
        ("hb_skill", _) => Err("usage: hb_skill NAME|SLOT|all PROFILE".to_owned()),
        ("hb_list", _) => {
            console.list();
            Ok(())
        }
        _ => return false,
    };
    if let Err(fault) = outcome {
        engine.say(&fault);
    }
    true
}

impl Console<'_> {
    fn add(&mut self, name: &str, profile: &str, team: Option<&str>) -> Result<(), String> {
        check_plain("name", name)?;
        self.check_profile(profile)?;
        if name.eq_ignore_ascii_case("all") || name.parse::<usize>().is_ok() {
            return Err(format!("the name {name} would be taken for a slot or for every bot"));
        }
        if self.find(name).is_ok() {
            return Err(format!("there is already a bot called {name}"));
        }
        let slot = self.roster.add(self.engine, name, profile, team)?;
        self.engine.say(&format!("added {name} ({profile}) in slot {slot}"));
        Ok(())
    }

    fn remove(&mut self, who: &str) -> Result<(), String> {
        for slot in self.find(who)? {
            self.roster.forget(slot);
            self.engine.drop_client(slot);
            self.engine.say(&format!("removed the bot in slot {slot}"));
        }
        Ok(())
    }

    fn set_skill(&mut self, who: &str, profile: &str) -> Result<(), String> {
        self.check_profile(profile)?;
        for slot in self.find(who)? {
            self.roster.set_profile(self.engine, slot, profile);
            self.engine.say(&format!("the bot in slot {slot} is now {profile}"));
        }
        Ok(())
    }

    fn list(&self) {
        let status = self.session.map_or("stopped", |session| session.connection.status());
        self.engine.say(&format!("{status}; bots: {}", self.roster.bots.len()));
        for (&slot, bot) in &self.roster.bots {
            let player = self.engine.player(slot).unwrap_or_default();
            let intent = self.session.and_then(|session| session.intent(slot));
            let state = match intent.and_then(|intent| intent.status) {
                _ if player.awaits_respawn => "dead".to_owned(),
                Some(status) => catalogue::word(status.state().as_str_name(), "STATE_"),
                None => "waiting".to_owned(),
            };
            let team = catalogue::team_name(player.team);
            self.engine
                .say(&format!("{slot:2} {:16} {:8} {team:9} {state}", bot.name, bot.profile));
        }
    }

    fn find(&self, who: &str) -> Result<Vec<usize>, String> {
        let everyone = who.eq_ignore_ascii_case("all");
        let slots: Vec<usize> = (self.roster.bots.iter())
            .filter(|(slot, bot)| {
                everyone || bot.name.eq_ignore_ascii_case(who) || who.parse() == Ok(**slot)
            })
            .map(|(&slot, _)| slot)
            .collect();
        if slots.is_empty() && !everyone {
            return Err(format!("no bot is called {who}; hb_list shows them"));
        }
        Ok(slots)
    }

    /// Until the service has been reached, any profile might be one of its own.
    fn check_profile(&self, profile: &str) -> Result<(), String> {
        check_plain("profile", profile)?;
        self.session.map_or(Ok(()), |session| session.check_profile(profile))
    }
}

/// The engine gives these characters meanings in player settings, commands and printed text.
fn check_plain(what: &str, text: &str) -> Result<(), String> {
    let is_plain = |letter: char| matches!(letter, ' '..='~') && !"\\\";^%".contains(letter);
    if text.trim().is_empty() || text.len() > MAX_NAME_BYTES || !text.chars().all(is_plain) {
        return Err(format!(
            "a {what} is 1 to {MAX_NAME_BYTES} ASCII characters, with no backslash, quote, \
             semicolon, caret or percent sign"
        ));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_carry_a_setting_a_command_or_a_colour() {
        assert_eq!(check_plain("name", "Ann O'Neil-2"), Ok(()));
        for name in
            ["a\\handicap\\1", "a;quit", "a\nquit", "a\"", "^1a", "%s", " ", &"a".repeat(32)]
        {
            assert!(check_plain("name", name).is_err(), "{name:?}");
        }
    }
}
