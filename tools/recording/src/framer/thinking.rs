//! Reading a bot's plans: its order, squad, belief, candidates, item, ability and events.

use glam::Vec3;
use hindbrain_model::{self as model, EntityId, Order, Task, Time};
use hindbrain_proto::{
    recording::v1::{self as recorded, Mind, Plan},
    v1 as pb,
};

use super::{Scene, point};
use crate::{
    frame::{Ability, Candidate, Event, Orders, Squad, Weighing},
    plain_name,
};

fn place(decimetres: &[i32]) -> Option<Vec3> {
    let &[x, y, z] = decimetres else { return None };
    Some(Vec3::new(x as f32, y as f32, z as f32) / 10.0)
}

pub(super) fn belief(mind: &Mind) -> Vec<(Vec3, u8)> {
    let Some(belief) = &mind.belief else { return Vec::new() };
    belief.places.chunks(3).filter_map(place).zip(belief.weights.iter().copied()).collect()
}

pub(super) fn weighing(mind: &Mind, t: Time) -> Option<Weighing> {
    let read = |candidate: &recorded::Candidate| {
        let named = model::Candidate::PARTS.into_iter().zip(&candidate.parts);
        let total: i64 = named.clone().map(|(_, &part)| i64::from(part)).sum();
        let parts = named.filter(|(_, part)| **part != 0);
        Some(Candidate {
            at: place(&candidate.place)?,
            score: (!candidate.ruled_out).then_some(total as f32 / 100.0),
            parts: parts.map(|(name, &part)| (name, part as f32 / 100.0)).collect(),
            is_here: candidate.is_here,
        })
    };
    let candidates: Vec<_> = mind.candidates.iter().filter_map(read).collect();
    (!candidates.is_empty()).then_some(Weighing { t, candidates })
}

pub(super) fn orders(scene: Scene, order: &Order, plan: &Plan) -> Orders {
    let (places, radius, subject) = match &order.task {
        Task::Idle | Task::Hold | Task::Roam => (Vec::new(), None, None),
        Task::Patrol(points) => (points.clone(), None, None),
        Task::GoTo(point) => (vec![*point], None, None),
        Task::Follow(leader) => (Vec::new(), None, Some(*leader)),
        Task::Defend(ground) => (vec![ground.centre], Some(ground.radius), None),
        Task::Interact(job) => (vec![job.point], None, job.entity),
        Task::Attack { entity, last_known } => (Vec::from_iter(*last_known), None, Some(*entity)),
    };
    Orders {
        places,
        radius,
        subject: subject.map(|id| scene.name_of(id)),
        bounds: order.bounds,
        leash: plan.leash_anchor.map(|anchor| (point(anchor), plan.leash_m)),
    }
}

/// A squad has no mind to hand out roles, so a member's is what it is doing for the rest.
pub(super) fn squad(scene: Scene, bot: EntityId, state: &str, plan: &Plan) -> Option<Squad> {
    let is_up = |id: &&EntityId| !scene.tick.is_down(**id);
    let mates = plan.squad.iter().filter(is_up).filter_map(|&id| scene.tick.index_of(id));
    let mates: Vec<_> = mates.collect();
    // Only roaming bots keep with the point man.
    let roams = scene.declared.bot(bot).is_some_and(|spec| spec.order.task == Task::Roam);
    let point_man = plan.point_man.filter(|_| roams);
    let role = match (state, point_man) {
        ("flank", _) => "flanker",
        ("suppress", _) => "base of fire",
        ("support", _) => "reinforcement",
        (_, Some(leader)) if leader == bot => "point man",
        (_, Some(_)) => "follower",
        (_, None) => "member",
    };
    (!mates.is_empty()).then(|| Squad {
        role,
        mates,
        point_man: point_man.filter(|&id| id != bot).and_then(|id| scene.tick.index_of(id)),
        claim: plan.claim.map(point),
    })
}

/// Its kind's name and what it gives, and where it is.
pub(super) fn item(scene: Scene, spot: u32) -> Option<(String, Vec3)> {
    let rules = scene.rules();
    let spot = rules.item_spots.iter().find(|it| it.id == spot)?;
    let (kind, item) = (rules.kinds.get(&spot.kind)?, rules.item(spot.kind)?);
    let weapon = scene.weapon_name(item.weapon);
    let gifts = [
        (item.health > 0.0).then(|| format!("{:.0} health", item.health)),
        (item.armour > 0.0).then(|| format!("{:.0} armour", item.armour)),
        weapon.map(|it| if item.gives_weapon { it } else { format!("ammunition for {it}") }),
    ];
    let gifts = gifts.into_iter().flatten().collect::<Vec<_>>().join(", ");
    let name = if kind.name.is_empty() { format!("item {}", spot.id) } else { kind.name.clone() };
    Some((if gifts.is_empty() { name } else { format!("{name} ({gifts})") }, spot.position))
}

fn ability_name(scene: Scene, id: u32) -> String {
    let name = scene.rules().actions.get(&id).map(|action| action.name.clone());
    name.filter(|name| !name.is_empty()).unwrap_or_else(|| format!("ability {id}"))
}

pub(super) fn ability(scene: Scene, bot: EntityId, used: pb::AbilityUse) -> Ability {
    Ability {
        name: ability_name(scene, used.id),
        winding_up: used.winding_up,
        target: used.target.filter(|&id| id != bot).map(|id| scene.name_of(id)),
        at: scene.place(used.place),
        area: scene.rules().abilities.get(&used.id).map_or(0.0, |ability| ability.area),
    }
}

pub(super) fn event(scene: Scene, event: &pb::BotEvent) -> Event {
    let kind = plain_name(event.kind().as_str_name(), "BOT_EVENT_KIND_");
    let details = [
        event.ability.map(|id| ability_name(scene, id)),
        event.subject.filter(|&id| id != event.bot).map(|id| scene.name_of(id)),
        event.command.map(|_| plain_name(event.result().as_str_name(), "COMMAND_RESULT_")),
    ];
    let details = details.into_iter().flatten().collect::<Vec<_>>().join(", ");
    let words = kind.replace('_', " ");
    Event {
        bot: event.bot.to_string(),
        t: scene.tick.moment.time,
        kind,
        text: if details.is_empty() { words } else { format!("{words} ({details})") },
        at: scene.place(event.place),
    }
}
