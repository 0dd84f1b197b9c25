//! Spawn points, items and triggers of Quake III maps.

use glam::Vec3;
use hindbrain_level::{Item, Level, Link, Passage};

use crate::fixtures::bsp::{Bsp, TRIGGER};
use crate::fixtures::{assert_near, bounds};

/// A floor and an entity 2 m square and 1 m tall that stands on its middle.
pub fn with_slab(class: &str, pairs: &str) -> Bsp {
    Bsp::floor().boxed(class, pairs, [-32.0, -32.0, 0.0], [32.0, 32.0, 32.0])
}

fn launch_velocity(level: &Level) -> Vec3 {
    match level.links[..] {
        [Link { id: 1, passage: Passage::JumpPad { velocity, .. } }] => velocity,
        _ => panic!("not one pad: {:?}", level.links),
    }
}

#[test]
fn spawn_points_are_the_feet_and_never_sunk_in_the_floor() {
    let level = Bsp::floor()
        .entity("info_player_deathmatch", "origin=32 64 56")
        .entity("team_CTF_redplayer", "origin=32 64 56")
        .entity("team_CTF_bluespawn", "origin=0 0 16")
        .entity("info_player_intermission", "origin=0 0 99")
        .level();
    assert_eq!(level.spawns, [Vec3::new(1.0, 1.0, -2.0), Vec3::ZERO]);
}

#[test]
fn items_of_other_game_modes_are_left_out() {
    let level = Bsp::floor()
        .entity("weapon_railgun", "origin=32 0 64;notfree=1")
        .entity("team_CTF_redflag", "gametype=ctf, oneflag")
        .entity("ammo_cells", "gametype=ffa,dom")
        .entity("team_CTF_neutralflag", "gametype=oneflag")
        .entity("item_quad", "notfree=1;notteam=1")
        .entity("item_guard", "notq3a=1")
        .entity("item_regen", "gametype=dom")
        .entity("item_botroam", "")
        .level();
    let classes: Vec<_> = level.items.iter().map(|item| item.class.as_str()).collect();
    assert_eq!(classes, ["weapon_railgun", "team_CTF_redflag", "ammo_cells"]);
    let railgun = Item { class: "weapon_railgun".into(), position: Vec3::new(1.0, 2.0, 0.0) };
    assert_eq!(level.items[0], railgun);
}

#[test]
fn a_pad_throws_so_that_its_target_is_the_apex_at_the_maps_gravity() {
    for (world, gravity) in [("", 25.0), ("gravity=200", 6.25)] {
        let level = with_slab("trigger_push", "target=Top")
            .entity("worldspawn", world)
            .entity("target_position", "targetname=top;origin=128 64 416")
            .level();
        assert_eq!(level.physics.unwrap().gravity, gravity);
        let velocity = launch_velocity(&level);
        let seconds = velocity.y / gravity;
        let apex = Vec3::Y * (0.5 - gravity * seconds * seconds / 2.0) + velocity * seconds;
        assert_near(apex, Vec3::new(4.0, 13.0, -2.0));
    }
}

#[test]
fn a_pad_that_cannot_throw_is_left_out_with_a_warning() {
    let aimless = with_slab("trigger_push", "target=top");
    let downward = aimless.clone().entity("info_notnull", "targetname=top;origin=99 0 0");
    for level in [aimless.level(), downward.level()] {
        assert_eq!(level.links, []);
        assert!(level.warnings[0].contains("trigger_push *1"), "{:?}", level.warnings);
    }
}

#[test]
fn a_plain_trigger_can_fire_a_push() {
    let map = with_slab("trigger_multiple", "target=up");
    let level = map.entity("target_push", "targetname=up;angle=-1;speed=640").level();
    assert_eq!(launch_velocity(&level), Vec3::Y * 20.0);
}

#[test]
fn a_teleporter_sends_the_feet_to_its_destination_facing_its_angle() {
    let links = |map: Bsp| {
        map.entity("misc_teleporter_dest", "targetname=exit;origin=128 0 56;angle=90").level().links
    };
    let passage = Passage::Teleporter {
        trigger: bounds([-1.0, 0.0, -1.0], [1.0, 1.0, 1.0]),
        to: Vec3::new(4.0, 1.0, 0.0),
        velocity: Vec3::new(0.0, 0.0, -12.5),
    };
    assert_eq!(links(with_slab("trigger_teleport", "target=exit")), [Link { id: 1, passage }]);
    let relayed = with_slab("trigger_multiple", "target=relay")
        .entity("target_teleporter", "targetname=relay;target=exit");
    assert_eq!(links(relayed), [Link { id: 1, passage }]);
    assert_eq!(links(with_slab("trigger_teleport", "target=exit;spawnflags=1")), []);
}

#[test]
fn a_trigger_in_scattered_pieces_gives_a_link_for_each() {
    let level = Bsp::floor()
        .model("trigger_teleport", "target=exit", [0.0; 3], [256.0, 32.0, 32.0])
        .block(TRIGGER, [0.0; 3], [32.0; 3])
        .block(TRIGGER, [224.0, 0.0, 0.0], [256.0, 32.0, 32.0])
        .entity("info_notnull", "targetname=exit")
        .level();
    assert_eq!(level.links.iter().map(|link| link.id).collect::<Vec<_>>(), [1, 2]);
}

#[test]
fn a_hurt_trigger_is_a_hazard_at_its_origin_unless_it_starts_off() {
    let areas = with_slab("trigger_hurt", "origin=64 0 0").level().areas;
    assert_eq!(
        (areas[0].bounds, areas[0].hazard),
        (bounds([1.0, 0.0, -1.0], [3.0, 1.0, 1.0]), true)
    );
    assert_eq!(with_slab("trigger_hurt", "spawnflags=1").level().areas, []);
}
