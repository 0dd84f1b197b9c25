//! The world at one tick, in enough detail to set it up again.

use std::{collections::BTreeMap, sync::Arc};

use hindbrain_model::{EntityId, Level, Piece, Tick, View};
use hindbrain_wire::Declared;

pub struct WorldState {
    pub level: Arc<Level>,
    pub pieces: Arc<[Piece]>,
    pub declared: Declared,
    pub tick: Tick,
    /// Of every body, bot or not.
    pub names: BTreeMap<EntityId, String>,
    pub views: BTreeMap<EntityId, View>,
    pub asleep: Vec<EntityId>,
}
