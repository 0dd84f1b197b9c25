//! One match: its state, and the order in which things happen in a tick.

mod abilities;
mod actions;
mod bodies;
mod cast;
mod declare;
mod grenades;
mod harm;
mod projectiles;
mod shots;
mod snapshot;

use std::{collections::VecDeque, sync::Arc};

use glam::Vec3;
use hindbrain_level::Physics;
use hindbrain_sdk::{Controls, pb};

use self::{declare::Declarer, projectiles::Projectile};
use crate::{
    Actor, Command, Error, Event, EventKind, GameAction, Item, Schedule, Stage, Stance, View,
    Weapon,
    actor::check_physics,
    error::{check, check_point},
    fixtures::Fixtures,
    random::Random,
    stage::check_mesh,
};

/// Projectiles' entity ids start here, above every actor's.
const FIRST_PROJECTILE_ID: u64 = 1_000_000;

/// What holds for a whole match.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// Its name in the service's logs.
    pub name: String,
    pub seed: u64,
    /// From 1 to 256.
    pub tick_hz: f32,
    /// How long after a tick its answer takes effect. Rounded up to whole ticks; at most 1 s.
    pub delay_s: f32,
    /// Default: the stage's.
    pub physics: Option<Physics>,
    /// The level's own are in [`Stage::items`].
    pub items: Vec<Item>,
    pub schedule: Schedule,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            name: "arena".to_owned(),
            seed: 1,
            tick_hz: 20.0,
            delay_s: 0.0,
            physics: None,
            items: Vec::new(),
            schedule: Schedule::default(),
        }
    }
}

pub struct Arena {
    stage: Arc<Stage>,
    name: String,
    seed: u64,
    tick_hz: f32,
    delay_ticks: u64,
    physics: Physics,
    ticks: u64,
    random: Random,
    /// In order of id.
    actors: Vec<Actor>,
    projectiles: Vec<Projectile>,
    shots_fired: u64,
    /// Each item, and the time from which it is there.
    items: Vec<(Item, f64)>,
    fixtures: Fixtures,
    declarer: Declarer,
    /// Intents that have yet to take effect, each with the value of `ticks` at which it does.
    delayed: VecDeque<(u64, pb::Intents)>,
    controls: Controls,
    sounds: Vec<pb::Sound>,
    damage: Vec<pb::Damage>,
    reveals: Vec<pb::Reveal>,
    marks: Vec<pb::TimelineMark>,
    /// Each is at the index that is its id.
    actions: Vec<GameAction>,
    events: Vec<Event>,
}

impl Arena {
    pub fn new(stage: Arc<Stage>, settings: Settings) -> Result<Self, Error> {
        let Settings { name, seed, tick_hz, delay_s, physics, items, schedule } = settings;
        let physics = physics.unwrap_or(stage.physics());
        check_physics(&physics)?;
        check("the tick rate", tick_hz, 1.0..=256.0)?;
        check("the delay in seconds", delay_s, 0.0..=1.0)?;
        // Rounding must not turn a delay of exactly two ticks into three.
        let delay_ticks = (delay_s * tick_hz - 1e-3).ceil().max(0.0);
        check("the delay in seconds, in whole ticks,", delay_ticks / tick_hz, 0.0..=1.0)?;
        items.iter().try_for_each(|item| check_point("an item's position", item.position))?;

        schedule.pieces.iter().try_for_each(|piece| check_mesh(&piece.mesh))?;
        let mut declarer = Declarer::new(stage.convention, &physics, &items);
        let mut fixtures = Fixtures::new(&stage, schedule);
        fixtures.change_pieces(&stage, 0.0, &mut declarer.pending);
        fixtures.update(&stage, 0.0, std::iter::empty());
        Ok(Self {
            declarer,
            stage,
            name,
            seed,
            tick_hz,
            delay_ticks: delay_ticks as u64,
            physics,
            ticks: 0,
            random: Random::new(seed),
            actors: Vec::new(),
            projectiles: Vec::new(),
            shots_fired: 0,
            items: items.into_iter().map(|item| (item, 0.0)).collect(),
            fixtures,
            delayed: VecDeque::new(),
            controls: Controls::default(),
            sounds: Vec::new(),
            damage: Vec::new(),
            reveals: Vec::new(),
            marks: Vec::new(),
            actions: Vec::new(),
            events: Vec::new(),
        })
    }

    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// How many times it has advanced.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    pub fn time_s(&self) -> f64 {
        self.ticks as f64 / f64::from(self.tick_hz)
    }

    /// The length of a tick, in seconds.
    pub fn tick_s(&self) -> f32 {
        1.0 / self.tick_hz
    }

    /// The velocity that an intent asks for, in metres a second with Y up.
    pub fn wanted_velocity(&self, intent: &pb::Intent) -> Vec3 {
        intent.r#move.as_ref().map_or(Vec3::ZERO, |movement| {
            let direction = movement.direction.unwrap_or_default();
            self.stage.convention.read_vector(direction.into()) * movement.speed
        })
    }

    /// A point of the protocol's, in metres with Y up.
    pub fn read_point(&self, point: pb::Vec3) -> Vec3 {
        self.stage.convention.read_vector(point.into())
    }

    /// The other way.
    pub fn write_point(&self, point: Vec3) -> pb::Vec3 {
        self.stage.convention.vector(point)
    }

    /// How many of the protocol's units make a metre.
    pub fn units_per_metre(&self) -> f32 {
        self.stage.convention.length(1.0)
    }

    /// Takes the answer to a tick. It acts the delay after that tick, or at once if that is past.
    pub fn accept(&mut self, intents: pb::Intents) {
        let answered = intents.tick.saturating_sub(1).min(self.ticks);
        self.delayed.push_back((answered + self.delay_ticks, intents));
    }

    /// Plays one tick, and gives all that has happened since the last one.
    ///
    /// Weapons fire before anything moves, so with no delay an exact aim at what the tick showed
    /// hits.
    pub fn advance(&mut self) -> Vec<Event> {
        self.sounds.clear();
        self.damage.clear();
        self.reveals.clear();
        self.marks.clear();
        self.obey_intents();
        self.judge_attempts();
        self.fire_weapons();
        self.ticks += 1;
        let living = self.actors.iter().filter(|actor| actor.is_alive());
        let ridden = living.filter_map(|actor| actor.mover.riding());
        self.fixtures.move_platforms(f64::from(self.tick_hz).recip(), ridden);
        self.move_bodies();
        self.move_projectiles();
        self.hand_out_items();
        let bodies = self.actors.iter().filter(|actor| actor.is_alive());
        let now = self.time_s();
        self.fixtures.update(&self.stage, now, bodies.map(|actor| (actor.hull(), actor.spec.team)));
        self.fixtures.change_pieces(&self.stage, now, &mut self.declarer.pending);
        std::mem::take(&mut self.events)
    }

    fn obey_intents(&mut self) {
        while let Some((_, intents)) = self.delayed.pop_front_if(|(due, _)| *due <= self.ticks) {
            self.controls.accept(intents);
        }
        let (now, convention) = (self.time_s(), self.stage.convention);
        let bots = self.actors.iter_mut().filter(|it| it.is_alive() && it.spec.bot.is_some());
        for bot in bots.filter(|bot| !bot.piloted) {
            let Some(control) = self.controls.take(bot.id(), bot.life, now) else {
                if self.ticks < bot.coasts_until {
                    bot.command.velocity = Some(bot.velocity());
                }
                continue;
            };
            let view = View { yaw: convention.read_yaw(control.yaw), elevation: control.elevation };
            bot.view = view.possible().unwrap_or(bot.view);
            bot.command = Command {
                velocity: Some(convention.read_vector(control.velocity)),
                weapon: control.weapon.and_then(Weapon::from_id),
                trigger: control.trigger,
                press: control.press,
                jump: control.jump,
                stance: if bot.spec.stances { control.stance.into() } else { Stance::Stand },
                sights: control.sights,
                reload: control.reload,
                use_press: control.use_press,
                using: control.using,
                action: control.game_action.map(|asked| (asked.action, asked.target)),
                action_place: control.game_action_place.map(|it| convention.read_vector(it)),
                ..Default::default()
            };
        }
    }

    fn record(&mut self, kind: EventKind) {
        self.events.push(Event { time_s: self.time_s(), kind });
    }

    /// The share of `travel` after which a shot of this radius meets the level or a barrier.
    fn first_cover(&self, from: Vec3, travel: Vec3, radius: f32) -> Option<f32> {
        let level = self.stage.first_cover(from, travel, radius);
        level.into_iter().chain(self.fixtures.first_cover(from, travel, radius)).reduce(f32::min)
    }
}
