//! The formats that can be written, and which of them a file's name asks for.

use std::fmt;
use std::path::Path;

use crate::error::{Error, Result};
use crate::format::Format;
use crate::picture::PictureFormat;
use crate::source::unpacked;

/// What patterns are written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// A pattern format.
    Text(Format),
    /// A picture.
    Picture(PictureFormat),
    /// A [`Page`](crate::Page) of HTML that plays them.
    Page,
}

impl Target {
    /// A GIF, which alone can be a film.
    pub const GIF: Target = Target::Picture(PictureFormat::Gif);
    /// A TOML library.
    pub const LIBRARY: Target = Target::Text(Format::Toml);

    /// Every target.
    pub fn all() -> impl Iterator<Item = Target> {
        let formats = Format::ALL.iter().copied().filter(|format| format.is_writable());
        let pictures = PictureFormat::ALL.iter().copied().map(Target::Picture);
        formats.map(Target::Text).chain(pictures).chain([Target::Page])
    }

    /// What a file of this name gets, looking past a final `.gz`. Without an extension, or with
    /// `.txt`, that is RLE.
    ///
    /// # Errors
    ///
    /// If nothing that lifekit writes has the extension.
    pub fn of(path: &Path) -> Result<Target> {
        let extension = unpacked(path).extension().map(|it| it.to_string_lossy().to_lowercase());
        let Some(extension) = extension.filter(|it| it != "txt") else {
            return Ok(Target::Text(Format::Rle));
        };
        let picture = || Target::all().find(|target| target.extension() == extension);
        if extension == "htm" {
            return Ok(Target::Page);
        }
        Format::from_path(path).map(Target::Text).or_else(picture).ok_or_else(|| {
            let mut read = Format::ALL.iter().map(|it| it.extension()).chain(["csv", "tsv", "zip"]);
            Error::Invalid(match read.any(|known| known == extension) {
                true => format!("lifekit reads .{extension} files, but does not write them"),
                false => format!("no format has the extension .{extension}"),
            })
        })
    }

    /// The name by which the command line knows it.
    pub fn name(self) -> &'static str {
        match self {
            Target::Text(format) => format.name(),
            _ => self.extension(),
        }
    }

    /// The usual extension of its files, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Target::Text(format) => format.extension(),
            Target::Picture(format) => format.extension(),
            Target::Page => "html",
        }
    }

    /// Whether one file can hold several patterns as patterns, and not as a contact sheet.
    pub fn holds_many(self) -> bool {
        self == Target::Page || matches!(self, Target::Text(format) if format.holds_many())
    }

    /// Whether writing a pattern takes finding out what it is.
    pub fn runs_pattern(self) -> bool {
        self == Target::Page || matches!(self, Target::Text(format) if format.needs_cycle())
    }

    pub(super) fn makes_sheets(self) -> bool {
        matches!(self, Target::Picture(PictureFormat::Png | PictureFormat::Svg))
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
