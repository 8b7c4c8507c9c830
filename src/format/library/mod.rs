//! TOML libraries: a table for each pattern, under its name.
//!
//! ```
//! let glider: lifekit::Pattern = "[Glider]\nrle = 'bo$2bo$3o!'".parse()?;
//! assert_eq!(glider.metadata.name.as_deref(), Some("Glider"));
//! # Ok::<(), lifekit::Error>(())
//! ```

mod pairs;
mod write;

use std::ops::Range;

use serde::Deserialize;
use serde::de::IntoDeserializer;
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_writer::{ToTomlKey, TomlKeyBuilder};
pub(super) use write::{Names, write};

use super::lines::{Line, Lines};
use super::{Format, ReadOptions, Reader, Record, notes};
use crate::error::{Error, Result, Warning};
use crate::pattern::{CellSet, Claims, Pattern};
use crate::rule::Rule;

/// The keys of [`Entry`]. Any other is carried along.
const KEYS: [&str; 14] = [
    "alive_cells",
    "cells",
    "rle",
    "rule",
    "position",
    "generation",
    "author",
    "comments",
    "aliases",
    "tags",
    "kind",
    "period",
    "speed",
    "apgcode",
];

#[derive(Deserialize)]
struct Entry {
    alive_cells: Option<Spanned<Vec<Spanned<Vec<i64>>>>>,
    cells: Option<Spanned<String>>,
    rle: Option<Spanned<String>>,
    rule: Option<String>,
    position: Option<Spanned<Vec<i64>>>,
    generation: Option<Spanned<Generation>>,
    author: Option<String>,
    #[serde(default)]
    comments: Texts,
    #[serde(default)]
    aliases: Texts,
    #[serde(default)]
    tags: Texts,
    kind: Option<String>,
    period: Option<u64>,
    speed: Option<String>,
    apgcode: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(untagged, expecting = "expected a string, or a list of strings")]
enum Texts {
    #[default]
    #[serde(skip)]
    None,
    One(String),
    Many(Vec<String>),
}

impl From<Texts> for Vec<String> {
    fn from(texts: Texts) -> Self {
        match texts {
            Texts::None => Vec::new(),
            Texts::One(text) => vec![text],
            Texts::Many(texts) => texts,
        }
    }
}

/// TOML's integers end at 2^63, so a later generation is a string of digits.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a generation: a whole number from 0 up")]
enum Generation {
    Number(u64),
    Digits(String),
}

pub(super) fn read(lines: &mut Lines, options: &ReadOptions) -> Result<Vec<Result<Record>>> {
    let mut text = String::new();
    lines.verbatim = true;
    while let Some(line) = lines.next()? {
        text.extend([line.text.trim_end_matches(['\0', '\x1a']), "\n"]);
    }
    let (container, lifted) = pairs::lift(&text, options.limits.max_cells)?;
    let library = Library { text: &text, lifted, options };
    let tables = DeTable::parse(&container).map_err(|error| library.toml_error(&error, 0..0))?;
    let tables = tables.into_inner();
    let mut starts: Vec<usize> =
        tables.keys().map(|name| library.start_of_entry(name.span().start)).collect();
    starts.iter_mut().take(1).for_each(|first| *first = 0);
    let last = tables.len().saturating_sub(1);
    let entries = tables.into_iter().enumerate().map(|(index, (name, value))| {
        let mut record = library.entry(name.get_ref(), name.span(), value)?;
        record.pattern.metadata.remarks =
            library.remarks(starts[index]..starts.get(index + 1).copied().unwrap_or(text.len()));
        Ok(Record { is_last: index == last, ..record })
    });
    // Each error has to search the text for its line, so there is an end to them.
    let mut errors = 0;
    Ok(entries
        .take_while(|entry: &Result<Record>| {
            errors += usize::from(entry.is_err());
            errors <= 100
        })
        .collect())
}

struct Library<'a> {
    text: &'a str,
    lifted: pairs::Lifted,
    options: &'a ReadOptions,
}

impl Library<'_> {
    fn line_at(&self, offset: usize) -> (Line<'_>, &str) {
        let offset = self.text.floor_char_boundary(offset.min(self.text.len().saturating_sub(1)));
        let start = self.text[..offset].rfind('\n').map_or(0, |end| end + 1);
        let number = memchr::memchr_iter(b'\n', &self.text.as_bytes()[..start]).count() as u64 + 1;
        let text = self.text[start..].lines().next().unwrap_or_default();
        (Line { number, text }, text.get(offset - start..).unwrap_or(text))
    }

    /// Where the comments right above the entry whose name is at `offset` start.
    fn start_of_entry(&self, offset: usize) -> usize {
        let mut above = self.text[..offset].split_inclusive('\n').rev().peekable();
        let own = above.next_if(|line| !line.ends_with('\n'));
        let comments =
            above.take_while(|line| line.trim().is_empty() || line.trim_start().starts_with('#'));
        offset - own.into_iter().chain(comments).map(str::len).sum::<usize>()
    }

    fn remarks(&self, span: Range<usize>) -> Vec<String> {
        let from =
            &self.lifted.remarks[self.lifted.remarks.partition_point(|&at| at < span.start)..];
        from.iter()
            .take_while(|&&at| at < span.end)
            .filter_map(|&at| self.text[at..].lines().next())
            .map(str::to_owned)
            .collect()
    }

    fn error(&self, span: Range<usize>, message: impl Into<String>) -> Error {
        let (line, spot) = self.line_at(span.start);
        line.error(spot, message)
    }

    fn toml_error(&self, error: &toml::de::Error, fallback: Range<usize>) -> Error {
        self.error(
            error.span().unwrap_or(fallback),
            error
                .message()
                .replace("u64", "a whole number from 0 up")
                .replace("i64", "a whole number")
                .replace("sequence", "list"),
        )
    }

    fn entry(&self, name: &str, span: Range<usize>, value: Spanned<DeValue>) -> Result<Record> {
        let Some(others) = value.get_ref().as_table() else {
            return Err(self.error(span, format!("expected a table like [\"{name}\"]: each top-level key of a library names a pattern")));
        };
        let others = others.iter().filter(|(key, _)| !KEYS.contains(&key.get_ref().as_ref()));
        let extra: Vec<_> =
            others.map(|(key, value)| (key.get_ref().to_string(), self.inline(value))).collect();
        let entry = Entry::deserialize(value.into_deserializer())
            .map_err(|error| self.toml_error(&error, span.clone()))?;
        let rule = entry.rule.as_deref().map(Rule::new);

        let mut record = match (&entry.alive_cells, &entry.cells, &entry.rle) {
            (Some(pairs), None, None) => {
                if let Some(position) = &entry.position {
                    return Err(self.error(
                        position.span(),
                        "`position` goes with `cells` or `rle`; `alive_cells` has its own",
                    ));
                }
                Record::last(Pattern::new(self.alive_cells(pairs)?), Vec::new())
            }
            (None, Some(picture), None) => self.embedded(picture, Format::Cells, rule.as_ref())?,
            (None, None, Some(rle)) => self.embedded(rle, Format::Rle, rule.as_ref())?,
            _ => {
                return Err(self.error(
                    span,
                    format!("\"{name}\" needs exactly one of `alive_cells`, `cells` and `rle`"),
                ));
            }
        };
        for (key, _) in &extra {
            let is_near =
                |known: &&str| strsim::damerau_levenshtein(&key.to_lowercase(), known) <= 1;
            if let Some(known) = ["rule", "position", "generation"].into_iter().find(is_near) {
                record.warnings.push(Warning::new(format!(
                    "the key `{key}` has no effect; did you mean `{known}`?"
                )));
            }
        }
        let pattern = &mut record.pattern;
        if let Some(rule) = rule {
            if entry.rle.is_some() && pattern.rule != rule {
                record.warnings.push(Warning::new(format!(
                    "the rule {rule} is used, not the RLE's {}",
                    pattern.rule
                )));
            }
            pattern.rule = rule;
        }
        if let Some(position) = &entry.position {
            let ((x, y), from) = (self.pair(position)?, pattern.frame.unwrap_or_default());
            let (dx, dy) = (x.saturating_sub(from.x), y.saturating_sub(from.y));
            pattern.cells = pattern.cells.translated(dx, dy)?;
            pattern.frame = pattern.frame.and_then(|frame| frame.translated(dx, dy).ok());
            pattern.floating = false;
        }
        if let Some(generation) = &entry.generation {
            pattern.generation = match generation.get_ref() {
                Generation::Number(number) => *number,
                Generation::Digits(digits) => digits.parse().map_err(|_| {
                    self.error(generation.span(), "expected a generation below 2^64")
                })?,
            };
        }
        let metadata = &mut pattern.metadata;
        metadata.name = Some(name.to_owned());
        metadata.author = entry.author.or(metadata.author.take());
        metadata
            .comments
            .splice(..0, notes::comment_lines(&Vec::from(entry.comments)).map(str::to_owned));
        (metadata.aliases, metadata.tags, metadata.extra) =
            (entry.aliases.into(), entry.tags.into(), extra);
        metadata.claims = Claims {
            kind: entry.kind,
            period: entry.period,
            speed: entry.speed,
            apgcode: entry.apgcode,
        };
        // The cells may have been read under the overriding rule, for which nothing was claimed.
        if entry.rule.is_none() && self.options.rule.as_ref().is_some_and(|rule| !rule.is_life()) {
            metadata.claims = Claims::default();
        }
        Ok(record)
    }

    /// The `(x, y)` of a `[row, column]`.
    fn pair(&self, pair: &Spanned<Vec<i64>>) -> Result<(i64, i64)> {
        match pair.get_ref()[..] {
            [row, column] => Ok((column, row)),
            ref other => Err(self.error(
                pair.span(),
                format!("expected [row, column], found {} numbers", other.len()),
            )),
        }
    }

    fn alive_cells(&self, pairs: &Spanned<Vec<Spanned<Vec<i64>>>>) -> Result<CellSet> {
        match self.lifted.cells.get(&pairs.span().start) {
            Some(cells) => Ok(cells.clone()),
            None => CellSet::from_cells(
                pairs.get_ref().iter().map(|pair| self.pair(pair)).collect::<Result<Vec<_>>>()?,
            ),
        }
    }

    /// Reads the pattern in a string, and points its errors at their place in the library.
    fn embedded(
        &self,
        string: &Spanned<String>,
        format: Format,
        rule: Option<&Rule>,
    ) -> Result<Record> {
        let text = string.get_ref();
        let options = ReadOptions {
            rule: rule.or(self.options.rule.as_ref()).cloned(),
            ..self.options.clone()
        };
        let mut record = Reader::unplaced(text, format, &options).map_err(|error| match error {
            Error::Syntax(error) => {
                let start =
                    self.text[string.span()].find(text.as_str()).map(|at| string.span().start + at);
                let lines_before: usize =
                    text.split_inclusive('\n').take(error.line as usize - 1).map(str::len).sum();
                let at = start.map_or(string.span().start, |start| {
                    start + lines_before + error.column as usize - 1
                });
                self.error(at..at, error.message)
            }
            Error::Empty => self.error(string.span(), "there are no cells in this string"),
            other => other,
        })?;
        record.warnings.iter_mut().for_each(|warning| warning.line = None);
        Ok(record)
    }

    /// A value as it can stand after `key =`.
    fn inline(&self, value: &Spanned<DeValue>) -> String {
        match value.get_ref() {
            DeValue::Table(table) => {
                let field = |(key, value): (&Spanned<_>, _)| {
                    let key: &std::borrow::Cow<str> = key.get_ref();
                    format!(
                        "{} = {}",
                        TomlKeyBuilder::new(key).as_default().to_toml_key(),
                        self.inline(value)
                    )
                };
                format!("{{ {} }}", table.iter().map(field).collect::<Vec<_>>().join(", "))
            }
            DeValue::Array(items) if items.iter().any(|item| item.get_ref().is_table()) => {
                format!(
                    "[{}]",
                    items.iter().map(|item| self.inline(item)).collect::<Vec<_>>().join(", ")
                )
            }
            _ => self.text[value.span()].to_owned(),
        }
    }
}
