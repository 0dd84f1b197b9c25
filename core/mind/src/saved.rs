//! The stock mind's saved form.
//!
//! The whole mind is packed tightly, which only the same code can unpack. Its memory is also
//! written with the names of its fields, for a brain of another version.

use crate::StockMind;

const LAYOUT: &str = concat!(env!("CARGO_PKG_VERSION"), " ", env!("SOURCE_HASH"));

pub(crate) fn write(mind: &StockMind) -> Option<Vec<u8>> {
    write_as(LAYOUT, mind)
}

fn write_as(layout: &str, mind: &StockMind) -> Option<Vec<u8>> {
    let head = postcard::to_extend(
        &(layout, rmp_serde::to_vec_named(&mind.memory).ok()?),
        Vec::with_capacity(2048),
    );
    postcard::to_extend(mind, head.ok()?).ok()
}

/// As much of the mind as this version can read.
pub(crate) fn read(saved: &[u8]) -> StockMind {
    let Ok(((layout, memory), whole)) = postcard::take_from_bytes::<(&str, &[u8])>(saved) else {
        return StockMind::default();
    };
    (layout == LAYOUT).then(|| postcard::from_bytes(whole).ok()).flatten().unwrap_or_else(|| {
        let mut mind = StockMind::default();
        mind.memory = rmp_serde::from_slice(memory).unwrap_or_default();
        mind
    })
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    #[test]
    fn a_mind_from_another_version_keeps_its_memory() {
        let mut mind = StockMind::default();
        mind.memory.rumour = Some((Vec3::X, 3.0));
        let mut saved = write_as("a later one", &mind).unwrap();
        saved.truncate(saved.len() - 20);
        assert_eq!(read(&saved).memory.rumour, mind.memory.rumour);
        assert_eq!(read(b"not a mind").memory.rumour, None);
    }
}
