//! The bot's squad, the enemies that they know of between them, and the odds.

use glam::Vec3;
use hindbrain_model::{Sighting, Task, Threat, Time};

use crate::{Agent, Blast, Mate};

impl Agent<'_> {
    /// The living members of its squad, in order of id.
    pub fn mates(&self) -> impl Iterator<Item = Mate<'_>> + Clone {
        self.faculties.squad.mates(self.situation)
    }

    /// Whether it is roaming with a squad, and none of them is near enough to help.
    pub fn is_isolated(&self) -> bool {
        let is_near =
            |mate: Mate| mate.shape.feet.distance(self.feet()) < self.tuning.squad_spread_m;
        self.order.task == Task::Roam && self.mates().next().is_some() && !self.mates().any(is_near)
    }

    /// Tells its squad that it is making for a place, so that they choose others.
    pub fn claim(&mut self, place: Vec3) {
        self.faculties.wishes.claim = Some(place);
    }

    /// Up to four enemies that it or its squad has lately placed: its target, and then the nearest.
    pub fn known_enemies(&self) -> &[Sighting] {
        &self.faculties.odds.enemies
    }

    /// The same for a query, each at this cost.
    pub fn threats(&self, cost: f32) -> impl Iterator<Item = Threat> {
        self.faculties.odds.threats(cost)
    }

    /// How many times over it and the mates at hand should outlast those enemies. `None` for a bot
    /// that does not weigh the odds.
    pub fn odds(&self) -> Option<f32> {
        self.profile.chooses_ground.then_some(self.faculties.odds.ratio)
    }

    /// Takes the shortest route in this tick, and not the one that keeps out of those enemies' sight.
    pub fn be_bold(&mut self) {
        self.faculties.wishes.is_bold = true;
    }

    /// Keeps its route out of this one's sight too.
    pub fn shun_sight_of(&mut self, threat: Threat) {
        self.faculties.wishes.shunned = Some(threat);
    }

    /// Keeps its gun on the corner that a nearby enemy would come round, while there is one.
    pub fn watch_corner(&mut self) {
        self.faculties.wishes.watches_corner = true;
    }

    /// Where an enemy that keeps peeking is expected to show.
    pub fn haunt(&self) -> Option<Vec3> {
        self.faculties.memory.haunt(self.situation)
    }

    /// Where the last shot from out of sight seemed to come from, and when.
    pub fn hidden_shot(&self) -> Option<(Vec3, Time)> {
        self.faculties.memory.hidden_shot
    }

    /// Whether it has seen an enemy die within this long.
    pub fn saw_death_within(&self, seconds: f32) -> bool {
        self.is_within(seconds, self.faculties.memory.saw_death_at)
    }

    /// The grenades that it has had time to take in.
    pub fn blasts(&self) -> impl Iterator<Item = Blast> {
        self.faculties.blasts.known(self.situation)
    }
}
