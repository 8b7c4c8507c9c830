//! JSON: cells as points, a grid or a picture, alone or in an object with a name and a rule.
//!
//! ```
//! let glider: lifekit::Pattern = r#"{"cells": [[1, 0], [2, 1], [0, 2], [1, 2], [2, 2]]}"#.parse()?;
//! assert_eq!(glider.cells, "glider = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]".parse::<lifekit::Pattern>()?.cells);
//! # Ok::<(), lifekit::Error>(())
//! ```
//!
//! This file finds each value in the text. `literal` makes JSON of one that was pasted from a
//! program, `document` finds the patterns and their keys in it, and `cells` reads their cells.

mod cells;
mod document;
mod literal;
mod rule;
mod value;

use std::collections::VecDeque;
use std::io::Write;

pub(super) use literal::is_assignment;

use super::notes::{Notes, rule_stated_in};
use super::options::{ReadOptions, WriteOptions};
use super::record::Record;
use super::text::{Line, Lines, Next, quoting};
use crate::error::{Error, Result};
use crate::pattern::Pattern;
use value::Document;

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
        // A picture in one string.
        "" => line.starts_with('"') && line.ends_with('"') && line.contains("\\n"),
        _ if inner.is_empty() => true,
        "[" => inner == "]" || inner.starts_with('"') && is_listed(inner),
        "[[" => is_value || inner.starts_with('"') && is_listed(inner),
        _ => {
            brackets.ends_with('{') && inner.starts_with('"') || brackets.ends_with('[') && is_value
        }
    }
}

/// Whether a line above a value is a program's comment, or its statement of the rule.
pub(super) fn is_remark(line: &str) -> bool {
    line.starts_with('#') || line.starts_with("//") || rule_stated_in(line).is_some()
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
            let mut notes = Notes::default();
            let Some((first_line, text)) = next_value(lines, &mut notes)? else { return Ok(None) };
            let literal = literal::as_json(&text);
            notes.metadata.name = literal.as_ref().and_then(|it| it.name.clone());
            let has_tuples = literal.as_ref().is_some_and(|it| it.has_tuples);
            let text = literal.as_ref().map_or(&text, |it| &it.json);
            let document = Document { text, first_line, options, notes: &notes, has_tuples };
            self.waiting = document.patterns()?.into();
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

/// The lines up to the one on which the brackets close, and the number of the first. The remarks
/// above them go into `notes`.
fn next_value(lines: &mut Lines, notes: &mut Notes) -> Result<Option<(u64, String)>> {
    let (mut value, mut depth) = (None, 0_i64);
    while let Some(line) = lines.next()? {
        if value.is_none() && is_remark(line.content()) {
            let remark = line.content().trim_start_matches(['#', '/']);
            if !notes.stated_rule(remark) {
                notes.comment(remark)?;
            }
            continue;
        } else if value.is_none() && is_filler(line) {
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
                b'[' | b'{' | b'(' if !is_in_string => depth += 1,
                b']' | b'}' | b')' if !is_in_string => depth -= 1,
                _ => {}
            }
        }
        if depth <= 0 && !line.content().ends_with('=') {
            break;
        }
    }
    Ok(value)
}

pub(super) fn write(out: &mut dyn Write, pattern: &Pattern, options: &WriteOptions) -> Result<()> {
    options.check_size(pattern.cells.population().saturating_mul("[0,0],".len() as u128))?;
    let rows = options.rows(pattern)?;
    let Pattern { metadata, rule, .. } = pattern;
    let keys: [(_, Option<serde_json::Value>); 5] = [
        ("name", Some(metadata.name.as_deref().into())),
        ("author", metadata.author.as_deref().map(Into::into)),
        ("comments", (!metadata.comments.is_empty()).then(|| metadata.comments.clone().into())),
        ("rule", Some(rule.as_str().into())),
        ("rule_file", rule.file().map(Into::into)),
    ];
    write!(out, "{{")?;
    for (key, value) in keys {
        if let Some(value) = value {
            write!(out, r#""{key}":{value},"#)?;
        }
    }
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
