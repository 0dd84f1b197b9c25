//! The built-in profiles, and a game's own on top of them.

use std::{
    collections::BTreeMap,
    ops::RangeInclusive,
    sync::{Arc, LazyLock},
};

use hindbrain_model::{Profile, Tuning, limits, with_profile_settings, with_tuning_settings};
use hindbrain_proto::v1 as pb;

use crate::{
    invalid::{Checked, Within, at_most, in_range, invalid, name},
    rating::{RATINGS, rate},
};

static BUILT_IN: LazyLock<Vec<(String, Arc<Profile>)>> = LazyLock::new(|| {
    let file = hindbrain_unpack::profiles(include_str!("../profiles/built_in.toml"))
        .expect("a test reads it");
    let resolve = |profile: pb::Profile| {
        let settings = adjust(Profile::default(), &profile).expect("a test reads it");
        (profile.name, Arc::new(settings))
    };
    file.into_iter().map(resolve).collect()
});

/// Their names, weakest first.
pub fn built_in_profiles() -> Vec<String> {
    BUILT_IN.iter().map(|(name, _)| name.clone()).collect()
}

/// The settings of a profile whose base is built in.
pub fn resolve_profile(profile: &pb::Profile) -> Checked<Profile> {
    adjust(Profile::clone(&*Profiles::default().get(&profile.base)?), profile)
}

/// The profiles that one match knows.
#[derive(Clone, Default)]
pub(crate) struct Profiles {
    own: BTreeMap<String, Arc<Profile>>,
}

impl Profiles {
    pub fn get(&self, name: &str) -> Checked<Arc<Profile>> {
        let name = if name.is_empty() { "regular" } else { name };
        let built_in =
            || BUILT_IN.iter().find(|(known, _)| known == name).map(|(_, profile)| profile);
        let known = self.own.get(name).or_else(built_in).cloned();
        if let (None, Ok(rating)) = (&known, name.parse()) {
            let rated = pb::Profile { rating: Some(rating), ..pb::Profile::default() };
            return adjust(Profile::default(), &rated).map(Arc::new);
        }
        known.ok_or_else(|| {
            let known: Vec<_> =
                built_in_profiles().into_iter().chain(self.own.keys().take(20).cloned()).collect();
            invalid!(
                "unknown profile {:?}; the profiles are {}, or a rating such as 1500",
                &name[..name.floor_char_boundary(limits::NAME_BYTES)],
                known.join(", ")
            )
        })
    }

    pub fn declare(&mut self, profile: &pb::Profile) -> Checked<()> {
        let name = name(&profile.name).within(|| "a profile")?;
        if name.is_empty() {
            return Err(invalid!("a profile has no name"));
        }
        if BUILT_IN.iter().any(|(known, _)| *known == name) {
            return Err(invalid!(
                "profile {name:?} is built in; give yours another name, with base = {name:?}"
            ));
        }
        let settings = self
            .get(&profile.base)
            .and_then(|base| adjust(Profile::clone(&base), profile))
            .within(|| format!("profile {name:?}"))?;
        self.own.insert(name, Arc::new(settings));
        at_most("profiles", self.own.len(), limits::DECLARED)
    }
}

trait Setting: Sized {
    fn checked(self, name: &str, range: RangeInclusive<Self>) -> Checked<Self>;
}

impl Setting for f32 {
    fn checked(self, name: &str, range: RangeInclusive<Self>) -> Checked<Self> {
        in_range(name, self, range)
    }
}

impl Setting for bool {
    fn checked(self, _: &str, _: RangeInclusive<Self>) -> Checked<Self> {
        Ok(self)
    }
}

macro_rules! define_adjust {
    ($($(#[$doc:meta])* $name:ident: $kind:ty = $default:expr, $range:expr;)*) => {
        fn adjust(mut profile: Profile, changes: &pb::Profile) -> Checked<Profile> {
            // No `..`, so that a setting added to the protocol cannot be left unread.
            let pb::Profile { name: _, base: _, rating, tuning, $($name,)* } = changes;
            if let Some(rating) = *rating {
                let ladder = std::array::from_fn(|rung| &*BUILT_IN[rung].1);
                rate(&mut profile, in_range("rating", rating, RATINGS)?, ladder);
            }
            $(if let Some(value) = *$name {
                profile.$name = value.checked(stringify!($name), $range)?;
            })*
            if let Some(changes) = tuning {
                retune(Arc::make_mut(&mut profile.tuning), changes).within(|| "tuning")?;
            }
            Ok(profile)
        }
    };
}

with_profile_settings!(define_adjust);

macro_rules! define_retune {
    ($($(#[$doc:meta])* $name:ident: $kind:ty = $default:expr, $range:expr;)*) => {
        fn retune(tuning: &mut Tuning, changes: &pb::Tuning) -> Checked<()> {
            let pb::Tuning { $($name,)* } = *changes;
            $(if let Some(value) = $name {
                tuning.$name = value.checked(stringify!($name), $range)?;
            })*
            for [(lower, low), (upper, high)] in tuning.pairs() {
                if low > high {
                    return Err(invalid!(
                        "{lower} is {low}, and must not be over {upper}, which is {high}"
                    ));
                }
            }
            Ok(())
        }
    };
}

with_tuning_settings!(define_retune);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_built_in_profile_is_quicker_and_steadier_than_the_one_before() {
        assert_eq!(
            built_in_profiles(),
            ["novice", "casual", "regular", "veteran", "expert", "perfect"]
        );
        for pair in BUILT_IN.windows(2) {
            let (weaker, stronger) = (&pair[0].1, &pair[1].1);
            assert!(
                stronger.reaction_s < weaker.reaction_s
                    && stronger.aim_noise_deg < weaker.aim_noise_deg,
                "{}",
                pair[1].0
            );
        }
    }

    #[test]
    fn expert_is_within_human_limits() {
        let expert = Profiles::default().get("expert").unwrap();
        assert!(expert.field_of_view_deg <= 110.0 && expert.reaction_s >= 0.2);
        assert!(
            expert.turn_rate_deg_s <= 720.0
                && expert.aim_noise_deg >= 0.5
                && !expert.radar_through_walls
        );
    }

    #[test]
    fn a_rating_sets_skill_and_leaves_temperament_and_named_settings_alone() {
        let mut profiles = Profiles::default();
        assert_eq!(
            profiles.get("2400").unwrap().reaction_s,
            profiles.get("expert").unwrap().reaction_s
        );
        let brute =
            pb::Profile { name: "brute".into(), retreats: Some(false), ..Default::default() };
        let rated = pb::Profile {
            name: "rated".into(),
            base: "brute".into(),
            rating: Some(800.0),
            strafe: Some(1.0),
            ..Default::default()
        };
        [brute, rated].iter().for_each(|profile| profiles.declare(profile).unwrap());
        let expected = Profile {
            retreats: false,
            strafe: 1.0,
            ..Profile::clone(&profiles.get("800").unwrap())
        };
        assert_eq!(*profiles.get("rated").unwrap(), expected);
        assert!(profiles.get("399").unwrap_err().0.contains("must be from 400 to 2400"));
    }

    #[test]
    fn a_profile_takes_what_it_leaves_out_from_its_base() {
        let mut profiles = Profiles::default();
        let slow = pb::Profile {
            name: "slow".into(),
            base: "expert".into(),
            reaction_s: Some(2.0),
            ..Default::default()
        };
        profiles.declare(&slow).unwrap();
        assert_eq!(
            *profiles.get("slow").unwrap(),
            Profile { reaction_s: 2.0, ..Profile::clone(&profiles.get("expert").unwrap()) }
        );
    }
}
