//! Overlays on a hop. One that has not changed is not sent, and each piece's contents cross once.

use std::{collections::BTreeMap, sync::Arc};

use glam::Vec3;
use hindbrain_model::{Level, Overlay, Piece, Pieces, limits};
use serde::{Deserialize, Serialize};

use super::codec::{Reader, Writer, corrupt, fields};
use crate::invalid::{Checked, invalid};

fields! {
    Overlay, put_rest, fill_rest, without pieces;
    open_doors, blocked, disabled_links, busy_links, smoke, fog, movers, closures,
}

/// One end of one stream. It remembers the last overlay that passed.
#[derive(Default)]
pub struct OverlayStream(Arc<Overlay>);

#[derive(Serialize, Deserialize)]
struct PackedPieces {
    /// Each piece's id, digest and whether it is leaving.
    lists: [Vec<(u32, u128, bool)>; 3],
    contents: BTreeMap<u128, Arc<Level>>,
}

fn lists(pieces: &Pieces) -> [&Vec<Piece>; 3] {
    [&pieces.present, &pieces.baking, &pieces.ground]
}

impl OverlayStream {
    /// The last that was read. Its address changes only when it does.
    pub fn overlay(&self) -> &Arc<Overlay> {
        &self.0
    }

    fn known(&self) -> BTreeMap<u128, &Piece> {
        lists(&self.0.pieces).into_iter().flatten().map(|piece| (piece.digest, piece)).collect()
    }

    pub(super) fn write(&mut self, out: &mut Writer, overlay: &Arc<Overlay>) {
        let has_changed = !Arc::ptr_eq(&self.0, overlay) && self.0 != *overlay;
        out.put(&has_changed);
        if has_changed {
            put_rest(out, overlay);
            out.put(&(overlay.pieces != self.0.pieces).then(|| self.pack(&overlay.pieces)));
        }
        self.0 = Arc::clone(overlay);
    }

    pub(super) fn read(&mut self, from: &mut Reader) -> Checked<()> {
        if from.take()? {
            let mut read = Overlay { pieces: Arc::clone(&self.0.pieces), ..Overlay::default() };
            fill_rest(from, &mut read)?;
            if let Some(packed) = from.take()? {
                read.pieces = Arc::new(self.unpack(packed)?);
            }
            if !read.is_sound() {
                return Err(corrupt("part of the level is out of range"));
            }
            self.0 = read.into();
        }
        Ok(())
    }

    fn pack(&self, pieces: &Pieces) -> PackedPieces {
        let known = self.known();
        let fresh =
            lists(pieces).into_iter().flatten().filter(|it| !known.contains_key(&it.digest));
        PackedPieces {
            lists: lists(pieces)
                .map(|list| list.iter().map(|it| (it.id, it.digest, it.leaving)).collect()),
            contents: fresh.map(|piece| (piece.digest, Arc::clone(&piece.level))).collect(),
        }
    }

    fn unpack(&self, PackedPieces { lists, contents }: PackedPieces) -> Checked<Pieces> {
        let known = self.known();
        let piece = |(id, digest, leaving)| {
            let (bounds, level) = match (known.get(&digest), contents.get(&digest)) {
                (Some(known), _) => (known.bounds, &known.level),
                (None, Some(level)) => (level.bounds(), level),
                (None, None) => return Err(invalid!("piece {id} has not been sent")),
            };
            // Baking takes time in proportion to this.
            let is_sound = bounds.size().cmple(Vec3::splat(limits::PIECE_WIDTH_M)).all();
            let piece = Piece { id, digest, bounds, leaving, level: Arc::clone(level) };
            is_sound.then_some(piece).ok_or_else(|| invalid!("piece {id} is too wide"))
        };
        let [present, baking, ground] =
            lists.map(|list| list.into_iter().map(piece).collect::<Checked<_>>());
        Ok(Pieces { present: present?, baking: baking?, ground: ground? })
    }
}
