//! Cutting a level into chunks that are named by their hashes.

use std::collections::BTreeMap;

use bytes::Bytes;
use prost::Message;
use sha2::{Digest, Sha256};

use crate::pb;

/// At most 3.4 MB even if no vertex is shared, which fits one message.
const TRIANGLES_PER_CHUNK: usize = 75_000;

/// A level ready to upload. Cloning it is cheap, so make it once and use it for every match.
#[derive(Clone, Debug)]
pub struct LevelData {
    hashes: Vec<Bytes>,
    chunks: BTreeMap<Bytes, Bytes>,
}

impl LevelData {
    /// Takes a level of any size.
    pub fn new(mut level: pb::LevelChunk) -> Self {
        let space = level.space;
        let meshes = std::mem::take(&mut level.meshes);
        let navmeshes = level.navmesh.take().into_iter().flat_map(split_navmesh);
        let navmeshes = navmeshes.map(|navmesh| pb::LevelChunk {
            space,
            navmesh: Some(navmesh),
            ..Default::default()
        });
        let mut chunks: Vec<_> = [level].into_iter().chain(navmeshes).collect();
        let mut room = 0;
        for mesh in meshes.into_iter().flat_map(split_mesh) {
            // An empty mesh still takes some bytes.
            let size = mesh.indices.len().max(mesh.vertices.len() / 3) / 3 + 1;
            if size > room {
                chunks.push(pb::LevelChunk { space, ..Default::default() });
                room = TRIANGLES_PER_CHUNK;
            }
            room = room.saturating_sub(size);
            let last = chunks.len() - 1;
            chunks[last].meshes.push(mesh);
        }

        let mut data = Self::named([]);
        for chunk in chunks {
            let bytes = Bytes::from(chunk.encode_to_vec());
            let hash = Bytes::copy_from_slice(&Sha256::digest(&bytes));
            data.hashes.push(hash.clone());
            data.chunks.insert(hash, bytes);
        }
        data
    }

    /// Names a level that the service already has, by the [`hashes`](Self::hashes) of its chunks.
    /// The match cannot then move to a replica that lacks it, or outlast a restart of the service.
    pub fn named(hashes: impl IntoIterator<Item = Bytes>) -> Self {
        Self { hashes: hashes.into_iter().collect(), chunks: BTreeMap::new() }
    }

    /// The SHA-256 of each chunk.
    pub fn hashes(&self) -> &[Bytes] {
        &self.hashes
    }

    /// The encoded chunk with this hash.
    #[doc(hidden)]
    pub fn chunk(&self, hash: &[u8]) -> Option<&Bytes> {
        self.chunks.get(hash)
    }
}

fn split_mesh(mut mesh: pb::Mesh) -> Vec<pb::Mesh> {
    if goes_whole(&mesh.vertices, &mesh.indices) {
        return vec![mesh];
    }
    let vertices = std::mem::take(&mut mesh.vertices);
    let indices = std::mem::take(&mut mesh.indices);
    let piece = |indices: &[u32]| {
        let (vertices, indices) = extract(&vertices, indices);
        pb::Mesh { vertices, indices, ..mesh.clone() }
    };
    indices.chunks(3 * TRIANGLES_PER_CHUNK).map(piece).collect()
}

fn split_navmesh(navmesh: pb::Navmesh) -> Vec<pb::Navmesh> {
    let sizes = if navmesh.sizes.is_empty() {
        vec![3; navmesh.indices.len() / 3]
    } else {
        navmesh.sizes.clone()
    };
    let count = |sizes: &[u32]| sizes.iter().map(|&size| size as usize).sum::<usize>();
    if goes_whole(&navmesh.vertices, &navmesh.indices) || count(&sizes) != navmesh.indices.len() {
        return vec![navmesh];
    }
    let largest = sizes.iter().copied().max().unwrap_or(3).max(3) as usize;
    let mut left = navmesh.indices.as_slice();
    let piece = |sizes: &[u32]| {
        let (vertices, indices) =
            extract(&navmesh.vertices, left.split_off(..count(sizes)).unwrap_or_default());
        pb::Navmesh { vertices, indices, sizes: sizes.to_vec() }
    };
    sizes.chunks((3 * TRIANGLES_PER_CHUNK / largest).max(1)).map(piece).collect()
}

/// Whether it is small, or malformed, in which case the service can say what is wrong with it.
fn goes_whole(vertices: &[f32], indices: &[u32]) -> bool {
    let vertex_count = vertices.len() / 3;
    indices.len().max(vertex_count) <= 3 * TRIANGLES_PER_CHUNK
        || indices.iter().any(|&index| index as usize >= vertex_count)
}

/// The vertices that these indices use, and the indices renumbered to suit.
fn extract(vertices: &[f32], indices: &[u32]) -> (Vec<f32>, Vec<u32>) {
    let (mut used, mut numbers) = (Vec::new(), BTreeMap::new());
    let renumber = |&index: &u32| {
        let next = numbers.len() as u32;
        *numbers.entry(index).or_insert_with(|| {
            used.extend_from_slice(&vertices[index as usize * 3..][..3]);
            next
        })
    };
    let indices = indices.iter().map(renumber).collect();
    (used, indices)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_mesh_is_cut_into_messages_that_hold_the_same_triangles() {
        let corners = 3 * 200_000;
        let mesh = pb::Mesh {
            vertices: (0..corners * 3).map(|n| n as f32).collect(),
            indices: (0..corners).rev().collect(),
            blocks_sight: Some(false),
            ..Default::default()
        };
        let corners_of = |mesh: &pb::Mesh| -> Vec<f32> {
            mesh.indices.iter().map(|&index| mesh.vertices[index as usize * 3]).collect()
        };
        let data =
            LevelData::new(pb::LevelChunk { meshes: vec![mesh.clone()], ..Default::default() });

        let mut received = Vec::new();
        for hash in data.hashes() {
            let bytes = data.chunk(hash).unwrap();
            assert!(bytes.len() < 4_000_000);
            for piece in pb::LevelChunk::decode(bytes.clone()).unwrap().meshes {
                assert_eq!(piece.blocks_sight, Some(false));
                received.extend(corners_of(&piece));
            }
        }
        assert_eq!(received, corners_of(&mesh));
    }
}
