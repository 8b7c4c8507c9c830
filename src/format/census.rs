//! The census file of a soup search, as a source of the objects that it counts.
//!
//! ```
//! let file = r#"{"rule": "B3/S23", "symmetry": "C1", "census": {"xq4_153": 2}, "samples": {}}"#;
//! assert_eq!(file.parse::<lifekit::Pattern>()?.cells.population(), 5);
//! # Ok::<(), lifekit::Error>(())
//! ```

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Deserialize;

use super::notes::comment_lines;
use super::options::ReadOptions;
use super::record::Record;
use super::text::Line;
use super::{apgcode, lists};
use crate::error::{Error, Result, Warning};
use crate::rule::Rule;

/// The keys of a census file that tell of its objects.
#[derive(Deserialize)]
pub(super) struct Objects {
    rule: String,
    pub symmetry: String,
    pub census: BTreeMap<String, u64>,
    pub samples: BTreeMap<String, Vec<String>>,
}

impl Objects {
    pub(super) fn new(rule: &str, symmetry: &str) -> Objects {
        let (census, samples) = Default::default();
        Objects { rule: rule.into(), symmetry: symmetry.into(), census, samples }
    }

    /// A pattern for each code that holds cells, the commonest first.
    pub(super) fn records(&self, options: &ReadOptions) -> Result<Vec<Result<Record>>> {
        let (mut codes, cellless): (Vec<_>, Vec<_>) =
            self.census.iter().partition(|(code, _)| !apgcode::is_cellless(code));
        codes.sort_by_key(|(_, count)| Reverse(*count));
        let rule = options.look_up(&Rule::new(&self.rule));
        let options = ReadOptions { rule: Some(rule), ..options.clone() };
        let mut records: Vec<_> =
            codes.iter().map(|(code, count)| self.record(code, **count, &options)).collect();
        match (records.last_mut(), cellless.len()) {
            (None, _) => {
                return Err(Error::Invalid("this census has no objects with cells".into()));
            }
            (Some(Ok(last)), count @ 1..) => {
                last.warnings.push(Warning::new(lists::cellless("codes", count as u64)))
            }
            _ => {}
        }
        Ok(records)
    }

    fn record(&self, code: &str, count: u64, options: &ReadOptions) -> Result<Record> {
        let unsound = || Error::Invalid(format!("{code:?} in this census is no sound apgcode"));
        let mut record = match apgcode::parse(Line { number: 1, text: code }, options) {
            Err(Error::Syntax(_)) => return Err(unsound()),
            record => record?,
        };
        let first = self.samples.get(code).and_then(|ids| ids.first());
        let place = first.map(|id| format!(", first in hashsoup:{}:{id}", self.symmetry));
        let comment = format!("A soup search counted {count}{}", place.unwrap_or_default());
        record.pattern.metadata.comments = comment_lines(&[comment]).map(str::to_owned).collect();
        record.pattern.metadata.aliases = vec![code.to_owned()];
        Ok(record)
    }
}
