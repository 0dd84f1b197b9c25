//! The C boundary: calls to the engine, the game's library and the memory that it shares.

#![allow(unsafe_code, reason = "the engine's interface is C")]

use std::{
    arch::{asm, naked_asm},
    cell::Cell,
    ffi::{CStr, c_void},
    hint::black_box,
    marker::PhantomData,
    mem::transmute,
    sync::atomic::{AtomicI64, AtomicPtr, Ordering},
    time::Duration,
};

use cpu_time::ThreadTime;

use super::records::{
    BOT_FLAG, ENTITY_BYTES, MAX_SLOTS, PLAYER_BYTES, PLAYER_FLAGS_AT, PLAYER_ORIGIN_AT,
    SERVER_FLAGS_AT, TELEPORT_FLAG,
};

type EngineFn = unsafe extern "C" fn(isize, ...) -> isize;
type EntryFn = unsafe extern "C" fn(*const c_void);
#[rustfmt::skip]
type GameFn =
    unsafe extern "C" fn(i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32) -> isize;

const LOCATE_GAME_DATA: i32 = 15;
const NEXT_MAP_WORD: i32 = 37;

/// Where the game keeps its entities and players.
#[derive(Clone, Copy, Default)]
struct Tables {
    entities: usize,
    entity_count: usize,
    entity_stride: usize,
    players: usize,
    player_stride: usize,
}

/// An [`EngineFn`], which the engine gives before it makes any other call.
static ENGINE: AtomicPtr<c_void> = AtomicPtr::new(std::ptr::null_mut());

thread_local! {
    static GAME: Cell<Option<(*mut c_void, GameFn)>> = const { Cell::new(None) };
    pub(super) static TEAM_SPAWNS_TO_OPEN: Cell<usize> = const { Cell::new(0) };
    static TABLES: Cell<Tables> = Cell::default();
}

/// A token that exists only inside a call from the engine, on its thread.
#[derive(Clone, Copy)]
pub struct Engine(PhantomData<*const ()>);

pub(super) enum Argument<'a> {
    Number(i32),
    Text(&'a CStr),
    Vector(&'a [f32; 3]),
    Words(&'a mut [i32]),
    Bytes(&'a mut [u8]),
}

#[unsafe(export_name = "dllEntry")]
extern "C" fn dll_entry(engine: EngineFn) {
    ENGINE.store(engine as *mut c_void, Ordering::Relaxed);
}

/// A clock that gains a millisecond whenever it is read, so that the engine never waits for its
/// next frame. It replaces the C library's only if the module is preloaded, as `match` does.
#[unsafe(export_name = "gettimeofday")]
extern "C" fn fast_clock(time: Option<&mut libc::timeval>, _zone: *mut c_void) -> i32 {
    static NOW_MS: AtomicI64 = AtomicI64::new(1000);
    let now_ms = NOW_MS.fetch_add(1, Ordering::Relaxed);
    if let Some(time) = time {
        *time = libc::timeval { tv_sec: now_ms / 1000, tv_usec: now_ms % 1000 * 1000 };
    }
    0
}

/// The system call function that the game is given in place of the engine's. The game and its own
/// bots make thousands of calls a frame, so those that the module ignores go straight through.
#[unsafe(naked)]
extern "C" fn syscall_trampoline() {
    naked_asm!(
        "cmp edi, {locate}",
        "je {relay}",
        "cmp edi, {word}",
        "je {relay}",
        "jmp qword ptr [rip + {engine}]",
        locate = const LOCATE_GAME_DATA,
        word = const NEXT_MAP_WORD,
        relay = sym relay,
        engine = sym ENGINE,
    )
}

fn engine_function() -> Option<EngineFn> {
    // SAFETY: it is null, or what `dll_entry` was given.
    unsafe { transmute::<*mut c_void, Option<EngineFn>>(ENGINE.load(Ordering::Relaxed)) }
}

/// Passes on a call that the module listens to. Rust cannot define a variadic function, but on
/// x86-64 one with sixteen integers is called in the same way.
#[rustfmt::skip]
extern "C" fn relay(
    call: isize, a: isize, b: isize, c: isize, d: isize, e: isize, f: isize, g: isize,
    h: isize, i: isize, j: isize, k: isize, l: isize, m: isize, n: isize, o: isize,
) -> isize {
    if call as i32 == LOCATE_GAME_DATA {
        TABLES.set(Tables {
            entities: a as usize,
            entity_count: b as u32 as usize,
            entity_stride: c as u32 as usize,
            players: d as usize,
            player_stride: e as u32 as usize,
        });
    }
    // SAFETY: these are the game's own arguments, unchanged.
    let result = engine_function().map_or(0, |engine| unsafe {
        engine(call, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o)
    });
    if call as i32 == NEXT_MAP_WORD && TEAM_SPAWNS_TO_OPEN.get() > 0 {
        const OPEN: &CStr = c"info_player_start";
        // SAFETY: the engine has just put a string there, and the new one is no longer.
        unsafe {
            if [c"team_CTF_redspawn", c"team_CTF_bluespawn"].contains(&CStr::from_ptr(a as _)) {
                libc::strcpy(a as _, OPEN.as_ptr());
                TEAM_SPAWNS_TO_OPEN.set(TEAM_SPAWNS_TO_OPEN.get() - 1);
            }
        }
    }
    result
}

impl Engine {
    /// # Safety
    ///
    /// The caller must be inside a call from the engine, and must not keep the result beyond it.
    pub unsafe fn in_call() -> Self {
        Self(PhantomData)
    }

    /// `arguments` must be what the engine expects for `call`, which is why only the `engine`
    /// module may use this.
    pub(super) fn call<const N: usize>(self, call: isize, mut arguments: [Argument; N]) -> i32 {
        let mut words = [0; 7];
        for (word, argument) in words.iter_mut().zip(&mut arguments) {
            *word = match argument {
                Argument::Number(number) => *number as isize,
                Argument::Text(text) => text.as_ptr() as isize,
                Argument::Vector(vector) => vector.as_ptr() as isize,
                Argument::Words(words) => words.as_mut_ptr() as isize,
                Argument::Bytes(bytes) => bytes.as_mut_ptr() as isize,
            };
        }
        let [a, b, c, d, e, f, g] = words;
        relay(call, a, b, c, d, e, f, g, 0, 0, 0, 0, 0, 0, 0, 0) as i32
    }

    pub(super) fn open_game(self, path: &CStr) -> Result<(), String> {
        self.close_game();
        // SAFETY: the library is a game module, whose two symbols have these types.
        unsafe {
            let library = libc::dlopen(path.as_ptr(), libc::RTLD_NOW | libc::RTLD_LOCAL);
            if library.is_null() {
                return Err(CStr::from_ptr(libc::dlerror()).to_string_lossy().into_owned());
            }
            let entry = libc::dlsym(library, c"dllEntry".as_ptr());
            let main = libc::dlsym(library, c"vmMain".as_ptr());
            // Loading this module as the game would recurse for ever.
            if entry.is_null()
                || libc::dlsym(library, c"G_InitGame".as_ptr()).is_null()
                || main.is_null()
            {
                libc::dlclose(library);
                return Err(format!("{} is not OpenArena's game library", path.to_string_lossy()));
            }
            transmute::<*mut c_void, EntryFn>(entry)(syscall_trampoline as *const c_void);
            GAME.set(Some((library, transmute::<*mut c_void, GameFn>(main))));
        }
        Ok(())
    }

    /// Unloads the game, which relies on starting each round with fresh globals.
    pub fn close_game(self) {
        TABLES.take();
        if let Some((library, _)) = GAME.take() {
            // SAFETY: the handle is open, and every pointer into the library has been forgotten.
            unsafe { libc::dlclose(library) };
        }
    }

    /// Gives the game one of the engine's commands.
    pub fn game(self, command: i32, [a, b, c]: [i32; 3]) -> isize {
        // SAFETY: the library is open, and its commands take only integers.
        GAME.get()
            .map_or(0, |(_, game)| unsafe { game(command, a, b, c, 0, 0, 0, 0, 0, 0, 0, 0, 0) })
    }

    /// As [`Self::game`], but on a zeroed stack. Also gives the CPU time that it took.
    ///
    /// The game's own bots read stack variables that they never set. Finding old timings or the C
    /// library's random stack guard there, they would not repeat a match.
    pub fn game_on_clean_stack(self, command: i32, arguments: [i32; 3]) -> (isize, Duration) {
        #[inline(never)]
        fn clear<const BYTES: usize>() {
            black_box(&mut [0_u8; BYTES]);
        }
        let swap_guard = |mut guard: u64| {
            // SAFETY: a function checks the guard against the one that it began with, and every
            // function that begins between the two swaps also ends between them.
            unsafe { asm!("xchg {}, qword ptr fs:[0x28]", inout(reg) guard, options(nostack)) };
            guard
        };
        clear::<{ 128 * 1024 }>();
        let began = ThreadTime::now();
        // Reading the clock left a timing on the stack. Clearing 1 KB barely adds to the time.
        clear::<1024>();
        let guard = swap_guard(0);
        let result = self.game(command, arguments);
        swap_guard(guard);
        (result, began.elapsed())
    }

    pub(super) fn entity_bytes(self, index: usize) -> Option<[u8; ENTITY_BYTES]> {
        // SAFETY: the address is that of a whole entity.
        entity_address(index)
            .map(|address| unsafe { (address as *const [u8; ENTITY_BYTES]).read() })
    }

    pub(super) fn player_bytes(self, slot: usize) -> Option<[u8; PLAYER_BYTES]> {
        let Tables { players, player_stride, .. } = TABLES.get();
        // SAFETY: the game's table has a record for every slot that an engine can have.
        (slot < MAX_SLOTS && player_stride >= PLAYER_BYTES).then(|| unsafe {
            ((players + slot * player_stride) as *const [u8; PLAYER_BYTES]).read()
        })
    }

    /// Puts a player's origin somewhere, at rest, as a teleporter would.
    pub fn place_player(self, slot: usize, origin: [f32; 3]) {
        let Tables { players, player_stride, .. } = TABLES.get();
        if self.player_bytes(slot).is_some() {
            let record = players + slot * player_stride;
            // SAFETY: these are aligned words inside the record, and the game is not running. The
            // velocity follows the origin.
            unsafe {
                *((record + PLAYER_ORIGIN_AT) as *mut [[f32; 3]; 2]) = [origin, [0.0; 3]];
                *((record + PLAYER_FLAGS_AT) as *mut i32) ^= TELEPORT_FLAG;
            }
        }
    }

    /// Makes the game move a player as it does its own bots.
    pub fn mark_as_bot(self, slot: usize) {
        if let Some(address) = entity_address(slot) {
            // SAFETY: the flags are an aligned word inside the entity, and the game is not running.
            unsafe { *((address + SERVER_FLAGS_AT) as *mut i32) |= BOT_FLAG };
        }
    }
}

fn entity_address(index: usize) -> Option<usize> {
    let Tables { entities, entity_count, entity_stride, .. } = TABLES.get();
    (index < entity_count && entity_stride >= ENTITY_BYTES)
        .then(|| entities + index * entity_stride)
}
