//! One table of a library as a pattern.

use toml::Spanned;
use toml::de::DeString;

use super::document::{Document, Value};
use super::key::Key;
use crate::error::{Error, Result, Warning};
use crate::format::text::Lines;
use crate::format::{ReadOptions, Record, notes, plaintext, rle};
use crate::pattern::{Claims, Pattern};
use crate::rule::Rule;

pub(super) fn read(
    document: &Document,
    name: &Spanned<DeString>,
    table: &Value,
    options: &ReadOptions,
) -> Result<Record> {
    let (span, name) = (name.span(), name.get_ref());
    let Some(table) = table.get_ref().as_table() else {
        let reason = "each top-level key of a library names a pattern";
        return Err(document.error(span, format!("expected a table like [\"{name}\"]: {reason}")));
    };
    let get = |key: Key| table.get(key.name());
    let string = |key| get(key).map(|value| document.string(value).map(str::to_owned)).transpose();
    let strings = |key| get(key).map_or(Ok(Vec::new()), |value| document.strings(value));
    let number = |key| get(key).map(|value| document.whole_number(value)).transpose();

    let rule = string(Key::Rule)?.as_deref().map(Rule::new);
    let inner = ReadOptions { rule: rule.clone().or(options.rule.clone()), ..options.clone() };
    let mut record = match [Key::AliveCells, Key::Cells, Key::Rle].map(get) {
        [Some(places), None, None] => {
            if let Some(position) = get(Key::Position) {
                let message = "`position` goes with `cells` or `rle`; `alive_cells` has its own";
                return Err(document.error(position.span(), message));
            }
            Record::last(Pattern::new(document.cells(places)?), Vec::new())
        }
        [None, Some(picture), None] => {
            embedded(document, picture, |lines| plaintext::read(lines, &inner))?
        }
        [None, None, Some(rle)] => embedded(document, rle, |lines| {
            rle::Stream::untitled().read(lines, &inner)?.ok_or(Error::Empty)
        })?,
        _ => {
            let keys = "`alive_cells`, `cells` and `rle`";
            return Err(document.error(span, format!("\"{name}\" needs exactly one of {keys}")));
        }
    };
    let Record { pattern, warnings, .. } = &mut record;
    // Any other value under these keys is the user's own, and is carried along like an unknown key.
    let figure = |key| {
        get(key)
            .filter(|it| it.get_ref().is_integer())
            .and_then(|it| document.whole_number(it).ok())
    };
    let max_rule = get(Key::MaxRule).and_then(|value| value.get_ref().as_str());
    let rule_file = get(Key::RuleFile).and_then(|value| value.get_ref().as_str());
    let rule_file = rule_file.map(str::trim_start).filter(|text| rle::rule_file::starts(text));
    let is_known = |name| match Key::named(name) {
        Some(Key::RuleFile) => rule_file.is_some(),
        Some(Key::MaxRule) => max_rule.is_some(),
        Some(key @ (Key::SettlesAt | Key::MinPopulation | Key::Mod)) => figure(key).is_some(),
        key => key.is_some(),
    };
    for (key, value) in table.iter().filter(|(key, _)| !is_known(key.get_ref())) {
        warnings.extend(misspelt(key.get_ref()));
        pattern.metadata.extra.push((key.get_ref().to_string(), document.inline(value)));
    }
    if let Some(rule) = rule {
        if get(Key::Rle).is_some() && pattern.rule != rule {
            let message = format!("the rule {rule} is used, not the RLE's {}", pattern.rule);
            warnings.push(Warning::new(message));
        }
        pattern.rule = pattern.rule.file().map_or(rule.clone(), |file| rule.with_file(file));
    }
    if let Some(text) = rule_file {
        pattern.rule = pattern.rule.with_file(text);
    }
    if let Some(position) = get(Key::Position) {
        let (x, y) = document.place(position)?;
        pattern.translate(pattern.frame.unwrap_or_default().shift_to(x, y)?)?;
        pattern.floating = false;
    }
    pattern.generation = number(Key::Generation)?.unwrap_or(pattern.generation);
    let metadata = &mut pattern.metadata;
    metadata.name = Some(name.to_string());
    metadata.author = string(Key::Author)?.or(metadata.author.take());
    let comments = strings(Key::Comments)?;
    metadata.comments.splice(..0, notes::comment_lines(&comments).map(str::to_owned));
    (metadata.aliases, metadata.tags) = (strings(Key::Aliases)?, strings(Key::Tags)?);
    metadata.claims = Claims {
        kind: string(Key::Kind)?,
        period: number(Key::Period)?,
        speed: string(Key::Speed)?,
        apgcode: string(Key::Apgcode)?,
        settles_at: figure(Key::SettlesAt),
        min_population: figure(Key::MinPopulation),
        modulus: figure(Key::Mod),
        max_rule: max_rule.map(str::to_owned),
    };
    // The cells may have been read under the overriding rule, for which nothing was claimed.
    if get(Key::Rule).is_none() && options.rule.as_ref().is_some_and(|rule| !rule.is_life()) {
        metadata.claims = Claims::default();
    }
    Ok(record)
}

/// A warning for a key that is one slip away from a key that would have changed the pattern.
fn misspelt(name: &str) -> Option<Warning> {
    let is_near = |key: &Key| strsim::damerau_levenshtein(&name.to_lowercase(), key.name()) <= 1;
    let meant = [Key::Rule, Key::Position, Key::Generation].into_iter().find(is_near)?;
    Some(Warning::new(format!("the key `{name}` has no effect; did you mean `{meant}`?")))
}

/// Reads the pattern in a string, and points its errors at their place in the library.
fn embedded(
    document: &Document,
    string: &Value,
    read: impl FnOnce(&mut Lines) -> Result<Record>,
) -> Result<Record> {
    let (text, span) = (document.string(string)?, string.span());
    let mut lines = Lines::new(Box::new(text.as_bytes()), u64::MAX);
    let mut record = read(&mut lines).map_err(|error| match error {
        Error::Syntax(error) => {
            let lines_before: usize =
                text.split_inclusive('\n').take(error.line as usize - 1).map(str::len).sum();
            // A string with escapes is not found as it is, and its error points at its start.
            let start = document.text[span.clone()].find(text);
            let at = start.map_or(0, |start| start + lines_before + error.column as usize - 1);
            document.error(span.start + at..span.end, error.message)
        }
        Error::Empty => document.error(span, "there are no cells in this string"),
        other => other,
    })?;
    if !record.is_last {
        record.warnings.push(Warning::new("only the first of the string's patterns is used"));
    }
    record.warnings.iter_mut().for_each(|warning| warning.line = None);
    Ok(record)
}
