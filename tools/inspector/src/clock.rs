//! Giving each tick a place on the timeline, though a game's clock may stand still or go back.

/// The least between two places, so that a URL's milliseconds can name either.
const GAP_S: f64 = 0.002;

/// Places are game time until that goes back, and then carry on from where they were.
#[derive(Default)]
pub struct Clock {
    offset: f64,
    /// The last tick's time and place.
    last: Option<(f64, f64)>,
}

impl Clock {
    pub fn place(&mut self, time: f64) -> f64 {
        let place = self.last.map_or(time, |(last_time, last_place)| {
            if time < last_time {
                self.offset = last_place - time;
            }
            (time + self.offset).max(last_place + GAP_S)
        });
        self.last = Some((time, place));
        place
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_go_forward_through_a_pause_and_a_restart() {
        let mut clock = Clock::default();
        let places = [5.0, 5.0, 6.0, 0.0, 1.0].map(|time| clock.place(time));
        assert_eq!(places, [5.0, 5.0 + GAP_S, 6.0, 6.0 + GAP_S, 7.0]);
    }
}
