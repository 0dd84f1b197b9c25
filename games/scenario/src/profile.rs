//! Profiles: in files of their own, in a scenario, and tuned for one actor.

use std::path::Path;

use hindbrain_sdk::pb;
use toml::Spanned;

use crate::{Error, source::Source};

/// Whether a profile is given as a file, and not by its name.
pub fn is_profile_file(given: &str) -> bool {
    given.to_ascii_lowercase().ends_with(".toml")
}

/// Reads a TOML file with the keys of [`pb::Profile`]. Its name defaults to the file's stem.
///
/// The service checks the ranges when the profile is declared.
pub fn read_profile(path: &Path) -> Result<pb::Profile, Error> {
    let mut profile: pb::Profile = Source::read(path)?.parse()?;
    if profile.name.is_empty() {
        profile.name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    }
    Ok(profile)
}

/// The profiles that a scenario declares, each after its base.
#[derive(Debug, Default)]
pub(crate) struct Profiles(pub Vec<pb::Profile>);

impl Profiles {
    pub fn add(&mut self, profile: pb::Profile) -> Result<(), String> {
        if profile.name.is_empty() {
            return Err("this profile needs a name".to_owned());
        }
        if self.0.iter().any(|known| known.name == profile.name) {
            return Err(format!("there are two profiles named {:?}", profile.name));
        }
        self.0.push(profile);
        Ok(())
    }

    /// The name that the service knows a profile by, reading it first if it is a file.
    pub fn resolve(&mut self, given: &Spanned<String>, source: &Source) -> Result<String, Error> {
        let name = given.get_ref();
        if !is_profile_file(name) {
            return Ok(name.clone());
        }
        let at_its_mention = |cause: String| source.fault(given.span(), cause);
        let profile = read_profile(&source.beside(name))
            .map_err(|error| at_its_mention(format!("profile {error}")))?;
        let name = profile.name.clone();
        if !self.0.contains(&profile) {
            self.add(profile).map_err(at_its_mention)?;
        }
        Ok(name)
    }
}
