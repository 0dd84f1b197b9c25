//! The mind that ships: a behaviour, and the faculties that run beside it.

use glam::Vec3;
use hindbrain_model::{Answers, Decision, Questions, Reason, Time, View};
use serde::{Deserialize, Serialize};

use crate::{
    Briefing, Mind,
    behaviour::{Behaviour, Faculties, Footwork, OrderExecutor, Transition},
    gaze::{Gaze, HIT_RANK, Look},
    hearing::Hearing,
    locomotion::{Leash, Locomotion},
    memory::Memory,
    proprioception::Proprioception,
    saved,
    shelter::Shelter,
    situation::Situation,
    stance,
    supplies::Supplies,
    weapons::WeaponHandling,
};

/// A tick's transitions stop here, even if the behaviours would go round for ever.
const MAX_TRANSITIONS: usize = 4;
/// Looking only half-way up or down at something keeps its own storey in view.
const HALF_TILT: Vec3 = Vec3::new(1.0, 0.5, 1.0);

/// One bot's whole mind, as one value. It has no random state: every roll is keyed by the seed,
/// the bot, the purpose and the time.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct StockMind {
    behaviour: Behaviour,
    reason: Reason,
    orders: OrderExecutor,
    retreated_at: Option<Time>,
    pub(crate) memory: Memory,
    supplies: Supplies,
    proprioception: Proprioception,
    hearing: Hearing,
    gaze: Gaze,
    locomotion: Locomotion,
    footwork: Footwork,
    shelter: Shelter,
    weapons: WeaponHandling,
}

impl Mind for StockMind {
    fn decide(&mut self, briefing: &Briefing, questions: &mut Questions) {
        self.proprioception.update(briefing);
        let situation = &self.proprioception.situation(briefing);
        if situation.ahead.teleported
            || !situation.me.can_turn
            || !self.proprioception.expected(situation.me.view)
        {
            self.gaze.reset(situation.me.view);
        }
        if self.orders.take_order(situation) {
            (self.behaviour, self.reason) = (Behaviour::Order, Reason::NewOrder);
        }
        if situation.percept.was_woken {
            self.reason = Reason::Woken;
        }
        self.orders.take_stock(situation);
        let leash = self.orders.leash(situation);
        self.memory.update(situation);
        self.supplies.update(situation, leash, self.behaviour.item_spot());
        self.weapons.choose_weapon(situation, &self.memory);

        let wished = self.behave(situation, leash);
        self.locomotion.coast(situation.momentum);
        self.footwork.dodge(situation, &mut self.locomotion);
        self.hearing.listen(situation, self.behaviour.interest(), leash, &mut self.gaze, questions);
        self.look(situation, wished);
        self.weapons.check_line(situation, &self.memory, &self.gaze, questions);
        self.locomotion.ask(situation, questions);
        self.orders.ask(situation, questions);
        self.shelter.ask(
            situation,
            &self.memory,
            &self.weapons,
            self.behaviour.is_exposed(),
            questions,
        );
        self.supplies.ask(situation, self.locomotion.links(), questions);
    }

    fn act(&mut self, briefing: &Briefing, answers: &Answers, decision: &mut Decision) {
        let situation = &self.proprioception.situation(briefing);
        self.supplies.accept(situation, answers);
        self.locomotion.act(situation, answers, decision);
        self.shelter.accept(answers);
        let is_ducking = self.behaviour.is_ducking();
        let busy = is_ducking
            .then_some(crate::weapons::Objection::Ducking)
            .or(self.orders.is_working().then_some(crate::weapons::Objection::Working));
        self.weapons.fire(situation, &self.memory, &self.gaze, busy, answers, decision);
        self.memory.note_shot(situation, self.weapons.withheld());
        self.memory.attend(situation, &mut decision.attention);
        decision.attention.item_spot = self.behaviour.item_spot();

        let is_on_task = self.behaviour.is_on_task() || !situation.order.lets_bot_leave();
        let intent = &mut decision.intent;
        intent.view = self.gaze.view();
        intent.state = self.behaviour.state(situation, &self.orders);
        intent.reason = Some(self.reason);
        intent.ignored_sound = self.hearing.conclude(answers);
        self.orders.act(situation, answers, is_on_task, intent);
        stance::carry(situation, is_ducking, &self.memory, &self.weapons, &self.locomotion, intent);
        self.proprioception.record(situation, intent.velocity, intent.view);
    }

    fn respawn(&mut self) {
        // What it has learned of the level is no memory of its last life.
        *self = Self {
            supplies: self.supplies.outliving(),
            orders: self.orders.outliving(),
            locomotion: Locomotion::new(self.locomotion.links().clone()),
            ..Self::default()
        };
    }

    fn save(&self) -> Option<Vec<u8>> {
        saved::write(self)
    }

    fn restore(&mut self, saved: &[u8], last: Time) {
        *self = saved::read(saved);
        self.proprioception.skip_to(last);
    }
}

impl StockMind {
    /// Runs the behaviour, and whichever it hands over to. Returns where that wants to look.
    fn behave(&mut self, situation: &Situation, leash: Option<Leash>) -> Option<View> {
        let mut faculties = Faculties {
            lead: self.hearing.take_lead(),
            memory: &mut self.memory,
            locomotion: &mut self.locomotion,
            orders: &mut self.orders,
            supplies: &mut self.supplies,
            footwork: &mut self.footwork,
            shelter: &mut self.shelter,
            retreated_at: &mut self.retreated_at,
            weapons: &self.weapons,
            leash,
            look: None,
        };
        faculties.locomotion.take_stock(situation);
        let mut is_first = true;
        for _ in 0..MAX_TRANSITIONS {
            faculties.locomotion.stand(situation, leash);
            let Transition::To(behaviour, reason) = self.behaviour.step(situation, &mut faculties)
            else {
                break;
            };
            // Passing straight through pursuit should not hide what started the fight.
            if is_first || !matches!(reason, Reason::InRange) {
                self.reason = reason;
            }
            (self.behaviour, is_first) = (behaviour, false);
        }
        faculties.look
    }

    /// The target comes first, unless someone else is doing the shooting. Then comes whatever has
    /// startled the bot, and then the behaviour's wish.
    fn look(&mut self, situation: &Situation, wished: Option<View>) {
        let mut aim =
            self.weapons.aim(situation, &self.memory).filter(|_| !self.orders.is_working());
        let is_attacked_by_target =
            self.memory.target().is_some_and(|target| target.is_attacking(situation));
        if let Some(direction) = self.memory.unexplained_hit(situation) {
            let at = situation.eye() + direction * 20.0;
            if aim.is_none() {
                self.gaze.glance_at(situation, at, HIT_RANK);
                self.hearing.feel_hit(situation, direction);
            } else if !is_attacked_by_target {
                self.gaze.whirl(situation, at);
            }
            if matches!(self.behaviour, Behaviour::Order) {
                self.reason = Reason::TookDamage;
            }
        }
        if self.gaze.is_whirling(situation) && !is_attacked_by_target {
            aim = None;
        } else if aim.is_some() {
            self.gaze.end_glance();
        }
        let along_route = || {
            let point = self.locomotion.outlook(situation)? + Vec3::Y * situation.body.eye_height;
            Some(View::towards((point - situation.eye()) * HALF_TILT))
        };
        let wary = self
            .memory
            .wary_of(situation)
            .map(|place| View::towards((place - situation.eye()) * HALF_TILT));
        let wished = wary.or(wished);
        let look = aim.or_else(|| self.gaze.glance(situation)).unwrap_or_else(|| {
            Look::along(wished.or_else(along_route).unwrap_or(View::level(self.gaze.steady().yaw)))
        });
        self.gaze.turn(situation, look);
    }
}
