//! Finding out what a pattern is and what it becomes, and whatever needs that answer.
//!
//! `search` runs the pattern and watches fingerprints for something that comes back. A fingerprint
//! only ever suggests: `cycle`, `fate` and `stretch` then decide on the cells themselves.
//!
//! ```text
//! identify --> search --the whole repeats--> cycle --> statistics, object, census
//!     |           |-----a part repeats-----> fate  --> ash, gun, puffer
//!     |           '-----its ends repeat----> stretch
//!     '--> parts, which searches each part that keeps to itself
//! ```
//!
//! `batch`, `compare`, `duplicates`, `find`, `names` and `phase` build on the [`Identity`] that it gives.
//! `quick_census` is a short cut to the census alone, for soups.

mod arithmetic;
mod batch;
mod compare;
mod cycle;
mod duplicates;
mod fate;
mod find;
mod focus;
mod growth;
mod identify;
mod identity;
mod kind;
mod lineage;
mod mechanism;
mod names;
mod object;
mod parts;
mod peak;
mod phase;
mod quick_census;
mod runner;
mod search;
mod settling;
mod shape;
mod speed;
mod stretch;
mod symmetry;

pub use batch::{BatchEvent, identify_all};
pub use compare::{Caveat, CompareOptions, Comparison, Overlay, Relation, compare};
pub use cycle::{Activity, RuleRange, Statistics};
pub use duplicates::{Duplicates, Unique};
pub use find::{Match, Needle};
pub use growth::Growth;
pub use identify::{IdentifyOptions, identify, identify_with};
pub use identity::{FalseClaim, Identity};
pub use kind::Kind;
pub use names::Names;
pub use object::{Object, ObjectId, canonical_orientation};
pub use parts::{Obstacle, Synthesis};
pub use peak::Peak;
pub(crate) use quick_census::{CensusTaker, Remains};
pub use speed::Speed;
#[cfg(test)]
pub(crate) use symmetry::class as symmetry_class;
