//! How well a bot sees, aims and fights.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::Tuning;

/// Hands the table of settings to another macro: name, type, value in `regular`, and range.
/// The struct, its defaults and the checks at the wire all come from it.
#[macro_export]
macro_rules! with_profile_settings {
    ($receiver:ident) => {
        $receiver! {
            /// How far it sees, in metres.
            sight_range_m: f32 = 50.0, 0.0..=1000.0;
            /// How many times its sight range it keeps seeing its target at.
            tracking_reach: f32 = 2.0, 1.0..=1000.0;
            /// The full width of its cone of sight, in degrees.
            field_of_view_deg: f32 = 110.0, 1.0..=360.0;
            /// How long a second enemy, out of sight, stays worth looking for, in seconds.
            memory_s: f32 = 10.0, 0.0..=600.0;
            /// A shot this near, in metres, with a clear line, gives the shooter away whichever
            /// way it was fired.
            near_radius_m: f32 = 10.0, 0.0..=1000.0;
            /// A shot that passes within this angle of the bot, in degrees, counts as fired
            /// towards it.
            shot_towards_deg: f32 = 20.0, 0.0..=180.0;
            /// The furthest sound that it goes to look into, in metres.
            investigate_radius_m: f32 = 30.0, 0.0..=1000.0;
            /// The longest walk that a sound is worth, in metres. Keeps a shot behind a thin wall
            /// from drawing it across the level.
            max_path_m: f32 = 45.0, 0.0..=2000.0;
            /// How far out it may place a sound with no clear line, as a share of the distance.
            hearing_blur: f32 = 0.2, 0.0..=1.0;
            /// How long an enemy found by sound or radar is tracked whichever way the bot faces,
            /// in seconds.
            turn_grace_s: f32 = 2.0, 0.0..=60.0;
            /// The reach of a follower's regular radar pulse, in metres.
            radar_radius_m: f32 = 6.0, 0.0..=1000.0;
            /// The time between those pulses, in seconds.
            radar_period_s: f32 = 2.0, 0.05..=600.0;
            /// The reach of the pulse when its leader fires, in metres.
            leader_radar_radius_m: f32 = 20.0, 0.0..=1000.0;
            /// Whether the radar works without a clear line.
            radar_through_walls: bool = false, false..=true;
            /// How near a follower keeps to its leader, in metres.
            follow_distance_m: f32 = 3.0, 1.0..=100.0;
            /// The time from first perceiving an enemy to firing at it, and from a change in its
            /// movement to following that, in seconds.
            reaction_s: f32 = 0.4, 0.0..=5.0;
            /// Its fastest turn, in degrees a second.
            turn_rate_deg_s: f32 = 400.0, 10.0..=100_000.0;
            /// About how long its aim takes to close on a new direction, in seconds.
            turn_settle_s: f32 = 0.25, 0.0..=5.0;
            /// How far its aim wanders once settled on a target: the root mean square, in degrees.
            aim_noise_deg: f32 = 1.5, 0.0..=45.0;
            /// How long the wandering keeps one direction, in seconds.
            aim_noise_period_s: f32 = 0.5, 0.05..=10.0;
            /// On a new target the noise starts doubled; this is how long the extra takes to fade,
            /// in seconds.
            aim_focus_s: f32 = 0.8, 0.0..=60.0;
            /// The longest that it walks after a lost target or a sound before looking round, in
            /// seconds.
            search_s: f32 = 12.0, 0.0..=600.0;
            /// How long it looks round before it gives up, in seconds.
            look_round_s: f32 = 2.5, 0.0..=600.0;
            /// The share of a fight that it spends side-stepping.
            strafe: f32 = 0.6, 0.0..=1.0;
            /// The share of the projectiles that it sees coming that it tries to dodge.
            dodge: f32 = 0.5, 0.0..=1.0;
            /// The share of full health, armour included, below which it leaves a fight that it is
            /// losing. 0 is never.
            retreat_health: f32 = 0.25, 0.0..=1.0;
            /// How much it values items, and how well it times their return. 0 ignores them.
            item_sense: f32 = 0.6, 0.0..=1.0;
            /// Whether it tells teammates where it sees enemies.
            calls_out: bool = true, false..=true;
            /// How long that takes, in seconds.
            callout_delay_s: f32 = 1.2, 0.0..=60.0;
            /// The share of a weapon's recoil that it pulls down.
            recoil_control: f32 = 0.6, 0.0..=1.0;
            /// Whether it rests a weapon that kicks between bursts.
            fires_in_bursts: bool = true, false..=true;
            /// How long an enemy of full visibility must be in view before it is sure, in seconds.
            notice_s: f32 = 0.0, 0.0..=60.0;
            /// Whether it ever leaves a fight that it is losing.
            retreats: bool = true, false..=true;
            /// Whether it ever goes to look into a sound, or after an enemy that it has lost.
            investigates: bool = true, false..=true;
            /// Whether it ever side-steps, or gets out of a projectile's way.
            dodges: bool = true, false..=true;
            /// Whether it ever fights from behind low cover, or hides to reload.
            takes_cover: bool = true, false..=true;
            /// Whether it works out where an unseen enemy may be: it clears rooms, watches corners,
            /// expects a peek, and fires at where an enemy has ducked.
            keeps_beliefs: bool = true, false..=true;
            /// The longest that it spends clearing the places where a lost enemy may be, in
            /// seconds.
            sweep_s: f32 = 45.0, 0.0..=600.0;
            /// Whether it picks where to fight from and to hide, keeps its routes out of known
            /// guns, and weighs the odds.
            chooses_ground: bool = true, false..=true;
            /// Whether it is part of a squad. Without, it fights alone.
            squad_tactics: bool = true, false..=true;
            /// Whether it throws grenades and smoke at places.
            throws_grenades: bool = true, false..=true;
            /// Whether it watches the ways in while it stands guard with no facing, and not the way
            /// that it happened to face.
            watches_ways_in: bool = false, false..=true;
        }
    };
}

macro_rules! define_profile {
    ($($(#[$doc:meta])* $name:ident: $kind:ty = $default:expr, $range:expr;)*) => {
        /// A bot's abilities. The default is `regular`.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(default)]
        pub struct Profile {
            $($(#[$doc])* pub $name: $kind,)*
            /// How it weighs its choices.
            #[serde(with = "crate::tuning::unless_built_in")]
            pub tuning: Arc<Tuning>,
        }

        impl Default for Profile {
            fn default() -> Self {
                Self { $($name: $default,)* tuning: Arc::clone(Tuning::built_in()) }
            }
        }
    };
}

with_profile_settings!(define_profile);
