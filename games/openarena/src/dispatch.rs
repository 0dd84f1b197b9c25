//! Passing the engine's commands to the game, with the module's own work before and after.

use std::{
    cell::Cell,
    panic::{AssertUnwindSafe, catch_unwind},
};

use cpu_time::ThreadTime;

use crate::{
    engine::{Engine, command},
    game::rules,
    module::Module,
};

thread_local! {
    /// Empty while in use, since the engine calls back in from the middle of some calls.
    static MODULE: Cell<Option<Box<Module>>> = const { Cell::new(None) };
}

pub fn handle(engine: Engine, command: i32, arguments: [i32; 3]) -> isize {
    let [first, second, third] = arguments;
    let forward = || engine.game(command, arguments);
    match command {
        command::INIT => {
            rules::register_cvars(engine);
            engine.load_game(&engine.cvar("hb_game"));
            MODULE.set(MODULE.take().or_else(|| Some(Box::new(Module::new(engine)))));
            let seed = with_module(engine, |module| module.prepare_game(engine)).flatten();
            let result = engine.game(command, [first, seed.unwrap_or(second), third]);
            with_module(engine, |module| module.start_round(engine, third != 0));
            result
        }
        command::SHUTDOWN => {
            let result = forward();
            engine.close_game();
            result
        }
        command::CONNECT if third != 0 => {
            let slot = first as usize;
            if with_module(engine, |module| module.recognise(engine, slot)) != Some(true) {
                return forward();
            }
            // Connect it as a person, or the game would attach its own bot AI to the slot.
            let refusal = engine.game(command, [first, second, 0]);
            engine.mark_as_bot(slot);
            refusal
        }
        command::DISCONNECT => {
            with_module(engine, |module| module.roster.forget(first as usize));
            forward()
        }
        command::RUN_FRAME => {
            with_module(engine, |module| module.before_frame(engine));
            let result = forward();
            with_module(engine, |module| module.after_frame(engine, first));
            result
        }
        command::BOT_FRAME => {
            let mode =
                with_module(engine, |module| (module.is_measured(), module.is_in_lockstep()));
            let (result, spent) = match mode {
                Some((true, true)) => engine.game_on_clean_stack(command, arguments),
                // A real-time match is not repeatable anyway, and clearing the stack would
                // evict the game's data from the CPU cache.
                Some((true, false)) => {
                    let began = ThreadTime::now();
                    (forward(), began.elapsed())
                }
                _ => return forward(),
            };
            with_module(engine, |module| module.count_stock_bot_time(spent));
            result
        }
        command::CONSOLE => match with_module(engine, |module| module.run_command(engine)) {
            Some(true) => 1,
            _ => forward(),
        },
        _ => forward(),
    }
}

/// `None` if the call is re-entrant, or panics.
fn with_module<T>(engine: Engine, work: impl FnOnce(&mut Module) -> T) -> Option<T> {
    let mut module = MODULE.take()?;
    let result = catch_unwind(AssertUnwindSafe(|| work(&mut module))).ok();
    if result.is_none() {
        module.recover_from_panic(engine);
    }
    MODULE.set(Some(module));
    result
}
