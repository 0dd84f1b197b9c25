//! Playing a scenario in lockstep.

use std::io::{self, Write};

use hindbrain_arena::{Arena, Settings, Stage};
use hindbrain_level::{Axes, QUAKE_METRES_PER_UNIT};
use hindbrain_sdk::{Event, Match, Setup, pb};

use crate::{
    Error, EventLine, Failure, Line, Scenario,
    direction::Directing,
    expect::Record,
    script::{INSTANT_S, Performer},
    trace::{event_line, record_tick},
};

/// Ticks times actors. It keeps a trace to a few hundred megabytes of memory.
const MOST_ACTOR_TICKS: f64 = 2_000_000.0;

/// Settings that replace the file's for one run.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Overrides {
    pub tick_hz: Option<f32>,
    pub delay_ms: Option<f32>,
    /// The convention in which the arena speaks to Hindbrain, with that engine's usual unit. The
    /// file and the trace stay in metres with Y up.
    pub axes: Option<Axes>,
    pub seed: Option<u64>,
}

/// What came of a run.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// In order of time.
    pub trace: Vec<Line>,
    /// How many checks were made.
    pub checks: usize,
    pub failures: Vec<Failure>,
}

impl Outcome {
    pub fn passed(&self) -> bool {
        self.failures.is_empty()
    }

    /// Writes the trace as JSON Lines.
    pub fn write_trace(&self, out: impl Write) -> io::Result<()> {
        let mut out = io::BufWriter::new(out);
        for line in &self.trace {
            serde_json::to_writer(&mut out, line)?;
            out.write_all(b"\n")?;
        }
        out.flush()
    }
}

/// What answers a match's ticks.
pub(crate) trait Service {
    fn answer(
        &mut self,
        declarations: Option<pb::Declarations>,
        tick: pb::Tick,
    ) -> Result<pb::Intents, hindbrain_sdk::Error>;
}

impl Service for Match {
    fn answer(
        &mut self,
        declarations: Option<pb::Declarations>,
        tick: pb::Tick,
    ) -> Result<pb::Intents, hindbrain_sdk::Error> {
        if let Some(declarations) = declarations {
            self.declare(declarations);
        }
        let intents = self.step_blocking(tick)?;
        // The SDK has opened the match again, but bots that forgot everything play another scenario.
        while let Some(event) = self.take_event() {
            if let Event::Lost { cause, .. } = event {
                return Err(hindbrain_sdk::Error::Closed(cause));
            }
        }
        Ok(intents)
    }
}

impl Scenario {
    /// Plays it against the service at `host:port` and checks its expectations. This blocks, so
    /// do not call it from inside an async runtime.
    pub fn run(&self, address: &str, overrides: &Overrides) -> Result<Outcome, Error> {
        self.play(overrides, |setup| Match::open_blocking(address, setup))
    }

    pub(crate) fn play<S: Service>(
        &self,
        overrides: &Overrides,
        open: impl FnOnce(Setup) -> Result<S, hindbrain_sdk::Error>,
    ) -> Result<Outcome, Error> {
        let invalid = |cause| Error::invalid(&self.path, cause);
        let failed = |cause| Error::from_service(&self.path, cause);
        let mut arena = self.arena(overrides).map_err(invalid)?;
        let roles = &self.cast.roles;
        if self.seconds / f64::from(arena.tick_s()) * roles.len() as f64 > MOST_ACTOR_TICKS {
            let cause = format!("seconds x tick_hz x actors may be at most {MOST_ACTOR_TICKS}");
            return Err(Error::invalid(&self.path, cause));
        }
        let mut director = self
            .director
            .as_ref()
            .map(|(player, entry)| Directing::start(entry, *player, &mut arena));
        let mut performers: Vec<_> =
            roles.iter().map(|it| Performer::new(&self.cast, it)).collect();
        performers.iter_mut().try_for_each(|it| it.enter(&mut arena)).map_err(invalid)?;
        let mut relations = self.relations.iter().peekable();
        let mut relate = |arena: &mut Arena| {
            while let Some(due) = relations.next_if(|it| it.from_s <= arena.time_s() + INSTANT_S) {
                arena.relate(due.teams[0], due.teams[1], due.regard);
            }
        };
        relate(&mut arena);
        let mut service = open(arena.setup(true)).map_err(failed)?;

        let (mut trace, mut times) = (Vec::new(), Vec::new());
        let end = self.seconds + INSTANT_S;
        while arena.time_s() <= end {
            relate(&mut arena);
            for performer in &mut performers {
                performer.enter(&mut arena).map_err(invalid)?;
                performer.follow_script(&mut arena).map_err(invalid)?;
            }
            performers.iter_mut().for_each(|performer| performer.act(&mut arena));
            let intents =
                service.answer(arena.take_declarations(), arena.tick()).map_err(failed)?;
            times.push(arena.time_s());
            record_tick(&mut trace, &arena, &intents, &self.cast);
            arena.accept(intents);
            for event in arena.advance().into_iter().filter(|event| event.time_s <= end) {
                trace.extend(event_line(&event, &self.cast));
                performers.iter_mut().for_each(|performer| performer.observe(&event.kind));
                let rating = director.as_mut().and_then(|it| it.observe(&event.kind, &mut arena));
                let line =
                    |rating| EventLine { t: event.time_s, event: crate::Event::Rating { rating } };
                trace.extend(rating.map(line).map(Line::Event));
            }
        }

        let record = Record::new(&trace, &times);
        let failures =
            self.expectations.iter().filter_map(|it| it.failure(&record, &self.path)).collect();
        Ok(Outcome { trace, checks: self.expectations.len(), failures })
    }

    fn arena(&self, overrides: &Overrides) -> Result<Arena, hindbrain_arena::Error> {
        let stage = Stage::in_space(&self.level, space(overrides.axes.unwrap_or_default()))?;
        let own = &self.settings;
        let settings = Settings {
            tick_hz: overrides.tick_hz.unwrap_or(own.tick_hz),
            delay_s: overrides.delay_ms.map_or(own.delay_s, |delay| delay / 1000.0),
            seed: overrides.seed.unwrap_or(own.seed),
            items: [stage.items(), &own.items].concat(),
            ..own.clone()
        };
        let mut arena = Arena::new(stage, settings)?;
        self.profiles.0.iter().for_each(|profile| arena.add_profile(profile.clone()));
        for action in &self.cast.actions {
            arena.add_action(action.clone());
        }
        Ok(arena)
    }
}

fn space(axes: Axes) -> pb::Space {
    let (axes, metres_per_unit) = match axes {
        Axes::Godot => return pb::Space::default(),
        Axes::Unity => (pb::Axes::Unity, 1.0),
        Axes::Unreal => (pb::Axes::Unreal, 0.01),
        Axes::Quake => (pb::Axes::Quake, QUAKE_METRES_PER_UNIT),
    };
    pb::Space { axes: axes.into(), metres_per_unit: Some(metres_per_unit) }
}
