//! Commands, with their defaults.

use hindbrain_model::{Command, Directive, Rules};
use hindbrain_proto::v1::{self as pb, command::Deed};

use crate::{
    Space,
    invalid::{Checked, in_range, invalid},
};

const FLIGHT_M: f32 = 15.0;

pub(crate) fn read_command(command: &pb::Command, space: Space, rules: &Rules) -> Checked<Command> {
    let (directive, subject) = match command.deed {
        Some(Deed::LookAt(it)) => (Directive::LookAt, Some(it)),
        Some(Deed::FireAt(it)) => (Directive::FireAt, Some(it)),
        Some(Deed::ThrowAt(it)) => {
            let is_grenade = |id| rules.weapons.get(id).is_some_and(|it| it.grenade.is_some());
            if let Some(id) = command.weapon.as_ref().filter(|id| !is_grenade(id)) {
                return Err(invalid!("weapon {id} has not been declared as a grenade"));
            }
            (Directive::ThrowAt { weapon: command.weapon }, Some(it))
        }
        Some(Deed::TakeCoverFrom(it)) => (Directive::TakeCoverFrom, Some(it)),
        Some(Deed::FleeFrom(it)) => {
            let distance = space.length_or("distance", command.distance, FLIGHT_M, 0.0..=1e4)?;
            (Directive::FleeFrom { distance }, Some(it))
        }
        Some(Deed::KeepPace(pb::Pace { speed, crouch })) => {
            let speed = speed.map(|it| space.length("speed", it, 0.0..=1000.0)).transpose()?;
            (Directive::KeepPace { speed, crouch }, None)
        }
        Some(Deed::Prefer(entity)) => {
            (Directive::Prefer, Some(pb::Subject { entity: Some(entity), point: None }))
        }
        Some(Deed::UseAbility(pb::UseAbility { id, .. })) if !rules.abilities.contains_key(&id) => {
            return Err(invalid!("unknown ability {id}; declare it first"));
        }
        Some(Deed::UseAbility(pb::UseAbility { id, on })) => (Directive::UseAbility(id), on),
        _ => return Err(invalid!("it does not say what to do")),
    };
    if subject.is_some_and(|it| it.point.is_some() == it.entity.is_some()) {
        return Err(invalid!("give its subject a point or an entity, and not both"));
    }
    let pb::Subject { point, entity } = subject.unwrap_or_default();
    if entity == Some(command.bot) && !matches!(directive, Directive::UseAbility(_)) {
        return Err(invalid!("its subject is the bot itself"));
    }
    Ok(Command {
        id: command.id,
        bot: command.bot,
        seconds: command.seconds.map(|it| in_range("seconds", it, 0.0..=3600.0)).transpose()?,
        directive,
        entity,
        place: space.optional("point", point)?,
    })
}
