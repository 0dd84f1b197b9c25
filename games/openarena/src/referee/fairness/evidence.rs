//! Telling a habit from luck, by Page's cumulative sum.

/// A fair bot gets this far less than once in e to this power of trials, which is 160,000.
const PROOF: f32 = 12.0;

/// The chances of passing one trial.
#[derive(Clone, Copy)]
pub struct Odds {
    pub by_luck: f32,
    pub by_knowing: f32,
}

/// The log of how much likelier the latest trials are if the bot knows.
#[derive(Default)]
pub struct Evidence(f32);

impl Evidence {
    /// True if this trial completes a proof. The count then starts again.
    pub fn weigh(&mut self, was_right: bool, Odds { by_luck, by_knowing }: Odds) -> bool {
        let ratio =
            if was_right { by_knowing / by_luck } else { (1.0 - by_knowing) / (1.0 - by_luck) };
        let sum = (self.0 + libm::logf(ratio)).max(0.0);
        self.0 = if sum < PROOF { sum } else { 0.0 };
        sum >= PROOF
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn proofs(right_in_ten: usize, trials: usize) -> usize {
        let (mut evidence, odds) = (Evidence::default(), Odds { by_luck: 0.25, by_knowing: 0.7 });
        (0..trials).filter(|trial| evidence.weigh(trial % 10 < right_in_ten, odds)).count()
    }

    #[test]
    fn runs_of_luck_prove_nothing_and_a_habit_is_soon_proved() {
        assert_eq!(proofs(4, 10_000), 0);
        assert_eq!(proofs(8, 20), 1);
    }
}
