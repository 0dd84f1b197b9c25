//! Keeping a player's share of wins near a target.

/// Moves a [`Profile::rating`](crate::pb::Profile::rating) by Elo's rule, with the player's expected
/// score held at the target. Tell it each result, and declare the profile again with its rating.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Director {
    /// The bots' rating now. Keep it in the player's saved games.
    pub rating: f32,
    /// The share of wins that the player should have, from 0 to 1.
    pub target_share: f32,
    /// How far apart a win and a loss leave the rating. By default 32, which nobody notices.
    pub step: f32,
}

impl Director {
    pub fn new(rating: f32, target_share: f32) -> Self {
        Self { rating, target_share, step: 32.0 }
    }

    /// Takes in one duel, round or life, and gives the new rating.
    pub fn record(&mut self, player_won: bool) -> f32 {
        let surprise = f32::from(u8::from(player_won)) - self.target_share;
        self.rating = (self.rating + self.step * surprise).clamp(400.0, 2400.0);
        self.rating
    }
}
