//! Finding out what a pattern is and what it becomes, and whatever needs that answer.
//!
//! Each room uses only those above it.
//!
//! | room | what belongs there |
//! |---|---|
//! | `run` | running cells under one context, which counts the work |
//! | `cycle` | one thing that repeats: its phases, figures, canonical form and apgcode |
//! | `scene` | many things: their shapes, their courses, and which of them meet |
//! | `verdict` | what a pattern is or becomes: for one, for a batch, and for soups |
//! | `parts` | taking a pattern apart: splitting, rewinding, syntheses, and where its action is |
//! | `likeness` | whether one pattern is another: comparing, finding, duplicates and names |
//! | `signals` | what passes through a circuit, on which lanes, and how often it can |

mod cycle;
mod likeness;
mod parts;
mod run;
mod scene;
pub mod signals;
mod verdict;

pub(crate) use cycle::symmetry::Symmetries;
#[cfg(test)]
pub(crate) use cycle::symmetry::class as symmetry_class;
pub use cycle::{Activity, Kind, Object, ObjectId, RuleRange, Speed, Statistics};
pub(crate) use cycle::{Cycle, canonical_orientation};
pub use likeness::{
    Caveat, CompareOptions, Comparison, Duplicates, Group, Match, Names, Needle, Overlay, Relation,
    Unique, compare,
};
pub use parts::{Obstacle, Synthesis};
pub(crate) use run::{Context, Frame, Runner, arithmetic, sets};
pub(crate) use scene::{Course, Shapes};
pub use verdict::{
    BatchEvent, Cutoff, FalseClaim, Growth, Gun, GunStream, IdentifyOptions, Identity, Peak, Sieve,
    identify, identify_all, identify_with,
};
pub(crate) use verdict::{CensusTaker, Remains, identify_in, own_cycle};
