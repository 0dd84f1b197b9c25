//! One tick as the page gets it: the frame, its explanations, and the sounds that still linger.

use std::{collections::VecDeque, sync::Arc};

use bytes::Bytes;
use glam::Vec3;
use hindbrain_model::{Entity, OwnBody, Piece};
use hindbrain_recording::{Explanation, WorldState, frame::Frame, meaning_of};
use serde::Serialize;

use crate::frame_buffer::Weight;

/// A sound lasts one tick, which is too short to see.
const LINGER_S: f64 = 0.5;
const MAX_ECHOES: usize = 2048;

#[derive(Serialize)]
struct Echo {
    /// The bot that took the sound to be here. With none, this is where it really was.
    hearer: Option<String>,
    class: String,
    at: Vec3,
    t: f64,
}

#[derive(Serialize)]
struct Words<'a> {
    reason: &'a str,
    withheld: &'a str,
    explanation: Explanation,
}

#[derive(Serialize)]
struct Snapshot<'a> {
    #[serde(flatten)]
    frame: &'a Frame,
    /// Where it is on the timeline.
    place: f64,
    /// One for each of the frame's bots.
    words: Vec<Words<'a>>,
    /// One for each of those that are absent.
    absent_words: Vec<Explanation>,
    echoes: &'a VecDeque<Echo>,
}

/// All that is kept of a tick.
pub struct Kept {
    /// A [`Snapshot`] as JSON, which is mostly keys and stock phrases, and so packs well.
    packed: Box<[u8]>,
    /// For drawing its pieces, and for saving it as a scenario.
    pub world: Arc<WorldState>,
    bytes: usize,
}

impl Kept {
    pub fn json(&self) -> Option<Vec<u8>> {
        zstd::decode_all(&*self.packed).ok()
    }
}

impl Weight for Kept {
    fn weight(&self) -> usize {
        self.bytes
    }
}

#[derive(Default)]
pub struct Camera {
    echoes: VecDeque<Echo>,
    /// Those of the last snapshot, whose memory has been counted.
    pieces: Arc<[Piece]>,
}

impl Camera {
    /// Call it for every tick, kept or not.
    pub fn listen(&mut self, frame: &Frame) {
        let echo =
            |hearer, class: &str, at| Echo { hearer, class: class.to_owned(), at, t: frame.t };
        self.echoes.retain(|echo| (0.0..LINGER_S).contains(&(frame.t - echo.t)));
        self.echoes.extend(frame.sounds.iter().map(|sound| echo(None, &sound.class, sound.at)));
        for bot in &frame.bots {
            let Some(hearer) = frame.entities.get(bot.entity) else { continue };
            let heard = bot.heard.iter();
            self.echoes.extend(heard.map(|it| echo(Some(hearer.id.clone()), &it.class, it.at)));
        }
        self.echoes.drain(..self.echoes.len().saturating_sub(MAX_ECHOES));
    }

    pub fn snapshot(&mut self, frame: &Frame, world: &Arc<WorldState>, place: f64) -> Kept {
        let words = frame.bots.iter().map(|bot| Words {
            reason: bot.reason.as_deref().map_or("", meaning_of),
            withheld: bot
                .withheld
                .as_deref()
                .filter(|_| bot.is_holding_fire())
                .map_or("", meaning_of),
            explanation: frame.explain(bot),
        });
        let absent_words = frame.absent.iter().map(|it| frame.explain_absence(it)).collect();
        let (words, echoes) = (words.collect(), &self.echoes);
        let json = to_json(&Snapshot { frame, place, words, absent_words, echoes });
        let packed = zstd::bulk::compress(&json, 1).unwrap_or_default().into_boxed_slice();

        let counted = std::mem::replace(&mut self.pieces, Arc::clone(&world.pieces));
        let is_new = |piece: &&Piece| {
            let index = counted.binary_search_by_key(&piece.id, |it| it.id);
            index.ok().is_none_or(|at| !Arc::ptr_eq(&counted[at].level, &piece.level))
        };
        let triangles = world.pieces.iter().filter(is_new).map(|it| it.level.triangle_count());
        // Twice each entity, for its name and its view.
        let bytes = packed.len()
            + 2 * size_of::<Entity>() * world.tick.entities.capacity()
            + size_of::<OwnBody>() * world.tick.bots.capacity()
            + size_of::<[Vec3; 3]>() * triangles.sum::<usize>();
        Kept { packed, world: Arc::clone(world), bytes }
    }
}

/// It holds no spare capacity, so its length is what it costs.
pub fn to_json(value: &impl Serialize) -> Bytes {
    // Only a map with keys that are not strings could fail, and there is none.
    serde_json::to_vec(value).unwrap_or_default().into_boxed_slice().into()
}
