//! One thing that repeats: a still life, an oscillator or a spaceship.

mod canonical;
mod kind;
mod object;
mod phases;
mod rule_range;
mod sparsest;
mod speed;
mod statistics;
pub(super) mod symmetry;

pub(crate) use canonical::canonical_orientation;
pub use kind::Kind;
pub use object::{Object, ObjectId};
pub(crate) use phases::{Cycle, MOST_CELLS_STUDIED, Phases};
pub use rule_range::RuleRange;
pub use speed::Speed;
pub(super) use speed::Velocity;
pub use statistics::{Activity, Statistics};
