//! Building a tick message from the game's state.

use glam::Vec3;
use hindbrain_sdk::{Controls, pb};

use super::{ctf::CARRIER_THREAT, movers::Movers, roster::Roster};
use crate::{
    engine::{
        Engine, contents,
        records::{Entity, Player, Sort},
    },
    game::{
        catalogue::{MUZZLE_FORWARD, PLAYER_KIND, items, sounds::Noise, weapons},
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
    pub controls: &'a Controls,
}

impl TickBuilder<'_> {
    /// The answer is applied before the game runs again, so the tick's delay is zero.
    pub fn to_tick(&self) -> pb::Tick {
        let world = self.world;
        let players = world.living().map(|(slot, history)| self.player(slot, history));
        let objects =
            world.entities.iter().enumerate().filter_map(|(index, it)| self.object(index, it));
        let objects: Vec<_> = objects.collect();
        // An entity is large, so a list that grew would spend its time copying.
        let mut entities = Vec::with_capacity(world.living().count() + objects.len());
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

    fn has_enemy_bot(&self, slot: usize) -> bool {
        let team = self.team(slot);
        self.roster.slots().any(|bot| self.team(bot) != team)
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
            own: self.roster.has(slot).then(|| self.own_state(slot, history)),
            threat: player.flag.map(|_| CARRIER_THREAT),
            ..Default::default()
        }
    }

    fn own_state(&self, slot: usize, history: &PlayerHistory) -> pb::OwnState {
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
            muzzle: self.muzzle(slot, me).and_then(point),
            weapons: carried,
            in_hand: weapons::is_known(me.weapon).then_some(me.weapon),
            ready_in_s: busy_s.max(0.0) + raising_s,
            ..Default::default()
        }
    }

    /// Where to aim from, at the target as this tick shows it. Without a target it is not worth a
    /// trace.
    ///
    /// The game moves a bot for a frame before it fires. By then it has moved people and the bots
    /// in lower slots too, which for an instant shot is the same as the shooter moving less.
    fn muzzle(&self, slot: usize, me: &Player) -> Option<Vec3> {
        let target = self.controls.intent(slot as u64)?.fire?.target?;
        let moved_first =
            Some(target).filter(|_| weapons::is_instant(me.weapon)).and_then(|target| {
                let history = self.world.players.get(target as usize)?;
                (!history.now.is_bot || target < slot as u64).then(|| history.noticed_velocity())
            });
        let drift = (me.velocity - moved_first.unwrap_or_default()) * self.rules.frame_s;
        let offset = drift + me.facing() * MUZZLE_FORWARD;
        // From inside a wall every line of fire would seem blocked.
        Some(me.eye() + offset * self.engine.clear_share(me.eye(), me.eye() + offset))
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
        // Bots ignore their allies' sounds, except that a follower heeds its leader's shots.
        (noise == Noise::Shot || self.has_enemy_bot(cause)).then(|| pb::Sound {
            kind: noise as u32,
            position: point(position),
            cause: Some(cause as u64),
            direction,
            ..Default::default()
        })
    }

    fn damage(&self, event: &Event) -> Option<pb::Damage> {
        let Event::Hurt { victim, attacker, amount } = *event else { return None };
        if !self.roster.has(victim) && !self.roster.has(attacker) {
            return None;
        }
        let (hurt, source) = (self.world.player(victim)?, self.world.player(attacker));
        let towards = source.and_then(|source| (source.origin - hurt.origin).try_normalize());
        Some(pb::Damage {
            victim: victim as u64,
            amount: amount as f32,
            attacker: source.map(|_| attacker as u64),
            direction: towards.and_then(point),
            ..Default::default()
        })
    }
}

/// `spots` has the kind of each entity that has been declared as one.
pub fn empty_spots(spots: &[Option<u32>], world: &World) -> Vec<u32> {
    let is_there = |index: usize| {
        world.entities.get(index).is_some_and(|item| items::is_available(item) && !item.dropped)
    };
    let empty = (0..spots.len()).filter(|&index| spots[index].is_some() && !is_there(index));
    empty.map(|index| index as u32).collect()
}

fn point(vector: Vec3) -> Option<pb::Vec3> {
    Some(vector.to_array().into())
}
