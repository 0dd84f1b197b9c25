//! Adding, removing and directing actors. Naming an actor that is not there does nothing.

use glam::Vec3;
use hindbrain_sdk::pb;

use super::{Arena, FIRST_PROJECTILE_ID, harm::Hit};
use crate::{
    Actor, ActorId, ActorSpec, Command, Error, EventKind, Order, Presence, Stance, View,
    error::check_point,
    movement::{Mover, Scene},
};

impl Arena {
    /// Every actor, living or dead, in order of id.
    pub fn actors(&self) -> &[Actor] {
        &self.actors
    }

    pub fn actor(&self, id: ActorId) -> Option<&Actor> {
        self.index_of(id).map(|index| &self.actors[index])
    }

    /// Brings an actor into the match, before it opens or during it. A bot starts idle.
    pub fn add(&mut self, spec: ActorSpec) -> Result<(), Error> {
        let index = match self.actors.binary_search_by_key(&spec.id, Actor::id) {
            Err(index) if spec.id < FIRST_PROJECTILE_ID => index,
            _ => return Err(Error::UnusableId(spec.id)),
        };
        let feet = spec.feet;
        let mut actor = Actor::new(spec, self.physics)?;
        if actor.spec.bot.is_some() {
            actor.kind = self.declarer.body_kind(&actor.physics, &actor.spec);
            self.declarer.bot(&actor.spec);
        } else {
            self.declarer.name(&actor.spec);
        }
        self.actors.insert(index, actor);
        self.place(index, feet);
        Ok(())
    }

    /// Declares a bot that will be added later, so that a recording has it from the start.
    pub fn expect(&mut self, spec: &ActorSpec) {
        self.declarer.bot(spec);
    }

    /// Takes an actor out of the match for good.
    pub fn remove(&mut self, id: ActorId) {
        if self.index_of(id).is_some_and(|index| self.actors.remove(index).spec.bot.is_some()) {
            self.declarer.remove_bot(id);
        }
    }

    /// Gives a bot a standing order.
    pub fn order(&mut self, id: ActorId, order: impl Into<Order>) {
        let Some(actor) = self.index_of(id).map(|index| &mut self.actors[index]) else { return };
        if actor.spec.bot.is_some() {
            actor.order_revision = actor.order_revision.wrapping_add(1);
            let order = order.into().declaration(id, actor.order_revision, self.stage.convention);
            self.declarer.order(order);
        }
    }

    /// Changes a bot's profile.
    pub fn set_profile(&mut self, id: ActorId, profile: &str) {
        let Some(actor) = self.index_of(id).map(|index| &mut self.actors[index]) else { return };
        if let Some(bot) = &mut actor.spec.bot {
            profile.clone_into(&mut bot.profile);
            self.declarer.bot(&actor.spec);
        }
    }

    /// Says what a living actor does in the next tick. A bot's intent overrides it.
    pub fn command(&mut self, id: ActorId, command: Command) {
        if let Some(index) = self.index_of_living(id) {
            let actor = &mut self.actors[index];
            let stance = if actor.spec.stances { command.stance } else { Stance::Stand };
            actor.command = Command { stance, ..command };
        }
    }

    /// Hands a bot's body to the caller's commands, or back to the bot.
    pub fn set_piloted(&mut self, id: ActorId, piloted: bool) {
        let Some(actor) = self.index_of(id).map(|index| &mut self.actors[index]) else { return };
        if actor.spec.bot.is_none() || std::mem::replace(&mut actor.piloted, piloted) == piloted {
            return;
        }
        if piloted {
            self.controls.release(id, self.ticks + 1);
        } else {
            actor.coasts_until = self.ticks + self.delay_ticks;
        }
    }

    /// Changes how an actor appears to its enemies, in this life and later ones.
    pub fn set_presence(&mut self, id: ActorId, presence: Presence) -> Result<(), Error> {
        presence.check()?;
        if let Some(index) = self.index_of(id) {
            self.actors[index].spec.presence = presence;
        }
        Ok(())
    }

    /// Has the next tick tell bots where an actor is: all of them, or only one bot or team.
    pub fn reveal(&mut self, entity: ActorId, bot: Option<ActorId>, team: Option<u32>) {
        self.reveals.push(pb::Reveal { entity, bot, team });
    }

    /// Whether a bot has an intent for its present life, which a dormant one has not.
    pub(crate) fn is_awake(&self, bot: &Actor) -> bool {
        self.controls.intent(bot.id()).is_some_and(|intent| intent.life == bot.life)
    }

    /// Turns a living actor at once.
    pub fn turn(&mut self, id: ActorId, view: View) {
        if let (Some(index), Some(view)) = (self.index_of_living(id), view.possible()) {
            self.actors[index].view = view;
        }
    }

    /// Moves a living actor, silently and at once, and stops it.
    pub fn teleport(&mut self, id: ActorId, feet: Vec3) -> Result<(), Error> {
        check_point("an actor's position", feet)?;
        if let Some(index) = self.index_of_living(id) {
            self.actors[index].teleports = self.actors[index].teleports.wrapping_add(1);
            self.place(index, feet);
        }
        Ok(())
    }

    /// Starts an actor's next life, with all that it first had.
    pub fn respawn(&mut self, id: ActorId, feet: Vec3, view: View) -> Result<(), Error> {
        check_point("an actor's position", feet)?;
        if let Some(index) = self.index_of(id) {
            self.actors[index].begin_life(view);
            self.place(index, feet);
            self.record(EventKind::Respawn { on: id });
        }
        Ok(())
    }

    /// Sets a living actor's health without telling it of any damage. At 0 it dies, by nobody.
    pub fn set_health(&mut self, id: ActorId, health: f32) {
        let Some(index) = self.index_of_living(id) else { return };
        if health > 0.0 {
            self.actors[index].set_health(health.min(f32::MAX));
        } else {
            self.kill(index, &Hit::default());
        }
    }

    pub fn set_phase(&mut self, id: ActorId, phase: u32) {
        if let Some(index) = self.index_of_living(id) {
            self.actors[index].phase = phase;
        }
    }

    /// Where a standard body would stand after a short straight walk, if it could take it.
    pub(crate) fn step_from(&self, feet: Vec3, offset: Vec3) -> Option<Vec3> {
        let step_height = self.physics.step_height;
        if self.stage.first_solid(feet + Vec3::Y * step_height, offset).is_some() {
            return None;
        }
        let floor = self.stage.floor_below(feet + offset)?;
        (feet.y - floor.y <= step_height && self.has_standing_room(floor)).then_some(floor)
    }

    /// Whether a standard body would stand here, unhurt and clear of the level and of everyone.
    fn has_standing_room(&self, feet: Vec3) -> bool {
        let scene = Scene { stage: &self.stage, fixtures: &self.fixtures, others: &[] };
        let mut trial = Mover::new(self.physics, false);
        trial.place(feet, Vec3::ZERO, &scene);
        trial.is_on_ground()
            && trial.has_room(&scene)
            && !trial.is_in_hazard(&self.stage)
            && self.is_vacant(feet)
    }

    /// Whether a standard body would be clear of everyone here.
    pub(crate) fn is_vacant(&self, feet: Vec3) -> bool {
        let hull = Mover::new(self.physics, false).hull().at(feet);
        self.actors.iter().all(|actor| !actor.is_alive() || actor.hull().overlap(hull) <= 0.0)
    }

    pub(crate) fn physics(&self) -> &hindbrain_level::Physics {
        &self.physics
    }

    fn place(&mut self, index: usize, feet: Vec3) {
        let scene = Scene { stage: &self.stage, fixtures: &self.fixtures, others: &[] };
        self.actors[index].mover.place(feet, Vec3::ZERO, &scene);
    }

    fn index_of(&self, id: ActorId) -> Option<usize> {
        self.actors.binary_search_by_key(&id, Actor::id).ok()
    }

    fn index_of_living(&self, id: ActorId) -> Option<usize> {
        self.index_of(id).filter(|&index| self.actors[index].is_alive())
    }
}
