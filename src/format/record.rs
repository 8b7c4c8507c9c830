//! What a reader gives for each pattern.

use crate::error::Warning;
use crate::pattern::Pattern;

/// A pattern as it was read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Record {
    /// The pattern.
    pub pattern: Pattern,
    /// Where its cells or rule may not be what was meant, or text was skipped.
    pub warnings: Vec<Warning>,
    /// Whether nothing more will be read. It is `false` where a live stream has only paused.
    pub is_last: bool,
    /// Whether the input holds more than its patterns, which writing them all would not keep.
    pub(crate) is_excerpt: bool,
}

impl Record {
    pub(super) fn last(pattern: Pattern, warnings: Vec<Warning>) -> Record {
        Record { pattern, warnings, is_last: true, is_excerpt: false }
    }
}
