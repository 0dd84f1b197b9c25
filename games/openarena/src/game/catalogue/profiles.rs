//! `expert`, with the tuning that `hindbrain tune` fitted to this game.

use hindbrain_sdk::pb;

const FITTED: &str = "expert, fitted";

/// What Hindbrain knows a profile as.
pub fn name(profile: &str) -> &str {
    if profile == "expert" { FITTED } else { profile }
}

pub fn declarations(own: Option<&pb::Profile>) -> Vec<pb::Profile> {
    let fitted = toml::from_str(include_str!("../../../fitted.toml")).expect("a test reads it");
    let own = own.map(|own| pb::Profile { base: name(&own.base).to_owned(), ..own.clone() });
    [pb::Profile { name: FITTED.to_owned(), ..fitted }].into_iter().chain(own).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fitted_profile_changes_only_tuning_and_is_the_base_of_a_users_expert() {
        let own = pb::Profile { base: "expert".to_owned(), ..Default::default() };
        let [fitted, own] = &declarations(Some(&own))[..] else { panic!() };
        let (name, base) = (own.base.clone(), "expert".to_owned());
        assert_eq!(
            *fitted,
            pb::Profile { name, base, tuning: fitted.tuning, ..Default::default() }
        );
    }
}
