//! Which doors are open and which lifts are away.

use glam::Vec3;
use hindbrain_level::{Door, Link, Passage, QUAKE_METRES_PER_UNIT};
use hindbrain_sdk::pb;

use crate::{engine::records::Entity, game::world::World};

/// A mover this near to where it rests has not left.
const SLACK: f32 = 16.0;
/// Bots see through the whole of an open door, so a moving one must be nearly out of the way.
const OPEN_SHARE: f32 = 0.85;

pub struct Movers {
    doors: Vec<Tracked>,
    lifts: Vec<Tracked>,
}

/// A door or link of the level, and the entity that it is.
struct Tracked {
    id: u32,
    entity: usize,
    rests_at: Vec3,
}

impl Movers {
    pub fn new(doors: &[Door], links: &[Link], world: &World) -> Self {
        let door = |door: &Door| {
            let (entity, _) =
                world.movers_at_rest.iter().find(|(_, mover)| mover.model == door.id)?;
            let rests_at = from_metres(door.bounds.min.midpoint(door.bounds.max));
            Some(Tracked { id: door.id, entity: *entity, rests_at })
        };
        let lift = |link: &Link| {
            let Passage::Lift { from, .. } = link.passage else { return None };
            let (entity, mover) = world.movers_at_rest.iter().find(|(_, mover)| {
                (from_metres(from) - mover.middle).abs().cmple(mover.size / 2.0).all()
            })?;
            Some(Tracked { id: link.id, entity: *entity, rests_at: mover.middle })
        };
        Self {
            doors: doors.iter().filter_map(door).collect(),
            lifts: links.iter().filter_map(lift).collect(),
        }
    }

    pub fn overlay(&self, world: &World) -> pb::Overlay {
        let ids = |movers: &[Tracked], is_away: fn(Vec3, &Entity) -> bool| {
            let away = movers.iter().filter(|mover| {
                let entity = world.entities.get(mover.entity);
                entity.is_some_and(|now| is_away((now.middle - mover.rests_at).abs(), now))
            });
            away.map(|mover| mover.id).collect()
        };
        pb::Overlay {
            open_doors: ids(&self.doors, |moved, door| {
                let has_stopped_open = door.is_still && moved.max_element() > SLACK;
                has_stopped_open || moved.cmpgt(door.size * OPEN_SHARE).any()
            }),
            busy_links: ids(&self.lifts, |moved, _| moved.z > SLACK),
            ..Default::default()
        }
    }
}

fn from_metres(point: Vec3) -> Vec3 {
    Vec3::new(point.x, -point.z, point.y) / QUAKE_METRES_PER_UNIT
}
