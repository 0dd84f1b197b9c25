//! What one team knows of a flag: no more than the game shows a person who plays in that team.
//!
//! The game announces who takes a flag, and shows whether each is home, carried or dropped. Where
//! a flag is, a team knows only while a teammate carries it, or from what its bots perceive.

use glam::Vec3;
use hindbrain_sdk::pb;

use crate::game::world::flags::{Flag, ITEM_HEIGHT, Status};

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
    /// Where a bot has perceived it since the last review, and in the period before that. Word
    /// takes a whole period to get round.
    reports: [Option<Vec3>; 2],
}

impl FlagKnowledge {
    pub fn place(&self) -> Option<Vec3> {
        self.sighting.map(|(place, _)| place)
    }

    /// Where it can be touched, if that is known.
    pub fn lies_at(&self) -> Option<Vec3> {
        self.place().filter(|_| !matches!(self.status, Status::CarriedBy(_)))
    }

    /// `contacts` are those of the team's bots.
    pub fn listen<'a>(&mut self, flag: Flag, mut contacts: impl Iterator<Item = &'a pb::Contact>) {
        let seen = contacts.find(|contact| flag.entity == Some(contact.entity as usize));
        if let Some(position) = seen.and_then(|contact| contact.position) {
            let height = if flag.status == Status::Dropped { ITEM_HEIGHT } else { 0.0 };
            self.reports[0] = Some(Vec3::from_array(position.into()) - Vec3::Z * height);
        }
    }

    /// `is_theirs_to_take` is true of the other team's flag, which only a teammate can carry.
    /// `bots` are where the team's living bots stand.
    pub fn update(&mut self, flag: Flag, is_theirs_to_take: bool, bots: &[Vec3], now_ms: i32) {
        let [newer, told] = self.reports;
        self.reports = [None, newer];
        self.sighting = match (flag.status, told) {
            // If it is taken before the next review, the stand is its last known place.
            (Status::Home, _) => Some((flag.stand, now_ms)),
            (Status::CarriedBy(_), _) if is_theirs_to_take => Some((flag.place, now_ms)),
            (_, Some(place)) => Some((place, now_ms)),
            (Status::CarriedBy(_), None) => {
                self.sighting.filter(|(_, seen_ms)| now_ms - seen_ms < TRAIL_MS)
            }
            (Status::Dropped, None) => self
                .sighting
                .filter(|(place, _)| bots.iter().all(|feet| feet.distance(*place) > REACH)),
        };
        self.status = flag.status;
        self.stand = flag.stand;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl FlagKnowledge {
        pub fn known(status: Status, stand: Vec3, place: Option<Vec3>) -> Self {
            Self { status, stand, sighting: place.map(|place| (place, 0)), ..Self::default() }
        }
    }

    const AHEAD: Vec3 = Vec3::new(500.0, 0.0, 0.0);
    const THIEF: usize = 1;

    /// Where a team takes its own flag to be after a period in which it perceived these entities.
    fn place_after(knowledge: &mut FlagKnowledge, perceived: &[u64], now_ms: i32) -> Option<Vec3> {
        let status = Status::CarriedBy(THIEF);
        let flag = Flag { status, stand: Vec3::Y * 900.0, place: -AHEAD, entity: Some(THIEF) };
        let position = Some(AHEAD.to_array().into());
        let contacts: Vec<_> = (perceived.iter())
            .map(|&entity| pb::Contact { entity, position, ..Default::default() })
            .collect();
        knowledge.listen(flag, contacts.iter());
        knowledge.update(flag, false, &[Vec3::ZERO], now_ms);
        knowledge.place()
    }

    #[test]
    fn a_carrier_that_no_bot_perceives_is_not_placed() {
        let knowledge = &mut FlagKnowledge::default();
        assert_eq!(place_after(knowledge, &[2], 0), None);
        assert_eq!(place_after(knowledge, &[], 250), None);
    }

    #[test]
    fn a_carrier_is_placed_a_review_later_where_it_was_perceived_and_then_nowhere() {
        let knowledge = &mut FlagKnowledge::default();
        assert_eq!(place_after(knowledge, &[THIEF as u64], 0), None);
        assert_eq!(place_after(knowledge, &[], 250), Some(AHEAD));
        assert_eq!(place_after(knowledge, &[], 1000), Some(AHEAD));
        assert_eq!(place_after(knowledge, &[], 250 + TRAIL_MS), None);
    }
}
