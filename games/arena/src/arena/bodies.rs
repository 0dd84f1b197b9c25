//! Moving every body, and what comes of where it goes: footsteps, hazards and pickups.

use glam::{Vec3, Vec3Swizzles};

use super::{Arena, declare::Noise, harm::Hit};
use crate::{
    Event, EventKind, Stance,
    hull::Hull,
    movement::{MoveResult, Scene},
};

const HAZARD_DAMAGE_PER_S: f32 = 100.0;
const BREATH_S: f32 = 12.0;
const DROWNING_DAMAGE_PER_S: f32 = 20.0;
/// As a share of the running speed.
const SWIMMING_SPEED: f32 = 0.5;
const FOOTSTEP_INTERVAL_S: f32 = 0.35;
/// Slower than this, in metres a second, a body makes no sound.
const AUDIBLE_SPEED: f32 = 1.0;
/// A sound exactly on the floor might be taken to be under it.
const FOOTSTEP_HEIGHT_M: f32 = 0.2;

impl Arena {
    pub(super) fn move_bodies(&mut self) {
        let dt = self.tick_s();
        let (now, mut others) = (self.time_s(), Vec::new());
        for index in 0..self.actors.len() {
            if !self.actors[index].is_alive() {
                continue;
            }
            self.find_neighbours(index, &mut others);
            let scene = Scene { stage: &self.stage, fixtures: &self.fixtures, others: &others };
            let actor = &mut self.actors[index];
            let command = std::mem::take(&mut actor.command);
            let dash = actor.dash.filter(|dash| now <= dash.until_s).map(|dash| dash.velocity);
            let wanted = dash.or(command.velocity).filter(|it| it.length().is_finite());
            actor.wanted_velocity = wanted.unwrap_or_default();
            actor.moved_from = actor.feet();
            let has_room =
                actor.mover.try_height(actor.physics.height * command.stance.height(), &scene);
            actor.stance = if has_room { command.stance } else { Stance::Crouch };
            let share = match actor.mover.is_swimming() {
                true => SWIMMING_SPEED,
                false => actor.stance.speed() * actor.inventory.speed_share(),
            };
            actor.mover.set_top_speed(dash.map_or(actor.physics.run_speed * share, Vec3::length));
            let result = actor.mover.travel(wanted, command.jump, dt, &scene);
            self.conclude(index, &result);
            if !command.quiet {
                self.tread(index);
            }
        }
    }

    /// The bodies that this one could touch within a tick.
    fn find_neighbours(&self, index: usize, others: &mut Vec<Hull>) {
        let actor = &self.actors[index];
        let speed = actor.velocity().length().max(actor.physics.run_speed);
        let reach = 2.0 * actor.physics.radius + speed * self.tick_s();
        others.clear();
        others.extend(
            (self.actors.iter())
                .filter(|other| other.is_alive() && other.id() != actor.id())
                .map(|other| other.hull())
                .filter(|other| (other.feet - actor.feet()).xz().length() < reach + other.radius),
        );
    }

    fn conclude(&mut self, index: usize, result: &MoveResult) {
        let dt = self.tick_s();
        let actor = &mut self.actors[index];
        actor.walked_m += f64::from(result.walked_m);
        if result.teleported {
            actor.teleports = actor.teleports.wrapping_add(1);
            actor.moved_from = actor.feet();
        }
        let is_submerged = self.stage.surface_over(actor.eye()).is_some();
        actor.mover.submerged_s = is_submerged.then(|| actor.mover.submerged_s.unwrap_or(0.0) + dt);
        let is_drowning = actor.mover.submerged_s > Some(BREATH_S);
        let crown = actor.feet() + Vec3::Y * (0.9 * actor.hull().height);
        let is_crushed = actor.mover.is_on_ground()
            && self.fixtures.platforms.iter().any(|it| it.crushes(crown));
        let (by, fell_out) = (actor.id(), actor.feet().y < self.stage.fatal_y);
        if result.jumped {
            self.record(EventKind::Jump { by });
        }
        if let Some(link) = result.link {
            self.record(EventKind::Link { by, link });
        }
        if fell_out || is_crushed {
            let amount = self.actors[index].health.max(1.0);
            self.damage.push(hindbrain_sdk::pb::Damage {
                victim: by,
                amount,
                ..Default::default()
            });
            self.kill(index, &Hit::default());
        } else if result.touched_hazard || is_drowning {
            let damage = dt
                * if result.touched_hazard { HAZARD_DAMAGE_PER_S } else { DROWNING_DAMAGE_PER_S };
            self.hurt(index, &Hit { damage, ..Default::default() });
        }
    }

    fn tread(&mut self, index: usize) {
        let dt = self.tick_s();
        let actor = &mut self.actors[index];
        let running = actor.mover.is_on_ground() && actor.velocity().length() >= AUDIBLE_SPEED;
        actor.next_footstep_in_s = (actor.next_footstep_in_s - dt).max(-dt);
        if running && actor.next_footstep_in_s <= 0.0 {
            actor.next_footstep_in_s += FOOTSTEP_INTERVAL_S;
            let (id, at) = (actor.id(), actor.feet() + Vec3::Y * FOOTSTEP_HEIGHT_M);
            self.sound(Noise::Footstep, at, id, None);
        }
    }

    pub(super) fn hand_out_items(&mut self) {
        let time_s = self.time_s();
        for (item, back_at) in self.items.iter_mut().filter(|(_, back_at)| *back_at <= time_s) {
            let mut living = self.actors.iter_mut().filter(|actor| actor.is_alive());
            if let Some(by) = living.find_map(|actor| item.offer(actor).then(|| actor.id())) {
                *back_at = time_s + f64::from(item.respawn_s);
                self.events.push(Event { time_s, kind: EventKind::Pickup { by, gift: item.gift } });
            }
        }
    }
}
