//! Names, authors and comments, as the line-based formats carry them.

use std::io::{self, Write};

use nom::character::complete::{char, i64 as integer, space0, space1};
use nom::{IResult, Parser};

use super::text::{Line, is_blank};
use crate::error::{Limit, Result, Warning};
use crate::pattern::Metadata;
use crate::rule::Rule;

pub(super) const SECOND_PATTERN: &str =
    "a second pattern starts here, but a file of this format holds only one";

const MAX_COMMENT_BYTES: u64 = 64 << 20;
/// The most lines of sizes, column names and titles above a grid or a list of cells.
pub(super) const MOST_HEADINGS: usize = 6;

/// Gathers metadata. The first name and the first author count; later ones become comments.
#[derive(Default)]
pub(super) struct Notes {
    pub metadata: Metadata,
    /// From a `Rule:` line.
    pub rule: Option<Rule>,
    labels_seen: [bool; LABELS.len()],
    bytes: u64,
}

const LABELS: [&str; 3] = ["Name", "Author", "Rule"];

impl Notes {
    pub(super) fn comment(&mut self, text: &str) -> Result<()> {
        self.bytes += (text.len() + size_of::<String>()) as u64;
        if self.bytes > MAX_COMMENT_BYTES {
            return Err(Limit::Comments(MAX_COMMENT_BYTES).into());
        }
        let text = text.strip_prefix(char::is_whitespace).unwrap_or(text);
        self.metadata.comments.push(text.trim_end_matches(is_blank).to_owned());
        Ok(())
    }

    /// Takes what follows the `#` of a line such as `#N Glider` or `#C The smallest spaceship`.
    pub(super) fn tagged(&mut self, line: &str) -> Result<()> {
        let (slot, text) = match split_tag(line) {
            Some(('N', text)) => (&mut self.metadata.name, text),
            Some(('O', text)) => (&mut self.metadata.author, text),
            Some(('C' | 'D', text)) => return self.comment(text),
            _ => return self.comment(line),
        };
        match text.trim_matches(is_blank) {
            "" => {}
            value if slot.is_none() => *slot = Some(value.to_owned()),
            value => self.comment(value)?,
        }
        Ok(())
    }

    /// Whether a comment gives a name, when there has been one already.
    pub(super) fn is_second_name(&self, text: &str) -> bool {
        self.metadata.name.is_some() && split_label(text).is_some_and(|(index, _)| index == 0)
    }

    /// Takes a comment that may start with a label, such as `Name: Glider`.
    pub(super) fn labelled(&mut self, text: &str) -> Result<()> {
        let Some((index, value)) = split_label(text).filter(|&(index, _)| !self.labels_seen[index])
        else {
            return self.comment(text);
        };
        self.labels_seen[index] = true;
        let value = (!value.is_empty()).then(|| value.to_owned());
        match LABELS[index] {
            "Name" => self.metadata.name = value,
            "Author" => self.metadata.author = value,
            _ => match value.as_deref().map(|it| (quoted(it), Rule::new(it))) {
                Some((Some(name), _)) => self.rule = Some(Rule::new(name)),
                Some((_, prose)) if prose.as_str().contains(' ') => return self.comment(text),
                rule => self.rule = rule.map(|(_, rule)| rule),
            },
        }
        Ok(())
    }

    /// Takes the rule from a comment or a title that says nothing else, and says whether it did.
    /// A grid or a list has no place of its own for one.
    pub(super) fn stated_rule(&mut self, text: &str) -> bool {
        let rule = rule_stated_in(text).filter(|_| self.rule.is_none());
        rule.map(|rule| self.rule = Some(rule)).is_some()
    }
}

fn quoted(text: &str) -> Option<&str> {
    text.strip_prefix('"')?.strip_suffix('"')
}

/// The rule in a text such as `B36/S23`, `rule = HighLife` or `Rulestring,23/36`.
pub(super) fn rule_stated_in(text: &str) -> Option<Rule> {
    let is_padding = |c: char| c.is_whitespace() || ",;:=\"'".contains(c);
    let text = Some(text.trim_matches(is_padding)).filter(|text| text.len() < 200)?;
    let (label, value) = text.split_once(is_padding).unwrap_or((text, ""));
    if ["rule", "rules", "rulestring", "ruleset"].iter().any(|it| label.eq_ignore_ascii_case(it)) {
        let (rule, is_one_word) =
            (Rule::new(value.trim_matches(is_padding)), !value.trim().contains(' '));
        let is_set = text[label.len()..].trim_start().starts_with([':', '=']) && is_one_word;
        return (!value.is_empty() && (is_set || rule.check_runnable().is_ok())).then_some(rule);
    }
    let is_rule_string = text.starts_with(['B', 'b']) && text.contains('/');
    is_rule_string.then(|| Rule::new(text)).filter(|rule| rule.check_runnable().is_ok())
}

/// Fails for a row that starts with a spreadsheet's error, such as `#N/A` or `#REF!`. It must not
/// be dropped as a comment.
pub(super) fn refuse_error_value(line: Line) -> Result<()> {
    let Some(text) = line.content().strip_prefix('#') else { return Ok(()) };
    let (first, mut others) =
        (fields(text).next().unwrap_or_default(), fields(text).skip(1).peekable());
    let is_word = text.starts_with(|c: char| c.is_uppercase() || "¡¿".contains(c))
        && first.chars().count() > 1
        && !first.contains(|c: char| c.is_lowercase() || c.is_whitespace());
    let is_marked =
        first.ends_with(['!', '?']) || first.contains('/') || text.contains([',', ';', '\t']);
    let is_cell = |field: &str| {
        field.chars().count() < 2
            || field.starts_with('#')
            || field.parse::<f64>().is_ok()
            || ["true", "false"].iter().any(|word| field.eq_ignore_ascii_case(word))
    };
    if is_word
        && is_marked
        && others.peek().is_some()
        && others.all(is_cell)
        && rule_stated_in(text).is_none()
    {
        return Err(line.error(
            line.content(),
            format!("expected a cell, found a spreadsheet's error #{first}"),
        ));
    }
    Ok(())
}

/// The capital of the letter after a `#`, and the text after it. A word has no tag, whether it is
/// `#Oscillator` or `#NOTE`, but `#NGlider` and `#RB3/S23` have one.
pub(super) fn split_tag(line: &str) -> Option<(char, &str)> {
    let tag = line.chars().next().filter(char::is_ascii_alphabetic)?;
    let text = &line[1..];
    let rest_of_word = text.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
    let is_word = rest_of_word.starts_with(char::is_lowercase)
        || !rest_of_word.is_empty() && rest_of_word.chars().all(char::is_uppercase);
    let stands_alone = text.chars().next().is_none_or(char::is_whitespace);
    (stands_alone || tag.is_ascii_uppercase() && !is_word)
        .then_some((tag.to_ascii_uppercase(), text))
}

pub(super) fn skipped_title(line: u64) -> Warning {
    Warning::at(line, "text above the pattern was skipped")
}

/// The numbers on a line that holds nothing else, as one that gives a size or a count does:
/// `12`, `20 30`, `20x30` or `rows: 20`.
pub(super) fn sizes(line: &str) -> Option<Vec<u64>> {
    const WORDS: [&str; 12] = [
        "x", "w", "h", "n", "width", "height", "rows", "cols", "columns", "size", "cells", "count",
    ];
    let is_known = |word: &str| WORDS.iter().any(|known| known.eq_ignore_ascii_case(word));
    let is_plain = line.len() <= 40
        && line.chars().all(|c| c.is_ascii_alphanumeric() || " \t,;:=\"".contains(c));
    let runs =
        |is_in: fn(&char) -> bool| line.split(move |c| !is_in(&c)).filter(|run| !run.is_empty());
    let number =
        |digits: &str| digits.parse().ok().filter(|_| digits == "0" || !digits.starts_with('0'));
    let numbers = || runs(char::is_ascii_digit).map(number).collect::<Option<Vec<u64>>>();
    (is_plain && runs(char::is_ascii_alphabetic).all(is_known))
        .then(numbers)?
        .filter(|numbers| (1..=4).contains(&numbers.len()))
}

/// The fields of a line of a table, without their blanks and quotes.
pub(super) fn fields(line: &str) -> impl Iterator<Item = &str> {
    let separator = [',', ';', '\t', '|'].into_iter().find(|&separator| line.contains(separator));
    let fields =
        line.split(separator.unwrap_or(' ')).map(|field| field.trim().trim_matches(['"', '\'']));
    fields.filter(move |field| separator.is_some() || !field.is_empty())
}

fn split_label(text: &str) -> Option<(usize, &str)> {
    let (label, value) = text.split_once(':')?;
    let index = LABELS.iter().position(|known| known.eq_ignore_ascii_case(label.trim()))?;
    Some((index, value.trim_matches(is_blank)))
}

/// Two integers, with blanks or a comma between them.
pub(super) fn pair(input: &str) -> IResult<&str, (i64, i64)> {
    let separator = nom::branch::alt(((space0, char(','), space0).map(drop), space1.map(drop)));
    (space0, integer, separator, integer).map(|(_, x, (), y)| (x, y)).parse(input)
}

/// The generation in `digits`, a part of `line`, with or without commas.
pub(super) fn generation(line: Line, digits: &str) -> Result<u64> {
    digits
        .replace(',', "")
        .parse()
        .map_err(|_| line.error(digits, "expected a generation below 2^64"))
}

/// Takes the rule of a line, with a warning if it differs from an earlier one.
pub(super) fn replace_rule(
    slot: &mut Option<Rule>,
    rule: Rule,
    line: Line,
    warnings: &mut Vec<Warning>,
) {
    if let Some(old) = slot.take().filter(|old| *old != rule && warnings.len() < 10) {
        warnings
            .push(Warning::at(line.number, format!("the later rule {rule} is used, not {old}")));
    }
    *slot = Some(rule);
}

/// Text that cannot break out of its line.
pub(super) fn on_one_line(text: &str) -> String {
    text.replace(['\r', '\n'], " ")
}

pub(super) fn comment_lines(comments: &[String]) -> impl Iterator<Item = &str> {
    comments
        .iter()
        .flat_map(|comment| comment.split("\r\n"))
        .flat_map(|part| part.split(['\r', '\n']))
}

fn write_line(out: &mut dyn Write, marker: &str, text: &str) -> io::Result<()> {
    writeln!(out, "{}", format!("{marker}{}", on_one_line(text)).trim_end())
}

/// Writes `#N`, `#O` and `#C` lines.
pub(super) fn write_tagged(out: &mut dyn Write, metadata: &Metadata) -> io::Result<()> {
    for (marker, text) in [("#N ", &metadata.name), ("#O ", &metadata.author)] {
        text.iter().try_for_each(|text| write_line(out, marker, text))?;
    }
    comment_lines(&metadata.comments).try_for_each(|line| write_line(out, "#C ", line))
}

/// Writes `Name:`, `Author:` and `Rule:` lines and comments, each after `marker`.
pub(super) fn write_labelled(
    out: &mut dyn Write,
    marker: &str,
    metadata: &Metadata,
    rule: Option<&Rule>,
) -> io::Result<()> {
    // Without its quotes, a name of several words would be read as prose.
    let rule = rule.map(|it| {
        if it.as_str().contains([' ', '"']) { format!("\"{it}\"") } else { it.to_string() }
    });
    for (index, value) in [&metadata.name, &metadata.author, &rule].into_iter().enumerate() {
        // A label with nothing after it keeps a comment that looks like one from being taken for it.
        let imitated = comment_lines(&metadata.comments)
            .any(|line| split_label(line).is_some_and(|(found, _)| found == index));
        if value.is_some() || imitated {
            let value = value.as_deref().unwrap_or_default();
            write_line(out, marker, &format!("{}: {value}", LABELS[index]))?;
        }
    }
    let spaced = format!("{} ", marker.trim_end());
    comment_lines(&metadata.comments).try_for_each(|line| write_line(out, &spaced, line))
}
