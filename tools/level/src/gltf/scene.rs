//! Walking a glTF's nodes to find where each mesh, collider and spawn point is.

use glam::DMat4;
use gltf::json::Node;

use super::colliders::{Body, Collider, body_of, has_collider, names_geometry};
use super::document::{Document, item};
use super::instances::{Instances, compose};
use crate::builder::Builder;
use crate::error::{Fault, fault, quoted};
use crate::tags::Tags;
use crate::{ReadOptions, Surface};

/// One node's use of a mesh or a shape.
pub(super) struct Placement {
    pub transform: DMat4,
    pub tags: Tags,
    pub instances: Instances,
    /// It is what some physics body looks like.
    pub has_body: bool,
    pub is_tagged: bool,
}

#[derive(Default)]
pub(super) struct Contents {
    /// For each mesh.
    pub drawn: Vec<Vec<Placement>>,
    pub colliders: Vec<(Collider, Placement)>,
}

/// Spawn points go straight to the builder.
pub(super) fn walk(
    document: &Document,
    options: &ReadOptions,
    builder: &mut Builder,
) -> Result<Contents, Fault> {
    let mut contents = Contents::default();
    contents.drawn.resize_with(document.meshes.len(), Vec::new);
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
        waiting.push((meet(root)?, DMat4::IDENTITY, Tags::default(), None));
    }
    while let Some((node, above, inherited, body)) = waiting.pop() {
        let name = node.name.as_deref().unwrap_or_default();
        let mesh = node.mesh.and_then(|mesh| document.meshes.get(mesh.value()));
        let own_tags = inherited.and(Tags::in_name(name, builder));
        let transform = above * local_transform(node);
        let children = node.children.as_deref().unwrap_or_default();
        // A body's collider is as its one mesh is tagged, whichever of them the name is on.
        let drawn = children.iter().filter_map(|it| document.nodes.get(it.value()));
        let drawn: Vec<_> = drawn.filter(|it| it.mesh.is_some()).collect();
        let tags = match drawn[..] {
            [only] if body_of(node).is_some() => {
                own_tags.and(Tags::in_name(only.name.as_deref().unwrap_or_default(), builder))
            }
            _ => own_tags,
        };
        let mesh_name = mesh.and_then(|mesh| mesh.name.as_deref()).unwrap_or_default();
        let is_tagged = tags.and(Tags::in_name(mesh_name, builder)).surface() != Surface::default();
        let body = body_of(node).or(body);
        // Godot also makes a body the child of the mesh that it is for.
        let is_physical = |node: &Node| body_of(node).is_some() || has_collider(node);
        let is_bare = |node: &&Node| node.mesh.is_none();
        let mut family =
            children.iter().filter_map(|it| document.nodes.get(it.value())).filter(is_bare);
        let has_body = body.is_some() || is_physical(node) || family.any(is_physical);
        let placement =
            || Placement { transform, tags, instances: Instances::of(node), has_body, is_tagged };
        let collider = Collider::of(node, document)?;
        if collider.is_none() && names_geometry(node) {
            builder.warn(format!(
                "the collider of {} is a group of nodes, and is left out; give each mesh its own",
                quoted(name)
            ));
        }
        let collider = collider.filter(|_| body != Some(Body::Loose));
        contents.colliders.extend(collider.map(|collider| (collider, placement())));
        if let Some(mesh) = node.mesh.map(|mesh| mesh.value()) {
            item(&document.meshes, mesh, "mesh")?;
            contents.drawn[mesh].push(placement());
        } else if (tags.spawn || starts_with_spawn(name)) && is_empty(node) && !has_collider(node) {
            builder.level.spawns.push(options.to_metres(transform.w_axis.truncate().as_vec3()));
        }
        for child in children.iter().rev() {
            waiting.push((meet(child.value())?, transform, tags, body));
        }
    }
    Ok(contents)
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
