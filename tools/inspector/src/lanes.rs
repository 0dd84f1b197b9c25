//! The timeline: for each bot, its states, withheld shots, hits and deaths. No tick is left out.

use std::collections::{BTreeMap, VecDeque};

use hindbrain_recording::frame::Frame;
use serde::Serialize;

use crate::registry::Source;

/// About 30 MB. Beyond it a file adds no more, and a live match forgets its oldest.
const MAX_SPANS: usize = 200_000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    State,
    Withheld,
    Hit,
    Death,
}

#[derive(Clone, Serialize)]
struct Span {
    bot: String,
    kind: Kind,
    from: f64,
    to: f64,
    /// The state or the reason.
    what: String,
}

#[derive(Clone, Serialize)]
struct Lane {
    id: String,
    name: String,
    team: u32,
    #[serde(skip)]
    last_alive: f64,
}

pub struct Lanes {
    source: Source,
    lanes: BTreeMap<String, Lane>,
    open: BTreeMap<(String, Kind), Span>,
    closed: VecDeque<Span>,
    forgotten: usize,
}

/// What a page needs to catch up.
#[derive(Serialize)]
pub struct News {
    lanes: Vec<Lane>,
    open: Vec<Span>,
    closed: Vec<Span>,
    /// What to give as `after` next time.
    next: usize,
    full: bool,
}

impl Lanes {
    pub fn new(source: Source) -> Self {
        let (lanes, open, closed) = Default::default();
        Self { source, lanes, open, closed, forgotten: 0 }
    }

    fn is_full(&self) -> bool {
        self.source == Source::File && self.closed.len() >= MAX_SPANS
    }

    pub fn add(&mut self, frame: &Frame, now: f64) {
        if self.is_full() {
            return;
        }
        let mut before = std::mem::take(&mut self.open);
        let mark = |bot: &str, kind, what: &str| Span {
            bot: bot.to_owned(),
            kind,
            from: now,
            to: now,
            what: what.to_owned(),
        };
        before.values_mut().for_each(|span| span.to = now);
        for bot in &frame.bots {
            let Some(entity) = frame.entities.get(bot.entity) else { continue };
            let (id, name, team) = (&entity.id, entity.name.clone(), entity.team);
            self.lanes.insert(id.clone(), Lane { id: id.clone(), name, team, last_alive: now });
            for (kind, what) in [
                (Kind::State, Some(&bot.state)),
                (Kind::Withheld, bot.withheld.as_ref().filter(|_| bot.is_holding_fire())),
            ] {
                let Some(what) = what else { continue };
                let key = (id.clone(), kind);
                let goes_on = before.get(&key).is_some_and(|span| span.what == *what);
                let span = goes_on.then(|| before.remove(&key)).flatten();
                self.open.insert(key, span.unwrap_or_else(|| mark(id, kind, what)));
            }
            self.closed.extend((!bot.hurts.is_empty()).then(|| mark(id, Kind::Hit, "")));
        }
        for (key, span) in before {
            if span.kind == Kind::State && !self.open.contains_key(&key) {
                self.closed.push_back(mark(&span.bot, Kind::Death, ""));
            }
            self.closed.push_back(span);
        }
    }

    /// Drops what a live match no longer has frames for.
    pub fn forget_before(&mut self, time: f64) {
        let is_over = |spans: usize| self.source == Source::Live && spans > MAX_SPANS;
        while self.closed.front().is_some_and(|span| span.to < time) || is_over(self.closed.len()) {
            self.closed.pop_front();
            self.forgotten += 1;
        }
        self.lanes.retain(|_, lane| lane.last_alive >= time);
    }

    pub fn news(&self, after: usize) -> News {
        News {
            lanes: self.lanes.values().cloned().collect(),
            open: self.open.values().cloned().collect(),
            closed: self
                .closed
                .iter()
                .skip(after.saturating_sub(self.forgotten))
                .cloned()
                .collect(),
            next: self.forgotten + self.closed.len(),
            full: self.is_full(),
        }
    }
}
