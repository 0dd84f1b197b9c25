//! Replaying a recorded fight, and keeping everything that it asks of geometry.

use std::path::Path;

use anyhow::Result;
use hindbrain_model::{Inquiry, KindId, Level, SightBatch, Walker};
use hindbrain_recording::{Reader, Replay, ReplayOptions};
use hindbrain_wire::read_level;

#[derive(Default)]
pub struct Fight {
    pub level: Level,
    pub walkers: Vec<(KindId, Walker)>,
    /// One for each tick.
    pub sight: Vec<SightBatch>,
    /// With their answers.
    pub inquiries: Vec<Inquiry>,
}

impl Fight {
    pub fn read(recording: &Path) -> Result<Self> {
        let (mut fight, mut replay) = (Self::default(), Replay::new(ReplayOptions::default()));
        for record in Reader::open(recording)? {
            let Some(step) = replay.feed(&record?)? else { continue };
            let context = step.game().context();
            let asked = context.inquiries.iter().filter(|inquiry| !inquiry.questions.is_empty());
            fight.inquiries.extend(asked.cloned());
            fight.sight.push(context.plan.batch.clone());
            fight.walkers = step.game().declared().rules().walkers();
        }
        Ok(Self { level: read_level(replay.level()?)?, ..fight })
    }
}
