//! What every command says of a pattern in JSON.

use std::io::{self, Write};

use serde::Serialize;

use super::source::Item;
use crate::host::message::{Failure, is_unsafe};

#[derive(Serialize)]
pub struct Summary<'a> {
    source: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    index: Option<u64>,
    format: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    author: Option<&'a str>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    comments: &'a [String],
    rule: &'a str,
    generation: u64,
    population: u128,
    #[serde(skip_serializing_if = "Option::is_none")]
    x: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    y: Option<i64>,
    width: u64,
    height: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    rle: Option<String>,
}

impl<'a> Summary<'a> {
    /// With the pattern itself, if `rle` is set.
    pub fn new(item: &'a Item, rle: bool) -> lifekit::Result<Summary<'a>> {
        let (pattern, bounds) = (&item.pattern, item.pattern.cells.bounds());
        Ok(Summary {
            source: &item.source,
            index: item.index,
            format: item.format.map_or("soup", |format| format.name()),
            name: pattern.metadata.name.as_deref(),
            author: pattern.metadata.author.as_deref(),
            comments: &pattern.metadata.comments,
            rule: pattern.rule.as_str(),
            generation: pattern.generation,
            population: pattern.cells.population(),
            x: bounds.map(|bounds| bounds.x),
            y: bounds.map(|bounds| bounds.y),
            width: bounds.map_or(0, |bounds| bounds.width),
            height: bounds.map_or(0, |bounds| bounds.height),
            rle: rle.then(|| pattern.to_rle()).transpose()?,
        })
    }
}

/// The line for a source that failed in a batch.
pub fn of_failure(failure: &Failure) -> impl Serialize {
    #[derive(Serialize)]
    struct Failed<'a> {
        source: &'a str,
        error: String,
    }
    Failed { source: &failure.source, error: format!("{:#}", failure.error) }
}

/// Writes one line of JSON, with the control characters escaped that JSON itself would allow.
pub fn write_line(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    let mut line = String::new();
    for c in serde_json::to_string(value)?.chars() {
        if is_unsafe(c) { line += &format!("\\u{:04x}", u32::from(c)) } else { line.push(c) }
    }
    writeln!(out, "{line}")
}
