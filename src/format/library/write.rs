//! Writing a library, an entry at a time.

use std::io::{self, Write};

use foldhash::HashMap;
use toml_writer::{ToTomlKey, ToTomlValue, TomlKeyBuilder, TomlStringBuilder};

use super::key::Key;
use crate::error::Result;
use crate::format::{WriteOptions, rle};
use crate::pattern::Pattern;

/// A pattern with more cells is written as `rle`, which other TOML readers load far faster.
const MOST_PAIRS: u128 = 10_000;
const LINE_LENGTH: usize = 90;

/// The names in a library, each with the last number that was tried after it.
#[derive(Debug)]
pub(in crate::format) struct Names(HashMap<String, u64>);

impl Names {
    pub(in crate::format) fn new(taken: &[String]) -> Names {
        Names(taken.iter().map(|name| (name.clone(), 1)).collect())
    }

    /// The name, or the first of `name (2)`, `name (3)` and so on that is free.
    fn claim(&mut self, name: &str) -> String {
        let mut free = name.to_owned();
        while self.0.contains_key(&free) {
            let number =
                self.0.entry(name.to_owned()).and_modify(|number| *number += 1).or_insert(2);
            free = format!("{name} ({number})");
        }
        self.0.insert(free.clone(), 1);
        free
    }
}

pub(super) fn quoted(text: &str) -> String {
    TomlStringBuilder::new(text).as_basic().to_toml_value()
}

/// TOML's integers end at 2^63, so a greater number is a string of digits.
fn whole_number(number: u64) -> String {
    i64::try_from(number).map_or_else(|_| quoted(&number.to_string()), |number| number.to_string())
}

pub(in crate::format) fn write(
    out: &mut dyn Write,
    pattern: &Pattern,
    options: &WriteOptions,
    names: &mut Names,
) -> Result<()> {
    let (metadata, claims) = (&pattern.metadata, &pattern.metadata.claims);
    options.rows(pattern)?;
    if !names.0.is_empty() {
        writeln!(out)?;
    }
    for remark in &metadata.remarks {
        // Without a blank, one could pass for another format's signature, as `#Life 1.05` would.
        let blank = if remark[1..].starts_with(char::is_alphabetic) { " " } else { "" };
        writeln!(out, "#{blank}{}", &remark[1..])?;
    }
    let name = names.claim(metadata.name.as_deref().unwrap_or("Untitled"));
    writeln!(out, "[{}]", TomlKeyBuilder::new(&name).as_basic().to_toml_key())?;
    let fields = [
        (Key::Author, metadata.author.as_deref().map(quoted)),
        (Key::Comments, list(&metadata.comments)),
        (Key::Aliases, list(&metadata.aliases)),
        (Key::Tags, list(&metadata.tags)),
        (Key::Rule, (!pattern.rule.is_implied()).then(|| quoted(pattern.rule.as_str()))),
        (Key::Generation, (pattern.generation != 0).then(|| whole_number(pattern.generation))),
        (Key::Kind, claims.kind.as_deref().map(quoted)),
        (Key::Period, claims.period.map(whole_number)),
        (Key::Speed, claims.speed.as_deref().map(quoted)),
        (Key::Apgcode, claims.apgcode.as_deref().map(quoted)),
        (Key::SettlesAt, claims.settles_at.map(whole_number)),
        (Key::MinPopulation, claims.min_population.map(whole_number)),
        (Key::Mod, claims.modulus.map(whole_number)),
        (Key::MaxRule, claims.max_rule.as_deref().map(quoted)),
    ];
    for (key, value) in fields {
        value.iter().try_for_each(|value| writeln!(out, "{key} = {value}"))?;
    }
    let rule_file = pattern.rule.file();
    if let Some(text) = rule_file {
        let builder = TomlStringBuilder::new(text);
        let value = builder.as_ml_literal().unwrap_or_else(|| builder.as_ml_basic());
        writeln!(out, "{} = {}", Key::RuleFile, value.to_toml_value())?;
    }
    let is_free = |key: &str| rule_file.is_none() || key != Key::RuleFile.name();
    for (key, value) in metadata.extra.iter().filter(|(key, _)| is_free(key)) {
        writeln!(out, "{} = {value}", TomlKeyBuilder::new(key).as_default().to_toml_key())?;
    }
    let framed = options.area(pattern) != pattern.cells.bounds().unwrap_or_default();
    if framed || pattern.cells.max_state() > 1 || pattern.cells.population() > MOST_PAIRS {
        write_rle(out, pattern, options, framed)
    } else {
        Ok(write_pairs(
            out,
            options.rows(pattern)?.cells().map(|(x, y, _)| format!("[{y}, {x}]")).collect(),
        )?)
    }
}

fn list(texts: &[String]) -> Option<String> {
    let items: Vec<String> = texts.iter().map(|text| quoted(text)).collect();
    match items.join(", ") {
        _ if items.is_empty() => None,
        line if items.len() == 1 || line.len() <= LINE_LENGTH - 20 => Some(format!("[{line}]")),
        _ => Some(format!("[\n    {},\n]", items.join(",\n    "))),
    }
}

fn write_pairs(out: &mut dyn Write, pairs: Vec<String>) -> io::Result<()> {
    const PAIRS_A_LINE: usize = 8;
    if pairs.len() <= PAIRS_A_LINE {
        return writeln!(out, "{} = [{}]", Key::AliveCells, pairs.join(", "));
    }
    writeln!(out, "{} = [", Key::AliveCells)?;
    pairs.chunks(PAIRS_A_LINE).try_for_each(|line| writeln!(out, "    {},", line.join(", ")))?;
    writeln!(out, "]")
}

fn write_rle(
    out: &mut dyn Write,
    pattern: &Pattern,
    options: &WriteOptions,
    framed: bool,
) -> Result<()> {
    let area = options.area(pattern);
    if (area.x, area.y) != (0, 0) || pattern.rule.grid().is_some() {
        writeln!(out, "{} = [{}, {}]", Key::Position, area.y, area.x)?;
    }
    writeln!(out, "{} = '''", Key::Rle)?;
    if framed {
        writeln!(out, "x = {}, y = {}", area.width, area.height)?;
    }
    rle::write_cells(out, pattern, options)?;
    Ok(writeln!(out, "'''")?)
}
