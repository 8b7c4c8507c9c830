//! What can be said of a pattern without running it.

use serde::Serialize;

use crate::error::Result;
use crate::format::Format;
use crate::pattern::Pattern;

/// Where a pattern came from, its notes and its size.
#[derive(Clone, Debug, Default, Serialize)]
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
    /// `index` is the pattern's place in a source of several, from 1. A soup has no format.
    pub fn new(
        source: &'a str,
        index: Option<u64>,
        format: Option<Format>,
        pattern: &'a Pattern,
    ) -> Summary<'a> {
        let bounds = pattern.cells.bounds();
        Summary {
            source,
            index,
            format: format.map_or("soup", Format::name),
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
            rle: None,
        }
    }

    /// The summary with the pattern itself in it.
    pub(crate) fn with_rle(self, pattern: &Pattern) -> Result<Summary<'a>> {
        Ok(Summary { rle: Some(pattern.to_rle()?), ..self })
    }
}

/// What a library says of a pattern, beyond its [`Summary`].
#[derive(Clone, Debug, Default, Serialize)]
pub struct Listing<'a> {
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    aliases: &'a [String],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    tags: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    year: Option<i32>,
}

impl<'a> Listing<'a> {
    /// The listing of a pattern.
    pub fn new(Pattern { metadata, .. }: &'a Pattern) -> Listing<'a> {
        Listing { aliases: &metadata.aliases, tags: &metadata.tags, year: metadata.year() }
    }
}
