//! Who goes first where only one fits.
//!
//! Allies claim the lanes ahead of them, and are served in turn: players, then bots that cannot give
//! way, then those already inside, then the longest waiting. Whoever backs out takes the rank of the
//! one that it gives way to, so those behind it back out too. A bot learns only of allies, whose
//! places it knows anyway, and of neutrals that it can see.

use std::collections::BTreeMap;

use glam::Vec3;
use hindbrain_model::{
    Aabb, Capsule, Entity, EntityId, Flat, Lane, LaneClaim, Percept, Relation, Rules, Sort, Tick,
    Time, Trail,
};
use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};

use crate::{
    crowd::{Crowd, Member, within},
    observer::Observer,
};

/// Latecomers may follow the one who has the lane, until someone has waited this long.
const PATIENCE_S: Time = 8.0;
/// The cosine under which two in a lane are not going the same way.
const ALIKE: f32 = 0.3;
/// A bot is told of trails this near, so that it does not step back onto one.
const NEAR_M: f32 = 1.5;
/// A player is on the move at this speed, and is taken to want to go on for this long once stopped.
const WALKING_M_S: f32 = 0.3;
const PRESSING_S: Time = 1.0;
/// How far ahead a player's way is kept clear.
const AHEAD_M: f32 = 2.0;
const AHEAD_S: f32 = 0.5;
/// With more players than this on the move, a bot heeds only the nearest few within this range.
const MOST_HEEDED: usize = 24;
const HEEDED_M: f32 = 20.0;
/// The trails that one bot is told of.
const MOST_TRAILS: usize = 16;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct RightOfWay {
    /// The bots that had their lanes in the last tick.
    holders: Vec<EntityId>,
    /// The velocity of each body that no bot steers, and when it last had one.
    walkers: BTreeMap<EntityId, (Vec3, Time)>,
}

impl RightOfWay {
    pub fn deal(
        &mut self,
        rules: &Rules,
        tick: &Tick,
        observers: &BTreeMap<EntityId, Observer>,
        percepts: &mut [Percept],
    ) {
        if rules.free_for_all {
            return;
        }
        let passing = |index: usize| Some(&observers.get(&tick.bots[index].id)?.attention.passing);
        let claim = |index: usize| passing(index)?.claim.as_ref();
        self.heed_strangers(rules, tick, observers, percepts);
        let mut claims: SmallVec<[_; 16]> =
            (0..percepts.len()).filter_map(|it| Some((it, claim(it)?))).collect();
        if claims.is_empty() {
            return self.holders.clear();
        }
        let rank = |&(index, claim): &(usize, &LaneClaim)| {
            let is_inside = claim.lane.narrow.start == 0;
            [!claim.is_cornered, !is_inside, !self.holders.contains(&tick.bots[index].id)]
        };
        claims.sort_by(|a, b| rank(a).cmp(&rank(b)).then(a.1.since.total_cmp(&b.1.since)));

        let are_allies = |a: usize, b: usize| {
            a != b && rules.relation(tick.bots[a].team, tick.bots[b].team) == Relation::Ally
        };
        // Whose they are, in order of rank.
        let mut trails = SmallVec::<[(usize, Trail); 16]>::new();
        for (turn, &(index, claim)) in claims.iter().enumerate() {
            let bars = |&(other, theirs): &(usize, &LaneClaim)| {
                let is_due = !percepts[other].give_way.must_wait
                    || claim.lane.narrow.start > 0 && tick.moment.time - theirs.since > PATIENCE_S;
                let room = tick.bots[index].shape.radius + tick.bots[other].shape.radius;
                is_due && are_allies(index, other) && meets(&claim.lane, &theirs.lane, room)
            };
            percepts[index].give_way.must_wait |= claims[..turn].iter().any(bars);
            if !percepts[index].give_way.must_wait {
                let points = claim.lane.points.clone();
                trails.push((index, Trail { body: tick.bots[index].shape, points }));
            }
        }
        self.holders.clear();
        self.holders.extend(trails.iter().map(|&(index, _)| tick.bots[index].id));

        let mut is_ranked: SmallVec<[bool; 64]> = smallvec![false; percepts.len()];
        trails.iter().for_each(|&(index, _)| is_ranked[index] = true);
        let (holders, mut dealt) = (is_ranked.clone(), 0);
        loop {
            for (owner, trail) in &trails[dealt..] {
                let bounds = Aabb::of(trail.points.iter().copied());
                for (index, percept) in percepts.iter_mut().enumerate() {
                    let outranks =
                        if holders[*owner] { !holders[index] } else { !is_ranked[index] };
                    let Capsule { feet, radius, height } = percept.me.shape;
                    let reach = NEAR_M + radius + height + trail.body.radius + trail.body.height;
                    if outranks
                        && bounds.nearest(feet).distance_squared(feet) < reach * reach
                        && percept.give_way.trails.len() < MOST_TRAILS
                        && are_allies(index, *owner)
                        && trail.passes(&percept.me.shape, NEAR_M)
                    {
                        percept.give_way.trails.push(trail.clone());
                    }
                }
            }
            dealt = trails.len();
            for (index, Percept { me, give_way, .. }) in percepts.iter().enumerate() {
                if give_way.trails.iter().any(|trail| trail.passes(&me.shape, 0.0))
                    && !std::mem::replace(&mut is_ranked[index], true)
                    && let Some(passing) = passing(index)
                {
                    trails.push((
                        index,
                        Trail { body: me.shape, points: passing.retreat.iter().copied().collect() },
                    ));
                }
            }
            if dealt == trails.len() {
                return;
            }
        }
    }

    /// Players make no claims, so where they are going is guessed. So it is for other teams' bots.
    fn heed_strangers(
        &mut self,
        rules: &Rules,
        tick: &Tick,
        observers: &BTreeMap<EntityId, Observer>,
        percepts: &mut [Percept],
    ) {
        let now = tick.moment.time;
        self.walkers.retain(|_, &mut (_, when)| now - when < PRESSING_S);
        let mut moving = SmallVec::<[_; MOST_HEEDED]>::new();
        for (index, other) in (0..).zip(&tick.entities).filter(|(_, it)| it.sort == Sort::Body) {
            let is_bot = tick.bots.binary_search_by_key(&other.id, |bot| bot.id).is_ok();
            if is_bot && rules.relations.is_empty() {
                continue;
            }
            let velocity = other.velocity.unwrap_or_default();
            if velocity.length() > WALKING_M_S {
                self.walkers.insert(other.id, (velocity, now));
            }
            let place = Member { index, at: other.shape.feet, team: Some(other.team) };
            moving.extend(
                self.walkers.get(&other.id).map(|&(velocity, _)| (place, velocity, is_bot)),
            );
        }
        let (mut crowd, mut nearest) = (Crowd::default(), Vec::new());
        if moving.len() > MOST_HEEDED {
            crowd.fill((0..).zip(&moving).map(|(index, walker)| Member { index, ..walker.0 }));
        }
        for percept in percepts.iter_mut().filter(|_| !moving.is_empty()) {
            let Some(observer) = observers.get(&percept.me.id) else { continue };
            let (id, team) = (percept.me.id, percept.me.team);
            if moving.len() > MOST_HEEDED {
                nearest.clear();
                let is_peaceful = |other| rules.relation(team, other) != Relation::Enemy;
                let near = within(HEEDED_M, percept.me.shape.feet);
                crowd.nearest(MOST_HEEDED / 4, near, is_peaceful, |_| true, &mut nearest);
            }
            let all = 0..if moving.len() > MOST_HEEDED { 0 } else { moving.len() as u16 };
            for (walker, velocity, is_bot) in
                all.chain(nearest.iter().copied()).map(|it| moving[usize::from(it)])
            {
                let other = &tick.entities[usize::from(walker.index)];
                let goes_first = match rules.relation(team, other.team) {
                    Relation::Ally => !is_bot,
                    Relation::Enemy => false,
                    _ => observer.is_watching(other.id) && (!is_bot || other.id < id),
                };
                if goes_first {
                    heed(other, velocity, observer.attention.passing.claim.as_ref(), percept);
                }
            }
        }
    }
}

fn heed(other: &Entity, velocity: Vec3, claim: Option<&LaneClaim>, percept: &mut Percept) {
    let (body @ Capsule { feet, .. }, give_way) = (other.shape, &mut percept.give_way);
    let (heading, speed) = velocity.normalize_and_length();
    let ahead = [feet, feet + heading * (AHEAD_M + AHEAD_S * speed)];
    if feet.distance(percept.me.shape.feet) < feet.distance(ahead[1]) + 2.0 * NEAR_M {
        let trail = Trail { body, points: ahead.into_iter().collect() };
        give_way.trails.extend(trail.passes(&percept.me.shape, NEAR_M).then_some(trail));
    }

    let Some(lane) = claim.map(|claim| &claim.lane).filter(|it| !it.narrow.is_empty()) else {
        return;
    };
    let at = lane.nearest(feet);
    let is_coming = lane.points[at].distance(feet) < body.radius + percept.me.shape.radius
        && at >= lane.narrow.start.max(1)
        && heading.dot(lane.heading_at(at)) < -ALIKE;
    give_way.must_wait |= is_coming;
    if is_coming && lane.narrow.start == 0 {
        let back = lane.points[0] - lane.heading_at(0) * AHEAD_M;
        let points = lane.points[..=at].iter().rev().copied().chain([back]).collect();
        give_way.trails.push(Trail { body, points });
    }
}

/// Whether a body in the narrow part of one lane would be in the way of one that takes the other.
fn meets(own: &Lane, theirs: &Lane, room: f32) -> bool {
    let bounds = Aabb::of(theirs.points.iter().copied()).grown(Vec3::splat(2.0 * room));
    own.narrow.clone().filter(|&index| bounds.contains(own.points[index])).any(|index| {
        let (point, at) = (own.points[index], theirs.nearest(own.points[index]));
        theirs.points[at].flat_distance(point) < room
            && (theirs.points[at].y - point.y).abs() < 2.0 * room
            && own.heading_at(index).dot(theirs.heading_at(at)) < ALIKE
    })
}
