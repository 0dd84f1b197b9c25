//! Running a custom mind within the rules that bind every bot.

use std::{collections::BTreeMap, sync::Arc};

use hindbrain_model::{Answers, Decision, Outcome, Questions, Reason, State, Time};
use serde::{Deserialize, Serialize};

use super::{Controls, CustomMind, Probes, Senses};
use crate::{Briefing, Mind};

type Factory<M> = Arc<dyn Fn() -> M + Send + Sync>;

pub struct Embodied<M> {
    make: Factory<M>,
    mind: M,
    hands: Hands,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Hands {
    /// A selection stands until another is made.
    selected: Option<u32>,
    is_using: bool,
    attempts: BTreeMap<u32, Time>,
    outcomes: Vec<Outcome>,
}

impl<M> Embodied<M> {
    pub fn new(make: Factory<M>) -> Self {
        Self { mind: make(), make, hands: Hands::default() }
    }
}

impl<M: CustomMind> Mind for Embodied<M> {
    fn decide(&mut self, &briefing: &Briefing, questions: &mut Questions) {
        let senses =
            Senses { briefing, answers: &Answers::default(), earlier: &self.hands.outcomes };
        self.mind.probe(&senses, &mut Probes { briefing, questions });
    }

    fn act(&mut self, &briefing: &Briefing, answers: &Answers, decision: &mut Decision) {
        let (percept, hands) = (briefing.percept, &mut self.hands);
        let weapon =
            hands.selected.filter(|&id| percept.me.carried(id).is_some()).or(percept.me.in_hand);
        (decision.intent.view, decision.intent.weapon, decision.intent.state) =
            (percept.me.view, weapon, State::Custom);
        let senses = Senses { briefing, answers, earlier: &hands.outcomes };
        self.mind
            .think(&senses, &mut Controls { briefing, decision, attempts: &mut hands.attempts });

        let intent = &mut decision.intent;
        hands.selected = intent.weapon;
        hands.outcomes.clone_from(&percept.me.outcomes);
        intent.use_press = !std::mem::replace(&mut hands.is_using, intent.using) && intent.using;
        let is_rationed = intent
            .target
            .and_then(|id| percept.traits_of(id))
            .is_some_and(|traits| traits.max_attackers.is_some());
        decision.attention.wants_token = is_rationed;
        if is_rationed && percept.attack_token != intent.target {
            (intent.trigger, intent.press, intent.withheld_shot) =
                (false, false, Some(Reason::WaitingTurn));
        }
    }

    fn respawn(&mut self) {
        (self.mind, self.hands) = ((self.make)(), Hands::default());
    }

    fn save(&self) -> Option<Vec<u8>> {
        rmp_serde::to_vec_named(&(&self.hands, self.mind.save())).ok()
    }

    fn restore(&mut self, saved: &[u8], _last: Time) {
        if let Ok((hands, own)) = rmp_serde::from_slice::<(_, Vec<u8>)>(saved) {
            self.hands = hands;
            if !own.is_empty() {
                self.mind.restore(&own);
            }
        }
    }
}
