//! What a bot can be doing, and every reason that it can give. `reason.proto` says what each means.

coded_enum! {
    /// What a bot is doing.
    State {
        #[default]
        Idle = 1,
        Hold = 2,
        Patrol = 3,
        Roam = 4,
        GoTo = 5,
        Follow = 6,
        Investigate = 7,
        Pursue = 8,
        Engage = 9,
        Search = 10,
        Retreat = 11,
        Collect = 12,
        Custom = 13,
    }
}

coded_enum! {
    /// Why a bot changed state (from 1), withheld a shot (from 100) or ignored a sound (from 200).
    Reason {
        #[default]
        Spawned = 1,
        NewOrder = 2,
        SawEnemy = 3,
        SawAgain = 4,
        HeardShot = 5,
        HeardNoise = 6,
        HeardCallout = 7,
        RadarContact = 8,
        TookDamage = 9,
        InRange = 10,
        TargetFar = 11,
        NoWayCloser = 12,
        LostSight = 13,
        TargetGone = 14,
        SearchTimedOut = 15,
        FoundNothing = 16,
        Losing = 17,
        Recovered = 18,
        Cornered = 19,
        NeedsItem = 20,
        ItemTaken = 21,
        ItemMissing = 22,
        MindReset = 23,

        Reacting = 100,
        Aiming = 101,
        OutOfRange = 102,
        LineBlocked = 103,
        AllyInLine = 104,
        AllyInSplash = 105,
        SelfInSplash = 106,
        NoAmmo = 107,
        Unarmed = 108,
        SwitchingWeapon = 109,
        WeaponNotReady = 110,
        Charging = 111,
        HoldingFire = 112,
        CannotFire = 113,
        TargetHidden = 114,
        NoGeometry = 115,

        TooFar = 200,
        NoShortPath = 201,
        Busy = 202,
        Outranked = 203,
        AlreadyChecked = 204,
        MustStay = 205,
        BeyondLeash = 206,
    }
}
