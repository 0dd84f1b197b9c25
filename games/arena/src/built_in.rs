//! The level that is played when no file is given.

use glam::{Vec3, vec3};
use hindbrain_level::{Area, Bounds, Item, Level, Link, Mesh, Passage};

use crate::shapes::{add_box, add_ramp, add_stairs};

type Corners = ([f32; 3], [f32; 3]);

/// The boxes that cross the middle, x = 0. North is -Z.
const MIDDLE: [Corners; 9] = [
    ([-25.0, -3.5, -25.0], [25.0, 0.0, -7.0]), // the yard north of the pit
    ([-25.0, -3.5, 7.0], [25.0, 0.0, 25.0]),   // and south of it
    ([-5.0, -3.5, -7.0], [5.0, -2.5, 7.0]),    // the pit's floor
    ([-26.0, -3.5, -26.0], [26.0, 11.0, -25.0]), // the north wall
    ([-26.0, -3.5, 25.0], [26.0, 11.0, 26.0]), // the south wall
    ([-16.0, 3.2, -1.5], [16.0, 3.5, 1.5]),    // the bridge
    ([-19.0, 6.7, -18.0], [19.0, 7.0, -14.0]), // the balcony
    ([-6.0, 6.7, -25.0], [6.0, 7.0, -18.0]),   // the lookout behind it
    ([-3.0, 0.0, 19.5], [3.0, 3.0, 20.0]),     // a screen inside the pen
];

/// The boxes of the east side. The west side mirrors them.
const EAST: [Corners; 13] = [
    ([5.0, -3.5, -7.0], [25.0, 0.0, 7.0]), // the yard beside the pit
    ([25.0, -3.5, -25.0], [26.0, 11.0, 25.0]), // the wall
    ([16.0, 3.2, -14.0], [25.0, 3.5, 14.0]), // the gallery
    ([16.0, 0.0, -8.0], [17.0, 3.2, -4.0]), // its piers
    ([16.0, 0.0, 4.0], [17.0, 3.2, 8.0]),
    ([16.0, 3.5, 5.0], [16.5, 4.7, 11.0]),   // its parapet
    ([5.0, 0.0, -19.0], [6.0, 6.7, -14.0]),  // the balcony's pier
    ([2.0, 0.0, 14.0], [8.0, 3.0, 14.5]),    // the pen's front
    ([7.5, 0.0, 14.5], [8.0, 3.0, 21.0]),    // and its side
    ([10.0, 0.0, -10.0], [12.5, 2.6, -7.5]), // tall cover
    ([9.0, 0.0, 4.0], [10.0, 1.0, 8.0]),     // low cover
    ([12.0, 0.0, 16.0], [15.0, 1.0, 17.0]),
    ([11.0, 0.0, -21.0], [14.0, 1.0, -20.0]),
];

const EAST_SPAWNS: [[f32; 3]; 8] = [
    [18.0, 0.0, 22.0],
    [17.0, 0.0, -22.5],
    [21.0, 0.0, 6.0],
    [21.0, 0.0, -7.0],
    [22.0, 3.5, 9.0],
    [22.5, 3.5, -6.0],
    [5.0, 0.0, 22.5],
    [3.5, 7.0, -22.5],
];

const ITEMS: [(&str, [f32; 3]); 8] = [
    ("item_armor_body", [2.0, -2.0, 2.0]),
    ("item_armor_combat", [0.0, 7.5, -23.0]),
    ("weapon_cannon", [0.0, 4.0, 0.0]),
    ("weapon_mortar", [0.0, 0.5, -21.0]),
    ("weapon_shard_rifle", [0.0, 0.5, 17.0]),
    ("ammo_cannon", [0.0, 0.5, 23.0]),
    ("item_health_large", [22.0, 0.5, 0.0]),
    ("item_health_large", [-22.0, 0.5, 0.0]),
];

/// A walled yard 50 m square. Two galleries are joined by a bridge over a pit with lava at one
/// end, and a balcony above them is reached by ramps or a jump pad.
pub fn built_in_level() -> Level {
    let mut mesh = Mesh::default();
    let mut spawns = Vec::new();
    for (min, max) in MIDDLE {
        add_box(&mut mesh, Bounds { min: min.into(), max: max.into() });
    }
    add_ramp(&mut mesh, vec3(-3.5, -2.5, 0.0), vec3(-3.5, 0.0, 7.0), 3.0);
    for side in [1.0, -1.0] {
        let mirror = |point: [f32; 3]| Vec3::from(point) * vec3(side, 1.0, 1.0);
        for (a, b) in EAST.map(|(a, b)| (mirror(a), mirror(b))) {
            add_box(&mut mesh, Bounds { min: a.min(b), max: a.max(b) });
        }
        add_stairs(&mut mesh, mirror([23.0, 0.0, 21.0]), mirror([23.0, 3.5, 14.0]), 4.0, 14);
        add_ramp(&mut mesh, mirror([23.0, 0.0, -22.0]), mirror([23.0, 3.5, -14.0]), 4.0);
        add_ramp(&mut mesh, mirror([17.5, 3.5, -6.0]), mirror([17.5, 7.0, -14.0]), 3.0);
        spawns.extend(EAST_SPAWNS.map(mirror));
    }
    let lava = Bounds { min: vec3(-5.0, -2.6, -7.0), max: vec3(5.0, -2.2, -5.0) };
    let pad = Passage::JumpPad {
        trigger: Bounds { min: vec3(-0.75, 0.0, -10.25), max: vec3(0.75, 0.2, -8.75) },
        velocity: vec3(0.0, 18.5, -5.0),
    };
    Level {
        meshes: vec![mesh],
        areas: vec![Area { bounds: lava, cost: 1.0, hazard: true }],
        links: vec![Link { id: 1, passage: pad }],
        spawns,
        items: ITEMS
            .map(|(class, at)| Item { class: class.to_owned(), position: at.into() })
            .into(),
        ..Default::default()
    }
}
