//! The patterns in one JSON value, and what the keys of each say.

use serde::Deserialize;

use super::cells::holds_cells;
use super::value::{Document, Object, Value, field};
use crate::error::{Result, Warning};
use crate::format::census;
use crate::format::notes::comment_lines;
use crate::format::record::Record;
use crate::pattern::Pattern;
use crate::rule::Rule;

const COMMENT_KEYS: [&str; 3] = ["description", "comment", "comments"];

/// How many objects down a pattern is looked for.
const MOST_DEPTH: usize = 3;

/// Each error has to search the text for its line, so their number is bounded.
const MOST_ERRORS: usize = 100;

#[derive(Default)]
struct Found {
    records: Vec<Result<Record>>,
    errors: usize,
}

/// What the keys of an object say of the patterns in it.
#[derive(Clone, Default)]
struct Outer {
    name: Option<String>,
    author: Option<String>,
    comments: Vec<String>,
    rule: Option<Rule>,
    generation: Option<u64>,
}

type Entries<'k, 'a> = Vec<(&'k str, Value<'a>)>;

/// An object's values that hold patterns further down, and those that could be its own cells. Each
/// list is in the order of the text. A key `cells` settles which is meant.
fn contents<'k, 'a>(object: &'k Object<'a>, depth: usize) -> (Entries<'k, 'a>, Entries<'k, 'a>) {
    if let Some(cells) =
        field(object, &["cells"]).filter(|cells| cells.get().starts_with(['[', '"']))
    {
        return (Vec::new(), vec![("cells", cells)]);
    }
    let is_text = |key: &str| {
        let mut keys = COMMENT_KEYS.iter().chain(&["name", "author", "rule_file"]);
        keys.any(|known| key.eq_ignore_ascii_case(known))
    };
    let all = object.iter().map(|(key, &value)| (key.as_str(), value));
    let mut all: Entries = all.filter(|&(key, _)| !is_text(key)).collect();
    all.sort_by_key(|(_, value)| value.get().as_ptr());
    let is_deeper = |value| {
        depth > 0 && (has_patterns(value, depth - 1) || is_list_of_patterns(value, depth - 1))
    };
    let (mut deeper, mut cells): (Entries, Entries) =
        all.into_iter().partition(|&(_, it)| is_deeper(it));
    cells.retain(|&(_, value)| holds_cells(value));
    // Beside an object's own cells, an object in it is taken as its settings.
    deeper.retain(|(_, value)| cells.is_empty() || value.get().starts_with('['));
    (deeper, cells)
}

/// Whether a value is an object with cells, or with patterns further down.
fn has_patterns(value: Value, depth: usize) -> bool {
    value.get().starts_with('{')
        && serde_json::from_str(value.get()).is_ok_and(|object: Object| {
            let (deeper, cells) = contents(&object, depth);
            !deeper.is_empty() || !cells.is_empty()
        })
}

/// Whether a value is a list of such objects, rather than of points.
fn is_list_of_patterns(value: Value, depth: usize) -> bool {
    let mut items =
        serde_json::Deserializer::from_str(value.get().strip_prefix('[').unwrap_or_default());
    Value::deserialize(&mut items).is_ok_and(|first| has_patterns(first, depth))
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
        if whole.get().starts_with('{')
            && let Ok(census) = serde_json::from_str::<census::Objects>(self.text)
        {
            return census.records(self.options);
        }
        let outer = Outer { rule: self.notes.rule.clone(), ..Outer::default() };
        if !whole.get().starts_with('{') && !is_list_of_patterns(whole, MOST_DEPTH) {
            let key = self.notes.metadata.name.as_deref().unwrap_or_default();
            return Ok(vec![self.record(key, whole, None, outer.rule)]);
        }
        let mut found = Found::default();
        self.gather(whole, &outer, MOST_DEPTH, &mut found);
        Ok(found.records)
    }

    /// As [`Document::patterns_in`]. An error takes the place of its pattern.
    fn gather(&self, whole: Value<'a>, outer: &Outer, depth: usize, found: &mut Found) {
        if found.errors < MOST_ERRORS
            && let Err(error) = self.patterns_in(whole, outer, depth, found)
        {
            found.errors += 1;
            let rest = (found.errors == MOST_ERRORS)
                .then(|| self.error(whole, "there are too many errors, so the rest was not read"));
            found.records.extend([error].into_iter().chain(rest).map(Err));
        }
    }

    /// The patterns in a list of objects, or in one object, or up to `depth` objects further down.
    fn patterns_in(
        &self,
        whole: Value<'a>,
        outer: &Outer,
        depth: usize,
        found: &mut Found,
    ) -> Result<()> {
        if whole.get().starts_with('[') && is_list_of_patterns(whole, depth) {
            for item in self.parse::<Vec<Value>>(whole, "a list of patterns")? {
                self.gather(item, outer, depth, found);
            }
            return Ok(());
        }
        let object: Object<'a> = self.parse(whole, "an object with an array of cells")?;
        let (deeper, cells) = contents(&object, depth);
        let mut own = self.notes_in(&object, outer, &deeper)?;
        match (&deeper[..], &cells[..]) {
            ([], []) => Err(self.error(whole, "this object has no array of cells")),
            ([], [(key, cells)]) => {
                let record = self.pattern(&object, key, cells, own)?;
                found.records.push(Ok(Record { is_excerpt: depth < MOST_DEPTH, ..record }));
                Ok(())
            }
            ([(one, _), ..], [(other, _), ..]) | (_, [(one, _), (other, _), ..]) => {
                let message =
                    format!("{one:?} and {other:?} could both be the cells; name one \"cells\"");
                Err(self.error(whole, message))
            }
            ([(_, only)], []) if only.get().starts_with('{') => {
                self.patterns_in(only, &own, depth - 1, found)
            }
            (several, []) => {
                // The name and the comments are those of the collection.
                (own.name, own.comments) = (None, Vec::new());
                for &(key, value) in several {
                    let name = value.get().starts_with('{').then(|| key.to_owned());
                    self.gather(value, &Outer { name, ..own.clone() }, depth - 1, found);
                }
                Ok(())
            }
        }
    }

    /// What an object's keys say, and where they are silent, what those around it said.
    fn notes_in(&self, object: &Object<'a>, outer: &Outer, deeper: &Entries) -> Result<Outer> {
        // The keys of a pattern further down are its own.
        let mut object = object.clone();
        for (key, _) in deeper {
            object.remove(*key);
        }
        let get = |key: &str| field(&object, &[key]);
        let text = |key| get(key).map(|value| self.parse::<String>(value, "a string")).transpose();
        let mut rule = self.rule_in(&object)?.or(outer.rule.clone());
        if let Some(file) = text("rule_file")? {
            rule = Some(rule.unwrap_or_default().with_file(file));
        }
        let mut comments = outer.comments.clone();
        for value in COMMENT_KEYS.into_iter().filter_map(get) {
            let one = serde_json::from_str(value.get()).map(|comment: String| vec![comment]);
            let texts: Vec<String> =
                one.or_else(|_| serde_json::from_str(value.get())).unwrap_or_default();
            comments.extend(comment_lines(&texts).map(str::to_owned));
        }
        let generation = get("generation").map(|it| self.parse(it, "a generation below 2^64"));
        Ok(Outer {
            name: text("name")?.or(outer.name.clone()),
            author: text("author")?.or(outer.author.clone()),
            generation: generation.transpose()?.or(outer.generation),
            rule,
            comments,
        })
    }

    fn pattern(
        &self,
        object: &Object<'a>,
        key: &str,
        cells: Value<'a>,
        notes: Outer,
    ) -> Result<Record> {
        let states = field(object, &["states"]).filter(|states| states.get().starts_with('['));
        // The header of an RLE says more of its pattern than the objects around it do.
        let has_header = cells.get().to_ascii_lowercase().contains("rule");
        let rule = if has_header && self.rule_in(object)?.is_none() { None } else { notes.rule };
        let mut record = self.record(key, cells, states, rule)?;
        let Pattern { metadata, generation, .. } = &mut record.pattern;
        metadata.name = notes.name.or(metadata.name.take());
        metadata.author = notes.author.or(metadata.author.take());
        metadata.comments.extend(notes.comments);
        *generation = notes.generation.unwrap_or(*generation);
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
        if let Some(rule) = rule.as_ref().filter(|&it| {
            *it != pattern.rule && !pattern.rule.is_life() && self.options.rule.is_none()
        }) {
            record.warnings.push(Warning::new(format!(
                "the rule {rule} is used, not the RLE's {}",
                pattern.rule
            )));
        }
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
