"""Keeping a player's share of wins near a target."""

from dataclasses import dataclass


@dataclass
class Director:
    """Moves a `Profile.rating` by Elo's rule, with the player's expected score held at the target.

    Tell it each result, and declare the profile again with its rating.
    """

    rating: float
    """The bots' rating now. Keep it in the player's saved games."""
    target_share: float = 0.5
    """The share of wins that the player should have, from 0 to 1."""
    step: float = 32.0
    """How far apart a win and a loss leave the rating."""

    def record(self, *, player_won: bool) -> float:
        """Takes in one duel, round or life, and gives the new rating."""
        moved = self.rating + self.step * (player_won - self.target_share)
        self.rating = min(max(moved, 400.0), 2400.0)
        return self.rating
