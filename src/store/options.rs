//! How to save.

use std::path::Path;

use crate::analysis::IdentifyOptions;
use crate::error::{OnWarning, Warning};
use crate::format::WriteOptions;
use crate::geometry::Rect;
use crate::opened::OpenedFiles;
use crate::picture::PictureOptions;

/// How to save.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct StoreOptions {
    /// How to write text. Its limits also hold for reading a file that is to be replaced.
    pub write: WriteOptions,
    /// How pictures look.
    pub picture: PictureOptions,
    /// The box that a still picture shows. By default, the one around its cells.
    pub area: Option<Rect>,
    /// Adds to a library, and keeps what it holds.
    pub append: bool,
    /// Appends only the patterns whose objects the library lacks, found out in this way.
    pub unique: Option<IdentifyOptions>,
    /// Overwrites a file even if something in it is lost.
    pub force: bool,
    /// The files that have been read. Such a file must get back every pattern in it.
    pub sources: OpenedFiles,
    /// Is told of what a format or a picture could not hold.
    pub on_warning: Option<OnWarning>,
    /// Is told the path of each temporary file just before it is made. A program that may have to
    /// end abruptly can then remove it.
    pub on_temporary: Option<fn(&Path)>,
}

impl StoreOptions {
    pub(super) fn warn(&self, label: &str, warnings: &[Warning]) {
        if let Some(on_warning) = self.on_warning {
            for warning in warnings {
                on_warning(label, warning);
            }
        }
    }

    /// These options without the guard, for an output that includes its file's old contents.
    pub(super) fn forced(&self) -> StoreOptions {
        StoreOptions { force: true, ..self.clone() }
    }
}
