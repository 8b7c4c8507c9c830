//! Rule strings. Each family of them has a file that parses any spelling and gives Golly's.

mod hensel;
pub(super) mod life_like;
pub(super) mod map;
mod range;
mod wolfram;

use super::automaton::lookup::Source;
use super::definition::Definition;
use super::family::Family;
use super::registry;

/// The words that add states to a two-state rule.
const SUFFIXES: [(&str, Family); 3] = [
    ("History", Family::History),
    ("Super", Family::Super),
    ("Investigator", Family::Investigator),
];

/// What `text` defines and its canonical spelling, or why it defines nothing. It has no blanks,
/// and is no bare name.
pub(super) fn parse(text: &str) -> Result<(Definition, String), String> {
    let split =
        |(suffix, family)| Some((strip_suffix_ignoring_case(text, suffix)?, suffix, family));
    let Some((base, suffix, family)) = SUFFIXES.into_iter().find_map(split) else {
        return without_suffix(text, false);
    };
    let named = || match base.to_ascii_lowercase().as_str() {
        "lifeh" => Some("B3/S23H"),
        "lifev" => Some("B3/S23V"),
        _ => registry::spelling_of(base),
    };
    let (base, spelling) = without_suffix(base, true)
        .or_else(|reason| without_suffix(named().ok_or(reason)?, true))?;
    let is_plain = base.family == Family::TwoState && base.least_grid_side.is_none();
    let Some(bits) = base.bits().filter(|bits| is_plain && !bits.alternates()).cloned() else {
        return Err(format!(
            "{suffix} goes only with a two-state B/S rule, and with B0 only if S8"
        ));
    };
    let neighbours = bits.neighbours;
    let definition = match family {
        Family::Super => Definition::of_lookup(Source::Super(bits), neighbours, family),
        Family::Investigator => {
            Definition::of_lookup(Source::Investigator(bits), neighbours, family)
        }
        _ => Definition::of_bits(bits, family),
    };
    let name = if spelling == "B3/S23" { "Life" } else { &spelling };
    Ok((definition, format!("{name}{suffix}")))
}

fn without_suffix(text: &str, has_marks: bool) -> Result<(Definition, String), String> {
    match text.split_at_checked(3) {
        Some((start, table)) if start.eq_ignore_ascii_case("MAP") => map::parse(table, has_marks),
        _ => (wolfram::parse(text).or_else(|| range::parse(text)))
            .unwrap_or_else(|| life_like::parse(text)),
    }
}

fn strip_suffix_ignoring_case<'a>(text: &'a str, suffix: &str) -> Option<&'a str> {
    let (rest, end) = text.split_at_checked(text.len().checked_sub(suffix.len())?)?;
    end.eq_ignore_ascii_case(suffix).then_some(rest)
}
