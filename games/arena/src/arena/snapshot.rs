//! Building a tick message from the match's state.

use glam::Vec3;
use hindbrain_sdk::pb;

use super::{Arena, FIRST_PROJECTILE_ID, declare::Noise};
use crate::{Actor, ActorId, Weapon};

impl Arena {
    /// The present state, with the sounds and damage of the last advance. Numbers start at 1.
    pub fn tick(&self) -> pb::Tick {
        let (now, convention) = (self.time_s(), self.stage.convention);
        let living = self.actors.iter().filter(|actor| actor.is_alive() || actor.is_down(now));
        let visible = self.projectiles.iter().filter(|shell| shell.weapon.stats().visible);
        let shells = visible.map(|shell| pb::Entity {
            id: FIRST_PROJECTILE_ID + shell.shot,
            kind: shell.weapon.shell_kind(),
            team: shell.team,
            position: Some(convention.vector(shell.position)),
            velocity: Some(convention.vector(shell.velocity)),
            ..Default::default()
        });
        let mut entities = Vec::with_capacity(self.actors.len() + self.projectiles.len());
        entities.extend(living.map(|actor| self.entity(actor)).chain(shells));
        let taken = (0..).zip(&self.items).filter(|(_, (_, back_at))| *back_at > now);
        pb::Tick {
            number: self.ticks + 1,
            time_s: now,
            delay_s: self.delay_ticks as f32 / self.tick_hz,
            entities,
            sounds: self.sounds.clone(),
            damage: self.damage.clone(),
            reveals: self.reveals.clone(),
            marks: self.marks.clone(),
            overlay: self.fixtures.overlay(),
            empty_item_spots: taken.map(|(id, _)| id).collect(),
            ..Default::default()
        }
    }

    pub(super) fn sound(&mut self, noise: Noise, at: Vec3, cause: ActorId, aim: Option<Vec3>) {
        let convention = self.stage.convention;
        self.sounds.push(pb::Sound {
            kind: noise as u32,
            position: Some(convention.vector(at)),
            cause: Some(cause),
            direction: aim.map(|aim| convention.direction(aim)),
            ..Default::default()
        });
    }

    fn entity(&self, actor: &Actor) -> pb::Entity {
        let convention = self.stage.convention;
        let is_bot = actor.spec.bot.is_some();
        // A bot's size is in its kind; everyone else has the standard kind.
        let (usual, hull) = (if is_bot { &actor.physics } else { &self.physics }, actor.hull());
        let odd = |size: f32, usual: f32| (size != usual).then(|| convention.length(size));
        let presence = actor.spec.presence;
        pb::Entity {
            id: actor.id(),
            life: actor.life,
            teleports: actor.teleports,
            kind: actor.kind,
            team: actor.spec.team,
            position: Some(convention.vector(actor.feet())),
            velocity: Some(convention.vector(if actor.is_alive() {
                actor.velocity()
            } else {
                Vec3::ZERO
            })),
            yaw: convention.yaw(actor.view.yaw),
            elevation: actor.view.elevation,
            radius: odd(hull.radius, usual.radius),
            height: odd(hull.height, usual.height),
            own: is_bot.then(|| pb::OwnState {
                riding: actor.mover.riding().map(|index| self.fixtures.platforms[index].id),
                ..own_state(actor)
            }),
            untargetable: presence.untargetable,
            threat: presence.threat,
            visibility: presence.visibility,
            max_attackers: presence.max_attackers,
            aim_point: actor.aim_point().map(|point| convention.vector(point)),
            move_order: 0,
            health_share: Some(actor.health / actor.spec.full_health())
                .filter(|&it| !is_bot && it < 1.0),
            down: !actor.is_alive(),
        }
    }
}

fn own_state(actor: &Actor) -> pb::OwnState {
    let inventory = &actor.inventory;
    let carried = inventory.carried.iter();
    let charges = |weapon: &Weapon| weapon.stats().trigger == pb::TriggerKind::Charge;
    let (inaccuracy, usual_spread) =
        (inventory.inaccuracy(), inventory.in_hand().map_or(0.0, |it| it.stats().spread));
    pb::OwnState {
        health: Some(actor.health).filter(|&health| health != actor.spec.full_health()),
        armour: actor.armour,
        airborne: actor.is_airborne(),
        swimming: actor.mover.is_swimming(),
        submerged: actor.mover.submerged_s.is_some(),
        weapons: carried
            .map(|carried| pb::CarriedWeapon {
                weapon: carried.weapon.id(),
                ammo: carried.ammo,
                magazine: carried.magazine,
            })
            .collect(),
        in_hand: inventory.in_hand().map(Weapon::id),
        ready_in_s: inventory.ready_in_s(),
        charged_s: inventory.in_hand().filter(charges).map(|_| inventory.charged_s),
        piloted: actor.piloted,
        reloading: inventory.is_reloading(),
        heat: inventory.heat().unwrap_or(0.0),
        spread: Some(inaccuracy.spread).filter(|&spread| spread != usual_spread),
        recoil_elevation: inaccuracy.recoil,
        outcomes: actor.attempts.outcomes(),
        phase: if actor.spec.abilities.is_empty() { 0 } else { actor.phase },
        ..Default::default()
    }
}
