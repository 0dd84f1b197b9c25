//! Showing what a recording says happened.
//!
//! No decision comes from this build. Format 1 kept no percepts, so for that alone the match is run
//! again to reconstruct them.

use hindbrain_model::Tick;
use hindbrain_proto::{
    recording::v1::{Answered, Mind, Start, record::Event},
    v1 as pb,
};
use hindbrain_senses::Past;
use hindbrain_wire::{Declared, LevelSource, TickReader};

use crate::{Error, Record, Replay, ReplayOptions, frame::Frame, framer::Framer, opening::Opening};

pub struct Playback {
    options: ReplayOptions,
    opening: Opening,
    declared: Option<Declared>,
    reconstruction: Option<Replay>,
    past: Past,
    framer: Framer,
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
            None | Some(Event::End(_)) => {}
            Some(Event::Declared(declarations)) => self.declare(declarations)?,
            Some(Event::Answered(answered)) => return self.show(answered, reconstructed).map(Some),
            Some(event) => {
                if self.opening.feed(event)? {
                    self.declared = Some(self.opening.settings()?);
                    let first =
                        self.start().open.as_ref().and_then(|open| open.declarations.clone());
                    self.declare(&first.unwrap_or_default())?;
                }
            }
        }
        Ok(None)
    }

    fn declare(&mut self, declarations: &pb::Declarations) -> Result<(), Error> {
        // No mind is run, so whichever the match named will do.
        let minds: Vec<_> = declarations.bots.iter().map(|bot| bot.mind.clone()).collect();
        self.declared.as_mut().ok_or(Error::OutOfOrder)?.apply(declarations, &minds)?;
        self.framer.learn_names(declarations);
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
        let Some(reconstructed) = reconstructed else {
            return self.framer.frame(declared, &tick, intents, &answered.minds, false);
        };
        // This build may have a bot asleep that was awake, and its route is no percept.
        let percept_of = |intent: &pb::Intent| {
            let found = reconstructed.binary_search_by_key(&intent.bot, |&(bot, _)| bot);
            found.map_or_else(
                |_| Mind::default(),
                |at| Mind {
                    route: Vec::new(),
                    item_spot: None,
                    callout: None,
                    ..reconstructed[at].1.clone()
                },
            )
        };
        let minds: Vec<_> = intents.intents.iter().map(percept_of).collect();
        self.framer.frame(declared, &tick, intents, &minds, true)
    }
}
