//! A line of JSON or CSV for each pattern.

use std::io;

use lifekit::Names;
use lifekit::report::{Findings, Recipe, Row, SignalReport, Summary};
use serde::Serialize;

use super::entry::{Entry, Report};
use crate::output::Output;
use crate::output::records::{Both, write_csv, write_json};
use lifekit::Failure;

pub struct JsonLines {
    pub rle: bool,
}

impl Report for JsonLines {
    fn add(&mut self, out: &mut Output, entry: &Entry) -> anyhow::Result<()> {
        let line = Both { first: entry.item.summary(self.rle)?, second: entry.findings() };
        let more = Both { first: entry.recipe(), second: entry.signal_report() };
        Ok(write_json(out, &Both { first: line, second: more })?)
    }
}

/// The line of JSON for a source that failed in a batch.
#[derive(Serialize)]
pub struct Failed<'a> {
    source: &'a str,
    error: String,
}

impl Failed<'_> {
    pub fn new(failure: &Failure) -> Failed<'_> {
        Failed { source: &failure.source, error: format!("{:#}", failure.error) }
    }
}

pub struct CsvLines {
    /// Until they have been printed.
    headings: Option<Row>,
}

impl CsvLines {
    pub fn new(is_identified: bool, is_synthesis: bool, follows_signals: bool) -> CsvLines {
        let findings = is_identified.then(Findings::default);
        let recipe = is_synthesis.then(Recipe::default);
        let row = Row::of(&Summary::default()).and(&findings).and(&recipe);
        CsvLines { headings: Some(row.and(&follows_signals.then(SignalReport::default))) }
    }

    fn print_headings(&mut self, out: &mut Output) -> io::Result<()> {
        self.headings.take().map_or(Ok(()), |row| write_csv(out, row.headings()))
    }
}

impl Report for CsvLines {
    fn add(&mut self, out: &mut Output, entry: &Entry) -> anyhow::Result<()> {
        self.print_headings(out)?;
        let row = Row::of(&entry.item.summary(false)?).and(&entry.findings()).and(&entry.recipe());
        Ok(write_csv(out, row.and(&entry.signal_report()).cells())?)
    }

    fn finish(&mut self, out: &mut Output, _: &Names) -> anyhow::Result<()> {
        Ok(self.print_headings(out)?)
    }
}
