//! What the commands and the viewer share: messages, output files, signals and numbers as text.

pub mod interrupt;
pub mod message;
pub mod output;
pub mod progress;
pub mod quantity;
