//! Taking a pattern apart.
//!
//! `split` gives the parts that never affect each other. `members` sees a pattern as separate
//! cycles, and `rewind` and `synthesis` look back along their courses. `focus` finds where to look.

mod focus;
mod members;
mod rewind;
mod split;
mod synthesis;

pub use synthesis::{Obstacle, Synthesis};
