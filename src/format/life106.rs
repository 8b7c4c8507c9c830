//! Life 1.06: the `x y` of each live cell, one a line.
//!
//! ```
//! let glider: lifekit::Pattern = "#Life 1.06\n0 -1\n1 0\n-1 1\n0 1\n1 1".parse()?;
//! assert_eq!(glider.cells.population(), 5);
//! # Ok::<(), lifekit::Error>(())
//! ```

use std::io::Write;

use super::life105::Header;
use super::notes::pair;
use super::options::{ReadOptions, WriteOptions};
use super::record::Record;
use super::text::Lines;
use crate::error::Result;
use crate::pattern::Pattern;
use crate::pattern::rows::RowsBuilder;

pub(super) fn is_pair(line: &str) -> bool {
    pair(line).is_ok_and(|(rest, _)| rest.is_empty())
}

pub(super) fn read(lines: &mut Lines, options: &ReadOptions) -> Result<Record> {
    let (mut header, mut rows) = (Header::default(), RowsBuilder::new(options.limits.max_cells));
    while let Some(line) = lines.next()? {
        let content = line.content();
        if let Some(text) = content.strip_prefix('#') {
            header.take(line, text)?;
        } else if !content.is_empty() {
            match pair(content) {
                Ok(("", (x, y))) => rows.push_cell(x, y, 1)?,
                Ok((rest, _)) => {
                    return Err(line.unexpected(rest.trim_start(), "the end of the line"));
                }
                Err(_) => {
                    return Err(line.error(content, "expected a cell like `-5 7`, within ±2^62"));
                }
            }
        }
    }
    header.into_record(rows.finish()?.into())
}

pub(super) fn write(out: &mut dyn Write, pattern: &Pattern, options: &WriteOptions) -> Result<()> {
    options.check_size(pattern.cells.population().saturating_mul("0 0\n".len() as u128))?;
    let rows = options.rows(pattern)?;
    writeln!(out, "#Life 1.06")?;
    if !pattern.rule.is_life() {
        writeln!(out, "#R {}", pattern.rule)?;
    }
    Ok(rows.cells().try_for_each(|(x, y, _)| writeln!(out, "{x} {y}"))?)
}
