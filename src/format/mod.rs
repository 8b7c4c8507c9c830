//! Pattern files.
//!
//! `text` turns bytes into lines, and `detect` tells their format. Each format has a module with
//! a `read` and a `write`, which `reader` and `encode` choose between.

pub(crate) mod apgcode;
mod archive;
mod census;
mod coordinates;
mod dblife;
mod detect;
mod encode;
mod grid;
mod image;
mod json;
mod kind;
mod library;
mod life105;
mod life106;
mod lists;
mod macrocell;
mod mcell;
mod notes;
mod options;
mod plaintext;
mod reader;
mod reading;
mod record;
mod rle;
mod text;
pub(crate) mod wechsler;
mod xlife;
mod zip;

pub use archive::Archive;
pub(crate) use encode::{Encoder, Found};
pub use kind::Format;
pub(crate) use options::UNKNOWN;
pub use options::{Limits, ReadOptions, WriteOptions};
pub use reader::Reader;
pub use record::Record;
pub(crate) use rle::runs_of;
