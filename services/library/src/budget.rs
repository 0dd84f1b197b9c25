//! A bound on what all of a process's matches hold together.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use tonic::Status;

pub struct Budget {
    /// What is counted, in the plural.
    things: &'static str,
    limit: usize,
    taken: AtomicUsize,
}

/// Given back when it is dropped.
pub struct Share(&'static Budget, usize);

impl Budget {
    pub const fn new(things: &'static str, limit: usize) -> Self {
        Self { things, limit, taken: AtomicUsize::new(0) }
    }

    pub fn take(&'static self, amount: usize) -> Result<Share, Status> {
        let with = |taken: usize| Some(taken + amount).filter(|&sum| sum <= self.limit);
        self.taken.fetch_update(Relaxed, Relaxed, with).map(|_| Share(self, amount)).map_err(|_| {
            Status::resource_exhausted(format!(
                "this replica is full: it holds at most {} {}",
                self.limit, self.things
            ))
        })
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        self.0.taken.fetch_sub(self.1, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_is_refused_until_another_is_given_back() {
        static SEATS: Budget = Budget::new("seats", 10);
        let most = SEATS.take(8).unwrap();
        assert!(SEATS.take(3).err().unwrap().message().ends_with("at most 10 seats"));
        drop(most);
        assert!(SEATS.take(10).is_ok());
    }
}
