//! Adds an action to the stock mind: a bot that hears an enemy hides, and lets it come close.
//!
//!     cargo run --example ambush
//!     cargo run -- scenario examples/ambush.toml --target 127.0.0.1:7420
//!     cargo run -- explain ambush.hbrec --bot guard

use hindbrain_host::{
    Host,
    actions::{
        Action, ActionTable, Agent, Effect, Goal, Interrupt, Outcome, Start, TableError, Time, Vec3,
    },
};
use serde::{Deserialize, Serialize};

const WAIT_S: f32 = 15.0;
const SPRING_M: f32 = 8.0;

#[derive(Serialize, Deserialize)]
struct Ambush {
    heard_at: Vec3,
    began: Time,
}

impl Action for Ambush {
    const NAME: &str = "ambush";

    fn update(&mut self, bot: &mut Agent) -> Outcome {
        let is_near =
            bot.target().is_some_and(|it| it.is_visible() && bot.gap_to(&it.shape) < SPRING_M);
        if is_near || bot.was_hurt_within(1.0) {
            return Outcome::done("The wait is over.");
        }
        if bot.since(self.began) > WAIT_S {
            return Outcome::done("Nobody came.");
        }
        if bot.move_to(Goal::CoverFrom(self.heard_at)).is_over() {
            bot.crouch();
        }
        bot.look_at(self.heard_at);
        bot.hold_fire("It is letting the enemy come closer.");
        Outcome::Continue
    }
}

fn on_hearing(bot: &mut Agent) -> Option<Start> {
    let ambush = Ambush { heard_at: bot.take_lead()?.position, began: bot.now };
    Some(Start::new(ambush, "It heard someone coming."))
}

/// Nothing interrupts the ambush, and it comes before going to look.
pub fn actions() -> Result<ActionTable, TableError> {
    let interrupt = Interrupt::new("ambush", on_hearing, Effect::Suspend, &["order"]);
    ActionTable::stock().with_action::<Ambush>(&[])?.with_interrupt_before("lead", interrupt)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let host = Host::default().with_actions("ambusher", actions()?);
    let server = host.with_recording("ambush.hbrec".into()).serve("127.0.0.1:7420".parse()?)?;
    println!("serving the mind \"ambusher\" on {}; press Enter to stop", server.address());
    std::io::stdin().read_line(&mut String::new())?;
    Ok(())
}
