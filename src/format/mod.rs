//! Pattern files: decoding, telling the formats apart, and a module for each format.

pub(crate) mod apgcode;
mod decode;
mod detect;
mod library;
mod life105;
mod life106;
mod lines;
mod macrocell;
mod notes;
mod plaintext;
mod quoting;
mod reader;
mod rle;
mod writer;

use std::fmt;
use std::path::Path;
use std::str::FromStr;

pub use reader::{ReadOptions, Reader, Record};
pub use writer::{WriteOptions, Writer};

use crate::error::Error;
use crate::pattern::rows::MAX_CELLS;

/// A text format for patterns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Run-length encoding, with up to 255 states.
    Rle,
    /// Plaintext: a picture in `.` and `O`.
    Cells,
    /// A TOML library of named patterns.
    Toml,
    /// Golly's macrocell quadtree.
    Macrocell,
    /// Life 1.05: blocks of `.` and `*`.
    Life105,
    /// Life 1.06: a coordinate pair a line.
    Life106,
    /// Catagolue's apgcodes, one a line.
    Apgcode,
}

impl Format {
    /// Every format.
    pub const ALL: &[Format] = &[
        Format::Rle,
        Format::Cells,
        Format::Toml,
        Format::Macrocell,
        Format::Life105,
        Format::Life106,
        Format::Apgcode,
    ];

    /// The name by which the command line knows it.
    pub fn name(self) -> &'static str {
        match self {
            Format::Rle => "rle",
            Format::Cells => "cells",
            Format::Toml => "toml",
            Format::Macrocell => "mc",
            Format::Life105 => "life105",
            Format::Life106 => "life106",
            Format::Apgcode => "apgcode",
        }
    }

    /// The usual extension of its files, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Format::Life105 | Format::Life106 => "lif",
            _ => self.name(),
        }
    }

    /// The format that a file's extension suggests, looking past a final `.gz`.
    pub fn from_path(path: impl AsRef<Path>) -> Option<Format> {
        let name = path.as_ref().file_name()?.to_string_lossy().to_ascii_lowercase();
        match name.strip_suffix(".gz").unwrap_or(&name).rsplit_once('.')?.1 {
            "lif" | "life" => Some(Format::Life105),
            extension => extension.parse().ok(),
        }
    }

    /// Whether one file can hold several patterns.
    pub fn holds_many(self) -> bool {
        matches!(self, Format::Rle | Format::Toml | Format::Apgcode)
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let known = Format::ALL.iter().find(|format| format.name().eq_ignore_ascii_case(name));
        known.copied().ok_or_else(|| Error::Invalid(format!("no format is named \"{name}\"")))
    }
}

/// How much one pattern may take up as it is read or written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The bytes of its text after unpacking, or of a whole library. 512 MiB by default.
    pub max_input: u64,
    /// The cells listed one by one. They are held in strips of 64, and each strip counts as 64
    /// however few of its cells are alive. 2^31 by default.
    pub max_cells: u64,
    /// The bytes written for it. 512 MiB by default.
    pub max_output: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Limits { max_input: 512 << 20, max_cells: MAX_CELLS, max_output: 512 << 20 }
    }
}
