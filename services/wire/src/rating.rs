//! One dial for skill: a place on the ladder of built-in profiles, on the Elo scale.

use std::ops::RangeInclusive;

use hindbrain_model::{Profile, with_profile_settings};

pub const RATINGS: RangeInclusive<f32> = 400.0..=2400.0;

/// Where each 200 points is, from 400, with `novice` at 0 and `expert` at 4. They are fitted so that
/// each wins 76% of `hindbrain skill`'s duels against the one before.
const PLACES: [f32; 11] = [-0.16, 0.25, 0.66, 1.04, 1.46, 1.94, 2.46, 2.92, 3.31, 3.65, 4.0];
const STEP: f32 = 200.0;
pub(crate) const RUNGS: usize = 5;

/// The rating of the built-in profile at this index, weakest first.
pub fn rating_of(rung: usize) -> Option<f32> {
    let step = PLACES.windows(2).position(|pair| rung as f32 <= pair[1])?;
    let share = (rung as f32 - PLACES[step]) / (PLACES[step + 1] - PLACES[step]);
    Some(RATINGS.start() + STEP * (step as f32 + share))
}

/// The index of the pair that `place` is between, or else is nearest to, and how far along it is.
fn between(place: f32, pairs: usize) -> (usize, f32) {
    let index = (place.max(0.0) as usize).min(pairs - 1);
    (index, place - index as f32)
}

trait Blend: Copy + PartialEq {
    fn blend(self, next: Self, share: f32, range: RangeInclusive<Self>) -> Self;
}

impl Blend for f32 {
    /// Times and angles are felt as ratios.
    fn blend(self, next: Self, share: f32, range: RangeInclusive<Self>) -> Self {
        let value = match self > 0.0 && next > 0.0 {
            true => self * libm::powf(next / self, share),
            false => self + (next - self) * share,
        };
        value.clamp(*range.start(), *range.end())
    }
}

impl Blend for bool {
    fn blend(self, next: Self, share: f32, _: RangeInclusive<Self>) -> Self {
        if share < 0.5 { self } else { next }
    }
}

macro_rules! define_rate {
    ($($(#[$doc:meta])* $name:ident: $kind:ty = $default:expr, $range:expr;)*) => {
        /// Sets every setting in which the rungs of the ladder differ.
        pub(crate) fn rate(profile: &mut Profile, rating: f32, ladder: [&Profile; RUNGS]) {
            let (step, share) = between((rating - RATINGS.start()) / STEP, PLACES.len() - 1);
            let place = PLACES[step] + (PLACES[step + 1] - PLACES[step]) * share;
            let (rung, share) = between(place, RUNGS - 1);
            $(if ladder.iter().any(|other| other.$name != ladder[0].$name) {
                profile.$name = ladder[rung].$name.blend(ladder[rung + 1].$name, share, $range);
            })*
        }
    };
}
with_profile_settings!(define_rate);
