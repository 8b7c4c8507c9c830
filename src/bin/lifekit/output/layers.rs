//! A picture whose states are not a rule's, but colours that a command has chosen.

use std::path::Path;

use lifekit::store::{OutputFile, StoreOptions};
use lifekit::{CellSet, Picture, PictureFormat, Rule};

use crate::args::StillArgs;
use crate::process::message;

/// `colours` are those of the states from 1. Of the `rule`, only the shape of its cells shows.
pub fn draw(
    (path, format): (&Path, PictureFormat),
    (cells, rule, colours): (&CellSet, &Rule, Vec<[u8; 3]>),
    still: &StillArgs,
    saving: &StoreOptions,
    label: &str,
) -> lifekit::Result<()> {
    let mut options = still.options(saving.write.limits);
    options.colours = colours;
    let area = still.area.or(cells.bounds()).unwrap_or_default();
    let plain = if rule.is_hexagonal() { Rule::new("B2/S34H") } else { Rule::life() };
    let picture = Picture::new(area, &plain, &options);
    message::warn_all(label, &picture.warnings());
    let mut output = OutputFile::create(path, saving)?;
    picture.write(&mut output, format, cells)?;
    output.finish()
}
