//! Plaintext, or `.cells`: `!` comments, then a picture in `.` and `O`.
//!
//! ```
//! let glider: lifekit::Pattern = "!Name: Glider\n.O.\n..O\nOOO".parse()?;
//! assert_eq!(glider.cells.population(), 5);
//! # Ok::<(), lifekit::Error>(())
//! ```

use std::io::{self, Read, Write};

use nom::branch::alt;
use nom::bytes::complete::is_a;
use nom::{IResult, Parser};

use super::notes::{self, Notes, SECOND_PATTERN};
use super::options::{ReadOptions, UNKNOWN, WriteOptions};
use super::record::Record;
use super::text::{Line, Lines, is_blank};
use crate::error::{Error, Result};
use crate::geometry::{Rect, coordinate};
use crate::pattern::Pattern;
use crate::pattern::rows::RowsBuilder;
use crate::pattern::strip::Strip;

const LIVE: &str = "Oo*";
const POSITION: &str = "Pos=";
const GENERATION: &str = "Gen=";

pub(super) fn is_row(line: &str) -> bool {
    line.bytes().all(|byte| b".Oo*? \t".contains(&byte))
}

/// Whether a line is meant as a row, even if it has a fault. A title is not.
pub(super) fn resembles_row(line: &str) -> bool {
    let cells = line.bytes().filter(|byte| b".O*?".contains(byte)).count();
    is_row(line) || cells * 2 >= line.len() && !line.contains(['$', '!'])
}

/// Whether a line above the rows has a word or a number in it, and does not start as a row does.
pub(super) fn is_title(line: &str) -> bool {
    let is_text = |byte: &u8| !b".OoXx*#? ".contains(byte);
    !resembles_row(line)
        && !line.starts_with(['.', '*'])
        && line.as_bytes().windows(2).any(|pair| pair.iter().all(is_text))
}

/// A run of one kind of cell, and their state.
fn run(input: &str) -> IResult<&str, (u8, &str)> {
    let of = |symbols, state| is_a(symbols).map(move |run| (state, run));
    alt((of(LIVE, 1), of(". ", 0), of("?", UNKNOWN))).parse(input)
}

/// Adds the row `cells`, a part of `line`, from `(x, y)` on. Gives its length.
pub(super) fn take_row(
    rows: &mut RowsBuilder,
    line: Line,
    cells: &str,
    (x, y): (i64, i64),
    is_template: bool,
) -> Result<u64> {
    coordinate(i128::from(x) + cells.len() as i128 - 1)?;
    let mut rest = cells;
    while !rest.is_empty() {
        let (after, (state, run)) =
            run(rest).map_err(|_| line.unexpected(rest, "`.`, `O` or `*`"))?;
        if state == UNKNOWN && !is_template {
            return Err(line.open_cell(rest));
        } else if state != 0 {
            rows.push_run(x + (cells.len() - rest.len()) as i64, y, run.len() as u64, state)?;
        }
        rest = after;
    }
    Ok(cells.len() as u64)
}

pub(super) fn read(lines: &mut Lines, options: &ReadOptions) -> Result<Record> {
    let (mut notes, mut warnings) = (Notes::default(), Vec::new());
    let mut picture = Picture::new(options);
    let (mut title, mut any_comment) = (None, false);
    let (mut position, mut generation) = (None, 0);
    while let Some(line) = lines.next()? {
        let content = line.content();
        if let Some(comment) = content.strip_prefix('!') {
            if picture.height > 0 && notes.is_second_name(comment) {
                return Err(line.error(content, SECOND_PATTERN));
            }
            any_comment = true;
            if let Some(Ok(("", place))) = comment.strip_prefix(POSITION).map(notes::pair) {
                position = Some(place);
            } else if let Some(Ok(count)) = comment.strip_prefix(GENERATION).map(str::parse) {
                generation = count;
            } else {
                notes.labelled(comment)?;
            }
        } else if let Some(comment) = content.strip_prefix('#').filter(|rest| !is_hash_row(rest)) {
            if !notes.stated_rule(comment) {
                notes.tagged(comment)?;
            }
        } else if picture.height == 0 && notes.stated_rule(content) {
        } else if content.is_empty() {
            picture.y += i64::from(picture.height > 0);
        } else if picture.height == 0 && is_title(content) {
            title.get_or_insert_with(|| {
                (line.number, line.unexpected(content, "a row of `.` and `O`"))
            });
            lines.count_as_skipped();
        } else {
            picture.take(line)?;
        }
    }
    match title {
        Some((_, error)) if picture.height == 0 => return Err(error),
        Some((number, _)) => warnings.push(notes::skipped_title(number)),
        None if picture.height == 0 && !any_comment => return Err(Error::Empty),
        None => {}
    }
    let mut pattern = picture.finish()?;
    (pattern.metadata, pattern.rule) = (notes.metadata, notes.rule.unwrap_or_default());
    pattern.generation = generation;
    if let Some(place) = position {
        pattern.translate(place)?;
        pattern.floating = false;
    }
    Ok(Record::last(pattern, warnings))
}

/// Whether what follows a `#` makes it a picture in other symbols, which must not pass as a comment.
pub(super) fn is_hash_row(rest: &str) -> bool {
    rest.contains('.') && rest.bytes().all(|byte| b".#".contains(&byte))
}

/// Rows as they come. Blanks before a row are indentation if the picture has dots for its dead
/// cells, and dead cells if it has none, which is known only at the end.
struct Picture {
    rows: RowsBuilder,
    /// The rows with their indentation kept, for as long as no dot has been seen.
    indented: Option<RowsBuilder>,
    least_indent: usize,
    is_template: bool,
    y: i64,
    width: u64,
    height: u64,
}

impl Picture {
    fn new(options: &ReadOptions) -> Picture {
        let max_cells = options.limits.max_cells;
        let indented = Some(RowsBuilder::new(max_cells));
        Picture {
            rows: RowsBuilder::new(max_cells),
            indented,
            least_indent: usize::MAX,
            is_template: options.is_template,
            y: 0,
            width: 0,
            height: 0,
        }
    }

    fn take(&mut self, line: Line) -> Result<()> {
        let cells = line.content();
        if cells.contains('.') {
            self.indented = None;
        }
        if let Some(rows) = &mut self.indented {
            let indent = line.text.len() - line.text.trim_start_matches(is_blank).len();
            self.least_indent = self.least_indent.min(indent);
            take_row(rows, line, cells, (indent as i64, self.y), self.is_template)?;
        } else if let Some(blank) = cells.find(' ') {
            return Err(line.unexpected(&cells[blank..], "`.`, `O` or `*`"));
        }
        self.width =
            self.width.max(take_row(&mut self.rows, line, cells, (0, self.y), self.is_template)?);
        self.y += 1;
        self.height = self.y as u64;
        Ok(())
    }

    fn finish(self) -> Result<Pattern> {
        let indent = if self.indented.is_some() { self.least_indent as i64 } else { 0 };
        let pattern = Pattern::new(self.indented.unwrap_or(self.rows).finish()?.into());
        Ok(Pattern {
            cells: pattern.cells.translated(-indent, 0)?,
            frame: Some(Rect { x: 0, y: 0, width: self.width, height: self.height }),
            floating: true,
            ..pattern
        })
    }
}

pub(super) fn write(out: &mut dyn Write, pattern: &Pattern, options: &WriteOptions) -> Result<()> {
    let area = options.area(pattern);
    options.check_size((u128::from(area.width) + 1) * u128::from(area.height))?;
    let rows = options.rows(pattern)?;
    let Pattern { rule, generation, .. } = pattern;
    notes::write_labelled(out, "!", &pattern.metadata, Some(rule).filter(|it| !it.is_life()))?;
    // The position and the generation are written only where they change how the pattern runs.
    if rule.grid().is_some() || rule.is_upside_down(area.x, area.y) {
        writeln!(out, "!{POSITION}{},{}", area.x, area.y)?;
    }
    if pattern.parity() == 1 {
        writeln!(out, "!{GENERATION}{generation}")?;
    }
    if area.height == 0 {
        writeln!(out, ".")?;
    }
    for y in area.y..=area.bottom() {
        let written = write_row(out, rows.between(y, y), area.x, b'O')?;
        dots(out, area.width - written)?;
        writeln!(out)?;
    }
    Ok(())
}

/// Writes the strips of a row from column `left` to their last live cell, and gives the length.
pub(super) fn write_row(
    out: &mut dyn Write,
    strips: &[Strip],
    left: i64,
    live: u8,
) -> io::Result<u64> {
    let mut x = left;
    for &Strip { x: start, bits, .. } in strips {
        let (first, last) = (bits.trailing_zeros(), bits.ilog2());
        dots(out, (start + i64::from(first)).abs_diff(x))?;
        let cells: [u8; 64] =
            std::array::from_fn(|bit| if bits >> bit & 1 == 1 { live } else { b'.' });
        out.write_all(&cells[first as usize..=last as usize])?;
        x = start + i64::from(last) + 1;
    }
    Ok(x.abs_diff(left))
}

fn dots(out: &mut dyn Write, count: u64) -> io::Result<()> {
    io::copy(&mut io::repeat(b'.').take(count), out).map(drop)
}
