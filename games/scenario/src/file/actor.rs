//! The `[[actor]]` tables and their scripts.

use std::{collections::BTreeMap, num::NonZeroU32, sync::Arc};

use hindbrain_arena::{Stance, Weapon};
use hindbrain_sdk::pb;
use serde::Deserialize;
use toml::Spanned;

use crate::{
    Named,
    direction::{CommandEntry, QueryEntry},
    values::{
        AreaRadius, Armour, Block, Health, Height, Length, Place, Point, Radius, Rise, Share,
        Speed, Threat, Time, Visibility, WorkTime,
    },
};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ActorEntry {
    pub name: Spanned<Arc<str>>,
    pub team: String,
    pub at: Point,
    pub look_at: Option<Point>,
    pub radius: Option<Radius>,
    pub height: Option<Height>,
    pub run_speed: Option<Speed>,
    pub step_height: Option<Rise>,
    pub jump_height: Option<Rise>,
    pub double_jump_height: Option<Rise>,
    pub health: Option<Health>,
    pub armour: Option<Armour>,
    #[serde(default)]
    pub floating: bool,
    pub weapons: Option<Spanned<Vec<Weapon>>>,
    pub ammo: Option<Spanned<BTreeMap<Weapon, u32>>>,
    pub magazine: Option<Spanned<BTreeMap<Weapon, u32>>>,
    #[serde(default)]
    pub stances: bool,
    #[serde(default)]
    pub untargetable: bool,
    pub threat: Option<Threat>,
    pub visibility: Option<Visibility>,
    pub max_attackers: Option<NonZeroU32>,
    pub aim_point: Option<Point>,
    pub joins_at: Option<Time>,
    pub respawn: Option<Respawn>,
    pub revivable_s: Option<Time>,
    pub summoned_by: Option<Spanned<String>>,
    pub abilities: Option<Spanned<Vec<String>>>,
    #[serde(default)]
    pub phases: Vec<Share>,
    #[serde(default)]
    pub script: Vec<Spanned<Step>>,

    pub profile: Option<Spanned<String>>,
    pub reaction_s: Option<Spanned<f32>>,
    pub tuning: Option<Spanned<pb::Profile>>,
    pub mind: Option<String>,
    pub order: Option<Spanned<TaskEntry>>,
    pub engagement: Option<Named<pb::Engagement>>,
    pub leash: Option<Length>,
    pub bounds: Option<Block>,
    pub facing: Option<Point>,
    pub arrival_radius: Option<Length>,
    #[serde(default)]
    pub stuck_weapon: bool,
    pub squad: Option<u32>,
    pub refuse: Option<RefuseEntry>,
    #[serde(default)]
    pub dormant: bool,
    pub wake_radius: Option<Length>,
    #[serde(default)]
    pub piloted: bool,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct RefuseEntry {
    pub reloads: u32,
    pub uses: u32,
    pub actions: u32,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Respawn {
    pub after_s: Time,
    pub at: Option<Point>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum TaskEntry {
    Idle,
    Hold,
    Roam,
    Patrol(Vec<Point>),
    GoTo(Point),
    Follow(String),
    Defend {
        centre: Point,
        radius: AreaRadius,
        height: Option<AreaRadius>,
    },
    Interact {
        point: Point,
        seconds: WorkTime,
        action: Option<String>,
        #[serde(default)]
        restarts: bool,
        reach: Option<AreaRadius>,
        entity: Option<String>,
    },
    Attack {
        entity: String,
        last_known: Option<Point>,
    },
}

/// Who is told where an actor is, and for how long.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct RevealEntry {
    pub bot: Option<String>,
    pub team: Option<String>,
    pub for_s: Option<Time>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Step {
    pub t: Time,

    pub teleport_to: Option<Point>,
    pub health: Option<Health>,
    #[serde(default)]
    pub die: bool,
    #[serde(default)]
    pub leave: bool,
    pub untargetable: Option<bool>,
    pub threat: Option<Threat>,
    pub visibility: Option<Visibility>,
    pub reveal: Option<RevealEntry>,

    pub order: Option<TaskEntry>,
    pub engagement: Option<Named<pb::Engagement>>,
    #[serde(default)]
    pub dormant: bool,
    pub piloted: Option<bool>,
    pub profile: Option<Spanned<String>>,

    pub walk_to: Option<Point>,
    pub speed: Option<Speed>,
    #[serde(default)]
    pub quiet: bool,
    pub look_at: Option<Place>,
    pub shoot_at: Option<Place>,
    pub fire_for: Option<Time>,
    pub stance: Option<Stance>,
    pub command: Option<CommandEntry>,
    pub query: Option<QueryEntry>,
    pub phase: Option<u32>,
}

impl ActorEntry {
    /// A key that it has and that only a bot may have.
    pub fn key_for_bots(&self) -> Option<&'static str> {
        first_given([
            ("reaction_s", self.reaction_s.is_some()),
            ("tuning", self.tuning.is_some()),
            ("mind", self.mind.is_some()),
            ("order", self.order.is_some()),
            ("engagement", self.engagement.is_some()),
            ("leash", self.leash.is_some()),
            ("bounds", self.bounds.is_some()),
            ("facing", self.facing.is_some()),
            ("arrival_radius", self.arrival_radius.is_some()),
            ("stuck_weapon", self.stuck_weapon),
            ("squad", self.squad.is_some()),
            ("refuse", self.refuse.is_some()),
            ("dormant", self.dormant),
            ("wake_radius", self.wake_radius.is_some()),
            ("piloted", self.piloted),
            ("abilities", self.abilities.is_some()),
            ("phases", !self.phases.is_empty()),
        ])
    }
}

impl Step {
    /// A key that it has and that only a bot's step may have.
    pub fn key_for_bots(&self) -> Option<&'static str> {
        first_given([
            ("order", self.order.is_some()),
            ("profile", self.profile.is_some()),
            ("piloted", self.piloted.is_some()),
            ("command", self.command.is_some()),
            ("phase", self.phase.is_some()),
        ])
    }

    /// A key that it has and that would do a bot's deciding for it.
    pub fn key_for_puppets(&self) -> Option<&'static str> {
        first_given([
            ("walk_to", self.walk_to.is_some()),
            ("look_at", self.look_at.is_some()),
            ("shoot_at", self.shoot_at.is_some()),
            ("fire_for", self.fire_for.is_some()),
            ("stance", self.stance.is_some()),
        ])
    }
}

fn first_given<const N: usize>(keys: [(&'static str, bool); N]) -> Option<&'static str> {
    keys.into_iter().find(|&(_, given)| given).map(|(key, _)| key)
}
