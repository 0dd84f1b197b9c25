//! The bodies, with each bot's weapons, profile, abilities and order.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use hindbrain_model::{
    Ability, AbilityTarget, BotSpec, Entity, EntityId, OwnBody, Profile, Task, Walker,
};
use hindbrain_recording::WorldState;
use hindbrain_sdk::pb;
use hindbrain_wire::{built_in_profiles, resolve_profile};
use serde_json::Value;

use super::{
    file::{File, block, inline, list, number, point, text},
    weapons::counterpart,
};

/// Quoted, by id. A scenario's have to differ, and a game's need not.
type Names = BTreeMap<EntityId, String>;

pub fn team_name(world: &WorldState, body: &Entity) -> String {
    let is_alone = world.declared.rules().free_for_all;
    format!("team {}", if is_alone { body.id } else { body.team.into() })
}

fn unique(taken: &mut BTreeSet<String>, wanted: &str, id: u64) -> String {
    let mut name = wanted.to_owned();
    while name.is_empty() || !taken.insert(name.clone()) {
        name = format!("{name} {id}").trim().to_owned();
    }
    text(&name)
}

pub fn write(file: &mut File, world: &WorldState, bodies: &[&Entity]) {
    let (rules, mut taken) = (world.declared.rules(), BTreeSet::new());
    let name = |body: &&Entity| {
        (body.id, unique(&mut taken, world.names.get(&body.id).map_or("", |it| it), body.id))
    };
    let names: Names = bodies.iter().map(name).collect();
    for (&(one, other), relation) in rules.relations.iter().filter(|_| !rules.free_for_all) {
        let member =
            |team| Some(text(&team_name(world, bodies.iter().find(|it| it.team == team)?)));
        if let Some(teams) = member(one).zip(member(other)) {
            file.table("[[relation]]");
            file.key("teams", list(<[_; 2]>::from(teams)));
            file.key("relation", text(&relation.name()));
        }
    }
    let (mut abilities, mut taken) = (Names::new(), BTreeSet::new());
    for (&id, ability) in &rules.abilities {
        let name = unique(&mut taken, rules.actions.get(&id).map_or("", |it| &it.name), id.into());
        write_ability(file, &name, ability);
        abilities.insert(id.into(), name);
    }
    for body in bodies {
        file.table("[[actor]]");
        file.given("name", names.get(&body.id));
        let me = world.tick.bots.iter().find(|me| me.id == body.id);
        write_body(file, world, body, me);
        let Some((me, bot)) = me.zip(world.declared.bot(body.id)) else {
            file.note("Players stand still, with full health.");
            continue;
        };
        write_weapons(file, world, me);
        write_profile(file, bot);
        let own = bot.abilities.iter().filter_map(|&id| abilities.get(&id.into()).cloned());
        file.given("abilities", (!bot.abilities.is_empty()).then(|| list(own)));
        write_order(file, bot, &names, me.shape.feet);
        let wake_radius = bot.order.dormant.filter(|_| world.asleep.contains(&body.id));
        file.flag("dormant", wake_radius.is_some());
        file.given("wake_radius", wake_radius.map(number));
    }
}

fn write_body(file: &mut File, world: &WorldState, body: &Entity, me: Option<&OwnBody>) {
    let (kind, usual) = (world.declared.rules().body(body.kind), Walker::default());
    let walker = kind.filter(|_| me.is_some()).map_or_else(
        || Walker { radius: body.shape.radius, height: body.shape.height, ..usual },
        |kind| kind.walker,
    );
    let eye = body.shape.feet + Vec3::Y * (0.9 * walker.height);
    file.key("team", text(&team_name(world, body)));
    file.key("at", point(body.shape.feet));
    let view = world.views.get(&body.id);
    file.given("look_at", view.map(|view| point(eye + 10.0 * view.direction())));
    for (key, own, usual) in [
        ("radius", walker.radius, usual.radius),
        ("height", walker.height, usual.height),
        ("run_speed", walker.run_speed, usual.run_speed),
        ("step_height", walker.step_height, usual.step_height),
        ("jump_height", walker.jump_height, usual.jump_height),
        ("double_jump_height", walker.double_jump_height, usual.double_jump_height),
    ] {
        file.given(key, ((own - usual).abs() > 1e-3).then(|| number(own)));
    }
    let has_stances = kind.is_some_and(|it| it.sprint_speed.or(it.walker.crouch_height).is_some());
    file.flag("stances", has_stances);
    file.given("health", me.map(|me| number(me.health.clamp(1.0, 1e9))));
    file.given("armour", me.filter(|me| me.armour > 0.0).map(|me| number(me.armour.min(1e9))));
    if let Some(traits) = world.tick.traits_of(body.id) {
        file.flag("untargetable", traits.untargetable);
        file.given("threat", (traits.threat != 1.0).then(|| number(traits.threat)));
        file.given("visibility", (traits.visibility != 1.0).then(|| number(traits.visibility)));
        file.given("max_attackers", traits.max_attackers.filter(|&most| most > 0));
        file.given("aim_point", traits.aim_point.map(point));
    }
}

fn write_weapons(file: &mut File, world: &WorldState, me: &OwnBody) {
    let mut carried = me.weapons.to_vec();
    carried.sort_by_key(|it| Some(it.weapon) != me.in_hand);
    let (mut names, mut ammo, mut magazines) = (Vec::new(), Vec::new(), Vec::new());
    for own in carried {
        let weapon = counterpart(file, world.declared.rules(), own.weapon);
        let Some(weapon) = weapon.filter(|it| !names.contains(&it.name())) else { continue };
        let loaded = own.magazine.zip(weapon.magazine_size()).map(|(shots, size)| shots.min(size));
        let spare = own.ammo.map(|shots| shots.saturating_sub(loaded.unwrap_or(0)));
        names.push(weapon.name());
        ammo.extend(spare.map(|shots| (weapon.name(), Some(shots.to_string()))));
        magazines.extend(loaded.map(|shots| (weapon.name(), Some(shots.to_string()))));
    }
    file.key("weapons", list(names.into_iter().map(text)));
    file.given("ammo", (!ammo.is_empty()).then(|| inline(ammo)));
    file.given("magazine", (!magazines.is_empty()).then(|| inline(magazines)));
}

/// The built-in profile that is most like the bot's, and the settings that differ from that.
fn write_profile(file: &mut File, bot: &BotSpec) {
    let compare = |base: String| {
        let built_in = resolve_profile(&pb::Profile { base: base.clone(), ..Default::default() });
        Some((base, differences(&bot.profile, &built_in.ok()?)))
    };
    let nearest = built_in_profiles().into_iter().filter_map(compare).min_by_key(|it| it.1.len());
    let Some((base, changes)) = nearest else { return };
    file.key("profile", text(&base));
    changes.into_iter().for_each(|(key, value)| file.key(&format!("tuning.{key}"), value));
    file.given("squad", (bot.squad != 0).then_some(bot.squad));
    if !bot.mind.is_empty() {
        file.note("The stock mind stands in for custom ones.");
    }
}

fn differences(own: &Profile, base: &Profile) -> Vec<(String, String)> {
    let settings = |profile: &Profile| {
        let tables =
            [("", serde_json::json!(profile)), ("tuning.", serde_json::json!(profile.tuning))];
        let rows = tables.iter().flat_map(|(prefix, table)| {
            table.as_object().into_iter().flatten().filter_map(move |(key, value)| {
                let value = match value {
                    Value::Bool(flag) => flag.to_string(),
                    _ => format!("{:?}", value.as_f64()? as f32),
                };
                Some((format!("{prefix}{key}"), value))
            })
        });
        rows.collect::<BTreeMap<_, _>>()
    };
    let base = settings(base);
    settings(own).into_iter().filter(|(key, value)| base.get(key) != Some(value)).collect()
}

fn write_order(file: &mut File, bot: &BotSpec, names: &Names, feet: Vec3) {
    let order = &bot.order;
    let other = |id: EntityId| names.get(&id).filter(|_| id != bot.id).cloned();
    let details = match &order.task {
        Task::Idle | Task::Hold | Task::Roam => None,
        Task::Patrol(points) => Some(list(points.iter().copied().map(point))),
        Task::GoTo(place) => Some(point(*place)),
        Task::Follow(leader) => other(*leader),
        Task::Defend(ground) => Some(inline([
            ("centre", Some(point(ground.centre))),
            ("radius", Some(number(ground.radius))),
            ("height", ground.height.map(|height| number(height.max(0.5)))),
        ])),
        Task::Interact(job) => Some(inline([
            ("point", Some(point(job.point))),
            ("seconds", Some(number(job.seconds))),
            ("reach", job.reach.map(|reach| number(reach.clamp(0.5, 500.0)))),
            ("restarts", job.restarts.then(|| true.to_string())),
            ("entity", job.entity.and_then(other)),
        ])),
        Task::Attack { entity, last_known } => other(*entity)
            .map(|name| inline([("entity", Some(name)), ("last_known", last_known.map(point))])),
    };
    if matches!(order.task, Task::Interact(job) if job.action.is_some()) {
        file.note("An `interact` ends in no action of the game's, unless you give it one.");
    }
    let kind = order.task.state().name();
    match (&order.task, details) {
        (_, Some(details)) => file.key("order", inline([(kind.as_str(), Some(details))])),
        (Task::Follow(_), None) => file.key("order", text("idle")),
        (Task::Attack { .. }, None) => file.key("order", text("roam")),
        (_, None) => file.key("order", text(&kind)),
    }
    file.key("engagement", text(&order.engagement.name()));
    file.given("leash", order.leash.map(|leash| number(leash.min(10_000.0))));
    file.given("bounds", order.bounds.map(block));
    let facing = order.facing.map(|yaw| hindbrain_model::View::level(yaw).direction());
    // Far off, so that it is the same way from wherever the order takes the bot.
    file.given("facing", facing.map(|way| point(feet + 1000.0 * way)));
    file.given(
        "arrival_radius",
        (order.arrival_radius != 0.5).then(|| number(order.arrival_radius)),
    );
}

fn write_ability(file: &mut File, name: &str, ability: &Ability) {
    file.note("Abilities have no effect until you give them one, such as `damage` or `heal`.");
    file.table("[[ability]]");
    file.key("name", name);
    let is_own = ability.target == AbilityTarget::Itself;
    file.key("target", text(&if is_own { "self".to_owned() } else { ability.target.name() }));
    let length = |metres: f32| (metres > 0.0).then(|| number(metres.min(10_000.0)));
    file.given("range", length(ability.range));
    file.given("area", length(ability.area));
    file.key("wind_up_s", number(ability.wind_up_s));
    file.key("duration_s", number(ability.duration_s));
    file.key("cooldown_s", number(ability.cooldown_s));
    file.given("charges", ability.charges);
    file.key("needs_line", ability.needs_line);
    file.flag("roots", ability.roots);
    let when = &ability.when;
    let count = |count: u32, usual: u32| (count != usual).then(|| count.to_string());
    let phases = || list(when.phases.iter().map(u32::to_string));
    let conditions = [
        ("health_below", when.health_below.map(number)),
        ("target_health_below", when.target_health_below.map(number)),
        ("target_down", when.target_down.then(|| true.to_string())),
        ("enemies_at_least", count(when.enemies_at_least, 0)),
        ("allies_at_least", count(when.allies_at_least, 0)),
        ("allies_at_most", count(when.allies_at_most, u32::MAX)),
        ("min_distance", length(when.min_distance)),
        ("max_distance", length(when.max_distance)),
        ("phases", (!when.phases.is_empty()).then(phases)),
        ("under_fire", when.under_fire.then(|| true.to_string())),
    ];
    file.key("when", inline(conditions));
}
