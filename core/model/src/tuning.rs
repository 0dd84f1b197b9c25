//! The weights and thresholds that shape how a bot plays, as opposed to how able it is.

use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};

/// Hands the table of settings to another macro: name, type, built-in value and range. The struct,
/// its defaults and the checks at the wire all come from it.
#[macro_export]
macro_rules! with_tuning_settings {
    ($receiver:ident) => {
        $receiver! {
            // Target choice. An enemy's worth is the product of these weights, over its distance.

            /// How long a new target is kept while it is in sight, in seconds.
            target_dwell_s: f32 = 1.0, 0.0..=60.0;
            /// The weight of the present target. Keeps the bot from flicking between two.
            target_loyalty: f32 = 1.7, 1.0..=100.0;
            /// The weight of the entity that it is ordered to attack.
            target_ordered: f32 = 60.0, 1.0..=1000.0;
            /// The weight of an enemy that is firing at it.
            target_attacking: f32 = 2.0, 0.0..=100.0;
            /// The weight of an enemy that has attacked it, when it may only return fire.
            target_provoking: f32 = 20.0, 0.0..=1000.0;
            /// What being straight ahead adds to a weight of 1.5, and being behind takes off.
            target_ahead: f32 = 0.5, 0.0..=1.4;
            /// What having lost all of its health to the bot would add to a weight of 1.
            target_wounded: f32 = 0.5, 0.0..=100.0;
            /// The weight of an enemy that is perceived but not in sight.
            target_hidden: f32 = 0.01, 0.0..=1.0;
            /// The weight of an enemy that it has lately been unable to shoot.
            target_blocked: f32 = 0.15, 0.0..=1.0;
            /// How long it must have been unable to, in seconds.
            target_blocked_after_s: f32 = 0.7, 0.0..=60.0;
            /// How long that weight then lasts, in seconds.
            target_blocked_for_s: f32 = 3.0, 0.0..=60.0;
            /// Added to each enemy's distance, in metres. The more, the less that nearness matters.
            target_distance_m: f32 = 6.0, 0.1..=1000.0;

            // Alertness.

            /// How long being hit or shot at counts as being under fire, in seconds.
            under_fire_s: f32 = 4.0, 0.0..=60.0;
            /// How long it may return fire after being attacked, in seconds.
            return_fire_s: f32 = 10.0, 0.0..=600.0;
            /// How long a roaming bot keeps its gun on a place where it heard an enemy, in seconds.
            wary_s: f32 = 1.2, 0.0..=60.0;
            /// The furthest such place, in metres.
            wary_m: f32 = 18.0, 0.0..=1000.0;
            /// The oldest news of an enemy that it acts on, in seconds: a roaming bot heads for it,
            /// and an interrupted fight, search or investigation resumes.
            rumour_s: f32 = 8.0, 0.0..=600.0;
            /// It watches where a lost target would be after running on for this long, in seconds.
            search_lead_s: f32 = 0.6, 0.0..=10.0;

            // Item worth. A rate is in points of health, or their like, for each second of the
            // trip.

            /// The least rate that is worth a trip while roaming.
            item_rate_roaming: f32 = 3.5, 0.0..=1000.0;
            /// The least rate that is worth leaving another order, or a search, for.
            item_rate_hunting: f32 = 6.0, 0.0..=1000.0;
            /// The least rate that is worth leaving a fight for.
            item_rate_fighting: f32 = 30.0, 0.0..=1000.0;
            /// The share of that rate below which an enemy draws it off an item that it has chosen.
            item_rate_kept: f32 = 0.6, 0.0..=1.0;
            /// The weight of health.
            item_health: f32 = 1.0, 0.0..=100.0;
            /// The weight of armour.
            item_armour: f32 = 1.0, 0.0..=100.0;
            /// The weight of a weapon that it lacks. At 1, doubling its firepower is worth its full
            /// health.
            item_weapon: f32 = 1.0, 0.0..=100.0;
            /// The share of its full health that ammunition for its best weapon is worth, when that
            /// is empty.
            item_ammo: f32 = 0.5, 0.0..=100.0;
            /// How much fire counts as enough ammunition, in seconds.
            item_ammo_enough_s: f32 = 8.0, 0.1..=600.0;
            /// The weight of an item's declared bonus.
            item_bonus: f32 = 1.0, 0.0..=100.0;
            /// The weight of the item that it is already heading for.
            item_loyalty: f32 = 1.4, 1.0..=100.0;
            /// The weight of an item that a nearer ally is heading for.
            item_contested: f32 = 0.4, 0.0..=1.0;
            /// The chance that an item is there, with no news of it.
            item_unknown: f32 = 0.7, 0.0..=1.0;
            /// How long having seen an item stays good news, in seconds.
            item_news_s: f32 = 8.0, 0.1..=600.0;
            /// Added to every trip, in seconds. The more, the less it stoops for small things
            /// nearby.
            item_overhead_s: f32 = 1.5, 0.1..=60.0;
            /// The longest that it waits beside an empty spot, in seconds.
            item_wait_s: f32 = 1.5, 0.0..=60.0;
            /// The longest trip for a bot that is not roaming, in seconds.
            item_detour_s: f32 = 2.5, 0.0..=600.0;
            /// How long it leaves alone an item that it could not get, in seconds. Each failure
            /// doubles it.
            item_shun_s: f32 = 20.0, 0.0..=600.0;

            // Retreat and cover.

            /// It retreats only if it was hit this lately, in seconds.
            retreat_hurt_s: f32 = 1.0, 0.0..=60.0;
            /// The most enemies in sight that it counts. Each multiplies retreat_health.
            retreat_odds: f32 = 2.0, 1.0..=16.0;
            /// An enemy this near cannot be outrun, in metres.
            retreat_too_near_m: f32 = 5.0, 0.0..=1000.0;
            /// The longest that it runs before it turns to fight, in seconds.
            retreat_run_s: f32 = 5.0, 0.0..=60.0;
            /// How long it lies low, in seconds.
            retreat_hide_s: f32 = 2.0, 0.0..=600.0;
            /// How long it fights it out after one retreat began, in seconds.
            retreat_resolve_s: f32 = 12.0, 0.0..=600.0;
            /// How often it looks for low cover, or for a place to reload, under fire, in seconds.
            cover_look_s: f32 = 2.0, 0.5..=60.0;
            /// The longest walk to low cover or to a place to reload, in metres.
            cover_max_m: f32 = 9.0, 0.0..=100.0;
            /// The longest that it spends getting there, in seconds.
            cover_run_s: f32 = 3.0, 0.0..=60.0;
            /// An enemy this near would simply walk round the cover, in metres.
            cover_too_near_m: f32 = 6.0, 0.0..=1000.0;
            /// The shortest that it stays down, in seconds.
            cover_duck_min_s: f32 = 0.5, 0.0..=60.0;
            /// The longest that it stays down with nothing to do there, in seconds.
            cover_duck_max_s: f32 = 1.2, 0.0..=60.0;
            /// How long it fires before a hit makes it duck, in seconds.
            cover_stand_min_s: f32 = 0.8, 0.0..=60.0;
            /// How long it fires before being shot at makes it duck, in seconds.
            cover_stand_max_s: f32 = 2.5, 0.0..=60.0;

            // Footwork.

            /// The shortest side-step, in seconds.
            step_min_s: f32 = 0.35, 0.05..=10.0;
            /// The longest side-step, in seconds.
            step_max_s: f32 = 1.0, 0.05..=10.0;
            /// The chance that a side-step goes the other way from the last.
            step_reverse: f32 = 0.75, 0.0..=1.0;
            /// The share of its stand-off distance at which it circles a target.
            duel_range: f32 = 0.6, 0.05..=1.0;
            /// The share of its top speed at which it zigzags on a route, under fire.
            weave: f32 = 0.7, 0.0..=2.0;
            /// It stops zigzagging this near to its target or its item, in metres.
            weave_beyond_m: f32 = 4.0, 0.0..=1000.0;
            /// A projectile further off than this is not yet a worry, in seconds.
            dodge_foresight_s: f32 = 1.5, 0.0..=10.0;
            /// It chases again once the target is this many stand-off distances away, and a metre.
            pursue_slack: f32 = 1.25, 1.0..=10.0;
            /// It fires from where it is if the route is this many times the straight line.
            pursue_detour: f32 = 2.0, 1.0..=100.0;
            /// And this much more, in metres.
            pursue_detour_m: f32 = 10.0, 0.0..=1000.0;
            /// The longest that it walks to find a clear line, in seconds.
            reposition_s: f32 = 2.5, 0.0..=60.0;
            /// How long a bot with somewhere to be stays on a target that it cannot hit, in
            /// seconds.
            futile_s: f32 = 4.0, 0.0..=600.0;
            /// How far beyond its reach a rusher waits for its turn, in metres.
            surround_berth_m: f32 = 2.0, 0.0..=100.0;
            /// The distance at which a pack starts to fan out, in metres.
            surround_fan_m: f32 = 14.0, 0.0..=1000.0;

            // Weapon choice and handling.

            /// The length of fight over which weapons are compared, in seconds.
            weapon_exchange_s: f32 = 2.0, 0.1..=60.0;
            /// With no target, it readies itself for one at this distance, in metres.
            weapon_usual_m: f32 = 14.0, 0.5..=1000.0;
            /// The weight of the weapon in hand, out of a fight.
            weapon_loyalty: f32 = 1.1, 1.0..=100.0;
            /// The weight of the weapon in hand, in a fight.
            weapon_loyalty_fighting: f32 = 1.5, 1.0..=100.0;
            /// The share of a splash radius that counts as a hit.
            weapon_splash: f32 = 0.35, 0.0..=2.0;
            /// The share of its run speed at which a target is expected to slip a shot.
            weapon_evasion: f32 = 0.25, 0.0..=2.0;
            /// The weight of a weapon whose shots fall.
            weapon_arcing: f32 = 0.6, 0.0..=2.0;
            /// The share of a weapon's reach that it closes to, unless the weapon declares a
            /// distance.
            stand_off: f32 = 0.5, 0.0..=0.6;
            /// The most that this comes to, in metres.
            stand_off_max_m: f32 = 20.0, 0.0..=1000.0;
            /// It raises its sights for a target beyond this, in metres.
            sights_raise_m: f32 = 10.0, 0.0..=1000.0;
            /// It lowers them inside this, in metres.
            sights_lower_m: f32 = 7.0, 0.0..=1000.0;
            /// The lull that it waits for to reload with under 30% left, in seconds.
            reload_low_lull_s: f32 = 0.4, 0.0..=600.0;
            /// The same with under 70% left, in seconds.
            reload_half_lull_s: f32 = 1.5, 0.0..=600.0;
            /// The same with any more left, in seconds.
            reload_top_up_lull_s: f32 = 4.0, 0.0..=600.0;

            // Beliefs.

            /// The furthest that a lost enemy is thought to have gone, in metres.
            belief_reach_m: f32 = 60.0, 1.0..=250.0;
            /// A place this much further from where it was lost is a third as likely, in metres.
            belief_falloff_m: f32 = 25.0, 1.0..=1000.0;
            /// How many metres more a metre counts for, where the bot would have seen the enemy
            /// pass.
            belief_shyness: f32 = 4.0, 0.0..=100.0;
            /// How long it expects an enemy back at the place where it has kept showing, in
            /// seconds.
            peek_memory_s: f32 = 6.0, 0.0..=600.0;
            /// How long it fires at where an enemy has ducked, in seconds. In a squad it is three
            /// times this.
            suppress_s: f32 = 1.5, 0.0..=60.0;
            /// How long it reckons with an enemy where it was last placed, in seconds.
            threat_memory_s: f32 = 4.0, 0.0..=600.0;

            // Choice of ground. A place's score is the sum of these weights.

            /// How often it looks for a better place to fight from, in seconds.
            ground_look_s: f32 = 1.5, 0.2..=60.0;
            /// The longest walk to one, in metres.
            ground_within_m: f32 = 7.0, 0.0..=100.0;
            /// How much better it must be.
            ground_gain: f32 = 0.8, 0.0..=100.0;
            /// The cost of each metre of the walk.
            ground_travel: f32 = 0.15, 0.0..=100.0;
            /// The cost of being twice, or half, as far from the target as the weapon wants.
            ground_range: f32 = 1.0, 0.0..=100.0;
            /// The cost of being in the sight of each enemy but the target.
            ground_exposure: f32 = 1.5, 0.0..=100.0;
            /// The worth of cover that hides part of it, or is a step away.
            ground_partial_cover: f32 = 1.5, 0.0..=100.0;
            /// The worth of each metre above the target, up to three.
            ground_height: f32 = 0.5, 0.0..=100.0;
            /// The cost of standing on an ally. It fades out at 3 m.
            ground_spacing: f32 = 0.7, 0.0..=100.0;
            /// How many metres of detour a metre in a known enemy's sight is worth, at even odds.
            route_caution: f32 = 1.0, 0.0..=100.0;
            /// The longest walk to a hiding place, in metres.
            hide_within_m: f32 = 22.0, 1.0..=100.0;
            /// How long it stays hidden after the last shot from an enemy that it cannot answer, in
            /// seconds.
            shelter_s: f32 = 6.0, 0.0..=600.0;

            // The odds: at 2, its side can expect to outlast the enemies that it knows of twice
            // over.

            /// Below this it does not close in or give chase.
            odds_stall: f32 = 0.6, 0.0..=100.0;
            /// Below this it leaves the fight.
            odds_leave: f32 = 0.3, 0.0..=100.0;

            // Squads.

            /// The weight of an enemy that a squad mate is fighting.
            target_focus: f32 = 1.8, 1.0..=100.0;
            /// How far apart a roaming squad travels, in metres.
            squad_spread_m: f32 = 10.0, 2.0..=1000.0;
            /// The furthest that it goes to join a mate's fight, in metres.
            squad_support_m: f32 = 30.0, 0.0..=1000.0;
            /// The least rate that is worth a trip during a mate's fight.
            item_rate_supporting: f32 = 5.0, 0.0..=1000.0;
            /// What each second that an item lies beyond the spread adds to the trip.
            item_apart: f32 = 0.25, 0.0..=100.0;
            /// How much each enemy known to be near an item puts it off, at even odds.
            item_danger: f32 = 0.5, 0.0..=100.0;
            /// The most that another way in may add to the walk, in metres.
            flank_detour_m: f32 = 50.0, 0.0..=250.0;
            /// How long it waits at its way in for mates that are overdue, in seconds.
            flank_wait_s: f32 = 4.0, 0.0..=60.0;

            // Grenades and leading.

            /// How long an enemy must have been behind cover before it is worth a grenade, in
            /// seconds.
            grenade_after_s: f32 = 0.6, 0.0..=60.0;
            /// The least time between two throws, in seconds.
            grenade_gap_s: f32 = 4.0, 0.5..=600.0;
            /// A target that doubles back twice within this long is weaving, in seconds.
            aim_weaving_s: f32 = 1.4, 0.1..=60.0;
            /// How long a weaving target is expected to keep a heading, in seconds.
            aim_heading_held_s: f32 = 0.3, 0.01..=10.0;
        }
    };
}

macro_rules! define_tuning {
    ($($(#[$doc:meta])* $name:ident: $kind:ty = $default:expr, $range:expr;)*) => {
        /// How a bot weighs its choices. A profile may override any of it.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(default)]
        #[non_exhaustive]
        pub struct Tuning {
            $($(#[$doc])* pub $name: $kind,)*
        }

        impl Default for Tuning {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        impl Tuning {
            /// Each setting's name, built-in value and range.
            pub const SETTINGS: &[(&str, f32, std::ops::RangeInclusive<f32>)] =
                &[$((stringify!($name), $default, $range),)*];
        }
    };
}

with_tuning_settings!(define_tuning);

macro_rules! define_pairs {
    ($($low:ident <= $high:ident),*) => {
        impl Tuning {
            /// The names and values of the settings that are two ends of one range, lower first.
            pub fn pairs(&self) -> Vec<[(&'static str, f32); 2]> {
                vec![$([(stringify!($low), self.$low), (stringify!($high), self.$high)]),*]
            }
        }
    };
}

define_pairs!(
    cover_duck_min_s <= cover_duck_max_s,
    cover_stand_min_s <= cover_stand_max_s,
    step_min_s <= step_max_s,
    sights_lower_m <= sights_raise_m
);

impl Tuning {
    /// One copy for every bot that has no other, so that it stays in the cache.
    pub fn built_in() -> &'static Arc<Self> {
        static BUILT_IN: LazyLock<Arc<Tuning>> = LazyLock::new(Arc::default);
        &BUILT_IN
    }
}

/// The built-in tuning is written as nothing, and read as the one copy that all bots share.
pub(crate) mod unless_built_in {
    use serde::{Deserializer, Serializer};

    use super::{Arc, Deserialize, Serialize, Tuning};

    pub fn serialize<S: Serializer>(tuning: &Arc<Tuning>, out: S) -> Result<S::Ok, S::Error> {
        Some(tuning).filter(|&it| it != Tuning::built_in()).serialize(out)
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Arc<Tuning>, D::Error> {
        Ok(Option::deserialize(from)?.unwrap_or_else(|| Arc::clone(Tuning::built_in())))
    }
}
