//! The cooldowns and charges of one bot's abilities, and their events.

use hindbrain_model::{
    AbilityId, BotEvent, BotEventKind as Kind, Deed, Intent, Outcome, Percept, Rules, Time,
};
use serde::{Deserialize, Serialize};

/// The wait after a refusal.
const RETRY_S: Time = 1.0;
/// A wind-up that breaks off for less than this, as in a failover, is still the same one.
const BREAK_S: Time = 0.5;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Uses {
    life: u32,
    each: Vec<Use>,
    /// What it is winding up, and when it last was.
    winding_up: Option<(AbilityId, Time)>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
struct Use {
    id: AbilityId,
    count: u32,
    ready_at: Time,
    is_awaited: bool,
    /// The game repeats its last answer until there is another.
    earlier: Option<Outcome>,
    /// Where that is not known, the attempt whose answer is awaited.
    attempt: Option<u32>,
}

impl Uses {
    /// A bot that was only piloted or asleep keeps its cooldowns.
    pub fn take_up_life(&mut self, life: u32) {
        if self.life != life {
            *self = Self { life, ..Self::default() };
        }
    }

    pub fn brief(&self, rules: &Rules, carried: &[AbilityId], now: Time, percept: &mut Percept) {
        percept.brief.ready.extend(carried.iter().filter(|&id| {
            let used = self.each.iter().find(|used| used.id == *id).copied();
            rules.abilities.get(id).is_some_and(|ability| {
                ability.charges.is_none_or(|most| used.map_or(0, |it| it.count) < most)
                    && used.is_none_or(|it| now >= it.ready_at)
            })
        }));
    }

    pub fn observe(
        &mut self,
        rules: &Rules,
        now: Time,
        clock: Time,
        Percept { me, .. }: &Percept,
        intent: &Intent,
        events: &mut Vec<BotEvent>,
    ) {
        let event = |kind, id| BotEvent {
            kind,
            bot: me.id,
            ability: Some(id),
            place: me.shape.feet,
            ..BotEvent::default()
        };
        for used in self.each.iter_mut().filter(|used| used.is_awaited) {
            let answer = me.outcome(Deed::Game(used.id)).filter(|&it| Some(it) != used.earlier);
            let answer = answer.filter(|it| used.attempt.is_none_or(|own| own == it.attempt));
            used.is_awaited = answer.is_none();
            if answer.is_some_and(|it| it.refused) {
                used.refund(now);
                events.push(event(Kind::AbilityRefused, used.id));
            }
        }
        let Some(ability) = intent.ability else { return };
        let event = |kind| BotEvent {
            subject: ability.target,
            place: ability.place,
            ..event(kind, ability.id)
        };
        let is_asked = intent.game_action.is_some_and(|attempt| attempt.action == ability.id);
        if ability.winding_up || is_asked {
            let last = self.winding_up.replace((ability.id, clock));
            if last.is_none_or(|(id, when)| id != ability.id || clock - when > BREAK_S) {
                events.push(event(Kind::AbilityBegun));
            }
        }
        if is_asked {
            let used = self.spend(rules, ability.id, now);
            (used.is_awaited, used.attempt) = (true, None);
            used.earlier = me.outcome(Deed::Game(ability.id));
            events.push(event(Kind::AbilityUsed));
        }
    }

    /// Takes in an event that the game had at `time`, and that this has no record of.
    pub fn recall(&mut self, rules: &Rules, event: &BotEvent, time: Time, clock: Time) {
        let Some(id) = event.ability else { return };
        match event.kind {
            Kind::AbilityBegun => self.winding_up = Some((id, clock)),
            Kind::AbilityUsed => {
                let used = self.spend(rules, id, time);
                (used.is_awaited, used.attempt) = (true, Some(u32::MAX));
            }
            _ => self.each.iter_mut().filter(|it| it.id == id).for_each(|it| it.refund(time)),
        }
    }

    /// Says which attempts the uses that were recalled are.
    pub fn await_answers(&mut self, attempts: &[(u32, u32)]) {
        for used in self.each.iter_mut().filter(|used| used.attempt.is_some()) {
            let count = attempts.iter().find(|(action, _)| *action == used.id);
            used.attempt = count.map(|it| it.1).or(used.attempt);
        }
    }

    fn spend(&mut self, rules: &Rules, id: AbilityId, now: Time) -> &mut Use {
        self.winding_up = None;
        let used = match self.each.iter().position(|used| used.id == id) {
            Some(index) => &mut self.each[index],
            None => self.each.push_mut(Use { id, ..Use::default() }),
        };
        let wait_s = rules.abilities.get(&id).map_or(0.0, |it| it.duration_s + it.cooldown_s);
        used.count = used.count.saturating_add(1);
        used.ready_at = now + Time::from(wait_s);
        used
    }
}

impl Use {
    fn refund(&mut self, now: Time) {
        self.count = self.count.saturating_sub(1);
        self.ready_at = now + RETRY_S;
        self.is_awaited = false;
    }
}
