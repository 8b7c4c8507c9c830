//! Where results go: files, libraries, folders and standard output, and the layout of text there.

mod census_file;
mod destination;
mod drawing;
mod file;
mod folder;
mod guard;
pub mod layers;
mod library;
mod lock;
pub mod records;
mod stream;
pub mod table;
pub mod thumbnail;

pub use census_file::CensusFile;
pub use destination::Destination;
pub use drawing::Time;
pub use file::Output;
pub use folder::file_stem;
pub use guard::{Guard, Overwrite};
pub use lock::Claim;
pub use stream::Unwritten;
