//! Where patterns come from: standard input, files, folders, names, typed text and soups.

mod batch;
mod files;
mod folder;
mod item;
pub mod merge;
mod names;
mod sources;
pub mod split;
mod stdin;

pub use batch::{Event, identify_all};
pub use item::{Item, Items, Origin, padded};
pub use sources::Sources;
