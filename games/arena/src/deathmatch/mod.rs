//! Two teams of roaming bots that respawn, and the score.

mod report;
mod spawning;
mod stuck;

use std::sync::Arc;

use glam::Vec3;
use hindbrain_sdk::{Setup, pb};
use prost::Message;
use sha2::{Digest, Sha256};

pub use self::{
    report::{Kill, Report, Score},
    stuck::StuckPlace,
};
use self::{spawning::choose_spawn, stuck::StuckWatch};
use crate::{
    ActorId, ActorSpec, Arena, BotSpec, Carried, Error, Event, EventKind, Settings, Stage, Task,
    View, Weapon, error::check, random::Random,
};

const TEAMS: [&str; 2] = ["red", "blue"];
const RESPAWN_S: f64 = 2.0;
/// Keeps the rules' chance apart from the weapons', which has the same seed.
const RULES_STREAM: u64 = 0x7275_6c65_7321_2121;

/// Who plays a deathmatch, and where they enter.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rules {
    /// From 1 to 1024, in both teams together. They join red and blue in turn.
    pub bots: usize,
    /// Given to the bots in turn, so two make one for each team. Default: `regular`.
    pub profiles: Vec<String>,
    /// The game's own profiles, which `profiles` may name.
    pub custom_profiles: Vec<pb::Profile>,
    /// Feet, which may hang above the floor.
    pub spawns: Vec<Vec3>,
}

/// Driven like an [`Arena`].
pub struct Deathmatch {
    arena: Arena,
    random: Random,
    spawns: Vec<Vec3>,
    /// The bot whose id is `n` is at `n - 1`, here and in `scores`.
    specs: Vec<ActorSpec>,
    scores: Vec<Score>,
    shots: u64,
    hits: u64,
    last_shot_to_hit: Option<u64>,
    accidents: u64,
    stuck: StuckWatch,
    digest: Sha256,
    encoded: Vec<u8>,
}

impl Deathmatch {
    /// The stage's items are played with, besides any in `settings`.
    pub fn new(stage: Arc<Stage>, mut settings: Settings, rules: Rules) -> Result<Self, Error> {
        check("the number of bots", rules.bots as f32, 1.0..=1024.0)?;
        let finite = rules.spawns.iter().filter(|spawn| spawn.is_finite());
        let spawns: Vec<_> = finite.filter_map(|&spawn| stage.floor_below(spawn)).collect();
        if spawns.is_empty() {
            return Err(Error::NoSpawnPoint);
        }
        settings.items.extend(stage.items());
        let mut random = Random::new(settings.seed ^ RULES_STREAM);
        let mut arena = Arena::new(stage, settings)?;
        rules.custom_profiles.into_iter().for_each(|profile| arena.add_profile(profile));

        let mut profiles = rules.profiles.iter().cycle();
        let specs: Vec<_> = (0..rules.bots)
            .map(|index| ActorSpec {
                id: index as ActorId + 1,
                name: format!("{}-{}", TEAMS[index % 2], index / 2 + 1),
                team: index as u32 % 2,
                bot: Some(BotSpec {
                    profile: profiles.next().map_or("regular", String::as_str).to_owned(),
                    ..Default::default()
                }),
                weapons: draw_weapons(&mut random),
                ..Default::default()
            })
            .collect();
        let score = |spec: &ActorSpec| Score::new(&spec.name, TEAMS[spec.team as usize]);
        let mut game = Self {
            arena,
            random,
            spawns,
            scores: specs.iter().map(score).collect(),
            specs,
            shots: 0,
            hits: 0,
            last_shot_to_hit: None,
            accidents: 0,
            stuck: StuckWatch::default(),
            digest: Sha256::new(),
            encoded: Vec::new(),
        };
        game.spawn_bots();
        Ok(game)
    }

    pub fn arena(&self) -> &Arena {
        &self.arena
    }

    /// As [`Arena::setup`].
    pub fn setup(&mut self, lockstep: bool) -> Setup {
        self.arena.setup(lockstep)
    }

    /// As [`Arena::take_declarations`]. Bots that found no room at the start join this way.
    pub fn take_declarations(&mut self) -> Option<pb::Declarations> {
        self.arena.take_declarations()
    }

    /// As [`Arena::tick`].
    pub fn tick(&self) -> pb::Tick {
        self.arena.tick()
    }

    /// As [`Arena::accept`].
    pub fn accept(&mut self, intents: pb::Intents) {
        for intent in &intents.intents {
            self.encoded.clear();
            if intent.encode(&mut self.encoded).is_ok() {
                self.digest.update(&self.encoded);
            }
        }
        self.arena.accept(intents);
    }

    /// Plays one tick, and gives the deaths in it.
    pub fn advance(&mut self) -> Vec<Kill> {
        let events = self.arena.advance();
        let kills = events.iter().filter_map(|event| self.score(event)).collect();
        self.stuck.observe(&self.arena);
        self.spawn_bots();
        kills
    }

    fn score(&mut self, event: &Event) -> Option<Kill> {
        let index = |id: ActorId| id as usize - 1;
        let are_enemies = |a: ActorId, b: ActorId| a % 2 != b % 2;
        match event.kind {
            EventKind::Shot { .. } => self.shots += 1,
            // A shell that hurts several enemies is one hit.
            EventKind::Hit { by: Some(by), on, shot, .. }
                if are_enemies(by, on) && shot != self.last_shot_to_hit =>
            {
                self.hits += 1;
                self.last_shot_to_hit = shot;
            }
            EventKind::Death { by, on, weapon } => {
                let enemy = by.filter(|&by| are_enemies(by, on));
                match enemy {
                    Some(enemy) => self.scores[index(enemy)].kills += 1,
                    None => self.accidents += 1,
                }
                self.scores[index(on)].deaths += 1;
                let name = |id| self.scores[index(id)].name.clone();
                return Some(Kill {
                    time_s: event.time_s,
                    by: by.map(name),
                    on: name(on),
                    weapon,
                    accident: enemy.is_none(),
                });
            }
            _ => {}
        }
        None
    }

    /// Brings in the bots that are due. With no room, they try again on the next tick.
    fn spawn_bots(&mut self) {
        let now = self.arena.time_s();
        for spec in &self.specs {
            let died_at = self.arena.actor(spec.id).map(|actor| actor.died_at_s());
            if died_at.is_some_and(|at| at.is_none_or(|at| now - at < RESPAWN_S - 1e-6)) {
                continue;
            }
            let Some(feet) = choose_spawn(&self.arena, &self.spawns, spec.team, &mut self.random)
            else {
                return;
            };
            let view = View { yaw: self.random.fraction() * std::f32::consts::TAU, elevation: 0.0 };
            // Neither can be refused: the point is on a floor of the stage, and the id is ours.
            if died_at.is_some() {
                self.arena.respawn(spec.id, feet, view).ok();
            } else if self.arena.add(ActorSpec { feet, view, ..spec.clone() }).is_ok() {
                self.arena.order(spec.id, Task::Roam);
            }
        }
    }
}

/// A gun that never runs out, and a heavier one that does.
fn draw_weapons(random: &mut Random) -> Vec<Carried> {
    let sidearm = random.pick([Weapon::LaserRifle, Weapon::LaserRifle, Weapon::Pistol]);
    let weapon = random.pick([Weapon::ShardRifle, Weapon::Cannon, Weapon::Mortar]);
    vec![sidearm.into(), Carried { weapon, ammo: Some(weapon.pack()) }]
}
