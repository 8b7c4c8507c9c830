//! The records behind the program's JSON and CSV.
//!
//! Each is one [`Serialize`](serde::Serialize) type. As JSON it leaves out the keys that have no
//! value, and as a [`Row`] of CSV it has a column for each all the same.
//!
//! ```
//! use lifekit::report::{Findings, Row, Summary};
//! use lifekit::{Catalog, IdentifyOptions, Names, identify};
//!
//! let pulsar = Catalog::builtin().find("pulsar")?;
//! let summary = Summary::new("pulsar", None, None, pulsar);
//! assert_eq!(serde_json::to_value(&summary).unwrap()["population"], 48);
//!
//! let identity = identify(pulsar, &IdentifyOptions::default())?;
//! let row = Row::of(&Findings::new(&identity, &Names::new([pulsar]), None));
//! assert!(row.headings().take(2).eq(["kind", "settles_at"]));
//! assert!(row.cells().take(2).eq(["oscillator", "0"]));
//! # Ok::<(), lifekit::Error>(())
//! ```

mod condition;
mod counts;
mod difference;
mod duplicates;
mod findings;
mod place;
mod recipe;
mod row;
mod selection;
mod sieve;
mod signals;
mod summary;
mod total;
mod wanted;

pub use condition::{Condition, RecordKind};
pub use difference::Difference;
pub use duplicates::{DuplicateGroup, DuplicateMember};
pub use findings::Findings;
pub use place::Place;
pub use recipe::Recipe;
pub use row::Row;
pub use selection::{Criteria, Selection};
pub use signals::SignalReport;
pub use summary::{Listing, Summary};
pub use total::{TotalCensus, TotalLine};
