//! Telling that a body is getting nowhere.

use glam::Vec3;
use hindbrain_model::Time;
use serde::{Deserialize, Serialize};

/// Where a body last made headway, and when. The default has seen nothing yet.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Headway(Option<(Vec3, Time)>);

impl Headway {
    /// The time since which the feet have stayed within `radius` of one place.
    pub fn stalled_since(&mut self, feet: Vec3, now: Time, radius: f32) -> Time {
        self.0.take_if(|&mut (place, since)| place.distance(feet) >= radius || now < since);
        self.0.get_or_insert((feet, now)).1
    }
}

/// The one meaning of "stuck" in metrics and reports: a body has wanted to travel for 3 s, and is
/// still within 1 m of where it was.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct StuckDetector(Headway);

impl StuckDetector {
    const TRAVELLING_M_S: f32 = 0.1;
    const AFTER_S: Time = 3.0;
    const WITHIN_M: f32 = 1.0;

    /// Whether the body is stuck. Call it on every tick of one life, in metres and seconds.
    pub fn update(&mut self, feet: Vec3, wanted_speed: f32, now: Time) -> bool {
        if wanted_speed <= Self::TRAVELLING_M_S {
            self.0 = Headway::default();
            return false;
        }
        now - self.0.stalled_since(feet, now, Self::WITHIN_M) >= Self::AFTER_S
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first whole second at which a body is stuck, given its place and wish at each.
    fn first_stuck(body: impl Fn(f32) -> (f32, f32)) -> Option<u8> {
        let mut detector = StuckDetector::default();
        (0..20).find(|&second| {
            let (x, wanted_speed) = body(second.into());
            detector.update(Vec3::X * x, wanted_speed, second.into())
        })
    }

    #[test]
    fn only_a_body_that_wants_to_travel_and_does_not_is_stuck() {
        assert_eq!(first_stuck(|t| (t.min(5.0), 6.0)), Some(8));
        assert_eq!(first_stuck(|t| (0.5 * t, 6.0)), None);
        assert_eq!(first_stuck(|t| (0.0, if t % 3.0 == 0.0 { 0.0 } else { 6.0 })), None);
    }
}
