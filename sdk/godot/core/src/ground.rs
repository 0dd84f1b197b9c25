//! Baking a level apart from any match, to draw its ground and links.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread::{self, JoinHandle},
};

use godot::prelude::*;
use hindbrain_sdk::{LevelData, pb};
use hindbrain_spatial::{Baked, Scene, bake};
use hindbrain_wire::{LevelName, LevelSource, Space, read_level, read_walker};

use crate::messages::Messages;

/// Dropping it stops the bake.
#[derive(GodotClass)]
#[class(init, tool, base = RefCounted)]
pub struct HindbrainSurvey {
    baking: Option<JoinHandle<Result<Baked, String>>>,
    is_unwanted: Arc<AtomicBool>,
}

fn survey(
    level: pb::LevelChunk,
    body: &pb::Body,
    gravity: f32,
    is_unwanted: &AtomicBool,
) -> Result<Baked, String> {
    let (space, data) = (Space::read(None).map_err(|it| it.0)?, LevelData::new(level));
    let name = LevelName::new(data.hashes(), space).map_err(|it| it.0)?;
    let chunks = name.chunks.iter().filter_map(|hash| data.chunk(hash).cloned()).collect();
    let level = read_level(&LevelSource { name, chunks }).map_err(|it| it.0)?;
    let walker = read_walker(body, space, gravity).map_err(|it| it.0)?;
    let progress = |_| {
        if is_unwanted.load(Relaxed) {
            std::panic::resume_unwind(Box::new(()));
        }
    };
    // Rayon's own threads would outlive the library.
    let baked = rayon::ThreadPoolBuilder::new().build_scoped(rayon::ThreadBuilder::run, |pool| {
        pool.install(|| bake(&level, &Scene::new(&level), walker, &progress))
    });
    baked.map_err(|it| it.to_string())?.map_err(|fault| format!("the level has {fault}"))
}

fn drawing(Baked { mesh, flaws, .. }: &Baked) -> VarDictionary {
    let (mut triangles, mut edges, mut links) = (Vec::new(), Vec::new(), Vec::new());
    for polygon in mesh.polygons() {
        let corners: Vec<_> =
            mesh.corners_of(polygon).map(|it| Vector3::from_array(it.into())).collect();
        for (index, &corner) in corners.iter().enumerate() {
            let next = corners[(index + 1) % corners.len()];
            edges.extend([corner, next]);
            triangles.extend(
                (1..corners.len() - 1)
                    .contains(&index)
                    .then_some([corners[0], corner, next])
                    .into_iter()
                    .flatten(),
            );
        }
    }
    for link in mesh.links() {
        links.extend(
            [link.passage.takeoff, link.passage.to].map(|it| Vector3::from_array(it.into())),
        );
    }
    let mut drawing = VarDictionary::new();
    for (name, points) in [("triangles", triangles), ("edges", edges), ("links", links)] {
        drawing.set(name, &PackedVector3Array::from(points));
    }
    let flaws: PackedStringArray = flaws.iter().map(|flaw| GString::from(&flaw.text)).collect();
    drawing.set("flaws", &flaws);
    drawing
}

#[godot_api]
impl HindbrainSurvey {
    /// Begins to bake a `LevelChunk` for a `Body`, on other threads.
    #[func]
    fn begin(&mut self, level: Variant, body: Variant, gravity: f32) {
        self.stop();
        let (messages, is_unwanted) = (Messages::default(), Arc::clone(&self.is_unwanted));
        let (level, body) =
            (messages.read("LevelChunk", Some(level)), messages.read("Body", Some(body)));
        self.baking = Some(thread::spawn(move || survey(level?, &body?, gravity, &is_unwanted)));
    }

    /// Empty until it is done. Then once: `flaws`, and unless it failed, `triangles`, and pairs of
    /// points as `edges` and `links`.
    #[func]
    fn take_result(&mut self) -> VarDictionary {
        let Some(baking) = self.baking.take_if(|it| it.is_finished()) else {
            return VarDictionary::new();
        };
        match baking.join().unwrap_or_else(|_| Err("baking the level failed".to_owned())) {
            Ok(baked) => drawing(&baked),
            Err(fault) => {
                let mut result = VarDictionary::new();
                result.set("flaws", &PackedStringArray::from([GString::from(&fault)]));
                result
            }
        }
    }
}

impl HindbrainSurvey {
    fn stop(&mut self) {
        std::mem::take(&mut self.is_unwanted).store(true, Relaxed);
        drop(self.baking.take().map(JoinHandle::join));
    }
}

impl Drop for HindbrainSurvey {
    fn drop(&mut self) {
        self.stop();
    }
}
