//! What a recording keeps of each bot's tick, beside its intent.

use glam::Vec3;
use hindbrain_model::{Candidate, Decision, Heard, Insight, Look, Parts, Percept, Tick, TickBatch};
use hindbrain_proto::{recording::v1 as pb, v1};

use crate::Declared;

/// `looks` are the tick's, each with the parts that it found exposed.
pub fn write_minds(
    declared: &Declared,
    tick: &Tick,
    batch: &TickBatch,
    looks: impl Iterator<Item = (Look, Parts)>,
) -> Vec<pb::Mind> {
    let bots = batch.percepts.iter().zip(&batch.decisions);
    let mut minds: Vec<_> =
        bots.map(|(percept, decision)| write_mind(declared, percept, decision)).collect();
    for (look, _) in looks.filter(|(_, exposed)| !exposed.any()) {
        if let Some(mind) = minds.get_mut(usize::from(look.viewer)).filter(|mind| !mind.blind) {
            mind.hidden.extend(tick.entities.get(usize::from(look.body)).map(|entity| entity.id));
        }
    }
    for mind in &mut minds {
        mind.hidden.sort_unstable();
        mind.hidden.dedup();
        // Radar and reveals find what the level hides.
        mind.hidden.retain(|id| mind.contacts.binary_search(id).is_err());
    }
    minds
}

fn point(point: Vec3) -> v1::Vec3 {
    point.to_array().into()
}

fn write_mind(declared: &Declared, percept: &Percept, decision: &Decision) -> pb::Mind {
    let profile = declared.bot(percept.me.id).map(|bot| &bot.profile);
    let contacts = || percept.contacts.iter();
    let item_spots = |present: bool| {
        percept.items.iter().filter(|seen| seen.present == present).map(|seen| seen.spot).collect()
    };
    let heard = |sound: &Heard| pb::Heard {
        noise: sound.class as i32,
        position: Some(point(sound.position)),
        clear_line: sound.clear_line,
        towards_me: sound.towards_me,
        source: sound.source.map(|source| source.id),
    };
    let none = Insight::default();
    let insight = decision.report.insight.as_deref().unwrap_or(&none);
    pb::Mind {
        field_of_view_deg: profile.map_or(0.0, |profile| profile.field_of_view_deg),
        sight_range_m: profile.map_or(0.0, |profile| profile.sight_range_m),
        blind: percept.blind,
        contacts: contacts().map(|contact| contact.id).collect(),
        senses: contacts().map(|contact| contact.sense as i32).collect(),
        relations: contacts().map(|contact| contact.relation as i32).collect(),
        exposed: contacts().map(|contact| contact.exposed.0).collect(),
        hidden: Vec::new(),
        gone: percept.gone.clone(),
        sounds: percept.sounds.iter().map(heard).collect(),
        hurts: (percept.hurts.iter())
            .map(|hurt| pb::Hurt { amount: hurt.amount, direction: hurt.direction.map(point) })
            .collect(),
        hits: (percept.hits.iter())
            .map(|hit| pb::Hit { victim: hit.victim, amount: hit.amount })
            .collect(),
        full_item_spots: item_spots(true),
        empty_item_spots: item_spots(false),
        leader_fired: percept.leader_fired,
        was_woken: percept.was_woken,
        attack_token: percept.attack_token,
        flank: percept.flank.map(|flank| flank.bearing),
        route: decision.intent.corners.iter().copied().map(point).collect(),
        item_spot: decision.attention.item_spot,
        callout: decision.attention.callout.map(point),
        plan: Some(pb::Plan {
            actions: insight.stack.iter().map(|name| name.to_string()).collect(),
            squad: percept.squad.clone(),
            point_man: insight.point_man,
            claim: insight.claim.map(point),
            leash_anchor: insight.leash.map(|(anchor, _)| point(anchor)),
            leash_m: insight.leash.map_or(0.0, |(_, length)| length),
        }),
        belief: Some(write_belief(&insight.belief)),
        candidates: insight.candidates.iter().map(write_candidate).collect(),
        obstruction: insight.obstruction.map(point),
        aims_at_place: insight.aims_at_place,
    }
}

fn decimetres(point: Vec3) -> [i32; 3] {
    (point * 10.0).round().as_ivec3().to_array()
}

fn write_belief(places: &[(Vec3, f32)]) -> pb::Belief {
    let most = places.iter().map(|&(_, weight)| weight).fold(f32::MIN_POSITIVE, f32::max);
    pb::Belief {
        places: places.iter().flat_map(|&(place, _)| decimetres(place)).collect(),
        weights: places.iter().map(|&(_, weight)| (255.0 * (weight / most)).ceil() as u8).collect(),
    }
}

fn write_candidate(candidate: &Candidate) -> pb::Candidate {
    pb::Candidate {
        place: decimetres(candidate.at).into(),
        parts: candidate.parts.iter().map(|part| (100.0 * part).round() as i32).collect(),
        ruled_out: candidate.is_ruled_out,
        is_here: candidate.is_here,
    }
}

#[cfg(test)]
mod tests {
    use hindbrain_model::{Sense, SoundClass};

    use super::*;

    #[test]
    fn the_model_and_the_recording_give_each_code_the_same_name() {
        for &sense in Sense::ALL {
            assert_eq!(
                format!("{:?}", pb::Sense::try_from(sense as i32).unwrap()),
                format!("{sense:?}")
            );
        }
        for &class in SoundClass::ALL {
            assert_eq!(
                format!("{:?}", pb::Noise::try_from(class as i32).unwrap()),
                format!("{class:?}")
            );
        }
    }
}
