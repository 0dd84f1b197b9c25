//! Working out what happened from how players and entities have changed.

use glam::Vec3;

use super::history::PlayerHistory;
use crate::{
    engine::records::{Entity, Player, Sort},
    game::catalogue::sounds::Noise,
};

const OBITUARY: i32 = 60;
const MISSILE_IMPACTS: std::ops::RangeInclusive<i32> = 50..=52;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    Noise {
        slot: usize,
        noise: Noise,
    },
    /// A missile has ended its flight.
    Impact {
        owner: usize,
        weapon: u32,
        position: Vec3,
    },
    /// An attacker that is not a player's slot means damage from the map.
    Hurt {
        victim: usize,
        attacker: usize,
        amount: i32,
        /// Where the victim's screen says that it came from, if it says.
        direction: Option<Vec3>,
    },
    Death {
        victim: usize,
        killer: usize,
        cause: i32,
    },
}

pub fn of_player(slot: usize, history: &PlayerHistory, events: &mut Vec<Event>) {
    let (before, now) = (&history.before, &history.now);
    if now.alive && !history.is_continuous() {
        events.push(Event::Noise { slot, noise: Noise::Teleport });
    }
    if !before.alive || now.spectating || before.life != now.life {
        return;
    }
    // The ring holds only the last two.
    let ring = (before.event_count.max(now.event_count - 2)..now.event_count)
        .map(|count| now.event_ring[count as usize & 1]);
    let outside = (now.outside_event != before.outside_event).then_some(now.outside_event);
    let noises = ring.chain(outside).filter_map(|event| Noise::of_event(event & 255));
    events.extend(noises.map(|noise| Event::Noise { slot, noise }));

    let amount = damage(before, now);
    if amount > 0 {
        let direction = now.hit_direction().filter(|_| now.hits_shown != before.hits_shown);
        events.push(Event::Hurt { victim: slot, attacker: now.last_attacker, amount, direction });
    }
}

fn damage(before: &Player, now: &Player) -> i32 {
    // Health and armour above the maximum waste away by a point a second.
    let lost = |had: i32, has: i32| match had - has.max(0) {
        1 if had > now.max_health => 0,
        lost => lost.max(0),
    };
    lost(before.health, now.health) + lost(before.armour, now.armour)
}

pub fn of_entity(before: &Entity, now: &Entity) -> Option<Event> {
    if now.sort == Sort::Event(OBITUARY) && before.sort != now.sort {
        let [victim, killer] = now.others;
        return Some(Event::Death { victim, killer, cause: now.event_parameter });
    }
    let has_struck = now.event != before.event && MISSILE_IMPACTS.contains(&(now.event & 255));
    has_struck.then_some(Event::Impact {
        owner: now.owner,
        weapon: now.weapon,
        position: now.position,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn player(health: i32, armour: i32) -> Player {
        let mut player = Player::default();
        player.alive = true;
        player.max_health = 100;
        player.health = health;
        player.armour = armour;
        player
    }

    #[test]
    fn damage_is_health_and_armour_lost_but_not_wastage_or_overkill() {
        assert_eq!(damage(&player(100, 50), &player(99, 46)), 5);
        assert_eq!(damage(&player(125, 150), &player(124, 149)), 0);
        assert_eq!(damage(&player(20, 0), &player(-80, 0)), 20);
    }

    #[test]
    fn only_the_new_events_of_the_ring_are_heard() {
        let mut history = PlayerHistory {
            before: player(100, 0),
            now: player(100, 0),
            ..PlayerHistory::default()
        };
        history.before.event_count = 7;
        history.now.event_count = 8;
        history.now.event_ring = [1, 23];
        let mut events = Vec::new();
        of_player(3, &history, &mut events);
        assert_eq!(events, [Event::Noise { slot: 3, noise: Noise::Shot }]);
    }
}
