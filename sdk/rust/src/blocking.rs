//! Waiting for a future on a thread of the game's.
//!
//! It keeps nothing in thread-local storage, which would stop the library from being unloaded.

use std::{
    pin::pin,
    sync::{Arc, Condvar, Mutex, PoisonError},
    task::{Context, Poll, Wake, Waker},
    time::{Duration, Instant},
};

#[derive(Default)]
struct Bell {
    has_rung: Mutex<bool>,
    sleeper: Condvar,
}

impl Wake for Bell {
    fn wake(self: Arc<Self>) {
        *self.has_rung.lock().unwrap_or_else(PoisonError::into_inner) = true;
        self.sleeper.notify_one();
    }
}

/// `None` if it has not finished in time.
pub(crate) fn block_for<T>(timeout: Duration, work: impl Future<Output = T>) -> Option<T> {
    let (bell, started, mut work) = (Arc::new(Bell::default()), Instant::now(), pin!(work));
    let waker = Waker::from(Arc::clone(&bell));
    loop {
        if let Poll::Ready(outcome) = work.as_mut().poll(&mut Context::from_waker(&waker)) {
            return Some(outcome);
        }
        let left = timeout.checked_sub(started.elapsed())?;
        let has_rung = bell.has_rung.lock().unwrap_or_else(PoisonError::into_inner);
        let woken = bell.sleeper.wait_timeout_while(has_rung, left, |has_rung| !*has_rung);
        *woken.unwrap_or_else(PoisonError::into_inner).0 = false;
    }
}

pub(crate) fn block_on<T>(work: impl Future<Output = T>) -> T {
    let mut work = pin!(work);
    loop {
        if let Some(outcome) = block_for(Duration::from_secs(3600), &mut work) {
            return outcome;
        }
    }
}
