//! What a match starts with.

use std::time::Duration;

use hindbrain_sdk::{self as sdk, Embedding, LevelData};

use crate::{
    guard::Invalid, import::Import, layout::Extents, level::Level, members::Text, messages::Setup,
};

impl Setup {
    /// `None` for a match on a service.
    pub unsafe fn embedding(
        &self,
        level: &Level,
        extents: &Extents,
    ) -> Result<Option<Embedding>, Invalid> {
        let cache_folder = unsafe { self.cache_folder.import_as("cache_folder", extents) }?;
        let record_path = unsafe { self.record_path.import_as("record_path", extents) }?;
        let budget_mb = unsafe { self.record_budget_mb.import_as("record_budget_mb", extents) }?;
        let on_worker = self.on_worker.0 != 0;
        if self.embedded.0 == 0 {
            if on_worker || !cache_folder.is_empty() || !record_path.is_empty() {
                return Err(Invalid::new(
                    "has on_worker, cache_folder or record_path, which need embedded",
                ));
            }
            return Ok(None);
        }
        let mut embedding = level.embedding(cache_folder);
        if on_worker {
            embedding = embedding.on_worker();
        }
        if !record_path.is_empty() {
            embedding = embedding.with_recording(record_path.into());
        }
        Ok(Some(budget_mb.into_iter().fold(embedding, Embedding::with_recording_budget_mb)))
    }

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
