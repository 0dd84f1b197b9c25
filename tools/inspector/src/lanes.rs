//! The timeline: for each bot, its states, reasons, withheld shots, hits, deaths and events; and
//! the game's own marks. No tick is left out.

use std::collections::{BTreeMap, VecDeque};

use glam::Vec3;
use hindbrain_recording::frame::{Blow, Frame};
use serde::Serialize;

use crate::registry::Source;

/// About 50 MB. Beyond it a file adds no more, and a live match forgets its oldest.
const MAX_SPANS: usize = 200_000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    State,
    /// Why it has no intent.
    Absent,
    Reason,
    Withheld,
    Stuck,
    Hit,
    Death,
    Event,
    /// The game's own, which is in no bot's lane.
    Mark,
}

#[derive(Clone, Serialize)]
struct Span {
    bot: String,
    kind: Kind,
    from: f64,
    to: f64,
    /// The state, the reason, the kind of event, the mark's label, or the weapon.
    what: String,
    #[serde(flatten)]
    details: Option<Box<Details>>,
}

#[derive(Clone, Serialize)]
struct Details {
    text: String,
    /// The attacker's id.
    by: Option<String>,
    at: Option<Vec3>,
    /// The same as the game would give it.
    place: Option<String>,
}

impl Span {
    fn new(bot: &str, kind: Kind, what: &str, now: f64) -> Self {
        Self { bot: bot.to_owned(), kind, from: now, to: now, what: what.to_owned(), details: None }
    }

    fn with(self, frame: &Frame, text: String, at: Option<Vec3>, blow: Option<&Blow>) -> Self {
        let by = blow.and_then(|blow| Some(blow.attacker.as_ref()?.id.clone()));
        let details = Details { text, by, at, place: at.map(|at| frame.place(at)) };
        Self { details: Some(Box::new(details)), ..self }
    }
}

#[derive(Clone, Serialize)]
struct Lane {
    id: String,
    name: String,
    /// `None` until it has spawned.
    team: Option<u32>,
    #[serde(skip)]
    last_listed: f64,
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
        before.values_mut().for_each(|span| span.to = now);
        for span in spans(frame, now) {
            let key = (span.bot.clone(), span.kind);
            let goes_on = before.get(&key).is_some_and(|old| old.what == span.what);
            let old = goes_on.then(|| before.remove(&key)).flatten();
            self.open.insert(key, old.unwrap_or(span));
        }
        self.closed.extend(before.into_values().chain(moments(frame, now)));

        let present = frame.bots.iter().filter_map(|bot| frame.entities.get(bot.entity));
        let absent = frame.absent.iter().map(|it| (&it.id, &it.name, it.team));
        for (id, name, team) in present.map(|it| (&it.id, &it.name, Some(it.team))).chain(absent) {
            let lane = Lane { id: id.clone(), name: name.clone(), team, last_listed: now };
            self.lanes.insert(id.clone(), lane);
        }
    }

    /// Drops what a live match no longer has frames for.
    pub fn forget_before(&mut self, time: f64) {
        let is_over = |spans: usize| self.source == Source::Live && spans > MAX_SPANS;
        while self.closed.front().is_some_and(|span| span.to < time) || is_over(self.closed.len()) {
            self.closed.pop_front();
            self.forgotten += 1;
        }
        self.lanes.retain(|_, lane| lane.last_listed >= time);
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

/// What is so in this frame, and may go on.
fn spans(frame: &Frame, now: f64) -> Vec<Span> {
    let absent = |(id, status)| Span::new(id, Kind::Absent, status, now);
    let mut spans: Vec<_> =
        frame.absent.iter().map(|it| (it.id.as_str(), it.status.name())).map(absent).collect();
    for bot in &frame.bots {
        let Some(entity) = frame.entities.get(bot.entity) else { continue };
        let span = |kind, what: &str| Span::new(&entity.id, kind, what, now);
        let withheld = bot.withheld.as_deref().filter(|_| bot.is_holding_fire());
        spans.push(span(Kind::State, &bot.state));
        spans.extend(bot.reason.as_deref().map(|reason| span(Kind::Reason, reason)));
        spans.extend(withheld.map(|reason| span(Kind::Withheld, reason)));
        spans.extend(bot.is_stuck.then(|| {
            let text = frame.hindrance(bot).unwrap_or_default();
            span(Kind::Stuck, "").with(frame, text, Some(entity.at), None)
        }));
    }
    spans
}

/// What happened in this frame.
fn moments(frame: &Frame, now: f64) -> Vec<Span> {
    let weapon = |blow: Option<&Blow>| blow.and_then(|it| it.weapon.clone()).unwrap_or_default();
    let hits = frame.bots.iter().filter(|bot| !bot.hurts.is_empty()).filter_map(|bot| {
        let (entity, blow) = (frame.entities.get(bot.entity)?, bot.blows.last()?);
        let span = Span::new(&entity.id, Kind::Hit, &weapon(Some(blow)), now);
        Some(span.with(frame, format!("Hit by {}", blow.cause()), None, Some(blow)))
    });
    let deaths = frame.deaths.iter().map(|death| {
        let blow = death.blow.as_ref();
        let span = Span::new(&death.bot, Kind::Death, &weapon(blow), now);
        span.with(frame, frame.obituary(death), Some(death.at), blow)
    });
    let events = frame.events.iter().map(|event| {
        let span = Span::new(&event.bot, Kind::Event, &event.kind, now);
        span.with(frame, event.text.clone(), None, None)
    });
    let marks = frame.marks.iter().map(|(label, at)| {
        Span::new("", Kind::Mark, label, now).with(frame, label.clone(), *at, None)
    });
    hits.chain(deaths).chain(events).chain(marks).collect()
}
