//! The records that open a match: how it started, and its level.

use hindbrain_proto::recording::v1::{Start, record::Event};
use hindbrain_wire::{Declared, LevelName, LevelSource, Upload};

use crate::Error;

#[derive(Default)]
pub(crate) struct Opening {
    pub start: Start,
    upload: Option<Upload>,
    level: Option<LevelSource>,
}

impl Opening {
    pub fn level(&self) -> Result<&LevelSource, Error> {
        self.level.as_ref().ok_or(Error::NO_LEVEL)
    }

    /// The match's settings, with nothing declared yet.
    pub fn settings(&self) -> Result<Declared, Error> {
        let settings = self.start.open.as_ref().and_then(|open| open.settings.clone());
        Ok(Declared::new(&settings.unwrap_or_default())?)
    }

    /// True if this record completes the level.
    pub fn feed(&mut self, event: &Event) -> Result<bool, Error> {
        match (event, &mut self.upload, &self.level) {
            (Event::Start(start), None, None) => {
                self.start = start.clone();
                let hashes = start.open.as_ref().map_or(&[][..], |open| &open.level);
                let name = LevelName::new(hashes, self.settings()?.space())?;
                self.upload = Some(Upload::new(name, |_| None));
            }
            (Event::Chunk(chunk), Some(upload), _) => upload.add(chunk)?,
            _ => return Err(Error::OutOfOrder),
        }
        self.level = self.upload.take_if(|upload| upload.is_complete()).map(Upload::finish);
        Ok(self.level.is_some())
    }
}
