//! What one bot decides in one tick.

use std::{borrow::Cow, sync::Arc};

use glam::Vec3;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::{
    AbilityUse, Bulletin, EntityId, Lane, LinkId, LinkKind, Moment, OrderStatus, Overlay, Passing,
    Percept, Reason, Report, State, View, WeaponId, limits,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Decision {
    pub intent: Intent,
    pub attention: Attention,
    /// What to tell its squad.
    pub bulletin: Option<Bulletin>,
    pub notices: Vec<Notice>,
    pub report: Report,
}

impl Decision {
    /// Becomes the default, and keeps the memory of its corners.
    pub fn clear(&mut self) {
        let mut corners = std::mem::take(&mut self.intent.corners);
        corners.clear();
        *self = Self::default();
        self.intent.corners = corners;
    }
}

/// For the game. `intent.proto` says what each field means.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Intent {
    pub velocity: Vec3,
    pub corners: Vec<Vec3>,
    pub link: Option<LinkTaken>,
    pub view: View,
    pub aim_point: Option<Vec3>,
    pub trigger: bool,
    pub weapon: Option<WeaponId>,
    pub target: Option<EntityId>,
    /// World turns these five into counters, which then outlast the mind.
    pub press: bool,
    pub jump: bool,
    pub reload: bool,
    pub use_press: bool,
    pub game_action: Option<Attempt>,
    pub ability: Option<AbilityUse>,
    pub stance: Option<Stance>,
    pub sights: bool,
    pub using: bool,
    pub state: State,
    pub reason: Option<Reason>,
    pub withheld_shot: Option<Reason>,
    pub ignored_sound: Option<Reason>,
    pub order_status: Option<OrderStatus>,
    pub order_progress: f32,
    /// A user's own words, where the codes above say that there are any.
    pub state_name: Cow<'static, str>,
    pub reason_name: Cow<'static, str>,
    pub withheld_shot_name: Cow<'static, str>,
}

coded_enum! {
    /// How a body carries itself, if not upright at a run.
    Stance {
        #[default]
        Crouch = 1,
        Sprint = 2,
    }
}

/// One of the game's own actions, asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    pub action: u32,
    pub target: Option<EntityId>,
    pub place: Option<Vec3>,
}

impl Intent {
    pub fn is_finite(&self) -> bool {
        (self.velocity + self.aim_point.unwrap_or_default() + self.view.yaw + self.view.elevation)
            .is_finite()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LinkTaken {
    pub id: LinkId,
    pub kind: LinkKind,
    pub to: Vec3,
}

/// For the senses, when they build the bot's next percept.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Attention {
    /// Stays visible beyond the usual range, as far as the profile allows.
    pub target: Option<EntityId>,
    /// Enemies just found by sound or radar, which stay visible whichever way the bot faces.
    pub turning_to: SmallVec<[EntityId; 6]>,
    /// The radius of a radar pulse.
    pub radar: Option<f32>,
    /// The item spot that it is heading for.
    pub item_spot: Option<u32>,
    /// Where to tell its teammates that an enemy is.
    pub callout: Option<Vec3>,
    /// It would attack its target now if it were let.
    pub wants_token: bool,
    /// It has to get to its target to hurt it.
    pub closes_in: bool,
    pub passing: Passing,

    /// Where to tell its teammates that its grenade will burst.
    pub warning: Option<Vec3>,
}

impl Attention {
    /// Whether the senses can act on it. It may come from a mind that a checkpoint has misled.
    pub fn is_sound(&self) -> bool {
        let lane = self.passing.claim.as_ref().map(|claim| &claim.lane);
        let is_lane = |Lane { points, narrow }: &Lane| {
            points.len() <= limits::ENTITIES && (narrow.is_empty() || narrow.end <= points.len())
        };
        self.radar.is_none_or(|radius| (0.0..=limits::COORDINATE_M).contains(&radius))
            && self.turning_to.len() <= limits::EYES
            && self.passing.retreat.len() <= limits::ENTITIES
            && lane.is_none_or(is_lane)
    }
}

coded_enum! {
    /// What a notice is about.
    NoticeKind {
        #[default]
        BoundsUnreachable = 1,
        SelectionFailed = 2,
        LinkFailed = 3,
        MindReset = 4,
        LevelFlaw = 5,
        GeometryLost = 6,
        BrainLost = 7,
        TooManyTicks = 8,
        OffMesh = 9,
        WrongAxes = 10,
        WrongScale = 11,
        IntentsIgnored = 12,
        WrongMuzzle = 13,
        WrongProjectileSpeed = 14,
        WrongClock = 15,
        RecordingCut = 16,
        DoorStuck = 17,
        NoWeapons = 18,
        WrongStepHeight = 19,
        FixedElevation = 20,
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Notice {
    pub kind: NoticeKind,
    /// Completes a sentence that starts with the bot's name.
    pub text: String,
    pub place: Option<Vec3>,
}

/// One tick's percepts, and the decisions that the bots make of them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TickBatch {
    pub moment: Moment,
    pub overlay: Arc<Overlay>,
    /// In order of id.
    pub percepts: Vec<Percept>,
    /// One for each percept, once brain has answered.
    pub decisions: Vec<Decision>,
    /// If the tick is traced, only the bot with this name gets a span.
    pub traced_bot: Option<String>,
    /// Brain had questions, and geometry did not answer them.
    pub lacked_geometry: bool,
    /// A brain was lost, and the minds went on from an older copy.
    pub was_rewound: bool,
}

impl TickBatch {
    pub fn life_of(&self, bot: EntityId) -> Option<u32> {
        let index = self.percepts.binary_search_by_key(&bot, |percept| percept.me.id).ok()?;
        Some(self.percepts[index].me.life)
    }
}
