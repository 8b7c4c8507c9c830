//! The text of the Life Lexicon. `:term:` starts an entry, and each picture in it is a pattern.
//!
//! ```
//! let blinker: lifekit::Pattern = ":blinker: (p2)  The smallest {oscillator}.\n\t***".parse()?;
//! assert_eq!(blinker.metadata.comments, ["(p2)  The smallest oscillator."]);
//! assert_eq!(blinker.metadata.claims.period, Some(2));
//! # Ok::<(), lifekit::Error>(())
//! ```

use nom::bytes::complete::{tag, take_till1};
use nom::character::complete::{char, space0, u64 as natural};
use nom::combinator::{opt, recognize};
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};

use crate::error::{Error, Result, Warning};
use crate::format::notes::Notes;
use crate::format::text::{Held, Line, Lines};
use crate::format::{ReadOptions, Record, plaintext};
use crate::geometry::Rect;
use crate::pattern::rows::RowsBuilder;
use crate::pattern::{Claims, Pattern};

/// Each picture gets all the prose of its entry, so their number must be bounded.
const MOST_PICTURES_AN_ENTRY: usize = 64;

/// The term with which a line starts an entry, and the rest of the line.
pub(in crate::format) fn term(line: &str) -> Option<(&str, &str)> {
    let (term, rest) = line.strip_prefix(':')?.split_once(':')?;
    let is_term = term.starts_with(|c: char| !c.is_whitespace());
    (is_term && rest.chars().next().is_none_or(char::is_whitespace)).then(|| (term, rest.trim()))
}

/// Whether a line is a row of a picture. The Lexicon's web pages have `O` for `*`.
pub(in crate::format) fn is_row(line: &str) -> bool {
    !line.is_empty() && line.bytes().all(|byte| b".*Oo".contains(&byte))
}

/// Whether a line is a row, perhaps with letters that mark some of its cells.
fn resembles_row(line: &str) -> bool {
    let cells = line.bytes().filter(|byte| b".*".contains(byte)).count();
    is_row(line) || 2 * cells > line.len() && !line.contains(' ')
}

/// The patterns of every entry. Whatever lies above the first entry or below the last is left out.
pub(in crate::format) fn read(
    lines: &mut Lines,
    options: &ReadOptions,
) -> Result<Vec<Result<Record>>> {
    let (mut records, mut entry) = (Vec::new(), Vec::<Held>::new());
    let (mut first_marked, mut is_after_blank) = (None, false);
    loop {
        let line = lines.next()?;
        let is_term = line.is_some_and(|line| term(line.content()).is_some());
        let is_rule = |line: Line| line.text.starts_with("-----") && is_after_blank;
        if is_term || line.is_none_or(is_rule) {
            records.extend(patterns_of(&std::mem::take(&mut entry), &mut first_marked, options)?);
        }
        let Some(line) = line else { break };
        is_after_blank = line.content().is_empty();
        if !is_after_blank && (is_term || !entry.is_empty()) {
            entry.push(lines.take());
        }
    }
    match (records.last_mut(), first_marked) {
        (None, None) => Err(Error::Invalid("this text of the Life Lexicon has no picture".into())),
        (None, Some((line, text))) => {
            let line = Line { number: line, text: &text };
            Err(line.unexpected(line.content().trim_start_matches(['.', '*']), "`.` or `*`"))
        }
        (Some(last), Some((line, _))) => {
            let message = "a picture with letters in it was skipped, as they may be live or dead";
            last.warnings.push(Warning::at(line, message));
            Ok(records.into_iter().map(Ok).collect())
        }
        (Some(_), None) => Ok(records.into_iter().map(Ok).collect()),
    }
}

/// `first_marked` gains the first row that has letters in it.
fn patterns_of(
    entry: &[Held],
    first_marked: &mut Option<Held>,
    options: &ReadOptions,
) -> Result<Vec<Record>> {
    let Some((first, rest)) = entry.split_first() else { return Ok(Vec::new()) };
    let (name, opening) = term(Line::of(first).content()).unwrap_or_default();
    let is_picture = |held: &Held| resembles_row(Line::of(held).content());
    let mut notes = Notes::default();
    let prose = rest.iter().filter(|held| !is_picture(held)).map(|held| Line::of(held).content());
    for text in std::iter::once(opening).chain(prose).filter(|text| !text.is_empty()) {
        notes.comment(&text.replace(['{', '}'], ""))?;
    }
    notes.metadata.name = Some(name.to_owned());

    let (mut records, mut claims) = (Vec::new(), claims_in(opening));
    for rows in rest.chunk_by(|a, b| is_picture(a) == is_picture(b)).filter(|it| is_picture(&it[0]))
    {
        // Only the first picture shows the term itself. Later ones are variants and uses of it.
        let claims = std::mem::take(&mut claims);
        if let Some(marked) = rows.iter().find(|held| !is_row(Line::of(held).content())) {
            first_marked.get_or_insert_with(|| marked.clone());
        } else if records.len() == MOST_PICTURES_AN_ENTRY {
            let message = format!("an entry has at most {MOST_PICTURES_AN_ENTRY} pictures");
            return Err(Line::of(&rows[0]).error(&rows[0].1, message));
        } else {
            let mut pattern = picture(rows, options)?;
            pattern.metadata = notes.metadata.clone();
            pattern.metadata.claims = claims;
            records.extend((!pattern.cells.is_empty()).then(|| Record::last(pattern, Vec::new())));
        }
    }
    Ok(records)
}

fn picture(rows: &[Held], options: &ReadOptions) -> Result<Pattern> {
    let mut cells = RowsBuilder::new(options.limits.max_cells);
    let mut frame = Rect { height: rows.len() as u64, ..Rect::default() };
    for (line, y) in rows.iter().map(Line::of).zip(0..) {
        let width = plaintext::take_row(&mut cells, line, line.content(), (0, y), false)?;
        frame.width = frame.width.max(width);
    }
    Ok(Pattern { frame: Some(frame), floating: true, ..Pattern::new(cells.finish()?.into()) })
}

/// What the brackets after a term say: `(p5)`, `(c/4 diagonally, p4)` or `(stabilizes at time 173)`.
/// A wick, a fuse or some circuitry does not repeat as it is drawn, so nothing is claimed of those.
fn claims_in(opening: &str) -> Claims {
    let shift = delimited(char('('), take_till1(|c| c == ')'), char(')'));
    let speed =
        terminated(recognize((opt(shift), take_till1(|c| ",)".contains(c)))), (char(','), space0));
    let period = preceded(char('p'), natural);
    let cycle: IResult<_, _> = delimited(char('('), (opt(speed), period), char(')')).parse(opening);
    let lifespan: IResult<_, _> =
        delimited(tag("(stabilizes at time "), natural, char(')')).parse(opening);
    let (speed, period) = cycle.map_or((None, None), |(_, (speed, period))| (speed, Some(period)));
    Claims {
        period,
        speed: speed.map(|speed| speed.trim_end_matches("ly").to_owned()),
        settles_at: lifespan.ok().map(|(_, time)| time),
        ..Claims::default()
    }
}
