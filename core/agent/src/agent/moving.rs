//! Where the bot goes and looks, and what its order allows.

use glam::Vec3;
use hindbrain_model::{Flat, Goal, OrderStatus, State, View};

use crate::{Agent, Faculties, Leash, Progress, locomotion::Destination};

impl Agent<'_> {
    /// Travels towards a goal, within the order's leash and box. Call it on every tick of the way.
    pub fn move_to(&mut self, goal: Goal) -> Progress {
        let destination = Destination { leash: self.leash, ..Destination::new(goal) };
        self.faculties.locomotion.go(self.situation, destination)
    }

    /// Takes back this tick's [`move_to`](Self::move_to).
    pub fn stop(&mut self) {
        self.faculties.locomotion.stop();
    }

    /// Moves at this velocity as well as following any route, as far as there is safe ground.
    pub fn step(&mut self, velocity: Vec3) {
        self.faculties.locomotion.step(velocity);
    }

    /// Whether the last such step ran out of ground.
    pub fn was_hemmed_in(&self) -> bool {
        self.faculties.locomotion.was_hemmed_in()
    }

    /// The length of route left, in metres.
    pub fn route_left(&self) -> f32 {
        self.faculties.locomotion.remaining(self.situation)
    }

    /// A point of the route some way ahead.
    pub fn route_ahead(&self) -> Option<Vec3> {
        self.faculties.locomotion.outlook(self.situation)
    }

    /// Crouches, if its body can.
    pub fn crouch(&mut self) {
        self.faculties.wishes.crouches = self.body.walker.crouch_height.is_some();
    }

    /// Looks this way, unless it has a target to aim at or has been startled.
    pub fn look(&mut self, view: View) {
        self.faculties.wishes.look = Some(view);
    }

    pub fn look_at(&mut self, point: Vec3) {
        self.look(View::towards(point - self.eye()));
    }

    /// Whether the game has just replaced its order.
    pub fn has_new_order(&self) -> bool {
        self.has_new_order
    }

    /// The state that goes with its order.
    pub fn order_state(&self) -> State {
        self.faculties.orders.state(self.situation)
    }

    pub fn order_status(&self) -> OrderStatus {
        self.faculties.orders.status()
    }

    /// Goes where the order says, and gives where that would have it look. The order's progress
    /// is kept while other actions come and go.
    pub fn follow_order(&mut self) -> Option<View> {
        self.faculties.wishes.is_on_task = true;
        self.keep_to_order()
    }

    /// The same, but the game is told that the order is interrupted.
    pub fn keep_to_order(&mut self) -> Option<View> {
        let Faculties { orders, locomotion, memory, .. } = &mut *self.faculties;
        orders.carry_on(self.situation, locomotion, memory)
    }

    /// Puts in this tick at the order's work. False if there is none within reach.
    pub fn work(&mut self) -> bool {
        self.faculties.orders.work(self.situation);
        self.faculties.orders.is_working()
    }

    /// How far it may be drawn from its order, if there is a limit.
    pub fn leash(&self) -> Option<Leash> {
        self.leash
    }

    /// Lifts that limit for the rest of this tick.
    pub fn slip_leash(&mut self) {
        self.leash = None;
        self.faculties.locomotion.stand(self.situation, None);
    }

    /// Whether its leash has moved on without it, as a follower's does.
    pub fn is_dragged(&self) -> bool {
        self.leash.is_some_and(|leash| leash.anchor.flat_distance(self.feet()) > leash.length + 0.5)
    }

    /// Whether its order lets it move about as a fight needs.
    pub fn is_free(&self) -> bool {
        self.order.lets_bot_leave() && !self.faculties.orders.is_reporting(self.situation)
    }

    /// Other bots go as far as their leash lets them. A defender is not drawn to its edge.
    pub fn may_go_after(&self, place: Vec3) -> bool {
        let is_within = |leash: Leash| leash.anchor.flat_distance(place) <= leash.length + 1.0;
        self.is_free() && (self.ground().is_none() || self.leash.is_none_or(is_within))
    }
}
