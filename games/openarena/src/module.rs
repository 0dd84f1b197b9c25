//! The state that outlasts a round. It runs the adapter, then the referee, at each engine call.

use std::time::Duration;

use cpu_time::ThreadTime;

use crate::{
    adapter::{console, controller, roster::Roster, session::Session},
    engine::Engine,
    game::rules::Rules,
    referee::Referee,
};

pub struct Module {
    pub roster: Roster,
    round: u32,
    session: Option<Session>,
    /// Only in a match that is being measured.
    referee: Option<Referee>,
}

impl Module {
    pub fn new(engine: Engine) -> Self {
        Self {
            roster: Roster::default(),
            round: 0,
            session: None,
            referee: Referee::from_environment(engine),
        }
    }

    pub fn is_measured(&self) -> bool {
        self.referee.is_some()
    }

    pub fn is_in_lockstep(&self) -> bool {
        self.session.as_ref().is_some_and(|session| session.rules.lockstep)
    }

    /// Gives what replaces the engine's random seed, if anything.
    pub fn prepare_game(&self, engine: Engine) -> Option<i32> {
        self.referee.as_ref().map(|referee| referee.prepare_game(engine))
    }

    pub fn start_round(&mut self, engine: Engine, is_restart: bool) {
        // The engine connects every player afresh.
        self.roster = Roster::default();
        self.round = self.round.wrapping_add(1);
        let rules = Rules::read(engine);
        match &mut self.session {
            Some(session) if is_restart && session.rules == rules => session.restart(self.round),
            session => {
                let extras = self.referee.as_ref().map(Referee::extras).unwrap_or_default();
                *session = Some(Session::new(engine, rules, self.round, extras));
            }
        }
    }

    /// Whether a bot that is connecting is Hindbrain's.
    pub fn recognise(&mut self, engine: Engine, slot: usize) -> bool {
        if self.referee.is_some() {
            // The game weakens its less skilled bots, and a measured match has no handicaps.
            engine.set_userinfo(slot, "handicap", "100");
        }
        self.roster.recognise(engine, slot)
    }

    pub fn before_frame(&mut self, engine: Engine) {
        let began = self.referee.is_some().then(ThreadTime::now);
        for slot in self.roster.slots() {
            engine.discard_messages(slot);
        }
        self.roster.join_teams(engine);
        match &mut self.session {
            Some(session) => session.drive(engine, &mut self.roster),
            None => self.roster.slots().for_each(|slot| controller::release_keys(engine, slot)),
        }
        if let (Some(referee), Some(began)) = (&mut self.referee, began) {
            referee.cpu.ours += began.elapsed();
            self.session.iter().for_each(|session| referee.examine(engine, session));
        }
    }

    pub fn after_frame(&mut self, engine: Engine, now_ms: i32) {
        let Some(session) = &mut self.session else { return };
        // They are kept for the referee, so freeing them is no part of the bots' cost.
        session.percepts.clear();
        let began = self.referee.is_some().then(ThreadTime::now);
        session.world.observe(engine, |slot| self.roster.has(slot), now_ms);
        if !self.roster.bots.is_empty() || self.referee.is_some() {
            session.connect(engine);
        }
        session.report(engine, &self.roster);
        if let (Some(referee), Some(began)) = (&mut self.referee, began) {
            referee.cpu.ours += began.elapsed();
            referee.watch(engine, session, &self.roster);
        }
    }

    pub fn count_stock_bot_time(&mut self, spent: Duration) {
        if let Some(referee) = &mut self.referee {
            referee.cpu.theirs += spent;
        }
    }

    /// Whether the console command was one of the module's.
    pub fn run_command(&mut self, engine: Engine) -> bool {
        console::run(engine, &mut self.roster, self.session.as_ref())
    }

    pub fn recover_from_panic(&mut self, engine: Engine) {
        self.session = None;
        engine.say("the module has failed; its bots will stand still until the next round");
        if let Some(referee) = &mut self.referee {
            referee.finish(engine, Err("the game module panicked".to_owned()));
        }
    }
}
