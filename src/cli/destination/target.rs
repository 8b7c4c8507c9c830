//! The formats that can be written, and which of them a file's name asks for.

use std::fmt;
use std::path::Path;
use std::sync::LazyLock;

use clap::ValueEnum;
use clap::builder::PossibleValue;
use lifekit::{Format, PictureFormat};

use crate::host::message::Usage;
use crate::host::output::{format_for, unpacked};

#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Text(Format),
    Picture(PictureFormat),
}

impl Target {
    pub const GIF: Target = Target::Picture(PictureFormat::Gif);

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
