//! Standard output, and the layout of text there.

pub mod layers;
pub mod records;
mod stdout;
pub mod table;
pub mod thumbnail;

pub use stdout::{Console, Output, stdout};
