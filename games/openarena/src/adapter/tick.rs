//! Building a tick message from the game's state.

use glam::Vec3;
use hindbrain_sdk::pb;

use super::{ctf::CARRIER_THREAT, movers::Movers, roster::Roster};
use crate::{
    engine::{
        Engine, contents,
        records::{Entity, Sort},
    },
    game::{
        catalogue::{PLAYER_KIND, items, sounds::Noise, weapons},
        fog::Fog,
        rules::Rules,
        world::{Event, PlayerHistory, World},
    },
};

pub struct TickBuilder<'a> {
    pub engine: Engine,
    pub rules: &'a Rules,
    pub world: &'a World,
    pub roster: &'a Roster,
    pub movers: &'a Movers,
}

impl TickBuilder<'_> {
    /// The answer is applied before the game runs again, so the tick's delay is zero.
    pub fn to_tick(&self) -> pb::Tick {
        let world = self.world;
        let players = world.living().map(|(slot, history)| self.player(slot, history));
        let objects = world.things().filter_map(|(index, it)| self.object(index, it));
        // An entity is large, so a list that grew would spend its time copying.
        let flying =
            world.things().filter(|(_, it)| it.sort == Sort::Missile || it.dropped).count();
        let mut entities = Vec::with_capacity(world.living().count() + flying);
        entities.extend(players);
        entities.extend(objects);
        pb::Tick {
            time_s: world.now_s(),
            entities,
            sounds: world.events.iter().filter_map(|event| self.sound(event)).collect(),
            damage: world.events.iter().filter_map(|event| self.damage(event)).collect(),
            ..Default::default()
        }
    }

    /// Without teams each player is a team by itself, so that it does not dodge its own rockets.
    fn team(&self, slot: usize) -> u32 {
        match self.world.player(slot) {
            Some(player) if self.rules.has_teams => player.team,
            Some(_) => slot as u32 + 1,
            None => 0,
        }
    }

    fn player(&self, slot: usize, history: &PlayerHistory) -> pb::Entity {
        let player = &history.now;
        let carried = self.world.mover_under(player).map(|it| it.velocity_at(player.feet()));
        pb::Entity {
            id: slot as u64,
            life: player.life,
            teleports: history.teleports,
            kind: PLAYER_KIND,
            team: self.team(slot),
            position: point(player.feet()),
            velocity: point(player.velocity + carried.unwrap_or_default()),
            yaw: player.yaw,
            elevation: player.elevation,
            height: player.crouched.then(|| player.height()),
            own: self.roster.has(slot).then(|| self.own_state(history)),
            visibility: player.is_invisible.then_some(0.0),
            // People move as their input arrives, and then the game runs each bot in turn.
            move_order: if player.is_bot { slot as u32 + 1 } else { 0 },
            threat: player.flag.map(|_| CARRIER_THREAT),
            ..Default::default()
        }
    }

    fn own_state(&self, history: &PlayerHistory) -> pb::OwnState {
        let me = &history.now;
        let known = || me.weapons().filter(|&(weapon, _)| weapons::is_known(weapon));
        let mut carried = Vec::with_capacity(known().count());
        carried.extend(known().map(|(weapon, ammo)| pb::CarriedWeapon {
            weapon,
            ammo,
            magazine: None,
        }));
        let raising_s = if me.lowering_weapon { weapons::RAISE_S } else { 0.0 };
        // The game counts a frame off the wait before it looks at the trigger.
        let busy_s = me.weapon_busy_ms as f32 / 1000.0 - self.rules.frame_s;
        pb::OwnState {
            health: Some(me.health as f32),
            armour: me.armour as f32,
            airborne: me.airborne,
            riding: self.world.mover_under(me).and_then(|mover| self.movers.ridden_as(mover)),
            swimming: history.is_swimming,
            submerged: history.is_swimming
                && self.engine.contents(me.eye()) & contents::LIQUID != 0,
            speed_cap: Some(me.top_speed * if history.is_swimming { 0.5 } else { 1.0 }),
            cannot_fire: me.just_spawned,
            weapons: carried,
            in_hand: weapons::is_known(me.weapon).then_some(me.weapon),
            ready_in_s: busy_s.max(0.0) + raising_s,
            ..Default::default()
        }
    }

    /// A missile or a dropped item.
    fn object(&self, index: usize, entity: &Entity) -> Option<pb::Entity> {
        let (kind, team, velocity) = match entity.sort {
            Sort::Missile if entity.in_world => (
                weapons::projectile_kind(entity.weapon)?,
                self.team(entity.owner),
                entity.velocity(self.world.now_ms),
            ),
            Sort::Item if entity.dropped && items::is_available(entity) => {
                (entity.model, 0, Vec3::ZERO)
            }
            _ => return None,
        };
        Some(pb::Entity {
            id: index as u64,
            life: *self.world.generations.get(index)?,
            kind,
            team,
            position: point(entity.position),
            velocity: point(velocity),
            ..Default::default()
        })
    }

    fn sound(&self, event: &Event) -> Option<pb::Sound> {
        let (noise, cause, position, direction) = match *event {
            Event::Noise { slot, noise: Noise::Shot } => {
                let shooter = self.world.player(slot)?;
                (Noise::Shot, slot, shooter.eye(), point(shooter.facing()))
            }
            Event::Noise { slot, noise } => (noise, slot, self.world.player(slot)?.origin, None),
            Event::Impact { owner, weapon, position }
                if weapons::projectile_kind(weapon).is_some() =>
            {
                (Noise::Explosion, owner, position, None)
            }
            _ => return None,
        };
        let can_hear = |&slot: &usize| {
            let listener = self.world.player(slot).filter(|it| it.alive);
            // Its own shots are there for the integration checks.
            slot == cause && noise == Noise::Shot
                || self.team(slot) != self.team(cause)
                    && listener.is_some_and(|it| self.engine.is_in_pvs(it.eye(), position))
        };
        let heard_by: Vec<_> = self.roster.slots().filter(can_hear).map(|it| it as u64).collect();
        (!heard_by.is_empty()).then(|| pb::Sound {
            kind: noise as u32,
            position: point(position),
            cause: Some(cause as u64),
            direction,
            heard_by,
            ..Default::default()
        })
    }

    fn damage(&self, event: &Event) -> Option<pb::Damage> {
        let Event::Hurt { victim, attacker, amount, direction } = *event else { return None };
        if !self.roster.has(victim) && !self.roster.has(attacker) {
            return None;
        }
        Some(pb::Damage {
            victim: victim as u64,
            amount: amount as f32,
            attacker: self.world.player(attacker).map(|_| attacker as u64),
            direction: direction.and_then(point),
            no_direction: direction.is_none(),
            ..Default::default()
        })
    }
}

/// An item spot as it was declared.
#[derive(Clone, Copy)]
pub struct Spot {
    pub kind: u32,
    pub position: Vec3,
}

/// An item that a lift has carried further than this has left its spot.
const IN_ITS_SPOT: f32 = 8.0;

/// `spots` are by entity.
pub fn empty_spots(spots: &[Option<Spot>], world: &World) -> Vec<u32> {
    let is_there = |index: usize, spot: Spot| {
        world.entities.get(index).is_some_and(|item| {
            let is_near = item.position.distance(spot.position) <= IN_ITS_SPOT;
            items::is_available(item) && !item.dropped && is_near
        })
    };
    let empty = (0..spots.len()).filter(|&at| spots[at].is_some_and(|spot| !is_there(at, spot)));
    empty.map(|index| index as u32).collect()
}

/// Fog is nine tenths opaque at this share of its depth, which is as good as wholly.
const FOG_HIDES: f32 = 0.8;

pub fn fog(fog: &Fog) -> pb::Fog {
    let bounds = Some(pb::Aabb { min: point(fog.min), max: point(fog.max) });
    pb::Fog { bounds, depth: FOG_HIDES * fog.depth }
}

fn point(vector: Vec3) -> Option<pb::Vec3> {
    Some(vector.to_array().into())
}
