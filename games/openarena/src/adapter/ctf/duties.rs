//! Sharing out a team's work, and the order that each duty comes to.

use glam::Vec3;
use hindbrain_level::QUAKE_METRES_PER_UNIT;
use hindbrain_sdk::pb::{self, Engagement, order::Task};

use super::knowledge::FlagKnowledge;
use crate::game::world::flags::Status;

const METRE: f32 = 1.0 / QUAKE_METRES_PER_UNIT;
/// A bot keeps its duty unless another is this much better placed, so that the two do not swap.
const HYSTERESIS: f32 = 15.0 * METRE;
/// About how far a bot could run in the time that it takes to respawn.
const RESPAWN: f32 = 20.0 * METRE;
/// A carrier goes to pick up its own team's flag if that lies this near to the stand.
const CARRIER_REACH: f32 = 15.0 * METRE;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Duty {
    /// Run to touch a flag or a stand, and stop for nothing.
    Dash(Vec3),
    /// Keep the team's stand.
    Guard(Vec3),
    /// Wait by the team's stand with the other flag, for its own to come back.
    Wait(Vec3),
    /// Kill the carrier of the team's flag, looking first at a place.
    Hunt(usize, Vec3),
    /// Make for the other team's empty stand, with time for fights and items on the way.
    Raid(Vec3),
}

/// One of the team's bots.
#[derive(Clone, Copy)]
pub struct Member {
    pub slot: usize,
    /// `None` while it is dead.
    pub feet: Option<Vec3>,
    pub duty: Option<Duty>,
}

/// Gives every member its duty, the most urgent first. `ours` is the team's own flag.
pub fn assign(
    members: Vec<Member>,
    ours: &FlagKnowledge,
    theirs: &FlagKnowledge,
) -> Vec<(usize, Duty)> {
    let (home, third) = (ours.stand, (members.len() + 1) / 3);
    let mut pool = Pool { free: members, home, given: Vec::new() };
    if let Status::CarriedBy(carrier) = theirs.status {
        let duty = match ours.lies_at() {
            Some(place) if place.distance(home) < CARRIER_REACH => Duty::Dash(place),
            _ => Duty::Wait(home),
        };
        let carriers = pool.free.extract_if(.., |member| member.slot == carrier);
        pool.given.extend(carriers.map(|member| (member.slot, duty)));
    }
    if let (Status::Dropped, Some(place)) = (ours.status, ours.place()) {
        pool.send(third.max(1), place, Duty::Dash(place));
    }
    let hunt = match ours.status {
        // A thief that nobody can see is on the way to its own stand.
        Status::CarriedBy(thief) => Some(Duty::Hunt(thief, ours.place().unwrap_or(theirs.stand))),
        _ => None,
    };
    if let Some(hunt @ Duty::Hunt(_, place)) = hunt {
        pool.send(third, place, hunt);
    } else if ours.status == Status::Home {
        pool.send(third, home, Duty::Guard(home));
    }
    let attack = theirs.lies_at().map(Duty::Dash).or(hunt).unwrap_or(Duty::Raid(theirs.stand));
    pool.send(usize::MAX, theirs.stand, attack);
    pool.given
}

/// The members that have no duty yet, and the duties given so far.
struct Pool {
    free: Vec<Member>,
    home: Vec3,
    given: Vec<(usize, Duty)>,
}

impl Pool {
    /// Gives a duty to the members nearest to a place.
    fn send(&mut self, count: usize, place: Vec3, duty: Duty) {
        let from_spawn = self.home.distance(place) + RESPAWN;
        let remoteness = |member: &Member| {
            let has_it = member.duty.is_some_and(|old| old.is_similar_to(duty));
            member.feet.map_or(from_spawn, |feet| feet.distance(place))
                - if has_it { HYSTERESIS } else { 0.0 }
        };
        self.free.sort_by(|a, b| remoteness(a).total_cmp(&remoteness(b)));
        let sent = self.free.drain(..count.min(self.free.len()));
        self.given.extend(sent.map(|member| (member.slot, duty)));
    }
}

impl Duty {
    pub fn name(self) -> &'static str {
        match self {
            Self::Dash(_) => "dash",
            Self::Guard(_) => "guard",
            Self::Wait(_) => "wait",
            Self::Hunt(..) => "hunt",
            Self::Raid(_) => "raid",
        }
    }

    /// Whether the difference is too slight to interrupt a bot with a new order.
    pub fn is_similar_to(self, other: Self) -> bool {
        match (self, other) {
            (Self::Hunt(one, here), Self::Hunt(another, there)) => {
                one == another && here.distance(there) < 8.0 * METRE
            }
            (Self::Dash(here), Self::Dash(there)) => here.distance(there) < 0.25 * METRE,
            _ => self == other,
        }
    }

    pub fn to_order(self, slot: usize) -> pb::Order {
        let point = |place: Vec3| Some(place.to_array().into());
        let go_to = |place| Task::GoTo(pb::GoTo { point: point(place) });
        let defend = |place, radius_m: f32| {
            Task::Defend(pb::Defend {
                centre: point(place),
                radius: radius_m * METRE,
                height: None,
            })
        };
        let (task, engagement, leash_m) = match self {
            Self::Dash(place) => (go_to(place), Engagement::FireOnTheMove, None),
            Self::Guard(place) => (defend(place, 8.0), Engagement::Chase, Some(25.0)),
            Self::Wait(place) => (defend(place, 5.0), Engagement::Chase, Some(12.0)),
            Self::Hunt(thief, place) => {
                let attack = pb::Attack { entity: thief as u64, last_known: point(place) };
                (Task::Attack(attack), Engagement::FireOnTheMove, None)
            }
            Self::Raid(place) => (go_to(place), Engagement::Chase, Some(12.0)),
        };
        pb::Order {
            bot: slot as u64,
            task: Some(task),
            engagement: engagement.into(),
            leash: leash_m.map(|metres: f32| metres * METRE),
            ..Default::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Duty::*, *};

    const HOME: Vec3 = Vec3::ZERO;
    const AWAY: Vec3 = Vec3::new(3000.0, 0.0, 0.0);
    const THIEF: usize = 9;

    /// The duties of four bots that stand evenly from home to the other stand.
    fn duties(ours: (Status, Option<Vec3>), theirs: Status) -> Vec<Duty> {
        let member = |slot| Member { slot, feet: Some(AWAY * slot as f32 / 3.0), duty: None };
        let (ours, theirs) = (
            FlagKnowledge::known(ours.0, HOME, ours.1),
            FlagKnowledge::known(theirs, AWAY, Some(AWAY)),
        );
        let mut given = assign((0..4).map(member).collect(), &ours, &theirs);
        given.sort_by_key(|&(slot, _)| slot);
        given.into_iter().map(|(_, duty)| duty).collect()
    }

    #[test]
    fn one_guards_the_rest_attack_and_a_carrier_runs_home() {
        let safe = (Status::Home, Some(HOME));
        assert_eq!(duties(safe, Status::Home), [Guard(HOME), Dash(AWAY), Dash(AWAY), Dash(AWAY)]);
        assert_eq!(
            duties(safe, Status::CarriedBy(3)),
            [Guard(HOME), Raid(AWAY), Raid(AWAY), Dash(HOME)]
        );
    }

    #[test]
    fn with_both_flags_taken_the_carrier_waits_and_the_rest_hunt() {
        let hunt = Hunt(THIEF, AWAY);
        assert_eq!(
            duties((Status::CarriedBy(THIEF), None), Status::CarriedBy(0)),
            [Wait(HOME), hunt, hunt, hunt]
        );
    }

    #[test]
    fn the_nearest_bot_returns_a_dropped_flag() {
        let place = AWAY * 0.6;
        assert_eq!(
            duties((Status::Dropped, Some(place)), Status::Home),
            [Dash(AWAY), Dash(AWAY), Dash(place), Dash(AWAY)]
        );
    }
}
