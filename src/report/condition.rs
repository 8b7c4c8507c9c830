//! A test of one key of a pattern's records, such as `period>=4`.

use std::cmp::Ordering;
use std::str::FromStr;

use nom::branch::alt;
use nom::bytes::complete::{tag, take_while1};
use nom::character::complete::space0;
use nom::sequence::delimited;
use nom::{IResult, Parser};
use serde::Serialize;
use serde_json::Value;

use super::findings::Findings;
use super::recipe::Recipe;
use super::row::Row;
use super::signals::SignalReport;
use super::summary::{Listing, Summary};
use super::wanted::{Operator, Wanted};
use crate::error::{Error, Result};

/// `KEY OP VALUE`, where the operator is `=`, `!=`, `<`, `<=`, `>`, `>=`, or `~` for "contains,
/// ignoring case". A list passes if one of its items or their fields does, and a census if one of its codes does.
///
/// A value is compared as what its key holds, so `rule=Life` passes `B3/S23`. A test that nothing
/// could ever pass does not parse.
///
/// ```
/// use lifekit::report::{Condition, Summary};
///
/// let glider = "bo$2bo$3o!".parse()?;
/// let summary = Summary::new("glider.rle", None, None, &glider);
/// assert!("population < 6".parse::<Condition>()?.holds(&summary));
/// assert!(!"author ~ guy".parse::<Condition>()?.holds(&summary));
/// assert!("population = few".parse::<Condition>().is_err());
/// # Ok::<(), lifekit::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    pub(super) key: &'static str,
    record: RecordKind,
    pub(super) operator: Operator,
    pub(super) wanted: Wanted,
}

/// The record that has a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RecordKind {
    /// A [`Summary`] or a [`Listing`], which need no run.
    Summary,
    /// [`Findings`].
    Findings,
    /// A [`Recipe`].
    Recipe,
    /// A [`SignalReport`].
    Signals,
}

fn keys() -> Vec<(&'static str, RecordKind)> {
    let rows = [
        (Row::of(&Summary::default()).and(&Listing::default()), RecordKind::Summary),
        (Row::of(&Findings::default()), RecordKind::Findings),
        (Row::of(&Recipe::default()), RecordKind::Recipe),
        (Row::of(&SignalReport::default()), RecordKind::Signals),
    ];
    let keys = rows.iter().flat_map(|(row, kind)| row.headings().map(|key| (key, *kind)));
    keys.chain([("comments", RecordKind::Summary)]).collect()
}

/// The key that is spelt so, in any case, and its record.
fn key_named(text: &str) -> Result<(&'static str, RecordKind)> {
    let (wanted, keys) = (text.to_lowercase().replace('-', "_"), keys());
    keys.iter().copied().find(|(known, _)| *known == wanted).ok_or_else(|| {
        let all: Vec<&str> = keys.iter().map(|(known, _)| *known).collect();
        let nearest = all.iter().min_by_key(|it| strsim::levenshtein(it, &wanted));
        Error::Invalid(format!(
            "there is no key {text}; did you mean {}? The keys are {}",
            nearest.unwrap_or(&""),
            all.join(", ")
        ))
    })
}

impl FromStr for Condition {
    type Err = Error;

    fn from_str(text: &str) -> Result<Condition> {
        let key = take_while1(|c: char| c.is_alphanumeric() || "_-".contains(c));
        let operator = alt(Operator::SPELLINGS.map(|(text, it)| tag(text).map(move |_| it)));
        let parsed: IResult<&str, _> = (delimited(space0, key, space0), operator).parse(text);
        let (value, (key, operator)) = parsed
            .ok()
            // Whoever typed `=>` or `<>` meant an operator, and not a value that starts so.
            .filter(|(value, _)| !value.trim_start().starts_with(['=', '<', '>', '!', '~']))
            .ok_or_else(|| {
                let expected =
                    "expected a key, one of = != < <= > >= ~, and a value, as in 'period>=4'";
                Error::Invalid(expected.into())
            })?;
        let ((key, record), value) = (key_named(key)?, value.trim());
        let unquoted = ['"', '\'']
            .into_iter()
            .find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote));
        let wanted =
            Wanted::new(key, operator, unquoted.unwrap_or(value)).map_err(Error::Invalid)?;
        Ok(Condition { key, record, operator, wanted })
    }
}

/// The values of an item of a list: its fields, or else itself.
fn fields(item: &Value) -> Vec<&Value> {
    item.as_object().map_or_else(|| vec![item], |fields| fields.values().collect())
}

impl Condition {
    /// Which record it must be given.
    pub fn record(&self) -> RecordKind {
        self.record
    }

    /// Whether a record has the key, with a value that passes.
    pub fn holds(&self, record: &impl Serialize) -> bool {
        // A population may be too large for a `Value` to take it directly.
        let json = serde_json::to_string(record).unwrap_or_default();
        let record: Value = serde_json::from_str(&json).unwrap_or_default();
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let items: Vec<String> = match record.get(self.key) {
            None => return false,
            Some(Value::Array(items)) => items.iter().flat_map(fields).map(text).collect(),
            Some(Value::Object(counts)) => counts.keys().cloned().collect(),
            Some(value) => vec![text(value)],
        };
        let any = |is: fn(Ordering) -> bool| {
            items.iter().any(|item| self.wanted.compared_with(item, self.operator).is_some_and(is))
        };
        match self.operator {
            Operator::Equal | Operator::Contains => any(Ordering::is_eq),
            Operator::Unequal => !any(Ordering::is_eq),
            Operator::Less => any(Ordering::is_lt),
            Operator::AtMost => any(Ordering::is_le),
            Operator::Greater => any(Ordering::is_gt),
            Operator::AtLeast => any(Ordering::is_ge),
        }
    }
}
