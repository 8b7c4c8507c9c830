//! An output that is a picture: of one pattern, a film, or a contact sheet of several.

use std::ops::ControlFlow;

use super::file::OutputFile;
use super::options::StoreOptions;
use crate::analysis::Identity;
use crate::error::{Result, Warning};
use crate::geometry::Rect;
use crate::pattern::Pattern;
use crate::picture::{Colouring, ContactSheet, Film, Picture, PictureFormat, PictureOptions};
use crate::source::Item;

/// What a picture or a page shows of the time around a pattern.
pub enum Time<'a> {
    /// Nothing but the pattern.
    Moment,
    /// It has evolved from this pattern, which gives it ages and trails.
    Since(&'a Pattern),
    /// It is or becomes this, which spares a page the search.
    Ahead(&'a Identity),
    /// This film, with a function that is told its progress as by [`Film::write`].
    Film(&'a Film, &'a mut dyn FnMut(u64, u64) -> ControlFlow<()>),
}

pub(super) struct Drawing {
    pub output: OutputFile,
    format: PictureFormat,
    waiting: Waiting,
}

/// A still picture waits for the end, as a second pattern makes it part of a sheet.
enum Waiting {
    Nothing,
    Still(Box<(Item, Picture)>),
    Sheet(ContactSheet),
}

impl Drawing {
    pub(super) fn new(output: OutputFile, format: PictureFormat) -> Drawing {
        Drawing { output, format, waiting: Waiting::Nothing }
    }

    pub(super) fn add(&mut self, item: &Item, time: Time, options: &StoreOptions) -> Result<()> {
        let pattern = &item.pattern;
        if let Waiting::Still(first) = &self.waiting {
            let mut sheet = ContactSheet::new(self.format, &options.picture);
            sheet.add(&first.0.name(), &first.0.pattern)?;
            self.waiting = Waiting::Sheet(sheet);
        }
        if let Waiting::Sheet(sheet) = &mut self.waiting {
            return sheet.add(&item.name(), pattern);
        }
        let own =
            Rect::around([pattern.cells.bounds(), pattern.frame.filter(|_| options.write.frame)]);
        let look =
            PictureOptions { title: pattern.metadata.name.clone(), ..options.picture.clone() };
        let area = options.area.unwrap_or(pattern.rule.view_of(own));
        let mut picture = Picture::new(area, &pattern.rule, &look);
        match time {
            Time::Film(film, progress) => {
                options.warn(&item.label(), &film.picture().warnings());
                return film.write(&mut self.output, progress);
            }
            Time::Since(earlier) => {
                let generations = pattern.generation.saturating_sub(earlier.generation);
                picture.look_back(earlier, generations, &options.write.engine)?;
            }
            Time::Moment | Time::Ahead(_) if look.colouring != Colouring::State => {
                let text = "it has not run, so all its cells are new; a run or a GIF gives it ages and trails";
                options.warn(&item.label(), &[Warning::new(text)]);
            }
            Time::Moment | Time::Ahead(_) => {}
        }
        self.waiting = Waiting::Still(Box::new((item.clone(), picture)));
        Ok(())
    }

    pub(super) fn finish(mut self, options: &StoreOptions) -> Result<OutputFile> {
        match &self.waiting {
            Waiting::Nothing => {}
            Waiting::Still(still) => {
                let (item, picture) = &**still;
                options.warn(&item.label(), &picture.warnings());
                picture.write(&mut self.output, self.format, &item.pattern.cells)?;
            }
            Waiting::Sheet(sheet) => sheet.write(&mut self.output)?,
        }
        Ok(self.output)
    }
}
