//! The stock actions, and the table of what interrupts what.

mod approach;
mod belief;
mod collect;
mod cover;
mod engage;
pub mod fight;
mod flank;
mod flee;
mod follow_order;
pub mod ground;
mod investigate;
mod lookout;
mod obey;
mod pursue;
mod reload;
mod retreat;
mod search;
mod shelter;
mod support;
mod suppress;
pub mod surround;
mod throw;
mod visit;

pub use approach::Approach;
pub use belief::Belief;
pub use collect::Collect;
pub use cover::Cover;
pub use engage::Engage;
pub use flank::Flank;
pub use flee::Flee;
pub use follow_order::FollowOrder;
pub use investigate::Investigate;
pub use lookout::Lookout;
pub use obey::Obey;
pub use pursue::Pursue;
pub use reload::Reload;
pub use retreat::Retreat;
pub use search::Search;
pub use shelter::Shelter;
pub use support::Support;
pub use suppress::Suppress;
pub use surround::Surround;
pub use throw::Throw;
pub use visit::Visit;

use crate::toolkit::{
    ActionTable,
    Effect::{Replace, Suspend},
    Interrupt, TableError,
};

/// Builds the table that [`ActionTable::stock`] gives.
#[rustfmt::skip]
pub fn table() -> Result<ActionTable, TableError> {
    let actions = ActionTable::bare()
        .with_action::<Investigate>(&[])?
        .with_action::<Search>(&[])?
        .with_action::<Pursue>(&[])?
        .with_action::<Engage>(&[])?
        .with_action::<Surround>(&[])?
        .with_action::<Cover>(&[])?
        .with_action::<Reload>(&[])?
        .with_action::<Retreat>(&[])?
        .with_action::<Collect>(&[])?
        .with_action::<Shelter>(&[])?
        .with_action::<Suppress>(&[])?
        .with_action::<Support>(&[])?
        .with_action::<Flank>(&[])?
        .with_action::<Throw>(&[])?
        .with_action::<Flee>(&[])?
        .with_action::<Obey>(&[])?
        .with_action::<Approach>(&[])?;

    // The most pressing first: its name, its trigger, its effect, and the actions that it interrupts.
    let interrupts = [
        Interrupt::new("grenade",     Flee::if_in_blast,        Suspend, &["order", "investigate", "search", "pursue", "engage", "surround", "cover", "reload", "retreat", "collect", "shelter", "suppress", "support", "flank", "obey", "ability"]),
        Interrupt::new("told_to_throw", Throw::if_commanded,    Suspend, &["order", "investigate", "search", "pursue", "engage", "surround", "cover", "reload", "retreat", "collect", "shelter", "suppress", "support", "flank", "obey", "ability"]),
        Interrupt::new("told_to_move", Obey::if_commanded,      Suspend, &["order", "investigate", "search", "pursue", "engage", "surround", "cover", "reload", "retreat", "collect", "shelter", "suppress", "support", "flank", "ability"]),
        Interrupt::new("ability",     Approach::if_out_of_range, Suspend, &["order", "investigate", "search", "pursue", "engage", "cover", "collect", "suppress", "support", "flank"]),
        Interrupt::new("contact",     fight::on_contact,        Replace, &["order", "investigate", "support"]),
        Interrupt::new("sighting",    fight::on_sighting,       Replace, &["search"]),
        Interrupt::new("item",        Collect::if_worthwhile,   Suspend, &["order", "investigate", "search", "pursue", "engage", "surround", "cover", "support"]),
        Interrupt::new("restock",     Collect::if_out_of_sight, Replace, &["retreat"]),
        Interrupt::new("losing",      Retreat::if_losing,       Replace, &["pursue", "engage", "surround", "cover", "reload", "flank"]),
        Interrupt::new("smoke",       Throw::if_pinned,         Suspend, &["retreat", "shelter"]),
        Interrupt::new("flush",       Throw::if_behind_cover,   Suspend, &["order", "investigate", "search", "pursue", "engage", "suppress", "flank"]),
        Interrupt::new("low_cover",   Cover::if_found,          Replace, &["pursue", "engage"]),
        Interrupt::new("reloading",   Reload::if_exposed,       Suspend, &["pursue", "engage"]),
        Interrupt::new("no_token",    Surround::if_waiting,     Replace, &["pursue", "engage"]),
        Interrupt::new("unseen_fire", Suppress::if_fired_on,    Suspend, &["order", "investigate", "search"]),
        Interrupt::new("ducked",      Suppress::if_ducked,      Suspend, &["search"]),
        Interrupt::new("holed_up",    Flank::if_holed_up,       Suspend, &["order", "investigate", "search", "support"]),
        Interrupt::new("mate",        Support::if_needed,       Replace, &["order", "investigate"]),
        Interrupt::new("lead",        Investigate::if_led,      Replace, &["order", "investigate", "search"]),
    ];
    interrupts.into_iter().map(Interrupt::paced).try_fold(actions, ActionTable::with_interrupt)
}
