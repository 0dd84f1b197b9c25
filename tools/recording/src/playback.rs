//! Showing what a recording says happened.
//!
//! No decision comes from this build. Format 1 kept no percepts, so for that alone the match is run
//! again to reconstruct them.

use std::sync::Arc;

use hindbrain_model::{Level, Sort, Tick};
use hindbrain_proto::{
    recording::v1::{Answered, Mind, Start, record::Event},
    v1 as pb,
};
use hindbrain_senses::Past;
use hindbrain_wire::{Declared, LevelSource, TickReader, read_level};

use crate::{
    Error, Record, Replay, ReplayOptions, WorldState,
    frame::Frame,
    framer::{Answer, Framer},
    opening::Opening,
};

pub struct Playback {
    options: ReplayOptions,
    opening: Opening,
    declared: Option<Declared>,
    reconstruction: Option<Replay>,
    past: Past,
    framer: Framer,
    world: Option<Arc<WorldState>>,
    has_ended: bool,
}

impl Playback {
    /// The options are used only to reconstruct percepts.
    pub fn new(options: ReplayOptions) -> Self {
        Self {
            options: ReplayOptions { stands_in: true, ..options },
            opening: Opening::default(),
            declared: None,
            reconstruction: None,
            past: Past::default(),
            framer: Framer::default(),
            world: None,
            has_ended: false,
        }
    }

    /// How the match opened, once that record has been fed.
    pub fn start(&self) -> &Start {
        &self.opening.start
    }

    /// The level and all that has been declared, once the level's last chunk has been fed.
    pub fn opened(&self) -> Result<(&LevelSource, &Declared), Error> {
        Ok((self.opening.level()?, self.declared.as_ref().ok_or(Error::NO_LEVEL)?))
    }

    /// Empty until the level's last chunk has been fed.
    pub fn level(&self) -> &Level {
        &self.framer.ground.level
    }

    /// Whether the record that closes the match has been fed.
    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// As of the last frame.
    pub fn world(&self) -> Option<&Arc<WorldState>> {
        self.world.as_ref()
    }

    /// Takes the next record. If that is an answered tick, shows it.
    pub fn feed(&mut self, record: &Record) -> Result<Option<Frame>, Error> {
        if matches!(&record.event, Some(Event::Start(start)) if !start.has_minds) {
            self.reconstruction = Some(Replay::new(self.options.clone()));
        }
        let reconstructed = match &mut self.reconstruction {
            Some(replay) => replay.feed(record)?.map(|step| step.minds()),
            None => None,
        };
        match &record.event {
            None => {}
            Some(Event::End(_)) => self.has_ended = true,
            Some(Event::Declared(declarations)) => self.declare(declarations)?,
            Some(Event::Answered(answered)) => return self.show(answered, reconstructed).map(Some),
            Some(event) => self.open(event)?,
        }
        Ok(None)
    }

    fn open(&mut self, event: &Event) -> Result<(), Error> {
        if !self.opening.feed(event)? {
            return Ok(());
        }
        self.framer.ground.level = Arc::new(read_level(self.opening.level()?)?);
        self.declared = Some(self.opening.settings()?);
        let first = self.start().open.as_ref().and_then(|open| open.declarations.clone());
        self.declare(&first.unwrap_or_default())
    }

    fn declare(&mut self, declarations: &pb::Declarations) -> Result<(), Error> {
        // No mind is run, so whichever the match named will do.
        let minds: Vec<_> = declarations.bots.iter().map(|bot| bot.mind.clone()).collect();
        let declared = self.declared.as_mut().ok_or(Error::OutOfOrder)?;
        if let Some(pieces) = declared.apply(declarations, &minds)?.pieces {
            self.framer.ground.set_pieces(pieces);
        }
        self.framer.declare(declarations, declared.space());
        Ok(())
    }

    fn show(
        &mut self,
        answered: &Answered,
        reconstructed: Option<Vec<(u64, Mind)>>,
    ) -> Result<Frame, Error> {
        let declared = self.declared.as_ref().ok_or(Error::OutOfOrder)?;
        let mut newest = None;
        for message in &answered.ticks {
            let mut tick = Tick::default();
            TickReader(declared).read(message, &mut tick)?;
            newest.iter().for_each(|skipped| tick.absorb(skipped));
            newest = Some(tick);
        }
        let mut tick = newest.ok_or(Error::OutOfOrder)?;
        self.past.follow(&mut tick);

        let unanswered = pb::Intents::default();
        let intents = answered.intents.as_ref().unwrap_or(&unanswered);
        let minds = reconstructed.map(|minds| percepts_for(intents, &minds));
        let answer = Answer {
            tick: &tick,
            messages: &answered.ticks,
            intents,
            minds: minds.as_ref().unwrap_or(&answered.minds),
            reconstructed: minds.is_some(),
        };
        let frame = self.framer.frame(declared, answer)?;

        let bodies = tick.entities.iter().zip(&frame.entities).filter(|it| it.0.sort == Sort::Body);
        let sent = answered.ticks.last().into_iter().flat_map(|message| &message.entities);
        let view =
            |it: &pb::Entity| Some((it.id, declared.space().view(it.yaw, it.elevation).ok()?));
        self.world = Some(Arc::new(WorldState {
            level: Arc::clone(&self.framer.ground.level),
            pieces: Arc::clone(&self.framer.ground.pieces),
            declared: declared.clone(),
            names: bodies.map(|(body, shown)| (body.id, shown.name.clone())).collect(),
            views: sent.filter_map(view).collect(),
            asleep: intents.dormant.clone(),
            tick,
        }));
        Ok(frame)
    }
}

/// One for each intent, with only what was perceived: this build's plans are not what the bot had.
fn percepts_for(intents: &pb::Intents, reconstructed: &[(u64, Mind)]) -> Vec<Mind> {
    let percept_of = |intent: &pb::Intent| {
        // This build may have a bot asleep that was awake.
        let found = reconstructed.binary_search_by_key(&intent.bot, |&(bot, _)| bot);
        found.map_or_else(
            |_| Mind::default(),
            |at| Mind {
                route: Vec::new(),
                item_spot: None,
                callout: None,
                plan: None,
                belief: None,
                candidates: Vec::new(),
                obstruction: None,
                aims_at_place: false,
                ..reconstructed[at].1.clone()
            },
        )
    };
    intents.intents.iter().map(percept_of).collect()
}
