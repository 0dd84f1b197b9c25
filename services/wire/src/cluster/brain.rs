//! Percepts on their way to brain, and decisions on their way back.

use hindbrain_model::{self as model, Decision, Deed, TickBatch};
use hindbrain_proto::cluster::v1 as pb;

use super::{Mirror, OverlayStream, mirror_structs};
use crate::invalid::{Checked, invalid};

mirror_structs! {
    Moment { number, time, round, delay }
    Percept { me, blind, contacts, gone, sounds, hurts, hits, items, leader_fired, traits, attack_token, flank, suspicion, was_woken, give_way, squad, bulletins, brief }
    Traits { id, untargetable, threat, visibility, max_attackers, aim_point, move_order, is_down }
    Flank { bearing, company }
    Outcome { deed, attempt, refused }
    Attempt { action, target, place }
    Capsule { feet, radius, height }
    View { yaw, elevation }
    OwnBody {
        id, life, teleports, kind, team, shape, velocity, view, eye, muzzle, health, armour, airborne, top_speed,
        can_turn, can_fire, weapons, in_hand, ready_in, charged,
        reloading, heat, spread, recoil, outcomes, riding, swimming, submerged, air_s, move_order, phase,
    }
    Carried { weapon, ammo, magazine }
    Contact { id, life, teleports, kind, sort, team, relation, shape, velocity, sense, exposed }
    Heard { class, position, clear_line, towards_me, source }
    Hurt { amount, direction }
    Hit { victim, amount }
    ItemSighting { spot, present }
    Decision { intent, attention, notices, report }
    Intent {
        velocity, corners, link, view, aim_point, trigger, weapon, target, press, jump, state, reason, withheld_shot,
        ignored_sound, order_status, stance, sights, reload, use_press, using,
        game_action, order_progress, state_name, reason_name, withheld_shot_name, ability,
    }
    LinkTaken { id, kind, to }
    Attention { target, turning_to, radar, item_spot, callout, wants_token, closes_in, passing, bulletin, warning }
    Notice { kind, text, place }
    Snapshots { last, bots }
    Snapshot { bot, life, panics, mind }
}

impl Mirror<i64> for Deed {
    fn write(&self) -> i64 {
        match *self {
            Self::Reload => -1,
            Self::Use => -2,
            Self::Game(id) => id.into(),
        }
    }

    fn read(wire: &i64) -> Checked<Self> {
        Ok(match *wire {
            -1 => Self::Reload,
            -2 => Self::Use,
            id => Self::Game(id as u32),
        })
    }
}

pub fn write_percepts(
    overlays: &mut OverlayStream,
    batch: &TickBatch,
    traceparent: String,
) -> pb::Percepts {
    pb::Percepts {
        moment: batch.moment.write(),
        overlay: overlays.write(&batch.overlay),
        bots: batch.percepts.write(),
        traceparent,
        traced_bot: batch.traced_bot.clone(),
    }
}

pub fn read_percepts(
    wire: &pb::Percepts,
    overlays: &mut OverlayStream,
    batch: &mut TickBatch,
) -> Checked<()> {
    (batch.moment, batch.percepts) = (Mirror::read(&wire.moment)?, Mirror::read(&wire.bots)?);
    batch.traced_bot.clone_from(&wire.traced_bot);
    overlays.read(&wire.overlay)?;
    batch.overlay = overlays.overlay().clone();
    Ok(())
}

pub fn write_decisions(batch: &TickBatch) -> pb::Decisions {
    pb::Decisions { bots: batch.decisions.write(), lacked_geometry: batch.lacked_geometry }
}

pub fn read_decisions(wire: &pb::Decisions, batch: &mut TickBatch) -> Checked<()> {
    if wire.bots.len() != batch.percepts.len() {
        return Err(invalid!(
            "brain gave {} decisions for {} bots",
            wire.bots.len(),
            batch.percepts.len()
        ));
    }
    batch.lacked_geometry = wire.lacked_geometry;
    batch.decisions = Vec::<Decision>::read(&wire.bots)?;
    Ok(())
}

pub fn write_snapshots(snapshots: &model::Snapshots) -> pb::Snapshots {
    snapshots.write()
}

pub fn read_snapshots(wire: &pb::Snapshots) -> Checked<model::Snapshots> {
    Mirror::read(wire)
}
