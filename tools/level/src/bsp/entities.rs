//! The entity text of a Quake III map: blocks of quoted keys and values.

use std::collections::HashMap;
use std::fmt;

use glam::DVec3;

use super::lumps::corrupt;
use crate::error::{Fault, fault, quoted};
use crate::limits::MAX_ENTITY_BYTES;
use crate::text;

const NUMERIC_KEYS: [&str; 9] =
    ["origin", "angle", "angles", "gravity", "health", "height", "lip", "speed", "wait"];

pub(super) struct Entity {
    /// Keys are in lower case, since the game ignores their case.
    values: HashMap<String, String>,
    /// How much of the text it takes up, in bytes.
    pub length: usize,
}

pub(super) fn parse(bytes: &[u8]) -> Result<Vec<Entity>, Fault> {
    if bytes.len() > MAX_ENTITY_BYTES {
        return Err(fault!(
            "its entity text is over the limit of {} MiB; use fewer entities",
            MAX_ENTITY_BYTES >> 20
        ));
    }
    let text = text::decode(bytes.split(|&byte| byte == 0).next().unwrap_or_default());
    let mut cursor = Cursor { rest: &text };
    let mut entities = Vec::new();
    while !cursor.is_done() {
        entities.push(cursor.entity().map_err(|what| {
            let line = 1 + text[..text.len() - cursor.rest.len()].matches('\n').count();
            corrupt(format!("line {line} of its entity text: {what}"))
        })?);
    }
    Ok(entities)
}

struct Cursor<'a> {
    rest: &'a str,
}

impl<'a> Cursor<'a> {
    /// Skips spaces and comments to find out.
    fn is_done(&mut self) -> bool {
        self.rest = self.rest.trim_start();
        while self.rest.starts_with("//") {
            self.rest = self.rest.split_once('\n').map_or("", |(_, next)| next).trim_start();
        }
        self.rest.is_empty()
    }

    fn take(&mut self, mark: char) -> bool {
        !self.is_done() && self.rest.strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    fn string(&mut self) -> Result<&'a str, String> {
        let found = self.take('"').then(|| self.rest.split_once('"')).flatten();
        let (string, rest) = found.ok_or("expected a word in quotes")?;
        self.rest = rest;
        Ok(string)
    }

    fn entity(&mut self) -> Result<Entity, String> {
        if !self.take('{') {
            return Err("expected {".to_owned());
        }
        let mut values = HashMap::new();
        let left_at_start = self.rest.len();
        while !self.take('}') {
            let (key, value) = (self.string()?.to_ascii_lowercase(), self.string()?);
            if NUMERIC_KEYS.contains(&key.as_str()) && !numbers(value).all(f64::is_finite) {
                return Err(format!("{key} {} is not finite", quoted(value)));
            }
            values.insert(key, value.to_owned());
        }
        Ok(Entity { values, length: left_at_start - self.rest.len() })
    }
}

/// As in the game, a word that is no number counts as zero.
fn numbers(value: &str) -> impl Iterator<Item = f64> {
    value.split_whitespace().map(|word| word.parse::<f32>().unwrap_or(0.0).into())
}

impl Entity {
    pub fn text(&self, key: &str) -> Option<&str> {
        self.values.get(key).map(String::as_str).filter(|value| !value.is_empty())
    }

    pub fn class(&self) -> &str {
        self.text("classname").unwrap_or_default()
    }

    pub fn number(&self, key: &str) -> Option<f64> {
        numbers(self.text(key)?).next()
    }

    /// Without its sign, and never zero.
    pub fn speed_or(&self, usual: f64) -> f64 {
        self.number("speed").map(f64::abs).filter(|&speed| speed > 0.0).unwrap_or(usual)
    }

    pub fn is_set(&self, key: &str) -> bool {
        self.number(key).is_some_and(|number| number != 0.0)
    }

    pub fn has_flag(&self, flag: u32) -> bool {
        self.number("spawnflags").is_some_and(|flags| flags as u32 & flag != 0)
    }

    pub fn origin(&self) -> DVec3 {
        self.vector("origin").unwrap_or_default()
    }

    /// The N of a `model` that is "*N".
    pub fn model(&self) -> Option<u32> {
        self.text("model")?.strip_prefix('*')?.parse().ok().filter(|&number| number > 0)
    }

    /// The way it faces.
    pub fn facing(&self) -> DVec3 {
        let (pitch, yaw) = self.pitch_and_yaw();
        let [(drop, run), (sin, cos)] = [pitch, yaw].map(|angle| libm::sincos(angle.to_radians()));
        DVec3::new(run * cos, run * sin, -drop)
    }

    /// The way it moves or pushes, for which two yaws stand for up and down.
    pub fn move_direction(&self) -> DVec3 {
        match self.pitch_and_yaw() {
            (0.0, -1.0) => DVec3::Z,
            (0.0, -2.0) => DVec3::NEG_Z,
            _ => self.facing(),
        }
    }

    /// Whether it is there in free-for-all or team deathmatch or, for the spawn points and flags
    /// of capture the flag, in that. Other modes often put their own item on the same spot.
    pub fn is_in_play(&self) -> bool {
        let plays = |names: &[&str], unless: &str| {
            let is_named = |word: &str| names.iter().any(|name| name.eq_ignore_ascii_case(word));
            let is_listed = |list: &str| list.split([' ', ',']).any(is_named);
            !self.is_set(unless) && self.text("gametype").is_none_or(is_listed)
        };
        if self.is_set("notq3a") {
            false
        } else if self.class().starts_with("team_CTF_") {
            plays(&["ctf"], "notteam")
        } else {
            plays(&["ffa"], "notfree") || plays(&["team", "tdm"], "notteam")
        }
    }

    fn pitch_and_yaw(&self) -> (f64, f64) {
        match self.vector("angles") {
            Some(angles) => (angles.x, angles.y),
            None => (0.0, self.number("angle").unwrap_or(0.0)),
        }
    }

    fn vector(&self, key: &str) -> Option<DVec3> {
        let mut numbers = numbers(self.text(key)?);
        Some(DVec3::from_array(std::array::from_fn(|_| numbers.next().unwrap_or(0.0))))
    }
}

/// Names it as a level designer would look for it.
impl fmt::Display for Entity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.model() {
            Some(model) => write!(formatter, "{} *{model}", self.class()),
            None => write!(formatter, "{} at {}", self.class(), self.origin()),
        }
    }
}
