//! One match's share of the metrics about bots.

use hindbrain_model::{Decision, EntityId, State, Tick};
use hindbrain_ops::metrics::{METRICS, withheld_reasons};
use hindbrain_steering::StuckDetector;

/// The shared counters are touched this often, in ticks, and not for each bot on each.
const PUBLISH_EVERY: u32 = 16;

pub(crate) struct Census {
    /// What this match has added to each gauge: one for each state, then stuck bots.
    published: Vec<i64>,
    /// By the reason's code.
    withheld: [u32; 256],
    ticks: u32,
    /// For last tick's bots, in order of id.
    detectors: Vec<(EntityId, StuckDetector)>,
}

impl Census {
    pub fn new() -> Self {
        METRICS.matches.inc();
        Self {
            published: vec![0; State::ALL.len() + 1],
            withheld: [0; 256],
            ticks: 0,
            detectors: Vec::new(),
        }
    }

    pub fn count(&mut self, tick: &Tick, decisions: &[Decision]) {
        let now = tick.moment.time;
        let before = self.detectors.len();
        let mut stuck = 0;
        for (me, decision) in tick.bots.iter().zip(decisions) {
            if let Some(count) = decision
                .intent
                .withheld_shot
                .and_then(|reason| self.withheld.get_mut(reason as usize))
            {
                *count += 1;
            }
            let known = self.detectors[..before].binary_search_by_key(&me.id, |&(id, _)| id);
            let mut detector = known.map(|index| self.detectors[index].1).unwrap_or_default();
            stuck +=
                usize::from(detector.update(me.shape.feet, decision.intent.velocity.length(), now));
            self.detectors.push((me.id, detector));
        }
        self.detectors.drain(..before);

        if self.ticks.is_multiple_of(PUBLISH_EVERY) {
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
