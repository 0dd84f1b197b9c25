//! Sharing a target: who holds an attack token, and which side each takes.
//!
//! A bot learns only its own token and its own side, and only of a target that it has chosen itself.
//! Only allies share, or a bot could tell where an enemy that it has not perceived is.

use std::{collections::BTreeMap, f32::consts::TAU};

use hindbrain_model::{
    EntityId, Flank, Flat, Percept, Relation, Rules, Tick, Time, View, wrap_angle,
};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::observer::Observer;

/// A token is held this long if others are waiting.
const HOLD_S: Time = 5.0;
/// A token rests this long between holders, so that the last blow lands before the next begins.
const LULL_S: Time = 0.6;
/// Those further from the target than this have no side yet.
const NEAR_M: f32 = 25.0;
/// Two or three come from sides this far apart, and do not go all the way round.
const WIDEST_GAP: f32 = TAU / 3.0;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct AttackTokens {
    claims: Vec<Claim>,
    /// Each resting token, and until when.
    lulls: Vec<(Party, Time)>,
}

/// The allies who are after one target.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Party {
    target: EntityId,
    /// The lowest of their teams.
    team: u32,
    /// A bot with no allies is a party of its own.
    loner: Option<EntityId>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Claim {
    bot: EntityId,
    party: Party,
    has_token: bool,
    /// When it began to wait, or got its token.
    since: Time,
}

struct Attacker {
    party: Party,
    /// Of its percept.
    index: usize,
    bearing: f32,
    distance: f32,
    wants_token: bool,
    closes_in: bool,
}

impl AttackTokens {
    pub fn truncate(&mut self, most: usize) {
        self.claims.truncate(most);
        self.lulls.truncate(most);
    }

    pub fn deal(
        &mut self,
        rules: &Rules,
        tick: &Tick,
        observers: &BTreeMap<EntityId, Observer>,
        percepts: &mut [Percept],
    ) {
        let mut teams: SmallVec<[u32; 32]> =
            tick.bots.iter().map(|me| me.team).filter(|_| !rules.relations.is_empty()).collect();
        teams.sort_unstable();
        teams.dedup();
        let attacker = |(index, percept): (usize, &Percept)| {
            let attention = &observers.get(&percept.me.id)?.attention;
            let target =
                attention.target.filter(|_| attention.wants_token || attention.closes_in)?;
            let offset = percept.me.shape.feet - tick.entities[tick.index_of(target)?].shape.feet;
            let (bearing, distance) = (View::towards(offset).yaw, offset.flat().length());
            let is_ally = |team: &u32| rules.relation(percept.me.team, *team) == Relation::Ally;
            let team = teams.iter().copied().chain([percept.me.team]).find(is_ally);
            Some(Attacker {
                party: Party {
                    target,
                    team: team.unwrap_or(0),
                    loner: team.is_none().then_some(percept.me.id),
                },
                index,
                bearing,
                distance,
                wants_token: attention.wants_token,
                closes_in: attention.closes_in,
            })
        };
        let mut attackers: SmallVec<[_; 16]> =
            percepts.iter().enumerate().filter_map(attacker).collect();
        attackers.sort_by(|a, b| a.party.cmp(&b.party).then(a.bearing.total_cmp(&b.bearing)));

        let (now, lull_ends) =
            (tick.moment.time, tick.moment.time + Time::from(tick.moment.delay) + LULL_S);
        let stands = |claim: &Claim| {
            let company = &attackers[attackers.partition_point(|one| one.party < claim.party)..];
            let mut company = company.iter().take_while(|one| one.party == claim.party);
            company.any(|one| one.wants_token && tick.bots[one.index].id == claim.bot)
        };
        let lapsed = self.claims.extract_if(.., |claim| !stands(claim));
        self.lulls
            .extend(lapsed.filter(|claim| claim.has_token).map(|claim| (claim.party, lull_ends)));
        self.lulls.retain(|&(_, until)| now < until);

        for company in attackers.chunk_by(|a, b| a.party == b.party) {
            if let Some(places) =
                tick.traits_of(company[0].party.target).and_then(|traits| traits.max_attackers)
            {
                self.ration(company, places as usize, now, lull_ends, percepts);
            }
            spread(company, percepts);
        }
    }

    fn ration(
        &mut self,
        company: &[Attacker],
        places: usize,
        now: Time,
        lull_ends: Time,
        percepts: &mut [Percept],
    ) {
        let party = company[0].party;
        let mut queue: Vec<(&Attacker, Claim)> = Vec::new();
        for one in company.iter().filter(|one| one.wants_token) {
            let bot = percepts[one.index].me.id;
            let known = self.claims.extract_if(.., |claim| claim.bot == bot).next();
            queue.push((one, known.unwrap_or(Claim { bot, party, has_token: false, since: now })));
        }
        let taken = |queue: &[(&Attacker, Claim)]| {
            queue.iter().filter(|(_, claim)| claim.has_token).count()
        };
        let lulls = |tokens: &Self| tokens.lulls.iter().filter(|&&(of, _)| of == party).count();
        // One at a time, so that the attack never stops altogether. All that are over the limit go at once.
        while let (holders, is_contested) =
            (taken(&queue), queue.len() > places && lulls(self) == 0)
            && let Some((_, longest)) = queue
                .iter_mut()
                .filter(|(_, claim)| claim.has_token)
                .min_by(|a, b| a.1.since.total_cmp(&b.1.since))
            && (holders > places
                || is_contested && holders == places && now - longest.since > HOLD_S)
        {
            (longest.has_token, longest.since) = (false, now);
            self.lulls.push((party, lull_ends));
        }
        while taken(&queue) + lulls(self) < places {
            let holders = queue.iter().filter(|(_, claim)| claim.has_token);
            let holders: SmallVec<[f32; 8]> = holders.map(|(holder, _)| holder.bearing).collect();
            let merit = |index: usize| {
                let (one, claim) = queue[index];
                let apart = holders
                    .iter()
                    .map(|other| wrap_angle(other - one.bearing).abs())
                    .fold(WIDEST_GAP, f32::min);
                0.3 * (now - claim.since) as f32 + 4.0 * apart
                    - if one.closes_in { one.distance } else { 0.0 }
            };
            let waiting = (0..queue.len()).filter(|&index| !queue[index].1.has_token);
            let Some(next) = waiting.max_by(|&a, &b| merit(a).total_cmp(&merit(b))) else { break };
            (queue[next].1.has_token, queue[next].1.since) = (true, now);
        }
        for (one, claim) in queue {
            percepts[one.index].attack_token = claim.has_token.then_some(party.target);
            self.claims.push(claim);
        }
    }
}

/// Gives evenly spaced sides in the order that the bots already stand, so that none crosses another.
fn spread(company: &[Attacker], percepts: &mut [Percept]) {
    let mut near: SmallVec<[_; 16]> =
        company.iter().filter(|one| one.closes_in && one.distance < NEAR_M).collect();
    let count = near.len();
    let gap_before = |index: usize| {
        (near[index].bearing - near[(index + count - 1) % count].bearing).rem_euclid(TAU)
    };
    let Some(first) =
        (0..count).filter(|_| count > 1).max_by(|&a, &b| gap_before(a).total_cmp(&gap_before(b)))
    else {
        return;
    };
    near.rotate_left(first);
    let start = near[0].bearing;
    let middle = start
        + near.iter().map(|one| (one.bearing - start).rem_euclid(TAU)).sum::<f32>() / count as f32;
    let gap = (TAU / count as f32).min(WIDEST_GAP);
    for (rank, one) in near.into_iter().enumerate() {
        let bearing = wrap_angle(middle + (rank as f32 - (count - 1) as f32 / 2.0) * gap);
        percepts[one.index].flank = Some(Flank { bearing, company: count as u32 });
    }
}
