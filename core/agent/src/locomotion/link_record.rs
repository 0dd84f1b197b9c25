//! Remembering which links have let the bot down. It outlasts the bot's deaths.

use glam::Vec3;
use hindbrain_model::{LinkId, Notice, NoticeKind, Passage, Time, UNBAKED_LINK};
use serde::{Deserialize, Serialize};

use crate::situation::Situation;

/// A link is avoided once it has failed this often in a row, for this long for each failure.
const TOLERATED_FAILURES: u32 = 2;
const AVOID_S: f32 = 45.0;
const MAX_LINKS: usize = 32;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct LinkRecord {
    failing: Vec<Failing>,
    unreported: Option<(LinkId, String, Vec3)>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Failing {
    link: LinkId,
    failures: u32,
    last: Time,
}

impl LinkRecord {
    pub fn avoided(&self, situation: &Situation) -> Vec<LinkId> {
        let is_avoided = |entry: &&Failing| {
            entry.failures >= TOLERATED_FAILURES
                && situation.since(entry.last) < AVOID_S * entry.failures as f32
        };
        self.failing.iter().filter(is_avoided).map(|entry| entry.link).collect()
    }

    pub(super) fn record(&mut self, situation: &Situation, passage: &Passage, arrived: bool) {
        let earlier = self
            .failing
            .extract_if(.., |entry| entry.link == passage.id)
            .map(|entry| entry.failures)
            .sum::<u32>();
        if arrived || passage.id == UNBAKED_LINK {
            return;
        }
        if self.failing.len() == MAX_LINKS {
            self.failing.remove(0);
        }
        self.failing.push(Failing { link: passage.id, failures: earlier + 1, last: situation.now });
        if earlier + 1 == TOLERATED_FAILURES {
            self.unreported = Some((passage.id, format!("{:?}", passage.kind), passage.from));
        }
    }

    pub(super) fn take_notice(&mut self) -> Option<Notice> {
        let (link, kind, place) = self.unreported.take()?;
        let text = format!(
            "failed {TOLERATED_FAILURES} times in a row to take link {link} ({kind}), and will go another way"
        );
        Some(Notice { kind: NoticeKind::LinkFailed, text, place: Some(place) })
    }
}
