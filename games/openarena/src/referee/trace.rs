//! Writing every player's every frame as JSON Lines.

use std::{
    fs::File,
    io::{BufWriter, Write},
    path::Path,
};

use glam::Vec3;
use hindbrain_sdk::pb;
use serde_json::{Value, json};

use super::view::{View, in_metres};
use crate::{
    engine::records::Player,
    game::{
        catalogue::{cause_name, sounds::Noise, team_name, weapons, word},
        world::Event,
    },
};

pub struct Trace(BufWriter<File>);

impl Trace {
    pub fn create(path: &Path) -> Result<Self, String> {
        let file = File::create(path)
            .map_err(|fault| format!("cannot write {}: {fault}", path.display()))?;
        Ok(Self(BufWriter::new(file)))
    }

    pub fn write(&mut self, view: &View, is_last: bool) -> Result<(), String> {
        let world = &view.session.world;
        let players =
            (0..view.names.len()).filter_map(|slot| Some(player(view, slot, world.player(slot)?)));
        players
            .chain(world.events.iter().filter_map(|event| kill(view, event)))
            .try_for_each(|line| writeln!(self.0, "{line}"))
            .and_then(|()| if is_last { self.0.flush() } else { Ok(()) })
            .map_err(|fault| format!("cannot write the trace: {fault}"))
    }
}

fn player(view: &View, slot: usize, player: &Player) -> Value {
    let mut line = json!({
        "t": view.t,
        "name": view.name(slot),
        "team": team_name(player.team),
        "ours": view.plan.is_ours(slot),
        "position": in_metres(player.feet()),
        "velocity": in_metres(player.velocity),
        "airborne": player.airborne,
        "health": player.health,
        "armour": player.armour,
        "weapon": weapons::name(player.weapon),
        "fired": view.session.world.events.contains(&Event::Noise { slot, noise: Noise::Shot }),
    });
    if let Some(team) = player.flag {
        line["flag"] = json!(team_name(team));
    }
    if let Some(duty) = view.session.duty(slot) {
        line["duty"] = json!(duty.name());
    }
    if let Some(intent) = view.session.intent(slot) {
        let (status, movement) =
            (intent.status.unwrap_or_default(), intent.r#move.clone().unwrap_or_default());
        let vector = |vector: Option<pb::Vec3>| Vec3::from_array(vector.unwrap_or_default().into());
        let reason = |reason: pb::Reason| {
            json!(
                (reason != pb::Reason::Unspecified).then(|| word(reason.as_str_name(), "REASON_"))
            )
        };
        line["state"] = json!(word(status.state().as_str_name(), "STATE_"));
        line["reason"] = reason(status.reason());
        line["withheld"] = reason(status.withheld_shot());
        line["target"] =
            json!(intent.fire.and_then(|fire| fire.target).map(|id| view.name(id as usize)));
        line["move"] = json!(in_metres(vector(movement.direction) * movement.speed));
        line["link"] = json!(movement.link.map(|link| json!({
            "id": link.id,
            "kind": word(link.kind().as_str_name(), "LINK_KIND_"),
            "to": in_metres(vector(link.to)),
        })));
    }
    line
}

fn kill(view: &View, event: &Event) -> Option<Value> {
    let Event::Death { victim, killer, cause } = *event else { return None };
    let place = |slot| view.session.world.player(slot).map(|player| in_metres(player.feet()));
    Some(json!({
        "t": view.t,
        "event": "kill",
        "killer": view.name(killer),
        "victim": view.name(victim),
        "cause": cause_name(cause),
        "position": place(victim),
        "killer_position": place(killer),
    }))
}
