//! Life 1.05: blocks of `.` and `*`, each placed by a `#P` line.
//!
//! ```
//! let glider: lifekit::Pattern = "#Life 1.05\n#P -1 -1\n.*\n..*\n***".parse()?;
//! assert_eq!(glider.cells.bounds().map(|bounds| bounds.x), Some(-1));
//! # Ok::<(), lifekit::Error>(())
//! ```

use std::io::Write;

use nom::Parser;
use nom::combinator::all_consuming;

use super::notes::{self, Notes, SECOND_PATTERN, pair, split_tag};
use super::options::{ReadOptions, WriteOptions};
use super::plaintext;
use super::record::Record;
use super::text::{Line, Lines};
use crate::error::{Error, Result, Warning};
use crate::geometry::coordinate;
use crate::pattern::rows::RowsBuilder;
use crate::pattern::{CellSet, Pattern};
use crate::rule::Rule;

/// The `#` lines that Life 1.05, Life 1.06 and their kin share.
#[derive(Default)]
pub(super) struct Header {
    pub notes: Notes,
    rule: Option<Rule>,
    pub warnings: Vec<Warning>,
    signed: bool,
}

impl Header {
    /// Takes `text`, which follows the `#` of `line`.
    pub(super) fn take(&mut self, line: Line, text: &str) -> Result<()> {
        if text.get(..7).is_some_and(|start| start.eq_ignore_ascii_case("Life 1.")) {
            if std::mem::replace(&mut self.signed, true) {
                return Err(line.error(line.content(), SECOND_PATTERN));
            }
            return Ok(());
        }
        if is_xlife_command(text) {
            return Err(line.error(line.content(), "this is a command of the xlife format"));
        }
        let rule = match split_tag(text) {
            Some(('U', rule)) if Rule::new(rule).check_runnable().is_ok() && !rule.is_empty() => {
                Rule::new(rule)
            }
            Some(('N', "")) => Rule::life(),
            Some(('R', rule)) => Rule::new(rule),
            Some(('D' | 'C', comment)) => return self.notes.labelled(comment),
            _ => return self.notes.tagged(text),
        };
        notes::replace_rule(&mut self.rule, rule, line, &mut self.warnings);
        Ok(())
    }

    pub(super) fn rule(&self) -> Rule {
        self.rule.clone().or(self.notes.rule.clone()).unwrap_or_default()
    }

    pub(super) fn into_record(self, cells: CellSet) -> Result<Record> {
        let mut pattern = Pattern::new(cells);
        if pattern.cells.is_empty() && !self.signed {
            return Err(Error::Empty);
        }
        pattern.rule = self.rule();
        pattern.metadata = self.notes.metadata;
        Ok(Record::last(pattern, self.warnings))
    }
}

/// Whether what follows a `#` defines a block, places one or moves the pairs below it, as only Xlife
/// does.
pub(super) fn is_xlife_command(text: &str) -> bool {
    let is_number = |word: &&str| word.parse::<i64>().is_ok();
    match &text.split_whitespace().take(8).collect::<Vec<_>>()[..] {
        ["B", _] => true,
        ["I", _, numbers @ ..] => numbers.len() <= 5 && numbers.iter().all(is_number),
        ["R", numbers @ ..] => numbers.len() == 2 && numbers.iter().all(is_number),
        _ => false,
    }
}

pub(super) fn read(lines: &mut Lines, options: &ReadOptions) -> Result<Record> {
    let (mut header, mut rows) = (Header::default(), RowsBuilder::new(options.limits.max_cells));
    let (mut x, mut y, mut in_block) = (0, 0, false);
    while let Some(line) = lines.next()? {
        let content = line.content();
        match content.strip_prefix('#').map(|text| (text, split_tag(text))) {
            Some((_, Some(('P', "")))) => (x, y, in_block) = (0, 0, false),
            Some((_, Some(('P', place)))) => {
                let parsed = all_consuming(pair).parse(place);
                (x, y) = parsed
                    .map_err(|_| line.error(place.trim_start(), "expected a position like `-5 7`"))?
                    .1;
                (x, y, in_block) = (coordinate(x.into())?, coordinate(y.into())?, false);
            }
            Some((text, _)) => header.take(line, text)?,
            None if content.is_empty() => y += i64::from(in_block),
            None => {
                plaintext::take_row(&mut rows, line, content, (x, y), false)?;
                (y, in_block) = (y + 1, true);
            }
        }
    }
    header.into_record(rows.finish()?.into())
}

pub(super) fn write(out: &mut dyn Write, pattern: &Pattern, options: &WriteOptions) -> Result<()> {
    // Rows this far apart go into separate blocks.
    const GAP: i64 = 8;
    options.check_size(pattern.cells.population())?;
    let mut strips = options.rows(pattern)?.strips().to_vec();
    writeln!(out, "#Life 1.05")?;
    notes::write_labelled(out, "#D ", &pattern.metadata, None)?;
    match pattern.rule.as_str().strip_prefix('B').and_then(|rule| rule.split_once("/S")) {
        Some(("3", "23")) => writeln!(out, "#N")?,
        Some((births, survivals)) if survivals.bytes().all(|byte| byte.is_ascii_digit()) => {
            writeln!(out, "#R {survivals}/{births}")?;
        }
        _ => writeln!(out, "#R {}", pattern.rule)?,
    }
    // A column of strips is narrower than the 80 characters that the format allows.
    strips.sort_by_key(|strip| strip.x);
    for block in strips.chunk_by(|a, b| { a.x } == { b.x } && b.y <= a.y + GAP) {
        let columns = block.iter().fold(0, |bits, strip| bits | strip.bits);
        let (left, mut y) = (block[0].x + i64::from(columns.trailing_zeros()), block[0].y);
        writeln!(out, "#P {left} {y}")?;
        for &strip in block {
            (y..strip.y).try_for_each(|_| writeln!(out, "."))?;
            plaintext::write_row(out, &[strip], left, b'*')?;
            writeln!(out)?;
            y = strip.y + 1;
        }
    }
    Ok(())
}
