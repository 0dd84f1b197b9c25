//! Running a custom mind within the rules that bind every bot.

use std::{collections::BTreeMap, sync::Arc};

use hindbrain_model::{
    Answers, Contact, Decision, EntityId, Outcome, Percept, Questions, Reason, State, Time, View,
};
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
        let tracked = intent.target.filter(|&id| is_rationed(percept, id));
        // Whatever it says its target is. With a token for one, it may fire though another is near.
        let endangered = rationed_in_line(&briefing, intent.view)
            .min_by_key(|&id| percept.attack_token != Some(id));
        if let Some(enemy) = endangered.or(tracked) {
            decision.attention.target = Some(enemy);
            decision.attention.wants_token = true;
            if percept.attack_token != Some(enemy) {
                intent.trigger = false;
                intent.press = false;
                intent.withheld_shot = Some(Reason::WaitingTurn);
            }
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

fn is_rationed(percept: &Percept, enemy: EntityId) -> bool {
    percept.traits_of(enemy).is_some_and(|traits| traits.max_attackers.is_some())
}

/// The enemies with `max_attackers` that a shot along `view` might hurt.
fn rationed_in_line<'a>(
    briefing: &Briefing<'a>,
    view: View,
) -> impl Iterator<Item = EntityId> + use<'a> {
    /// Covers a target's dodging, and a swing that sweeps.
    const MARGIN_M: f32 = 1.0;
    let (percept, me) = (briefing.percept, &briefing.percept.me);
    let weapon = me.in_hand.and_then(|id| briefing.rules.weapons.get(&id));
    let is_endangered = move |enemy: &&Contact| {
        let Some(weapon) = weapon else { return false };
        let distance = me.eye.distance(enemy.shape.centre());
        let flight_s =
            if weapon.projectile_speed > 0.0 { distance / weapon.projectile_speed } else { 0.0 };
        let drop = weapon.projectile_gravity * flight_s * flight_s / 2.0;
        let scatter = (me.spread.unwrap_or(weapon.spread) + weapon.loft.abs()) * distance;
        let slack =
            MARGIN_M + weapon.splash_radius + scatter + drop + enemy.velocity.length() * flight_s;
        enemy.shape.missed_by(me.eye, me.eye + view.direction() * weapon.range) < slack
    };
    let rationed = percept.contacts.iter().filter(move |contact| is_rationed(percept, contact.id));
    rationed.filter(is_endangered).map(|enemy| enemy.id)
}
