//! Golly's rule files. A file has sections, each of which starts with a line like `@TABLE`.
//!
//! ```text
//! @RULE Drift                 its name, and then any text
//! @TABLE                      or @TREE
//! n_states: 2
//! neighborhood: oneDimensional
//! symmetries: none
//! 0,1,0, 1                    the cell, its neighbours, and its next state
//! @COLORS
//! 1  255 128 0
//! @NAMES
//! 1  drifter
//! ```

mod appearance;
mod lines;
mod table;
mod tree;

use std::cell::RefCell;
use std::sync::Arc;

pub(super) use appearance::Appearance;
use lines::{Fault, Section, sections};

use super::definition::Definition;

/// The longest text of a rule file.
pub(crate) const MOST_BYTES: u64 = 32 << 20;

/// What a rule file says.
pub(super) struct RuleFile {
    /// `None` if it has neither a table nor a tree.
    pub definition: Option<Result<Arc<Definition>, Fault>>,
    pub appearance: Arc<Appearance>,
}

impl RuleFile {
    /// Parses through a small cache, as the patterns of a collection mostly share their rules.
    pub(super) fn parse(text: &str) -> Arc<RuleFile> {
        type Recent = Vec<(String, Arc<RuleFile>)>;
        thread_local!(static RECENT: RefCell<Recent> = const { RefCell::new(Vec::new()) });
        RECENT.with_borrow_mut(|recent| {
            if let Some((_, file)) = recent.iter().find(|(known, _)| known == text) {
                return Arc::clone(file);
            }
            recent.truncate(7);
            recent.insert(0, (text.to_owned(), Arc::new(RuleFile::of_sections(&sections(text)))));
            Arc::clone(&recent[0].1)
        })
    }

    fn of_sections(sections: &[Section]) -> RuleFile {
        // A line of the description may start with `@TABLE` too, so a bare heading comes first.
        let defining = sections.iter().filter(|it| matches!(it.name.as_str(), "TABLE" | "TREE"));
        let definition = defining
            .min_by_key(|section| section.heading.words().nth(1).is_some())
            .map(|it| if it.name == "TREE" { tree::parse(it) } else { table::parse(it) });
        RuleFile {
            definition: definition.map(|definition| definition.map(Arc::new)),
            appearance: Appearance::parse(sections).into(),
        }
    }
}

/// The rules of a text that have this name.
pub(super) fn rules_named<'a>(name: &str, text: &'a str) -> impl Iterator<Item = &'a str> {
    rules_in(text).filter(move |(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, rule)| rule)
}

/// Each rule of a text that may hold several, with its name.
pub(super) fn rules_in(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let starts = text.match_indices("@RULE").map(|(at, _)| at);
    let starts_line = |&at: &usize| {
        let before = text[..at].trim_end_matches([' ', '\t']);
        before.is_empty() || before.ends_with(['\n', '\r'])
    };
    let starts: Vec<usize> = starts.filter(starts_line).chain([text.len()]).collect();
    (1..starts.len()).map(move |index| {
        let rule = &text[starts[index - 1]..starts[index]];
        (rule["@RULE".len()..].split_whitespace().next().unwrap_or_default(), rule)
    })
}
