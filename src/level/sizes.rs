//! Baking a level's ground for bodies of other sizes, since each size has its own voxels.

use std::fmt;

use anyhow::Result;
use clap::Args;
use hindbrain_model::Walker;
use hindbrain_spatial::{Scene, ground_flaws};
use serde::Serialize;

use super::{Subject, Survey};

#[derive(Args)]
pub struct SizeFlags {
    /// Also bake the ground for this many bodies, from 0.8 to 1.25 times the size
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u8).range(..=100))]
    body_sizes: u8,
}

#[derive(Serialize)]
pub struct OtherSizes {
    pub body_sizes: usize,
    pub ground_flaws: Vec<String>,
}

impl SizeFlags {
    pub fn try_on(&self, subject: &Subject, survey: &Survey) -> Result<Option<OtherSizes>> {
        if self.body_sizes == 0 {
            return Ok(None);
        }
        let (scene, usual, mut flaws) = (Scene::new(&survey.level), subject.walker, Vec::new());
        for index in 0..self.body_sizes {
            let size = 0.8 + 0.45 * f32::from(index) / f32::from((self.body_sizes - 1).max(1));
            let walker = Walker {
                radius: size * usual.radius,
                height: size * usual.height,
                crouch_height: usual.crouch_height.map(|height| size * height),
                step_height: usual.step_height.min(0.9 * size * usual.height),
                ..usual
            };
            for flaw in ground_flaws(&survey.level, &scene, walker)? {
                let place = flaw.place.map(|it| format!(" at {}", subject.space.name(it)));
                flaws.push(format!(
                    "at {size:.2} times the size{}, {}",
                    place.unwrap_or_default(),
                    flaw.text
                ));
            }
        }
        Ok(Some(OtherSizes { body_sizes: self.body_sizes.into(), ground_flaws: flaws }))
    }
}

impl fmt::Display for OtherSizes {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(
            out,
            "{} flaws in the ground for {} sizes of body",
            self.ground_flaws.len(),
            self.body_sizes
        )?;
        self.ground_flaws.iter().try_for_each(|flaw| write!(out, "\n    {flaw}"))
    }
}
