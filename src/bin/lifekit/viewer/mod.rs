//! The terminal viewer and editor.
//!
//! ```text
//! keys, mouse, ticks --> state --commands--> world
//!                        |  ^----reports-------'
//!                        screen --> frame --> terminal
//! ```
//!
//! `state` and `screen` are pure and quick. `world` has the cells and does all that is slow about them.
//! Other slow work, such as reading a source or making a stamp, is done by `jobs`.
//! `session` gives those their threads and connects the rest to a terminal. `stream` runs
//! everything on one thread, for output that is not interactive.

mod camera;
mod edit_limit;
mod entry;
mod files;
mod findings;
mod jobs;
mod lookups;
mod screen;
mod session;
mod solving;
mod stamp;
mod state;
mod stream;
mod style;
mod terminal;
#[cfg(test)]
mod tests;
mod threads;
mod world;

pub use entry::Entry;
pub use files::format_for;
pub use session::run;
pub use state::{Setup, Start};
pub use stream::print_frames;
pub use style::{Depth, Look, Style};
pub use world::Settings;
