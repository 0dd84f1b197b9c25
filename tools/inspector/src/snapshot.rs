//! One tick as the page gets it: the frame, its explanations, and the sounds that still linger.

use std::collections::VecDeque;

use bytes::Bytes;
use glam::Vec3;
use hindbrain_recording::{frame::Frame, meaning_of};
use serde::Serialize;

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
    explanation: Vec<(&'static str, Vec<String>)>,
}

#[derive(Serialize)]
struct Snapshot<'a> {
    #[serde(flatten)]
    frame: &'a Frame,
    /// Where it is on the timeline.
    place: f64,
    /// One for each of the frame's bots.
    words: Vec<Words<'a>>,
    echoes: &'a VecDeque<Echo>,
}

#[derive(Default)]
pub struct Camera {
    echoes: VecDeque<Echo>,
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

    pub fn snapshot(&self, frame: &Frame, place: f64) -> Bytes {
        let words = frame.bots.iter().map(|bot| Words {
            reason: bot.reason.as_deref().map_or("", meaning_of),
            withheld: bot.withheld.as_deref().map_or("", meaning_of),
            explanation: frame.explain(bot),
        });
        to_json(&Snapshot { frame, place, words: words.collect(), echoes: &self.echoes })
    }
}

/// It holds no spare capacity, so its length is what it costs.
pub fn to_json(value: &impl Serialize) -> Bytes {
    // Only a map with keys that are not strings could fail, and there is none.
    serde_json::to_vec(value).unwrap_or_default().into_boxed_slice().into()
}
