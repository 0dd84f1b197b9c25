//! Working memory that a thread's matches share.
//!
//! Each match's own would have left the cache by its next tick. What the last match used has not.

use std::cell::RefCell;

/// More are in use at once only while matches wait for other services.
const MOST: usize = 16;

/// For a `thread_local!`. Whoever takes one must overwrite all that it reads.
#[derive(Default)]
pub struct Pool<T>(RefCell<Vec<T>>);

impl<T: Default> Pool<T> {
    pub fn take(&self) -> T {
        self.0.borrow_mut().pop().unwrap_or_default()
    }

    pub fn give_back(&self, spare: T) {
        let mut pool = self.0.borrow_mut();
        if pool.len() < MOST {
            pool.push(spare);
        }
    }
}
