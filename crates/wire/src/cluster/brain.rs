//! Percepts on their way to brain, and decisions on their way back.

use hindbrain_model::{self as model, Decision, Thought};
use hindbrain_proto::cluster::v1 as pb;

use super::{Mirror, mirror_structs, read_overlay};
use crate::invalid::{Checked, invalid};

mirror_structs! {
    Moment { number, time, round, delay }
    Percept { me, blind, contacts, gone, sounds, hurts, hits, items, leader_fired }
    Capsule { feet, radius, height }
    View { yaw, elevation }
    OwnBody {
        id, life, teleports, kind, team, shape, velocity, view, eye, muzzle, health, armour, airborne, top_speed,
        can_turn, can_fire, weapons, in_hand, ready_in, charged,
    }
    Carried { weapon, ammo }
    Contact { id, life, teleports, kind, sort, team, relation, shape, velocity, sense, exposed }
    Heard { class, position, clear_line, towards_me, source }
    Hurt { amount, direction }
    Hit { victim, amount }
    ItemSighting { spot, present }
    Decision { intent, attention, notices }
    Intent {
        velocity, corners, link, view, aim_point, trigger, weapon, target, press, jump, state, reason, withheld_shot,
        ignored_sound, order_status,
    }
    LinkTaken { id, kind, to }
    Attention { target, turning_to, radar, item_spot, callout }
    Notice { kind, text, place }
    Keepsakes { last, bots }
    Keepsake { bot, life, panics, mind }
}

pub fn write_percepts(thought: &Thought, traceparent: String) -> pb::Percepts {
    pb::Percepts {
        moment: thought.moment.write(),
        overlay: thought.overlay.write(),
        bots: thought.percepts.write(),
        traceparent,
        traced_bot: thought.traced_bot.clone(),
    }
}

pub fn read_percepts(wire: &pb::Percepts, thought: &mut Thought) -> Checked<()> {
    (thought.moment, thought.percepts) = (Mirror::read(&wire.moment)?, Mirror::read(&wire.bots)?);
    thought.traced_bot.clone_from(&wire.traced_bot);
    read_overlay(&wire.overlay, &mut thought.overlay)
}

pub fn write_decisions(thought: &Thought) -> pb::Decisions {
    pb::Decisions { bots: thought.decisions.write(), lacked_geometry: thought.lacked_geometry }
}

pub fn read_decisions(wire: &pb::Decisions, thought: &mut Thought) -> Checked<()> {
    if wire.bots.len() != thought.percepts.len() {
        return Err(invalid!(
            "brain gave {} decisions for {} bots",
            wire.bots.len(),
            thought.percepts.len()
        ));
    }
    thought.lacked_geometry = wire.lacked_geometry;
    thought.decisions = Vec::<Decision>::read(&wire.bots)?;
    Ok(())
}

pub fn write_keepsakes(keepsakes: &model::Keepsakes) -> pb::Keepsakes {
    keepsakes.write()
}

pub fn read_keepsakes(wire: &pb::Keepsakes) -> Checked<model::Keepsakes> {
    Mirror::read(wire)
}
