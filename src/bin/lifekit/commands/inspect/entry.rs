//! What is known of one pattern, and what the ways to print it have in common.

use lifekit::report::{Findings, Recipe, SignalReport};
use lifekit::signals::Signals;
use lifekit::source::Item;
use lifekit::{EngineOptions, FalseClaim, Identity, Names, Synthesis};

use crate::output::Output;

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Text,
    Json,
    Csv,
}

pub struct Entry<'a> {
    pub item: &'a Item,
    pub identity: Option<&'a Identity>,
    pub synthesis: Option<Synthesis>,
    pub signals: Option<Signals>,
    /// `None` unless it makes claims and they were checked.
    pub false_claims: Option<Vec<FalseClaim>>,
    pub names: &'a Names<'a>,
    pub engine: &'a EngineOptions,
}

impl Entry<'_> {
    pub fn known_as(&self) -> Option<&str> {
        self.names.of_identity(self.identity?)
    }

    pub fn recipe(&self) -> Option<Recipe> {
        self.synthesis.as_ref().map(Recipe::new)
    }

    pub fn signal_report(&self) -> Option<SignalReport<'_>> {
        self.signals.as_ref().map(SignalReport::new)
    }

    /// What its synthesis makes, if that was asked.
    pub fn sentence(&self) -> Option<String> {
        Some(super::synthesis::sentence(self.synthesis.as_ref()?, self.identity?, self.names))
    }

    pub fn findings(&self) -> Option<Findings<'_>> {
        Some(Findings::new(self.identity?, self.names, self.false_claims.as_deref()))
    }
}

/// A way to print entries.
pub trait Report {
    fn add(&mut self, out: &mut Output, entry: &Entry) -> anyhow::Result<()>;

    fn finish(&mut self, _out: &mut Output, _names: &Names) -> anyhow::Result<()> {
        Ok(())
    }
}
