//! The community's lists. This file reads those that have a pattern on each line.

pub(super) mod apgsearch;
pub(super) mod gliderdb;
pub(super) mod lexicon;
pub(super) mod sss;

use std::str::FromStr;

use super::options::ReadOptions;
use super::record::Record;
use super::text::{Line, Lines, Next};
use crate::error::{Error, Result, Warning};
use crate::geometry::Shift;
use crate::pattern::Claims;

/// What a line of a list is.
pub(super) enum Row {
    /// It is meant as a pattern, even if it has a fault.
    Entry,
    /// A blank, a comment or the names of the columns.
    Filler,
    /// A title, or other prose.
    Text,
    /// An entry that holds no cells, with the error for a list that has only such.
    Cellless(Error),
}

/// How the lines of one format are told apart and read.
#[derive(Clone, Copy)]
pub(super) struct Dialect {
    /// What its entries are called, in the plural.
    pub entries: &'static str,
    pub row: fn(Line) -> Row,
    pub parse: fn(Line, &ReadOptions) -> Result<Record>,
}

/// One pattern a line. A bad line does not stop the rest.
pub(super) struct List {
    dialect: Dialect,
    has_entries: bool,
    /// How many entries hold no cells, and the line and the error of the first.
    cellless: u64,
    first_cellless: Option<(u64, Error)>,
    /// The first line of text, and whether that has had its warning.
    first_text: Option<u64>,
    has_warned: bool,
}

impl List {
    pub(super) fn new(dialect: Dialect) -> List {
        let (has_entries, cellless, first_cellless, first_text, has_warned) = Default::default();
        List { dialect, has_entries, cellless, first_cellless, first_text, has_warned }
    }

    pub(super) fn read(
        &mut self,
        lines: &mut Lines,
        options: &ReadOptions,
    ) -> Result<Option<Record>> {
        while let Some(line) = lines.next()? {
            if self.passes_over(line) {
                continue;
            }
            let mut record = (self.dialect.parse)(line, options)?;
            self.has_entries = true;
            let next = loop {
                match lines.poll()? {
                    Next::Line if self.passes_over(lines.current()) => {}
                    next => break next,
                }
            };
            if let Some(line) = self.first_text.filter(|_| !self.has_warned) {
                self.has_warned = true;
                record.warnings.push(Warning::at(line, "text that is no entry was skipped"));
            }
            record.is_last = next == Next::End;
            record.is_excerpt = self.cellless > 0 || self.first_text.is_some();
            if next == Next::Line {
                lines.unread();
            } else if let Some((line, _)) = self.first_cellless.take() {
                record
                    .warnings
                    .push(Warning::at(line, cellless(self.dialect.entries, self.cellless)));
            }
            return Ok(Some(record));
        }
        let refusal = self.first_cellless.take().filter(|_| !self.has_entries);
        refusal.map_or(Ok(None), |(_, error)| Err(error))
    }

    fn passes_over(&mut self, line: Line) -> bool {
        match (self.dialect.row)(line) {
            Row::Entry => return false,
            Row::Filler => {}
            Row::Text => _ = self.first_text.get_or_insert(line.number),
            Row::Cellless(error) => {
                self.cellless += 1;
                self.first_cellless.get_or_insert((line.number, error));
            }
        }
        true
    }
}

/// The warning that so many entries or codes were left out.
pub(super) fn cellless(entries: &str, count: u64) -> String {
    format!("{entries} that hold no cells were skipped: {count} of them")
}

/// A field without the blanks and quotes around it.
fn bare(field: &str) -> &str {
    field.trim().trim_matches('"').trim()
}

/// The number in `field`, a part of `line`.
fn number<T: FromStr>(line: Line, field: &str, expected: &str) -> Result<T> {
    bare(field).parse().map_err(|_| line.error(bare(field), format!("expected {expected}")))
}

/// The claims that a pattern is back after `period` generations, and has then moved so far.
fn cycle_claims((dx, dy): Shift, period: u64) -> Claims {
    let (major, minor) = (dx.unsigned_abs(), dy.unsigned_abs());
    let (major, minor) = (major.max(minor), major.min(minor));
    let cells = if major == 1 { String::new() } else { major.to_string() };
    let (kind, speed) = match (major, minor) {
        (0, _) if period == 1 => ("still_life", None),
        (0, _) => ("oscillator", None),
        (_, 0) => ("spaceship", Some(format!("{cells}c/{period} orthogonal"))),
        _ if major == minor => ("spaceship", Some(format!("{cells}c/{period} diagonal"))),
        _ => ("spaceship", Some(format!("({major},{minor})c/{period}"))),
    };
    Claims {
        kind: Some(kind.into()),
        period: Some(period),
        speed,
        settles_at: Some(0),
        ..Claims::default()
    }
}
