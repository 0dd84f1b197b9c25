//! The pieces of the level that a game has declared.

use std::{collections::BTreeMap, sync::Arc};

use hindbrain_model::{Aabb, Level, Piece, limits};
use hindbrain_proto::v1 as pb;
use prost::Message;
use sha2::{Digest, Sha256};

use crate::{
    Space,
    invalid::{Checked, Within, at_most, invalid},
    level::{add_chunk, check_ids},
};

/// Adds and removes pieces. After an error, some may have been.
pub(crate) fn declare(
    pieces: &mut BTreeMap<u32, Piece>,
    declarations: &pb::Declarations,
    space: Space,
) -> Checked<()> {
    at_most("pieces", declarations.pieces.len(), limits::PIECES)?;
    for id in &declarations.removed_pieces {
        pieces.remove(id);
    }
    for piece in &declarations.pieces {
        pieces.insert(piece.id, read(piece, space).within(|| format!("piece {}", piece.id))?);
    }
    at_most("pieces", pieces.len(), limits::PIECES)?;
    let total = |count: fn(&Level) -> usize| pieces.values().map(|piece| count(&piece.level)).sum();
    at_most("triangles in the pieces", total(Level::triangle_count), limits::PIECE_TRIANGLES)?;
    at_most("movers in the pieces", total(|level| level.movers.len()), limits::MOVERS)?;
    at_most(
        "areas, links, doors and boxes of water in the pieces",
        total(|level| {
            level.areas.len() + level.links.len() + level.doors.len() + level.water.len()
        }),
        limits::LEVEL_MARKERS,
    )?;
    let sizes = pieces.values().map(|piece| piece.bounds.size());
    // A long thin piece has whole tiles baked beside it.
    let area: f32 = sizes.map(|size| (size.x + 20.0) * (size.z + 20.0)).sum();
    if area > limits::PIECE_AREA_M2 {
        return Err(invalid!(
            "the pieces' boxes, with 10 m round each, cover {area:.0} m², and the limit is {} m²; remove those that are far from any bot",
            limits::PIECE_AREA_M2
        ));
    }
    Ok(())
}

fn read(piece: &pb::Piece, space: Space) -> Checked<Piece> {
    let chunk = piece.level.as_ref().ok_or_else(|| invalid!("its level is missing"))?;
    let mut level = Level::default();
    add_chunk(chunk, space, &mut level)?;
    check_ids(&level)?;
    let bounds = level.bounds();
    if bounds == Aabb::EMPTY {
        return Err(invalid!("it is empty; to take a piece away, list it in removed_pieces"));
    }
    let width = bounds.size().max_element();
    if width > limits::PIECE_WIDTH_M {
        return Err(invalid!(
            "it is {width:.0} m across, and the limit is {} m; check its metres_per_unit",
            limits::PIECE_WIDTH_M
        ));
    }
    let hash = Sha256::new()
        .chain_update(space.to_proto().encode_length_delimited_to_vec())
        .chain_update(chunk.encode_to_vec())
        .finalize();
    let digest = hash[..16].iter().fold(0, |digest, &byte| digest << 8 | u128::from(byte));
    Ok(Piece { id: piece.id, digest, bounds, leaving: piece.leaving, level: Arc::new(level) })
}
