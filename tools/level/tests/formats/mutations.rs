//! Seeded damage to sound files: each is read as a sound level or refused, and promptly.

use std::time::{Duration, Instant};

use hindbrain_level::{Error, ReadOptions, read_bsp, read_spawns};
use serde_json::{Value, json};

use crate::fixtures::bsp::{Bsp, LAVA, SOLID, arch, prism_planes};
use crate::fixtures::gltf::{glb, square};
use crate::fixtures::{FLOOR, read, saved, triangles, zipped};

const SEEDS: u64 = 3000;
const PROMPTLY: Duration = Duration::from_secs(5);
const WORDS: [u32; 9] = [0, 1, 3, 11, 999, 1 << 31, u32::MAX, 0x7f7f_ffff, 0x7fc0_0000];
const TOKENS: [&str; 12] =
    ["0", "-", "nan", "e38", "9223372036854775807", "/", "\\\n", "\n", " ", "\"", "{", "\u{a0}"];

/// SplitMix64.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) % bound as u64) as usize
    }

    fn damaged(&mut self, sound: &[u8]) -> Vec<u8> {
        let mut bytes = sound.to_vec();
        for _ in 0..=self.below(3) {
            let at = self.below(bytes.len() - 4);
            match self.below(8) {
                0 => drop(bytes.splice(at..at, TOKENS[self.below(TOKENS.len())].bytes())),
                1 => bytes.truncate(at.max(8)),
                2..5 => bytes[at] ^= 1 << self.below(8),
                _ => {
                    let word = WORDS[self.below(WORDS.len())].to_le_bytes();
                    bytes[at & !3..][..4].copy_from_slice(&word);
                }
            }
        }
        bytes
    }
}

/// Both outcomes must occur, or the damage is not reaching the parser's depths.
fn survives(attempt: impl Fn(&mut Random) -> Result<bool, Error>) {
    let mut accepted = 0;
    for seed in 0..SEEDS {
        let start = Instant::now();
        let outcome = attempt(&mut Random(seed));
        assert!(start.elapsed() < PROMPTLY, "seed {seed} took {:?}", start.elapsed());
        assert_ne!(outcome, Ok(false), "seed {seed} gave an unsound result");
        accepted += u64::from(outcome.is_ok());
    }
    assert!((1..SEEDS).contains(&accepted), "{accepted} accepted");
}

fn is_sound(level: hindbrain_level::Level) -> bool {
    // Markers are many and varied, and all show their numbers when printed.
    let markers = format!("{:?}", (&level.areas, &level.links, &level.doors, &level.spawns));
    triangles(&level).flatten().all(|vertex| vertex.is_finite())
        && !markers.contains("NaN")
        && !markers.contains("inf")
}

fn busy_map() -> Vec<u8> {
    let (min, max) = ([0.0; 3], [64.0, 64.0, 16.0]);
    Bsp::floor()
        .brush(LAVA, &prism_planes(5, 40.0))
        .patch(SOLID, 3, &arch(99.0))
        .boxed("trigger_push", "target=a", min, max)
        .boxed("trigger_teleport", "target=a", min, max)
        .boxed("func_door", "angle=-1;lip=-99;team=b", min, max)
        .boxed("func_plat", "height=99", min, max)
        .entity("info_player_start", "targetname=a;origin=9 9 20;angles=1 2 3")
        .bytes()
}

fn busy_document() -> Value {
    let mut document = square();
    document["nodes"] = json!([
        {"children": [1, 2], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]},
        {"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": 2}}}},
        {"name": "spawn", "matrix": [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1]},
    ]);
    document["meshes"][0]["primitives"][0]["mode"] = 4.into();
    document["meshes"][0]["primitives"][0]["material"] = 0.into();
    document["accessors"][0]["byteOffset"] = 0.into();
    document["accessors"][0]["sparse"] = json!({
        "count": 2,
        "indices": {"bufferView": 1, "byteOffset": 0, "componentType": 5123},
        "values": {"bufferView": 0, "byteOffset": 0},
    });
    document
}

fn numbers_in(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Array(items) => items.iter_mut().flat_map(numbers_in).collect(),
        Value::Object(members) => members.values_mut().flat_map(numbers_in).collect(),
        Value::Number(_) => vec![value],
        _ => Vec::new(),
    }
}

#[test]
fn damaged_obj_never_panics_or_hangs() {
    let sound = format!("mtllib a\no hb_cost2\n{FLOOR}v 3 1 3\nusemtl b\nf 1/1/1 2//1 -1 3/1 4\n");
    survives(|random| read("a.obj", random.damaged(sound.as_bytes())).map(is_sound));
}

#[test]
fn tangled_faces_never_panic_or_hang() {
    survives(|random| {
        let corners = 3 + random.below(100);
        let mut text = String::new();
        for _ in 0..40 {
            text += &format!("v {} {} {}\n", random.below(9), random.below(2), random.below(9));
        }
        text += "f";
        for _ in 0..corners {
            text += &format!(" {}", 1 + random.below(40));
        }
        text += if random.below(50) == 0 { " 41" } else { "" };
        read("a.obj", text).map(is_sound)
    });
}

#[test]
fn damaged_spawns_never_panic_or_hang() {
    survives(|random| {
        let (_folder, path) = saved("a.txt", random.damaged(b"1 2 3\n# red team\n4.5, 5, -6\n"));
        let spawns = read_spawns(&path, &ReadOptions::default())?;
        Ok(spawns.iter().all(|spawn| spawn.is_finite()))
    });
}

#[test]
fn damaged_glb_never_panics_or_hangs() {
    let sound = glb(&busy_document());
    survives(|random| read("a.glb", random.damaged(&sound)).map(is_sound));
}

#[test]
fn gltf_with_wrong_indices_and_counts_never_panics_or_hangs() {
    let wrong = [0, 1, 2, 3, 5, 6, 13, 5120, 5121, 5125, 5126, u32::MAX.into(), u64::MAX];
    survives(|random| {
        let mut document = busy_document();
        let mut numbers = numbers_in(&mut document);
        for _ in 0..=random.below(3) {
            let at = random.below(numbers.len());
            *numbers[at] = wrong[random.below(wrong.len())].into();
        }
        read("a.glb", glb(&document)).map(is_sound)
    });
}

#[test]
fn damaged_bsp_never_panics_or_hangs() {
    let sound = busy_map();
    survives(|random| read_bsp(&random.damaged(&sound), "a").map(is_sound));
}

#[test]
fn damaged_pk3_never_panics_or_hangs() {
    let sound = zipped(&[("a.txt", b"hello"), ("maps/a.bsp", &busy_map())]);
    survives(|random| read("a.pk3", random.damaged(&sound)).map(is_sound));
}
