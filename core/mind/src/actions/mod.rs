//! The stock actions, and the table of what interrupts what.

mod collect;
mod cover;
mod engage;
pub mod fight;
mod follow_order;
mod investigate;
mod lookout;
mod pursue;
mod reload;
mod retreat;
mod search;
pub mod surround;
mod visit;

pub use collect::Collect;
pub use cover::Cover;
pub use engage::Engage;
pub use follow_order::FollowOrder;
pub use investigate::Investigate;
pub use lookout::Lookout;
pub use pursue::Pursue;
pub use reload::Reload;
pub use retreat::Retreat;
pub use search::Search;
pub use surround::Surround;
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
        .with_action::<Collect>(&[])?;

    // The most pressing first: its name, its trigger, its effect, and the actions that it interrupts.
    let interrupts = [
        Interrupt::new("contact",   fight::on_contact,        Replace, &["order", "investigate"]),
        Interrupt::new("sighting",  fight::on_sighting,       Replace, &["search"]),
        Interrupt::new("item",      Collect::if_worthwhile,   Suspend, &["order", "investigate", "search", "pursue", "engage", "surround", "cover"]),
        Interrupt::new("restock",   Collect::if_out_of_sight, Replace, &["retreat"]),
        Interrupt::new("losing",    Retreat::if_losing,       Replace, &["pursue", "engage", "surround", "cover", "reload"]),
        Interrupt::new("low_cover", Cover::if_found,          Replace, &["pursue", "engage"]),
        Interrupt::new("reloading", Reload::if_exposed,       Suspend, &["pursue", "engage"]),
        Interrupt::new("no_token",  Surround::if_waiting,     Replace, &["pursue", "engage"]),
        Interrupt::new("lead",      Investigate::if_led,      Replace, &["order", "investigate", "search"]),
    ];
    interrupts.into_iter().try_fold(actions, ActionTable::with_interrupt)
}
