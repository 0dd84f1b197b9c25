//! The arena and the players in it, as a mode's rules handle them.

use std::{collections::BTreeMap, f32::consts::TAU, sync::Arc};

use glam::Vec3;
use hindbrain_sdk::pb;

use super::{News, Rules, Score, spawning::choose_spawn};
use crate::{
    Actor, ActorId, ActorSpec, Arena, BotSpec, Dormancy, Error, Order, Presence, Settings, Stage,
    View, random::Random,
};

/// The teams of the modes that have two alike, by number.
pub(super) const TEAMS: [&str; 2] = ["red", "blue"];
const SLEEPERS_TEAM: u32 = 2;
/// Gives the rules a random stream of their own, since the weapons use the same seed.
const RULES_STREAM: u64 = 0x7275_6c65_7321_2121;

pub struct Field {
    pub(super) arena: Arena,
    pub(super) random: Random,
    /// On the floor, and never empty.
    pub(super) spawns: Vec<Vec3>,
    /// The player whose id is `n` is at `n - 1`, here and in `scores`.
    specs: Vec<ActorSpec>,
    pub(super) scores: Vec<Score>,
    pub(super) news: Vec<News>,
    pub(super) abilities_used: BTreeMap<String, u64>,
}

impl Field {
    pub(super) fn new(stage: Arc<Stage>, settings: Settings, rules: &Rules) -> Result<Self, Error> {
        let finite = rules.spawns.iter().filter(|spawn| spawn.is_finite());
        let spawns: Vec<_> = finite.filter_map(|&spawn| stage.floor_below(spawn)).collect();
        if spawns.is_empty() {
            return Err(Error::NoSpawnPoint);
        }
        let random = Random::new(settings.seed ^ RULES_STREAM);
        let mut arena = Arena::new(stage, settings)?;
        rules.custom_profiles.iter().for_each(|profile| arena.add_profile(profile.clone()));
        Ok(Self {
            arena,
            random,
            spawns,
            specs: Vec::new(),
            scores: Vec::new(),
            news: Vec::new(),
            abilities_used: BTreeMap::new(),
        })
    }

    /// Makes a bot a player, and gives it the next id. It enters when it is first spawned.
    pub(super) fn enlist(&mut self, team: &'static str, profile: &str, spec: ActorSpec) -> ActorId {
        let id = self.specs.len() as ActorId + 1;
        let bot = Some(BotSpec { profile: profile.to_owned(), ..Default::default() });
        self.scores.push(Score::new(&spec.name, team));
        self.arena.expect(self.specs.push_mut(ActorSpec { id, bot, ..spec }));
        id
    }

    /// Enlists the `index`th of the bots that join red and blue in turn.
    pub(super) fn enlist_in_turn(
        &mut self,
        index: usize,
        rules: &Rules,
        spec: ActorSpec,
    ) -> ActorId {
        let team = TEAMS[index % 2];
        let name = format!("{team}-{}", index / 2 + 1);
        self.enlist(team, rules.profile(index), ActorSpec { name, team: index as u32 % 2, ..spec })
    }

    /// Those that have entered, living or dead.
    pub(super) fn players(&self) -> &[Actor] {
        let actors = self.arena.actors();
        &actors[..actors.partition_point(|actor| actor.id() <= self.specs.len() as ActorId)]
    }

    pub(super) fn living(&self, id: ActorId) -> Option<&Actor> {
        self.arena.actor(id).filter(|actor| actor.is_alive())
    }

    pub(super) fn score_of(&mut self, id: ActorId) -> Option<&mut Score> {
        self.scores.get_mut((id as usize).checked_sub(1)?)
    }

    /// Whether a player has yet to enter, or has been dead for this long.
    pub(super) fn is_due(&self, id: ActorId, respawn_s: f64) -> bool {
        let has_waited = |died_at: f64| self.arena.time_s() - died_at >= respawn_s - 1e-6;
        self.arena.actor(id).is_none_or(|actor| actor.died_at_s().is_some_and(has_waited))
    }

    /// Brings a player in, or back, at one of `places` or beside it. False if there is no room.
    pub(super) fn spawn(&mut self, id: ActorId, places: &[Vec3]) -> bool {
        let spec = &self.specs[id as usize - 1];
        let Some(feet) = choose_spawn(&self.arena, places, spec.team, &mut self.random) else {
            return false;
        };
        let view = View { yaw: self.random.fraction() * TAU, elevation: 0.0 };
        if self.arena.actor(id).is_some() {
            self.arena.respawn(id, feet, view).is_ok()
        } else {
            self.arena.add(ActorSpec { feet, view, ..spec.clone() }).is_ok()
        }
    }

    pub(super) fn announce(&mut self, text: String, place: Option<Vec3>) {
        self.arena.mark(text.clone(), place);
        self.news.push(News { time_s: self.arena.time_s(), text });
    }

    /// Hangs dormant bots under the level, where they block nobody and nothing disturbs them.
    pub(super) fn add_sleepers(&mut self, count: usize) -> Result<(), Error> {
        /// Out of earshot of an explosion, which wakes anyone once its maker is dead.
        const DEPTH_M: f32 = 35.0;
        const ROW: usize = 32;
        if count > 0 {
            self.arena.relate(SLEEPERS_TEAM, 0, pb::Relation::Neutral);
            self.arena.relate(SLEEPERS_TEAM, 1, pb::Relation::Neutral);
        }
        let corner = self.spawns[0].with_y(self.arena.stage().lowest_y() - DEPTH_M);
        let gap = 3.0 * self.arena.physics().radius;
        for index in 0..count {
            let id = (self.specs.len() + index) as ActorId + 1;
            self.arena.add(ActorSpec {
                id,
                name: format!("sleeper-{}", index + 1),
                team: SLEEPERS_TEAM,
                bot: Some(BotSpec::default()),
                feet: corner + Vec3::new((index % ROW) as f32, 0.0, (index / ROW) as f32) * gap,
                floating: true,
                presence: Presence { untargetable: true, ..Default::default() },
                ..Default::default()
            })?;
            self.arena
                .order(id, Order { dormant: Some(Dormancy::default()), ..Default::default() });
        }
        Ok(())
    }
}
