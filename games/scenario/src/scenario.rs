//! A scenario that has been read and checked.

use std::path::{Path, PathBuf};

use hindbrain_arena::{ActorId, GameAction, Settings, Smoke};
use hindbrain_level::Level;
use hindbrain_sdk::pb;
use toml::Spanned;

use crate::{
    Error,
    cast::Cast,
    direction::DirectorEntry,
    expect::{self, Expectation},
    file::{self, RelationEntry, ScenarioFile},
    profile::Profiles,
    source::Source,
};

/// A small match and what is expected of it. It can be run any number of times.
#[derive(Debug)]
pub struct Scenario {
    pub(crate) path: PathBuf,
    pub(crate) seconds: f64,
    pub(crate) level: Level,
    pub(crate) settings: Settings,
    pub(crate) profiles: Profiles,
    /// In order of time.
    pub(crate) relations: Vec<Relation>,
    pub(crate) cast: Cast,
    /// With the player's id.
    pub(crate) director: Option<(ActorId, DirectorEntry)>,
    pub(crate) expectations: Vec<Expectation>,
}

/// How two teams regard each other from a time on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Relation {
    pub from_s: f64,
    pub teams: [u32; 2],
    pub regard: pb::Relation,
}

impl Scenario {
    /// Reads a scenario, and the level and profile files that it names.
    pub fn read(path: &Path) -> Result<Self, Error> {
        Self::from_source(&Source::read(path)?)
    }

    /// The same for text that is already in memory. Other files are looked for beside `path`.
    pub fn parse(text: &str, path: &Path) -> Result<Self, Error> {
        Self::from_source(&Source::new(path, text.to_owned()))
    }

    fn from_source(source: &Source) -> Result<Self, Error> {
        let file: ScenarioFile = source.parse()?;
        let mut level = file::level::build(&file.level, source)?;
        let standard = Settings::default();
        let mut settings = Settings {
            name: source.path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            seed: file.seed.unwrap_or(standard.seed),
            tick_hz: file.tick_hz.map_or(standard.tick_hz, |rate| rate.0),
            delay_s: file.delay_ms.map_or(standard.delay_s, |delay| delay.0 / 1000.0),
            items: each(file.item, source, |item| item.build())?,
            ..standard
        };
        let schedule = &mut settings.schedule;
        schedule.smoke = file.smoke.into_iter().map(Smoke::from).collect();
        schedule.blocked = each(file.blocked, source, |area| area.build())?;
        let pieces = file.piece.into_iter().map(|piece| file::level::piece(piece, source));
        schedule.pieces = pieces.collect::<Result<_, _>>()?;
        let mut ids = level.movers.iter().map(|mover| mover.id).max().unwrap_or(0) + 1..;
        level
            .movers
            .extend(each(file.mover, source, |mover| mover.build(ids.next().unwrap_or(0)))?);
        each(file.link, source, |link| link.add_to(&mut level, schedule))?;

        let mut profiles = Profiles::default();
        each(file.profile, source, |profile| profiles.add(profile))?;
        let run_speed = level.physics.unwrap_or_default().run_speed;
        let mut actions = Vec::new();
        each(file.action, source, |action| add_action(&mut actions, action.into()))?;
        each(file.ability, source, |ability| add_action(&mut actions, ability.into()))?;
        let cast = Cast::new(file.actor, actions, &mut profiles, run_speed, source)?;
        each(file.door, source, |door| door.add_to(&mut level, schedule, &cast))?;
        let director = each(Vec::from_iter(file.director), source, |entry| {
            cast.find(&entry.player).map(|role| (role.spec.id, entry.clone()))
        })?;
        let relations = file.relation.iter().map(|entry| {
            relation(entry, &cast).map_err(|cause| source.fault(entry.teams.span(), cause))
        });
        let mut relations = relations.collect::<Result<Vec<_>, _>>()?;
        relations.sort_by(|a, b| a.from_s.total_cmp(&b.from_s));
        Ok(Self {
            path: source.path.clone(),
            seconds: file.seconds.0,
            level,
            settings,
            profiles,
            relations,
            director: director.into_iter().next(),
            expectations: expect::read(file.expect, &cast, file.seconds.0, source)?,
            cast,
        })
    }
}

/// Builds each entry, putting a refusal at the entry's line.
fn each<Entry, Built, Cause: ToString>(
    entries: Vec<Spanned<Entry>>,
    source: &Source,
    mut build: impl FnMut(Entry) -> Result<Built, Cause>,
) -> Result<Vec<Built>, Error> {
    let located = entries.into_iter().map(|entry| {
        let span = entry.span();
        build(entry.into_inner()).map_err(|cause| source.fault(span, cause))
    });
    located.collect()
}

fn add_action(actions: &mut Vec<GameAction>, action: GameAction) -> Result<(), String> {
    if actions.iter().any(|known| known.name == action.name) {
        return Err(format!("there are two actions named {:?}", action.name));
    }
    actions.push(action);
    Ok(())
}

fn relation(entry: &RelationEntry, cast: &Cast) -> Result<Relation, String> {
    match &entry.teams.get_ref()[..] {
        [team, other] => Ok(Relation {
            from_s: entry.t.map_or(0.0, |t| t.0),
            teams: [cast.team(team)?, cast.team(other)?],
            regard: entry.relation.0,
        }),
        _ => Err("a relation is between two `teams`".to_owned()),
    }
}
