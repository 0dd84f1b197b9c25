//! The settings being fitted, and the profile that a point of the search stands for.

use std::ops::RangeInclusive;

use anyhow::{Result, ensure};
use hindbrain_model::Tuning;
use hindbrain_sdk::pb;

pub struct Space {
    base: pb::Profile,
    /// The base's, in full.
    tuning: serde_json::Value,
    axes: Vec<Axis>,
}

struct Axis {
    name: &'static str,
    start: f32,
    range: RangeInclusive<f32>,
}

impl Space {
    pub fn new(profile: &str, patterns: &[String]) -> Result<Self> {
        let base = if hindbrain_scenario::is_profile_file(profile) {
            hindbrain_scenario::read_profile(profile.as_ref())?
        } else {
            pb::Profile { base: profile.to_owned(), ..pb::Profile::default() }
        };
        let tuning = serde_json::to_value(&*hindbrain_wire::resolve_profile(&base)?.tuning)?;
        let fits = |pattern: &String, name: &str| match pattern.trim().strip_suffix('*') {
            Some(start) => name.starts_with(start),
            None => name == pattern.trim(),
        };
        for pattern in patterns {
            ensure!(
                Tuning::SETTINGS.iter().any(|(name, ..)| fits(pattern, name)),
                "no tuning setting is called {pattern:?}; docs/reference/profiles.md lists them"
            );
        }
        let chosen =
            Tuning::SETTINGS.iter().filter(|it| patterns.iter().any(|pattern| fits(pattern, it.0)));
        let axes = chosen.map(|(name, default, range)| Axis {
            name,
            start: tuning[name].as_f64().map_or(*default, |value| value as f32),
            range: range.clone(),
        });
        // A profile that has no name takes its file's.
        Ok(Self { base: pb::Profile { name: String::new(), ..base }, axes: axes.collect(), tuning })
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.axes.iter().map(|axis| axis.name)
    }

    pub fn start(&self) -> Vec<f32> {
        self.axes.iter().map(|axis| axis.start).collect()
    }

    /// The origin is the start, and each axis is a logarithm, since settings differ so in size.
    pub fn values(&self, point: &[f64]) -> Vec<f32> {
        let mut values: Vec<_> = self.axes.iter().zip(point).map(|(it, &x)| it.value(x)).collect();
        for [(lower, _), (upper, _)] in Tuning::default().pairs() {
            let index = |name| self.names().position(|it| it == name);
            let fixed = |name: &str| self.tuning[name].as_f64().unwrap_or_default() as f32;
            let [low, high] = [lower, upper].map(|it| index(it).map_or(fixed(it), |at| values[at]));
            match (index(lower), index(upper)) {
                (Some(at), _) => values[at] = low.min(high),
                (None, Some(at)) => values[at] = low.max(high),
                (None, None) => {}
            }
        }
        values
    }

    pub fn profile(&self, values: &[f32]) -> Result<pb::Profile> {
        let mut tuning = serde_json::to_value(self.base.tuning.unwrap_or_default())?;
        self.names().zip(values).for_each(|(name, &value)| tuning[name] = value.into());
        Ok(pb::Profile { tuning: Some(serde_json::from_value(tuning)?), ..self.base.clone() })
    }
}

impl Axis {
    /// To three figures, for people to read.
    fn value(&self, x: f64) -> f32 {
        let (low, high) = (*self.range.start(), *self.range.end());
        // One that starts at its least must still be able to rise.
        let scale = (self.start - low).max(0.001 * (high - low));
        let value = f64::from(self.start) + f64::from(scale) * libm::expm1(x.clamp(-20.0, 20.0));
        format!("{value:.2e}").parse().unwrap_or(self.start).clamp(low, high)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_point_is_a_profile_that_the_service_accepts() {
        for pattern in ["*", "step_min_s", "step_max_s"] {
            let space = Space::new("expert", &[pattern.to_owned()]).unwrap();
            for signs in [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]] {
                let point: Vec<_> = signs.repeat(200).iter().map(|sign| sign * 1e3).collect();
                let profile = space.profile(&space.values(&point)).unwrap();
                assert!(hindbrain_wire::resolve_profile(&profile).is_ok(), "{profile:?}");
            }
        }
    }
}
