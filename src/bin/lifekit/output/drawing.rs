//! An output that is a picture: of one pattern, a film, or a contact sheet of several.

use lifekit::{
    Colouring, ContactSheet, EngineOptions, Film, Pattern, Picture, PictureFormat, WriteOptions,
};

use super::file::Output;
use crate::args::PictureArgs;
use crate::input::Item;
use crate::process::{interrupt, message, progress};

/// What a picture shows of the time around a pattern.
#[derive(Clone, Copy)]
pub enum Time<'a> {
    Moment,
    /// It has evolved from this pattern, which gives it ages and trails.
    Since(&'a Pattern, &'a EngineOptions),
    Film(&'a Film),
}

pub struct Drawing {
    pub output: Output,
    format: PictureFormat,
    look: PictureArgs,
    options: WriteOptions,
    waiting: Waiting,
}

/// A still picture waits for the end, as a second pattern makes it part of a sheet.
enum Waiting {
    Nothing,
    Still(Box<(Item, Picture)>),
    Sheet(ContactSheet),
}

impl Drawing {
    pub fn new(
        output: Output,
        format: PictureFormat,
        look: &PictureArgs,
        options: &WriteOptions,
    ) -> Drawing {
        let (look, options) = (look.clone(), options.clone());
        Drawing { output, format, look, options, waiting: Waiting::Nothing }
    }

    pub fn add(&mut self, item: &Item, time: Time) -> lifekit::Result<()> {
        let (pattern, look) = (&item.pattern, self.look.options(self.options.limits));
        if let Waiting::Still(first) = &self.waiting {
            let mut sheet = ContactSheet::new(self.format, &look);
            sheet.add(&first.0.name(), &first.0.pattern)?;
            self.waiting = Waiting::Sheet(sheet);
        }
        if let Waiting::Sheet(sheet) = &mut self.waiting {
            return sheet.add(&item.name(), pattern);
        }
        let mut picture = self.look.view_of(pattern, self.options.frame, self.options.limits);
        match time {
            Time::Film(film) => {
                self.look.still.warn_if_ignored(film.picture(), &item.label());
                return film.write(&mut self.output, progress::of_frames());
            }
            Time::Since(earlier, engine) => {
                let generations = pattern.generation.saturating_sub(earlier.generation);
                picture.look_back(earlier, generations, engine, interrupt::flow)?;
            }
            Time::Moment if look.colouring != Colouring::State => {
                let advice = "`lifekit run -g N`, or a GIF, gives it ages and trails";
                message::warn(
                    &item.label(),
                    format!("it has not run, so all its cells are new; {advice}"),
                );
            }
            Time::Moment => {}
        }
        self.waiting = Waiting::Still(Box::new((item.clone(), picture)));
        Ok(())
    }

    pub fn finish(mut self) -> lifekit::Result<Output> {
        match &self.waiting {
            Waiting::Nothing => {}
            Waiting::Still(still) => {
                let (item, picture) = &**still;
                self.look.still.warn_if_ignored(picture, &item.label());
                picture.write(&mut self.output, self.format, &item.pattern.cells)?;
            }
            Waiting::Sheet(sheet) => sheet.write(&mut self.output)?,
        }
        Ok(self.output)
    }
}
