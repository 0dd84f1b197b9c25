//! Finding the arena's counterpart of a game's weapon.

use hindbrain_arena::Weapon;
use hindbrain_model::{Rules, WeaponId};

use super::file::File;

/// The one with the same name, or else the one that is most like it.
pub fn counterpart(file: &mut File, rules: &Rules, id: WeaponId) -> Option<Weapon> {
    let theirs = rules.weapons.get(&id)?;
    if let Some(same) = Weapon::ALL.into_iter().find(|ours| ours.name() == theirs.name) {
        return Some(same);
    }
    file.note("A weapon that the arena lacks is replaced by the most like it.");
    let ratio = |a: f32, b: f32| libm::log2f((a + 0.1) / (b + 0.1)).abs();
    let unlikeness = |ours: &Weapon| {
        let ours = ours.in_metres();
        let differences = [
            ours.grenade.is_some() != theirs.grenade.is_some(),
            (ours.projectile_speed > 0.0) != (theirs.projectile_speed > 0.0),
            (ours.projectile_gravity > 0.0) != (theirs.projectile_gravity > 0.0),
            (ours.splash_radius > 0.0) != (theirs.splash_radius > 0.0),
            ours.magazine.is_some() != theirs.magazine.is_some(),
            ours.heat.is_some() != theirs.heat.is_some(),
        ];
        2.0 * differences.into_iter().map(f32::from).sum::<f32>()
            + ratio(ours.range(), theirs.range.min(100.0))
            + ratio(ours.damage(), theirs.damage)
            + ratio(ours.interval_s(), theirs.interval_s)
    };
    Weapon::ALL.into_iter().min_by(|a, b| unlikeness(a).total_cmp(&unlikeness(b)))
}
