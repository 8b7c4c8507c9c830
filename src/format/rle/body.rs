//! The runs of an RLE, folded straight into strips.

use nom::branch::alt;
use nom::bytes::complete::take;
use nom::character::complete::digit1;
use nom::{IResult, Parser};

use super::fast_path::Pending;
use crate::error::{Error, Result, Warning};
use crate::format::text::{Line, is_blank};
use crate::format::{ReadOptions, UNKNOWN};
use crate::geometry::REACH;
use crate::pattern::Pattern;
use crate::pattern::rows::RowsBuilder;
use crate::rule::Rule;

const EXPECTED: &str = "a count, `b`, `o`, a state from `A` to `X`, `$` or `!`";

/// Whether a line holds nothing but runs of two states, at least one, and all in one case.
pub(in crate::format) fn is_only_runs(line: &str) -> bool {
    (line == "!" || line.contains(['b', 'o']) != line.contains(['B', 'O']))
        && line.bytes().all(|byte| b"0123456789bBoO$!".contains(&byte))
}

/// Whether a line is meant as the cells of an RLE, even if it has a fault. Prose is not.
pub(in crate::format) fn resembles_cells(line: &str) -> bool {
    let cells = line.split_inclusive('!').next().unwrap_or_default().as_bytes();
    let cells = &cells[..cells.len().min(200)];
    if !cells.iter().any(|byte| matches!(byte, b'0'..=b'9' | b'$' | b'!')) {
        return false;
    }
    let count = |set: &[u8]| cells.iter().filter(|byte| set.contains(byte)).count();
    let (two_state, digits) = (count(b"bBoO?"), count(b"0123456789"));
    let many_state = count(b".ACDEFGHIJKLMNPQRSTUVWXpqrstuvwxyz");
    let (row_ends, ends) = (count(b"$"), count(b"!"));
    let blanks = count(b" \t");
    let foreign = cells.len() - two_state - many_state - digits - row_ends - ends - blanks;
    // A long row can fill a line with neither a `$` nor a `!`.
    let is_long_row = digits > 0 && blanks == 0 && cells.len() > 40;
    match (foreign, many_state) {
        (0, 0) if row_ends + digits == 0 && count(b"BO") > 0 && count(b"bo") > 0 => false,
        (0, 0) => two_state > 0 && (row_ends + ends > 0 || digits > 0 && two_state > 8),
        (0, _) if is_long_row || blanks == 0 && (row_ends > 0 || ends > 0 && digits > 0) => true,
        _ => {
            let (sound, doubtful) =
                (two_state + digits + row_ends + ends, foreign + many_state + blanks);
            two_state > 0
                && (is_long_row || row_ends > 0 || ends > 0 && digits > 0)
                && 3 * doubtful <= sound
        }
    }
}

/// Whether a line after a pattern starts another that has no header. The test is stricter than for
/// the first pattern, since prose and scripts follow a pattern more often than cells do.
pub(super) fn resembles_more_cells(line: &str, follows_header: bool) -> bool {
    let cells = line.split('!').next().unwrap_or_default();
    let has_count = cells
        .as_bytes()
        .windows(2)
        .any(|pair| pair[0].is_ascii_digit() && b"bBoO.A".contains(&pair[1]));
    resembles_cells(line)
        && match cells.matches('$').take(2).count() {
            2 => true,
            _ if cells.contains([' ', '\t']) => false,
            1 => true,
            _ => has_count || !follows_header && is_only_runs(line),
        }
}

enum Token<'a> {
    Count(&'a [u8]),
    Symbol(u8),
}

fn token(input: &[u8]) -> IResult<&[u8], Token<'_>> {
    alt((digit1.map(Token::Count), take(1_usize).map(|byte: &[u8]| Token::Symbol(byte[0]))))
        .parse(input)
}

pub(super) struct Body {
    rows: RowsBuilder,
    plain: Pending,
    rule: Rule,
    states: u16,
    is_template: bool,
    position: Option<(i64, i64)>,
    x: i64,
    y: i64,
    /// The width and height that the runs cover, dead ones included.
    drawn: (u64, u64),
    /// A count that waits for its cell, perhaps across a line end.
    count: Option<u64>,
    /// The `p` to `y` before a state above 24.
    prefix: Option<u8>,
    /// Whether `.` or `A` was seen, after which `B` and `O` are states and not capitals.
    lettered: bool,
    pub capitals: bool,
    /// The first state that the rule lacks. A rule file after the cells may yet redefine its name.
    pub excess: Option<Error>,
    pub warnings: Vec<Warning>,
    /// Whether a script for LifeViewer starts on the line of the `!`, and goes on below it.
    pub opens_script: bool,
}

impl Body {
    pub(super) fn new(rule: Rule, position: Option<(i64, i64)>, options: &ReadOptions) -> Body {
        let states = options.states_allowed(&rule);
        let (x, y) = position.unwrap_or_default();
        Body {
            rows: RowsBuilder::new(options.limits.max_cells),
            plain: Pending::new(),
            states,
            is_template: options.is_template,
            rule,
            position,
            x,
            y,
            drawn: (0, 0),
            count: None,
            prefix: None,
            lettered: false,
            capitals: false,
            excess: None,
            warnings: Vec::new(),
            opens_script: false,
        }
    }

    /// Takes the runs in `cells`, a part of `line`. Gives what follows the `!`, if there is one.
    pub(super) fn take<'a>(&mut self, line: Line, cells: &'a str) -> Result<Option<&'a str>> {
        let mut rest = cells.as_bytes();
        let mut plain_again_at = rest.len();
        loop {
            let is_between_runs = self.count.is_none() && self.prefix.is_none();
            if is_between_runs
                && rest.len() <= plain_again_at
                && self.x.unsigned_abs() <= REACH as u64
            {
                rest = self.plain.take(rest, &mut self.x, self.y, &mut self.rows)?;
                plain_again_at = rest.len().saturating_sub(8);
            }
            let Ok((after, token)) = token(rest) else { return Ok(None) };
            self.plain.flush(&mut self.rows)?;
            let text_after = || &cells[cells.len() - after.len()..];
            match token {
                Token::Count(digits) => self.take_count(line, digits)?,
                Token::Symbol(byte) if byte.is_ascii() && is_blank(byte.into()) => {}
                Token::Symbol(b'#') if is_between_runs && text_after().starts_with(['C', ' ']) => {
                    self.warn(line.number, "a comment after the cells on this line was skipped");
                    return Ok(None);
                }
                Token::Symbol(byte) => {
                    self.take_symbol(line, rest)?;
                    if byte == b'!' {
                        return Ok(Some(text_after()));
                    }
                }
            }
            rest = after;
        }
    }

    fn take_count(&mut self, line: Line, digits: &[u8]) -> Result<()> {
        self.settle_prefix(line, digits)?;
        if self.count.is_some() {
            self.warn(line.number, "a count that was split in two was joined");
        }
        let count = digits.iter().try_fold(self.count.unwrap_or(0), |count, digit| {
            count.checked_mul(10)?.checked_add((digit - b'0').into())
        });
        self.count =
            Some(count.ok_or_else(|| line.error(digits, "this count does not fit in 64 bits"))?);
        Ok(())
    }

    fn take_symbol(&mut self, line: Line, spot: &[u8]) -> Result<()> {
        let symbol = spot[0];
        if let (Some(prefix), b'A'..=b'X') = (self.prefix, symbol) {
            self.prefix = None;
            return self.run(line, spot, 24 * u16::from(prefix - b'o') + u16::from(symbol - b'@'));
        }
        self.settle_prefix(line, spot)?;
        let may_be_capital = self.states == 2 && !self.lettered;
        let state = match symbol {
            b'b' => 0,
            b'o' | b'z' => 1,
            b'x' | b'y' if self.states <= 25 => 1,
            b'B' | b'O' | b'X' | b'Y' | b'Z' if may_be_capital => {
                self.capitals = true;
                u16::from(symbol != b'B')
            }
            b'.' if !self.capitals => {
                self.lettered = true;
                0
            }
            b'A'..=b'X' if !self.capitals => {
                self.lettered = true;
                u16::from(symbol - b'@')
            }
            b'p'..=b'y' if self.states > 25 => {
                self.prefix = Some(symbol);
                return Ok(());
            }
            b'$' => {
                self.note_extent();
                self.y = advanced(self.y, self.pending_count(line), line, spot)?;
                self.x = self.position.unwrap_or_default().0;
                return Ok(());
            }
            b'!' => return Ok(()),
            b'?' if self.is_template => return self.push_run(line, spot, UNKNOWN),
            b'?' => return Err(line.open_cell(spot)),
            _ if self.states == 2 => {
                return Err(line.unexpected(spot, "a count, `b`, `o`, `$` or `!`"));
            }
            _ => return Err(line.unexpected(spot, EXPECTED)),
        };
        self.run(line, spot, state)
    }

    /// Deals with a prefix that no state letter follows: `x` and `y` are then live cells.
    fn settle_prefix(&mut self, line: Line, spot: &[u8]) -> Result<()> {
        match self.prefix.take() {
            None => Ok(()),
            Some(b'x' | b'y') => self.run(line, spot, 1),
            Some(prefix) => Err(line.unexpected(
                spot,
                &format!("a letter from `A` to `X` after `{}`", char::from(prefix)),
            )),
        }
    }

    fn run(&mut self, line: Line, spot: &[u8], state: u16) -> Result<()> {
        if state >= self.states && (self.excess.is_none() || state > 255) {
            let message = format!(
                "this is state {state}, but the states of {} end at {}",
                self.rule,
                self.states - 1
            );
            let error = line.error(spot, message);
            if !self.rule.may_be_in_a_file() || state > 255 {
                return Err(error);
            }
            self.excess.get_or_insert(error);
        }
        self.push_run(line, spot, state as u8)
    }

    fn push_run(&mut self, line: Line, spot: &[u8], state: u8) -> Result<()> {
        let (x, count) = (self.x, self.pending_count(line));
        self.x = advanced(x, count, line, spot)?;
        if state != 0 {
            self.rows.push_run(x, self.y, count, state)?;
        }
        Ok(())
    }

    fn pending_count(&mut self, line: Line) -> u64 {
        let count = self.count.take().unwrap_or(1);
        if count == 0 {
            self.warn(line.number, "a count of 0 was read as 1, as Golly reads it");
        }
        count.max(1)
    }

    fn warn(&mut self, line: u64, message: &str) {
        if self.warnings.iter().all(|warning| warning.message != message) {
            self.warnings.push(Warning::at(line, message));
        }
    }

    fn note_extent(&mut self) {
        let (left, top) = self.position.unwrap_or_default();
        if self.x > left {
            self.drawn =
                (self.drawn.0.max(self.x.abs_diff(left)), self.y.abs_diff(top).saturating_add(1));
        }
    }

    pub(super) fn is_one_row(&self) -> bool {
        self.y == self.position.unwrap_or_default().1
    }

    /// Ends cells that have no `!`.
    pub(super) fn cut_off(&mut self, number: u64) -> Result<()> {
        self.warn(number, "the pattern has no final `!`, so it may have been cut off");
        let line = Line { number, text: "" };
        self.settle_prefix(line, line.text.as_bytes())
    }

    /// The pattern, and the size that its runs cover.
    pub(super) fn finish(mut self) -> Result<(Pattern, (u64, u64))> {
        self.note_extent();
        self.plain.flush(&mut self.rows)?;
        let cells = self.rows.finish()?.into();
        Ok((
            Pattern { rule: self.rule, floating: self.position.is_none(), ..Pattern::new(cells) },
            self.drawn,
        ))
    }
}

fn advanced(from: i64, count: u64, line: Line, spot: &[u8]) -> Result<i64, Error> {
    let within = from.checked_add_unsigned(count).filter(|&to| to <= REACH + 1);
    within.ok_or_else(|| line.error(spot, "this run passes the coordinate limit of ±2^62"))
}
