//! The player slots that Hindbrain drives.

use std::collections::BTreeMap;

use super::controller::Controller;
use crate::engine::{Engine, command};

/// The key of a player's settings that holds its profile. The engine keeps it across maps.
const PROFILE_KEY: &str = "hindbrain";

#[derive(Default)]
pub struct Roster {
    pub bots: BTreeMap<usize, Bot>,
}

pub struct Bot {
    pub name: String,
    pub profile: String,
    pub controller: Controller,
    /// It has not yet been checked that the game let it play.
    is_new: bool,
}

impl Roster {
    pub fn slots(&self) -> impl Iterator<Item = usize> {
        self.bots.keys().copied()
    }

    pub fn has(&self, slot: usize) -> bool {
        self.bots.contains_key(&slot)
    }

    /// Puts a new player in the game, and gives its slot.
    pub fn add(
        &mut self,
        engine: Engine,
        name: &str,
        profile: &str,
        team: Option<&str>,
    ) -> Result<usize, String> {
        let slot = engine.allocate_slot().ok_or("the server is full; raise sv_maxclients")?;
        let guid = 0x4842_u128 << 112 | slot as u128;
        engine.replace_userinfo(
            slot,
            &format!(
                "\\name\\{name}\\ip\\localhost\\cl_guid\\{guid:032X}\\model\\sarge\\headmodel\\sarge\
                 \\team_model\\sarge\\team_headmodel\\sarge\\handicap\\100\\rate\\25000\\snaps\\20\
                 \\skill\\5\\{PROFILE_KEY}\\{profile}"
            ),
        );
        if engine.game(command::CONNECT, [slot as i32, 1, 0]) != 0 {
            engine.free_slot(slot);
            return Err(format!("the game would not let {name} in"));
        }
        engine.mark_as_bot(slot);
        engine.game(command::BEGIN, [slot as i32, 0, 0]);
        if let Some(team) = team {
            // The game takes a bot's team from its settings, whatever it has been told.
            engine.set_userinfo(slot, "team", team);
            engine.queue_command(&format!("forceteam {slot} {team}"));
        }
        self.enrol(slot, name.to_owned(), profile.to_owned(), team.is_none());
        Ok(slot)
    }

    /// Enrols the slot again if it holds one of our bots from an earlier round.
    pub fn recognise(&mut self, engine: Engine, slot: usize) -> bool {
        let Some(profile) = engine.userinfo(slot, PROFILE_KEY) else { return false };
        self.enrol(slot, engine.userinfo(slot, "name").unwrap_or_default(), profile, true);
        true
    }

    fn enrol(&mut self, slot: usize, name: String, profile: String, is_new: bool) {
        self.bots.insert(slot, Bot { name, profile, controller: Controller::default(), is_new });
    }

    /// Team games make a new player a spectator. Forcing it to "free" has the game pick its team.
    pub fn join_teams(&mut self, engine: Engine) {
        for (&slot, bot) in &mut self.bots {
            if std::mem::take(&mut bot.is_new)
                && engine.player(slot).is_some_and(|me| me.spectating)
            {
                engine.queue_command(&format!("forceteam {slot} free"));
            }
        }
    }

    pub fn set_profile(&mut self, engine: Engine, slot: usize, profile: &str) {
        if let Some(bot) = self.bots.get_mut(&slot) {
            profile.clone_into(&mut bot.profile);
            engine.set_userinfo(slot, PROFILE_KEY, profile);
        }
    }

    pub fn forget(&mut self, slot: usize) {
        self.bots.remove(&slot);
    }
}
