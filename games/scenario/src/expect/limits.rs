//! Bounds on a number.

use serde::Deserialize;

/// `{ at_least = a, at_most = b }`, with either or both.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Given")]
pub(crate) struct Limits {
    pub least: f64,
    most: f64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `at_least`, `at_most` or both")]
struct Given {
    at_least: Option<f64>,
    at_most: Option<f64>,
}

impl TryFrom<Given> for Limits {
    type Error = &'static str;

    fn try_from(given: Given) -> Result<Self, Self::Error> {
        Self::new(given.at_least, given.at_most)
    }
}

impl Limits {
    pub fn new(at_least: Option<f64>, at_most: Option<f64>) -> Result<Self, &'static str> {
        let (least, most) = (at_least.unwrap_or(0.0), at_most.unwrap_or(f64::INFINITY));
        match (at_least, at_most) {
            (None, None) => Err("give `at_least`, `at_most` or both"),
            _ if least < 0.0 || most < 0.0 => Err("a limit may not be negative"),
            _ if least > most => Err("`at_least` is above `at_most`"),
            _ => Ok(Self { least, most }),
        }
    }

    pub fn allow(self, value: impl Into<f64>) -> bool {
        // The arena counts in f32, in which 0.9 is a little under the 0.9 of a file.
        const ROUNDING: f64 = 1e-5;
        (self.least - ROUNDING..=self.most + ROUNDING).contains(&value.into())
    }
}
