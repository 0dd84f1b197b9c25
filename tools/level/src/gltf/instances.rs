//! The copies of a mesh that one node asks for with `EXT_mesh_gpu_instancing`.

use glam::{DMat4, DQuat, DVec3};
use gltf::json::Node;

use super::accessor::Elements;
use super::buffers::Buffers;
use super::document::{Document, item};
use crate::error::Fault;

/// The accessors that place each copy. With none, there is one copy, where the node is.
#[derive(Default)]
pub(super) struct Instances {
    translation: Option<usize>,
    rotation: Option<usize>,
    scale: Option<usize>,
}

impl Instances {
    pub fn of(node: &Node) -> Self {
        let accessor = |name: &str| {
            let extension = node.extensions.as_ref()?.others.get("EXT_mesh_gpu_instancing")?;
            Some(extension.get("attributes")?.get(name)?.as_u64()? as usize)
        };
        Self {
            translation: accessor("TRANSLATION"),
            rotation: accessor("ROTATION"),
            scale: accessor("SCALE"),
        }
    }

    pub fn count(&self, document: &Document) -> Result<usize, Fault> {
        match self.translation.or(self.rotation).or(self.scale) {
            Some(at) => Ok(item(&document.accessors, at, "accessor")?.count.0 as usize),
            None => Ok(1),
        }
    }

    pub fn transform(
        &self,
        copy: usize,
        document: &Document,
        buffers: &Buffers,
    ) -> Result<DMat4, Fault> {
        let vector = |at| Elements::<3>::new(document, buffers, at)?.get(copy);
        let quaternion = |at| Elements::<4>::new(document, buffers, at)?.get(copy);
        Ok(compose(
            self.translation.map(vector).transpose()?,
            self.rotation.map(quaternion).transpose()?,
            self.scale.map(vector).transpose()?,
        ))
    }
}

pub(super) fn compose(
    translation: Option<[f64; 3]>,
    rotation: Option<[f64; 4]>,
    scale: Option<[f64; 3]>,
) -> DMat4 {
    let rotation = rotation.and_then(|parts| glam::DVec4::from(parts).try_normalize());
    DMat4::from_scale_rotation_translation(
        scale.map_or(DVec3::ONE, DVec3::from),
        rotation.map_or(DQuat::IDENTITY, DQuat::from_vec4),
        translation.map_or(DVec3::ZERO, DVec3::from),
    )
}
