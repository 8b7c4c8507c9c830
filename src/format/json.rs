//! JSON: an array of cells, or an object with one such array.
//!
//! Rows of two numbers and objects with `x` and `y` are points. Any other rows are a grid.
//!
//! ```
//! let glider: lifekit::Pattern = r#"{"cells": [[1, 0], [2, 1], [0, 2], [1, 2], [2, 2]]}"#.parse()?;
//! assert_eq!(glider.cells, "[[0, 1, 0], [0, 0, 1], [1, 1, 1]]".parse::<lifekit::Pattern>()?.cells);
//! # Ok::<(), lifekit::Error>(())
//! ```

use std::collections::{BTreeMap, VecDeque};
use std::io::Write;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::notes::comment_lines;
use super::options::{ReadOptions, WriteOptions};
use super::record::Record;
use super::text::{Line, Lines, Next, quoting};
use super::{census, grid};
use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::pattern::Pattern;
use crate::pattern::rows::RowsBuilder;
use crate::rule::Rule;

/// Whether a first line starts JSON, rather than a table of TOML or a row of numbers in brackets.
pub(super) fn starts(line: &str) -> bool {
    let inner = line.trim_start_matches(['[', '{', ' ', '\t']);
    let brackets = line[..line.len() - inner.len()].replace([' ', '\t'], "");
    let after_number = inner.trim_start_matches(|c: char| c.is_ascii_digit() || "-.".contains(c));
    let is_value = after_number.len() < inner.len()
        && after_number.trim_start().starts_with([',', ']'])
        || ["true", "false", "null", "]"].iter().any(|word| inner.starts_with(word));
    // In TOML a bracket or a dot follows the first string, and never a comma.
    let is_listed = |strings: &str| {
        strings.split('"').nth(2).is_some_and(|after| after.trim_start().starts_with(','))
    };
    match brackets.as_str() {
        "" => false,
        _ if inner.is_empty() => true,
        "[" => inner == "]" || inner.starts_with('"') && is_listed(inner),
        "[[" => is_value || inner.starts_with('"') && is_listed(inner),
        _ => {
            brackets.ends_with('{') && inner.starts_with('"') || brackets.ends_with('[') && is_value
        }
    }
}

/// One JSON value after another, as in a file of JSON Lines.
#[derive(Default)]
pub(super) struct Stream {
    /// The rest of an array of patterns.
    waiting: VecDeque<Result<Record>>,
}

impl Stream {
    pub(super) fn read(
        &mut self,
        lines: &mut Lines,
        options: &ReadOptions,
    ) -> Result<Option<Record>> {
        lines.verbatim = true;
        if self.waiting.is_empty() {
            let Some((first_line, text)) = next_value(lines)? else { return Ok(None) };
            self.waiting = Document { text: &text, first_line, options }.patterns()?.into();
        }
        let mut record = self.waiting.pop_front().ok_or(Error::Empty)??;
        record.is_last = self.waiting.is_empty() && skip_blank_lines(lines)? == Next::End;
        Ok(Some(record))
    }
}

fn skip_blank_lines(lines: &mut Lines) -> Result<Next> {
    loop {
        match lines.poll()? {
            Next::Line if is_filler(lines.current()) => {}
            Next::Line => break Ok(Next::Line).inspect(|_| lines.unread()),
            other => break Ok(other),
        }
    }
}

fn is_filler(line: Line) -> bool {
    line.content().is_empty()
        || line.content().starts_with("```")
        || quoting::is_closing(line.content())
}

/// The lines up to the one on which the brackets close, and the number of the first.
fn next_value(lines: &mut Lines) -> Result<Option<(u64, String)>> {
    let (mut value, mut depth) = (None, 0_i64);
    while let Some(line) = lines.next()? {
        if value.is_none() && is_filler(line) {
            continue;
        }
        let (_, text): &mut (u64, String) = value.get_or_insert((line.number, String::new()));
        text.extend([line.text.trim_end_matches(['\0', '\x1a']), "\n"]);
        let (mut is_in_string, mut is_escaped) = (false, false);
        for byte in line.text.bytes() {
            match byte {
                _ if std::mem::take(&mut is_escaped) => {}
                b'\\' => is_escaped = true,
                b'"' => is_in_string = !is_in_string,
                b'[' | b'{' if !is_in_string => depth += 1,
                b']' | b'}' if !is_in_string => depth -= 1,
                _ => {}
            }
        }
        if depth <= 0 {
            break;
        }
    }
    Ok(value)
}

/// Values stay as their text until they are needed. That takes little memory, and tells where each
/// is for an error.
type Value<'a> = &'a RawValue;
type Object<'a> = BTreeMap<String, Value<'a>>;

struct Document<'a> {
    text: &'a str,
    first_line: u64,
    options: &'a ReadOptions,
}

impl<'a> Document<'a> {
    fn error_at(&self, offset: usize, message: impl Into<String>) -> Error {
        let (line, spot) = Line::around(self.text, self.first_line, offset);
        line.error(spot, message)
    }

    fn error(&self, value: Value, message: impl Into<String>) -> Error {
        self.error_at(value.get().as_ptr().addr() - self.text.as_ptr().addr(), message)
    }

    fn parse<T: Deserialize<'a>>(&self, value: Value<'a>, expected: &str) -> Result<T> {
        serde_json::from_str(value.get())
            .map_err(|_| self.error(value, format!("expected {expected}")))
    }

    fn patterns(&self) -> Result<Vec<Result<Record>>> {
        let whole: Value = serde_json::from_str(self.text).map_err(|error| {
            let before: usize =
                self.text.split_inclusive('\n').take(error.line() - 1).map(str::len).sum();
            let message = error.to_string();
            let cause = message.split(" at line ").next().unwrap_or_default();
            self.error_at(
                (before + error.column()).saturating_sub(1),
                format!("this is not valid JSON: {cause}"),
            )
        })?;
        if whole.get().starts_with('{') {
            return match serde_json::from_str::<census::Objects>(self.text) {
                Ok(census) => census.records(self.options),
                Err(_) => Ok(vec![self.pattern(whole)]),
            };
        }
        let items: Vec<Value> = self.parse(whole, "an array of cells, or an object with one")?;
        let has_cells = |object: Object| object.values().any(|&value| is_array_of_rows(value));
        if items
            .first()
            .is_some_and(|&first| serde_json::from_str(first.get()).is_ok_and(has_cells))
        {
            // Each error has to search the text for its line, so the first one is the last.
            let patterns: Result<Vec<_>> =
                items.into_iter().map(|item| self.pattern(item)).collect();
            return Ok(patterns?.into_iter().map(Ok).collect());
        }
        Ok(vec![self.cells(&items, None).and_then(|record| self.with_its_states(record, whole))])
    }

    fn pattern(&self, whole: Value<'a>) -> Result<Record> {
        let object: Object = self.parse(whole, "an object with an array of cells")?;
        let get = |key: &str| field(&object, &[key]);
        let arrays: Vec<_> = object.iter().filter(|(_, value)| is_array_of_rows(value)).collect();
        let cells = match (get("cells").filter(|cells| cells.get().starts_with('[')), &arrays[..]) {
            (Some(cells), _) | (None, &[(_, &cells)]) => cells,
            (None, []) => return Err(self.error(whole, "this object has no array of cells")),
            (None, [(one, _), (other, _), ..]) => {
                let message =
                    format!("{one:?} and {other:?} could both be the cells; name one \"cells\"");
                return Err(self.error(whole, message));
            }
        };
        let states = get("states").filter(|states| states.get().starts_with('['));
        let mut record = self.cells(&self.parse::<Vec<_>>(cells, "an array")?, states)?;
        let text = |key| get(key).map(|value| self.parse::<String>(value, "a string")).transpose();
        let pattern = &mut record.pattern;
        (pattern.metadata.name, pattern.metadata.author) = (text("name")?, text("author")?);
        if let Some(description) = text("description").ok().flatten() {
            pattern.metadata.comments = comment_lines(&[description]).map(str::to_owned).collect();
        }
        pattern.rule = text("rule")?.as_deref().map(Rule::new).unwrap_or_default();
        let generation =
            get("generation").map(|value| self.parse(value, "a generation below 2^64"));
        pattern.generation = generation.transpose()?.unwrap_or(0);
        self.with_its_states(record, cells)
    }

    /// Refuses a state that the rule does not have.
    fn with_its_states(&self, record: Record, cells: Value) -> Result<Record> {
        let (rule, state) = (&record.pattern.rule, record.pattern.cells.max_state());
        if u16::from(state) < self.options.states_allowed(rule) {
            return Ok(record);
        }
        Err(self.error(cells, format!("a cell has the value {state}, which is no state of {rule}")))
    }

    /// `states` has one for each point.
    fn cells(&self, rows: &[Value<'a>], states: Option<Value<'a>>) -> Result<Record> {
        if rows.first().is_some_and(|row| row.get().starts_with('"')) {
            let rows = rows.iter().map(|&row| self.parse::<String>(row, "a row as a string"));
            let text = rows.collect::<Result<Vec<_>>>()?.join("\n");
            return grid::read(&mut Lines::new(Box::new(text.as_bytes()), u64::MAX), self.options)
                .map_err(|error| match error {
                    Error::Syntax(error) => {
                        self.error_at(0, format!("in row {}: {}", error.line, error.message))
                    }
                    other => other,
                });
        }
        let mut cells = RowsBuilder::new(self.options.limits.max_cells);
        let is_point = |row: &Value| {
            row.get().starts_with('{') || serde_json::from_str::<[f64; 2]>(row.get()).is_ok()
        };
        if rows.first().is_none_or(is_point) && (rows.iter().all(is_point) || !self.is_grid(rows)) {
            let listed = states
                .map(|states| self.parse::<Vec<u8>>(states, "a state for each cell"))
                .transpose()?;
            if let Some(states) =
                states.filter(|_| listed.as_ref().is_some_and(|listed| listed.len() != rows.len()))
            {
                return Err(self.error(states, "expected a state for each cell"));
            }
            for (index, &row) in rows.iter().enumerate() {
                let (x, y, state) = self.point(row)?;
                cells.push_cell(x, y, listed.as_ref().map_or(state, |listed| listed[index]))?;
            }
            return Ok(Record::last(Pattern::new(cells.finish()?.into()), Vec::new()));
        }
        let mut frame = Rect { height: rows.len() as u64, ..Rect::default() };
        for (y, &row) in (0..).zip(rows) {
            let row: Vec<Value> = self.parse(row, "a row of cells, or a point like [5, 7]")?;
            frame.width = frame.width.max(row.len() as u64);
            (0..).zip(row).try_for_each(|(x, cell)| cells.push_cell(x, y, self.state(cell)?))?;
        }
        let pattern =
            Pattern { frame: Some(frame), floating: true, ..Pattern::new(cells.finish()?.into()) };
        Ok(Record::last(pattern, Vec::new()))
    }

    /// Whether rows of uneven length hold only 0 and 1, rather than being points with a fault.
    fn is_grid(&self, rows: &[Value<'a>]) -> bool {
        let is_row = |row: Vec<Value<'a>>| {
            row.into_iter().all(|cell| self.state(cell).is_ok_and(|state| state <= 1))
        };
        rows.iter().all(|&row| serde_json::from_str(row.get()).is_ok_and(is_row))
    }

    fn point(&self, value: Value<'a>) -> Result<(i64, i64, u8)> {
        const EXPECTED: &str = "a point like [5, 7] or {\"x\": 5, \"y\": 7}";
        if !value.get().starts_with('{') {
            let [x, y] = self.parse(value, EXPECTED)?;
            return Ok((self.whole_number(x)?, self.whole_number(y)?, 1));
        }
        let object: Object = self.parse(value, EXPECTED)?;
        let place = field(&object, &["x", "col", "column"]).zip(field(&object, &["y", "row"]));
        let (x, y) = place.ok_or_else(|| self.error(value, format!("expected {EXPECTED}")))?;
        let state = field(&object, &["state", "alive", "isAlive", "value"])
            .map_or(Ok(1), |state| self.state(state))?;
        Ok((self.whole_number(x)?, self.whole_number(y)?, state))
    }

    fn whole_number(&self, value: Value) -> Result<i64> {
        let digits = value.get().strip_suffix(".0").unwrap_or(value.get());
        digits.parse().map_err(|_| self.error(value, "expected a whole number within ±2^62"))
    }

    fn state(&self, value: Value) -> Result<u8> {
        match value.get().trim_matches('"') {
            "false" | "null" => Ok(0),
            "true" => Ok(1),
            digits => (digits.strip_suffix(".0").unwrap_or(digits).parse())
                .map_err(|_| self.error(value, "expected 0, 1, true, false or a state up to 255")),
        }
    }
}

/// The value of the first of these keys that an object has, in any letter case, unless it is null.
fn field<'a>(object: &Object<'a>, keys: &[&str]) -> Option<Value<'a>> {
    let of = |key: &&str| object.iter().find(|(name, _)| name.eq_ignore_ascii_case(key));
    keys.iter().find_map(of).map(|(_, &value)| value).filter(|value| value.get() != "null")
}

/// Whether a value is an array of arrays, objects or a picture's rows, unlike a size or some tags.
fn is_array_of_rows(value: Value) -> bool {
    let is_picture = |rows: Vec<&str>| {
        rows.len() > 1
            && grid::resembles(&Vec::from_iter((1..).zip(rows.into_iter().map(Into::into))))
    };
    value.get().strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with(['[', '{']))
        || serde_json::from_str(value.get()).is_ok_and(is_picture)
}

pub(super) fn write(out: &mut dyn Write, pattern: &Pattern, options: &WriteOptions) -> Result<()> {
    options.check_size(pattern.cells.population().saturating_mul("[0,0],".len() as u128))?;
    let rows = options.rows(pattern)?;
    let [name, rule] = [pattern.metadata.name.as_deref(), Some(pattern.rule.as_str())]
        .map(serde_json::Value::from);
    write!(out, r#"{{"name":{name},"rule":{rule},"#)?;
    if pattern.generation != 0 {
        write!(out, r#""generation":{},"#, pattern.generation)?;
    }
    let comma = |index: usize| if index == 0 { "" } else { "," };
    write!(out, r#""cells":["#)?;
    rows.cells()
        .enumerate()
        .try_for_each(|(index, (x, y, _))| write!(out, "{}[{x},{y}]", comma(index)))?;
    if pattern.cells.max_state() > 1 {
        write!(out, r#"],"states":["#)?;
        rows.cells()
            .enumerate()
            .try_for_each(|(index, (.., state))| write!(out, "{}{state}", comma(index)))?;
    }
    Ok(writeln!(out, "]}}")?)
}
