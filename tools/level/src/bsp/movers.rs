//! Brushes that move: doors, lifts, trains, and parts that bob, turn or swing.
//!
//! A mover's id is its model's number, and its origin is its entity's.

use glam::DVec3;

use super::entities::Entity;
use super::map::{Body, Map};
use super::openers::{self, Opener};
use super::units::{PLAYER_WIDTH, STEP_HEIGHT, metres};
use super::{geometry, paths};
use crate::builder::Builder;
use crate::error::Fault;
use crate::{Door, Mesh, Mover, Stop, Surface};

const DOOR_STARTS_OPEN: u32 = 1;

/// What the game takes for the keys that a sliding brush leaves out.
struct Usual {
    /// How much of it still shows when it has moved, in units.
    lip: f64,
    speed: f64,
    wait_s: f64,
}

const DOOR: Usual = Usual { lip: 8.0, speed: 400.0, wait_s: 2.0 };
const PLATFORM: Usual = Usual { lip: 8.0, speed: 200.0, wait_s: 1.0 };
const BUTTON: Usual = Usual { lip: 4.0, speed: 40.0, wait_s: 1.0 };

pub(super) fn add(
    map: &Map,
    entity: &Entity,
    body: Body,
    builder: &mut Builder,
) -> Result<(), Fault> {
    let mut part = Part { map, entity, drawn: body, builder };
    match entity.class() {
        "func_static" => geometry::add(map, &part.drawn, part.builder),
        "func_door" => part.door(),
        "func_button" => part.button(),
        "func_plat" => part.platform(),
        "func_bobbing" if 2.0 * paths::swing(entity).abs() <= STEP_HEIGHT => {
            part.fixed_ground(DVec3::ZERO)
        }
        "func_bobbing" => part.mover(paths::bobbing(entity)),
        "func_rotating" => part.mover(paths::rotating(entity)),
        "func_pendulum" => part.mover(paths::pendulum(map, entity, &part.drawn)),
        "func_train" => part.mover(paths::train(map, entity)?),
        _ => Ok(()),
    }
}

struct Part<'a> {
    map: &'a Map<'a>,
    entity: &'a Entity,
    drawn: Body,
    builder: &'a mut Builder,
}

impl Part<'_> {
    fn door(&mut self) -> Result<(), Fault> {
        let slide = self.slide(&DOOR);
        // One that starts open rests at the far end of its slide, and is sent to where it was drawn.
        let starts_open = self.entity.has_flag(DOOR_STARTS_OPEN);
        let (rest, travel) = if starts_open { (slide, -slide) } else { (DVec3::ZERO, slide) };
        if self.can_carry(travel) {
            return self.lift(rest, travel, &DOOR);
        }
        let stops = self.there_and_back(DVec3::ZERO, slide, &DOOR);
        let open_s = stops[1].wait_s.map_or(f64::MAX, |it| f64::from(it + stops[0].travel_s));
        let shut = self.drawn.extent();
        let opener = openers::of_door(self.map, self.entity, shut, open_s)?;
        let (id, automatic) = (self.id(), opener == Some(Opener::Approach));
        let switch = match opener {
            Some(Opener::Touch(place)) if !starts_open => Some(metres(place)),
            _ => None,
        };
        let movers = self.builder.level.movers.len();
        self.mover(stops)?;
        if self.builder.level.movers.len() > movers {
            let door = Door::new(id, shut.in_metres(), automatic);
            self.builder.level.doors.push(Door { switch, leaves: vec![id], ..door });
        }
        Ok(())
    }

    /// Some maps make a lift of a tall button.
    fn button(&mut self) -> Result<(), Fault> {
        match self.slide(&BUTTON) {
            travel if self.can_carry(travel) => self.lift(DVec3::ZERO, travel, &BUTTON),
            _ => geometry::add(self.map, &self.drawn, self.builder),
        }
    }

    /// A platform is drawn raised, and rests lowered.
    fn platform(&mut self) -> Result<(), Fault> {
        let by_its_size = self.drawn.extent().size().z - self.lip(&PLATFORM);
        let travel = DVec3::Z * self.entity.number("height").unwrap_or(by_its_size);
        self.lift(-travel, travel, &PLATFORM)
    }

    /// `rest` is from where it was drawn.
    fn lift(&mut self, rest: DVec3, travel: DVec3, usual: &Usual) -> Result<(), Fault> {
        let at_rest = self.drawn.extent().moved(rest);
        if openers::starts_when_boarded(self.map, self.entity, at_rest)? {
            return self.mover(self.there_and_back(rest, travel, usual));
        }
        self.builder.warn(format!(
            "{} does not rise when stood on, so bots treat it as fixed ground",
            self.entity
        ));
        self.fixed_ground(rest)
    }

    /// Bodies meet it where it rests, and sight and shots where it is.
    fn fixed_ground(&mut self, rest: DVec3) -> Result<(), Fault> {
        let (origin, mut meshes) = (self.drawn.offset + rest, self.meshes()?);
        for mesh in &mut meshes {
            let surface = Surface { blocks_sight: false, blocks_shots: false, ..mesh.surface };
            let vertices = mesh.vertices.iter().map(|&vertex| vertex + metres(origin));
            self.builder.add(surface, vertices, &mesh.triangles)?;
            mesh.surface.blocks_movement = false;
        }
        meshes.retain(|mesh| mesh.surface.blocks_sight);
        let stops = vec![paths::stop(origin, None, 0.0)];
        self.builder.add_mover(Mover { id: self.id(), meshes, stops, is_used: false })
    }

    fn mover(&mut self, stops: Vec<Stop>) -> Result<(), Fault> {
        self.builder.add_mover(Mover {
            id: self.id(),
            meshes: self.meshes()?,
            stops,
            is_used: false,
        })
    }

    /// About its own origin.
    fn meshes(&self) -> Result<Vec<Mesh>, Fault> {
        self.map.budget.spend(self.builder.level.movers.len())?;
        let mut own = Builder::default();
        let body = Body { model: self.drawn.model.clone(), offset: DVec3::ZERO };
        geometry::add(self.map, &body, &mut own)?;
        Ok(own.level.meshes)
    }

    fn id(&self) -> u32 {
        self.entity.model().unwrap_or_default()
    }

    fn lip(&self, usual: &Usual) -> f64 {
        self.entity.number("lip").unwrap_or(usual.lip)
    }

    fn slide(&self, usual: &Usual) -> DVec3 {
        let direction = self.entity.move_direction();
        direction * (direction.abs().dot(self.drawn.extent().size()) - self.lip(usual))
    }

    /// Whether it rises, and has a top to stand on. A door that is taller than it is thick has none.
    fn can_carry(&self, travel: DVec3) -> bool {
        let size = self.drawn.extent().size();
        let narrowest = size.x.min(size.y);
        travel.z > STEP_HEIGHT
            && travel.truncate().length() < 1.0
            && narrowest > PLAYER_WIDTH
            && (narrowest >= size.z || self.entity.class() == "func_button")
    }

    fn there_and_back(&self, rest: DVec3, travel: DVec3, usual: &Usual) -> Vec<Stop> {
        let wait_s = self.entity.number("wait").filter(|&it| it != 0.0).unwrap_or(usual.wait_s);
        let speed = self.entity.speed_or(usual.speed);
        paths::there_and_back(self.drawn.offset + rest, travel, speed, wait_s)
    }
}
