//! Making one bot's part of a frame.

use glam::Vec3;
use hindbrain_model::{self as model, TriggerKind};
use hindbrain_proto::{
    recording::v1::{self as recorded, Mind},
    v1 as pb,
};

use super::{Scene, fates::Fates, history::History, lower, point, reason, thinking};
use crate::{
    Error,
    frame::{Bot, Contact, Firing, Heard, Target},
};

pub(super) fn read(
    scene: Scene,
    intent: &pb::Intent,
    mind: &Mind,
    history: &mut History,
    fates: &Fates,
) -> Result<Bot, Error> {
    let Scene { declared, tick, ground, .. } = scene;
    let absent = || {
        Error::Refused(format!(
            "tick {} answers for bot {}, which is not in it",
            tick.moment.number, intent.bot
        ))
    };
    let me = scene.own_body(intent.bot).ok_or_else(absent)?;
    let spec = declared.bot(me.id).ok_or_else(absent)?;
    let space = declared.space();
    let movement = intent.r#move.clone().unwrap_or_default();
    let look = intent.look.unwrap_or_default();
    let fire = intent.fire.unwrap_or_default();
    let status = intent.status.unwrap_or_default();
    let plan = mind.plan.clone().unwrap_or_default();

    let velocity =
        space.optional("the way", movement.direction)?.unwrap_or_default() * movement.speed;
    history.note_choice(scene, intent, mind);
    history.note_motion(scene, me, velocity);
    let mut route: Vec<_> = mind.route.iter().copied().map(point).collect();
    for &corner in movement.corners.iter().skip(route.len()) {
        route.extend(space.optional("a corner", Some(corner))?);
    }
    let is_kept_waiting = velocity == Vec3::ZERO
        && (!route.is_empty() || status.order_status() == pb::OrderStatus::Unreachable);
    let hindrance = match velocity.try_normalize() {
        Some(way) if history.is_held_up => Some(ground.hindrance(scene, me, way)),
        _ if is_kept_waiting => ground.door_beside(scene, me),
        _ => None,
    };

    let weapon = me.in_hand.and_then(|id| scene.rules().weapons.get(&id));
    let lets_go = history.was_trigger_down
        && fire.target.is_some()
        && weapon.is_some_and(|it| it.trigger == TriggerKind::Charge);
    let firing = match (fire.trigger, status.withheld_shot()) {
        (false, pb::Reason::Unspecified) if !lets_go => Firing::Idle,
        (_, pb::Reason::Unspecified) => Firing::Firing,
        (_, pb::Reason::Charging) => Firing::Charging,
        (_, pb::Reason::WeaponNotReady) => Firing::BetweenShots,
        (true, _) => Firing::Primed,
        (false, _) => Firing::Holding,
    };
    let heard = |sound: &recorded::Heard| Heard {
        class: lower(sound.noise()),
        at: point(sound.position.unwrap_or_default()),
        clear_line: sound.clear_line,
        source: sound.source.and_then(|id| tick.index_of(id)),
    };
    let subject = format!("bot {:?} ", spec.name);
    let own_notices = scene.intents.notices.iter().filter(|notice| notice.bot == Some(me.id));
    let (blows, last_death) = fates.lately(me.id, tick.moment.time);
    Ok(Bot {
        entity: tick.index_of(me.id).ok_or_else(absent)?,
        health: me.health,
        full_health: scene.rules().body(me.kind).map_or(me.health, |body| body.full_health),
        armour: me.armour,
        weapon: scene.weapon_name(me.in_hand),
        eye: me.eye,
        facing: me.view.direction(),
        aim: space.view(look.yaw, look.elevation)?.direction(),
        field_of_view_deg: mind.field_of_view_deg,
        sight_range_m: mind.sight_range_m,
        state: history.state.clone(),
        reason: history.reason.clone(),
        since: history.since,
        reason_at: history.reason_at,
        former_target: history.former_target.map(|id| scene.name_of(id)),
        order: spec.order.task.state().name(),
        order_status: model::OrderStatus::from_code(status.order_status).map(lower),
        orders: thinking::orders(scene, &spec.order, &plan),
        withheld: reason(status.withheld_shot(), &intent.withheld_shot_name),
        firing,
        aims_at_place: mind.aims_at_place,
        obstruction: mind.obstruction.map(point),
        ignored_sound: reason(status.ignored_sound(), ""),
        target: fire.target.map(|id| Target {
            id: id.to_string(),
            name: scene.name_of(id),
            last: history.sighting,
        }),
        trigger: fire.trigger,
        aim_point: scene.place(look.point),
        velocity,
        actual_velocity: history.actual_velocity,
        riding: me.riding,
        hindrance,
        is_stuck: history.is_stuck,
        item: mind.item_spot.and_then(|spot| thinking::item(scene, spot)),
        route,
        link: movement.link.map(|link| lower(link.kind())),
        blind: mind.blind,
        contacts: contacts(scene, mind),
        hidden: mind.hidden.iter().filter_map(|&id| tick.index_of(id)).collect(),
        heard: mind.sounds.iter().map(heard).collect(),
        hurts: mind.hurts.iter().map(|hurt| (hurt.amount, hurt.direction.map(point))).collect(),
        notices: own_notices
            .filter_map(|notice| notice.text.strip_prefix(&subject))
            .map(str::to_owned)
            .collect(),
        blows,
        last_death,
        events: history.events.clone(),
        squad: thinking::squad(scene, me.id, &history.state, &plan),
        actions: plan.actions,
        belief: thinking::belief(mind),
        weighing: history.weighing.clone(),
        ability: intent.ability.map(|used| thinking::ability(scene, me.id, used)),
    })
}

fn contacts(scene: Scene, mind: &Mind) -> Vec<Contact> {
    let rows = mind.contacts.iter().zip(mind.senses()).zip(mind.relations()).zip(&mind.exposed);
    let contacts = rows.filter_map(|(((&id, sense), relation), exposed)| {
        Some(Contact {
            entity: scene.tick.index_of(id)?,
            sense: lower(sense),
            relation: lower(relation),
            points_exposed: exposed.count_ones(),
        })
    });
    contacts.collect()
}
