//! Choosing a weapon, aiming it and pulling the trigger.

mod armoury;
mod ballistics;
mod blind;
mod discipline;
mod line;
mod objection;
mod prediction;
mod reload;
mod safety;
mod token;
mod trigger;

use glam::Vec3;
use hindbrain_model::{Answers, Decision, Faculty, Questions, View, Weapon};
use serde::{Deserialize, Serialize};

use crate::{
    gaze::{Gaze, Look, turn_between},
    memory::{Memory, Track},
    situation::Situation,
};
use armoury::Armoury;
pub(crate) use armoury::{is_melee, reach, stand_off, worth};
use ballistics::Solution;
use blind::BlindFire;
pub(crate) use blind::{Aim, THROW_NOISE};
use discipline::Discipline;
use line::LineOfFire;
pub use objection::Objection;
use prediction::Prediction;
use reload::Reload;
use token::TokenRequest;
use trigger::Trigger;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct WeaponHandling {
    armoury: Armoury,
    pub prediction: Prediction,
    line: LineOfFire,
    trigger: Trigger,
    reload: Reload,
    discipline: Discipline,
    token: TokenRequest,
    blind: BlindFire,

    uses_sights: bool,
    /// This tick's aim, if there is a target to aim at.
    solution: Option<Solution>,
    withheld: Option<Objection>,
}

impl WeaponHandling {
    /// The weapon that the bot means to fight with.
    pub fn weapon<'a>(&self, situation: &Situation<'a>) -> Option<&'a Weapon> {
        situation.briefing.rules.weapons.get(&self.armoury.wanted()?)
    }

    /// Why it did not fire last tick.
    pub fn withheld(&self) -> Option<Objection> {
        self.withheld
    }

    /// Where its shot would have been stopped, if that is why it did not fire. Only while watched.
    pub fn obstruction(&self) -> Option<Vec3> {
        let point = if self.aims_at_place() { self.blind.impact } else { self.line.obstruction };
        point.filter(|_| self.withheld == Some(Objection::LineBlocked))
    }

    pub fn aims_at_place(&self) -> bool {
        self.blind.aim.is_some()
    }

    /// Whether every exposed part of the target has been blocked from the muzzle for a moment.
    pub fn has_no_line(&self, situation: &Situation) -> bool {
        self.line.is_blocked(situation)
    }

    /// Whether it cannot fire for a while, and might as well keep its head down.
    pub fn is_out_of_action(&self, situation: &Situation) -> bool {
        self.reload.is_under_way(situation) || self.discipline.is_cooling()
    }

    pub fn choose_weapon(&mut self, situation: &Situation, memory: &Memory) {
        let target = memory.target().filter(|target| !target.is_lost(situation));
        self.armoury.choose(situation, target, self.trigger.is_charging(), self.reload.is_barred());
    }

    /// Where to look in order to hit the target, if there is one to aim at. A throw comes before it,
    /// and a place after it.
    pub fn aim(
        &mut self,
        situation: &Situation,
        memory: &Memory,
        wish: Option<Aim>,
    ) -> Option<Look> {
        self.solution = None;
        let is_commanded = situation.percept.brief.command(Faculty::Weapon).is_some();
        let is_due = |aim: &Aim| match aim {
            Aim::At(_) => is_commanded || !memory.target().is_some_and(Track::is_visible),
            Aim::Throw { .. } => true,
        };
        // A command is over when the trigger goes down, but the arm still has to follow through.
        let follows_through =
            matches!((self.blind.aim, wish), (Some(Aim::Throw { .. }), Some(Aim::Throw { .. })));
        if let Some(aim) = wish.filter(|aim| {
            (is_commanded || follows_through || memory.may_fire(situation)) && is_due(aim)
        }) {
            if let Aim::Throw { weapon, .. } = aim {
                self.armoury.insist(situation, weapon);
            }
            let look = self.blind.look(situation, self.weapon(situation), aim);
            return self.vent(situation).or(Some(look));
        }
        self.blind = BlindFire::default();
        let Some(target) = memory
            .target()
            .filter(|target| !target.is_lost(situation) && memory.may_fire(situation))
        else {
            self.prediction.forget();
            self.line.forget();
            return self.vent(situation);
        };
        if self.prediction.observe(situation, target) {
            self.line.forget();
        }
        let belief = self.prediction.belief(situation, target);
        let weapon = self.weapon(situation);
        let solution = Solution::new(
            situation,
            weapon,
            &belief,
            self.line.choose_mark(situation, weapon, target, &belief),
        );
        self.solution = Some(solution);

        let profile = situation.profile;
        let unsettled =
            libm::expf(-situation.since(self.prediction.started()) / profile.aim_focus_s.max(1e-3));
        let to_target = solution.point - situation.firing_eye();
        let moved =
            (belief.velocity - situation.ahead.velocity - situation.carry) * situation.elapsed;
        let drift = turn_between(View::towards(to_target - moved), View::towards(to_target));
        let noise = Some(profile.aim_noise_deg.to_radians() * (1.0 + unsettled));
        self.vent(situation).or(Some(Look {
            view: solution.view,
            drift,
            noise,
            pull: self.discipline.pull(situation),
        }))
    }

    /// A charge that has to be let go with a friend in the way goes into the sky.
    fn vent(&self, situation: &Situation) -> Option<Look> {
        let sky = View { elevation: 1.4, ..situation.me.view };
        self.trigger.must_vent().then_some(Look { noise: Some(0.0), ..Look::along(sky) })
    }

    /// Asks whether the line is clear, once the head has turned.
    pub fn check_line(
        &mut self,
        situation: &Situation,
        memory: &Memory,
        gaze: &Gaze,
        questions: &mut Questions,
    ) {
        self.blind.ask(questions);
        if let (Some(solution), Some(weapon), Some(target)) =
            (&self.solution, self.weapon(situation), memory.target())
            && target.is_visible()
            && solution.reaches
        {
            let belief = self.prediction.belief(situation, target);
            self.prediction.ask(&belief, solution.flight_s, questions);
            self.line.ask(situation, weapon, solution, (target, &belief), gaze.view(), questions);
        }
    }

    /// `busy` says what else has the bot's hands or its body, if anything has.
    pub fn fire(
        &mut self,
        situation: &Situation,
        memory: &Memory,
        gaze: &Gaze,
        busy: Option<Objection>,
        answers: &Answers,
        decision: &mut Decision,
    ) {
        let line = self.line.conclude(situation, answers);
        let target = memory.target();
        self.prediction.accept(answers, target.map_or(0.0, |target| target.shape.radius));
        let in_hand = situation.me.in_hand.and_then(|id| situation.rules.weapons.get(&id));
        let gap = target.map(|target| situation.gap_to(&target.shape));
        self.uses_sights = busy.is_none() && self.wants_sights(situation, in_hand, gap);
        let size = (gap.unwrap_or(0.0), target.map_or(1.0, |target| target.shape.radius));
        let rested = in_hand.map_or(Ok(()), |weapon| {
            self.discipline.objection(situation, weapon, size, self.uses_sights)
        });
        let shot = match target {
            _ if self.blind.aim.is_some() => {
                Some(self.ready_weapon(situation, memory).and_then(|weapon| {
                    let is_rationed = target.is_some_and(|it| situation.must_wait_for_token(it.id));
                    require(!is_rationed, Objection::WaitingTurn)?;
                    self.blind.objection(situation, weapon, [gaze.steady(), gaze.view()], answers)
                }))
            }
            Some(target) => Some(self.objection(situation, memory, target, gaze, line)),
            None => None,
        };
        let objection = shot.map(|shot| busy.map_or(Ok(()), Err).and(shot).and(rested));
        let pull = self.trigger.pull(situation, in_hand, objection, gap, gaze.view());
        self.discipline.note_trigger(situation, pull.down);
        self.withheld = pull.withheld.filter(|_| objection.is_some());

        decision.notices.extend(self.armoury.take_notice());
        let intent = &mut decision.intent;
        intent.trigger = pull.down;
        intent.press = pull.press;
        intent.withheld_shot = self.withheld.map(Objection::reason);
        intent.weapon = self.armoury.wanted();
        intent.target = target.map(|target| target.id);
        intent.aim_point = self.solution.map(|solution| solution.point).or(self.blind.point());
        intent.sights = self.uses_sights;
        intent.reload = situation.me.in_hand == self.armoury.wanted()
            && busy != Some(Objection::Working)
            && self.reload.tend(situation, memory, busy == Some(Objection::Ducking));
        if let Some((target, weapon)) =
            target.filter(|target| !target.is_lost(situation)).zip(self.weapon(situation))
        {
            // Out of sight for a moment, it keeps the token that it has.
            let is_rationed = situation.is_rationed(target.id)
                || situation.percept.attack_token == Some(target.id);
            decision.attention.closes_in = is_melee(weapon);
            decision.attention.wants_token = is_rationed
                && memory.may_fire(situation)
                && self.token.ask(situation, target, weapon, !self.line.is_blocked(situation));
        }
    }

    fn wants_sights(
        &self,
        situation: &Situation,
        in_hand: Option<&Weapon>,
        gap: Option<f32>,
    ) -> bool {
        in_hand.is_some_and(|weapon| weapon.sights.is_some())
            && gap
                > Some(if self.uses_sights {
                    situation.tuning.sights_lower_m
                } else {
                    situation.tuning.sights_raise_m
                })
            && self.solution.is_some_and(|solution| solution.reaches)
            && !self.reload.is_under_way(situation)
    }

    /// The weapon, unless there is a reason not to fire it at anything.
    fn ready_weapon<'a>(
        &self,
        situation: &Situation<'a>,
        memory: &Memory,
    ) -> Result<&'a Weapon, Objection> {
        let me = situation.me;
        let is_told =
            self.blind.aim.is_some() && situation.percept.brief.command(Faculty::Weapon).is_some();
        require(is_told || memory.may_fire(situation), Objection::HoldingFire)?;
        let weapon = self.weapon(situation).ok_or(Objection::Unarmed)?;
        require(me.in_hand == self.armoury.wanted(), Objection::SwitchingWeapon)?;
        require(
            me.in_hand.and_then(|id| me.carried(id)).is_some_and(|carried| carried.is_loaded()),
            Objection::NoAmmo,
        )?;
        require(
            !me.reloading
                && situation
                    .weapon_in_hand()
                    .is_none_or(|(carried, _)| carried.magazine != Some(0)),
            Objection::Reloading,
        )?;
        require(me.can_fire, Objection::CannotFire)?;
        Ok(weapon)
    }

    /// The first reason not to fire at the target, if there is one.
    fn objection(
        &self,
        situation: &Situation,
        memory: &Memory,
        target: &Track,
        gaze: &Gaze,
        line: Result<Vec3, Objection>,
    ) -> Result<(), Objection> {
        let weapon = self.ready_weapon(situation, memory)?;
        require(weapon.is_gun(), Objection::Unarmed)?;
        require(!situation.must_wait_for_token(target.id), Objection::WaitingTurn)?;
        let solution =
            self.solution.filter(|_| target.is_visible()).ok_or(Objection::TargetHidden)?;
        require(target.is_reacted_to(situation), Objection::Reacting)?;
        require(!situation.percept.blind, Objection::NoGeometry)?;
        require(solution.reaches, Objection::OutOfRange)?;
        require(solution.is_met_by(situation, weapon, gaze.steady(), target), Objection::Aiming)?;
        require(target.is_made_out(situation), Objection::Reacting)?;
        safety::check(situation, weapon, &solution, gaze.view(), line?)
    }
}

fn require(condition: bool, otherwise: Objection) -> Result<(), Objection> {
    if condition { Ok(()) } else { Err(otherwise) }
}
