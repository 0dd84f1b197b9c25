//! A bound on the work that one map may cause.
//!
//! Records may share their parts, so a small file can describe a vast amount of geometry.

use std::cell::Cell;

use crate::error::{Fault, fault};

/// In steps of about one test of a point against a plane: under a second in all.
const ALLOWANCE: usize = 150_000_000;
/// What a record read or a corner stored costs, in steps.
pub(super) const PER_RECORD: usize = 20;

#[derive(Default)]
pub(super) struct WorkBudget {
    spent: Cell<usize>,
}

impl WorkBudget {
    pub fn spend(&self, steps: usize) -> Result<(), Fault> {
        self.spent.set(self.spent.get().saturating_add(steps));
        if self.spent.get() <= ALLOWANCE {
            return Ok(());
        }
        Err(fault!(
            "its brushes, patches and entities are past the limit of what can be imported; use \
             fewer brushes, with fewer sides"
        ))
    }
}
