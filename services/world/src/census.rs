//! One match's share of the metrics about bots.

use glam::Vec3;
use hindbrain_model::{Decision, EntityId, State, Tick, Time};
use hindbrain_ops::metrics::{METRICS, withheld_reasons};

/// The shared counters are touched this often, in ticks, and not for each bot on each.
const PUBLISH_EVERY: u32 = 16;
/// A bot is stuck if it has wanted to travel for this long and is still this near where it was.
const STUCK_S: Time = 3.0;
const STUCK_M: f32 = 1.0;

pub(crate) struct Census {
    /// What this match has added to each gauge: one for each state, then stuck bots.
    published: Vec<i64>,
    /// By the reason's code.
    withheld: [u32; 256],
    ticks: u32,
    /// For the bots that want to travel, in order of id: where each last made headway, and when.
    travelling: Vec<(EntityId, Vec3, Time)>,
}

impl Census {
    pub fn new() -> Self {
        METRICS.matches.inc();
        Self {
            published: vec![0; State::ALL.len() + 1],
            withheld: [0; 256],
            ticks: 0,
            travelling: Vec::new(),
        }
    }

    pub fn count(&mut self, tick: &Tick, decisions: &[Decision]) {
        let now = tick.moment.time;
        let before = self.travelling.len();
        for (me, decision) in tick.bots.iter().zip(decisions) {
            if let Some(count) = decision
                .intent
                .withheld_shot
                .and_then(|reason| self.withheld.get_mut(reason as usize))
            {
                *count += 1;
            }
            if decision.intent.velocity != Vec3::ZERO {
                let last = self.travelling[..before]
                    .binary_search_by_key(&me.id, |&(id, ..)| id)
                    .map(|index| self.travelling[index]);
                let is_still_there = |&(_, place, since): &(_, Vec3, Time)| {
                    place.distance(me.shape.feet) < STUCK_M && since <= now
                };
                self.travelling.push(last.ok().filter(is_still_there).unwrap_or((
                    me.id,
                    me.shape.feet,
                    now,
                )));
            }
        }
        self.travelling.drain(..before);

        if self.ticks.is_multiple_of(PUBLISH_EVERY) {
            let stuck =
                self.travelling.iter().filter(|&&(_, _, since)| now - since >= STUCK_S).count();
            let in_state = |&state: &State| {
                let asleep = if state == State::Dormant { tick.dormant.len() } else { 0 };
                asleep + decisions.iter().filter(|decision| decision.intent.state == state).count()
            };
            self.publish(State::ALL.iter().map(in_state).chain([stuck]));
        }
        self.ticks = self.ticks.wrapping_add(1);
    }

    fn publish(&mut self, counts: impl Iterator<Item = usize>) {
        for ((gauge, published), count) in
            METRICS.bots.iter().chain([&METRICS.stuck_bots]).zip(&mut self.published).zip(counts)
        {
            gauge.inc_by(count as i64 - std::mem::replace(published, count as i64));
        }
        for (counter, reason) in METRICS.withheld_shots.iter().zip(withheld_reasons()) {
            counter.inc_by(std::mem::take(&mut self.withheld[reason as usize]).into());
        }
    }
}

impl Drop for Census {
    fn drop(&mut self) {
        self.publish(std::iter::repeat(0));
        METRICS.matches.dec();
    }
}
