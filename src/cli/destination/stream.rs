//! One open output, and the patterns that go into it.

use std::io::{self, Write};

use anyhow::anyhow;
use lifekit::{Format, Limit, PictureFormat, WriteOptions, Writer};

use super::{Target, Unwritten};
use crate::cli::drawing::PictureArgs;
use crate::cli::film::Film;
use crate::cli::geometry;
use crate::cli::source::Item;
use crate::host::message::{self, Failure};
use crate::host::output::Output;

pub struct Stream {
    encoder: Encoder,
    target: Target,
    label: String,
    /// The patterns of the library being replaced that have not been written again.
    doomed: Vec<String>,
    pub count: u64,
}

enum Encoder {
    Text(Writer<Output>),
    Picture(Output, Easel),
}

/// What it takes to draw a pattern.
struct Easel {
    format: PictureFormat,
    args: PictureArgs,
    options: WriteOptions,
}

impl Stream {
    pub fn new(
        output: Output,
        label: String,
        target: Target,
        options: WriteOptions,
        args: &PictureArgs,
        doomed: Vec<String>,
    ) -> Stream {
        let encoder = match target {
            Target::Text(format) => Encoder::Text(Writer::new(output, format, &options)),
            Target::Picture(format) => {
                Encoder::Picture(output, Easel { format, args: args.clone(), options })
            }
        };
        Stream { encoder, target, label, doomed, count: 0 }
    }

    pub fn write(&mut self, item: &Item, film: Option<&Film>) -> Result<(), Unwritten> {
        if self.count > 0 && !self.target.holds_many() {
            let error = anyhow!(
                "{} holds only one pattern; pick one with --pattern, or write into a folder/",
                self.target
            );
            return Err(Unwritten::Fatal(Failure::new(&self.label, error)));
        }
        let is_library = self.target == Target::Text(Format::Toml);
        let before = self.output().written();
        let result = match &mut self.encoder {
            Encoder::Text(writer) => {
                let mut pattern = item.pattern.clone();
                if is_library {
                    pattern.metadata.name = Some(item.name());
                }
                writer.write(&pattern).map(|warnings| message::warn_all(&item.label(), &warnings))
            }
            Encoder::Picture(output, easel) => easel.draw(output, item, film),
        };
        match result.and_then(|()| Ok(self.output().show()?)) {
            Ok(()) => self.count += 1,
            Err(error @ lifekit::Error::Io(_)) => {
                return Err(Unwritten::Fatal(Failure::new(&self.label, error)));
            }
            Err(error) if self.output().written() == before => {
                return Err(Unwritten::Skipped(item.failure(error)));
            }
            Err(error) => return Err(Unwritten::Fatal(item.failure(error))),
        }
        if is_library {
            self.spare(&item.name());
        }
        Ok(())
    }

    fn output(&mut self) -> &mut Output {
        match &mut self.encoder {
            Encoder::Text(writer) => writer.get_mut(),
            Encoder::Picture(output, _) => output,
        }
    }

    /// Notes that the old library's entry of this name, or its next namesake, has been written.
    fn spare(&mut self, name: &str) {
        let is_namesake = |old: &String| {
            let number =
                old.strip_prefix(name).and_then(|rest| rest.strip_prefix(" (")?.strip_suffix(')'));
            number.is_some_and(|number| number.parse::<u64>().is_ok())
        };
        let position = self
            .doomed
            .iter()
            .position(|old| old == name)
            .or_else(|| self.doomed.iter().position(is_namesake));
        if let Some(position) = position {
            self.doomed.remove(position);
        }
    }

    pub fn finish(self) -> Result<(), Failure> {
        if let Some(first) = self.doomed.first() {
            let others = match self.doomed.len() - 1 {
                0 => String::new(),
                more => format!(" and {more} more"),
            };
            let error = anyhow!(
                "this library holds other patterns ({first}{others}); --append adds to it, and --force overwrites it"
            );
            return Err(Failure::new(self.label, error));
        }
        let output = match self.encoder {
            Encoder::Text(writer) => writer.into_inner(),
            Encoder::Picture(output, _) => output,
        };
        output.finish().map_err(|error| Failure::new(self.label, error))
    }
}

impl Easel {
    fn draw(&self, output: &mut Output, item: &Item, film: Option<&Film>) -> lifekit::Result<()> {
        let (pattern, limit) = (&item.pattern, self.options.limits.max_output);
        let out = Capped { output, limit };
        if let Some(film) = film {
            return film.write(out, &self.args, item);
        }
        let frame = pattern.frame.filter(|_| self.options.frame);
        let area = geometry::around([pattern.cells.bounds(), frame]).unwrap_or_default();
        let still = &self.args.still;
        still.picture(item, area, still.options()).write(out, self.format, &pattern.cells)
    }
}

/// Refuses to pass the output limit, as a writer of text does by itself.
struct Capped<'a> {
    output: &'a mut Output,
    limit: u64,
}

impl Write for Capped<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.output.written() + bytes.len() as u64 > self.limit {
            let limit = Limit::Output(self.limit);
            return Err(io::Error::other(format!("{limit}; raise it with --max-output")));
        }
        self.output.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}
