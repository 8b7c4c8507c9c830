//! Evolving patterns: one public [`Universe`], and the engines behind it.

#[cfg(test)]
mod agreement;
mod auto;
mod compiled;
mod curve;
mod dish;
mod hashlife;
mod interface;
mod kernel;
mod laps;
mod memory;
mod pool;
mod range;
mod recurrence;
mod rounds;
mod schedule;
mod sparse;
mod system_memory;
mod threads;
mod tiles;
mod universe;

pub use curve::PopulationCurve;
pub(crate) use dish::Dish;
pub use interface::EngineKind;
pub use schedule::Schedule;
pub(crate) use sparse::next_of_nine;
pub use universe::{EngineOptions, Universe};
