//! The rules that are built in, by their names.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::family::Family;

static SPELLINGS: LazyLock<HashMap<String, &str>> =
    LazyLock::new(|| entries().map(|(name, spelling)| (key_of(name), spelling)).collect());

/// Each name with its rule string.
fn entries() -> impl Iterator<Item = (&'static str, &'static str)> {
    let rules = include_str!("builtin/names.txt").lines().filter_map(|line| line.split_once(" = "));
    rules.flat_map(|(spelling, names)| names.split(", ").map(move |name| (name, spelling)))
}

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    entries().map(|(name, _)| name).chain(["WireWorld"])
}

/// The built-in name that is a slip or two away from this one.
pub(super) fn nearest(name: &str) -> Option<&'static str> {
    let wanted = Some(key_of(name)).filter(|key| (4..64).contains(&key.len()))?;
    let slips = |known: &&str| strsim::damerau_levenshtein(&key_of(known), &wanted);
    names().min_by_key(slips).filter(|known| slips(known) <= wanted.len() / 4)
}

fn key_of(name: &str) -> String {
    let name = name.replace(' ', "").to_lowercase();
    // One mark between two words is ignored. Any other is part of the name, as in `Conway--`.
    let words: Vec<&str> = name.split(['-', '_', '\'', '’', '&']).collect();
    let is_plain = !words.contains(&"") && !name.contains('+');
    if is_plain { words.concat() } else { name }
}

/// The rule string that a name stands for.
pub(super) fn spelling_of(name: &str) -> Option<&'static str> {
    SPELLINGS.get(&key_of(name)).copied()
}

/// Whether Golly has a rule file of just this name for a rule that is built in here. The name is
/// then the rule's spelling, as it is in Golly.
pub(super) fn is_a_spelling(name: &str) -> bool {
    ["BriansBrain", "Caterpillars", "StarWars"].contains(&name)
}

/// The proper name and the text of a rule file that is built in.
pub(super) fn file_of(name: &str) -> Option<(&'static str, &'static str)> {
    (key_of(name) == "wireworld").then_some(("WireWorld", include_str!("builtin/WireWorld.rule")))
}

/// A rule file with the names and colours of a family's states.
pub(super) fn appearance_of(family: Family) -> Option<&'static str> {
    match family {
        Family::History => Some(include_str!("builtin/History.rule")),
        Family::Super => Some(include_str!("builtin/Super.rule")),
        Family::Investigator => Some(include_str!("builtin/Investigator.rule")),
        _ => None,
    }
}

/// Why a rule that Golly knows is out of lifekit's reach.
pub(super) fn refusal_of(name: &str) -> Option<&'static str> {
    let name = name.to_ascii_lowercase();
    if ["jvn29", "nobili32", "hutton32"].contains(&name.as_str()) {
        Some("von Neumann's constructor rules JvN29, Nobili32 and Hutton32 are not supported")
    } else if name.starts_with("3d") && name.contains('/') {
        Some("rules in three dimensions are not supported")
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pattern::Pattern;

    #[test]
    fn every_name_in_a_header_gives_its_own_rule_in_the_canonical_spelling() {
        for (name, spelling) in entries() {
            let pattern: Pattern = format!("x = 3, y = 1, rule = {name}\n3o!").parse().unwrap();
            assert_eq!(
                (pattern.rule.as_str(), pattern.cells.population()),
                (if is_a_spelling(name) { name } else { spelling }, 3),
                "{name}"
            );
            assert!(pattern.rule.check_runnable().is_ok(), "{name}");
        }
    }
}
