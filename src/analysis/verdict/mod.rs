//! What a pattern is or becomes.
//!
//! `search` runs the pattern and watches fingerprints for something that comes back. A fingerprint
//! only ever suggests, and the cells themselves then decide.
//!
//! ```text
//! identify --> stated, if there is a period to try
//!     |------> search --the whole repeats--> a cycle
//!     |           |-----a part repeats-----> fate: ash, a gun or a puffer
//!     |           '-----its ends repeat----> stretch
//!     |------> by_parts --> separate, and then search for each part that keeps to itself
//!     '------> growth, if it is still unknown, which trend then names
//! ```
//!
//! `describe` and `gun` then work out the figures of a verdict.
//!
//! `batch` does that for many patterns on every core. `soups` is a short cut to the census alone.

mod batch;
mod by_parts;
mod describe;
mod fate;
mod fate_start;
pub(super) mod future;
mod growth;
mod gun;
mod identify;
mod identity;
mod inquiry;
mod mechanism;
mod partial_repeat;
mod peak;
mod search;
pub(super) mod separate;
mod soups;
mod stated;
mod stretch;
mod trend;

pub use batch::{BatchEvent, Sieve, identify_all};
pub use growth::Growth;
pub use gun::{Gun, GunStream};
pub(crate) use identify::identify_in;
pub use identify::{IdentifyOptions, identify, identify_with};
pub use identity::{Cutoff, FalseClaim, Identity};
pub(super) use mechanism::Mechanism;
pub use peak::Peak;
pub(crate) use search::own_cycle;
pub(crate) use soups::{CensusTaker, Remains};
