//! Does the game's clock run in seconds, at about the declared rate?

use hindbrain_model::{Moment, Notice, NoticeKind, Rules};
use serde::{Deserialize, Serialize};

use crate::evidence::{median, notice};

const SAMPLES: usize = 20;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Clock {
    last: Option<Moment>,
    gaps_s: Vec<f32>,
}

impl Clock {
    pub fn examine(&mut self, rules: &Rules, moment: Moment) -> Option<Notice> {
        if self.gaps_s.len() >= SAMPLES {
            return None;
        }
        let last = self.last.replace(moment)?;
        // Ticks that were skipped are no fault of the clock.
        let ticks = moment.number.saturating_sub(last.number).max(1);
        self.gaps_s.push((moment.time - last.time) as f32 / ticks as f32);
        let gap_s = (self.gaps_s.len() == SAMPLES).then(|| median(self.gaps_s.iter().copied()))?;
        (gap_s > rules.intent_lifetime_s()).then(|| {
            let text = format!(
                "ticks are {gap_s:.2} s apart and tick_hz is {}, so intents expire between them; Tick.time_s is in seconds, not milliseconds or frames",
                rules.tick_hz
            );
            notice(NoticeKind::WrongClock, text)
        })
    }
}
