//! Where the solutions go as they are found.

use std::io::{self, IsTerminal, Write};
use std::num::NonZeroU64;
use std::path::Path;

use lifekit::solve::{Outcome, Solver};
use lifekit::source::Item;
use lifekit::store::{Destination, Target};
use lifekit::{Format, IdentifyOptions, WriteOptions, Writer};

use super::args::Args;
use crate::commands::conversion::write_film;
use crate::input;
use crate::output::{Console, stdout, thumbnail};
use crate::process::message::Usage;

pub struct Outlets<'a> {
    args: &'a Args,
    destination: Option<Destination>,
    pub count: u64,
}

impl<'a> Outlets<'a> {
    /// Refuses now whatever would fail once a solution has been found.
    pub fn new(args: &'a Args) -> anyhow::Result<Outlets<'a>> {
        let is_file = args.output.as_ref().is_some_and(|path| path != Path::new("-"));
        let asks_for_text =
            args.output.is_some() || args.writing.to.is_some() || args.writing.one_line;
        if args.json && !is_file && asks_for_text {
            return Err(Usage(
                "--json takes standard output, so patterns need a file: -o FILE".into(),
            )
            .into());
        }
        let saving = args.reading.store_options(&args.engine);
        let destination = args.writing.destination(args.output.as_deref(), saving)?;
        args.writing.picture.check(Some(destination.target()), false)?;
        if args.solutions.0 != Some(NonZeroU64::MIN) && !destination.takes_many() {
            let target = destination.target();
            let problem =
                format!("{target} holds only one solution; write .rle, .toml or a folder/");
            return Err(Usage(problem).into());
        }
        destination.check(None)?;
        Ok(Outlets { args, destination: (is_file || !args.json).then_some(destination), count: 0 })
    }

    pub fn write(&mut self, item: &Item) -> anyhow::Result<()> {
        let Args { json, output, writing, reading, engine, .. } = self.args;
        let is_watched = output.is_none()
            && writing.to.is_none()
            && !writing.one_line
            && io::stdout().is_terminal();
        if *json {
            let mut text = Vec::from(if self.count == 0 { r#"{"solutions":["# } else { "," });
            Writer::new(&mut text, Format::Json, &WriteOptions::default()).write(&item.pattern)?;
            Console::for_data().write_all(text.trim_ascii_end())?;
            io::stdout().flush()?;
        } else if is_watched {
            let mut out = stdout();
            let picture = thumbnail::lines(&item.pattern.cells).join("\n");
            writeln!(out, "{}{picture}", if self.count > 0 { "\n" } else { "" })?;
            out.flush()?;
        }
        self.count += 1;
        match &mut self.destination {
            Some(destination) if destination.target() == Target::GIF => {
                let mut options = IdentifyOptions::default();
                options.engine = engine.options();
                let identity = input::identify(item, &options)?;
                let look = writing.picture.film_options(reading.limits(), options.engine);
                Ok(write_film(destination, item, &identity, &look)?)
            }
            Some(destination) => Ok(destination.write(item)?),
            None => Ok(()),
        }
    }

    pub fn finish(self, solver: &Solver) -> anyhow::Result<()> {
        self.destination.map(Destination::finish).transpose()?;
        if self.args.json {
            let (mut out, outcome) = (stdout(), solver.outcome());
            let start = if self.count == 0 { r#"{"solutions":["# } else { "" };
            write!(out, r#"{start}],"outcome":"{outcome}","complete":{}"#, solver.is_complete())?;
            if self.args.asks_for_parent() && outcome == Outcome::None {
                write!(out, r#","garden_of_eden":{}"#, solver.is_garden_of_eden())?;
            }
            writeln!(out, "}}")?;
            out.flush()?;
        }
        Ok(())
    }
}
