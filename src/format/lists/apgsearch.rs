//! The log of a haul by apgsearch: `@` fields, a table of counts, and a table of sample soups.
//!
//! ```
//! let log = "@ROOT k_abc\n@RULE b36s23\n\n@CENSUS TABLE\nxp2_7 41\n\n@SAMPLE_SOUPIDS\nxp2_7 2 5\n";
//! assert_eq!(log.parse::<lifekit::Pattern>()?.rule.as_str(), "B36/S23");
//! # Ok::<(), lifekit::Error>(())
//! ```

use std::collections::BTreeMap;

use super::number;
use crate::error::{Error, Result};
use crate::format::census::Objects;
use crate::format::text::Lines;
use crate::format::{ReadOptions, Record, apgcode};

/// Whether a line is one that only such a log has.
pub(in crate::format) fn is_field(line: &str) -> bool {
    let Some(field) = line.strip_prefix('@') else { return false };
    let key = field.split_whitespace().next().unwrap_or_default();
    let keys = ["VERSION", "MD5", "ROOT", "SYMMETRY", "NUM_SOUPS", "CENSUS", "SAMPLE_SOUPIDS"];
    keys.iter().any(|known| key.eq_ignore_ascii_case(known))
}

#[derive(PartialEq)]
enum Table {
    None,
    Census,
    Samples,
}

/// Each object once, also if the logs of several hauls were joined.
pub(in crate::format) fn read(
    lines: &mut Lines,
    options: &ReadOptions,
) -> Result<Vec<Result<Record>>> {
    let (mut rule, mut root, mut symmetry) = (String::new(), String::new(), "C1".to_owned());
    let (mut table, mut by_rule) = (Table::None, BTreeMap::<String, Objects>::new());
    let mut faults = Vec::new();
    while let Some(line) = lines.next()? {
        let mut words = line.content().split([' ', '\t', ',', ';']).filter(|it| !it.is_empty());
        let Some(first) = words.next() else { continue };
        if let Some(key) = first.strip_prefix('@') {
            let value = words.next().unwrap_or_default().to_owned();
            table = Table::None;
            match key.to_ascii_uppercase().as_str() {
                "RULE" => rule = value,
                "ROOT" => root = value,
                "SYMMETRY" => symmetry = value,
                "CENSUS" => table = Table::Census,
                "SAMPLE_SOUPIDS" => table = Table::Samples,
                _ => {}
            }
            continue;
        }
        let second = words.next().unwrap_or(&first[first.len()..]);
        // The next log opens with a token, which is one word.
        let is_token = second.is_empty() && (table == Table::Samples || !apgcode::resembles(first));
        if table == Table::None || is_token {
            continue;
        }
        let objects = by_rule.entry(rule.clone()).or_insert_with(|| Objects::new(&rule, &symmetry));
        if table == Table::Samples {
            if objects.symmetry == symmetry {
                objects
                    .samples
                    .entry(first.into())
                    .or_insert_with(|| vec![format!("{root}{second}")]);
            }
            continue;
        }
        match number::<u64>(line, second, "how often the object was found") {
            Ok(count) => {
                let sum = objects.census.entry(first.into()).or_default();
                *sum = sum.saturating_add(count);
            }
            Err(fault) => faults.push(Err(fault)),
        }
    }
    by_rule.retain(|_, objects| !objects.census.is_empty());
    if by_rule.is_empty() && faults.is_empty() {
        return Err(Error::Invalid(
            "this log of apgsearch has no objects under @CENSUS TABLE".into(),
        ));
    }
    let mut records = faults;
    for objects in by_rule.values() {
        records.extend(objects.records(options)?);
    }
    for Record { pattern, .. } in records.iter_mut().flatten() {
        pattern.metadata.claims.apgcode = pattern.metadata.name.clone();
    }
    Ok(records)
}
