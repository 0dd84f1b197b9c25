//! What the arena tells Hindbrain once, and again when it changes.

use glam::Vec3;
use hindbrain_level::Physics;
use hindbrain_sdk::{
    Setup,
    pb::{self, SoundClass, entity_kind::Nature},
};

use super::Arena;
use crate::{
    ActorId, ActorSpec, GameAction, Item, Stance, Weapon,
    convention::Convention,
    view::{MUZZLE_FORWARD_M, MUZZLE_RIGHT_M, MUZZLE_UP_M},
};

/// The kinds of sound, numbered as they are declared.
#[derive(Clone, Copy)]
pub(super) enum Noise {
    Shot,
    SuppressedShot,
    Footstep,
    Explosion,
    Bounce,
}

/// Each sound's name, class and range in metres.
const NOISES: [(Noise, &str, SoundClass, f32); 5] = [
    (Noise::Shot, "shot", SoundClass::Shot, 100.0),
    (Noise::SuppressedShot, "suppressed_shot", SoundClass::Shot, 5.0),
    (Noise::Footstep, "footstep", SoundClass::Body, 12.0),
    (Noise::Explosion, "explosion", SoundClass::Impact, 30.0),
    (Noise::Bounce, "bounce", SoundClass::Impact, 12.0),
];

/// Collects declarations until they are taken.
pub(super) struct Declarer {
    convention: Convention,
    pub pending: pb::Declarations,
    /// Every kind declared so far, so that equal ones share an id.
    kinds: Vec<(u32, Nature)>,
}

impl Declarer {
    pub fn new(convention: Convention, physics: &Physics, items: &[Item]) -> Self {
        let mut declarer = Self { convention, pending: Default::default(), kinds: Vec::new() };
        declarer.body_kind(physics, &ActorSpec::default());
        for weapon in Weapon::ALL {
            declarer.pending.weapons.push(weapon.declaration(physics.gravity, convention));
            if weapon.stats().visible {
                let shell = Nature::Projectile(pb::Projectile { weapon: weapon.id() });
                declarer.add_kind(weapon.shell_kind(), format!("{}_shell", weapon.name()), shell);
            }
        }
        declarer.pending.sounds.extend(NOISES.map(|(noise, name, class, range)| pb::SoundKind {
            id: noise as u32,
            name: name.to_owned(),
            class: class.into(),
            range: Some(convention.length(range)),
        }));
        for (id, item) in (0..).zip(items) {
            let kind = declarer.kind(item.gift.name(), Nature::Item(item.declaration()));
            let position = Some(convention.vector(item.position));
            declarer.pending.item_spots.push(pb::ItemSpot { id, kind, position });
        }
        declarer
    }

    pub fn body_kind(&mut self, physics: &Physics, spec: &ActorSpec) -> u32 {
        let length = |metres| self.convention.length(metres);
        let body = pb::Body {
            radius: Some(length(physics.radius)),
            height: Some(length(physics.height)),
            muzzle_right: length(MUZZLE_RIGHT_M),
            muzzle_up: length(MUZZLE_UP_M),
            muzzle_forward: length(MUZZLE_FORWARD_M),
            run_speed: Some(length(physics.run_speed)),
            acceleration: Some(length(physics.acceleration)),
            air_acceleration: Some(length(physics.air_acceleration)),
            step_height: Some(length(physics.step_height)),
            jump_height: Some(length(physics.jump_height)),
            double_jump_height: Some(length(physics.double_jump_height)).filter(|&it| it > 0.0),
            max_drop: Some(length(physics.max_drop)),
            full_health: Some(spec.full_health()),
            crouch_height: spec.stances.then(|| length(physics.height * Stance::Crouch.height())),
            sprint_speed: spec.stances.then(|| length(physics.run_speed * Stance::Sprint.speed())),
            ..Default::default()
        };
        self.kind("body", Nature::Body(body))
    }

    pub fn bot(&mut self, spec: &ActorSpec) {
        self.pending.bots.retain(|bot| bot.id != spec.id);
        self.pending.bots.extend(spec.bot.as_ref().map(|bot| pb::Bot {
            id: spec.id,
            name: spec.name.clone(),
            profile: bot.profile.clone(),
            mind: bot.mind.clone(),
            squad: bot.squad,
            abilities: spec.abilities.clone(),
        }));
    }

    /// Names an actor that is not a bot.
    pub fn name(&mut self, spec: &ActorSpec) {
        self.pending.names.push(pb::EntityName { id: spec.id, name: spec.name.clone() });
    }

    pub fn remove_bot(&mut self, id: ActorId) {
        self.pending.bots.retain(|bot| bot.id != id);
        self.pending.orders.retain(|order| order.bot != id);
        self.pending.removed_bots.push(id);
    }

    pub fn order(&mut self, order: pb::Order) {
        self.pending.orders.retain(|earlier| earlier.bot != order.bot);
        self.pending.orders.push(order);
    }

    fn kind(&mut self, name: &str, nature: Nature) -> u32 {
        if let Some((id, _)) = self.kinds.iter().find(|(_, known)| *known == nature) {
            return *id;
        }
        let id = self.kinds.last().map_or(0, |(last, _)| last + 1);
        let name = if id == 0 { name.to_owned() } else { format!("{name}_{id}") };
        self.add_kind(id, name, nature);
        id
    }

    fn add_kind(&mut self, id: u32, name: String, nature: Nature) {
        self.kinds.push((id, nature));
        self.pending.kinds.push(pb::EntityKind { id, name, nature: Some(nature) });
    }
}

impl Arena {
    /// What opens the match. Call it once: it takes everything that has been declared so far.
    pub fn setup(&mut self, lockstep: bool) -> Setup {
        let convention = self.stage.convention;
        let mut setup = Setup::new(self.stage.data.clone());
        setup.settings = pb::MatchSettings {
            name: self.name.clone(),
            space: Some(convention.space),
            gravity: Some(convention.length(self.physics.gravity)),
            tick_hz: Some(self.tick_hz),
            lockstep,
            seed: self.seed,
            ..Default::default()
        };
        setup.declarations = self.take_declarations().unwrap_or_default();
        setup
    }

    /// What has changed since the setup or the last call. Send it before the next tick.
    pub fn take_declarations(&mut self) -> Option<pb::Declarations> {
        let pending = std::mem::take(&mut self.declarer.pending);
        (pending != pb::Declarations::default()).then_some(pending)
    }

    /// Declares a profile that bots may name.
    pub fn add_profile(&mut self, profile: pb::Profile) {
        self.declarer.pending.profiles.push(profile);
    }

    /// Declares one of the game's own actions. They are numbered from 0.
    pub fn add_action(&mut self, action: GameAction) -> u32 {
        let id = self.actions.len() as u32;
        let (pending, convention) = (&mut self.declarer.pending, self.stage.convention);
        match &action.ability {
            Some(ability) => pending.abilities.push(ability.declared(id, convention)),
            None => pending.actions.push(pb::GameAction {
                id,
                name: action.name.clone(),
                range: Some(convention.length(action.range)),
                cooldown_s: Some(action.cooldown_s),
            }),
        }
        self.actions.push(action);
        id
    }

    /// What will be declared before the next tick, for commands, queries and shapes to be added to.
    pub fn pending(&mut self) -> &mut pb::Declarations {
        &mut self.declarer.pending
    }

    /// Has the next tick put a moment on the inspector's timeline.
    pub fn mark(&mut self, label: String, place: Option<Vec3>) {
        let place = place.map(|place| self.write_point(place));
        self.marks.push(pb::TimelineMark { label, place });
    }

    /// Says how two teams regard each other.
    pub fn relate(&mut self, team: u32, other_team: u32, relation: pb::Relation) {
        let relation = pb::TeamRelation { team, other_team, relation: relation.into() };
        self.declarer.pending.relations.push(relation);
    }
}
