//! The intents in force, and what each bot does this frame.

use std::marker::PhantomData;

use hindbrain_sdk::{self as sdk, pb};

use crate::{
    arena::Arena,
    export::Export,
    guard::{give, guard},
    layout::Extents,
    members::{Always, Enum, Vec3},
    messages::{Control, Intent, Intents, ResultCode},
    session::Match,
};

pub struct InForce {
    controls: sdk::Controls,
    /// The game's view of them, where its first intent is, and whose each one is.
    arena: Arena,
    first: *const Intent,
    bots: Vec<u64>,
}

impl InForce {
    pub fn new(extents: Extents) -> Self {
        let (controls, arena) = (sdk::Controls::default(), Arena::new(extents));
        Self { controls, arena, first: std::ptr::null(), bots: Vec::new() }
    }

    pub fn accept(&mut self, intents: pb::Intents) -> *const Intents {
        self.arena.clear();
        let exported = Intents::export(&intents, &mut self.arena);
        self.first = exported.intents.first;
        self.bots.clear();
        self.bots.extend(intents.intents.iter().map(|intent| intent.bot));
        self.controls.accept(intents);
        self.arena.put(&exported)
    }
}

impl From<sdk::Control> for Control {
    fn from(control: sdk::Control) -> Self {
        Self {
            velocity: Always(Vec3(control.velocity)),
            yaw: control.yaw,
            elevation: control.elevation,
            stance: Enum(control.stance.into(), PhantomData),
            weapon: control.weapon.into(),
            trigger: control.trigger.into(),
            sights: control.sights.into(),
            using: control.using.into(),
            press: control.press.into(),
            jump: control.jump.into(),
            reload: control.reload.into(),
            use_press: control.use_press.into(),
            game_action: control.game_action.map(|asked| asked.action).into(),
            game_action_target: control.game_action.and_then(|asked| asked.target).into(),
            game_action_place: control.game_action_place.map(Vec3).into(),
        }
    }
}

/// What a bot should do at game time `now_s`. Call it once a frame for each living bot. HB_NOTHING,
/// with `control` zeroed, means that there is no intent for this life or that it has expired: leave
/// the view as it is, stop the body and let go of the trigger.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hb_match_take_control(
    game: *mut Match,
    bot: u64,
    life: u32,
    now_s: f64,
    control: *mut Control,
) -> ResultCode {
    guard(|| {
        let game = unsafe { Match::at(game) }?;
        unsafe { game.extents.clear(control, "control") }?;
        let Some(taken) = game.in_force.controls.take(bot, life, now_s) else {
            return Ok(ResultCode::Nothing);
        };
        unsafe { game.extents.write(&taken.into(), control) };
        Ok(ResultCode::Ok)
    })
}

/// The intent in force for a bot, with its status and route, or HB_NOTHING. It lasts until other
/// intents are put in force.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hb_match_intent(
    game: *mut Match,
    bot: u64,
    intent: *mut *const Intent,
) -> ResultCode {
    unsafe {
        give(intent, "intent", || {
            let Match { extents, in_force, .. } = Match::at(game)?;
            let index = in_force.controls.intent(bot).and(in_force.bots.binary_search(&bot).ok());
            Ok(index.map(|index| extents.nth(in_force.first, index)))
        })
    }
}

/// Whether the intents in force say that a bot is asleep. False for NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hb_match_is_dormant(game: *const Match, bot: u64) -> bool {
    unsafe { game.as_ref() }.is_some_and(|game| game.in_force.controls.is_dormant(bot))
}

/// Hands a body back to its player at once: its intent is dropped, as are any still on their way.
/// `from_tick` is the first tick that has it piloted, or that follows its bot's removal.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hb_match_release(
    game: *mut Match,
    bot: u64,
    from_tick: u64,
) -> ResultCode {
    guard(|| {
        unsafe { Match::at(game) }?.in_force.controls.release(bot, from_tick);
        Ok(ResultCode::Ok)
    })
}

/// The bots' next Profile.rating, after one duel, round or life. It moves by at most 32, so as to keep
/// the player's share of wins near `target_share`, which is from 0 to 1.
#[unsafe(no_mangle)]
pub extern "C" fn hb_director_rating(rating: f32, target_share: f32, player_won: bool) -> f32 {
    sdk::Director::new(rating, target_share).record(player_won)
}
