//! What an RLE says besides its cells: the header and the `#` lines.

use nom::branch::alt;
use nom::bytes::complete::tag_no_case;
use nom::character::complete::{alpha1, char, digit0, one_of, space0, u64 as natural};
use nom::combinator::{all_consuming, opt};
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};

use super::body::{self, Body};
use crate::error::{Result, Warning};
use crate::format::ReadOptions;
use crate::format::lines::{Line, is_invisible};
use crate::format::notes::{Notes, pair, split_tag};
use crate::pattern::{Pattern, Rect};
use crate::rule::Rule;

fn equals(input: &str) -> IResult<&str, char> {
    delimited(space0, char('='), space0).parse(input)
}

fn field_name(input: &str) -> IResult<&str, &str> {
    terminated(alt((tag_no_case("x"), tag_no_case("y"), tag_no_case("rule"))), equals).parse(input)
}

fn separator(input: &str) -> IResult<&str, Option<char>> {
    delimited(space0, opt(one_of(",;")), space0).parse(input)
}

/// Whether a line starts like `x =`, `y =` or `rule =`.
pub(super) fn is_field(line: &str) -> bool {
    field_name(line).is_ok()
}

/// Whether a line starts a header. One that starts with its rule must give a size too.
pub(in crate::format) fn is_header(line: &str) -> bool {
    field_name(line).is_ok_and(|(value, name)| match name {
        "x" | "X" => true,
        "y" | "Y" => next_field(value).is_some(),
        _ => next_field(value).is_some_and(|at| is_field(value[at + 1..].trim_start())),
    })
}

/// The position of the comma before the next `name =`.
fn next_field(text: &str) -> Option<usize> {
    let commas = text.match_indices(',').map(|(at, _)| at);
    commas.take(64).find(|&at| (separator, alpha1, equals).parse(&text[at..]).is_ok())
}

/// Splits the text after `rule =` into the rule, which may hold blanks and commas, and the rest.
fn split_rule(text: &str) -> (&str, &str) {
    let end = next_field(text).into_iter().chain(text.find(" #")).min().unwrap_or(text.len());
    let blanks = text[..end].match_indices([' ', '\t']).map(|(at, _)| at);
    let cells_start = blanks.take(16).find(|&at| {
        let next = text[at..].split_whitespace().next().unwrap_or_default();
        let has_cells = next.contains(['b', 'o']) && body::is_only_runs(next);
        next.contains(['$', '!']) || has_cells && Rule::new(&text[..at]).check_runnable().is_ok()
    });
    let (rule, rest) = text.split_at(cells_start.unwrap_or(end));
    (rule.trim_end_matches([',', ';', ' ', '\t']).trim_matches(['"', '\'']), rest)
}

/// Whether a rule's text would be read back from a header as it is, and as nothing else.
pub(super) fn can_hold(rule: &Rule) -> bool {
    let text = rule.as_str();
    !text.contains(|c| c == '$' || c == '!' || is_invisible(c)) && split_rule(text) == (text, "")
}

#[derive(Default)]
pub(super) struct Preamble {
    notes: Notes,
    pub warnings: Vec<Warning>,
    position: Option<(i64, i64)>,
    generation: u64,
    /// From a `#r` line.
    old_rule: Option<Rule>,
    rule: Option<Rule>,
    /// The header's line, width and height.
    header: Option<(u64, u64, u64)>,
}

impl Preamble {
    pub(super) fn has_header(&self) -> bool {
        self.header.is_some()
    }

    pub(super) fn take_hash_line(&mut self, line: Line) -> Result<()> {
        let text = &line.content()[1..];
        if text.get(..5).is_some_and(|start| start.eq_ignore_ascii_case("CXRLE")) {
            return self.take_extension(line, &text[5..]);
        }
        if let Some((tag @ ('P' | 'R'), value)) = split_tag(text) {
            if let Ok((_, position)) = all_consuming(pair).parse(value) {
                self.position.get_or_insert(position);
                return Ok(());
            }
            let rule = Rule::new(value);
            let is_rule = rule.check_runnable().is_ok() || text.starts_with('r');
            if tag == 'R' && is_rule && !value.is_empty() {
                self.old_rule = Some(rule);
                return Ok(());
            }
        }
        self.notes.tagged(text)
    }

    /// Takes what follows `#CXRLE`.
    fn take_extension(&mut self, line: Line, text: &str) -> Result<()> {
        let mut rest = text.trim_start();
        while !rest.is_empty() {
            let key: IResult<_, _> = terminated(alpha1, equals).parse(rest);
            let (value, key) = key.map_err(|_| line.unexpected(rest, "`Pos=x,y` or `Gen=n`"))?;
            rest = if key.eq_ignore_ascii_case("Pos") {
                let (rest, position) = pair(value).map_err(|_| {
                    line.error(value, "expected a position like `-5,7`, within ±2^62")
                })?;
                self.position = Some(position);
                rest
            } else if key.eq_ignore_ascii_case("Gen") {
                let parsed: IResult<_, _> = natural(value);
                let rest;
                (rest, self.generation) =
                    parsed.map_err(|_| line.error(value, "expected a generation below 2^64"))?;
                rest
            } else {
                value.trim_start_matches(|c: char| !c.is_whitespace())
            }
            .trim_start();
        }
        Ok(())
    }

    /// Takes a line after the end, which says nothing more about the cells or the rule.
    pub(super) fn take_trailing(&mut self, line: Line) -> Result<()> {
        match line.content().strip_prefix('#') {
            Some(text) => self.notes.tagged(text),
            None => self.notes.comment(line.content()),
        }
    }

    /// Takes the fields at the start of a line, and gives the cells that follow them on it.
    pub(super) fn take_header<'a>(&mut self, line: Line<'a>) -> Result<&'a str> {
        let (_, width, height) = self.header.get_or_insert((line.number, 0, 0));
        let mut rest = line.content();
        while let Ok((value, name)) = terminated(alpha1, equals).parse(rest) {
            rest = match name.to_ascii_lowercase().as_str() {
                side @ ("x" | "y") => {
                    let digits: IResult<_, _> = preceded(opt(one_of("+-")), digit0).parse(value);
                    let (rest, digits) = digits.unwrap_or((value, ""));
                    if digits.is_empty() {
                        return Err(line.unexpected(rest, "a number"));
                    }
                    // No size is trusted, so one past 64 bits is as good as any other wrong one.
                    *(if side == "x" { &mut *width } else { &mut *height }) =
                        digits.parse().unwrap_or(u64::MAX);
                    rest
                }
                "rule" => {
                    let (rule, rest) = split_rule(value);
                    if rule.contains(['$', '!']) {
                        return Err(
                            line.error(value, "expected a blank between the rule and the cells")
                        );
                    }
                    self.rule = (!rule.is_empty()).then(|| Rule::new(rule));
                    rest
                }
                _ => {
                    self.warnings.push(Warning::at(
                        line.number,
                        format!("the header's `{name}` was skipped"),
                    ));
                    value.trim_start_matches(|c: char| c != ',' && !c.is_whitespace())
                }
            };
            rest = separator(rest).map_or(rest, |(rest, _)| rest);
        }
        if let Some(comment) = rest.strip_prefix('#') {
            self.notes.tagged(comment)?;
            return Ok("");
        }
        Ok(rest)
    }

    pub(super) fn start_body(&mut self, options: &ReadOptions) -> Body {
        if let (Some(old), Some(new), Some((line, ..))) = (&self.old_rule, &self.rule, self.header)
            && old != new
        {
            self.warnings
                .push(Warning::at(line, format!("the header's rule {new} is used, not {old}")));
        }
        let rule =
            self.rule.take().or(self.old_rule.take()).or(options.rule.clone()).unwrap_or_default();
        Body::new(rule, self.position, options.limits.max_cells)
    }

    pub(super) fn into_pattern(mut self, body: Body) -> Result<(Pattern, Vec<Warning>)> {
        let (mut pattern, drawn) = body.finish()?;
        // A position that came only after the first cells.
        if let (true, Some((x, y))) = (pattern.floating, self.position) {
            pattern.cells = pattern.cells.translated(x, y)?;
            pattern.floating = false;
        }
        let (x, y) = self.position.unwrap_or_default();
        let (width, height) = self.header.map_or(drawn, |(_, width, height)| (width, height));
        if let (Some((line, ..)), Some(bounds)) = (self.header, pattern.cells.bounds()) {
            let (across, down) = (bounds.right().abs_diff(x) + 1, bounds.bottom().abs_diff(y) + 1);
            if (1..across).contains(&width) || (1..down).contains(&height) {
                let message = format!(
                    "the header says {width} x {height}, but the cells take {across} x {down}"
                );
                self.warnings.push(Warning::at(line, message));
            }
        }
        pattern.frame = Rect { x, y, width, height }.translated(0, 0).ok();
        pattern.generation = self.generation;
        pattern.metadata = self.notes.metadata;
        Ok((pattern, self.warnings))
    }
}
