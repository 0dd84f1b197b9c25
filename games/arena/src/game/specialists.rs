//! The horde's boss and the defenders' medic. Both are the stock mind, with abilities.

use hindbrain_sdk::pb::{self, AbilityConditions, AbilityTarget};

use crate::{Ability, ActorSpec, Arena, Effect, Presence, Weapon};

/// A slam for whoever is close; from its second phase a charge; and in its third a shield.
pub(super) fn boss(arena: &mut Arena) -> ActorSpec {
    let slam = pb::Ability {
        name: "slam".to_owned(),
        wind_up_s: 0.7,
        duration_s: 0.4,
        cooldown_s: Some(4.0),
        area: Some(4.0),
        roots: true,
        when: Some(AbilityConditions { enemies_at_least: 1, ..Default::default() }),
        ..Default::default()
    };
    let charge = pb::Ability {
        name: "charge".to_owned(),
        target: AbilityTarget::Place.into(),
        range: Some(14.0),
        wind_up_s: 0.4,
        duration_s: 0.7,
        cooldown_s: Some(5.0),
        roots: true,
        when: Some(AbilityConditions {
            min_distance: 6.0,
            phases: vec![2, 3],
            ..Default::default()
        }),
        ..Default::default()
    };
    let shield = pb::Ability {
        name: "shield".to_owned(),
        duration_s: 3.0,
        charges: Some(1),
        when: Some(AbilityConditions { under_fire: true, phases: vec![3], ..Default::default() }),
        ..Default::default()
    };
    let abilities = [
        (slam, Effect { damage: 45.0, ..Effect::default() }),
        (charge, Effect { dash: 14.0, ..Effect::default() }),
        (shield, Effect { shield: 300.0, ..Effect::default() }),
    ];
    ActorSpec {
        name: "boss".to_owned(),
        team: 1,
        health: 1500.0,
        weapons: vec![Weapon::Claws.into()],
        presence: Presence { threat: Some(0.7), ..Default::default() },
        abilities: declare(arena, abilities),
        phases: vec![0.75, 0.4],
        ..Default::default()
    }
}

/// Revives the fallen, and heals the worst hurt.
pub(super) fn medic(arena: &mut Arena, defender: ActorSpec) -> ActorSpec {
    let revive = pb::Ability {
        name: "revive".to_owned(),
        target: AbilityTarget::Ally.into(),
        wind_up_s: 1.5,
        cooldown_s: Some(3.0),
        roots: true,
        when: Some(AbilityConditions { target_down: true, ..Default::default() }),
        ..Default::default()
    };
    let heal = pb::Ability {
        name: "heal".to_owned(),
        target: AbilityTarget::Ally.into(),
        range: Some(6.0),
        wind_up_s: 0.3,
        cooldown_s: Some(4.0),
        when: Some(AbilityConditions { target_health_below: Some(0.7), ..Default::default() }),
        ..Default::default()
    };
    let abilities = [
        (revive, Effect { revive: 50.0, ..Effect::default() }),
        (heal, Effect { heal: 40.0, ..Effect::default() }),
    ];
    ActorSpec { name: "medic".to_owned(), abilities: declare(arena, abilities), ..defender }
}

fn declare<const N: usize>(arena: &mut Arena, abilities: [(pb::Ability, Effect); N]) -> Vec<u32> {
    let add = |(declaration, effect)| arena.add_action(Ability { declaration, effect }.into());
    abilities.map(add).into()
}
