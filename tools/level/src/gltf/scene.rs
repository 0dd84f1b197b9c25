//! Walking a glTF's nodes to find where each mesh and spawn point is.

use glam::DMat4;
use gltf::json::Node;

use super::document::{Document, item};
use super::instances::{Instances, compose};
use crate::ReadOptions;
use crate::builder::Builder;
use crate::error::{Fault, fault};
use crate::tags::Tags;

/// One node's use of a mesh.
pub(super) struct Placement {
    pub transform: DMat4,
    pub tags: Tags,
    pub instances: Instances,
}

/// The placements of each mesh. Spawn points go straight to the builder.
pub(super) fn walk(
    document: &Document,
    options: &ReadOptions,
    builder: &mut Builder,
) -> Result<Vec<Vec<Placement>>, Fault> {
    let mut placements: Vec<_> = document.meshes.iter().map(|_| Vec::new()).collect();
    let mut visited = vec![false; document.nodes.len()];
    let mut waiting = Vec::new();
    // A node is met only once, which rules out cycles and trees that double at every level.
    let mut meet = |index: usize| {
        let node = item(&document.nodes, index, "node")?;
        if std::mem::replace(&mut visited[index], true) {
            return Err(fault!("node {index} has two parents or contains itself; export it again"));
        }
        Ok(node)
    };
    for root in roots(document)?.into_iter().rev() {
        waiting.push((meet(root)?, DMat4::IDENTITY, Tags::default()));
    }
    while let Some((node, above, inherited)) = waiting.pop() {
        let name = node.name.as_deref().unwrap_or_default();
        let tags = inherited.and(Tags::in_name(name, builder));
        let transform = above * local_transform(node);
        let children = node.children.as_deref().unwrap_or_default();
        if let Some(mesh) = node.mesh.map(|mesh| mesh.value()) {
            item(&document.meshes, mesh, "mesh")?;
            placements[mesh].push(Placement { transform, tags, instances: Instances::of(node) });
        } else if (tags.spawn || starts_with_spawn(name)) && is_empty(node) {
            builder.level.spawns.push(options.to_metres(transform.w_axis.truncate().as_vec3()));
        }
        for child in children.iter().rev() {
            waiting.push((meet(child.value())?, transform, tags));
        }
    }
    Ok(placements)
}

/// The default scene's nodes, or the first scene's, or else every node without a parent.
fn roots(document: &Document) -> Result<Vec<usize>, Fault> {
    if !document.scenes.is_empty() {
        let scene = item(&document.scenes, document.scene.unwrap_or(0), "scene")?;
        return Ok(scene.nodes.iter().map(|node| node.value()).collect());
    }
    let mut is_root = vec![true; document.nodes.len()];
    for child in document.nodes.iter().flat_map(|node| node.children.iter().flatten()) {
        if let Some(is_root) = is_root.get_mut(child.value()) {
            *is_root = false;
        }
    }
    Ok((0..is_root.len()).filter(|&node| is_root[node]).collect())
}

fn local_transform(node: &Node) -> DMat4 {
    match node.matrix {
        Some(columns) => DMat4::from_cols_array(&columns.map(f64::from)),
        None => compose(
            node.translation.map(|parts| parts.map(f64::from)),
            node.rotation.map(|parts| parts.0.map(f64::from)),
            node.scale.map(|parts| parts.map(f64::from)),
        ),
    }
}

fn starts_with_spawn(name: &str) -> bool {
    name.get(..5).is_some_and(|start| start.eq_ignore_ascii_case("spawn"))
}

/// A group called "Spawns" or a light called "SpawnLamp" marks no place to stand.
fn is_empty(node: &Node) -> bool {
    let is_light =
        node.extensions.as_ref().is_some_and(|all| all.others.contains_key("KHR_lights_punctual"));
    node.children.as_ref().is_none_or(Vec::is_empty) && node.camera.is_none() && !is_light
}
