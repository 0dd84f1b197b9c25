//! A match: opening it, what goes to the service, and what comes back.

use std::{ffi::c_char, time::Duration};

use hindbrain_sdk::{self as sdk, pb};

use crate::{
    arena::Arena,
    controls::InForce,
    export::Export,
    guard::{Failure, Invalid, create, destroy, give, guard},
    import::{Import, argument, checked_count},
    layout::{Extents, Layout},
    level::Level,
    members::{Array, Text},
    messages::{Declarations, Event, EventKind, Intents, Opened, ResultCode, Setup, Tick},
    signals::without_sigpipe,
};

pub struct Match {
    game: sdk::Match,
    pub extents: Extents,
    pub in_force: InForce,
    service: Option<(*const Opened, Arena)>,
    event_cause: Arena,
    saved: Vec<u8>,
}

impl Match {
    pub unsafe fn at<'a>(pointer: *mut Self) -> Result<&'a mut Self, Invalid> {
        unsafe { pointer.as_mut() }.ok_or_else(|| Invalid::null("game"))
    }

    unsafe fn open(
        extents: Extents,
        address: *const c_char,
        level: *const Level,
        setup: *const Setup,
        saved: Option<Vec<u8>>,
    ) -> Result<Self, Failure> {
        let address = unsafe { Text(address).import_as("address", &extents) }?;
        let setup = unsafe { extents.read_or_zero(setup) };
        match (address.is_empty(), setup.embedded.0) {
            (true, 0) => return Err(Invalid::new("is null or empty").within("address").into()),
            (false, 1..) => {
                return Err(Invalid::new("is given for an embedded match")
                    .within("address")
                    .into());
            }
            _ => {}
        }
        let level = unsafe { level.as_ref() }.ok_or_else(|| Invalid::null("level"))?;
        let in_background = setup.in_background.0 != 0;
        let in_setup = |invalid: Invalid| invalid.within("setup");
        let embedding = unsafe { setup.embedding(level, &extents) }.map_err(in_setup)?;
        let mut setup = unsafe { setup.on(level.data.clone(), &extents) }.map_err(in_setup)?;
        setup.saved = saved;
        let open = || match (embedding, in_background) {
            (None, false) => sdk::Match::open_blocking(&address, setup),
            (None, true) => sdk::Match::open_in_background(&address, setup),
            (Some(embedding), false) => sdk::Match::open_embedded(&embedding, setup),
            (Some(embedding), true) => sdk::Match::open_embedded_in_background(&embedding, setup),
        };
        Ok(Self {
            game: without_sigpipe(open)?,
            extents,
            in_force: InForce::new(extents),
            service: None,
            event_cause: Arena::new(extents),
            saved: Vec::new(),
        })
    }
}

/// Puts in force whatever intents `fetch` gets, and gives them to the game if it wants them.
unsafe fn answer(
    game: *mut Match,
    intents: *mut *const Intents,
    fetch: impl FnOnce(&mut Match) -> Result<Option<pb::Intents>, Failure>,
) -> ResultCode {
    let mut unwanted = std::ptr::null();
    unsafe {
        give(if intents.is_null() { &raw mut unwanted } else { intents }, "intents", || {
            let game = Match::at(game)?;
            Ok(fetch(game)?.map(|intents| game.in_force.accept(intents)))
        })
    }
}

/// Opens a match. Unless the setup says `in_background`, it waits until the level is baked. An
/// address is `host:port`, or several with commas between. Every address that a host resolves to is
/// a replica; if the one in use fails or shuts down, the match moves by itself. An `embedded` match
/// has no address, so give NULL. `setup` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hb_match_open_with_layout(
    layout: *const Layout,
    address: *const c_char,
    level: *const Level,
    setup: *const Setup,
    game: *mut *mut Match,
) -> ResultCode {
    unsafe {
        create(game, "game", || Match::open(Extents::of(layout)?, address, level, setup, None))
    }
}

/// As hb_match_open, but the bots carry on from the `count` bytes that hb_match_save gave, with its
/// declarations in place of the setup's. Go on with the same level, settings, round and clock.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hb_match_load_with_layout(
    layout: *const Layout,
    address: *const c_char,
    level: *const Level,
    setup: *const Setup,
    saved: *const u8,
    count: usize,
    game: *mut *mut Match,
) -> ResultCode {
    unsafe {
        create(game, "game", || {
            let count =
                checked_count(&Array { first: saved, count }).map_err(|it| it.within("saved"))?;
            let saved = (0..count).map(|index| saved.add(index).read()).collect();
            Match::open(Extents::of(layout)?, address, level, setup, Some(saved))
        })
    }
}

/// Waits for the match as it is after all that has been sent, as `count` bytes for a saved game. They
/// last until the next save. While the service is lost, a real-time match gives HB_ERROR_BUSY.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hb_match_save(
    game: *mut Match,
    saved: *mut *const u8,
    count: *mut usize,
) -> ResultCode {
    unsafe {
        give(saved, "saved", || {
            let count = count.as_mut().ok_or_else(|| Invalid::null("count"))?;
            *count = 0;
            let game = Match::at(game)?;
            game.saved = game.game.save_blocking()?;
            *count = game.saved.len();
            Ok(Some(game.saved.as_ptr()))
        })
    }
}

/// How much of the level has been baked, from 0 to 1: for a loading screen. 0 for NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hb_match_baked(game: *const Match) -> f64 {
    unsafe { game.as_ref() }.map_or(0.0, |game| game.game.baked().into())
}

/// Replaces the bearer token, for whenever the match next has to open. NULL is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hb_match_set_token(game: *mut Match, token: *const c_char) -> ResultCode {
    guard(|| {
        let game = unsafe { Match::at(game) }?;
        let token = unsafe { Text(token).import_as("token", &game.extents) }?;
        game.game.set_token((!token.is_empty()).then_some(token));
        Ok(ResultCode::Ok)
    })
}

/// Ends a match, waits for its thread, and frees it and all that it gave out. With a service that
/// has hung, that takes a quarter of a second. NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hb_match_close(game: *mut Match) {
    unsafe { destroy(game) }
}

/// The service's version, profiles and limits, and what it found wrong with the level. They last as
/// long as the match. HB_NOTHING until a match that is opening in the background has opened.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hb_match_service(
    game: *mut Match,
    service: *mut *const Opened,
) -> ResultCode {
    unsafe {
        give(service, "service", || {
            let game = Match::at(game)?;
            if let (None, Some(opened)) = (&game.service, game.game.service()) {
                let mut arena = Arena::new(game.extents);
                let opened = Opened::export(opened, &mut arena);
                game.service = Some((arena.put(&opened), arena));
            }
            Ok(game.service.as_ref().map(|&(opened, _)| opened))
        })
    }
}

/// Whether the match is open on a service just now. False for NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hb_match_is_connected(game: *const Match) -> bool {
    unsafe { game.as_ref() }.is_some_and(|game| game.game.is_connected())
}

/// The oldest change in that which has not been taken, or HB_NOTHING. Only the last 64 are kept.
/// Its cause lasts until the next event is taken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hb_match_take_event(game: *mut Match, event: *mut Event) -> ResultCode {
    guard(|| {
        let game = unsafe { Match::at(game) }?;
        unsafe { game.extents.clear(event, "event") }?;
        let (kind, cause) = match game.game.take_event() {
            None => return Ok(ResultCode::Nothing),
            Some(sdk::Event::Opened) => (EventKind::Opened, String::new()),
            Some(sdk::Event::Lost { cause, .. }) => (EventKind::Lost, cause),
            Some(sdk::Event::Back) => (EventKind::Back, String::new()),
            Some(_) => (EventKind::Unspecified, String::new()),
        };
        game.event_cause.clear();
        let cause = game.event_cause.text(&cause);
        unsafe { game.extents.write(&Event { kind, cause }, event) };
        Ok(ResultCode::Ok)
    })
}

/// Adds or changes bots, orders, kinds and so on, before the next tick. If the service refuses
/// them, a later hb_match_poll, hb_match_receive or hb_match_step says so.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hb_match_declare(
    game: *mut Match,
    declarations: *const Declarations,
) -> ResultCode {
    guard(|| {
        let game = unsafe { Match::at(game) }?;
        game.game.declare(unsafe { argument(declarations, "declarations", &game.extents) }?);
        Ok(ResultCode::Ok)
    })
}

/// Sends a tick, or for a match embedded on the caller's thread works it out. If the connection
/// has stalled or is lost, a real-time tick replaces the one before it and takes over its sounds
/// and damage.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hb_match_send(game: *mut Match, tick: *const Tick) -> ResultCode {
    guard(|| {
        let game = unsafe { Match::at(game) }?;
        game.game.send(unsafe { argument(tick, "tick", &game.extents) }?);
        Ok(ResultCode::Ok)
    })
}

/// Puts the newest intents in force for hb_match_take_control, or gives HB_NOTHING if none have come
/// since the last call. `intents` may be NULL; what it is given lasts until others are put in force.
/// After HB_ERROR_REFUSED the match goes on; after any other error from the service it is over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hb_match_poll(
    game: *mut Match,
    intents: *mut *const Intents,
) -> ResultCode {
    unsafe { answer(game, intents, |game| Ok(game.game.poll()?)) }
}

/// As hb_match_poll, but waits. Call it only when a tick is still to be answered.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hb_match_receive(
    game: *mut Match,
    intents: *mut *const Intents,
) -> ResultCode {
    unsafe { answer(game, intents, |game| Ok(Some(game.game.receive_blocking()?))) }
}

/// As hb_match_receive, but gives HB_NOTHING if none have come within `timeout_s`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hb_match_receive_within(
    game: *mut Match,
    timeout_s: f64,
    intents: *mut *const Intents,
) -> ResultCode {
    let timeout = Duration::try_from_secs_f64(timeout_s)
        .map_err(|_| Invalid::new("is negative or not finite").within("timeout_s"));
    unsafe { answer(game, intents, |game| Ok(game.game.receive_within(timeout?)?)) }
}

/// For lockstep: sends a tick, waits for its answer through any reconnection, and puts that in force
/// as hb_match_poll does. HB_ERROR_REFUSED may be about earlier declarations, in which case the
/// answer still comes. Either way it is safe to go on to the next tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hb_match_step(
    game: *mut Match,
    tick: *const Tick,
    intents: *mut *const Intents,
) -> ResultCode {
    unsafe {
        answer(game, intents, |game| {
            Ok(Some(game.game.step_blocking(argument(tick, "tick", &game.extents)?)?))
        })
    }
}
