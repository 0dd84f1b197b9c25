//! What the checks share: summing up samples, and reporting a finding.

use hindbrain_model::{Notice, NoticeKind};

pub(crate) fn notice(kind: NoticeKind, text: String) -> Notice {
    Notice { kind, text, place: None }
}

/// Zero if there are no values.
pub(crate) fn median(values: impl Iterator<Item = f32>) -> f32 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(0.0)
}

/// The share of the samples for which something holds.
pub(crate) fn share<T>(samples: &[T], holds: impl Fn(&T) -> bool) -> f32 {
    samples.iter().filter(|sample| holds(sample)).count() as f32 / samples.len().max(1) as f32
}
