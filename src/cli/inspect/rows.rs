//! A row for each pattern, in a table or as CSV; or the card, if there is only one.

use std::io::Write;

use lifekit::Kind;
use serde_json::Value;

use super::{Args, Entry, Report, Style, card, json, title};
use crate::cli::table::{self, Column};
use crate::host::message::safe;
use crate::host::output::Output;

/// A table's widths are taken from this many rows. Later rows are printed as they come.
const ROWS_MEASURED: usize = 500;
const WIDEST_TEXT: usize = 44;
/// A longer path pushes its own row along, and no other.
const WIDEST_COLUMN: usize = 64;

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

const CSV_PLAIN: &str =
    "source,index,format,name,author,rule,generation,population,x,y,width,height";
const CSV_IDENTIFIED: &str = "kind,settles_at,searched,period,dx,dy,speed,mod,heat,min_population,\
    max_population,cycle_width,cycle_height,rotor,stator,volatility,strict_volatility,temperature,\
    apgcode,symmetry,min_rule,max_rule,known_as,final_population,census,emits,growth,verified";

pub struct Rows {
    style: Style,
    is_identified: bool,
    is_collection: bool,
    is_picked: bool,
    /// The catalogue's sources are its names again.
    first_column: usize,
    /// A stream's rows cannot wait to be measured, so its columns have a least width instead.
    is_stream: bool,
    waiting: Vec<Vec<String>>,
    /// Set when the headings have been printed.
    widths: Option<Vec<usize>>,
}

impl Rows {
    pub fn new(args: &Args, style: Style, is_identified: bool) -> Rows {
        Rows {
            style,
            is_identified,
            is_collection: args.is_collection(),
            is_picked: args.reading.pattern.is_some(),
            first_column: args.is_catalogue().into(),
            is_stream: args.sources.iter().any(|source| source == "-"),
            waiting: Vec::new(),
            widths: None,
        }
    }

    fn print_table(&mut self, out: &mut Output) -> anyhow::Result<()> {
        let identified = IDENTIFIED.iter().filter(|_| self.is_identified);
        let (columns, least): (Vec<Column>, Vec<usize>) =
            PLAIN.iter().chain(identified).skip(self.first_column).copied().unzip();
        let is_first = self.widths.is_none();
        let mut fitting = table::widths(&columns, &self.waiting);
        fitting.iter_mut().for_each(|width| *width = WIDEST_COLUMN.min(*width));
        let so_far = if self.is_stream { least } else { fitting.clone() };
        let widths = self.widths.get_or_insert(so_far);
        widths.iter_mut().zip(fitting).for_each(|(width, fitting)| *width = fitting.max(*width));
        let headings = columns.iter().map(|column| column.heading.to_owned()).collect();
        for row in is_first.then_some(headings).into_iter().chain(self.waiting.drain(..)) {
            writeln!(out, "{}", table::line(&columns, widths, &row))?;
        }
        Ok(())
    }

    fn print_csv_headings(&mut self, out: &mut Output) -> std::io::Result<()> {
        match (self.widths.replace(Vec::new()), self.is_identified) {
            (Some(_), _) => Ok(()),
            (None, false) => writeln!(out, "{CSV_PLAIN}"),
            (None, true) => writeln!(out, "{CSV_PLAIN},{CSV_IDENTIFIED}"),
        }
    }
}

impl Report for Rows {
    fn add(&mut self, out: &mut Output, entry: &Entry) -> anyhow::Result<()> {
        if self.style == Style::Csv {
            self.print_csv_headings(out)?;
            return write_csv(out, csv_row(entry));
        }
        if !self.is_collection && (self.is_picked || entry.item.index.is_none()) {
            return Ok(card::write(out, entry)?);
        }
        self.waiting.push(table_row(entry).split_off(self.first_column));
        if self.is_stream || self.widths.is_some() || self.waiting.len() == ROWS_MEASURED {
            self.print_table(out)?;
        }
        Ok(())
    }

    fn finish(&mut self, out: &mut Output) -> anyhow::Result<()> {
        match self.style {
            Style::Csv => Ok(self.print_csv_headings(out)?),
            _ if self.waiting.is_empty() => Ok(()),
            _ => self.print_table(out),
        }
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
        Kind::Unknown => card::outlook(identity),
        Kind::Gun | Kind::Puffer => card::tally(&identity.emits, entry.names).join(", "),
        _ if identity.census.len() > 1 && entry.known_as().is_none()
            || identity.object.is_none() =>
        {
            card::tally(&identity.census, entry.names).join(", ")
        }
        _ => identity.object.iter().map(|object| title(object, entry.names)).collect(),
    };
    let shown = |number: Option<u64>| number.map(|number| number.to_string()).unwrap_or_default();
    row.extend([
        identity.kind.to_string(),
        shown(identity.period),
        identity.speed().map(|speed| speed.to_string()).unwrap_or_default(),
        shown(identity.settles_at),
        clipped(&what),
    ]);
    row
}

fn csv_row(entry: &Entry) -> Vec<String> {
    let (item, pattern) = (entry.item, &entry.item.pattern);
    let bounds = pattern.cells.bounds();
    let mut row = vec![
        csv_text(&item.source),
        item.index.map(|index| index.to_string()).unwrap_or_default(),
        item.format.map_or("soup", |format| format.name()).to_owned(),
        csv_text(pattern.metadata.name.as_deref().unwrap_or_default()),
        csv_text(pattern.metadata.author.as_deref().unwrap_or_default()),
        csv_text(pattern.rule.as_str()),
        pattern.generation.to_string(),
        pattern.cells.population().to_string(),
        bounds.map(|bounds| bounds.x.to_string()).unwrap_or_default(),
        bounds.map(|bounds| bounds.y.to_string()).unwrap_or_default(),
        bounds.unwrap_or_default().width.to_string(),
        bounds.unwrap_or_default().height.to_string(),
    ];
    let Some(identity) = entry.identity else { return row };
    let findings = json::findings(entry);
    let counted = |objects| {
        let codes = json::apgcodes(objects).into_iter().flatten();
        codes.map(|(code, count)| format!("{code}:{count}")).collect::<Vec<_>>().join(" ")
    };
    row.extend(CSV_IDENTIFIED.split(',').map(|key| match (key, findings.get(key)) {
        ("census", _) => counted(&identity.census),
        ("emits", _) => counted(&identity.emits),
        (_, Some(Value::String(text))) => csv_text(text),
        (_, value) => value.map(Value::to_string).unwrap_or_default(),
    }));
    row
}

/// Text that a spreadsheet shows as it is, rather than working it out as a formula.
pub fn csv_text(text: &str) -> String {
    let text = safe(text);
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{text}") } else { text.into_owned() }
}

pub fn write_csv(out: &mut Output, row: Vec<String>) -> anyhow::Result<()> {
    let mut line = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
    line.write_record(row)?;
    Ok(out.write_all(&line.into_inner()?)?)
}
