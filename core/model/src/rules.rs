//! What a game has declared about its bodies, weapons, items, sounds and teams.
//! `declarations.proto` says what each field means.

use std::{collections::BTreeMap, sync::Arc};

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{
    Ability, AbilityId, Command, CommandId, EntityId, GameQuery, KindId, Order, Profile, Weapon,
    WeaponId,
};

/// What every bot in a match knows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Rules {
    pub seed: u64,
    pub gravity: f32,
    pub tick_hz: f32,
    pub lockstep: bool,
    pub free_for_all: bool,
    pub friendly_fire: bool,
    pub route_corners: u32,
    /// How long a body moves under an intent before its shot leaves.
    pub fire_delay: f32,
    pub kinds: BTreeMap<KindId, Kind>,
    pub weapons: BTreeMap<WeaponId, Weapon>,
    pub sounds: BTreeMap<u32, SoundKind>,
    /// Keyed by the lower team, then the higher.
    pub relations: BTreeMap<(u32, u32), Relation>,
    /// In order of id.
    pub item_spots: Vec<ItemSpot>,
    pub actions: BTreeMap<u32, GameAction>,
    /// Each is among the actions too.
    pub abilities: BTreeMap<AbilityId, Ability>,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            seed: 0,
            gravity: 20.0,
            tick_hz: 20.0,
            lockstep: false,
            free_for_all: false,
            friendly_fire: true,
            route_corners: 0,
            fire_delay: 0.0,
            kinds: BTreeMap::from([(
                0,
                Kind { name: String::new(), nature: Nature::Body(Body::default()) },
            )]),
            weapons: BTreeMap::new(),
            sounds: BTreeMap::from([(0, SoundKind { class: SoundClass::Shot, range: 100.0 })]),
            relations: BTreeMap::new(),
            item_spots: Vec::new(),
            actions: BTreeMap::new(),
            abilities: BTreeMap::new(),
        }
    }
}

impl Rules {
    /// Three ticks, and never less than it takes for a hiccup not to stop the bots.
    pub fn intent_lifetime_s(&self) -> f32 {
        (3.0 / self.tick_hz).max(0.25)
    }

    #[inline]
    pub fn relation(&self, team: u32, other: u32) -> Relation {
        if self.free_for_all {
            return Relation::Enemy;
        }
        let usual = if team == other { Relation::Ally } else { Relation::Enemy };
        self.relations.get(&(team.min(other), team.max(other))).copied().unwrap_or(usual)
    }

    pub fn body(&self, kind: KindId) -> Option<&Body> {
        match &self.kinds.get(&kind)?.nature {
            Nature::Body(body) => Some(body),
            _ => None,
        }
    }

    pub fn item(&self, kind: KindId) -> Option<&Item> {
        match &self.kinds.get(&kind)?.nature {
            Nature::Item(item) => Some(item),
            _ => None,
        }
    }

    /// The weapon that fires this kind of projectile.
    pub fn launcher(&self, kind: KindId) -> Option<&Weapon> {
        match &self.kinds.get(&kind)?.nature {
            Nature::Projectile(weapon) => self.weapons.get(weapon),
            _ => None,
        }
    }

    /// How each kind of body gets about.
    pub fn walkers(&self) -> Vec<(KindId, Walker)> {
        self.kinds.keys().filter_map(|&kind| Some((kind, self.body(kind)?.walker))).collect()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Kind {
    pub name: String,
    pub nature: Nature,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Nature {
    Body(Body),
    Projectile(WeaponId),
    Item(Item),
}

/// Everything that a navmesh and its links depend on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Walker {
    pub radius: f32,
    pub height: f32,
    pub run_speed: f32,
    pub acceleration: f32,
    pub air_acceleration: f32,
    pub step_height: f32,
    pub max_slope: f32,
    pub jump_height: f32,
    pub double_jump_height: f32,
    pub max_drop: f32,
    pub gravity: f32,
    pub crouch_height: Option<f32>,
    pub swim_speed: f32,
    pub breath_s: f32,
    pub climb_out: f32,
}

impl Default for Walker {
    fn default() -> Self {
        Self {
            radius: 0.4,
            height: 1.8,
            run_speed: 6.0,
            acceleration: 40.0,
            air_acceleration: 8.0,
            step_height: 0.6,
            max_slope: 0.8,
            jump_height: 1.1,
            double_jump_height: 0.0,
            max_drop: 6.0,
            gravity: 20.0,
            crouch_height: None,
            swim_speed: 3.0,
            breath_s: 12.0,
            climb_out: 0.6,
        }
    }
}

impl Walker {
    /// How far under the surface a swimmer's feet are.
    pub fn draught(&self) -> f32 {
        0.65 * self.height
    }

    pub fn jump_speed(&self) -> f32 {
        (2.0 * self.gravity * self.jump_height).sqrt()
    }

    pub fn double_jump_speed(&self) -> f32 {
        (2.0 * self.gravity * self.double_jump_height).sqrt()
    }

    /// The upward part of the normal of the steepest ground that it walks on.
    pub fn least_upward(&self) -> f32 {
        libm::cosf(self.max_slope) - 1e-4
    }

    /// That ground's rise in a metre.
    pub fn steepest_rise(&self) -> f32 {
        libm::tanf(self.max_slope) + 1e-3
    }

    /// How much it can climb in a stride of this length, by a step or by a slope.
    pub fn most_rise(&self, stride: f32) -> f32 {
        self.step_height.max(stride * self.steepest_rise())
    }

    /// How long a body that is rising at `rise` takes to come down to `height` above where it is.
    /// `None` if it never gets that high.
    pub fn time_to_land(&self, rise: f32, height: f32) -> Option<f32> {
        let squared = rise * rise - 2.0 * self.gravity * height;
        (squared >= 0.0).then(|| (rise + squared.sqrt()) / self.gravity).filter(|&time| time > 0.0)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Body {
    pub walker: Walker,
    pub eye_height: f32,
    /// Right, up and forward of the eye.
    pub muzzle: Vec3,
    pub full_health: f32,
    pub sprint_speed: Option<f32>,
}

impl Default for Body {
    fn default() -> Self {
        let walker = Walker::default();
        Self {
            walker,
            eye_height: 0.9 * walker.height,
            muzzle: Vec3::ZERO,
            full_health: 100.0,
            sprint_speed: None,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Item {
    pub health: f32,
    pub armour: f32,
    pub up_to: Option<f32>,
    pub weapon: Option<WeaponId>,
    pub gives_weapon: bool,
    pub ammo: u32,
    pub bonus: f32,
    pub respawn_s: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ItemSpot {
    pub id: u32,
    pub kind: KindId,
    pub position: Vec3,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameAction {
    pub name: String,
    pub range: f32,
    pub cooldown_s: f32,
}

coded_enum! {
    /// What a sound tells a listener.
    SoundClass {
        #[default]
        Shot = 1,
        Body = 2,
        Impact = 3,
        /// A teammate's word of where an enemy was.
        Callout = 100,
        /// Not a sound, but looked into like one: something half seen.
        Glimpse = 101,
        /// A grenade bouncing, or a teammate's warning of one.
        Grenade = 102,
    }
}

impl SoundClass {
    /// The higher, the more it matters.
    pub fn rank(self) -> u8 {
        match self {
            Self::Impact => 0,
            Self::Body => 1,
            Self::Callout | Self::Glimpse => 2,
            Self::Shot => 3,
            Self::Grenade => 4,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SoundKind {
    pub class: SoundClass,
    pub range: f32,
}

coded_enum! {
    /// How a bot regards another entity.
    Relation {
        Ally = 1,
        #[default]
        Neutral = 2,
        Enemy = 3,
    }
}

/// What the game has said about one bot.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct BotSpec {
    pub id: EntityId,
    pub name: String,
    /// Empty for the stock mind.
    pub mind: String,
    /// Shared, so that the bots of every match keep one copy in the cache.
    pub profile: Arc<Profile>,
    pub order: Order,
    /// 0 if the game has declared none.
    pub squad: u32,
    pub abilities: Vec<AbilityId>,
}

/// What one set of declarations changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Changes {
    pub rules: Option<Arc<Rules>>,
    /// Removed before `bots` are added.
    pub removed: Vec<EntityId>,
    pub bots: Vec<BotSpec>,
    /// All the pieces, if any has changed. Brain learns of them from the overlay.
    #[serde(skip)]
    pub pieces: Option<Vec<crate::Piece>>,
    #[serde(skip)]
    pub requests: Requests,
}

impl Changes {
    pub fn concerns_minds(&self) -> bool {
        self.rules.is_some() || !self.removed.is_empty() || !self.bots.is_empty()
    }
}

/// What the game has asked for once, and is owed an outcome of.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Requests {
    pub cancelled: Vec<CommandId>,
    pub commands: Vec<Command>,
    pub queries: Vec<GameQuery>,
}
