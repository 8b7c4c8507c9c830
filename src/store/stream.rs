//! One open output, and the patterns that go into it.

use super::drawing::{Drawing, Time};
use super::file::OutputFile;
use super::library;
use super::options::StoreOptions;
use super::target::Target;
use crate::analysis::{Context, identify_in};
use crate::error::{Error, Failure};
use crate::output_limit::within_limit;
use crate::page::Page;
use crate::pattern::Pattern;
use crate::source::Item;
use crate::writer::Writer;

/// Why a pattern was not written.
#[derive(Debug, thiserror::Error)]
pub enum Unwritten {
    /// Others still can be.
    #[error(transparent)]
    Skipped(Failure),
    /// The output is of no more use.
    #[error(transparent)]
    Fatal(Failure),
}

pub(super) struct Stream {
    encoder: Encoder,
    target: Target,
    label: String,
    pub count: u64,
}

enum Encoder {
    Text(Box<Writer<OutputFile>>),
    Picture(Box<Drawing>),
    Page(Box<(Page, OutputFile)>),
}

impl Stream {
    pub(super) fn new(
        output: OutputFile,
        label: String,
        target: Target,
        options: &StoreOptions,
    ) -> Stream {
        let encoder = match target {
            Target::Text(format) => {
                Encoder::Text(Writer::new(output, format, &options.write).into())
            }
            Target::Picture(format) => Encoder::Picture(Drawing::new(output, format).into()),
            Target::Page => Encoder::Page((Page::new(&options.write.engine), output).into()),
        };
        Stream { encoder, target, label, count: 0 }
    }

    pub(super) fn write(
        &mut self,
        item: &Item,
        time: Time,
        options: &StoreOptions,
    ) -> Result<(), Unwritten> {
        if self.count > 0 && !self.target.holds_many() && !self.target.makes_sheets() {
            let error = Error::HoldsOnlyOne(self.target.name());
            return Err(Unwritten::Fatal(Failure::new(&self.label, error)));
        }
        let is_entry = matches!(self.target, Target::LIBRARY | Target::Page);
        let named = is_entry.then(|| item.clone().named().pattern);
        let pattern = named.as_ref().unwrap_or(&item.pattern);
        let before = self.output().written();
        let result = match &mut self.encoder {
            Encoder::Text(writer) => {
                writer.write(pattern).map(|warnings| options.warn(&item.label(), &warnings))
            }
            Encoder::Picture(drawing) => drawing.add(item, time, options),
            Encoder::Page(page) => add_to_page(&mut page.0, pattern, time, options),
        };
        match result.and_then(|()| Ok(self.output().show()?)) {
            Ok(()) => self.count += 1,
            Err(error @ Error::Io(_)) => {
                return Err(Unwritten::Fatal(Failure::new(&self.label, error)));
            }
            Err(error) if self.output().written() == before => {
                return Err(Unwritten::Skipped(item.failure(error)));
            }
            Err(error) => return Err(Unwritten::Fatal(item.failure(error))),
        }
        let target = self.target;
        if let Some(guard) = self.output().guard() {
            guard.note(pattern, &item.origins, target);
        }
        Ok(())
    }

    fn output(&mut self) -> &mut OutputFile {
        match &mut self.encoder {
            Encoder::Text(writer) => writer.get_mut(),
            Encoder::Picture(drawing) => &mut drawing.output,
            Encoder::Page(page) => &mut page.1,
        }
    }

    /// Puts a file in its place, unless the guard objects.
    pub(super) fn finish(self, options: &StoreOptions) -> Result<(), Failure> {
        let output = match self.encoder {
            Encoder::Text(writer) => Ok(writer.into_inner()),
            Encoder::Picture(drawing) => drawing.finish(options),
            Encoder::Page(both) => {
                let ((page, mut output), limit) = (*both, options.write.limits.max_output);
                within_limit(&mut output, Some(limit), |out| page.write(out)).map(|()| output)
            }
        };
        let replaced = output.and_then(|output| match self.target {
            Target::LIBRARY => library::replace(output, options),
            _ => output.finish(),
        });
        replaced.map_err(|error| Failure::new(self.label, error))
    }
}

fn add_to_page(
    page: &mut Page,
    pattern: &Pattern,
    time: Time,
    options: &StoreOptions,
) -> Result<(), Error> {
    if let Time::Ahead(identity) = time {
        return page.add(pattern, Some(identity));
    }
    // What a page cannot play is refused before any search.
    Page::check(pattern)?;
    page.add(pattern, Some(&identify_in(&Context::new(&options.write.engine), pattern, None)?))
}
