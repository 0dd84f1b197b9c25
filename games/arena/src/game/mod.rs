//! A match with rules: who plays, what they are ordered to do, and the score.

mod capture;
mod deathmatch;
mod field;
mod horde;
mod report;
mod sites;
mod spawning;
mod specialists;
mod stuck;

use std::sync::Arc;

use glam::Vec3;
use hindbrain_sdk::{Setup, pb};
use prost::Message;
use sha2::{Digest, Sha256};

pub use self::{
    capture::{CaptureFigures, PointFigures, TeamFigures},
    horde::HordeFigures,
    report::{Figures, Kill, News, Report, Score},
    stuck::StuckPlace,
};
use self::{field::Field, stuck::StuckWatch};
use crate::{
    ActorId, Arena, Attempt, Error, Event, EventKind, Gift, Settings, Stage, error::check,
};

const MOST_BOTS: usize = 1024;

/// Two teams roam, fight and respawn.
pub type Deathmatch = Game<deathmatch::Roaming>;
/// Two teams contest up to three points, and score for as long as they own them.
pub type Capture = Game<capture::Points>;
/// A few defenders hold out against waves of rushers and gunners.
pub type Horde = Game<horde::Waves>;

/// Who plays, and where they enter.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rules {
    /// From 1 to 1024, in both teams together. They join red and blue in turn; in a [`Horde`], one
    /// in six defends.
    pub bots: usize,
    /// Extra bots that sleep through the match, out of the way and out of the report. They count
    /// towards the 1024.
    pub dormant: usize,
    /// Given to the teams in turn. Default: `regular`.
    pub profiles: Vec<String>,
    /// The game's own profiles, which `profiles` may name.
    pub custom_profiles: Vec<pb::Profile>,
    /// Feet, which may hang above the floor.
    pub spawns: Vec<Vec3>,
}

impl Rules {
    fn profile(&self, turn: usize) -> &str {
        self.profiles.iter().cycle().nth(turn).map_or("regular", String::as_str)
    }
}

/// What sets one kind of game apart. It moves bots only by orders and declarations.
pub trait Mode: Sized {
    /// Whether the level's items of this sort are played with.
    fn allows(gift: Gift) -> bool;

    /// Enlists the players.
    fn open(field: &mut Field, rules: &Rules) -> Result<Self, Error>;

    /// Called before the first tick, and after each.
    fn referee(&mut self, field: &mut Field);

    fn figures(&self, field: &Field) -> Figures;
}

/// Driven like an [`Arena`].
pub struct Game<M> {
    mode: M,
    field: Field,
    shots: u64,
    hits: u64,
    last_shot_to_hit: Option<u64>,
    accidents: u64,
    stuck: StuckWatch,
    digest: Sha256,
    encoded: Vec<u8>,
}

impl<M: Mode> Game<M> {
    /// The stage's items that suit the mode are played with, besides any in `settings`.
    pub fn new(stage: Arc<Stage>, mut settings: Settings, rules: Rules) -> Result<Self, Error> {
        check("the number of bots", rules.bots as f32, 1.0..=MOST_BOTS as f32)?;
        let room = (MOST_BOTS - rules.bots) as f32;
        check("the number of dormant bots", rules.dormant as f32, 0.0..=room)?;
        settings.items.extend(stage.items().iter().filter(|item| M::allows(item.gift)));
        let mut field = Field::new(stage, settings, &rules)?;
        let mut mode = M::open(&mut field, &rules)?;
        field.add_sleepers(rules.dormant)?;
        mode.referee(&mut field);
        Ok(Self {
            mode,
            field,
            shots: 0,
            hits: 0,
            last_shot_to_hit: None,
            accidents: 0,
            stuck: StuckWatch::default(),
            digest: Sha256::new(),
            encoded: Vec::new(),
        })
    }

    pub fn arena(&self) -> &Arena {
        &self.field.arena
    }

    /// As [`Arena::setup`].
    pub fn setup(&mut self, lockstep: bool) -> Setup {
        self.field.arena.setup(lockstep)
    }

    /// As [`Arena::take_declarations`]. Bots that found no room at the start join this way.
    pub fn take_declarations(&mut self) -> Option<pb::Declarations> {
        self.field.arena.take_declarations()
    }

    /// As [`Arena::tick`].
    pub fn tick(&self) -> pb::Tick {
        self.field.arena.tick()
    }

    /// As [`Arena::accept`].
    pub fn accept(&mut self, intents: pb::Intents) {
        for intent in &intents.intents {
            self.encoded.clear();
            if intent.encode(&mut self.encoded).is_ok() {
                self.digest.update(&self.encoded);
            }
        }
        self.field.arena.accept(intents);
    }

    /// Plays one tick, and gives the deaths in it.
    pub fn advance(&mut self) -> Vec<Kill> {
        self.field.news.clear();
        let events = self.field.arena.advance();
        let kills = events.iter().filter_map(|event| self.score(event)).collect();
        self.stuck.observe(&self.field.arena, self.field.players());
        self.mode.referee(&mut self.field);
        kills
    }

    /// What the rules announced in the last tick.
    pub fn news(&self) -> &[News] {
        &self.field.news
    }

    fn score(&mut self, event: &Event) -> Option<Kill> {
        let field = &mut self.field;
        let team = |id: ActorId| field.arena.actor(id).map(|actor| actor.spec.team);
        match event.kind {
            EventKind::Shot { .. } => self.shots += 1,
            // A shell that hurts several enemies is one hit.
            EventKind::Hit { by: Some(by), on, shot, .. }
                if team(by) != team(on) && shot != self.last_shot_to_hit =>
            {
                self.hits += 1;
                self.last_shot_to_hit = shot;
            }
            EventKind::Death { by, on, weapon } => {
                let enemy = by.filter(|&by| team(by) != team(on));
                match enemy {
                    Some(enemy) => field.score_of(enemy)?.kills += 1,
                    None => self.accidents += 1,
                }
                field.score_of(on)?.deaths += 1;
                let name = |id| Some(field.arena.actor(id)?.spec.name.clone());
                return Some(Kill {
                    time_s: event.time_s,
                    by: by.and_then(name),
                    on: name(on)?,
                    weapon,
                    accident: enemy.is_none(),
                });
            }
            EventKind::Attempt { attempt: Attempt::Action(id), refused: false, .. } => {
                let ability = field.arena.action(id).filter(|action| action.ability.is_some())?;
                *field.abilities_used.entry(ability.name.clone()).or_default() += 1;
            }
            _ => {}
        }
        None
    }
}
