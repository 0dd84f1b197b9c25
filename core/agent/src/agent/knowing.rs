//! What the bot knows of enemies, sounds and items.

use glam::Vec3;
use hindbrain_model::Time;

use crate::{Agent, Bargain, Interest, Lead, Track};

impl Agent<'_> {
    /// The enemy that it has chosen, as it last perceived it.
    pub fn target(&self) -> Option<Track> {
        self.faculties.memory.target().copied()
    }

    /// Whether it chose that target in this tick.
    pub fn is_target_new(&self) -> bool {
        self.faculties.memory.is_target_new(self.situation)
    }

    /// Forgets the target. One that is still in sight is noticed afresh.
    pub fn give_up_target(&mut self) {
        self.faculties.memory.give_up_target();
    }

    pub fn visible_enemies(&self) -> usize {
        self.faculties.memory.visible_enemies()
    }

    /// Whether it has lately been hit or shot at.
    pub fn is_under_fire(&self) -> bool {
        self.faculties.memory.is_under_fire(self.situation)
    }

    pub fn was_hurt_within(&self, seconds: f32) -> bool {
        self.faculties.memory.was_hurt_within(seconds, self.situation)
    }

    /// The direction of a hit in this tick that no enemy in sight accounts for.
    pub fn unexplained_hit(&self) -> Option<Vec3> {
        self.faculties.memory.unexplained_hit(self.situation)
    }

    /// The latest hint of where an enemy is, however far off, and when it came.
    pub fn rumour(&self) -> Option<(Vec3, Time)> {
        self.faculties.memory.rumour
    }

    pub fn set_rumour(&mut self, place: Vec3, when: Time) {
        self.faculties.memory.rumour = Some((place, when));
    }

    /// Says which sounds may become a [lead](Self::lead) in the next tick. By default none does.
    pub fn listen_for(&mut self, interest: Interest) {
        self.faculties.wishes.interest = interest;
    }

    /// A sound or a hit that the rules of hearing have just found worth a walk.
    pub fn lead(&self) -> Option<Lead> {
        self.lead
    }

    /// The same, and nothing else in this tick gets it.
    pub fn take_lead(&mut self) -> Option<Lead> {
        self.lead.take()
    }

    /// The item that would gain it most for the time spent.
    pub fn best_item(&self) -> Option<Bargain> {
        self.faculties.supplies.best()
    }

    /// Makes this the spot that it prefers, and watches.
    pub fn head_for_item(&mut self, spot: u32) {
        self.faculties.wishes.item_spot = Some(spot);
    }

    /// Whether it believes that a spot will be empty for longer than it would wait.
    pub fn is_item_gone(&self, spot: u32, seconds_away: f32) -> bool {
        self.faculties.supplies.is_gone(self.situation, spot, seconds_away)
    }

    /// Whether a spot was empty when last seen.
    pub fn is_item_awaited(&self, spot: u32) -> bool {
        self.faculties.supplies.is_awaited(spot)
    }

    /// Chooses again, leaving this spot alone for a while, and twice as long each time.
    pub fn shun_item(&mut self, spot: u32, seconds: f32) {
        self.faculties.supplies.shun(self.situation, spot, seconds);
    }
}
