//! `lifekit list`: the patterns that are known by name.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;

use lifekit::{Catalog, Pattern};
use serde::Serialize;

use super::source::{Item, SourceArgs, Sources};
use super::summary::{self, Summary};
use super::table::{self, Column};
use crate::host::output::Output;

const EXAMPLES: &str = "\
Examples:
  lifekit list                          the whole catalogue
  lifekit list gun                      by name, alias, tag, finder or description
  lifekit list --library mine.toml      your own patterns too
  lifekit list oscillator --json";

const COLUMNS: [Column; 6] = [
    Column::text("name"),
    Column::text("family"),
    Column::number("period"),
    Column::number("cells"),
    Column::number("year"),
    Column::text("description"),
];

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// List only the patterns with this in a name, alias, tag, finder or description
    word: Option<String>,
    /// Print a line of JSON for each pattern
    #[arg(long)]
    json: bool,
    /// Put each pattern's RLE into its JSON
    #[arg(long, requires = "json")]
    rle: bool,
    /// List this library or folder too, besides those of LIFEKIT_PATH
    #[arg(long, value_name = "PATH")]
    library: Vec<PathBuf>,
}

#[derive(Serialize)]
struct Entry<'a> {
    #[serde(flatten)]
    summary: Summary<'a>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    aliases: &'a [String],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    tags: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    year: Option<i32>,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let mut items = Sources::new(&SourceArgs::with_libraries(args.library)).known()?;
    for item in &mut items {
        item.pattern.metadata.name = Some(item.name());
    }
    if let Some(word) = &args.word {
        let whole: Catalog = items.iter().map(|item| item.pattern.clone()).collect();
        let mut found = whole.search(word).peekable();
        if found.peek().is_none() {
            whole.find(word)?;
        }
        let mut is_found = whole
            .patterns()
            .iter()
            .map(|pattern| found.next_if(|next| std::ptr::eq(*next, pattern)));
        items.retain(|_| is_found.next().flatten().is_some());
    }
    let mut out = Output::stdout();
    if args.json {
        for item in &items {
            let metadata = &item.pattern.metadata;
            let summary = Summary::new(item, args.rle)?;
            summary::write_line(
                &mut out,
                &Entry {
                    summary,
                    aliases: &metadata.aliases,
                    tags: &metadata.tags,
                    year: metadata.year(),
                },
            )?;
        }
    } else {
        let size = io::stdout().is_terminal().then(crossterm::terminal::size).and_then(Result::ok);
        let width = size.map(|(columns, _)| columns.into()).filter(|&columns| columns > 0);
        table::write(&mut out, &COLUMNS, &items.iter().map(row).collect::<Vec<_>>(), width)?;
    }
    out.finish()?;
    Ok(ExitCode::SUCCESS)
}

fn row(item: &Item) -> Vec<String> {
    let Pattern { metadata, cells, .. } = &item.pattern;
    vec![
        item.name(),
        metadata.tags.first().cloned().unwrap_or_default(),
        metadata.claims.period.map(|period| period.to_string()).unwrap_or_default(),
        cells.population().to_string(),
        metadata.year().map(|year| year.to_string()).unwrap_or_default(),
        metadata.comments.first().cloned().unwrap_or_default(),
    ]
}
