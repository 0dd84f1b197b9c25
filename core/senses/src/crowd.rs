//! Finding the nearest few of very many, in a bounded time: a k-d tree.

use std::{cmp::Reverse, collections::BinaryHeap, ops::Range};

use glam::Vec3;
use hindbrain_model::Aabb;

const LEAF: usize = 8;
/// A search that has opened this many branches gives up.
const MOST_OPENED: usize = 64;
/// Marks a member among the branches that a search has yet to take.
const MEMBER: u32 = 1 << 31;

#[derive(Clone, Copy)]
pub(crate) struct Member {
    /// In the list that it is from.
    pub index: u16,
    pub at: Vec3,
    pub team: Option<u32>,
}

#[derive(Clone, Default)]
struct Branch {
    bounds: Aabb,
    /// If all its members have the same, so that a few enemies are quickly found among many allies.
    team: Option<u32>,
    members: Range<usize>,
}

#[derive(Default)]
pub(crate) struct Crowd {
    members: Vec<Member>,
    /// The children of branch `n` are `2n + 1` and `2n + 2`.
    branches: Vec<Branch>,
    /// Working memory: each with its distance, as bits.
    open: BinaryHeap<Reverse<(u32, u32)>>,
}

/// A measure for [`Crowd::nearest`].
pub(crate) fn within(range: f32, of: Vec3) -> impl Fn(Aabb) -> Option<f32> {
    move |bounds| Some(bounds.nearest(of).distance_squared(of)).filter(|&it| it <= range * range)
}

impl Crowd {
    pub fn fill(&mut self, members: impl Iterator<Item = Member>) {
        self.members.clear();
        self.members.extend(members);
        self.branches.clear();
        if !self.members.is_empty() {
            let leaves = self.members.len().div_ceil(LEAF).next_power_of_two();
            self.branches.resize(2 * leaves, Branch::default());
            self.split(0, 0..self.members.len());
        }
    }

    fn split(&mut self, branch: usize, range: Range<usize>) {
        let members = &mut self.members[range.clone()];
        let bounds = Aabb::of(members.iter().map(|member| member.at));
        let team = members[0].team.filter(|&team| members.iter().all(|it| it.team == Some(team)));
        self.branches[branch] = Branch { bounds, team, members: range.clone() };
        if members.len() > LEAF {
            let (axis, half) = (bounds.size().max_position(), members.len() / 2);
            members.select_nth_unstable_by(half, |a, b| {
                a.at[axis].total_cmp(&b.at[axis]).then(a.index.cmp(&b.index))
            });
            self.split(2 * branch + 1, range.start..range.start + half);
            self.split(2 * branch + 2, range.start + half..range.end);
        }
    }

    /// Adds up to `most` members that are wanted, nearest first. `measure` says how far off a box
    /// is, unless it is too far.
    pub fn nearest(
        &mut self,
        most: usize,
        measure: impl Fn(Aabb) -> Option<f32>,
        wants_team: impl Fn(u32) -> bool,
        wants: impl Fn(u16) -> bool,
        found: &mut Vec<u16>,
    ) {
        let Self { members, branches, open } = self;
        let entry = |bounds, team: Option<u32>, name: u32| {
            let distance = measure(bounds).filter(|_| team.is_none_or(&wants_team))?;
            Some(Reverse((distance.abs().to_bits(), name)))
        };
        let of_branch = |index: usize| {
            branches.get(index).and_then(|it| entry(it.bounds, it.team, index as u32))
        };
        open.clear();
        open.extend(of_branch(0));
        let (full, mut opened) = (found.len() + most, 0);
        while found.len() < full
            && let Some(Reverse((_, name))) = open.pop()
        {
            if name & MEMBER != 0 {
                found.push(name as u16);
                continue;
            }
            opened += 1;
            let (index, own) = (name as usize, &members[branches[name as usize].members.clone()]);
            if opened > MOST_OPENED {
                continue;
            } else if own.len() > LEAF {
                open.extend([2 * index + 1, 2 * index + 2].into_iter().filter_map(of_branch));
            } else {
                open.extend(own.iter().filter_map(|&Member { index, at, team }| {
                    entry(Aabb { min: at, max: at }, team, MEMBER | u32::from(index))
                        .filter(|_| wants(index))
                }));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use hindbrain_model::KeyedRandom;

    use super::*;

    #[test]
    fn it_finds_the_nearest_and_a_lone_enemy_among_thousands_of_allies() {
        for count in [1, 8, 9, 17, 100, 4096] {
            let member = |index: u16| {
                let mut random = KeyedRandom::new(index.into());
                let at = Vec3::from_array([(); 3].map(|()| random.roll().between(-50.0, 50.0)));
                Member { index, at, team: Some((index == 0).into()) }
            };
            let (mut crowd, mut found) = (Crowd::default(), Vec::new());
            crowd.fill((0..count).map(member));
            crowd.nearest(5, within(200.0, Vec3::X), |_| true, |_| true, &mut found);
            let mut all: Vec<_> = (0..count).collect();
            all.sort_by_key(|&index| member(index).at.distance_squared(Vec3::X).to_bits());
            assert_eq!(found, all[..all.len().min(5)]);

            found.clear();
            crowd.nearest(5, within(200.0, Vec3::X), |team| team == 1, |_| true, &mut found);
            assert_eq!(found, [0]);
        }
    }
}
