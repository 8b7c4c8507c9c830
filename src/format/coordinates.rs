//! A list of live cells as people write one: `x` then `y`, with any brackets and separators.
//!
//! ```
//! let glider: lifekit::Pattern = "x,y\n(1, 0), (2, 1)\n(0, 2), (1, 2), (2, 2)".parse()?;
//! assert_eq!(glider.cells.population(), 5);
//! # Ok::<(), lifekit::Error>(())
//! ```

use nom::branch::alt;
use nom::bytes::complete::{is_a, take_while};
use nom::character::complete::{char, one_of, space0, space1};
use nom::combinator::{all_consuming, opt};
use nom::multi::separated_list1;
use nom::number::complete::recognize_float;
use nom::sequence::{delimited, separated_pair};
use nom::{IResult, Parser};

use super::grid;
use super::kind::Format;
use super::life105::Header;
use super::notes::{
    MOST_HEADINGS, fields, refuse_error_value, rule_stated_in, sizes, skipped_title,
};
use super::options::ReadOptions;
use super::reading::{Axis, Reading, choose, has_repeats, repeated_points};
use super::record::Record;
use super::text::{Held, Line, Lines};
use crate::error::{Result, Warning};
use crate::pattern::CellSet;
use crate::pattern::rows::RowsBuilder;

type Pair = (i64, i64);

/// A whole number, which a spreadsheet may have put in quotes or written as `5.0` or `5e+00`.
fn number(input: &str) -> IResult<&str, i64> {
    let is_exact = |number: &f64| number.fract() == 0.0 && number.abs() < 1e15;
    let whole = recognize_float.map_opt(|digits: &str| {
        let decimal = || digits.parse().ok().filter(is_exact).map(|number| number as i64);
        digits.parse().ok().or_else(decimal)
    });
    delimited(opt(char('"')), whole, opt(char('"'))).parse(input)
}

fn pair(input: &str) -> IResult<&str, Pair> {
    let separator = alt(((space0, one_of(",;:|"), space0).map(drop), space1.map(drop)));
    separated_pair(number, separator, number).parse(input)
}

fn is_punctuation(c: char) -> bool {
    " \t,;()[]{}".contains(c)
}

/// The pairs on a line. Several must be told apart by brackets, or be written as in `1,2 3,4`, so
/// that no row of a grid passes for pairs.
pub(super) fn pairs(line: &str) -> Option<Vec<Pair>> {
    // A remark may follow the pairs.
    let line = line.split_once('#').map_or(line, |(cells, _)| cells);
    let around = || take_while(is_punctuation);
    let brackets =
        (space0, one_of(")]}"), take_while(|c| " \t,;".contains(c)), one_of("([{"), space0);
    let tight = separated_pair(number, char(','), number);
    let parsed: IResult<_, _> = alt((
        all_consuming(delimited(around(), separated_list1(brackets, pair), around())),
        all_consuming(delimited(around(), separated_list1(is_a(" \t;"), tight), around())),
    ))
    .parse(line);
    parsed.ok().map(|(_, pairs)| pairs).or_else(|| line.chars().all(is_punctuation).then(Vec::new))
}

/// Whether the first two columns are named after the axes.
pub(super) fn names_axes(line: &str) -> bool {
    let mut axes = fields(line).filter(|name| !name.is_empty()).map(Axis::named);
    matches!((axes.next(), axes.next()), (Some(Some(first)), Some(Some(second))) if first != second)
}

/// Which coordinate comes first, if the line is the names of two columns.
fn first_axis(line: &str) -> Option<Axis> {
    let line = line.trim_matches(['(', ')', '[', ']']);
    let names: Vec<&str> = fields(line).filter(|name| !name.is_empty()).take(3).collect();
    let [first, second] = names[..] else { return None };
    let is_name = |name: &str| name.starts_with(char::is_alphabetic) && !name.contains(' ');
    // Two words with only a blank between them are more likely a title.
    let is_table = line.contains([',', ';', '\t', '|']) && is_name(first) && is_name(second);
    match (Axis::named(first), Axis::named(second)) {
        (Some(first), Some(second)) if first != second => Some(first),
        (Some(Axis::Y), None) | (None, Some(Axis::X)) if is_table => Some(Axis::Y),
        _ => is_table.then_some(Axis::X),
    }
}

/// Whether a line of a table has a number in one of its first two columns, as a pair with a fault has.
fn resembles_pair(line: &str) -> bool {
    line.contains([',', ';', '\t'])
        && rule_stated_in(line).is_none()
        && fields(line).take(2).any(|field| field.parse::<f64>().is_ok())
}

/// How many of the first lines come before the list. A grid's size can look like a pair, so a count
/// below it counts as a heading too.
fn headings<'a>(lines: impl Iterator<Item = &'a str>) -> usize {
    let first: Vec<&str> = lines.take(MOST_HEADINGS).collect();
    let is_heading = |&(index, line): &(usize, &&str)| match pairs(line) {
        Some(pairs) => pairs.is_empty(),
        None => index == 0 && sizes(line).is_some() || !resembles_pair(line),
    };
    let leading = first.iter().enumerate().take_while(is_heading).count();
    let is_count = |line: &&str| sizes(line).is_some_and(|numbers| numbers.len() == 1);
    match first[leading..] {
        [size, count, ..] if sizes(size).is_some() && is_count(&count) => leading + 2,
        _ => leading,
    }
}

/// How to read lines that could be a list. It is `None` if they could not. `is_named_a_list` says that
/// the file's extension is that of one.
pub(super) fn or_grid(sample: &[Held], is_named_a_list: bool) -> Result<Option<Reading>> {
    let contents = sample.iter().map(|held| Line::of(held).content());
    let (comments, lines): (Vec<&str>, Vec<&str>) =
        contents.filter(|line| !line.is_empty()).partition(|line| line.starts_with(['#', '!']));
    let lists = readings(&lines);
    let Some(&list) = lists.first() else { return Ok(None) };
    let headings =
        lines.iter().copied().take(MOST_HEADINGS).chain(comments.iter().map(|it| &it[1..]));
    if headings.into_iter().any(names_axes) {
        return Ok(Some(list));
    }
    // People write points as tuples, and rows in square brackets.
    let is_plain_list =
        list.flaws == 0 && (is_named_a_list || lines.iter().any(|line| line.contains('(')));
    choose(lists.into_iter().chain(grid::reading(sample).filter(|_| !is_plain_list)))
}

/// The ways to take these lines as a list, if below some headings they are nothing but pairs.
fn readings(lines: &[&str]) -> Vec<Reading> {
    let (above, list) = lines.split_at(headings(lines.iter().copied()));
    let rows = list.iter().map(|line| pairs(line)).collect::<Option<Vec<_>>>();
    let all = rows.unwrap_or_default().concat();
    let Some((&(width, height), cells)) = all.split_first() else { return Vec::new() };
    let drops_a_row = above.iter().any(|line| match sizes(line) {
        // A lone 1 is more likely a row of a spreadsheet whose other cells are blank.
        Some(numbers) => numbers == [1],
        None => {
            first_axis(line).is_none() && pairs(line).is_none() && rule_stated_in(line).is_none()
        }
    });
    let mut readings = vec![Reading::new(Format::Coordinates, [drops_a_row, has_repeats(&all)])];

    // Cells are counted from 0 or from 1, and a size may give the rows first.
    let least = cells.iter().map(|&(x, y)| x.min(y)).min().filter(|&least| least >= 0);
    let is_within = |(width, height): Pair| {
        least.is_some_and(|least| {
            cells.iter().all(|&(x, y)| x - least.min(1) < width && y - least.min(1) < height)
        })
    };
    let may_be_size = sizes(list[0]).is_some()
        && above.iter().all(|line| sizes(line).is_none() && first_axis(line).is_none());
    if may_be_size
        && width.max(height) > 1
        && (is_within((width, height)) || is_within((height, width)))
    {
        readings.push(Reading::new(Format::Board, [drops_a_row, has_repeats(cells)]));
    }
    readings
}

/// `has_size` says that the first pair is the size of a board, and no cell.
pub(super) fn read(lines: &mut Lines, options: &ReadOptions, has_size: bool) -> Result<Record> {
    let (mut header, mut first) = (Header::default(), Vec::<Held>::new());
    while first.len() < MOST_HEADINGS && next_content(lines, &mut header)?.is_some() {
        first.push(lines.take());
    }
    let list = first.split_off(headings(first.iter().map(|held| Line::of(held).content())));
    lines.put_back(list);
    // NumPy writes the names of the columns as a comment.
    let comments = &header.notes.metadata.comments;
    let mut axis = comments.iter().filter(|it| names_axes(it)).find_map(|it| first_axis(it));
    let (mut counts, mut is_size_next) = (Vec::new(), has_size);
    for line in first.iter().map(Line::of) {
        match (sizes(line.content()), first_axis(line.content())) {
            (Some(numbers), _) => {
                is_size_next &= numbers.len() == 1;
                counts.extend((numbers.len() == 1).then(|| (line.number, numbers[0])))
            }
            _ if header.notes.stated_rule(line.content()) => {}
            (_, named @ Some(_)) => axis = named,
            _ if pairs(line.content()).is_some() => {}
            _ if header.warnings.is_empty() => header.warnings.push(skipped_title(line.number)),
            _ => {}
        }
    }

    let (mut rows, mut listed, mut greatest) = (RowsBuilder::new(options.limits.max_cells), 0, 0);
    while let Some(line) = next_content(lines, &mut header)? {
        let expected = || {
            line.error(
                line.content(),
                "expected just the two whole numbers of a cell, like `-5, 7`",
            )
        };
        for (first, second) in pairs(line.content()).ok_or_else(expected)? {
            if std::mem::take(&mut is_size_next) {
                continue;
            }
            let (x, y) = if axis == Some(Axis::Y) { (second, first) } else { (first, second) };
            rows.push_cell(x, y, 1)?;
            (listed, greatest) = (listed + 1, greatest.max(x).max(y));
        }
    }
    // A number that is neither the count of the pairs nor a side of a grid that holds them.
    if let [(line, count)] = counts[..]
        && count != listed
        && count < greatest.unsigned_abs()
    {
        let message = format!("this line says {count}, but {listed} pairs follow it");
        header.warnings.push(Warning::at(line, message));
    }
    let cells: CellSet = rows.finish()?.into();
    header.warnings.extend(repeated_points(listed, cells.population()));
    header.into_record(cells)
}

/// The next line that is neither blank nor a comment.
fn next_content<'a>(lines: &'a mut Lines, header: &mut Header) -> Result<Option<Line<'a>>> {
    while let Some(line) = lines.next()? {
        refuse_error_value(line)?;
        match line.content().split_at_checked(1) {
            Some(("#" | "!", text)) if header.notes.stated_rule(text) => {}
            Some(("#", text)) => header.take(line, text)?,
            Some(("!", text)) => header.notes.labelled(text)?,
            _ if line.content().is_empty() => {}
            _ => return Ok(Some(lines.current())),
        }
    }
    Ok(None)
}
