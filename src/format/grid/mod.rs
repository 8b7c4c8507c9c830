//! A grid: rows of any two symbols, perhaps with blanks or commas between them.
//!
//! ```
//! let glider: lifekit::Pattern = "3 3\n0,1,0\n0,0,1\n1,1,1".parse()?;
//! assert_eq!(glider.cells.population(), 5);
//! # Ok::<(), lifekit::Error>(())
//! ```
//!
//! Nothing in such a file says what it is, so it is held whole and worked out in steps: which
//! lines are comments, which are headings, how the rows are cut into cells, and which symbol lives.

mod symbols;

use super::kind::Format;
use super::notes::{
    MOST_HEADINGS, Notes, fields, refuse_error_value, rule_stated_in, sizes, skipped_title,
};
use super::options::ReadOptions;
use super::reading::Reading;
use super::record::Record;
use super::text::{Held, Line, Lines};
use crate::error::{Error, Result, Warning};
use crate::geometry::Rect;
use crate::pattern::Pattern;
use crate::pattern::rows::RowsBuilder;
use crate::rule::Rule;
use symbols::Symbols;

const MOST_LINES: usize = 1 << 20;
/// A width, a height and a number of generations. More would be the start of a list of cells.
const MOST_NUMBERS_ABOVE: usize = 3;

/// The lines of a file, sorted by what they are.
struct Layout<'a> {
    comments: Vec<Line<'a>>,
    /// The first heading that is neither a size, a rule nor the names of the columns.
    title: Option<u64>,
    rule: Option<Rule>,
    /// Whether there are numbers above the rows that are not their size.
    has_stray_numbers: bool,
    rows: Vec<Line<'a>>,
    symbols: Symbols,
}

impl<'a> Layout<'a> {
    fn of(lines: &'a [Held]) -> Result<Layout<'a>> {
        let (comments, body) = split_off_comments(lines.iter().map(Line::of).collect());
        let starts: Vec<usize> =
            (0..body.len()).filter(|&at| !is_blank(body[at])).take(MOST_HEADINGS + 1).collect();
        let end = body.iter().rposition(|&line| !is_blank(line)).ok_or(Error::Empty)? + 1;
        let headings = |count: usize| starts[..count].iter().map(|&at| body[at]);
        let attempt = |count: usize| {
            let rows = &body[starts[count]..end];
            Symbols::of(rows).map(|symbols| (count, rows, symbols))
        };
        // A size such as `10 10` can be made of the grid's own symbols, so it is looked for first.
        let is_sized = |(count, rows, symbols): &(usize, &[Line], Symbols)| {
            let numbers: Vec<_> =
                headings(*count).filter_map(|line| sizes(line.content())).flatten().collect();
            let sides = [without_spacers(rows, symbols).len() as u64, symbols.width];
            numbers.len() <= MOST_NUMBERS_ABOVE
                && sides.iter().all(|side| numbers.contains(side))
                && sides.iter().any(|&side| side > 1)
        };
        let has_headings = |(count, rows, symbols): &(usize, &[Line], Symbols)| {
            !headings(*count).any(|line| is_row_with_fault(line, rows[0], symbols))
        };
        let sized = (1..starts.len()).filter_map(|count| attempt(count).ok()).find(is_sized);
        let has_size = sized.is_some();
        let (count, rows, symbols) = match sized.map_or_else(|| attempt(0), Ok) {
            Ok(found) => found,
            Err(error) => (1..starts.len())
                .find_map(|count| attempt(count).ok())
                .filter(has_headings)
                .ok_or(error)?,
        };
        let is_title = |line: &Line| {
            sizes(line.content()).is_none()
                && !names_columns(*line, symbols.width)
                && rule_stated_in(line.content()).is_none()
        };
        let title = headings(count).find(is_title).map(|line| line.number);
        let rule = headings(count).find_map(|line| rule_stated_in(line.content()));
        let has_stray_numbers =
            !has_size && headings(count).any(|line| sizes(line.content()).is_some());
        let rows = without_spacers(rows, &symbols);
        Ok(Layout { comments, title, rule, has_stray_numbers, rows, symbols })
    }
}

/// The rows without the blank lines that only space them out. In a picture a blank line is a row of
/// dead cells, as in plaintext, but a table of numbers would spell that out.
fn without_spacers<'a>(rows: &[Line<'a>], symbols: &Symbols) -> Vec<Line<'a>> {
    let is_double_spaced =
        rows.len() > 3 && rows.iter().skip(1).step_by(2).all(|&row| is_blank(row));
    let spells_out_dead_rows = symbols.is_rectangle
        && symbols.count() == 2
        && !symbols.has(' ')
        && (symbols.is_table()
            || is_double_spaced
            || symbols.dead().is_none_or(|dead| dead == '0'));
    rows.iter().copied().filter(|&row| !(spells_out_dead_rows && is_blank(row))).collect()
}

/// A spreadsheet writes an empty row as its separators.
fn is_blank(line: Line) -> bool {
    line.content().chars().all(|c| ",;\t".contains(c))
}

/// Whether a line above `first_row` is so like it that it must not be skipped as a heading.
fn is_row_with_fault(line: Line, first_row: Line, symbols: &Symbols) -> bool {
    let (text, row) = (line.content(), first_row.content());
    let is_as_long =
        text.len() == row.len() && !text.contains(|c: char| c.is_alphabetic() && !symbols.has(c));
    let start = text.get(..row.len()).filter(|_| row.len() > 2);
    let has_remark =
        start.is_some_and(|start| start.chars().all(|c| symbols.has(c) || row.contains(c)));
    let cells = symbols.cells(line).flatten().filter(|&cell| cell != ' ' && symbols.has(cell));
    let is_mostly_cells = symbols.is_table() && cells.count() as u64 * 2 >= symbols.width;
    let is_failed_value = |field: &str| {
        field.starts_with('#')
            || ["nan", "n/a", "inf", "infinity"].contains(&&*field.to_lowercase())
    };
    let has_failed_value = symbols.is_table() && fields(text).any(is_failed_value);
    !names_columns(line, symbols.width)
        && rule_stated_in(text).is_none()
        && (is_as_long || has_remark || is_mostly_cells || has_failed_value)
}

/// Whether a line has a different name for each of so many columns, or numbers them in order.
fn names_columns(line: Line, width: u64) -> bool {
    let mut names: Vec<&str> = fields(line.content()).collect();
    let numbered_from =
        |first: u64| (first..).zip(&names).all(|(number, name)| name.parse() == Ok(number));
    let are_names = numbered_from(0)
        || numbered_from(1)
        || names.iter().all(|name| name.starts_with(char::is_alphabetic));
    let count = names.len();
    names.sort_unstable();
    names.dedup();
    are_names && count > 2 && names.len() == count && count as u64 == width
}

/// The comments, and the other lines. A line that starts with `#` is a row if it could be one and
/// the other rows leave room for `#` as a symbol.
fn split_off_comments(lines: Vec<Line>) -> (Vec<Line>, Vec<Line>) {
    let starts_with = |line: &Line, mark: char| line.content().starts_with(mark);
    let could_be_row =
        |line: &Line| Symbols::of(&[*line]).is_ok_and(|symbols| symbols.could_be_hashes());
    let (comments, mut body): (Vec<Line>, Vec<Line>) = lines
        .iter()
        .partition(|line| starts_with(line, '!') || starts_with(line, '#') && !could_be_row(line));
    let is_only_hashes = |line: &Line| !is_blank(*line) && line.content().chars().all(|c| c == '#');
    let others: Vec<Line> = body.iter().copied().filter(|line| !starts_with(line, '#')).collect();
    let last_rows = &others[others.len().saturating_sub(MOST_HEADINGS)..];
    let has_room =
        Symbols::of(last_rows).ok().is_none_or(|symbols| symbols.has('#') || symbols.count() < 2);
    // Among the comments at the top, a line of nothing but `#` is a rule drawn across the page.
    let last_comment = comments.last().map_or(0, |line| line.number);
    let width = body
        .iter()
        .rfind(|line| !is_blank(**line) && !is_only_hashes(line))
        .map(|line| line.content().len());
    let mut is_at_top = true;
    body.retain(|line| {
        is_at_top &= is_blank(*line) || is_only_hashes(line);
        let closes_comments = last_comment > 0
            && line.number == last_comment + 1
            && width != Some(line.content().len());
        let is_rule = is_at_top && (line.number < last_comment || closes_comments);
        !starts_with(line, '#') || has_room && !is_rule
    });
    (comments, body)
}

/// The lines as a grid, if they are one beyond reasonable doubt, so that no other text is taken for one.
pub(super) fn reading(lines: &[Held]) -> Option<Reading> {
    Layout::of(lines).ok().and_then(|Layout { rows, symbols, title, has_stray_numbers, .. }| {
        let is_block = rows.len() > 1 && symbols.is_rectangle;
        let has_numbers = ('2'..='9').any(|digit| symbols.has(digit));
        let fits = match symbols.dead() {
            // The last lines of any list of numbers may happen to have only two digits.
            _ if title.is_some() => {
                rows.len() > 1
                    && !has_numbers
                    && symbols.count() == 2
                    && (is_block || symbols.dead().is_some())
            }
            // A lone number, such as the `404` of a failed download, is no row.
            Some('0') => rows.len() > 1 || !has_numbers,
            Some(_) => true,
            None => {
                is_block || symbols.count() == 1 && "#Xx1@█".chars().any(|live| symbols.has(live))
            }
        };
        let is_guessed = symbols.dead().is_none() && symbols.count() == 2;
        let has_no_cells = symbols.dead().is_some() && symbols.count() == 1;
        let flaws = [title.is_some(), has_stray_numbers, has_numbers, is_guessed, has_no_cells];
        fits.then(|| Reading::new(Format::Grid, flaws))
    })
}

pub(super) fn read(lines: &mut Lines, options: &ReadOptions) -> Result<Record> {
    let mut held = Vec::new();
    while let Some(line) = lines.next()? {
        if held.len() == MOST_LINES {
            return Err(line.error(line.text, format!("a grid has at most {MOST_LINES} lines")));
        }
        refuse_error_value(line)?;
        held.push(lines.take());
    }
    let Layout { comments, title, rule, rows, symbols, .. } = Layout::of(&held)?;
    let mut notes = Notes::default();
    for line in comments {
        match line.content().split_at(1) {
            (_, text) if notes.stated_rule(text) => {}
            ("#", text) => notes.tagged(text)?,
            (_, text) => notes.labelled(text)?,
        }
    }
    let mut warnings = Vec::from_iter(title.map(skipped_title));
    let live = match (symbols.dead(), symbols.by_rarity()) {
        (Some(dead), [first, second]) => [first, second]
            .into_iter()
            .flatten()
            .map(|(symbol, _)| symbol)
            .find(|&symbol| symbol != dead),
        (None, [Some((one, count)), Some((other, as_many))]) if count == as_many => {
            return Err(Error::Invalid(format!(
                "there are as many {one:?} as {other:?}, so it is not clear which is alive; make the dead one `.`"
            )));
        }
        (None, [Some((rare, _)), Some((common, _))]) => {
            warnings.push(Warning::new(format!(
                "{rare:?} was taken as alive, as it is rarer than {common:?}"
            )));
            Some(rare)
        }
        (None, [only, _]) => only.map(|(symbol, _)| symbol),
    };
    let mut cells = RowsBuilder::new(options.limits.max_cells);
    for (y, &row) in (0..).zip(&rows) {
        for (x, symbol) in (0..).zip(symbols.cells(row)) {
            if symbol.is_ok_and(|symbol| Some(symbol) == live) {
                cells.push_cell(x, y, 1)?;
            }
        }
    }
    let pattern = Pattern {
        rule: notes.rule.or(rule).unwrap_or_default(),
        metadata: notes.metadata,
        frame: Some(Rect { x: 0, y: 0, width: symbols.width, height: rows.len() as u64 }),
        floating: true,
        ..Pattern::new(cells.finish()?.into())
    };
    Ok(Record::last(pattern, warnings))
}
