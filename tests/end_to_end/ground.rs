//! The ground that is chosen for a level with no spawn points.

use std::{fmt::Write, fs};

use hindbrain_arena::shapes::{add_box, add_ramp};
use hindbrain_level::{Bounds, Mesh};
use serde_json::Value;
use tempfile::TempDir;

use crate::support::{hindbrain, json};

#[derive(Clone, Default)]
struct Layout(Mesh);

impl Layout {
    /// A box whose faces point out.
    fn solid(mut self, min: [f32; 3], max: [f32; 3]) -> Self {
        add_box(&mut self.0, Bounds { min: min.into(), max: max.into() });
        self
    }

    /// A box whose faces point in.
    fn room(self, min: [f32; 3], max: [f32; 3]) -> Self {
        self.flipped().solid(min, max).flipped()
    }

    /// Four thin walls round a square at the origin, each a solid.
    fn fence(self, width: f32, floor: f32, ceiling: f32) -> Self {
        self.solid([-0.5, floor, 0.0], [0.0, ceiling, width])
            .solid([width, floor, 0.0], [width + 0.5, ceiling, width])
            .solid([0.0, floor, -0.5], [width, ceiling, 0.0])
            .solid([0.0, floor, width], [width, ceiling, width + 0.5])
    }

    /// The same, with a ceiling.
    fn walls(self, width: f32, floor: f32, ceiling: f32) -> Self {
        self.fence(width, floor, ceiling)
            .solid([-0.5, ceiling, -0.5], [width + 0.5, ceiling + 0.5, width + 0.5])
    }

    /// Nine, over a square of 36 m.
    fn crates(self, floor: f32) -> Self {
        let places = [6.0, 17.0, 28.0].into_iter().flat_map(|x| [[x, 7.0], [x, 16.0], [x, 27.0]]);
        places.fold(self, |layout, [x, z]| {
            layout.solid([x, floor, z], [x + 2.0, floor + 2.5, z + 2.0])
        })
    }

    fn platform(self) -> Self {
        self.solid([0.0, -1.0, 0.0], [36.0, 0.0, 36.0]).crates(0.0)
    }

    fn pillars(self, floor: f32) -> Self {
        [[5.0, 5.0], [14.0, 6.0], [9.0, 14.0]].into_iter().fold(self, |layout, [x, z]| {
            layout.solid([x, floor, z], [x + 2.0, floor + 3.0, z + 2.0])
        })
    }

    fn flipped(mut self) -> Self {
        self.0.triangles.iter_mut().for_each(|corners| corners.reverse());
        self
    }

    fn save(&self, folder: &TempDir) -> String {
        let mut text = String::new();
        for vertex in &self.0.vertices {
            writeln!(text, "v {} {} {}", vertex.x, vertex.y, vertex.z).unwrap();
        }
        for [a, b, c] in &self.0.triangles {
            writeln!(text, "f {} {} {}", a + 1, b + 1, c + 1).unwrap();
        }
        let path = folder.path().join("layout.obj");
        fs::write(&path, text).unwrap();
        path.to_str().unwrap().to_owned()
    }

    fn ground(&self) -> Value {
        json(&["level", "inspect", &self.save(&TempDir::new().unwrap())])["ground"].take()
    }

    /// The lowest of the chosen ground is at this height, and it is about this wide.
    #[track_caller]
    fn assert_ground(&self, height: f64, width: f64) {
        let ground = self.ground();
        let part = |key: &str, axis: usize| ground[key][axis].as_f64().unwrap();
        assert!(
            (part("min", 1) - height).abs() < 0.5
                && (part("max", 0) - part("min", 0) - width).abs() < 3.0,
            "{ground}"
        );
    }

    #[track_caller]
    fn assert_ground_however_wound(self, height: f64, width: f64) {
        self.assert_ground(height, width);
        self.flipped().assert_ground(height, width);
    }
}

/// The outside of a solid world, 128 m across.
fn shell(top: f32) -> Layout {
    Layout::default().solid([-50.0, -64.0, -50.0], [78.0, top, 78.0])
}

fn carved(width: f32) -> Layout {
    shell(64.0).room([0.0; 3], [width, 6.0, width])
}

#[test]
fn a_room_in_an_outer_shell_is_chosen_over_its_bottom_and_roof() {
    carved(20.0).pillars(0.0).assert_ground_however_wound(0.0, 20.0);
    // Wound the other way, this is a block in a sky box.
    carved(12.0).assert_ground(0.0, 12.0);
}

#[test]
fn clutter_on_the_roof_or_a_room_on_the_bottom_does_not_mislead() {
    carved(20.0).pillars(0.0).pillars(64.0).assert_ground_however_wound(0.0, 20.0);
    let sunken = shell(-40.0).room([0.0, -63.0, 0.0], [20.0, -57.0, 20.0]).pillars(-63.0);
    sunken.assert_ground(-63.0, 20.0);
}

#[test]
fn an_open_air_level_is_played_on_top() {
    shell(0.0).assert_ground(0.0, 128.0);
    shell(0.0).pillars(0.0).assert_ground_however_wound(0.0, 128.0);
}

#[test]
fn a_field_is_chosen_over_a_sealed_building_and_a_cellar() {
    let field = Layout::default().solid([-30.0, -1.0, -30.0], [50.0, 0.0, 50.0]);
    field.clone().walls(20.0, 0.0, 8.0).pillars(0.0).assert_ground_however_wound(0.0, 80.0);
    let cellar = field.walls(20.0, 0.0, 8.0).room([-20.0, -6.0, -20.0], [-12.0, -2.0, -12.0]);
    cellar.assert_ground_however_wound(0.0, 80.0);
}

#[test]
fn a_street_is_chosen_over_the_larger_inside_and_top_of_its_block() {
    let yard = Layout::default().solid([0.0, -1.0, 0.0], [40.0, 0.0, 40.0]);
    yard.solid([4.0, 0.0, 4.0], [36.0, 9.0, 36.0]).assert_ground_however_wound(0.0, 40.0);
}

#[test]
fn a_building_is_played_inside_and_on_every_storey() {
    let mut building = (Layout::default().solid([0.0, -1.0, 0.0], [24.0, 0.0, 24.0]))
        .walls(24.0, 0.0, 8.0)
        .solid([-8.0, 8.5, -8.0], [32.0, 9.0, 32.0])
        .solid([0.0, 3.7, 14.0], [24.0, 4.0, 24.0]);
    add_ramp(&mut building.0, [2.0, 0.0, 4.0].into(), [2.0, 4.0, 14.0].into(), 3.0);
    assert!((building.ground()["max"][1].as_f64().unwrap() - 4.0).abs() < 0.5);
    building.assert_ground_however_wound(0.0, 24.0);
}

#[test]
fn a_maze_is_chosen_over_a_void_beside_it_that_is_wound_the_other_way() {
    let halls = [6.0, 12.0, 18.0]
        .into_iter()
        .fold(Layout::default().room([0.0; 3], [24.0, 5.0, 24.0]), |layout, z| {
            layout.solid([2.0, 0.0, z], [22.0, 4.0, z + 0.5])
        });
    halls.solid([30.0, -9.0, 0.0], [40.0, -2.0, 10.0]).assert_ground_however_wound(0.0, 24.0);
}

#[test]
fn an_empty_room_is_played_on_its_floor() {
    Layout::default().room([0.0; 3], [30.0, 8.0, 30.0]).assert_ground(0.0, 30.0);
}

#[test]
fn a_platform_in_a_sky_box_is_chosen_over_the_boxs_floor() {
    let sky = Layout::default().room([-30.0, -20.0, -30.0], [50.0, 30.0, 50.0]);
    let level = sky.solid([0.0, -1.0, 0.0], [20.0, 0.0, 20.0]).pillars(0.0);
    level.assert_ground_however_wound(0.0, 20.0);
}

#[test]
fn a_room_is_chosen_over_its_wider_roof_under_a_sky_box() {
    let sky = Layout::default().room([-6.0, 6.0, -6.0], [26.0, 30.0, 26.0]).pillars(6.0);
    sky.room([0.0; 3], [20.0, 5.9, 20.0]).pillars(0.0).assert_ground_however_wound(0.0, 20.0);
}

#[test]
fn what_holds_a_platform_up_does_not_furnish_the_bottom_of_its_shell() {
    for half in [1.0, 4.0, 10.0] {
        let tower = |layout: Layout| {
            layout
                .solid([18.0 - half, -64.0, 18.0 - half], [18.0 + half, -1.0, 18.0 + half])
                .platform()
        };
        for shell in [shell(64.0), shell(64.0).flipped()] {
            tower(shell.clone()).assert_ground(0.0, 36.0);
            tower(shell).fence(36.0, 0.0, 6.0).assert_ground(0.0, 36.0);
        }
    }
}

/// Ground far wider than any level on it.
fn plain(top: f32) -> Layout {
    Layout::default().solid([-70.0, top - 1.0, -70.0], [110.0, top, 110.0])
}

#[test]
fn a_floating_arena_is_chosen_over_a_kill_plane_with_scenery() {
    let rocks = plain(-40.0).solid([70.0, -40.0, 70.0], [80.0, -25.0, 80.0]);
    rocks.platform().assert_ground_however_wound(0.0, 36.0);
}

#[test]
fn a_walled_arena_is_chosen_over_the_plain_round_it() {
    plain(0.0).fence(36.0, 0.0, 6.0).crates(0.0).assert_ground_however_wound(0.0, 36.0);
}

#[test]
fn an_empty_hall_is_chosen_over_its_roof_with_vents() {
    let floor = Layout::default().solid([0.0, -1.0, 0.0], [36.0, 0.0, 36.0]);
    floor.walls(36.0, 0.0, 5.0).crates(5.5).assert_ground(0.0, 36.0);
}

#[test]
fn two_maps_in_like_shells_give_different_matches_and_say_where() {
    let folder = TempDir::new().unwrap();
    let digests = [20.0, 26.0].map(|width| {
        let level = carved(width).pillars(0.0).save(&folder);
        let output = hindbrain(&["demo", "--level", &level, "--seconds", "10", "--json"]);
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        let (said, ground) = (String::from_utf8(output.stderr).unwrap(), &report["ground"]);
        let area = format!("bots play on {:.0} m²", ground["area_m2"].as_f64().unwrap());
        assert!(said.contains(&area) && said.contains("--spawns"), "{said}");
        assert!(ground["min"][1].as_f64().unwrap().abs() < 0.5, "{ground}");
        assert!(report["kills"].as_u64().unwrap() > 0, "{report}");
        report["digest"].clone()
    });
    assert_ne!(digests[0], digests[1]);
}

#[test]
fn bench_says_which_ground_and_given_spawn_points_leave_no_choice() {
    let folder = TempDir::new().unwrap();
    let level = Layout::default().room([0.0; 3], [20.0, 8.0, 20.0]).save(&folder);
    let report = json(&["bench", "--level", &level, "--soak", "10", "--bots", "2"]);
    assert!(report["ground"]["max"][1].as_f64().unwrap() < 0.5, "{report}");

    let spawns = folder.path().join("spawns.txt");
    fs::write(&spawns, "5 8 5").unwrap();
    let report = json(&["level", "inspect", &level, "--spawns", spawns.to_str().unwrap()]);
    assert!(report.get("ground").is_none() && report["spawns_connected"] == 1, "{report}");
}
