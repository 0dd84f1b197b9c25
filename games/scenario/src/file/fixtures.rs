//! Smoke, doors, blocked areas, links and items.

use hindbrain_arena::{Blocked, Gift, Item, Schedule, Smoke, Weapon};
use hindbrain_level::{Door, Level, Link, Passage};
use serde::Deserialize;

use crate::{
    cast::Cast,
    values::{Armour, Block, Health, Length, Period, Point, Time, between},
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SmokeEntry {
    at: Point,
    radius: Length,
    during: Option<Period>,
}

impl From<SmokeEntry> for Smoke {
    fn from(entry: SmokeEntry) -> Self {
        Self { centre: entry.at.0, radius: entry.radius.0, during: Period::or_always(entry.during) }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct DoorEntry {
    min: Point,
    max: Point,
    #[serde(default)]
    open: Vec<Period>,
    #[serde(default)]
    automatic: bool,
    #[serde(default)]
    r#use: bool,
    switch: Option<Point>,
    team: Option<String>,
    #[serde(default)]
    jammed: bool,
}

impl DoorEntry {
    pub fn add_to(
        self,
        level: &mut Level,
        schedule: &mut Schedule,
        cast: &Cast,
    ) -> Result<(), String> {
        let id = next_id(level.doors.iter().map(|door| door.id));
        let bounds = between(self.min, self.max)?;
        level.doors.push(Door {
            is_used: self.r#use,
            switch: self.switch.map(|switch| switch.0),
            team: self.team.map(|name| cast.team(&name)).transpose()?,
            ..Door::new(id, bounds, self.automatic)
        });
        schedule.jammed_doors.extend(self.jammed.then_some(id));
        schedule.open_doors.extend(self.open.into_iter().map(|period| (id, period.0)));
        Ok(())
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct BlockedEntry {
    min: Point,
    max: Point,
    during: Option<Period>,
    #[serde(default)]
    solid: bool,
}

impl BlockedEntry {
    pub fn build(self) -> Result<Blocked, String> {
        let bounds = between(self.min, self.max)?;
        Ok(Blocked { bounds, solid: self.solid, during: Period::or_always(self.during) })
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum LinkKind {
    #[serde(alias = "jump_pad")]
    Pad,
    Teleporter,
    Lift,
    Ladder,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LinkEntry {
    kind: LinkKind,
    trigger: Option<Block>,
    from: Option<Point>,
    to: Option<Point>,
    velocity: Option<Point>,
    #[serde(default)]
    fails: bool,
    #[serde(default)]
    disabled: Vec<Period>,
}

impl LinkEntry {
    pub fn add_to(self, level: &mut Level, schedule: &mut Schedule) -> Result<(), String> {
        let id = next_id(level.links.iter().map(|link| link.id));
        level.links.push(Link { id, passage: self.passage()? });
        schedule.failing_links.extend(self.fails.then_some(id));
        schedule.disabled_links.extend(self.disabled.into_iter().map(|period| (id, period.0)));
        Ok(())
    }

    fn passage(&self) -> Result<Passage, &'static str> {
        let [from, to, velocity] = [self.from, self.to, self.velocity].map(|it| it.map(|it| it.0));
        match (self.kind, self.trigger.map(|block| block.0), from, to, velocity) {
            (LinkKind::Pad, Some(trigger), None, None, Some(velocity)) => {
                Ok(Passage::JumpPad { trigger, velocity })
            }
            (LinkKind::Teleporter, Some(trigger), None, Some(to), velocity) => {
                Ok(Passage::Teleporter { trigger, to, velocity: velocity.unwrap_or_default() })
            }
            (LinkKind::Lift, None, Some(from), Some(to), None) if to.y > from.y => {
                Ok(Passage::Lift { from, to })
            }
            (LinkKind::Ladder, None, Some(from), Some(to), None) => {
                Ok(Passage::Ladder { from, to })
            }
            (LinkKind::Pad, ..) => Err("a pad takes `trigger` and `velocity`"),
            (LinkKind::Teleporter, ..) => {
                Err("a teleporter takes `trigger`, `to` and perhaps `velocity`")
            }
            (LinkKind::Lift, ..) => Err("a lift takes `from` and a higher `to`"),
            (LinkKind::Ladder, ..) => Err("a ladder takes `from` and `to`"),
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ItemEntry {
    at: Point,
    health: Option<Health>,
    armour: Option<Armour>,
    weapon: Option<Weapon>,
    ammo: Option<Weapon>,
    shots: Option<u32>,
    respawn_s: Option<Time>,
}

impl ItemEntry {
    pub fn build(self) -> Result<Item, &'static str> {
        const RESPAWN_S: f32 = 30.0;
        let shots = |weapon: Weapon| self.shots.unwrap_or(weapon.pack());
        let gift = match (self.health, self.armour, self.weapon, self.ammo, self.shots) {
            (Some(health), None, None, None, None) => Gift::Health(health.0),
            (None, Some(armour), None, None, None) => Gift::Armour(armour.0),
            (None, None, Some(weapon), None, _) => Gift::Weapon(weapon, shots(weapon)),
            (None, None, None, Some(weapon), _) => Gift::Ammo(weapon, shots(weapon)),
            _ => {
                return Err("an item gives one of `health`, `armour`, `weapon` and `ammo`, and \
                            only the last two take `shots`");
            }
        };
        let respawn_s = self.respawn_s.map_or(RESPAWN_S, |time| time.0 as f32);
        Ok(Item { position: self.at.0, gift, respawn_s })
    }
}

fn next_id(taken: impl Iterator<Item = u32>) -> u32 {
    taken.max().unwrap_or(0).saturating_add(1)
}
