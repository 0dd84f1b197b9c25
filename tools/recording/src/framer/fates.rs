//! Following every declared bot: who hit it, who killed it, and why it has no intent.

use std::collections::BTreeMap;

use hindbrain_model::{Damage, Entity, EntityId, Moment, Sort, Time, WeaponId};
use hindbrain_proto::{
    recording::v1::{Mind, Sense},
    v1 as pb,
};

use super::{Scene, lower};
use crate::frame::{Absence, Absentee, Attacker, Blow, Death};

/// A hit lasts one tick, which is too short to read.
const BLOWS_S: Time = 1.0;
const MOST_BLOWS: usize = 64;
/// How long a bot that has come straight back is still shown with its death.
const REBORN_S: Time = 1.0;
/// How long a body that has gone, or a bot that has been removed, is remembered.
const MEMORY_S: Time = 30.0;

#[derive(Default)]
pub(super) struct Fates {
    members: BTreeMap<EntityId, Member>,
    bodies: BTreeMap<EntityId, Body>,
    last: Option<Moment>,
}

/// As the last tick that listed it had it.
struct Body {
    entity: Entity,
    in_hand: Option<WeaponId>,
    listed_at: Time,
}

#[derive(Default)]
struct Member {
    name: String,
    team: Option<u32>,
    is_removed: bool,
    /// Its body and its health, if it was up in the last tick.
    living: Option<(Entity, f32)>,
    absence: Option<(Absence, Time)>,
    death: Option<Death>,
    blows: Vec<Blow>,
    /// In this life: which life of each other body it last perceived, and when.
    perceived: BTreeMap<EntityId, (u32, Time)>,
}

impl Fates {
    pub fn declare(&mut self, declarations: &pb::Declarations) {
        for id in &declarations.removed_bots {
            self.members.entry(*id).and_modify(|member| member.is_removed = true);
        }
        for bot in &declarations.bots {
            let member = self.members.entry(bot.id).or_default();
            member.is_removed = false;
            member.name = if bot.name.is_empty() { bot.id.to_string() } else { bot.name.clone() };
        }
    }

    /// Takes in a tick, and gives the lives that ended in it.
    pub fn follow(&mut self, scene: Scene) -> Vec<Death> {
        let (tick, now) = (scene.tick, scene.tick.moment.time);
        if self.last.is_some_and(|last| tick.moment.starts_afresh_after(&last)) {
            self.bodies.clear();
            self.members.retain(|_, member| !member.is_removed);
            for member in self.members.values_mut() {
                let name = std::mem::take(&mut member.name);
                *member = Member { name, team: member.team, ..Member::default() };
            }
        }
        self.bodies.retain(|_, body| now - body.listed_at < MEMORY_S);
        // A body that is back in a new life in this tick dealt its hits in the old one.
        self.note_bodies(scene, |old, new| old.life == new.life);
        let mut hits: Vec<_> = tick.damage.iter().collect();
        hits.sort_by(|a, b| a.time.total_cmp(&b.time));
        for hit in hits {
            let Some(blow) = self.blow(scene, hit) else { continue };
            self.members.entry(hit.victim).and_modify(|member| member.blows.push(blow));
        }
        self.note_bodies(scene, |_, _| true);
        self.members.retain(|_, member| {
            !member.is_removed || member.absence.is_none_or(|(_, since)| now - since < MEMORY_S)
        });
        self.last = Some(tick.moment);
        self.members.iter_mut().filter_map(|(&id, member)| member.follow(scene, id)).collect()
    }

    fn note_bodies(&mut self, scene: Scene, replaces: fn(&Entity, &Entity) -> bool) {
        for entity in scene.tick.entities.iter().filter(|entity| entity.sort == Sort::Body) {
            if self.bodies.get(&entity.id).is_none_or(|old| replaces(&old.entity, entity)) {
                let in_hand = scene.own_body(entity.id).and_then(|me| me.in_hand);
                let listed_at = scene.tick.moment.time;
                self.bodies.insert(entity.id, Body { entity: *entity, in_hand, listed_at });
            }
        }
    }

    /// `None` unless the victim is a bot.
    fn blow(&self, scene: Scene, hit: &Damage) -> Option<Blow> {
        let victim = self.members.get(&hit.victim)?;
        let body = hit.attacker.and_then(|id| self.bodies.get(&id));
        let attacker = |id: EntityId| {
            let perceived = victim.perceived.get(&id);
            let perceived_at = perceived
                .filter(|(life, _)| body.is_none_or(|body| body.entity.life == *life))
                .map(|&(_, when)| when);
            let relation = match victim.team.zip(body) {
                _ if id == hit.victim => "itself".to_owned(),
                Some((team, body)) => lower(scene.rules().relation(team, body.entity.team)),
                None => "enemy".to_owned(),
            };
            Attacker {
                id: id.to_string(),
                name: self.members.get(&id).map_or_else(|| scene.name_of(id), |it| it.name.clone()),
                at: body.map(|body| body.entity.shape.feet),
                relation,
                perceived_at,
                was_perceived: self.last.is_some_and(|last| perceived_at == Some(last.time)),
            }
        };
        // The core has no use for a hit's weapon, so only the message has it.
        let mut sent = scene.messages.iter().flat_map(|message| &message.damage);
        let same = sent.rfind(|it| {
            (it.id, it.victim, it.attacker, it.amount)
                == (hit.id, hit.victim, hit.attacker, hit.amount)
        });
        let weapon = same.and_then(|it| it.weapon).or(body.and_then(|body| body.in_hand));
        Some(Blow {
            t: scene.tick.moment.time,
            amount: hit.amount,
            attacker: hit.attacker.map(attacker),
            weapon: scene.weapon_name(weapon).filter(|name| !name.is_empty()),
            has_flown: weapon
                .and_then(|id| scene.rules().weapons.get(&id))
                .is_some_and(|it| it.projectile_speed > 0.0),
        })
    }

    /// Call it after [`Self::follow`], for each bot that has an intent.
    pub fn note_percept(&mut self, bot: EntityId, mind: &Mind, now: Time) {
        let Some(member) = self.members.get_mut(&bot) else { return };
        let contacts = mind.contacts.iter().zip(mind.senses());
        let others = contacts.filter(|(_, sense)| *sense != Sense::Team).map(|(&id, _)| id);
        for id in others.chain(mind.sounds.iter().filter_map(|sound| sound.source)) {
            member.perceived.extend(self.bodies.get(&id).map(|it| (id, (it.entity.life, now))));
        }
    }

    /// A living bot's recent hits, and its last death if that is as recent.
    pub fn lately(&self, bot: EntityId, now: Time) -> (Vec<Blow>, Option<Death>) {
        self.members.get(&bot).map_or_else(Default::default, |member| {
            (member.blows.clone(), member.death.clone().filter(|death| now - death.t < REBORN_S))
        })
    }

    pub fn absentees(&self) -> Vec<Absentee> {
        let absentee = |(id, member): (&EntityId, &Member)| {
            let (status, since) = member.absence?;
            let death = member.death.clone().filter(|_| member.living.is_none());
            let (id, name) = (id.to_string(), member.name.clone());
            Some(Absentee { id, name, team: member.team, status, since, death })
        };
        self.members.iter().filter_map(absentee).collect()
    }
}

impl Member {
    fn follow(&mut self, scene: Scene, id: EntityId) -> Option<Death> {
        let (tick, now) = (scene.tick, scene.tick.moment.time);
        let listed = tick.index_of(id).map(|at| tick.entities[at]).filter(|_| !self.is_removed);
        let body = listed.filter(|_| !tick.is_down(id));
        self.team = listed.map(|entity| entity.team).or(self.team);

        let ended = self.living.filter(|(was, _)| body.is_none_or(|it| it.life != was.life));
        let death = ended.and_then(|(was, health)| {
            // A game may go on listing a body for a moment after the hit that kills it.
            let blow = self.blows.pop().filter(|blow| blow.t == now || health <= 0.0);
            let death = Death { bot: id.to_string(), t: now, at: was.shape.feet, blow };
            (death.blow.is_some() || !self.is_removed).then_some(death)
        });
        if ended.is_some() {
            self.death.clone_from(&death);
            self.blows.clear();
            self.perceived.clear();
        }
        self.blows.retain(|blow| body.is_some() && now - blow.t < BLOWS_S);
        self.blows.drain(..self.blows.len().saturating_sub(MOST_BLOWS));
        self.living = body.map(|it| (it, scene.own_body(id).map_or(1.0, |me| me.health)));

        let absence = match &self.death {
            _ if scene.has_intent(id) => None,
            _ if self.is_removed => Some(Absence::Removed),
            _ if scene.intents.dormant.binary_search(&id).is_ok() => Some(Absence::Asleep),
            _ if body.is_some() => Some(Absence::Piloted),
            _ if listed.is_some() => Some(Absence::Down),
            Some(Death { blow: Some(_), .. }) => Some(Absence::Dead),
            Some(_) => Some(Absence::Gone),
            None => Some(Absence::NotSpawned),
        };
        if self.absence.map(|(status, _)| status) != absence {
            self.absence = absence.map(|status| (status, now));
        }
        death
    }
}
