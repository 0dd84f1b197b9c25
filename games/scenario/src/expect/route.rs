//! Passing a row of points in turn without turning back.

use serde::Deserialize;

use super::story::point;
use crate::{
    ActorLine,
    values::{Length, Point},
};

const WITHIN_M: f32 = 1.5;
const SLACK_M: f32 = 0.25;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Route {
    pub through: Vec<Point>,
    /// How near to a point counts as passing it.
    within: Option<Length>,
    /// How much ground it may lose on the way to the next point.
    slack: Option<Length>,
}

impl Route {
    pub fn judge(&self, lines: &[&ActorLine]) -> Result<(), String> {
        let within = self.within.map_or(WITHIN_M, |length| length.0);
        let slack = self.slack.map_or(SLACK_M, |length| length.0);
        let mut lines = lines.iter();
        let mut last_passed = None;
        for &Point(next) in &self.through {
            let (mut nearest, mut best) = (f32::INFINITY, f32::INFINITY);
            loop {
                let Some(line) = lines.next() else {
                    return Err(format!(
                        "it came no nearer to {} than {nearest:.2} m",
                        point(next)
                    ));
                };
                let left = line.at.distance(next);
                nearest = nearest.min(left);
                if left <= within {
                    break;
                }
                // Going round a corner leads away from the next point for a moment.
                last_passed = last_passed.filter(|&corner| line.at.distance(corner) <= within);
                if last_passed.is_none() {
                    best = best.min(left);
                }
                if left > best + slack {
                    let (t, at, next) = (line.t, point(line.at), point(next));
                    return Err(format!("at {t:.2} s, at {at}, it had turned back from {next}"));
                }
            }
            last_passed = Some(next);
        }
        Ok(())
    }
}
