//! The actors of a scenario, checked against each other.

use std::sync::Arc;

use glam::Vec3;
use hindbrain_arena::{
    ActorId, ActorSpec, BotSpec, Carried, GameAction, Presence, Refusals, Stance, View, Weapon,
};
use hindbrain_files::is_respelling;
use toml::Spanned;

use crate::{
    Error,
    file::actor::{ActorEntry, RefuseEntry, Step, TaskEntry},
    profile::Profiles,
    source::Source,
    values::Place,
};

const MOST_ACTORS: usize = 256;
const MOST_PATROL_POINTS: usize = 256;

/// One actor. Its script is in order of time, and its profiles are named as the service knows them.
#[derive(Debug)]
pub(crate) struct Role {
    pub spec: ActorSpec,
    pub entry: ActorEntry,
    /// It is away until someone uses this ability.
    pub summons: Option<u32>,
}

impl Role {
    pub fn name(&self) -> &Arc<str> {
        self.entry.name.get_ref()
    }
}

/// The actor whose id is `n` is at `n - 1`. A team's or an action's number is its index.
#[derive(Debug, Default)]
pub(crate) struct Cast {
    pub roles: Vec<Role>,
    teams: Vec<String>,
    pub actions: Vec<GameAction>,
}

impl Cast {
    pub fn new(
        entries: Vec<Spanned<ActorEntry>>,
        actions: Vec<GameAction>,
        profiles: &mut Profiles,
        run_speed: f32,
        source: &Source,
    ) -> Result<Self, Error> {
        if let Some(extra) = entries.get(MOST_ACTORS) {
            return Err(source.fault(extra.span(), format!("the limit is {MOST_ACTORS} actors")));
        }
        let mut cast = Self { actions, ..Self::default() };
        for entry in entries {
            cast.add(entry.into_inner(), profiles, source)?;
        }
        for role in &cast.roles {
            if let Some(order) = &role.entry.order {
                (cast.check_task(role, order.get_ref()))
                    .map_err(|cause| source.fault(order.span(), cause))?;
            }
            let mut piloted = role.entry.piloted;
            for step in &role.entry.script {
                piloted = step.get_ref().piloted.unwrap_or(piloted);
                (cast.check_step(role, step.get_ref(), piloted, run_speed))
                    .map_err(|cause| source.fault(step.span(), cause))?;
            }
        }
        Ok(cast)
    }

    pub fn find(&self, name: &str) -> Result<&Role, String> {
        self.roles.iter().find(|role| **role.name() == *name).ok_or_else(|| {
            let names: Vec<&str> = self.roles.iter().map(|role| &**role.name()).collect();
            format!("no actor is named {name:?}; there are {names:?}")
        })
    }

    pub fn name_of(&self, id: ActorId) -> Option<Arc<str>> {
        self.roles.get(usize::try_from(id.checked_sub(1)?).ok()?).map(Role::name).cloned()
    }

    pub fn team(&self, name: &str) -> Result<u32, String> {
        let number = self.teams.iter().position(|team| team == name);
        number.map(|number| number as u32).ok_or_else(|| format!("no actor is in team {name:?}"))
    }

    pub fn action(&self, name: &str) -> Result<u32, String> {
        let id = self.actions.iter().position(|action| action.name == name);
        id.map(|id| id as u32)
            .ok_or_else(|| format!("no [[action]] or [[ability]] is named {name:?}"))
    }

    pub fn ability(&self, name: &str) -> Result<u32, String> {
        let id = self.actions.iter().position(|it| it.name == name && it.ability.is_some());
        id.map(|id| id as u32).ok_or_else(|| format!("no [[ability]] is named {name:?}"))
    }

    fn add(
        &mut self,
        mut entry: ActorEntry,
        profiles: &mut Profiles,
        source: &Source,
    ) -> Result<(), Error> {
        let name = entry.name.get_ref().to_string();
        let refuse = |cause: String| Err(source.fault(entry.name.span(), cause));
        if name.is_empty() {
            return refuse("an actor's name may not be empty".to_owned());
        }
        if self.find(&name).is_ok() {
            return refuse(format!("there are two actors named {name:?}"));
        }
        if let (None, Some(key)) = (&entry.profile, entry.key_for_bots()) {
            return refuse(format!("{name:?} has `{key}`, which is for bots; give it a `profile`"));
        }
        // They would be enemies.
        if let Some(known) = self.teams.iter().find(|known| is_respelling(known, &entry.team)) {
            return refuse(format!(
                "{name:?} is in team {:?}, and another actor in {known:?}; spell them alike, or rename one",
                entry.team
            ));
        }
        let team = self.team(&entry.team).unwrap_or_else(|_| {
            self.teams.push(entry.team.clone());
            self.teams.len() as u32 - 1
        });
        for step in &mut entry.script {
            if let Some(profile) = &mut step.get_mut().profile {
                *profile.get_mut() = profiles.resolve(profile, source)?;
            }
        }
        entry.script.sort_by(|a, b| a.get_ref().t.0.total_cmp(&b.get_ref().t.0));

        let mut abilities = Vec::new();
        if let Some(names) = &entry.abilities {
            let ids = names.get_ref().iter().map(|name| self.ability(name));
            abilities =
                ids.collect::<Result<_, _>>().map_err(|it| source.fault(names.span(), it))?;
        }
        let summons = entry.summoned_by.as_ref().map(|name| {
            self.ability(name.get_ref()).map_err(|cause| source.fault(name.span(), cause))
        });
        let summons = summons.transpose()?;
        let standard = ActorSpec::default();
        let RefuseEntry { reloads, uses, actions } = entry.refuse.unwrap_or_default();
        let spec = ActorSpec {
            id: self.roles.len() as ActorId + 1,
            name,
            team,
            bot: bot_spec(&entry, profiles, source)?,
            feet: entry.at.0,
            view: View::along(Vec3::Z),
            radius: entry.radius.map(|radius| radius.0),
            height: entry.height.map(|height| height.0),
            run_speed: entry.run_speed.map(|speed| speed.0),
            step_height: entry.step_height.map(|rise| rise.0),
            jump_height: entry.jump_height.map(|rise| rise.0),
            double_jump_height: entry.double_jump_height.map(|rise| rise.0),
            health: entry.health.map_or(standard.health, |health| health.0),
            armour: entry.armour.map_or(standard.armour, |armour| armour.0),
            weapons: carried(&entry, source)?,
            floating: entry.floating,
            stuck_weapon: entry.stuck_weapon,
            stances: entry.stances,
            presence: Presence {
                untargetable: entry.untargetable,
                threat: entry.threat.map(|threat| threat.0),
                visibility: entry.visibility.map(|visibility| visibility.0),
                max_attackers: entry.max_attackers.map(u32::from),
                aim_point: entry.aim_point.map(|point| point.0),
            },
            refusals: Refusals { reloads, uses, actions },
            abilities,
            phases: entry.phases.iter().map(|share| share.0).collect(),
            revivable_s: entry.revivable_s.map_or(0.0, |time| time.0),
        };
        self.roles.push(Role { spec, entry, summons });
        Ok(())
    }

    fn check_task(&self, role: &Role, task: &TaskEntry) -> Result<(), String> {
        match task {
            TaskEntry::Patrol(points) if !(1..=MOST_PATROL_POINTS).contains(&points.len()) => {
                Err(format!("a patrol has from 1 to {MOST_PATROL_POINTS} points"))
            }
            TaskEntry::Follow(other) | TaskEntry::Attack { entity: other, .. } => {
                self.check_other(role, other)
            }
            TaskEntry::Interact { action, entity, .. } => {
                action.iter().try_for_each(|action| self.action(action).map(drop))?;
                entity.iter().try_for_each(|other| self.check_other(role, other))
            }
            _ => Ok(()),
        }
    }

    fn check_other(&self, role: &Role, name: &str) -> Result<(), String> {
        if self.find(name)?.spec.id == role.spec.id {
            return Err(format!("{name:?} names itself here; name another actor"));
        }
        Ok(())
    }

    fn check_step(
        &self,
        role: &Role,
        step: &Step,
        piloted: bool,
        standard_speed: f32,
    ) -> Result<(), String> {
        match (&role.spec.bot, step.key_for_bots(), step.key_for_puppets()) {
            (None, Some(key), _) => return Err(format!("`{key}` is for an actor with a profile")),
            (Some(_), _, Some(key)) if !piloted => {
                return Err(format!("`{key}` is for an actor without a profile, or a piloted one"));
            }
            _ => {}
        }
        let run_speed = role.spec.run_speed.unwrap_or(standard_speed);
        let fires = step.shoot_at.is_some() || step.fire_for.is_some();
        let faults = [
            (step.t.0 < role.entry.joins_at.map_or(0.0, |at| at.0), "it comes before `joins_at`"),
            (fires && role.spec.weapons.is_empty(), "it fires, but the actor has no weapon"),
            (step.look_at.is_some() && step.shoot_at.is_some(), "it both looks and shoots"),
            (
                step.walk_to.is_none() && (step.quiet || step.speed.is_some()),
                "`quiet` and `speed` go with `walk_to`",
            ),
            (
                step.speed.is_some_and(|speed| speed.0 > run_speed),
                "its `speed` is above the actor's `run_speed`",
            ),
            (
                step.order.is_none() && (step.dormant || step.engagement.is_some()),
                "`dormant` and `engagement` go with `order`",
            ),
            (
                step.stance.is_some_and(|it| it != Stance::Stand) && !role.spec.stances,
                "the actor needs `stances = true`",
            ),
        ];
        if let Some((_, fault)) = faults.into_iter().find(|&(found, _)| found) {
            return Err(format!("the step at {} s is wrong: {fault}", step.t.0));
        }
        let mut named = step.look_at.iter().chain(&step.shoot_at).filter_map(Place::name);
        named.try_for_each(|name| self.check_other(role, name))?;
        step.command
            .iter()
            .try_for_each(|it| it.build(self, 1.0, |_| Default::default()).map(drop))?;
        let mut asked_of = step.query.iter().flat_map(|it| it.places()).filter_map(Place::name);
        asked_of.try_for_each(|name| self.find(name).map(drop))?;
        if let Some(reveal) = &step.reveal {
            reveal.team.iter().try_for_each(|team| self.team(team).map(drop))?;
            if let Some(name) = &reveal.bot
                && self.find(name)?.spec.bot.is_none()
            {
                return Err(format!("only a bot can be told, and {name:?} has no profile"));
            }
        }
        step.order.iter().try_for_each(|task| self.check_task(role, task))
    }
}

fn bot_spec(
    entry: &ActorEntry,
    profiles: &mut Profiles,
    source: &Source,
) -> Result<Option<BotSpec>, Error> {
    let Some(given) = &entry.profile else { return Ok(None) };
    let mut profile = profiles.resolve(given, source)?;
    if entry.tuning.is_some() || entry.reaction_s.is_some() {
        let mut tuned = entry.tuning.clone().map(Spanned::into_inner).unwrap_or_default();
        let span = entry.tuning.as_ref().map_or(given.span(), Spanned::span);
        if !(tuned.name.is_empty() && tuned.base.is_empty()) {
            return Err(source.fault(span, "`tuning` takes no `name` or `base`; use `profile`"));
        }
        if let Some(reaction) = &entry.reaction_s {
            let seconds = *reaction.get_ref();
            if !(0.0..=5.0).contains(&seconds) {
                let cause = format!("reaction_s must be from 0 to 5, not {seconds}");
                return Err(source.fault(reaction.span(), cause));
            }
            if tuned.reaction_s.replace(seconds).is_some() {
                return Err(source.fault(reaction.span(), "`reaction_s` is in `tuning` too"));
            }
        }
        tuned.name = format!("{}_tuned", entry.name.get_ref());
        tuned.base = std::mem::replace(&mut profile, tuned.name.clone());
        profiles.add(tuned).map_err(|cause| source.fault(span, cause))?;
    }
    Ok(Some(BotSpec {
        profile,
        mind: entry.mind.clone().unwrap_or_default(),
        squad: entry.squad.unwrap_or(0),
    }))
}

fn carried(entry: &ActorEntry, source: &Source) -> Result<Vec<Carried>, Error> {
    let mut carried = Vec::new();
    match &entry.weapons {
        None => carried.push(Carried::from(Weapon::LaserRifle)),
        Some(weapons) => {
            for &weapon in weapons.get_ref() {
                if carried.contains(&weapon.into()) {
                    let cause = format!("{} is listed twice", weapon.name());
                    return Err(source.fault(weapons.span(), cause));
                }
                carried.push(weapon.into());
            }
        }
    }
    if let Some(magazine) = &entry.magazine {
        for (&weapon, &shots) in magazine.get_ref() {
            load(&mut carried, weapon, shots)
                .map_err(|cause| source.fault(magazine.span(), cause))?;
        }
    }
    let Some(ammo) = &entry.ammo else { return Ok(carried) };
    for (&weapon, &shots) in ammo.get_ref() {
        let slot = carried.iter_mut().find(|slot| slot.weapon == weapon).ok_or_else(|| {
            source.fault(ammo.span(), format!("{} has ammo but is not in `weapons`", weapon.name()))
        })?;
        slot.ammo = Some(shots);
    }
    Ok(carried)
}

fn load(carried: &mut [Carried], weapon: Weapon, shots: u32) -> Result<(), String> {
    let (name, slot) = (weapon.name(), carried.iter_mut().find(|slot| slot.weapon == weapon));
    match (slot, weapon.magazine_size()) {
        (None, _) => Err(format!("{name} is not in `weapons`")),
        (_, None) => Err(format!("{name} has no magazine")),
        (_, Some(size)) if shots > size => Err(format!("{name} holds at most {size} shots")),
        (Some(slot), _) => {
            slot.magazine = Some(shots);
            Ok(())
        }
    }
}
