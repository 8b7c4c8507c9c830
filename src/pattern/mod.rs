//! Patterns, and what can be done to them without running them.

mod algebra;
mod cells;
pub(crate) mod components;
mod merge;
mod metadata;
mod model;
mod raster;
mod storage;
pub(crate) mod strip;
mod transform;

pub use cells::{Cell, CellSet};
pub use merge::Merge;
pub use metadata::{Claims, Metadata};
pub use model::Pattern;
pub use raster::Raster;
pub(crate) use storage::{rows, tree};
pub use transform::Transform;
