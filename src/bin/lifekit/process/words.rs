//! Text as people are shown it: safe for a terminal, with numbers and findings in words.

use std::borrow::Cow;
use std::fmt::Display;

use lifekit::{Cutoff, Identity, Kind};

/// Whether a terminal would obey a character rather than show it.
pub fn is_unsafe(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}')
}

/// Text from a file, on one line and with nothing in it that a terminal would obey.
pub fn safe(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let shown = |c: char| match c {
        '\t' | '\n' | '\r' => ' ',
        c if is_unsafe(c) => char::REPLACEMENT_CHARACTER,
        c => c,
    };
    text.chars().map(shown).collect()
}

/// A whole number with commas between its thousands.
pub fn grouped(number: impl Display) -> String {
    let mut text = number.to_string();
    let sign = usize::from(text.starts_with('-'));
    for at in (sign + 1..text.len().saturating_sub(2)).rev().step_by(3) {
        text.insert(at, ',');
    }
    text
}

/// A number and its noun, as `1 cell` or `1,024 cells`.
pub fn counted(count: u128, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// The findings in brackets, with the way forward if there are none.
pub fn findings(identity: &Identity) -> String {
    match identity.kind {
        _ if identity.cutoff == Some(Cutoff::Memory) => {
            format!("({identity}; --max-memory looks further)")
        }
        Kind::Unknown => format!("({identity}; --max-generations looks further)"),
        _ => format!("({identity})"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thousands_are_grouped() {
        assert_eq!(
            [0, 999, 1000, -123_456, 1_234_567].map(grouped),
            ["0", "999", "1,000", "-123,456", "1,234,567"]
        );
    }
}
