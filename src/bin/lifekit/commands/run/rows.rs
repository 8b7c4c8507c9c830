//! What `--every` prints of a generation: its figures, or its cells.

use std::io::Write;

use lifekit::source::Item;
use lifekit::store::Destination;
use lifekit::{Pattern, Rect, Universe};

use super::args::Args;
use super::saving;
use crate::output::{Output, stdout};

pub trait Rows {
    fn write(&mut self, universe: &Universe) -> anyhow::Result<()>;

    fn flush(&mut self) -> anyhow::Result<()> {
        Ok(())
    }
}

/// One table for all the patterns.
#[derive(Default)]
pub struct CsvRows(Option<Output>);

impl Rows for CsvRows {
    fn write(&mut self, universe: &Universe) -> anyhow::Result<()> {
        let header = if self.0.is_none() { "generation,population,width,height\n" } else { "" };
        let Rect { width, height, .. } = universe.bounds().unwrap_or_default();
        let (generation, population) = (universe.generation(), universe.population());
        let out = self.0.get_or_insert_with(stdout);
        Ok(writeln!(out, "{header}{generation},{population},{width},{height}")?)
    }

    fn flush(&mut self) -> anyhow::Result<()> {
        Ok(self.0.as_mut().map_or(Ok(()), Write::flush)?)
    }
}

/// Each generation as a pattern, as soon as it is reached.
pub struct CellRows<'a> {
    args: &'a Args,
    item: &'a Item,
    destination: &'a mut Destination,
    /// The one before, which gives a picture its ages and trails.
    earlier: Option<Pattern>,
}

impl<'a> CellRows<'a> {
    pub fn new(args: &'a Args, item: &'a Item, destination: &'a mut Destination) -> CellRows<'a> {
        CellRows { args, item, destination, earlier: None }
    }
}

impl Rows for CellRows<'_> {
    fn write(&mut self, universe: &Universe) -> anyhow::Result<()> {
        let mut item = self.item.clone();
        item.pattern = universe.pattern().map_err(|error| item.failure(error))?;
        item.pattern.frame = self.item.pattern.frame;
        if !self.destination.takes_many() {
            // Each is then a file of its own, and a comment shows where it starts.
            item.pattern.metadata.comments.push(format!("Generation {}", universe.generation()));
            if let Some(next) = self.args.destination()? {
                std::mem::replace(self.destination, next).finish()?;
            }
        }
        let earlier =
            self.earlier.replace(item.pattern.clone()).unwrap_or_else(|| item.pattern.clone());
        saving::write(self.args, &mut item, &earlier, self.destination)
    }
}
