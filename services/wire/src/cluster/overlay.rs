//! Overlays on a hop. Each piece's contents cross a stream once.

use std::{collections::BTreeMap, sync::Arc};

use bytes::Bytes;
use glam::{Quat, Vec3};
use hindbrain_model::{self as model, Level, Overlay, Piece, Pieces, Pose, limits};
use hindbrain_proto::cluster::v1 as pb;
use serde::{Deserialize, Serialize};

use super::{Mirror, mirror_required, mirror_structs, read_named, write_named};
use crate::invalid::{Checked, invalid};

mirror_structs! {
    Blocked { bounds, solid }
    Smoke { centre, radius }
    Fog { bounds, depth }
    MoverState { id, pose, velocity, spin, still_s }
}

impl Mirror<pb::Pose> for Pose {
    fn write(&self) -> pb::Pose {
        let Self { position, rotation } = self;
        pb::Pose { position: position.write(), axis: rotation.xyz().write(), w: rotation.w }
    }

    fn read(wire: &pb::Pose) -> Checked<Self> {
        let rotation = Vec3::read(&wire.axis)?.extend(Mirror::read(&wire.w)?);
        Ok(Self { position: Mirror::read(&wire.position)?, rotation: Quat::from_vec4(rotation) })
    }
}
mirror_required!(Pose, pb::Pose);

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

    pub(super) fn write(&mut self, overlay: &Arc<Overlay>) -> Option<pb::Overlay> {
        let Overlay {
            open_doors,
            blocked,
            disabled_links,
            busy_links,
            smoke,
            fog,
            movers,
            pieces,
            closures,
        } = &**overlay;
        let pieces = if *pieces == self.0.pieces { Bytes::new() } else { self.pack(pieces) };
        self.0 = Arc::clone(overlay);
        Some(pb::Overlay {
            open_doors: open_doors.write(),
            blocked: blocked.write(),
            disabled_links: disabled_links.write(),
            busy_links: busy_links.write(),
            smoke: smoke.write(),
            fog: fog.write(),
            movers: movers.write(),
            pieces,
            closures: *closures,
        })
    }

    pub(super) fn read(&mut self, wire: &Option<pb::Overlay>) -> Checked<()> {
        let wire = wire.as_ref().ok_or_else(|| invalid!("the overlay is missing"))?;
        let read = Overlay {
            open_doors: Mirror::read(&wire.open_doors)?,
            blocked: Mirror::read(&wire.blocked)?,
            disabled_links: Mirror::read(&wire.disabled_links)?,
            busy_links: Mirror::read(&wire.busy_links)?,
            smoke: Mirror::read(&wire.smoke)?,
            fog: Mirror::read(&wire.fog)?,
            movers: Mirror::read(&wire.movers)?,
            pieces: match wire.pieces.is_empty() {
                true => Arc::clone(&self.0.pieces),
                false => Arc::new(self.unpack(read_named(&wire.pieces)?)?),
            },
            closures: wire.closures,
        };
        if *self.0 != read {
            self.0 = read.into();
        }
        Ok(())
    }

    fn pack(&self, pieces: &Pieces) -> Bytes {
        let known = self.known();
        let fresh =
            lists(pieces).into_iter().flatten().filter(|it| !known.contains_key(&it.digest));
        write_named(&PackedPieces {
            lists: lists(pieces)
                .map(|list| list.iter().map(|it| (it.id, it.digest, it.leaving)).collect()),
            contents: fresh.map(|piece| (piece.digest, Arc::clone(&piece.level))).collect(),
        })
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
