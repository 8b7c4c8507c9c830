//! `lifekit list`: the patterns that are known by name.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use lifekit::report::{Listing, Selection};
use lifekit::source::{Item, Sources};
use lifekit::{Catalog, Format, IdentifyOptions, Names, Pattern, ReadOptions, Reader, identify};

use crate::args::{EXAMPLES_FIRST, SelectionArgs, WhereArgs, for_lookups};
use crate::input;
use crate::output::records::{self, Both};
use crate::output::stdout;
use crate::output::table::{self, Column};

const EXAMPLES: &str = "\
Examples:
  lifekit list                          the whole catalogue
  lifekit list gun                      by name, alias, tag, finder or description
  lifekit list --library mine.toml      your own patterns too
  lifekit list xq4_153                  the name of an apgcode
  lifekit list --where 'period>=30' --where kind=oscillator";

const COLUMNS: [Column; 6] = [
    Column::text("name"),
    Column::text("family"),
    Column::number("period"),
    Column::number("cells"),
    Column::number("year"),
    Column::text("description"),
];

#[derive(clap::Args)]
#[command(help_template = EXAMPLES_FIRST, after_help = EXAMPLES)]
pub struct Args {
    /// List only the patterns with this in a name, alias, tag, finder, year or description, or the
    /// one that has this apgcode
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
    #[command(flatten)]
    conditions: WhereArgs,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let known = Sources::new(for_lookups(Vec::new(), args.library)).known()?;
    let mut items: Vec<Item> = known.into_iter().map(Item::named).collect();
    let (whole, options): (Catalog, _) =
        (items.iter().map(|item| item.pattern.clone()).collect(), IdentifyOptions::default());
    let criteria = SelectionArgs::from(args.conditions).criteria();
    let coded = args.word.as_deref().and_then(of_apgcode);
    let names =
        Names::new(whole.patterns().iter().filter(|_| coded.is_some() || criteria.is_active()));
    if let Some(pattern) = coded {
        let name = names.of_identity(&identify(&pattern, &options)?);
        items = vec![
            items.swap_remove(whole.position(name.context("no known pattern has that apgcode")?)?),
        ];
    } else if let Some(word) = &args.word {
        items = whole.positions_with(word).map(|position| items[position].clone()).collect();
        if items.is_empty() {
            // Its error suggests the names that come close.
            whole.find(word)?;
        }
    }
    let (needs_identity, mut kept) = (criteria.needs_identity(), Vec::new());
    let mut selection = Selection::new(criteria, &names, options.engine.clone())?;
    for item in items {
        let is_run = needs_identity && item.pattern.rule.check_runnable().is_ok();
        let identity = is_run.then(|| input::identify(&item, &options)).transpose()?;
        let is_kept = item.is_kept_by(&mut selection, identity.as_ref());
        if is_kept.map_err(|error| item.failure(error))? {
            kept.push(item);
        }
    }
    selection.finish()?;
    let items = kept;
    let mut out = stdout();
    if args.json {
        for item in &items {
            let line = Both { first: item.summary(args.rle)?, second: Listing::new(&item.pattern) };
            records::write_json(&mut out, &line)?;
        }
    } else {
        let size = io::stdout().is_terminal().then(crossterm::terminal::size).and_then(Result::ok);
        let width = size.map(|(columns, _)| columns.into()).filter(|&columns| columns > 0);
        table::write(&mut out, &COLUMNS, &items.iter().map(row).collect::<Vec<_>>(), width)?;
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

fn of_apgcode(word: &str) -> Option<Pattern> {
    let mut options = ReadOptions::default();
    options.format = Some(Format::Apgcode);
    Some(Reader::new(word.as_bytes(), &options).ok()?.next()?.ok()?.pattern)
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
