//! Everything that a game has declared so far.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use hindbrain_model::{
    BotSpec, Changes, EntityId, ItemSpot, Nature, Piece, Relation, Requests, Rules, limits,
};
use hindbrain_proto::v1 as pb;

use crate::{
    Space,
    ability::read_ability,
    commands::read_command,
    invalid::{Checked, Within, at_most, in_range, invalid, name},
    kinds::{GRAVITY, read_action, read_kind, read_sound_kind},
    order::read_order,
    pieces,
    profiles::Profiles,
    queries::read_query,
    weapon::read_weapon,
};

#[derive(Clone)]
pub struct Declared {
    pub(crate) space: Space,
    pub(crate) rules: Arc<Rules>,
    /// Until the game declares a weapon, every bot carries the default one.
    pub(crate) has_own_weapons: bool,
    /// How many corners of a route the game asked for. The minds may be giving more.
    pub(crate) corners_sent: usize,
    pub(crate) sends_percepts: bool,
    profiles: Arc<Profiles>,
    pieces: Arc<BTreeMap<u32, Piece>>,
    /// Each with the name of its profile.
    bots: Arc<BTreeMap<EntityId, Arc<(BotSpec, String)>>>,
}

impl Declared {
    pub fn new(settings: &pb::MatchSettings) -> Checked<Self> {
        let space = Space::read(settings.space)?;
        let usual = Rules::default();
        name(&settings.name)?;
        at_most("route_corners", settings.route_corners as usize, limits::ROUTE_CORNERS as usize)?;
        let gravity = space.length_or("gravity", settings.gravity, usual.gravity, GRAVITY)?;
        let rules = Rules {
            seed: settings.seed,
            gravity,
            tick_hz: in_range(
                "tick_hz",
                settings.tick_hz.unwrap_or(usual.tick_hz),
                1.0..=limits::TICK_HZ,
            )?,
            lockstep: settings.lockstep,
            free_for_all: settings.free_for_all,
            friendly_fire: settings.friendly_fire.unwrap_or(true),
            route_corners: settings.route_corners,
            fire_delay: in_range("fire_delay_s", settings.fire_delay_s, 0.0..=1.0)?,
            kinds: BTreeMap::from([(0, read_kind(&pb::EntityKind::default(), space, gravity)?)]),
            weapons: BTreeMap::from([(0, read_weapon(&pb::Weapon::default(), space)?)]),
            ..usual
        };
        Ok(Self {
            space,
            rules: Arc::new(rules),
            has_own_weapons: false,
            corners_sent: settings.route_corners as usize,
            sends_percepts: settings.percepts,
            profiles: Arc::default(),
            pieces: Arc::default(),
            bots: Arc::default(),
        })
    }

    /// Has the minds give their whole routes, for a recording. That changes no intent.
    #[must_use]
    pub(crate) fn with_routes(mut self) -> Self {
        Arc::make_mut(&mut self.rules).route_corners = limits::ROUTE_CORNERS;
        self
    }

    pub fn space(&self) -> Space {
        self.space
    }

    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    pub fn bot(&self, id: EntityId) -> Option<&BotSpec> {
        self.bots.get(&id).map(|entry| &entry.0)
    }

    pub fn bot_count(&self) -> usize {
        self.bots.len()
    }

    /// How many there would be after these, if they are valid.
    pub fn bot_count_after(&self, declarations: &pb::Declarations) -> usize {
        if declarations.bots.is_empty() {
            return self.bots.len();
        }
        let mut ids: BTreeSet<_> = self.bots.keys().collect();
        declarations.removed_bots.iter().for_each(|id| _ = ids.remove(id));
        ids.extend(declarations.bots.iter().map(|bot| &bot.id));
        ids.len()
    }

    /// The changes that would take a new brain to this state.
    pub fn everything(&self) -> Changes {
        Changes {
            rules: Some(Arc::clone(&self.rules)),
            removed: Vec::new(),
            bots: self.bots.values().map(|entry| entry.0.clone()).collect(),
            pieces: Some(self.pieces.values().cloned().collect()),
            requests: Requests::default(),
        }
    }

    /// Applies all of the declarations, or none. `minds` are the names that a bot's may have.
    pub fn apply(&mut self, declarations: &pb::Declarations, minds: &[String]) -> Checked<Changes> {
        let mut next = self.clone();
        next.declare_rules(declarations)?;
        let changed = next.declare_bots(declarations, minds)?;
        let has_pieces = !declarations.pieces.is_empty() || !declarations.removed_pieces.is_empty();
        if has_pieces {
            pieces::declare(Arc::make_mut(&mut next.pieces), declarations, self.space)?;
        }
        next.check_shapes(&declarations.shapes)?;
        let changes = Changes {
            requests: next.read_requests(declarations)?,
            pieces: has_pieces.then(|| next.pieces.values().cloned().collect()),
            rules: (!Arc::ptr_eq(&next.rules, &self.rules)).then(|| Arc::clone(&next.rules)),
            removed: declarations
                .removed_bots
                .iter()
                .copied()
                .filter(|id| self.bots.contains_key(id))
                .collect(),
            bots: changed.into_iter().filter_map(|id| next.bot(id).cloned()).collect(),
        };
        *self = next;
        Ok(changes)
    }

    /// The commands and queries among some declarations that have been applied.
    pub(crate) fn read_requests(&self, declarations: &pb::Declarations) -> Checked<Requests> {
        let pb::Declarations { commands, cancelled_commands, queries, .. } = declarations;
        let most = commands.len().max(cancelled_commands.len()).max(queries.len());
        at_most("commands or queries in one message", most, 4 * limits::REQUESTS)?;
        let command = |it: &pb::Command| {
            read_command(it, self.space, &self.rules).within(|| format!("command {}", it.id))
        };
        let query = |it: &pb::Query| {
            read_query(it, self.space, &self.rules).within(|| format!("query {}", it.id))
        };
        Ok(Requests {
            cancelled: cancelled_commands.clone(),
            commands: commands.iter().map(command).collect::<Checked<_>>()?,
            queries: queries.iter().map(query).collect::<Checked<_>>()?,
        })
    }

    /// Only a recording keeps them.
    fn check_shapes(&self, shapes: &[pb::Shape]) -> Checked<()> {
        at_most("shapes", shapes.len(), limits::DECLARED)?;
        let check = |shape: &pb::Shape| {
            name(&shape.label)?;
            at_most("points", shape.points.len(), limits::PATROL_POINTS)?;
            shape.points.iter().try_for_each(|&it| self.space.vector("a point", it).map(drop))?;
            shape.bounds.map(|bounds| self.space.bounds("bounds", Some(bounds))).transpose()?;
            self.space.length("radius", shape.radius, 0.0..=1e5).map(drop)
        };
        shapes.iter().try_for_each(|shape| check(shape).within(|| format!("shape {}", shape.id)))
    }

    fn declare_rules(&mut self, declarations: &pb::Declarations) -> Checked<()> {
        let pb::Declarations {
            kinds,
            weapons,
            sounds,
            relations,
            item_spots,
            actions,
            abilities,
            ..
        } = declarations;
        let longest = [
            kinds.len(),
            weapons.len(),
            sounds.len(),
            relations.len(),
            item_spots.len(),
            actions.len(),
            abilities.len(),
        ]
        .into_iter()
        .max()
        .unwrap_or(0);
        at_most("entries in one list of the declarations", longest, limits::DECLARED)?;
        if longest == 0 {
            return Ok(());
        }
        let (space, rules) = (self.space, Arc::make_mut(&mut self.rules));
        let label = |what: &str, id: u32, name: &str| {
            format!("{what} {id} ({:?})", &name[..name.floor_char_boundary(limits::NAME_BYTES)])
        };
        if !weapons.is_empty() && !std::mem::replace(&mut self.has_own_weapons, true) {
            rules.weapons.clear();
        }
        for weapon in weapons {
            rules.weapons.insert(
                weapon.id,
                read_weapon(weapon, space).within(|| label("weapon", weapon.id, &weapon.name))?,
            );
        }
        for kind in kinds {
            rules.kinds.insert(
                kind.id,
                read_kind(kind, space, rules.gravity)
                    .within(|| label("kind", kind.id, &kind.name))?,
            );
        }
        for ability in abilities {
            if rules.actions.contains_key(&ability.id) && !rules.abilities.contains_key(&ability.id)
            {
                return Err(invalid!("an ability has the id {}, which is an action's", ability.id));
            }
            let (read, action) = read_ability(ability, space)
                .within(|| label("ability", ability.id, &ability.name))?;
            rules.abilities.insert(ability.id, read);
            rules.actions.insert(ability.id, action);
        }
        for action in actions {
            if rules.abilities.contains_key(&action.id) {
                return Err(invalid!("an action has the id {}, which is an ability's", action.id));
            }
            rules.actions.insert(
                action.id,
                read_action(action, space).within(|| label("action", action.id, &action.name))?,
            );
        }
        for sound in sounds {
            rules.sounds.insert(
                sound.id,
                read_sound_kind(sound, space)
                    .within(|| label("sound kind", sound.id, &sound.name))?,
            );
        }
        for &pb::TeamRelation { team, other_team, relation } in relations {
            let relation = Relation::from_code(relation)
                .ok_or_else(|| invalid!("teams {team} and {other_team} have no known relation"))?;
            rules.relations.insert((team.min(other_team), team.max(other_team)), relation);
        }
        for spot in item_spots {
            let position = space
                .required("position", spot.position)
                .within(|| format!("item spot {}", spot.id))?;
            rules.item_spots.retain(|old| old.id != spot.id);
            rules.item_spots.push(ItemSpot { id: spot.id, kind: spot.kind, position });
        }
        rules.item_spots.sort_by_key(|spot| spot.id);
        check_rules(rules)
    }

    /// Returns the ids of the bots that changed.
    fn declare_bots(
        &mut self,
        declarations: &pb::Declarations,
        minds: &[String],
    ) -> Checked<BTreeSet<EntityId>> {
        at_most("bots", declarations.bots.len(), limits::BOTS)?;
        at_most("names", declarations.names.len(), limits::ENTITIES)?;
        declarations.names.iter().try_for_each(|named| {
            name(&named.name).map(drop).within(|| format!("entity {}", named.id))
        })?;
        for profile in &declarations.profiles {
            Arc::make_mut(&mut self.profiles).declare(profile)?;
        }
        for id in &declarations.removed_bots {
            Arc::make_mut(&mut self.bots).remove(id);
        }
        let is_redeclared =
            |name: &String| declarations.profiles.iter().any(|profile| profile.name == *name);
        let mut changed: BTreeSet<_> = self
            .bots
            .iter()
            .take(if declarations.profiles.is_empty() { 0 } else { usize::MAX })
            .filter(|(_, entry)| is_redeclared(&entry.1))
            .map(|(&id, _)| id)
            .collect();
        for bot in &declarations.bots {
            let names =
                name(&bot.name).and_then(|own| Ok((own, name(&bot.mind)?, name(&bot.profile)?)));
            let (name, mind, profile) = names.within(|| format!("bot {}", bot.id))?;
            if !mind.is_empty() && !minds.contains(&mind) {
                return Err(invalid!(
                    "bot {}: unknown mind {mind:?}; besides the stock one this service has {minds:?}",
                    bot.id
                ));
            }
            let entry = Arc::make_mut(Arc::make_mut(&mut self.bots).entry(bot.id).or_default());
            let name = if name.is_empty() { bot.id.to_string() } else { name };
            (entry.0.id, entry.0.name, entry.0.mind, entry.1) = (bot.id, name, mind, profile);
            entry.0.squad = bot.squad;
            at_most("abilities", bot.abilities.len(), limits::ABILITIES)
                .within(|| format!("bot {}", bot.id))?;
            if let Some(id) = bot.abilities.iter().find(|id| !self.rules.abilities.contains_key(id))
            {
                return Err(invalid!("bot {}: unknown ability {id}; declare it first", bot.id));
            }
            entry.0.abilities.clone_from(&bot.abilities);
            changed.insert(bot.id);
        }
        at_most("bots", self.bots.len(), limits::BOTS)?;
        for order in &declarations.orders {
            let entry = Arc::make_mut(&mut self.bots).get_mut(&order.bot).ok_or_else(|| {
                invalid!("an order is for bot {}, which has not been declared", order.bot)
            })?;
            Arc::make_mut(entry).0.order = read_order(order, self.space, &self.rules)
                .within(|| format!("the order of bot {:?}", entry.0.name))?;
            changed.insert(order.bot);
        }
        for id in &changed {
            let Some(entry) = Arc::make_mut(&mut self.bots).get_mut(id) else { continue };
            let (bot, profile) = Arc::make_mut(entry);
            bot.profile = self.profiles.get(profile).within(|| format!("bot {:?}", bot.name))?;
        }
        Ok(changed)
    }
}

fn check_rules(rules: &Rules) -> Checked<()> {
    at_most("kinds of body", rules.walkers().len(), limits::BODIES)?;
    let counts = [
        ("kinds", rules.kinds.len()),
        ("weapons", rules.weapons.len()),
        ("kinds of sound", rules.sounds.len()),
        ("relations", rules.relations.len()),
        ("item spots", rules.item_spots.len()),
        ("actions", rules.actions.len()),
    ];
    counts.into_iter().try_for_each(|(things, count)| at_most(things, count, limits::DECLARED))?;
    for (id, kind) in &rules.kinds {
        let weapon = match &kind.nature {
            Nature::Projectile(weapon) => Some(*weapon),
            Nature::Item(item) => item.weapon,
            Nature::Body(_) => None,
        };
        if let Some(weapon) = weapon.filter(|weapon| !rules.weapons.contains_key(weapon)) {
            return Err(invalid!(
                "kind {id} ({:?}): unknown weapon {weapon}; declare it first",
                kind.name
            ));
        }
    }
    match rules.item_spots.iter().find(|spot| rules.item(spot.kind).is_none()) {
        Some(spot) => Err(invalid!(
            "item spot {}: kind {} has not been declared as an item",
            spot.id,
            spot.kind
        )),
        None => Ok(()),
    }
}
