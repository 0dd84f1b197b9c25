//! What each reason means, in the words of the protocol's own comments.

use std::{collections::BTreeMap, sync::LazyLock};

use prost::Message;
use prost_types::FileDescriptorSet;

/// In a descriptor's source paths: a file's enums, and an enum's values.
const ENUM: i32 = 5;
const VALUE: i32 = 2;

static MEANINGS: LazyLock<BTreeMap<String, String>> = LazyLock::new(|| {
    let files = FileDescriptorSet::decode(hindbrain_proto::DESCRIPTORS).unwrap_or_default().file;
    let Some(file) = files.iter().find(|file| file.name() == "hindbrain/v1/reason.proto") else {
        return BTreeMap::new();
    };
    let comments =
        file.source_code_info.iter().flat_map(|info| &info.location).filter_map(|location| {
            let &[ENUM, which, VALUE, value] = location.path.as_slice() else { return None };
            let name = file
                .enum_type
                .get(which as usize)?
                .value
                .get(value as usize)?
                .name()
                .strip_prefix("REASON_")?;
            Some((
                name.to_lowercase(),
                location.leading_comments().split_whitespace().collect::<Vec<_>>().join(" "),
            ))
        });
    comments.collect()
});

/// A sentence for a reason such as `heard_shot`. A user's own reason speaks for itself.
pub fn meaning_of(reason: &str) -> &str {
    MEANINGS.get(reason).map_or(reason, String::as_str)
}

/// Such as ` (heard_shot)`, to go beside the sentence. Empty for a user's own reason.
pub fn code_of(reason: &str) -> String {
    if MEANINGS.contains_key(reason) { format!(" ({reason})") } else { String::new() }
}

#[cfg(test)]
mod tests {
    use hindbrain_model::Reason;

    use super::*;

    #[test]
    fn every_reason_has_a_sentence() {
        assert_eq!(meaning_of("heard_shot"), "It heard a shot.");
        assert!(Reason::ALL.iter().all(|&reason| meaning_of(&reason.name()).ends_with('.')));
    }
}
