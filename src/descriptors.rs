//! Raising the limit on open files.

/// A match takes up to four file descriptors, and the usual soft limit is 1,024.
pub fn allow_many_connections() {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        /// What macOS allows when it states no hard limit.
        const UNSTATED: u64 = 10_240;
        let limit = getrlimit(Resource::Nofile);
        let current = limit.current.map(|soft| soft.max(limit.maximum.unwrap_or(UNSTATED)));
        // Failing leaves the limit as it was.
        let _ = setrlimit(Resource::Nofile, Rlimit { current, ..limit });
    }
}
