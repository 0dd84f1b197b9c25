//! Opening the match away from the game's thread, and trying again if that fails.

use std::{
    path::Path,
    sync::Arc,
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use hindbrain_level::QUAKE_METRES_PER_UNIT;
use hindbrain_sdk::{Embedding, Event, LevelData, Match, Setup, pb};

use super::movers::Movers;
use crate::{
    engine::Engine,
    game::{catalogue, rules::Rules},
};

const FIRST_RETRY: Duration = Duration::from_millis(500);
const SLOWEST_RETRY: Duration = Duration::from_secs(8);

/// A match that has just opened, and the parts of its level that move.
pub struct Opened {
    pub game: Match,
    pub movers: Movers,
}

/// What whoever runs the module wants of a match, beyond the game's rules.
#[derive(Clone, Copy, Default)]
pub struct Extras {
    pub percepts: bool,
    /// Sends the level as if it were glass.
    pub transparent_walls: bool,
}

pub struct Connection {
    extras: Extras,
    /// Read when the map loads, so that no frame waits for the disk.
    map_file: Arc<[u8]>,
    state: State,
    retry_after: Duration,
    /// Why there is no match, if there has been an attempt.
    pub fault: Option<String>,
}

/// Where the bots run.
enum Host {
    Service(String),
    Embedded(Embedding),
}

impl Host {
    fn of(engine: Engine, rules: &Rules) -> Self {
        if !rules.embedded {
            return Self::Service(engine.cvar("hb_address"));
        }
        let cache = Path::new(&engine.cvar("fs_homepath")).join("hindbrain");
        Self::Embedded(Embedding::default().on_worker().with_cache(cache))
    }
}

enum State {
    Closed { retry_at: Instant },
    Opening(JoinHandle<Result<Opened, String>>),
    Open,
}

impl Connection {
    pub fn new(map_file: Vec<u8>, extras: Extras) -> Self {
        Self {
            extras,
            map_file: map_file.into(),
            state: State::Closed { retry_at: Instant::now() },
            retry_after: FIRST_RETRY,
            fault: None,
        }
    }

    pub fn status(&self) -> &str {
        match (&self.state, &self.fault) {
            (_, Some(fault)) => fault,
            (State::Open, None) => "connected",
            (State::Opening(_), None) => "connecting",
            (State::Closed { .. }, None) => "not connected",
        }
    }

    /// Works towards an open match, and hands it over once. It waits only in lockstep.
    pub fn advance(&mut self, engine: Engine, rules: &Rules) -> Option<Opened> {
        if matches!(self.state, State::Closed { retry_at } if Instant::now() >= retry_at) {
            let (host, map_file) = (Host::of(engine, rules), Arc::clone(&self.map_file));
            let (rules, extras) = (rules.clone(), self.extras);
            let opener = thread::Builder::new().name("hindbrain-open".to_owned());
            match opener.spawn(move || open(&host, &map_file, &rules, extras)) {
                Ok(opener) => self.state = State::Opening(opener),
                Err(fault) => self.lose(engine, format!("cannot start a thread: {fault}")),
            }
        }
        match std::mem::replace(&mut self.state, State::Open) {
            State::Opening(opener) if rules.lockstep || opener.is_finished() => {
                let outcome = opener.join().unwrap_or_else(|_| Err("opening panicked".to_owned()));
                let opened = outcome.map_err(|fault| self.lose(engine, fault)).ok()?;
                self.on_connected(engine, rules);
                Some(opened)
            }
            unchanged => {
                self.state = unchanged;
                None
            }
        }
    }

    /// The SDK opens a lost match again by itself.
    pub fn follow(&mut self, engine: Engine, event: Event, rules: &Rules) {
        match event {
            Event::Lost { cause, .. } => self.report(engine, cause),
            _ => self.on_connected(engine, rules),
        }
    }

    fn on_connected(&mut self, engine: Engine, rules: &Rules) {
        self.fault = None;
        self.retry_after = FIRST_RETRY;
        engine.say(&format!("connected, playing {}", rules.map));
    }

    fn report(&mut self, engine: Engine, fault: String) {
        if self.fault.as_ref() != Some(&fault) {
            engine.say(&format!("{fault}; the bots will stand still while the module retries"));
        }
        self.fault = Some(fault);
    }

    pub fn lose(&mut self, engine: Engine, fault: String) {
        self.report(engine, fault);
        self.state = State::Closed { retry_at: Instant::now() + self.retry_after };
        self.retry_after = (self.retry_after * 2).min(SLOWEST_RETRY);
    }
}

fn open(host: &Host, map_file: &[u8], rules: &Rules, extras: Extras) -> Result<Opened, String> {
    let mut level =
        hindbrain_level::read_bsp(map_file, &rules.map).map_err(|fault| fault.to_string())?;
    level.meshes.iter_mut().for_each(|mesh| mesh.surface.blocks_sight &= !extras.transparent_walls);
    let physics = level.physics.unwrap_or_default();
    let mut setup = Setup::new(LevelData::new(level.to_chunk()));
    setup.declarations = catalogue::declarations(rules, &physics);
    setup.settings = pb::MatchSettings {
        name: format!("OpenArena {}", rules.map),
        space: Some(pb::Space {
            axes: pb::Axes::Quake.into(),
            metres_per_unit: Some(QUAKE_METRES_PER_UNIT),
        }),
        gravity: Some(physics.gravity / QUAKE_METRES_PER_UNIT),
        tick_hz: Some(rules.frame_s.recip()),
        lockstep: rules.lockstep,
        seed: rules.seed,
        friendly_fire: Some(rules.friendly_fire),
        // The game moves a bot for a frame, and then fires.
        fire_delay_s: rules.frame_s,
        percepts: extras.percepts || rules.is_capture_the_flag,
        ..Default::default()
    };
    let game = match host {
        Host::Service(address) => Match::open_blocking(address, setup),
        Host::Embedded(embedding) => Match::open_embedded(embedding, setup),
    };
    Ok(Opened { game: game.map_err(|fault| fault.to_string())?, movers: Movers::new(&level) })
}
