//! What a match starts with.

use std::time::Duration;

use hindbrain_sdk::{self as sdk, LevelData};

use crate::{guard::Invalid, import::Import, layout::Extents, members::Text, messages::Setup};

impl Setup {
    pub unsafe fn on(&self, level: LevelData, extents: &Extents) -> Result<sdk::Setup, Invalid> {
        let text = |text: Text, name| {
            unsafe { text.import_as(name, extents) }.map(|text| (!text.is_empty()).then_some(text))
        };
        let mut setup = sdk::Setup::new(level);
        setup.settings =
            unsafe { self.settings.import_as("settings", extents) }?.unwrap_or_default();
        setup.declarations =
            unsafe { self.declarations.import_as("declarations", extents) }?.unwrap_or_default();
        setup.give_up_after =
            unsafe { self.give_up_after_s.import_as("give_up_after_s", extents) }?
                .map(Duration::try_from_secs_f64)
                .transpose()
                .map_err(|_| Invalid::new("is negative or not finite").within("give_up_after_s"))?;
        setup.security.token = text(self.token, "token")?;
        setup.security.ca_pem = text(self.ca_pem, "ca_pem")?;
        setup.security.server_name = text(self.server_name, "server_name")?;
        let certificate = text(self.certificate_pem, "certificate_pem")?;
        let key = text(self.key_pem, "key_pem")?;
        if certificate.is_some() != key.is_some() {
            return Err(Invalid::new("needs both certificate_pem and key_pem, or neither"));
        }
        setup.security.identity_pem = certificate.zip(key);
        Ok(setup)
    }
}
