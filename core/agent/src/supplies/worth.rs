//! What an item would do for the bot.

use hindbrain_model::{Item, Weapon, squared};

use crate::{situation::Situation, weapons};

/// The distances, in metres, at which an arsenal is judged.
const GAPS_M: [f32; 3] = [6.0, 14.0, 30.0];

/// What its best weapon does at each of those.
pub(super) fn firepower(situation: &Situation) -> [f32; 3] {
    GAPS_M.map(|gap| {
        let carried = situation.me.weapons.iter().filter_map(|carried| {
            Some((situation.rules.weapons.get(&carried.weapon)?, carried.ammo))
        });
        carried
            .map(|(weapon, ammo)| weapons::worth(situation, weapon, ammo, gap, 0.0))
            .fold(1.0, f32::max)
    })
}

/// What an item would add, in points of health or their like.
pub(super) fn value(situation: &Situation, item: &Item, firepower: [f32; 3]) -> f32 {
    let (me, full) = (situation.me, situation.body.full_health);
    let gain = |amount: f32, held: f32| amount.min(item.up_to.unwrap_or(full) - held).max(0.0);
    // Each point matters more the fewer the bot has.
    let staying_power = (situation.tuning.item_health * gain(item.health, me.health)
        + situation.tuning.item_armour * gain(item.armour, me.armour))
        / situation.vigour().clamp(0.25, 2.0);
    let weapon =
        item.weapon.and_then(|id| Some((situation.rules.weapons.get(&id)?, me.carried(id))));
    let armament = weapon.map_or(0.0, |(weapon, carried)| match carried {
        _ if !weapon.is_gun() => {
            let is_usable =
                situation.profile.throws_grenades && (item.gives_weapon || carried.is_some());
            let held = carried.map_or(Some(0), |carried| carried.ammo);
            held.filter(|_| is_usable)
                .map_or(0.0, |held| 0.2 * weapon.damage.min(full) / (1.0 + held as f32))
        }
        None if item.gives_weapon => {
            full * situation.tuning.item_weapon
                * (0.05 + improvement(situation, weapon, item.ammo, firepower).min(2.0))
        }
        None => 0.0,
        Some(carried) => carried.ammo.map_or(0.0, |ammo| {
            let lack = (1.0 - seconds_of_fire(weapon, ammo) / situation.tuning.item_ammo_enough_s)
                .max(0.0);
            let rank = GAPS_M
                .iter()
                .zip(firepower)
                .map(|(&gap, best)| weapons::worth(situation, weapon, None, gap, 0.0) / best)
                .fold(0.0, f32::max);
            full * situation.tuning.item_ammo
                * lack
                * squared(rank.min(2.0))
                * (seconds_of_fire(weapon, item.ammo) / 4.0).min(1.0)
        }),
    });
    staying_power + armament + situation.tuning.item_bonus * item.bonus
}

/// By what share a weapon would add to the bot's firepower, over all distances.
fn improvement(situation: &Situation, weapon: &Weapon, ammo: u32, firepower: [f32; 3]) -> f32 {
    let added = |(&gap, best): (&f32, f32)| {
        (weapons::worth(situation, weapon, Some(ammo), gap, 0.0) / best - 1.0).max(0.0)
    };
    GAPS_M.iter().zip(firepower).map(added).sum::<f32>() / GAPS_M.len() as f32
}

fn seconds_of_fire(weapon: &Weapon, ammo: u32) -> f32 {
    ammo as f32 * weapon.interval_s
}
