//! How to read and how to write.

use std::num::NonZeroU64;
use std::path::PathBuf;

use super::kind::Format;
use super::zip::Zip;
use crate::engine::EngineOptions;
use crate::error::{Limit, Result};
use crate::geometry::Rect;
use crate::opened::OpenedFiles;
use crate::pattern::Pattern;
use crate::pattern::rows::{MAX_CELLS, Rows};
use crate::rule::places::{Places, Unpack};
use crate::rule::{Family, Rule};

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

/// The state of a template's `?`.
pub(crate) const UNKNOWN: u8 = u8::MAX;

/// How to read.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The format to read, whatever the content looks like.
    pub format: Option<Format>,
    /// The format to prefer where the content leaves it open.
    pub hint: Option<Format>,
    /// The rule to use instead of the file's, as by [`Pattern::change_rule`].
    pub rule: Option<Rule>,
    /// Takes a picture as a photo and not as a grid, and dithers it to so many cells across.
    pub photo_width: Option<NonZeroU64>,
    /// Where to look for the files that the input names. [`Reader::open`](crate::Reader::open)
    /// takes the folder of its file.
    pub folder: Option<PathBuf>,
    /// Where to look for a rule file that is neither within the pattern nor in `folder`.
    pub rule_folders: Vec<PathBuf>,
    /// How large a pattern may be.
    pub limits: Limits,
    /// How to run a pattern that has to be run, as for the delays of an Xlife file.
    pub engine: EngineOptions,
    /// Gains every file that is opened with these options.
    pub opened: OpenedFiles,
    /// Whether `?` is a cell of the state [`UNKNOWN`] in RLE and plaintext, and not an error.
    pub(crate) is_template: bool,
    /// The archive that the input came out of.
    pub(crate) archive: Option<Zip>,
}

impl ReadOptions {
    /// How many states a file's cells may have under a rule. A wrong rule is put right by overriding
    /// it. A table sets no limit, as a pattern is worth reading even beside the wrong table.
    pub(super) fn states_allowed(&self, rule: &Rule) -> u16 {
        let of = |rule: &Rule| match self.look_up(rule) {
            rule if matches!(rule.family(), Some(Family::Table(_))) => 256,
            rule => rule.states().unwrap_or(256),
        };
        of(rule).max(self.rule.as_ref().map_or(0, of))
    }

    /// The rule that a file of its name defines, if there is one in `folder` or `rule_folders`.
    #[must_use]
    pub fn look_up(&self, rule: &Rule) -> Rule {
        self.look_up_with(rule, None)
    }

    /// As [`ReadOptions::look_up`]. The rule files in `embedded` come first.
    pub(super) fn look_up_with(&self, rule: &Rule, embedded: Option<&str>) -> Rule {
        let unpack = |name: &str| self.archive.as_ref()?.rule_file(name);
        let archive = self.archive.is_some().then_some(&unpack as Unpack);
        rule.found_in(Places {
            embedded,
            archive,
            beside: self.folder.as_deref(),
            folders: &self.rule_folders,
            opened: Some(&self.opened),
        })
    }
}

/// How to write.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct WriteOptions {
    /// Keep the margin of [`Pattern::frame`] in RLE, plaintext and TOML, instead of cropping.
    pub frame: bool,
    /// Write each RLE on one line: its cells, after a header only if the rule is not Life.
    pub one_line: bool,
    /// Names that a library has already, when this output will be appended to it.
    pub taken_names: Vec<String>,
    /// How large a pattern may be.
    pub limits: Limits,
    /// How to run a pattern to find its apgcode.
    pub engine: EngineOptions,
}

impl WriteOptions {
    pub(super) fn rows<'a>(&self, pattern: &'a Pattern) -> Result<&'a Rows> {
        pattern.cells.rows_within(self.limits.max_cells)
    }

    /// The box to write: the cells' own, or with the frame around it.
    pub(super) fn area(&self, pattern: &Pattern) -> Rect {
        let frame = pattern.frame.filter(|_| self.frame);
        Rect::around([pattern.cells.bounds(), frame]).unwrap_or_default()
    }

    /// Refuses output that is known in advance to be too large.
    pub(super) fn check_size(&self, bytes: u128) -> Result<()> {
        let limit = self.limits.max_output;
        if bytes > limit.into() { Err(Limit::Output(limit).into()) } else { Ok(()) }
    }
}
