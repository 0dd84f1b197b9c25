//! Keeping `SIGPIPE` away from the game.
//!
//! Writing to a socket whose peer has died raises it on the thread that wrote, and by default that
//! ends the process. A Rust program ignores it from the start, but a C one does not, and what the
//! process does with a signal is the game's to decide. So the library's threads have it blocked.

/// Runs `start` so that the threads that it makes, and theirs in turn, never get `SIGPIPE`.
#[cfg(unix)]
pub fn without_sigpipe<T>(start: impl FnOnce() -> T) -> T {
    use std::{mem::zeroed, ptr::null_mut};

    struct Restore(libc::sigset_t);

    impl Drop for Restore {
        fn drop(&mut self) {
            // SAFETY: the set is the one that this thread had.
            unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, &self.0, null_mut()) };
        }
    }

    // SAFETY: a set is plain data, and only this thread's mask changes.
    let _restore = unsafe {
        let (mut pipe, mut before) = (zeroed(), zeroed());
        libc::sigemptyset(&mut pipe);
        libc::sigaddset(&mut pipe, libc::SIGPIPE);
        libc::pthread_sigmask(libc::SIG_BLOCK, &pipe, &mut before);
        Restore(before)
    };
    start()
}

#[cfg(not(unix))]
pub fn without_sigpipe<T>(start: impl FnOnce() -> T) -> T {
    start()
}
