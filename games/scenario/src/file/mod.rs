//! The keys of a scenario file.

mod ability;
pub mod actor;
pub mod fixtures;
pub mod level;
pub mod movers;

use hindbrain_arena::GameAction;
use hindbrain_sdk::pb;
use serde::Deserialize;
use toml::Spanned;

use self::{
    ability::AbilityEntry,
    actor::ActorEntry,
    fixtures::{BlockedEntry, DoorEntry, ItemEntry, LinkEntry, SmokeEntry},
    level::{LevelEntry, PieceEntry},
    movers::MoverEntry,
};
use crate::{
    Named,
    direction::DirectorEntry,
    expect::ExpectEntry,
    values::{DelayMs, Duration, Length, TickRate, Time, WorkTime},
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ScenarioFile {
    /// Only for people to read.
    #[serde(default, rename = "description")]
    _description: String,
    pub seconds: Duration,
    pub tick_hz: Option<TickRate>,
    pub delay_ms: Option<DelayMs>,
    pub seed: Option<u64>,
    pub level: Spanned<LevelEntry>,
    #[serde(default)]
    pub smoke: Vec<SmokeEntry>,
    #[serde(default)]
    pub door: Vec<Spanned<DoorEntry>>,
    #[serde(default)]
    pub blocked: Vec<Spanned<BlockedEntry>>,
    #[serde(default)]
    pub link: Vec<Spanned<LinkEntry>>,
    #[serde(default)]
    pub mover: Vec<Spanned<MoverEntry>>,
    #[serde(default)]
    pub piece: Vec<Spanned<PieceEntry>>,
    #[serde(default)]
    pub item: Vec<Spanned<ItemEntry>>,
    #[serde(default)]
    pub profile: Vec<Spanned<pb::Profile>>,
    #[serde(default)]
    pub relation: Vec<RelationEntry>,
    #[serde(default)]
    pub action: Vec<Spanned<ActionEntry>>,
    #[serde(default)]
    pub ability: Vec<Spanned<AbilityEntry>>,
    pub director: Option<Spanned<DirectorEntry>>,
    #[serde(default)]
    pub actor: Vec<Spanned<ActorEntry>>,
    #[serde(default)]
    pub expect: Vec<Spanned<ExpectEntry>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct RelationEntry {
    pub teams: Spanned<Vec<String>>,
    pub relation: Named<pb::Relation>,
    pub t: Option<Time>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ActionEntry {
    name: String,
    range: Option<Length>,
    cooldown_s: Option<WorkTime>,
}

impl From<ActionEntry> for GameAction {
    fn from(entry: ActionEntry) -> Self {
        Self {
            name: entry.name,
            range: entry.range.map_or(1.5, |range| range.0),
            cooldown_s: entry.cooldown_s.map_or(1.0, |time| time.0),
            ability: None,
        }
    }
}
