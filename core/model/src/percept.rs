//! What one bot perceives in one tick: all that its mind ever learns of the world.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{
    Brief, Bulletin, Capsule, EntityId, GiveWay, KindId, OwnBody, Parts, Profile, Relation, Sort,
    SoundClass, Traits,
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Percept {
    pub me: OwnBody,
    /// Geometry did not answer, so an absence here means nothing.
    pub blind: bool,
    /// In order of id.
    pub contacts: Vec<Contact>,
    /// Bodies that it was watching when they died or left.
    pub gone: Vec<EntityId>,
    /// Most important first.
    pub sounds: Vec<Heard>,
    pub hurts: Vec<Hurt>,
    /// Its own hits on bodies that it can see.
    pub hits: Vec<Hit>,
    pub items: Vec<ItemSighting>,
    pub leader_fired: bool,
    /// Of those enemies among the contacts that have any.
    pub traits: Vec<Traits>,
    /// The target that this bot holds an attack token for, of those that limit their attackers.
    pub attack_token: Option<EntityId>,
    pub flank: Option<Flank>,
    /// How near it is to being sure of an enemy that is hard to see, from 0 to 1.
    pub suspicion: f32,
    pub was_woken: bool,
    pub give_way: GiveWay,
    /// The rest of its squad, living or dead. The living are among the contacts.
    pub squad: Vec<EntityId>,
    /// Their news that has just reached it.
    pub bulletins: Vec<Bulletin>,
    pub brief: Brief,
}

/// A bot's own side of a target that several are closing on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Flank {
    /// The yaw from the target to that side.
    pub bearing: f32,
    /// How many they are.
    pub company: u32,
}

impl Percept {
    /// Empties the lists and keeps their memory.
    pub fn clear(&mut self) {
        self.contacts.clear();
        self.gone.clear();
        self.sounds.clear();
        self.hurts.clear();
        self.hits.clear();
        self.items.clear();
        self.traits.clear();
        self.squad.clear();
        self.bulletins.clear();
        self.brief.clear();
        (self.blind, self.leader_fired, self.was_woken) = (false, false, false);
        self.attack_token = None;
        self.flank = None;
        self.suspicion = 0.0;
        self.give_way.must_wait = false;
        self.give_way.trails.clear();
    }

    pub fn traits_of(&self, id: EntityId) -> Option<&Traits> {
        self.traits.iter().find(|traits| traits.id == id)
    }

    pub fn contact(&self, id: EntityId) -> Option<&Contact> {
        self.contacts.iter().find(|contact| contact.id == id)
    }
}

coded_enum! {
    /// How a bot knows of an entity.
    Sense {
        #[default]
        Sight = 1,
        Hearing = 2,
        Radar = 3,
        /// Allies always know where each other are.
        Team = 4,
        /// The game told it.
        Reveal = 5,
    }
}

/// An entity that the bot perceives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Contact {
    pub id: EntityId,
    pub life: u32,
    pub teleports: u32,
    pub kind: KindId,
    pub sort: Sort,
    pub team: u32,
    pub relation: Relation,
    pub shape: Capsule,
    pub velocity: Vec3,
    pub sense: Sense,
    /// The parts with a clear line from the eye. None for an ally, which nobody looks for.
    pub exposed: Parts,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Heard {
    pub class: SoundClass,
    /// Blurred unless the line is clear.
    pub position: Vec3,
    pub clear_line: bool,
    /// A shot fired roughly at the listener, or in an unknown direction. Only with a clear line.
    pub towards_me: bool,
    /// Who made it. Only with a clear line.
    pub source: Option<Contact>,
}

impl Heard {
    /// Whoever it gives away, by the first two rules of hearing: a shot with a clear line, either
    /// near or fired at the bot.
    pub fn shooter(&self, me: &OwnBody, profile: &Profile) -> Option<&Contact> {
        let is_near = || self.position.distance(me.shape.centre()) <= profile.near_radius_m;
        let is_telling = self.class == SoundClass::Shot && (self.towards_me || is_near());
        self.source.as_ref().filter(|_| is_telling)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hurt {
    pub amount: f32,
    /// Towards whoever did it. `None` for the level, an ally or the bot itself.
    pub direction: Option<Vec3>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hit {
    pub victim: EntityId,
    pub amount: f32,
}

/// A look at an item spot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ItemSighting {
    pub spot: u32,
    pub present: bool,
}
