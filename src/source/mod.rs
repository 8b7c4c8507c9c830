//! Opening whatever holds patterns: files, folders, zip archives, standard input, names, typed RLE,
//! apgcodes, soups and text. Any of them may be placed, as in `glider@10,20,r90`.
//!
//! ```
//! use lifekit::source::Sources;
//!
//! let sources = Sources::default();
//! assert_eq!(sources.one("gosper")?.pattern.cells.population(), 36);
//! for item in sources.open("xq4_153") {
//!     assert_eq!(item?.pattern.cells.population(), 5);
//! }
//! let collision = sources.merged(&["glider", "block@6,8"], false)?.next().unwrap()?;
//! assert_eq!(collision.pattern.cells.population(), 9);
//! # Ok::<(), lifekit::Failure>(())
//! ```

mod files;
mod folder;
mod item;
mod names;
mod placement;
mod sources;
mod stdin;
mod sweep;

pub(crate) use files::is_gzip;
pub(crate) use files::unpacked;
pub use item::{Item, Items};
pub(crate) use item::{Origin, padded};
pub use placement::{is_placed, shell_word, spell_placement};
pub use sources::{SourceOptions, Sources};
pub use sweep::Sweep;
