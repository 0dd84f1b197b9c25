//! The two flags of capture the flag, as they really are.

use glam::Vec3;

use super::history::PlayerHistory;
use crate::engine::records::{Entity, Sort};

pub const RED: u32 = 1;
pub const BLUE: u32 = 2;
/// The red flag's item number. The blue one's is next.
pub const RED_FLAG_ITEM: u32 = 34;
/// From a resting item's origin down to the floor.
pub const ITEM_HEIGHT: f32 = 15.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Status {
    #[default]
    Home,
    CarriedBy(usize),
    Dropped,
}

/// Places are on the floor.
#[derive(Clone, Copy, Debug)]
pub struct Flag {
    pub status: Status,
    pub stand: Vec3,
    pub place: Vec3,
    /// Its carrier's slot, or its own index where it lies. `None` at home.
    pub entity: Option<usize>,
}

/// `living` gives each living player with its slot.
pub(super) fn find<'a>(
    team: u32,
    entities: &[Entity],
    mut living: impl Iterator<Item = (usize, &'a PlayerHistory)>,
) -> Option<Flag> {
    let (mut stand, mut dropped) = (None, None);
    for (index, item) in entities.iter().enumerate() {
        if item.sort == Sort::Item && item.model == RED_FLAG_ITEM + team - RED && item.in_world {
            let found = if item.dropped { &mut dropped } else { &mut stand };
            found.get_or_insert((index, item.position - Vec3::Z * ITEM_HEIGHT));
        }
    }
    let (_, stand) = stand?;
    let carrier = living.find(|(_, history)| history.now.flag == Some(team));
    let (status, place, entity) = match (carrier, dropped) {
        (Some((slot, history)), _) => (Status::CarriedBy(slot), history.now.feet(), Some(slot)),
        (None, Some((index, place))) => (Status::Dropped, place, Some(index)),
        (None, None) => (Status::Home, stand, None),
    };
    Some(Flag { status, stand, place, entity })
}
