//! How each tick follows the one before.

use hindbrain_model::Moment;

/// What the bots of a match need to know of its ticks so far.
#[derive(Clone, Copy, Default)]
pub struct Timeline {
    /// The latest tick.
    pub last: Option<Moment>,
    /// The number of the one before it.
    pub(crate) previous: Option<u64>,
    /// Goes up whenever nothing remembered still holds, as in a new round.
    pub(crate) epoch: u64,
}

impl Timeline {
    pub fn advance(&mut self, moment: Moment) {
        self.epoch += u64::from(self.last.is_some_and(|last| moment.starts_afresh_after(&last)));
        self.previous = self.last.replace(moment).map(|last| last.number);
    }
}
