//! The formats, with their names and extensions.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use crate::error::Error;

/// A format for patterns.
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
    /// JSON with a list of points or a grid of numbers. It is written as one line for each pattern.
    Json,
    /// Rows of any two symbols, perhaps with blanks or commas between them. It is only read.
    Grid,
    /// A list of `x, y`, perhaps in brackets or under column names. It is only read.
    Coordinates,
    /// The width and height of a board on a line, and then such a list. It is only read.
    Board,
    /// David Bell's dblife: plaintext with counts. It is only read.
    Dblife,
    /// Xlife: pictures and pairs, in blocks that can be placed many times. It is only read.
    Xlife,
    /// The files of Mirek's Cellebration. It is only read.
    Mcell,
    /// The Life Lexicon's text, whole or in part. It is only read.
    Lexicon,
    /// The 5S project's lists: a spaceship a line, with its rule, speed and period.
    Sss,
    /// David Eppstein's glider database. It is only read.
    Gliderdb,
    /// The log of a haul by apgsearch. It is only read.
    Apgsearch,
    /// A picture of cells as a PNG. A [`Picture`](crate::Picture) writes one.
    Png,
    /// The same as a GIF, of which the first frame is read.
    Gif,
    /// The same as a Netpbm bitmap, in which 1 is alive. It is only read.
    Pbm,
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
        Format::Json,
        Format::Grid,
        Format::Coordinates,
        Format::Board,
        Format::Dblife,
        Format::Xlife,
        Format::Mcell,
        Format::Lexicon,
        Format::Sss,
        Format::Gliderdb,
        Format::Apgsearch,
        Format::Png,
        Format::Gif,
        Format::Pbm,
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
            Format::Json => "json",
            Format::Grid => "grid",
            Format::Coordinates => "coordinates",
            Format::Board => "board",
            Format::Dblife => "dblife",
            Format::Xlife => "xlife",
            Format::Mcell => "mcell",
            Format::Lexicon => "lexicon",
            Format::Sss => "sss",
            Format::Gliderdb => "gliderdb",
            Format::Apgsearch => "apgsearch",
            Format::Png => "png",
            Format::Gif => "gif",
            Format::Pbm => "pbm",
        }
    }

    /// The usual extension of its files, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Format::Life105 | Format::Life106 => "lif",
            Format::Grid | Format::Coordinates | Format::Board => "txt",
            Format::Lexicon | Format::Gliderdb | Format::Apgsearch => "txt",
            Format::Dblife | Format::Xlife => "l",
            Format::Mcell => "mcl",
            _ => self.name(),
        }
    }

    /// The writable one that a file's extension suggests, looking past a final `.gz`.
    pub fn from_path(path: impl AsRef<Path>) -> Option<Format> {
        let name = path.as_ref().file_name()?.to_string_lossy().to_ascii_lowercase();
        match name.strip_suffix(".gz").unwrap_or(&name).rsplit_once('.')?.1 {
            "lif" | "life" => Some(Format::Life105),
            extension => extension.parse().ok().filter(|format: &Format| format.is_writable()),
        }
    }

    /// Whether a [`Writer`](crate::Writer) writes it.
    pub fn is_writable(self) -> bool {
        use Format::{Apgcode, Cells, Json, Life105, Life106, Macrocell, Rle, Sss, Toml};
        matches!(self, Rle | Cells | Toml | Macrocell | Life105 | Life106 | Apgcode | Json | Sss)
    }

    /// Whether one file can hold several patterns.
    pub fn holds_many(self) -> bool {
        use Format::{Apgcode, Apgsearch, Gliderdb, Json, Rle, Sss};
        self.is_library() || matches!(self, Rle | Apgcode | Json | Sss | Gliderdb | Apgsearch)
    }

    /// Whether it holds only still lifes, oscillators and spaceships, so that a pattern is run to be
    /// written in it.
    pub fn needs_cycle(self) -> bool {
        matches!(self, Format::Apgcode | Format::Sss)
    }

    /// Whether all its patterns have names, so that none counts as the first.
    pub(crate) fn is_library(self) -> bool {
        matches!(self, Format::Toml | Format::Lexicon)
    }

    pub(super) fn holds_more_than_patterns(self) -> bool {
        self.is_picture() || matches!(self, Format::Lexicon | Format::Gliderdb | Format::Apgsearch)
    }

    pub(crate) fn is_picture(self) -> bool {
        matches!(self, Format::Png | Format::Gif | Format::Pbm)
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
