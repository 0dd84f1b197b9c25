namespace Hindbrain
{
    /// <summary>
    /// Keeps a player's share of wins near a target. Tell it each result, and declare the bots'
    /// profile again with its rating.
    /// </summary>
    public sealed class Director
    {
        /// <summary>The bots' rating now. Keep it in the player's saved games.</summary>
        public float Rating { get; set; }

        /// <summary>The share of wins that the player should have, from 0 to 1.</summary>
        public float TargetShare { get; set; }

        /// <summary>Takes in one duel, round or life, and gives the new rating.</summary>
        public float Record(bool playerWon) =>
            Rating = Native.hb_director_rating(Rating, TargetShare, (byte)(playerWon ? 1 : 0));
    }
}
