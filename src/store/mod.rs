//! Saving patterns and censuses so that nothing is lost.
//!
//! A [`Destination`] is a file, a library, a folder or a stream. A file is replaced whole or not at
//! all, and only if no pattern in it would be lost. Several processes can add to one library or one
//! [`CensusFile`] at once.
//!
//! ```
//! use lifekit::source::Sources;
//! use lifekit::store::{Destination, StoreOptions, Target};
//!
//! let folder = tempfile::tempdir()?;
//! let (path, mut options) = (folder.path().join("mine.toml"), StoreOptions::default());
//! options.append = true;
//! for name in ["glider", "block"] {
//!     let mut library = Destination::new(&path, Target::of(&path)?, &options);
//!     library.write(&Sources::default().one(name)?)?;
//!     library.finish()?;
//! }
//! assert_eq!(Sources::default().open(&path).count(), 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod census_file;
mod destination;
mod drawing;
mod file;
mod folder;
mod guard;
mod library;
mod lock;
mod options;
mod stream;
mod target;

pub use census_file::{CensusFile, Plan, sum_of_censuses};
pub use destination::Destination;
pub use drawing::Time;
pub use file::OutputFile;
pub use folder::{file_stem, is_folder};
pub use options::StoreOptions;
pub use stream::Unwritten;
pub use target::Target;
