//! Catagolue's apgcodes: a prefix for the kind of object, `_`, then extended Wechsler text.
//!
//! ```
//! let glider: lifekit::Pattern = "xq4_153".parse()?;
//! assert_eq!(glider.cells.population(), 5);
//! # Ok::<(), lifekit::Error>(())
//! ```

use nom::branch::alt;
use nom::bytes::complete::{tag, take_till};
use nom::character::complete::{char, one_of, u64 as natural};
use nom::combinator::opt;
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use super::lists::{Dialect, Row};
use super::options::ReadOptions;
use super::record::Record;
use super::text::Line;
use super::wechsler::{for_each_cell, layered_cells};
use crate::error::{Result, Warning};
use crate::pattern::Pattern;
use crate::pattern::rows::{MAX_CELLS, RowsBuilder};
use crate::rule::Rule;

/// The code of a pattern without cells.
pub(crate) const EMPTY: &str = "xs0_0";

/// The kind of object and its number: the population of a still life, or a period.
fn prefix(input: &str) -> IResult<&str, (char, u64)> {
    delimited((opt(char('"')), char('x')), (one_of("spq"), natural), char('_')).parse(input)
}

/// The period that a code claims, unless that is longer than any object with a code can have.
pub(crate) fn period(code: &str) -> Option<u64> {
    match prefix(code).ok()?.1 {
        ('s', _) => Some(1),
        (_, period) => (1..=1 << 26).contains(&period).then_some(period),
    }
}

/// Catagolue's names for what is too large, or never repeats.
fn cellless(input: &str) -> IResult<&str, ()> {
    let growth = (tag("yl"), natural, char('_')).map(drop);
    let others = alt((
        tag("ov_"),
        tag("zz_"),
        tag("PATHOLOGICAL"),
        tag("methuselah_"),
        tag("messless_"),
        tag("megasized_"),
    ));
    preceded(opt(char('"')), alt((growth, others.map(drop)))).parse(input)
}

pub(super) fn is_cellless(code: &str) -> bool {
    cellless(code).is_ok()
}

pub(crate) fn resembles(line: &str) -> bool {
    prefix(line).is_ok() || is_cellless(line)
}

/// One code a line, perhaps as the first column of a census.
pub(super) const DIALECT: Dialect = Dialect { entries: "codes", row, parse };

fn row(line: Line) -> Row {
    let content = line.content().trim_start_matches('"');
    if is_cellless(content) {
        let code = code_of(content);
        let message = format!("the apgcode {code} names a kind of object, and holds no cells");
        Row::Cellless(line.error(content, message))
    } else if content.is_empty() || content.starts_with('#') || content.starts_with("apgcode") {
        Row::Filler
    } else {
        Row::Entry
    }
}

fn ends_code(c: char) -> bool {
    c.is_whitespace() || matches!(c, '"' | ',' | ';')
}

fn code_of(line: &str) -> &str {
    line.trim_start_matches('"').split(|c| ends_code(c) || c == '/').next().unwrap_or_default()
}

/// Reads a code, perhaps with `/rule` after it, and perhaps as the first column of a census.
pub(super) fn parse(line: Line, options: &ReadOptions) -> Result<Record> {
    let content = line.content();
    let code = code_of(content);
    let (rest, (kind, number)) =
        prefix(content).map_err(|_| line.unexpected(content, "an apgcode like `xq4_153`"))?;
    let (text, rest) = rest.split_at(rest.find(|c| ends_code(c) || c == '/').unwrap_or(rest.len()));
    let rule: IResult<_, _> = opt(preceded(char('/'), take_till(ends_code))).parse(rest);
    let (rest, rule) = rule.unwrap_or((rest, None));
    let rule = rule.map(Rule::new).or_else(|| options.rule.clone()).unwrap_or_default();
    let cells = if text.contains('_') {
        layered_cells(line, text, &rule)?
    } else {
        let mut rows = RowsBuilder::new(MAX_CELLS);
        for_each_cell(line, text, |x, y| rows.push_cell(x, y, 1))?;
        rows.finish()?.into()
    };
    let mut pattern = Pattern { rule, floating: true, ..Pattern::new(cells) };
    pattern.metadata.name = Some(code.to_owned());
    let population = pattern.cells.population();
    let mismatch = (kind == 's' && population != number.into()).then(|| {
        Warning::at(line.number, format!("the apgcode says {number} cells, but holds {population}"))
    });
    // A count after the code is skipped in silence, but a second code or a rule gets a warning.
    let matters = |word: &&str| {
        resembles(word) || word.contains('/') && Rule::new(word).check_runnable().is_ok()
    };
    let skipped = rest
        .split(ends_code)
        .find(matters)
        .map(|word| Warning::at(line.number, format!("`{word}` after the apgcode was skipped")));
    Ok(Record::last(pattern, mismatch.into_iter().chain(skipped).collect()))
}
