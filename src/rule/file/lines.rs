//! The sections and lines of a rule file.

use std::ops::RangeInclusive;

/// What is wrong in a rule file, and on which line, counted from 1.
#[derive(Clone, Debug)]
pub(in crate::rule) struct Fault {
    pub line: usize,
    pub message: String,
}

/// A line without its comment and the blanks around it.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
}

impl<'a> Line<'a> {
    pub(super) fn fault(self, message: impl Into<String>) -> Fault {
        Fault { line: self.number, message: message.into() }
    }

    /// The fault of a word that is not what is `expected`.
    pub(super) fn unexpected(self, word: &str, expected: &str) -> Fault {
        let word: String = word.chars().take(40).collect();
        self.fault(format!("expected {expected}, but found `{word}`"))
    }

    pub(super) fn words(self) -> impl Iterator<Item = &'a str> {
        let is_separator = |c: char| c.is_whitespace() || ",;{}=".contains(c);
        self.text.split(is_separator).filter(|word| !unbracketed(word).is_empty())
    }

    /// The value, if the line is this setting and a `:` or `=`.
    pub(super) fn setting(self, name: &str) -> Option<&'a str> {
        let (_, rest) = (self.text.split_at_checked(name.len()))
            .filter(|(start, _)| start.eq_ignore_ascii_case(name))?;
        Some(rest.trim_start().strip_prefix([':', '='])?.trim_start())
    }

    pub(super) fn number_in(
        self,
        word: &str,
        allowed: RangeInclusive<usize>,
        what: &str,
    ) -> Result<usize, Fault> {
        leading_number(word).filter(|number| allowed.contains(number)).ok_or_else(|| {
            self.unexpected(word, &format!("{what} from {} to {}", allowed.start(), allowed.end()))
        })
    }
}

/// A word without the brackets that were typed in the place of `{` and `}`.
pub(super) fn unbracketed(word: &str) -> &str {
    word.trim_matches(['(', ')', '[', ']', '<', '>'])
}

/// The number that a text starts with. Golly ignores what follows it, so files have all kinds of
/// things there. Only a second number, as in `1-5` or `1.2`, leaves the meaning open.
pub(super) fn leading_number(text: &str) -> Option<usize> {
    let text = text.strip_prefix('+').unwrap_or(text);
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let after_marks = rest.trim_start_matches(['-', '.', '–']);
    let has_second = after_marks.starts_with(|c: char| c.is_ascii_digit());
    text[..text.len() - rest.len()].parse().ok().filter(|_| !has_second)
}

pub(super) struct Section<'a> {
    /// In capitals, and without the `@`.
    pub name: String,
    pub heading: Line<'a>,
    /// Those that are not blank.
    pub lines: Vec<Line<'a>>,
}

/// The sections of a text. The old `.table` and `.tree` files have none: they are one.
pub(super) fn sections(text: &str) -> Vec<Section<'_>> {
    let lines = text.split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r'));
    let first = Line { number: 1, text: "" };
    let mut sections = vec![Section { name: String::new(), heading: first, lines: Vec::new() }];
    for (number, text) in (1..).zip(lines) {
        let line = Line { number, text: text.split('#').next().unwrap_or_default().trim() };
        if let Some(name) = line.words().next().and_then(|word| word.strip_prefix('@')) {
            sections.push(Section { name: name.to_uppercase(), heading: line, lines: Vec::new() });
        } else if let Some(section) = sections.last_mut().filter(|_| !line.text.is_empty()) {
            section.lines.push(line);
        }
    }
    if let [only] = &mut sections[..] {
        let is_tree = only.lines.iter().any(|line| line.setting("num_states").is_some());
        only.name = if is_tree { "TREE" } else { "TABLE" }.into();
    }
    sections
}
