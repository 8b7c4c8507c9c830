//! The lists of the 5S project, the Smallest Spaceships Supporting Specific Speeds. Each line is
//! `population, rule, dx, dy, period, RLE`.
//!
//! ```
//! let glider: lifekit::Pattern = "5, B3/S23, 1, 1, 4, bo$2bo$3o!".parse()?;
//! assert_eq!(glider.metadata.claims.speed.as_deref(), Some("c/4 diagonal"));
//! # Ok::<(), lifekit::Error>(())
//! ```

use std::io::Write;

use super::{Dialect, Row, bare, cycle_claims, number};
use crate::error::Result;
use crate::format::text::Line;
use crate::format::{ReadOptions, Record, WriteOptions, rle};
use crate::geometry::Shift;
use crate::pattern::Pattern;
use crate::rule::Rule;

pub(in crate::format) const DIALECT: Dialect = Dialect { entries: "entries", row, parse };

const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];

/// The six fields of a line, and what follows them. A rule can hold commas, so the others are
/// counted from the two ends.
fn fields(line: &str) -> Option<([&str; 6], &str)> {
    let after_population =
        line.trim_start_matches(|c: char| c.is_ascii_digit() || "\" ".contains(c));
    let separator = after_population.chars().next().filter(|c| SEPARATORS.contains(c));
    let split_last = |text| {
        let (rest, last) = str::trim_end(text).rsplit_once(separator.unwrap_or(' '))?;
        Some((rest, bare(last)))
    };
    let (population, rest) = line.split_once(separator.unwrap_or(' '))?;
    let (rest, after) = rest.split_at(rest.find('!').map_or(rest.len(), |end| end + 1));
    let (rest, cells) = split_last(rest.trim_end_matches(SEPARATORS))?;
    let (rest, period) = split_last(rest)?;
    let (rest, dy) = split_last(rest)?;
    let (rule, dx) = split_last(rest)?;
    let after = after.trim_matches(|c| SEPARATORS.contains(&c) || "\" ".contains(c));
    Some(([bare(population), bare(rule), dx, dy, period, cells], after))
}

/// Whether a line is an entry, even if one of its numbers has a fault. A row of a table is not.
pub(in crate::format) fn resembles(line: &str) -> bool {
    // A mail may have broken the line before its cells. They must not be read without their rule.
    has_fields(line) || line.ends_with(',') && line.len() < 200 && has_fields(&format!("{line} o!"))
}

fn has_fields(line: &str) -> bool {
    line.trim_start_matches('"').starts_with(|c: char| c.is_ascii_digit())
        && fields(line).is_some_and(|([population, rule, dx, dy, period, cells], _)| {
            let numbers = [population, dx, dy, period].map(|field| field.parse::<i64>().is_ok());
            numbers.iter().filter(|&&is_number| is_number).count() >= 3
                && rule.len() > 1
                && rule.contains(|c: char| c.is_alphabetic() || c == '/')
                && (rle::resembles_cells(cells) || cells.ends_with('!') || cells.contains('$'))
        })
}

fn row(line: Line) -> Row {
    let content = line.content().trim_matches(|c| SEPARATORS.contains(&c) || "\" ".contains(c));
    let is_split = content.matches(SEPARATORS).count() >= 3;
    match content.chars().next() {
        None | Some('#') => Row::Filler,
        _ if is_split && !content.contains(|c: char| c.is_ascii_digit()) => Row::Filler,
        Some('0'..='9') if is_split => Row::Entry,
        _ if content.contains('$') || content.ends_with("o!") => Row::Entry,
        _ => Row::Text,
    }
}

fn parse(line: Line, options: &ReadOptions) -> Result<Record> {
    let ([population, rule, dx, dy, period, cells], after) =
        fields(line.content()).ok_or_else(|| {
            line.error(line.content(), "expected six fields: population, rule, dx, dy, period, RLE")
        })?;
    let population = number(line, population, "a population")?;
    let shift =
        (number(line, dx, "a whole number for dx")?, number(line, dy, "a whole number for dy")?);
    let mut claims = cycle_claims(shift, number(line, period, "a period")?);
    let mut record = rle::read_field(line, cells, Rule::new(rule), options)?;
    let Pattern { rule, metadata, .. } = &mut record.pattern;
    // Under B0, programs differ on which phases they count.
    claims.min_population = (!rule.alternates()).then_some(population);
    metadata.claims = claims;
    metadata
        .comments
        .extend((!after.is_empty()).then(|| after.trim_start_matches(['#', ' ']).into()));
    Ok(record)
}

/// Writes a pattern that is back after `period` generations, and has then moved by `(dx, dy)`.
pub(in crate::format) fn write(
    out: &mut dyn Write,
    pattern: &Pattern,
    ((dx, dy), period): (Shift, u64),
    options: &WriteOptions,
) -> Result<()> {
    let options = WriteOptions { one_line: true, frame: false, ..options.clone() };
    options.rows(pattern)?;
    write!(out, "{}, {}, {dx}, {dy}, {period}, ", pattern.cells.population(), pattern.rule)?;
    rle::write_cells(out, pattern, &options)
}
