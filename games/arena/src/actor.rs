//! One body in a match, run by a bot or by the caller.

use glam::Vec3;
use hindbrain_level::Physics;

use crate::{
    ActorId, Carried, Command, Error, Presence, Refusals, Stance, View, Weapon,
    attempt::Attempts,
    error::{check, check_point},
    hull::Hull,
    inventory::Inventory,
    movement::Mover,
    view::EYE_SHARE,
};

const STANDARD_HEALTH: f32 = 100.0;

/// What makes an actor a bot.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BotSpec {
    /// Empty for `regular`.
    pub profile: String,
    /// Empty for the stock mind.
    pub mind: String,
    /// 0 for none.
    pub squad: u32,
}

/// What an actor starts each life with. A size or speed left out is the match's.
#[derive(Clone, Debug, PartialEq)]
pub struct ActorSpec {
    pub id: ActorId,
    pub name: String,
    pub team: u32,
    /// `None` for an actor that follows [`Arena::command`](crate::Arena::command).
    pub bot: Option<BotSpec>,
    pub feet: Vec3,
    pub view: View,
    pub radius: Option<f32>,
    pub height: Option<f32>,
    pub run_speed: Option<f32>,
    pub step_height: Option<f32>,
    pub jump_height: Option<f32>,
    pub double_jump_height: Option<f32>,
    pub health: f32,
    pub armour: f32,
    /// The first is in hand.
    pub weapons: Vec<Carried>,
    /// It does not fall.
    pub floating: bool,
    /// The game ignores its requests for another weapon.
    pub stuck_weapon: bool,
    /// It can crouch and sprint.
    pub stances: bool,
    pub presence: Presence,
    pub refusals: Refusals,
    /// The ids of the actions that are its abilities.
    pub abilities: Vec<u32>,
    /// It starts in phase 1, and enters the next as its health falls below each of these shares.
    pub phases: Vec<f32>,
    /// For how long after its death it lies there, and can be revived.
    pub revivable_s: f64,
}

impl Default for ActorSpec {
    fn default() -> Self {
        Self {
            id: 1,
            name: String::new(),
            team: 0,
            bot: None,
            feet: Vec3::ZERO,
            view: View::default(),
            radius: None,
            height: None,
            run_speed: None,
            step_height: None,
            jump_height: None,
            double_jump_height: None,
            health: STANDARD_HEALTH,
            armour: 0.0,
            weapons: vec![Weapon::LaserRifle.into()],
            floating: false,
            stuck_weapon: false,
            stances: false,
            presence: Presence::default(),
            refusals: Refusals::default(),
            abilities: Vec::new(),
            phases: Vec::new(),
            revivable_s: 0.0,
        }
    }
}

impl ActorSpec {
    /// An actor that starts below the standard starts hurt; one that starts above it is tougher.
    pub(crate) fn full_health(&self) -> f32 {
        self.health.max(STANDARD_HEALTH)
    }
}

pub struct Actor {
    pub(crate) spec: ActorSpec,
    pub(crate) physics: Physics,
    pub(crate) kind: u32,
    pub(crate) life: u32,
    pub(crate) teleports: u32,
    pub(crate) died_at_s: Option<f64>,
    pub(crate) health: f32,
    pub(crate) armour: f32,
    pub(crate) view: View,
    pub(crate) inventory: Inventory,
    pub(crate) mover: Mover,
    /// Where the tick's move began, for projectiles that cross its path meanwhile.
    pub(crate) moved_from: Vec3,
    pub(crate) command: Command,
    pub(crate) wanted_velocity: Vec3,
    pub(crate) next_footstep_in_s: f32,
    pub(crate) walked_m: f64,
    pub(crate) order_revision: u32,
    pub(crate) stance: Stance,
    pub(crate) using: bool,
    pub(crate) attempts: Attempts,
    pub(crate) piloted: bool,
    /// After a takeover it keeps its speed until this tick, when the bot's first intent is due.
    pub(crate) coasts_until: u64,
    pub(crate) phase: u32,
    /// What is left of it, and when it goes.
    pub(crate) shield: (f32, f64),
    pub(crate) dash: Option<Dash>,
}

#[derive(Clone, Copy)]
pub(crate) struct Dash {
    pub velocity: Vec3,
    pub until_s: f64,
}

impl Actor {
    pub(crate) fn new(spec: ActorSpec, standard: Physics) -> Result<Self, Error> {
        let height = spec.height.unwrap_or(standard.height);
        let physics = Physics {
            radius: spec.radius.unwrap_or(standard.radius),
            height,
            run_speed: spec.run_speed.unwrap_or(standard.run_speed),
            // Capped, or a short body would step over walls taller than itself.
            step_height: spec.step_height.unwrap_or(standard.step_height).min(height / 2.0),
            jump_height: spec.jump_height.unwrap_or(standard.jump_height),
            double_jump_height: spec.double_jump_height.unwrap_or(standard.double_jump_height),
            ..standard
        };
        check_physics(&physics)?;
        check_point("an actor's position", spec.feet)?;
        check("health", spec.health, f32::MIN_POSITIVE..=1e9)?;
        check("armour", spec.armour, 0.0..=1e9)?;
        spec.presence.check()?;
        Ok(Self {
            physics,
            kind: 0,
            life: 0,
            teleports: 0,
            died_at_s: None,
            health: spec.health,
            armour: spec.armour,
            view: spec.view.possible().unwrap_or_default(),
            inventory: Inventory::new(spec.weapons.clone()),
            mover: Mover::new(physics, spec.floating),
            moved_from: spec.feet,
            command: Command::default(),
            wanted_velocity: Vec3::ZERO,
            next_footstep_in_s: 0.0,
            walked_m: 0.0,
            order_revision: 0,
            stance: Stance::Stand,
            using: false,
            attempts: Attempts::default(),
            piloted: false,
            coasts_until: 0,
            phase: 1,
            shield: (0.0, 0.0),
            dash: None,
            spec,
        })
    }

    pub(crate) fn begin_life(&mut self, view: View) {
        self.life = self.life.wrapping_add(1);
        self.died_at_s = None;
        self.health = self.spec.health;
        self.armour = self.spec.armour;
        self.view = view.possible().unwrap_or_default();
        self.inventory = Inventory::new(self.spec.weapons.clone());
        self.command = Command::default();
        self.wanted_velocity = Vec3::ZERO;
        self.stance = Stance::default();
        self.using = false;
        self.attempts = Attempts::default();
        self.phase = 1;
        self.shield = (0.0, 0.0);
        self.dash = None;
    }

    /// Healing takes it back to no earlier phase.
    pub(crate) fn set_health(&mut self, health: f32) {
        self.health = health;
        let passed =
            self.spec.phases.iter().filter(|&share| health < share * self.spec.full_health());
        self.phase = self.phase.max(1 + passed.count() as u32);
    }

    /// The id of its body's kind.
    pub fn kind(&self) -> u32 {
        self.kind
    }

    pub fn phase(&self) -> u32 {
        self.phase
    }

    /// Whether it is dead, and could be revived.
    pub fn is_down(&self, now_s: f64) -> bool {
        self.died_at_s.is_some_and(|died_at| now_s - died_at < self.spec.revivable_s)
    }

    pub fn spec(&self) -> &ActorSpec {
        &self.spec
    }

    pub fn id(&self) -> ActorId {
        self.spec.id
    }

    /// Its own size and movement.
    pub fn physics(&self) -> &Physics {
        &self.physics
    }

    pub fn is_alive(&self) -> bool {
        self.died_at_s.is_none()
    }

    /// The game time of its death, while it is dead.
    pub fn died_at_s(&self) -> Option<f64> {
        self.died_at_s
    }

    pub fn feet(&self) -> Vec3 {
        self.mover.feet
    }

    pub fn middle(&self) -> Vec3 {
        self.hull().middle()
    }

    pub fn eye(&self) -> Vec3 {
        self.feet() + Vec3::Y * (self.hull().height * EYE_SHARE)
    }

    pub fn velocity(&self) -> Vec3 {
        self.mover.true_velocity()
    }

    pub fn is_airborne(&self) -> bool {
        self.mover.is_airborne()
    }

    pub fn view(&self) -> View {
        self.view
    }

    pub fn health(&self) -> f32 {
        self.health
    }

    pub fn in_hand(&self) -> Option<Weapon> {
        self.inventory.in_hand()
    }

    /// Seconds until the weapon in hand can fire.
    pub fn ready_in_s(&self) -> f32 {
        self.inventory.ready_in_s()
    }

    /// Shots in the magazine of the weapon in hand, if it has one.
    pub fn magazine(&self) -> Option<u32> {
        self.inventory.magazine()
    }

    /// From 0 to 1, if the weapon in hand heats.
    pub fn heat(&self) -> Option<f32> {
        self.inventory.heat()
    }

    pub fn is_reloading(&self) -> bool {
        self.inventory.is_reloading()
    }

    /// Whether it is aiming down the sights.
    pub fn is_sighted(&self) -> bool {
        self.inventory.sighted
    }

    /// Whether its use key is down.
    pub fn is_using(&self) -> bool {
        self.using
    }

    pub fn stance(&self) -> Stance {
        self.stance
    }

    /// Whether a player has this bot's body.
    pub fn is_piloted(&self) -> bool {
        self.piloted
    }

    /// Where its weak spot is now, if it has one.
    pub fn aim_point(&self) -> Option<Vec3> {
        let offset = self.spec.presence.aim_point?;
        Some(self.feet() + offset.with_y(offset.y * self.stance.height()))
    }

    /// Metres covered on the level, in all its lives. Teleports add nothing.
    pub fn walked_m(&self) -> f64 {
        self.walked_m
    }

    /// The view from which the weapon in hand hits `target`, allowing for the muzzle and the fall.
    pub fn aim_at(&self, target: Vec3) -> View {
        const REFINEMENTS: usize = 24;
        let eye = self.eye();
        let mut view = View::aiming(eye, target);
        if let Some(stats) = self.in_hand().map(Weapon::stats).filter(|stats| stats.falls) {
            let mut above = target;
            for _ in 0..REFINEMENTS {
                let flight_s = view.muzzle(eye).distance(above).min(stats.range) / stats.speed;
                above = target + Vec3::Y * (self.physics.gravity * flight_s * flight_s / 2.0);
                view = View::aiming(eye, above);
            }
        }
        view
    }

    pub(crate) fn hull(&self) -> Hull {
        Hull { height: self.physics.height * self.stance.height(), ..self.mover.hull() }
    }
}

/// The bounds keep the number of substeps in a tick finite.
pub(crate) fn check_physics(physics: &Physics) -> Result<(), Error> {
    check("gravity", physics.gravity, 0.1..=1000.0)?;
    check("radius", physics.radius, 0.05..=10.0)?;
    check("height", physics.height, 0.2..=20.0)?;
    check("run_speed", physics.run_speed, 0.0..=100.0)?;
    check("acceleration", physics.acceleration, 0.1..=10_000.0)?;
    check("air_acceleration", physics.air_acceleration, 0.0..=10_000.0)?;
    check("step_height", physics.step_height, 0.0..=physics.height)?;
    check("jump_height", physics.jump_height, 0.0..=100.0)?;
    check("double_jump_height", physics.double_jump_height, 0.0..=50.0)?;
    check("max_drop", physics.max_drop, 0.0..=10_000.0)
}
