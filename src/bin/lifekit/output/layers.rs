//! A picture whose states are not a rule's, but colours that a command has chosen.

use std::path::Path;

use lifekit::{CellSet, Picture, PictureFormat, ReadOptions, Rule};

use super::file::Output;
use super::guard::Overwrite;
use crate::args::StillArgs;

/// `colours` are those of the states from 1. Of the `rule`, only the shape of its cells shows.
pub fn draw(
    (path, format): (&Path, PictureFormat),
    (cells, rule, colours): (&CellSet, &Rule, Vec<[u8; 3]>),
    still: &StillArgs,
    (reading, force): (&ReadOptions, bool),
    label: &str,
) -> anyhow::Result<()> {
    let mut options = still.options(reading.limits);
    options.colours = colours;
    let area = still.area.or(cells.bounds()).unwrap_or_default();
    let plain = if rule.is_hexagonal() { Rule::new("B2/S34H") } else { Rule::life() };
    let picture = Picture::new(area, &plain, &options);
    still.warn_if_ignored(&picture, label);
    let mut output = Output::create(path, Overwrite::unless_forced(force, reading))?;
    picture.write(&mut output, format, cells)?;
    Ok(output.finish()?)
}
