//! A trace, arranged by tick for judging.

use std::ops::Range;

use crate::{ActorLine, EventLine, Line, script::INSTANT_S};

/// The living actors at one tick.
pub(crate) struct Moment<'a> {
    pub t: f64,
    pub actors: Vec<&'a ActorLine>,
}

impl<'a> Moment<'a> {
    pub fn actor(&self, name: &str) -> Option<&'a ActorLine> {
        self.actors.iter().find(|line| *line.actor == *name).copied()
    }
}

pub(crate) struct Record<'a> {
    pub moments: Vec<Moment<'a>>,
    pub events: Vec<&'a EventLine>,
}

/// The part of a record that lies in a period, both ends included.
pub(crate) struct Window<'a> {
    pub moments: &'a [Moment<'a>],
    pub events: &'a [&'a EventLine],
    /// These and all that follow, since a shot may land after the period.
    pub events_onward: &'a [&'a EventLine],
}

impl<'a> Record<'a> {
    /// `times` has every tick, including those at which nobody was alive.
    pub fn new(trace: &'a [Line], times: &[f64]) -> Self {
        let mut moments: Vec<_> = times.iter().map(|&t| Moment { t, actors: Vec::new() }).collect();
        let mut events = Vec::new();
        for line in trace {
            match line {
                Line::Event(event) => events.push(event),
                Line::Actor(actor) => {
                    if let Some(moment) = moments.get_mut(times.partition_point(|&t| t < actor.t)) {
                        moment.actors.push(actor);
                    }
                }
            }
        }
        Self { moments, events }
    }

    /// A period that falls between two ticks has the tick after it.
    pub fn window(&self, period: &Range<f64>) -> Window<'_> {
        let (start, end) = (period.start - INSTANT_S, period.end + INSTANT_S);
        let moments = &self.moments[self.moments.partition_point(|moment| moment.t < start)..];
        let ticks = moments.partition_point(|moment| moment.t <= end).max(1).min(moments.len());
        let events_onward = &self.events[self.events.partition_point(|event| event.t < start)..];
        Window {
            moments: &moments[..ticks],
            events: &events_onward[..events_onward.partition_point(|event| event.t <= end)],
            events_onward,
        }
    }
}

impl Window<'_> {
    /// An actor's lines, of which there must be some: silence proves nothing.
    pub fn lines(&self, actor: &str) -> Result<Vec<&ActorLine>, String> {
        let lines: Vec<_> = self.moments.iter().filter_map(|moment| moment.actor(actor)).collect();
        if lines.is_empty() {
            Err(format!("{actor} was not alive in that time"))
        } else {
            Ok(lines)
        }
    }
}
