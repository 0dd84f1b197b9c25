//! What a bot is given as heard.

use glam::Vec3;
use hindbrain_sdk::pb::{self, HeardKind};

use super::{
    Case, Frame, REACTION_MS, Record, Rule, Sightlines,
    optics::{Effort, Shape, degrees_between},
    vector,
};
use crate::{
    engine::records::Player,
    game::{catalogue::sounds::Noise, world::Event},
};

/// The game's sounds fade to nothing at this distance.
const EARSHOT: f32 = 1330.0;
/// A shot gives its shooter away from this near, or if it is fired within this angle of the bot or
/// passes this close.
const NEAR: f32 = 320.0;
const TOWARDS_DEG: f32 = 20.0;
const CLOSE: f32 = 16.0;
/// Half the size of a blast, or of a body as it falls.
const BLAST_HALF: f32 = 40.0;
/// Over this many sounds from behind walls, no ear is out by less than this share of the distance.
const SOUNDS_WEIGHED: u32 = 100;
const LEAST_ERROR: f32 = 0.05;

#[derive(Default)]
pub struct Monitor {
    hidden_sounds: u32,
    errors: f32,
}

/// A sound that the game made.
struct Sound {
    kind: HeardKind,
    cause: usize,
    shape: Shape,
    /// The bot and whoever caused it, at the time.
    listener: Player,
    maker: Player,
}

impl Monitor {
    pub fn check(
        &mut self,
        case: Case,
        percept: &pb::Percept,
        news: &[&Frame],
        sightlines: &mut Sightlines,
        record: &mut Record,
    ) {
        for heard in &percept.sounds {
            let place = vector(heard.position);
            match heard.kind() {
                HeardKind::Callout => {
                    if !sightlines.was_placed(case, place, case.frame.now_ms - REACTION_MS) {
                        let what = "told of an enemy that no teammate had had time to report";
                        record.charge(case, Rule::Callout, case.slot, what);
                    }
                }
                // A teammate's word of its own grenade says nothing that it did not know.
                HeardKind::Grenade if !heard.clear_line && case.has_thrower() => {}
                HeardKind::Glimpse => {
                    if !case.optics.sees(case.me, Shape::cube(place, BLAST_HALF), Effort::Search) {
                        record.charge(
                            case,
                            Rule::LineOfSight,
                            case.slot,
                            "glimpsed what was hidden",
                        );
                    }
                }
                _ => self.check_sound(case, heard, news, sightlines, record),
            }
        }
    }

    fn check_sound(
        &mut self,
        case: Case,
        heard: &pb::HeardSound,
        news: &[&Frame],
        sightlines: &mut Sightlines,
        record: &mut Record,
    ) {
        let place = vector(heard.position);
        let fits = |sound: &Sound| {
            sound.kind == heard.kind()
                && heard.source.is_none_or(|source| source as usize == sound.cause)
                && sound.shape.middle.distance(sound.listener.eye()) <= EARSHOT + BLAST_HALF
                && case.optics.is_sent(&sound.listener, sound.shape)
        };
        let error = |sound: &Sound| sound.shape.middle.distance(place);
        let sounds = || news.iter().flat_map(|frame| sounds_in(case, frame)).filter(fits);
        let Some(sound) = sounds().min_by(|a, b| error(a).total_cmp(&error(b))) else {
            record.charge(case, Rule::Hearing, case.slot, "heard what no player there could");
            return;
        };
        if !heard.clear_line && heard.source.is_none() {
            self.errors += error(&sound) / sound.shape.middle.distance(case.me.eye()).max(1.0);
            self.hidden_sounds += 1;
            if self.hidden_sounds == SOUNDS_WEIGHED
                && std::mem::take(self).errors < LEAST_ERROR * SOUNDS_WEIGHED as f32
            {
                record.charge(case, Rule::Hearing, case.slot, "places hidden sounds too exactly");
            }
            return;
        }
        let maker = &case.frame.players[sound.cause];
        let shape = if heard.source.is_some() { Shape::of(maker) } else { sound.shape };
        if !case.optics.has_line(case.me, shape, Effort::Search) {
            record.charge(case, Rule::Hearing, sound.cause, "placed exactly with no line");
        } else if heard.source.is_some() {
            sightlines.place(case, sound.cause);
            if sounds().any(|sound| sound.gives_shooter_away()) {
                sightlines.line_mut(case, sound.cause).acquired_ms = Some(case.frame.now_ms);
            }
        }
    }
}

impl Sound {
    fn gives_shooter_away(&self) -> bool {
        let (eye, facing, body) =
            (self.maker.eye(), self.maker.facing(), Shape::of(&self.listener));
        let passing: Vec3 = eye + facing * eye.distance(body.middle);
        self.kind == HeardKind::Shot
            && (body.nearest_to(self.shape.middle).distance(self.shape.middle) <= NEAR
                || degrees_between(facing, body.middle - eye) <= TOWARDS_DEG + 0.5
                || body.nearest_to(passing).distance(passing) <= CLOSE)
    }
}

/// Those that enemies or the map caused.
fn sounds_in<'a>(case: Case<'a>, frame: &'a Frame) -> impl Iterator<Item = Sound> {
    frame.events.iter().filter_map(move |event| {
        let (kind, cause, blast) = match *event {
            Event::Noise { slot, noise: Noise::Shot } => (HeardKind::Shot, slot, None),
            Event::Noise { slot, .. } => (HeardKind::Body, slot, None),
            Event::Impact { owner, position, .. } => (HeardKind::Impact, owner, Some(position)),
            _ => return None,
        };
        // Some maps have guns of their own.
        let is_of_map = cause >= frame.players.len() && blast.is_some();
        let cause = if is_of_map { case.slot } else { cause };
        let maker = *frame.players.get(cause).filter(|_| is_of_map || case.is_enemy(cause))?;
        let shape = match blast.or((!maker.alive).then_some(maker.origin)) {
            Some(middle) => Shape::cube(middle, BLAST_HALF),
            None => Shape::of(&maker),
        };
        Some(Sound { kind, cause, shape, listener: frame.players[case.slot], maker })
    })
}
