//! How a search's finds and soups are spoken of.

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
            (!self.rule.is_life()).then(|| format!(" --rule {}", quoted(self.rule.as_str())));
        format!("lifekit view {}{}", quoted(&self.source(id)), rule.unwrap_or_default())
    }
}

/// Text as one word for a shell. A root can be anything, and a census file can be a stranger's.
fn quoted(text: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_+-:/,.".contains(c);
    if text.chars().all(is_plain) {
        text.into()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
