//! David Eppstein's glider database, and the lists of oscillators that follow it. Each line is
//! `name:finder:least rule:greatest rule:period:dx:dy:width:height:RLE`. A period such as `4/2` says
//! that the pattern is back, turned or mirrored, after half of it.
//!
//! ```
//! let line = "Blinker:John Conway, 1970:B3/S2:B345678/S02345678:2/2:0:0:3:1:3o!";
//! let blinker: lifekit::Pattern = line.parse()?;
//! assert_eq!((blinker.rule.as_str(), blinker.metadata.claims.period), ("B3/S2", Some(2)));
//! # Ok::<(), lifekit::Error>(())
//! ```

use super::{Dialect, Row, bare, cycle_claims, number};
use crate::error::{Result, Warning};
use crate::format::text::Line;
use crate::format::{ReadOptions, Record, rle};
use crate::pattern::Pattern;
use crate::rule::Rule;

pub(in crate::format) const DIALECT: Dialect = Dialect { entries: "entries", row, parse };

/// The name and the finder, and the fields from the rules on. A name can hold a colon.
fn fields(line: &str) -> Option<([&str; 2], Vec<&str>)> {
    let is_rule = |field: &str| field.contains('/') && !field.contains(' ');
    let mut start = 0;
    for (index, field) in line.split(':').enumerate().take(8) {
        if index >= 2 && is_rule(field.trim()) {
            let (name, finder) = line[..start - 1].rsplit_once(':')?;
            let rest: Vec<&str> = line[start..].splitn(8, ':').map(bare).collect();
            return (rest.len() >= 5 && is_rule(rest[1]))
                .then_some(([bare(name), bare(finder)], rest));
        }
        start += field.len() + 1;
    }
    None
}

pub(in crate::format) fn resembles(line: &str) -> bool {
    fields(line).is_some_and(|(_, rest)| rest[2].starts_with(|c: char| c.is_ascii_digit()))
}

fn row(line: Line) -> Row {
    let content = line.content();
    match fields(content) {
        _ if content.is_empty() || content.starts_with('#') => Row::Filler,
        // The largest ships are listed without their cells.
        Some((_, rest)) if rest.len() == 5 || rest.get(7) == Some(&"") => {
            Row::Cellless(line.error(content, "this entry of the glider database holds no cells"))
        }
        _ if content.matches(':').count() < 4 => Row::Text,
        _ if content.contains(|c: char| c.is_ascii_digit()) => Row::Entry,
        _ => Row::Filler,
    }
}

fn parse(line: Line, options: &ReadOptions) -> Result<Record> {
    let (names, rest) = fields(line.content()).unwrap_or_default();
    let [least, greatest, period, dx, dy, width, height, cells] = rest[..] else {
        let expected = "name:finder:least rule:greatest rule:period:dx:dy:width:height:RLE";
        return Err(line.error(line.content(), format!("expected ten fields: {expected}")));
    };
    let (period, turns) =
        period.split_once('/').map_or((period, None), |(it, turns)| (it, Some(turns)));
    let period: u64 = number(line, period, "a period such as 4, or 4/2")?;
    let turns =
        turns.map(|turns| number::<std::num::NonZeroU64>(line, turns, "2 or 4")).transpose()?;
    let shift =
        (number(line, dx, "a whole number for dx")?, number(line, dy, "a whole number for dy")?);
    let (width, height): (u64, u64) =
        (number(line, width, "a width")?, number(line, height, "a height")?);

    let mut record = rle::read_field(line, cells, Rule::new(least), options)?;
    let Pattern { cells, rule, metadata, .. } = &mut record.pattern;
    [metadata.name, metadata.author] =
        names.map(|text| (!text.is_empty()).then(|| text.to_owned()));
    metadata.comments.push(format!("It is listed for the rules from {least} to {greatest}."));
    metadata.claims = cycle_claims(shift, period);
    metadata.claims.modulus = turns.map(|turns| period / turns);
    metadata.claims.max_rule = rule.has_rule_ranges().then(|| greatest.to_owned());
    if let Some(size) = cells.bounds().filter(|size| size.width > width || size.height > height) {
        let (across, down) = (size.width, size.height);
        let message =
            format!("the entry says {width} x {height}, but the cells take {across} x {down}");
        record.warnings.push(Warning::at(line.number, message));
    }
    Ok(record)
}
