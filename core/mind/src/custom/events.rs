//! What a custom mind hears and feels, and what it knows of items.

use hindbrain_model::SoundClass;

use super::{Seen, Senses};

/// What a sound is taken for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Noise {
    Shot,
    /// Someone moving.
    Body,
    Impact,
    /// A teammate's word of where an enemy was.
    Callout,
    /// Something half seen.
    Glimpse,
    /// A grenade bouncing, or a teammate's warning of one.
    Grenade,
}

/// An enemy's sound.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Heard<'a> {
    pub noise: Noise,
    /// Relative to the bot. Blurred unless the line is clear.
    pub position: [f32; 3],
    pub clear_line: bool,
    /// A shot fired roughly at the bot. Only with a clear line.
    pub towards_me: bool,
    /// Who made it. Only with a clear line.
    pub source: Option<Seen<'a>>,
}

#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct HitTaken {
    pub amount: f32,
    /// Towards whoever did it, on the bot's axes. `None` for the level, an ally or the bot itself.
    pub direction: Option<[f32; 3]>,
}

/// One of the bot's own hits, on a body that it can see.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct HitDealt {
    pub victim: u64,
    pub amount: f32,
}

/// A place where an item appears.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ItemSpot<'a> {
    pub id: u32,
    /// The name that the game gave the item's kind.
    pub kind: &'a str,
    /// Relative to the bot.
    pub position: [f32; 3],
    /// Whether the item is there, if the bot looked in this tick. It looks at the spots in view
    /// about three times a second.
    pub present: Option<bool>,
}

impl<'a> Senses<'a> {
    /// This tick's sounds, most important first.
    pub fn sounds(&self) -> impl Iterator<Item = Heard<'a>> {
        self.briefing.percept.sounds.iter().map(|sound| Heard {
            noise: match sound.class {
                SoundClass::Shot => Noise::Shot,
                SoundClass::Body => Noise::Body,
                SoundClass::Impact => Noise::Impact,
                SoundClass::Callout => Noise::Callout,
                SoundClass::Glimpse => Noise::Glimpse,
                SoundClass::Grenade => Noise::Grenade,
            },
            position: self.relative(sound.position),
            clear_line: sound.clear_line,
            towards_me: sound.towards_me,
            source: sound.source.map(|source| self.seen(&source)),
        })
    }

    pub fn hits_taken(&self) -> impl Iterator<Item = HitTaken> {
        self.briefing.percept.hurts.iter().map(|hurt| HitTaken {
            amount: hurt.amount,
            direction: hurt.direction.map(|direction| self.body().to_local(direction).into()),
        })
    }

    pub fn hits_dealt(&self) -> impl Iterator<Item = HitDealt> {
        self.briefing
            .percept
            .hits
            .iter()
            .map(|hit| HitDealt { victim: hit.victim, amount: hit.amount })
    }

    /// Every spot in the level, in order of id.
    pub fn item_spots(&self) -> impl Iterator<Item = ItemSpot<'a>> {
        let sightings = &self.briefing.percept.items;
        self.briefing.rules.item_spots.iter().map(|spot| ItemSpot {
            id: spot.id,
            kind: self.kind_name(spot.kind),
            position: self.relative(spot.position),
            present: sightings.iter().find(|seen| seen.spot == spot.id).map(|seen| seen.present),
        })
    }
}
