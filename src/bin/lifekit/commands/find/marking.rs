//! Showing where the matches are, in a terminal or a picture.

use std::io::{self, Write};
use std::path::Path;

use lifekit::store::StoreOptions;
use lifekit::{Cell, CellSet, Error, Match, Needle, Pattern, Rule};

use crate::args::{StillArgs, picture_format_for};
use crate::output::{layers, thumbnail};
use crate::process::message;

const GREY: [u8; 3] = [0x8c, 0x95, 0x9f];
const RED: [u8; 3] = [0xe0, 0x40, 0x1f];

/// All the cells of a pattern, and those of its matches.
pub struct Marked {
    all: CellSet,
    matched: CellSet,
    rule: Rule,
}

pub fn marked(needle: &Needle, pattern: &Pattern, matches: &[Match]) -> lifekit::Result<Marked> {
    Ok(Marked {
        all: pattern.cells.clone(),
        matched: needle.cells_of(pattern, matches)?,
        rule: pattern.rule.clone(),
    })
}

/// A thumbnail in which the matches are red, or without colour are `#`.
pub fn show(
    out: &mut impl Write,
    Marked { all, matched, .. }: &Marked,
    count: usize,
) -> io::Result<()> {
    let is_coloured = message::wants_colour(&io::stdout());
    let mark = |glyph| if is_coloured { format!("\x1b[91m{glyph}\x1b[0m") } else { "#".into() };
    writeln!(out)?;
    for line in thumbnail::lines_with(all, matched, mark) {
        writeln!(out, "  {line}")?;
    }
    writeln!(out, "\n  {} {count} found\n", mark('█'))
}

pub fn draw(
    path: &Path,
    cells: &Marked,
    still: &StillArgs,
    saving: &StoreOptions,
    label: &str,
) -> lifekit::Result<()> {
    let format =
        picture_format_for(path).ok_or_else(|| Error::Invalid("it is no picture".into()))?;
    let in_state =
        |cells: &CellSet, state| CellSet::from_cells(cells.cells()?.map(|it| Cell { state, ..it }));
    let both = in_state(&cells.all, 1)?.union(&in_state(&cells.matched, 2)?)?;
    layers::draw((path, format), (&both, &cells.rule, vec![GREY, RED]), still, saving, label)
}
