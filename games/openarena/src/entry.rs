//! The exported function through which the engine gives the game its commands.

#![allow(unsafe_code, reason = "the engine's interface is C")]

use std::panic::catch_unwind;

use crate::{dispatch, engine::Engine};

/// The engine passes nine more arguments, which no command uses.
#[unsafe(export_name = "vmMain")]
extern "C" fn vm_main(command: i32, a: i32, b: i32, c: i32) -> isize {
    catch_unwind(|| {
        // SAFETY: only the engine calls this function, and nothing keeps an `Engine` between calls.
        let engine = unsafe { Engine::in_call() };
        dispatch::handle(engine, command, [a, b, c])
    })
    .unwrap_or(0)
}
