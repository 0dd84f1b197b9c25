//! The other files that a scenario refers to.

use std::path::{Path, PathBuf};

use toml::de::{DeTable, DeValue};

use crate::{is_profile_file, source::Source};

/// The level and profile files that a scenario names, as far as can be told even if it is invalid.
pub fn files_named_by(path: &Path) -> Vec<PathBuf> {
    // A pipe can be read only once.
    let Some(Ok(source)) = path.is_file().then(|| Source::read(path)) else { return Vec::new() };
    let (table, _) = DeTable::parse_recoverable(source.text());
    let root = DeValue::Table(table.into_inner());
    let (mut files, mut waiting) = (Vec::new(), vec![("", &root)]);
    while let Some((key, value)) = waiting.pop() {
        match value {
            DeValue::String(name) if key == "file" || key == "profile" && is_profile_file(name) => {
                files.push(source.beside(name));
            }
            DeValue::Array(items) => waiting.extend(items.iter().map(|item| (key, item.get_ref()))),
            DeValue::Table(table) => {
                waiting.extend(table.iter().map(|(key, value)| (&**key.get_ref(), value.get_ref())))
            }
            _ => {}
        }
    }
    files
}
