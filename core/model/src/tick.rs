//! What is in the world at one moment. Only the world service sees this.

use std::{mem, sync::Arc};

use glam::Vec3;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::{
    Capsule, Casualty, EntityId, KindId, Overlay, SoundKind, Time, View, WeaponId, limits,
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tick {
    pub moment: Moment,
    /// In order of id.
    pub entities: Vec<Entity>,
    /// Of those that have any, in order of id.
    pub traits: Vec<Traits>,
    /// The bots among them, in order of id. The senses move those that are asleep to `dormant`.
    pub bots: Vec<OwnBody>,
    pub dormant: Vec<EntityId>,
    /// In order of id. Only if some ability is for allies.
    pub casualties: Vec<Casualty>,
    /// The bots that have a command, in order, each with any entity that it is to fire at.
    pub commanded: Vec<(EntityId, Option<EntityId>)>,
    pub reveals: Vec<Reveal>,
    pub sounds: Vec<Sound>,
    pub damage: Vec<Damage>,
    pub overlay: Arc<Overlay>,
    /// In order.
    pub empty_item_spots: Vec<u32>,
    /// A recording or the inspector wants every bot's [`Insight`](crate::Insight).
    pub is_recorded: bool,
}

impl Tick {
    /// Takes over the events of an earlier tick that will get no answer.
    pub fn absorb(&mut self, skipped: &Self) {
        fn append<T: Clone>(events: &mut Vec<T>, earlier: &[T]) {
            events.extend(earlier.iter().take(limits::EVENTS - events.len()).cloned());
        }
        if !self.moment.starts_afresh_after(&skipped.moment) {
            append(&mut self.sounds, &skipped.sounds);
            append(&mut self.reveals, &skipped.reveals);
            append(&mut self.damage, &skipped.damage);
        }
    }

    #[inline]
    pub fn traits_of(&self, id: EntityId) -> Option<&Traits> {
        self.traits.get(self.traits.binary_search_by_key(&id, |traits| traits.id).ok()?)
    }

    pub fn is_down(&self, id: EntityId) -> bool {
        self.traits_of(id).is_some_and(|traits| traits.is_down)
    }

    /// `None` unless the bot has a command. Then, any entity that it is to fire at.
    #[inline]
    pub fn command_of(&self, bot: EntityId) -> Option<Option<EntityId>> {
        Some(self.commanded[self.commanded.binary_search_by_key(&bot, |it| it.0).ok()?].1)
    }

    pub fn index_of(&self, id: EntityId) -> Option<usize> {
        self.entities.binary_search_by_key(&id, |entity| entity.id).ok()
    }
}

/// When a tick is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Moment {
    pub number: u64,
    pub time: Time,
    pub round: u32,
    /// How long until the answer takes effect.
    pub delay: f32,
}

impl Moment {
    /// Whether nothing remembered from `last` still holds.
    pub fn starts_afresh_after(&self, last: &Self) -> bool {
        self.round != last.round || self.time < last.time
    }
}

coded_enum! {
    /// What sort of thing an entity is.
    Sort {
        #[default]
        Body = 1,
        Projectile = 2,
        Item = 3,
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Entity {
    pub id: EntityId,
    pub life: u32,
    pub teleports: u32,
    pub kind: KindId,
    pub sort: Sort,
    pub team: u32,
    pub shape: Capsule,
    /// `None` until the senses have worked it out, if the game left it out.
    pub velocity: Option<Vec3>,
}

/// What is unusual about an entity. `tick.proto` says what each field means.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Traits {
    pub id: EntityId,
    pub untargetable: bool,
    pub threat: f32,
    pub visibility: f32,
    pub max_attackers: Option<u32>,
    /// From its feet.
    pub aim_point: Option<Vec3>,
    pub move_order: u32,
    pub is_down: bool,
}

impl Default for Traits {
    fn default() -> Self {
        Self {
            id: 0,
            untargetable: false,
            threat: 1.0,
            visibility: 1.0,
            max_attackers: None,
            aim_point: None,
            move_order: 0,
            is_down: false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reveal {
    pub entity: EntityId,
    pub bot: Option<EntityId>,
    pub team: Option<u32>,
}

impl Reveal {
    pub fn is_for(&self, me: &OwnBody) -> bool {
        self.bot.is_none_or(|bot| bot == me.id) && self.team.is_none_or(|team| team == me.team)
    }
}

/// An action that the game may refuse.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Deed {
    #[default]
    Reload,
    Use,
    Game(u32),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub deed: Deed,
    pub attempt: u32,
    pub refused: bool,
}

/// What a bot knows of its own body.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OwnBody {
    pub id: EntityId,
    pub life: u32,
    pub teleports: u32,
    pub kind: KindId,
    pub team: u32,
    pub shape: Capsule,
    pub velocity: Vec3,
    pub view: View,
    pub eye: Vec3,
    /// Right, up and forward of the eye.
    pub muzzle: Vec3,
    pub health: f32,
    pub armour: f32,
    pub airborne: bool,
    pub top_speed: f32,
    pub can_turn: bool,
    pub can_fire: bool,
    pub weapons: SmallVec<[Carried; 4]>,
    pub in_hand: Option<WeaponId>,
    pub ready_in: f32,
    pub charged: Option<f32>,
    pub reloading: bool,
    pub heat: f32,
    pub spread: Option<f32>,
    /// From the view to where the next shot will go.
    pub recoil: Option<View>,
    pub outcomes: Vec<Outcome>,
    /// The mover that it stands on. `velocity` includes that one's.
    pub riding: Option<u32>,
    pub swimming: bool,
    pub submerged: bool,
    pub air_s: Option<f32>,
    pub move_order: u32,
    pub phase: u32,
}

impl OwnBody {
    /// As `clone_from`, but it keeps the memory of its lists.
    pub fn copy_from(&mut self, other: &Self) {
        let (mut weapons, mut outcomes) =
            (mem::take(&mut self.weapons), mem::take(&mut self.outcomes));
        weapons.clone_from(&other.weapons);
        outcomes.clone_from(&other.outcomes);
        *self = Self { weapons, outcomes, ..*other };
    }

    pub fn outcome(&self, deed: Deed) -> Option<Outcome> {
        self.outcomes.iter().copied().find(|outcome| outcome.deed == deed)
    }

    pub fn carried(&self, weapon: WeaponId) -> Option<&Carried> {
        self.weapons.iter().find(|carried| carried.weapon == weapon)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Carried {
    pub weapon: WeaponId,
    /// With those in the magazine. `None` is unlimited.
    pub ammo: Option<u32>,
    /// `None` if it never needs reloading.
    pub magazine: Option<u32>,
}

impl Carried {
    pub fn is_loaded(&self) -> bool {
        self.ammo != Some(0)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sound {
    pub id: u64,
    pub time: Time,
    pub kind: SoundKind,
    pub position: Vec3,
    pub cause: Option<EntityId>,
    pub direction: Option<Vec3>,
    /// In order. Empty for everyone.
    pub heard_by: Vec<EntityId>,
}

impl Sound {
    /// Whether the game lets a bot hear it, range apart.
    pub fn is_for(&self, bot: EntityId) -> bool {
        self.heard_by.is_empty() || self.heard_by.binary_search(&bot).is_ok()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Damage {
    pub id: u64,
    pub time: Time,
    pub victim: EntityId,
    pub amount: f32,
    pub attacker: Option<EntityId>,
    pub direction: Option<Vec3>,
    pub no_direction: bool,
}
