//! What a custom mind may do.

use std::collections::BTreeMap;

use glam::Vec3;
use hindbrain_model::{Attempt, Decision, Flat, Stance, Time, View};

use super::{Seen, finite, turned};
use crate::Briefing;

/// What a mind may do. A number that is not finite counts as zero.
pub struct Controls<'a> {
    pub(super) briefing: Briefing<'a>,
    pub(super) decision: &'a mut Decision,
    /// When each of the game's actions was last asked for.
    pub(super) attempts: &'a mut BTreeMap<u32, Time>,
}

impl Controls<'_> {
    /// Turns the view right and up, in radians, as far as the profile's turn rate allows in a tick.
    pub fn turn(&mut self, right: f32, up: f32) {
        let most =
            self.briefing.bot.profile.turn_rate_deg_s.to_radians() / self.briefing.rules.tick_hz;
        let turn = glam::Vec2::new(finite(right), finite(up)).clamp_length_max(most);
        self.decision.intent.view = turned(self.briefing.percept.me.view, turn.x, turn.y);
    }

    /// Moves right and forwards, each as a share of top speed from -1 to 1.
    pub fn walk(&mut self, right: f32, forward: f32) {
        let me = &self.briefing.percept.me;
        let wanted = Vec3::new(finite(right), 0.0, finite(forward)).clamp_length_max(1.0);
        self.decision.intent.velocity =
            View::level(me.view.yaw).to_world(wanted).flat() * me.top_speed;
    }

    pub fn jump(&mut self) {
        self.decision.intent.jump = true;
    }

    /// Holds the trigger down for this tick. A press-per-shot weapon is pressed when it is ready.
    /// At an enemy with `max_attackers`, the shot is withheld until it is this bot's turn.
    pub fn fire(&mut self) {
        let me = &self.briefing.percept.me;
        let weapon = me.in_hand.and_then(|id| self.briefing.rules.weapons.get(&id));
        self.decision.intent.trigger = true;
        self.decision.intent.press = weapon
            .is_some_and(|weapon| weapon.trigger == hindbrain_model::TriggerKind::Press)
            && me.ready_in <= 0.0;
    }

    /// Asks for a weapon by name. False, with nothing changed, if the bot does not carry it loaded.
    pub fn select(&mut self, name: &str) -> bool {
        let is_named =
            |id| self.briefing.rules.weapons.get(&id).is_some_and(|weapon| weapon.name == name);
        let found = self
            .briefing
            .percept
            .me
            .weapons
            .iter()
            .find(|carried| carried.is_loaded() && is_named(carried.weapon));
        if let Some(carried) = found {
            self.decision.intent.weapon = Some(carried.weapon);
        }
        found.is_some()
    }

    pub fn reload(&mut self) {
        self.decision.intent.reload = !self.briefing.percept.me.reloading;
    }

    /// Aims down the sights for this tick, if the weapon has any.
    pub fn raise_sights(&mut self) {
        let weapon =
            self.briefing.percept.me.in_hand.and_then(|id| self.briefing.rules.weapons.get(&id));
        self.decision.intent.sights = weapon.is_some_and(|weapon| weapon.sights.is_some());
    }

    /// Crouches for this tick, if the body can.
    pub fn crouch(&mut self) {
        self.decision.intent.stance =
            self.briefing.body.walker.crouch_height.map(|_| Stance::Crouch);
    }

    /// Makes this tick's walk a sprint, if the body can. Call it after [`walk`](Self::walk).
    pub fn sprint(&mut self) {
        if let Some(speed) = self.briefing.body.sprint_speed {
            let intent = &mut self.decision.intent;
            (intent.stance, intent.velocity) =
                (Some(Stance::Sprint), intent.velocity.normalize_or_zero() * speed);
        }
    }

    /// Holds the use key down for this tick. It is pressed on the first of a run of them.
    pub fn hold_use(&mut self) {
        self.decision.intent.using = true;
    }

    /// Asks for one of the game's own actions by name, on an entity or on nothing. False, with
    /// nothing changed, if there is no such action, it is cooling down, the entity is out of its
    /// range, or another has been asked for this tick.
    pub fn perform(&mut self, action: &str, on: Option<&Seen>) -> bool {
        let Briefing { rules, percept, moment, .. } = self.briefing;
        let Some((&id, action)) = rules.actions.iter().find(|(_, known)| known.name == action)
        else {
            return false;
        };
        let is_in_range = |seen: &Seen| {
            percept.contact(seen.id).is_some_and(|other| {
                percept.me.shape.distance_to(other.shape.spine_near(percept.me.shape.centre()))
                    - other.shape.radius
                    <= action.range
            })
        };
        let is_ready = self
            .attempts
            .get(&id)
            .is_none_or(|last| moment.time - last >= Time::from(action.cooldown_s));
        let is_allowed =
            is_ready && on.is_none_or(is_in_range) && self.decision.intent.game_action.is_none();
        if is_allowed {
            self.attempts.insert(id, moment.time);
            self.decision.intent.game_action =
                Some(Attempt { action: id, target: on.map(|seen| seen.id), place: None });
        }
        is_allowed
    }

    /// Keeps an entity in sight beyond the usual range, and names it as the target in the intent.
    pub fn track(&mut self, seen: &Seen) {
        let id = self.briefing.percept.contact(seen.id).map(|contact| contact.id);
        (self.decision.intent.target, self.decision.attention.target) = (id, id);
    }
}
