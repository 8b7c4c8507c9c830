//! One open output, and the patterns that go into it.

use anyhow::anyhow;
use lifekit::{WriteOptions, Writer};

use super::drawing::{Drawing, Time};
use super::file::Output;
use super::library;
use crate::args::{PictureArgs, Target};
use crate::input::Item;
use crate::process::message::{self, Failure};

/// Why a pattern was not written.
pub enum Unwritten {
    /// Others still can be.
    Skipped(Failure),
    Fatal(Failure),
}

impl From<Unwritten> for anyhow::Error {
    fn from(unwritten: Unwritten) -> Self {
        let (Unwritten::Skipped(failure) | Unwritten::Fatal(failure)) = unwritten;
        failure.into()
    }
}

pub struct Stream {
    encoder: Encoder,
    target: Target,
    label: String,
    options: WriteOptions,
    pub count: u64,
}

enum Encoder {
    Text(Box<Writer<Output>>),
    Picture(Box<Drawing>),
}

impl Stream {
    pub fn new(
        output: Output,
        label: String,
        target: Target,
        (options, look): (&WriteOptions, &PictureArgs),
    ) -> Stream {
        let encoder = match target {
            Target::Text(format) => Encoder::Text(Writer::new(output, format, options).into()),
            Target::Picture(format) => {
                Encoder::Picture(Drawing::new(output, format, look, options).into())
            }
        };
        Stream { encoder, target, label, options: options.clone(), count: 0 }
    }

    pub fn write(&mut self, item: &Item, time: Time) -> Result<(), Unwritten> {
        if self.count > 0 && !self.target.holds_many() && !self.target.makes_sheets() {
            let error = anyhow!(
                "{} holds only one pattern; pick one with --pattern, or write into a folder/",
                self.target
            );
            return Err(Unwritten::Fatal(Failure::new(&self.label, error)));
        }
        let is_entry = self.target == Target::LIBRARY;
        let named = is_entry.then(|| item.clone().named().pattern);
        let pattern = named.as_ref().unwrap_or(&item.pattern);
        let before = self.output().written();
        let result = match &mut self.encoder {
            Encoder::Text(writer) => {
                writer.write(pattern).map(|warnings| message::warn_all(&item.label(), &warnings))
            }
            Encoder::Picture(drawing) => drawing.add(item, time),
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
        let target = self.target;
        if let Some(guard) = self.output().guard() {
            guard.note(pattern, &item.origins, target);
        }
        Ok(())
    }

    fn output(&mut self) -> &mut Output {
        match &mut self.encoder {
            Encoder::Text(writer) => writer.get_mut(),
            Encoder::Picture(drawing) => &mut drawing.output,
        }
    }

    /// Puts a file in its place, unless the guard objects.
    pub fn finish(self) -> Result<(), Failure> {
        let output = match self.encoder {
            Encoder::Text(writer) => writer.into_inner(),
            Encoder::Picture(drawing) => {
                drawing.finish().map_err(|error| Failure::new(&self.label, error))?
            }
        };
        let replaced = match self.target {
            Target::LIBRARY => library::replace(output, self.options.limits),
            _ => output.finish().map_err(Into::into),
        };
        replaced.map_err(|error| Failure::new(self.label, error))
    }
}
