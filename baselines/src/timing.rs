//! Timing rivals on a machine that others are using.

use cpu_time::ThreadTime;

/// Runs each in turn, round after round, and gives each one's median CPU time in seconds.
pub fn race<const N: usize>(rounds: u32, rivals: [&mut dyn FnMut(); N]) -> [f64; N] {
    let mut times = [(); N].map(|()| Vec::new());
    for round in 0..rounds as usize {
        // None always goes first.
        for rival in (0..N).map(|place| (place + round) % N) {
            let started = ThreadTime::now();
            rivals[rival]();
            times[rival].push(started.elapsed());
        }
    }
    times.map(|mut times| {
        times.sort_unstable();
        times[times.len() / 2].as_secs_f64()
    })
}
