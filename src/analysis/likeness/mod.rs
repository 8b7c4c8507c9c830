//! Whether one pattern is another.
//!
//! `compare` says how two patterns are related, and `overlay` shows how they differ. `find` looks
//! for one within another. `duplicates` and `names` know an object in any phase, and `phase` puts
//! it into a standard one.

mod compare;
mod duplicates;
mod find;
mod groups;
mod names;
mod overlay;
mod phase;
mod relation;

pub use compare::{Caveat, CompareOptions, Comparison, compare};
pub use duplicates::{Duplicates, Unique};
pub use find::{Match, Needle};
pub use groups::Group;
pub use names::Names;
pub use overlay::Overlay;
pub use relation::Relation;
