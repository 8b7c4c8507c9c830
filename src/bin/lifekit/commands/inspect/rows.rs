//! A row for each pattern, in a table; or the card, if there is only one.

use std::io::Write;

use lifekit::{Kind, Names};

use super::card;
use super::entry::{Entry, Report};
use crate::output::Output;
use crate::output::table::{self, Column};
use crate::process::words::safe;

/// A table's widths are taken from this many rows. Later rows are printed as they come.
const ROWS_MEASURED: usize = 500;
const WIDEST_TEXT: usize = 44;

const PLAIN: [(Column, usize); 5] = [
    (Column::text("source"), 9),
    (Column::text("name"), 12),
    (Column::text("rule"), 10),
    (Column::number("cells"), 6),
    (Column::text("size"), 9),
];
const IDENTIFIED: [(Column, usize); 5] = [
    (Column::text("kind"), 10),
    (Column::number("period"), 0),
    (Column::text("speed"), 14),
    (Column::number("settles at"), 0),
    (Column::text("what"), 0),
];
const SIGNALS: (Column, usize) = (Column::text("signals"), 0);

/// What the command line says of the table.
pub struct Layout {
    pub is_identified: bool,
    pub follows_signals: bool,
    pub is_collection: bool,
    pub is_picked: bool,
    /// The catalogue's sources are its names again, so it has no column for them.
    pub is_catalogue: bool,
    /// A stream's rows cannot wait to be measured, so its columns have a least width instead.
    pub is_stream: bool,
}

pub struct Rows {
    layout: Layout,
    waiting: Vec<Vec<String>>,
    /// Set when the headings have been printed.
    widths: Option<Vec<usize>>,
}

impl Rows {
    pub fn new(layout: Layout) -> Rows {
        Rows { layout, waiting: Vec::new(), widths: None }
    }

    fn print_table(&mut self, out: &mut Output) -> anyhow::Result<()> {
        let identified = IDENTIFIED.iter().filter(|_| self.layout.is_identified);
        let signals = self.layout.follows_signals.then_some(&SIGNALS);
        let (columns, least): (Vec<Column>, Vec<usize>) = PLAIN
            .iter()
            .chain(identified)
            .chain(signals)
            .skip(self.layout.is_catalogue.into())
            .copied()
            .unzip();
        let is_first = self.widths.is_none();
        let fitting = table::widths(&columns, &self.waiting);
        let so_far = if self.layout.is_stream { least } else { fitting.clone() };
        let widths = self.widths.get_or_insert(so_far);
        widths.iter_mut().zip(fitting).for_each(|(width, fitting)| *width = fitting.max(*width));
        let headings = columns.iter().map(|column| column.heading.to_owned()).collect();
        for row in is_first.then_some(headings).into_iter().chain(self.waiting.drain(..)) {
            writeln!(out, "{}", table::line(&columns, widths, &row))?;
        }
        Ok(())
    }
}

impl Report for Rows {
    fn add(&mut self, out: &mut Output, entry: &Entry) -> anyhow::Result<()> {
        if !self.layout.is_collection && (self.layout.is_picked || entry.item.index.is_none()) {
            return Ok(card::write(out, entry)?);
        }
        let mut row = table_row(entry).split_off(self.layout.is_catalogue.into());
        row.extend(entry.signals.as_ref().map(ToString::to_string));
        self.waiting.push(row);
        if self.layout.is_stream || self.widths.is_some() || self.waiting.len() == ROWS_MEASURED {
            self.print_table(out)?;
        }
        Ok(())
    }

    fn finish(&mut self, out: &mut Output, _: &Names) -> anyhow::Result<()> {
        if self.waiting.is_empty() { Ok(()) } else { self.print_table(out) }
    }
}

fn table_row(entry: &Entry) -> Vec<String> {
    let (item, pattern) = (entry.item, &entry.item.pattern);
    let clipped = |text: &str| table::clipped(safe(text).into_owned(), WIDEST_TEXT);
    let bounds = pattern.cells.bounds().unwrap_or_default();
    // A path is of use only whole. RLE typed in place has no end.
    let source = if item.path.is_some() { item.source.clone() } else { clipped(&item.source) };
    let mut row = vec![
        item.index.map_or(source.clone(), |index| format!("{source} #{index}")),
        clipped(pattern.metadata.name.as_deref().unwrap_or_default()),
        clipped(pattern.rule.as_str()),
        pattern.cells.population().to_string(),
        format!("{}x{}", bounds.width, bounds.height),
    ];
    let Some(identity) = entry.identity else { return row };
    let what = match identity.kind {
        _ if entry.synthesis.is_some() => {
            let is_stuck = entry.synthesis.as_ref().is_some_and(|it| it.obstacle.is_some());
            format!(
                "{}{}",
                if is_stuck { "not rewindable; " } else { "" },
                entry.sentence().unwrap_or_default()
            )
        }
        Kind::Unknown => card::outlook(identity),
        Kind::Gun | Kind::Puffer if entry.known_as().is_some() => {
            entry.known_as().unwrap_or_default().into()
        }
        Kind::Gun | Kind::Puffer => card::tally(&identity.emits, entry.names).join(", "),
        _ if identity.census.len() > 1 && entry.known_as().is_none()
            || identity.object.is_none() =>
        {
            card::tally(&identity.census, entry.names).join(", ")
        }
        _ => identity.object.iter().map(|object| entry.names.title(object)).collect(),
    };
    let shown = |number: Option<u64>| number.map(|number| number.to_string()).unwrap_or_default();
    row.extend([
        identity.kind.to_string(),
        shown(identity.period),
        identity.speed().map(|speed| speed.to_string()).unwrap_or_default(),
        shown(identity.settles_at),
        if entry.synthesis.is_some() { what } else { clipped(&what) },
    ]);
    row
}
