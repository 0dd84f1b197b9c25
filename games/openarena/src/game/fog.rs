//! The map's fog. The map file says where it is, and the shader scripts say how dense.

use std::collections::BTreeMap;

use glam::Vec3;

use crate::engine::Engine;

const PLANES: (usize, usize) = (2, 16);
const BRUSHES: (usize, usize) = (8, 12);
const BRUSH_SIDES: (usize, usize) = (9, 8);
const EFFECTS: (usize, usize) = (12, 72);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog {
    pub min: Vec3,
    pub max: Vec3,
    /// How much of it is drawn wholly opaque.
    pub depth: f32,
}

/// Fog whose shader the server lacks is left out.
pub fn read(engine: Engine, map_file: &[u8]) -> Vec<Fog> {
    let volumes: Vec<_> = (0..).map_while(|index| volume(map_file, index)).collect();
    if volumes.is_empty() {
        return Vec::new();
    }
    let mut depths = BTreeMap::new();
    for path in engine.list_files("scripts", ".shader") {
        let script = engine.read_file(&path).unwrap_or_default();
        depths.extend(depths_in(&String::from_utf8_lossy(&script)));
    }
    let fog = |(shader, [min, max]): (String, [Vec3; 2])| {
        Some(Fog { min, max, depth: *depths.get(&shader)? })
    };
    volumes.into_iter().filter_map(fog).collect()
}

/// A volume's shader and corners. Fog is drawn in the box of its brush's first six sides.
fn volume(map: &[u8], index: usize) -> Option<(String, [Vec3; 2])> {
    let effect = record(map, EFFECTS, index)?;
    let shader = effect[..64].split(|&byte| byte == 0).next()?;
    let first_side = word(record(map, BRUSHES, word(effect, 64)?)?, 0)?;
    let distance = |side: usize| {
        let plane = word(record(map, BRUSH_SIDES, first_side + side)?, 0)?;
        Some(f32::from_bits(word(record(map, PLANES, plane)?, 12)? as u32))
    };
    let corner = |side| Some(Vec3::new(distance(side)?, distance(side + 2)?, distance(side + 4)?));
    let (min, max) = (-corner(0)?, corner(1)?);
    Some((String::from_utf8_lossy(shader).to_lowercase(), [min.min(max), min.max(max)]))
}

fn record(map: &[u8], (lump, size): (usize, usize), index: usize) -> Option<&[u8]> {
    let (start, length) = (word(map, 8 + 8 * lump)?, word(map, 12 + 8 * lump)?);
    map.get(start..start + length)?.chunks_exact(size).nth(index)
}

fn word(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}

/// Each shader that has a line such as `fogparms ( 0.5 0.5 0.5 ) 800`, with the last number.
fn depths_in(script: &str) -> Vec<(String, f32)> {
    let (mut depths, mut shader, mut nesting) = (Vec::new(), String::new(), 0_usize);
    for line in script.lines() {
        let line = line.split("//").next().unwrap_or_default().to_lowercase();
        let mut words = line.split([' ', '\t', '(', ')', '{', '}']).filter(|it| !it.is_empty());
        match words.next() {
            Some(name) if nesting == 0 => name.clone_into(&mut shader),
            Some("fogparms") => {
                let depth = words
                    .nth(3)
                    .and_then(|word| word.parse::<f32>().ok())
                    .filter(|it| !it.is_nan());
                depths.extend(depth.map(|depth| (shader.clone(), depth.clamp(1.0, 1e5))));
            }
            _ => {}
        }
        nesting = (nesting + line.matches('{').count()).saturating_sub(line.matches('}').count());
    }
    depths
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_gives_the_depth_of_each_fog() {
        let script = "wall\r\n{\r\n {\n map a.tga\n }\n}\n// fogparms ( 1 1 1 ) 5\n\
            Sfx/Mist {\n\tfogParms ( .5 0 0.5 ) 800 // thin\n}\nmurk\n{\nfogparms (0 0 0) 64\n}";
        assert_eq!(depths_in(script), [("sfx/mist".to_owned(), 800.0), ("murk".to_owned(), 64.0)]);
    }
}
