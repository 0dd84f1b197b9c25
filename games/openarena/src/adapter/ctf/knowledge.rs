//! What one team knows of a flag: no more than the game shows a person who plays in that team.
//!
//! The game announces who takes a flag, and shows whether each is home, carried or dropped. Where
//! a flag is, a team knows only while a teammate carries it or one of its bots has it in view.

use glam::Vec3;

use crate::{
    engine::records::Player,
    game::world::flags::{Flag, Status},
};

/// The cosine of half the game's default field of view, which is 90 degrees.
const IN_VIEW: f32 = std::f32::consts::FRAC_1_SQRT_2;
const SIGHT_RANGE: f32 = 1600.0;
/// From the floor to the middle of the cloth.
const CLOTH_HEIGHT: f32 = 32.0;
/// After this long a carrier could be anywhere.
const TRAIL_MS: i32 = 3000;
/// A bot this near to where a flag was thought to lie would have picked it up.
const REACH: f32 = 32.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct FlagKnowledge {
    pub status: Status,
    pub stand: Vec3,
    /// Where it was last known to be while away, and when.
    sighting: Option<(Vec3, i32)>,
}

/// A team's living bots, whose sight tells it where a flag is.
pub struct Observers<'a> {
    pub bots: &'a [&'a Player],
    pub is_clear: &'a dyn Fn(Vec3, Vec3) -> bool,
    pub now_ms: i32,
}

impl FlagKnowledge {
    pub fn place(&self) -> Option<Vec3> {
        self.sighting.map(|(place, _)| place)
    }

    /// Where it can be touched, if that is known.
    pub fn lies_at(&self) -> Option<Vec3> {
        self.place().filter(|_| !matches!(self.status, Status::CarriedBy(_)))
    }

    /// `is_theirs_to_take` is true of the other team's flag, which only a teammate can carry.
    pub fn update(&mut self, flag: Flag, is_theirs_to_take: bool, observers: &Observers) {
        let Observers { bots, now_ms, .. } = *observers;
        let is_carried = matches!(flag.status, Status::CarriedBy(_));
        self.sighting = match flag.status {
            // If it is taken before the next review, the stand is its last known place.
            Status::Home => Some((flag.stand, now_ms)),
            _ if is_carried && is_theirs_to_take || observers.see(flag.place) => {
                Some((flag.place, now_ms))
            }
            Status::CarriedBy(_) => {
                self.sighting.filter(|(_, seen_ms)| now_ms - seen_ms < TRAIL_MS)
            }
            Status::Dropped => self
                .sighting
                .filter(|(place, _)| bots.iter().all(|bot| bot.feet().distance(*place) > REACH)),
        };
        self.status = flag.status;
        self.stand = flag.stand;
    }
}

impl Observers<'_> {
    fn see(&self, place: Vec3) -> bool {
        let cloth = place + Vec3::Z * CLOTH_HEIGHT;
        self.bots.iter().any(|bot| {
            let (direction, distance) = (cloth - bot.eye()).normalize_and_length();
            distance < SIGHT_RANGE
                && direction.dot(bot.facing()) > IN_VIEW
                && (self.is_clear)(bot.eye(), cloth)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl FlagKnowledge {
        pub fn known(status: Status, stand: Vec3, place: Option<Vec3>) -> Self {
            Self { status, stand, sighting: place.map(|place| (place, 0)) }
        }
    }

    const AHEAD: Vec3 = Vec3::new(500.0, 0.0, 0.0);

    /// Where a lone bot at the origin, facing +X, takes its own flag to be.
    fn place_after(
        knowledge: &mut FlagKnowledge,
        status: Status,
        place: Vec3,
        clear: bool,
        now_ms: i32,
    ) -> Option<Vec3> {
        let observers = Observers { bots: &[&Player::default()], is_clear: &|_, _| clear, now_ms };
        knowledge.update(Flag { status, stand: Vec3::Y * 900.0, place }, false, &observers);
        knowledge.place()
    }

    #[test]
    fn a_flag_behind_a_wall_or_behind_the_bot_is_not_placed() {
        for status in [Status::CarriedBy(1), Status::Dropped] {
            let knowledge = &mut FlagKnowledge::default();
            assert_eq!(place_after(knowledge, status, AHEAD, false, 0), None);
            assert_eq!(place_after(knowledge, status, -AHEAD, true, 0), None);
            assert_eq!(place_after(knowledge, status, AHEAD, true, 0), Some(AHEAD));
        }
    }

    #[test]
    fn a_carrier_out_of_sight_is_placed_where_it_was_last_seen_and_then_nowhere() {
        let (knowledge, carried) = (&mut FlagKnowledge::default(), Status::CarriedBy(1));
        place_after(knowledge, carried, AHEAD, true, 0);
        assert_eq!(place_after(knowledge, carried, AHEAD * 2.0, false, 1000), Some(AHEAD));
        assert_eq!(place_after(knowledge, carried, AHEAD * 2.0, false, TRAIL_MS), None);
    }
}
