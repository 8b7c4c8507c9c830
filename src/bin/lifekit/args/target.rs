//! The formats that can be written, and which of them a file's name asks for.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use clap::ValueEnum;
use clap::builder::PossibleValue;
use lifekit::{Format, PictureFormat};

use crate::process::message::Usage;

#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Text(Format),
    Picture(PictureFormat),
}

impl Target {
    pub const GIF: Target = Target::Picture(PictureFormat::Gif);
    pub const LIBRARY: Target = Target::Text(Format::Toml);

    /// What a file of this name gets when nothing is asked for.
    pub fn of(path: &Path) -> Result<Target, Usage> {
        picture_format_for(path).map_or_else(
            || format_for(path).map(Target::Text),
            |format| Ok(Target::Picture(format)),
        )
    }

    fn name(self) -> &'static str {
        match self {
            Target::Text(format) => format.name(),
            Target::Picture(format) => format.extension(),
        }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Target::Text(format) => format.extension(),
            Target::Picture(format) => format.extension(),
        }
    }

    /// Whether several patterns become a contact sheet.
    pub fn makes_sheets(self) -> bool {
        matches!(self, Target::Picture(PictureFormat::Png | PictureFormat::Svg))
    }

    pub fn holds_many(self) -> bool {
        matches!(self, Target::Text(format) if format.holds_many())
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl ValueEnum for Target {
    fn value_variants<'a>() -> &'a [Target] {
        static ALL: LazyLock<Vec<Target>> = LazyLock::new(|| {
            let pictures = PictureFormat::ALL.iter().copied().map(Target::Picture);
            Format::ALL.iter().copied().map(Target::Text).chain(pictures).collect()
        });
        &ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()))
    }
}

pub fn picture_format_for(path: &Path) -> Option<PictureFormat> {
    let extension = unpacked(path).extension()?.to_ascii_lowercase();
    PictureFormat::ALL.iter().copied().find(|format| extension == format.extension())
}

pub fn is_gzip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

/// The path without a final `.gz`.
pub fn unpacked(path: &Path) -> PathBuf {
    if is_gzip(path) { path.with_extension("") } else { path.to_owned() }
}

/// The text format that a file of this name gets when none is asked for.
pub fn format_for(path: &Path) -> Result<Format, Usage> {
    match (Format::from_path(path), unpacked(path).extension()) {
        (Some(format), _) => Ok(format),
        (None, Some(extension)) if !extension.eq_ignore_ascii_case("txt") => {
            let extension = extension.to_string_lossy().to_ascii_lowercase();
            let mut only_read =
                Format::READ_ONLY.iter().map(|it| it.extension()).chain(["csv", "tsv", "zip"]);
            Err(Usage(match only_read.any(|known| known == extension) {
                true => format!(
                    "lifekit reads .{extension} files, but does not write them; choose a format with --to"
                ),
                false => format!("no format has the extension .{extension}; choose one with --to"),
            }))
        }
        (None, _) => Ok(Format::Rle),
    }
}

pub fn is_folder(path: &Path) -> bool {
    path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator)
}
