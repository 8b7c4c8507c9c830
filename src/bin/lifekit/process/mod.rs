//! The program as a process: its messages, its signals, its memory and its progress bar.

pub mod emergency;
pub mod interrupt;
pub mod memory;
pub mod message;
pub mod progress;
pub mod system;
pub mod words;
