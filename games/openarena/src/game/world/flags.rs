//! The two flags of capture the flag, as they really are.

use glam::Vec3;

use super::history::PlayerHistory;
use crate::engine::records::{Entity, Sort};

pub const RED: u32 = 1;
pub const BLUE: u32 = 2;
/// The red flag's item number. The blue one's is next.
const RED_FLAG_ITEM: u32 = 34;
/// From a resting item's origin down to the floor.
const ITEM_HEIGHT: f32 = 15.0;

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
}

/// `living` gives each living player with its slot.
pub(super) fn find<'a>(
    team: u32,
    entities: &[Entity],
    mut living: impl Iterator<Item = (usize, &'a PlayerHistory)>,
) -> Option<Flag> {
    let (mut stand, mut dropped) = (None, None);
    for item in entities {
        if item.sort == Sort::Item && item.model == RED_FLAG_ITEM + team - RED && item.in_world {
            let found = if item.dropped { &mut dropped } else { &mut stand };
            found.get_or_insert(item.position - Vec3::Z * ITEM_HEIGHT);
        }
    }
    let stand = stand?;
    let carrier = living.find(|(_, history)| history.now.flag == Some(team));
    let (status, place) = match (carrier, dropped) {
        (Some((slot, history)), _) => (Status::CarriedBy(slot), history.now.feet()),
        (None, Some(place)) => (Status::Dropped, place),
        (None, None) => (Status::Home, stand),
    };
    Some(Flag { status, stand, place })
}
