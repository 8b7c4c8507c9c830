//! `--total`: the sum of many censuses.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::Write;

use lifekit::Kind;

use super::card::counted;
use super::json::Fields;
use super::rows::{csv_text, write_csv};
use super::{Entry, Report, Style, title};
use crate::cli::summary;
use crate::cli::table::{self, Column};
use crate::host::output::Output;
use crate::host::quantity::grouped;

const COLUMNS: [Column; 4] = [
    Column::number("count"),
    Column::text("name"),
    Column::text("apgcode"),
    Column::text("first in"),
];

struct Sum {
    count: u64,
    name: Option<String>,
    first_in: String,
}

pub struct Total {
    style: Style,
    patterns: u64,
    /// The patterns that neither died out nor gave a census.
    uncounted: u64,
    /// By apgcode. Objects that have none go by their description.
    sums: BTreeMap<String, Sum>,
}

impl Total {
    pub fn new(style: Style) -> Total {
        Total { style, patterns: 0, uncounted: 0, sums: BTreeMap::new() }
    }
}

impl Report for Total {
    fn add(&mut self, _: &mut Output, entry: &Entry) -> anyhow::Result<()> {
        let Some(identity) = entry.identity else { return Ok(()) };
        self.patterns += 1;
        self.uncounted += u64::from(identity.census.is_empty() && identity.kind != Kind::Empty);
        for (object, count) in &identity.census {
            let key = object.apgcode.clone().unwrap_or_else(|| title(object, entry.names));
            let first = || Sum {
                count: 0,
                name: entry.names.of(object).map(str::to_owned),
                first_in: entry.item.label(),
            };
            self.sums.entry(key).or_insert_with(first).count += count;
        }
        Ok(())
    }

    fn finish(&mut self, out: &mut Output) -> anyhow::Result<()> {
        let mut sums: Vec<(&String, &Sum)> = self.sums.iter().collect();
        sums.sort_by_key(|(_, sum)| Reverse(sum.count));
        let row = |count: String, (key, sum): &(&String, &Sum)| {
            vec![count, sum.name.clone().unwrap_or_default(), key.to_string(), sum.first_in.clone()]
        };
        match self.style {
            Style::Json => {
                let census = sums
                    .iter()
                    .fold(Fields::default(), |census, (key, sum)| census.with(key, sum.count));
                let total = Fields::default()
                    .with("patterns", self.patterns)
                    .with("uncounted", self.uncounted)
                    .with_object("census", Some(census));
                summary::write_line(out, &total)?;
            }
            Style::Csv => {
                writeln!(out, "count,name,apgcode,first_in")?;
                for row in sums.iter().map(|sum| row(sum.1.count.to_string(), sum)) {
                    write_csv(out, row.iter().map(|text| csv_text(text)).collect())?;
                }
            }
            Style::Text => {
                let objects = sums.iter().map(|(_, sum)| u128::from(sum.count)).sum();
                let patterns = counted(self.patterns.into(), "pattern");
                write!(out, "{} from {patterns}", counted(objects, "object"))?;
                match self.uncounted {
                    0 => writeln!(out, "\n")?,
                    count => writeln!(out, ", of which {} gave no census\n", grouped(count))?,
                }
                let rows: Vec<_> = sums.iter().map(|sum| row(grouped(sum.1.count), sum)).collect();
                table::write(out, &COLUMNS, &rows, None)?;
            }
        }
        Ok(())
    }
}
