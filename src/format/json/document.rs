//! The patterns in one JSON value, and what the keys of each say.

use super::cells::holds_cells;
use super::value::{Document, Object, Value, field};
use crate::error::Result;
use crate::format::census;
use crate::format::notes::comment_lines;
use crate::format::record::Record;
use crate::rule::Rule;

const COMMENT_KEYS: [&str; 3] = ["description", "comment", "comments"];

/// The keys of an object whose values could be its cells.
fn candidates<'a>(object: &'a Object) -> Vec<(&'a str, Value<'a>)> {
    let is_text = |key: &str| {
        let mut keys = COMMENT_KEYS.iter().chain(&["name", "author", "rule_file"]);
        keys.any(|known| key.eq_ignore_ascii_case(known))
    };
    let all = object.iter().map(|(key, &value)| (key.as_str(), value));
    all.filter(|&(key, value)| !is_text(key) && holds_cells(value)).collect()
}

impl<'a> Document<'a> {
    pub(super) fn patterns(&self) -> Result<Vec<Result<Record>>> {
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
        let items: Vec<Value> = serde_json::from_str(whole.get()).unwrap_or_default();
        let is_pattern = |item: Value| {
            serde_json::from_str(item.get()).is_ok_and(|it| !candidates(&it).is_empty())
        };
        if items.first().is_some_and(|&first| is_pattern(first)) {
            // Each error has to search the text for its line, so the first one is the last.
            let patterns: Result<Vec<_>> =
                items.into_iter().map(|item| self.pattern(item)).collect();
            return Ok(patterns?.into_iter().map(Ok).collect());
        }
        let key = self.notes.metadata.name.as_deref().unwrap_or_default();
        Ok(vec![self.record(key, whole, None, self.notes.rule.clone())])
    }

    fn pattern(&self, whole: Value<'a>) -> Result<Record> {
        let object: Object<'a> = self.parse(whole, "an object with an array of cells")?;
        let get = |key: &str| field(&object, &[key]);
        let own = get("cells").filter(|cells| cells.get().starts_with(['[', '"']));
        let key = match (own, &own.map_or_else(|| candidates(&object), |_| Vec::new())[..]) {
            (Some(_), _) => "cells",
            (None, [(key, _)]) => key,
            (None, []) => return Err(self.error(whole, "this object has no array of cells")),
            (None, [(one, _), (other, _), ..]) => {
                let message =
                    format!("{one:?} and {other:?} could both be the cells; name one \"cells\"");
                return Err(self.error(whole, message));
            }
        };
        let text = |key| get(key).map(|value| self.parse::<String>(value, "a string")).transpose();
        let mut rule = self.rule_in(&object)?.or(self.notes.rule.clone());
        if let Some(file) = text("rule_file")? {
            rule = Some(rule.unwrap_or_default().with_file(file));
        }
        let states = get("states").filter(|states| states.get().starts_with('['));
        let mut record = self.record(key, own.unwrap_or_else(|| object[key]), states, rule)?;

        let (pattern, generation) = (&mut record.pattern, get("generation"));
        let metadata = &mut pattern.metadata;
        metadata.name = text("name")?.or(metadata.name.take());
        metadata.author = text("author")?.or(metadata.author.take());
        for value in COMMENT_KEYS.into_iter().filter_map(get) {
            let one = serde_json::from_str(value.get()).map(|comment: String| vec![comment]);
            let comments: Vec<String> =
                one.or_else(|_| serde_json::from_str(value.get())).unwrap_or_default();
            metadata.comments.extend(comment_lines(&comments).map(str::to_owned));
        }
        if let Some(generation) = generation {
            pattern.generation = self.parse(generation, "a generation below 2^64")?;
        }
        Ok(record)
    }

    /// The pattern whose cells are the value under a key.
    fn record(
        &self,
        key: &str,
        cells: Value<'a>,
        states: Option<Value<'a>>,
        rule: Option<Rule>,
    ) -> Result<Record> {
        let allowed = |rule: &Rule| self.options.states_allowed(rule);
        let mut record =
            self.cells(key, cells, states, allowed(&rule.clone().unwrap_or_default()))?;
        let pattern = &mut record.pattern;
        pattern.rule = rule.unwrap_or_else(|| pattern.rule.clone());
        pattern.metadata.name = pattern.metadata.name.take().or(self.notes.metadata.name.clone());
        pattern.metadata.comments.extend_from_slice(&self.notes.metadata.comments);
        let (rule, state) = (&pattern.rule, pattern.cells.max_state());
        if u16::from(state) >= allowed(rule) {
            return Err(self.error(
                cells,
                format!("a cell has the value {state}, which is no state of {rule}"),
            ));
        }
        Ok(record)
    }
}
