//! How a search's finds and soups are spoken of.

use lifekit::source::shell_word;
use lifekit::{Names, Rule, SoupSymmetry};

pub struct Labels<'a> {
    pub names: &'a Names<'a>,
    pub rule: Rule,
    pub symmetry: SoupSymmetry,
}

impl Labels<'_> {
    pub fn name(&self, code: &str) -> Option<&str> {
        self.names.of_code(code, &self.rule)
    }

    /// A soup as a source.
    pub fn source(&self, id: &str) -> String {
        format!("hashsoup:{}:{id}", self.symmetry)
    }

    /// The command that shows a soup, ready to paste.
    pub fn command(&self, id: &str) -> String {
        let rule =
            (!self.rule.is_life()).then(|| format!(" --rule {}", shell_word(self.rule.as_str())));
        format!("lifekit view {}{}", shell_word(&self.source(id)), rule.unwrap_or_default())
    }
}
