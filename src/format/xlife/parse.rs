//! One Xlife file as its blocks, before any of them is placed.

use foldhash::HashMap;

use crate::error::{Error, Result};
use crate::format::ReadOptions;
use crate::format::life105::{Header, is_xlife_command};
use crate::format::notes::{pair, split_tag};
use crate::format::plaintext;
use crate::format::text::{Held, Line, Lines};
use crate::geometry::{Orientation, Shift, coordinate};
use crate::pattern::CellSet;
use crate::pattern::rows::RowsBuilder;

/// The blocks of a file by name. What lies outside them all has the empty name.
pub(super) type File = HashMap<String, Block>;

#[derive(Clone)]
pub(super) struct Block {
    pub cells: CellSet,
    pub includes: Vec<Include>,
}

/// An `#I` line.
#[derive(Clone)]
pub(super) struct Include {
    line: Held,
    /// Empty for the same file, like the block's name for a whole one.
    pub file: String,
    pub block: String,
    pub orientation: Orientation,
    pub shift: Shift,
    /// How many generations go by before it is added.
    pub delay: u64,
}

impl Include {
    /// From the words after `#I`, of which all but the first are numbers.
    fn new(line: Line, words: &str) -> Include {
        let mut words = words.split_whitespace();
        let name = words.next().unwrap_or_default();
        let (file, block) = name.split_once(':').unwrap_or((name, ""));
        let [x, y, turns, flip, delay] =
            [(); 5].map(|()| words.next().and_then(|word| word.parse().ok()).unwrap_or(0_i64));
        let flip = if flip == -1 { Orientation::FlipY } else { Orientation::Identity };
        Include {
            line: (line.number, line.text.into()),
            file: file.into(),
            block: block.into(),
            orientation: flip.then(Orientation::ALL[turns.rem_euclid(4) as usize]),
            shift: (x, y),
            delay: delay.max(0).unsigned_abs(),
        }
    }

    pub(super) fn error(&self, message: String) -> Error {
        let line = Line::of(&self.line);
        line.error(line.content()[2..].trim_start(), message)
    }
}

/// A block that is being read.
struct Draft {
    name: String,
    rows: RowsBuilder,
    includes: Vec<Include>,
    /// Where the section starts, and in a picture the row that comes next.
    origin: Shift,
    is_picture: bool,
}

impl Draft {
    fn new(name: &str, max_cells: u64) -> Draft {
        let rows = RowsBuilder::new(max_cells);
        Draft { name: name.into(), rows, includes: Vec::new(), origin: (0, 0), is_picture: false }
    }

    fn start_section(&mut self, line: Line, place: &str, is_picture: bool) -> Result<()> {
        let (x, y) = match pair(place) {
            _ if place.is_empty() => (0, 0),
            Ok(("", place)) => place,
            _ => return Err(line.error(place.trim_start(), "expected a position like `-5 7`")),
        };
        (self.origin, self.is_picture) =
            ((coordinate(x.into())?, coordinate(y.into())?), is_picture);
        Ok(())
    }

    fn take_cells(&mut self, line: Line) -> Result<()> {
        let (content, (left, top)) = (line.content(), self.origin);
        match pair(content) {
            Ok(("", (x, y))) if !self.is_picture => {
                self.rows.push_cell(left.saturating_add(x), top.saturating_add(y), 1)
            }
            _ if content.is_empty() && !self.is_picture => Ok(()),
            _ => {
                // Blanks before a row are dead cells, as any character but `*` is in Xlife.
                plaintext::take_row(
                    &mut self.rows,
                    line,
                    line.text.trim_end(),
                    (left, top),
                    false,
                )?;
                (self.origin.1, self.is_picture) = (top + 1, true);
                Ok(())
            }
        }
    }

    fn finish(self, file: &mut File) -> Result<u64> {
        let rows = self.rows.finish()?;
        let strips = rows.strips().len() as u64;
        // Xlife takes the first block of a name.
        file.entry(self.name).or_insert(Block { cells: rows.into(), includes: self.includes });
        Ok(64 * strips)
    }
}

pub(super) fn file(lines: &mut Lines, options: &ReadOptions) -> Result<(File, Header)> {
    let (mut file, mut header, mut room) =
        (File::default(), Header::default(), options.limits.max_cells);
    let (mut outside, mut inside) = (Draft::new("", room), None::<Draft>);
    while let Some(line) = lines.next()? {
        let draft = inside.as_mut().unwrap_or(&mut outside);
        let Some(text) = line.content().strip_prefix('#') else {
            draft.take_cells(line)?;
            continue;
        };
        let is_command = is_xlife_command(text);
        match split_tag(text) {
            Some(('P', place)) => draft.start_section(line, place, true)?,
            Some(('A' | 'R', "")) => draft.start_section(line, "", false)?,
            Some(('R', place)) if is_command => draft.start_section(line, place, false)?,
            Some(('I', words)) if is_command => {
                draft.includes.push(Include::new(line, words));
                lines.count_as_skipped();
            }
            Some(('I', words)) if words.trim_start().starts_with(':') => {
                return Err(
                    line.error(words.trim_start(), "expected a block and up to five numbers")
                );
            }
            Some((tag @ ('B' | 'E'), name)) if is_command || tag == 'E' && inside.is_some() => {
                let next = (tag == 'B').then(|| Draft::new(name.trim(), room));
                if let Some(block) = std::mem::replace(&mut inside, next) {
                    room = room.saturating_sub(block.finish(&mut file)?);
                }
                lines.count_as_skipped();
            }
            Some(('M', "")) => {
                return Err(line.error(line.content(), "Xlife's sections of RLE are not read"));
            }
            // Notes within a block are about that block alone.
            _ if inside.is_some() => {}
            _ => header.take(line, text)?,
        }
    }
    for draft in inside.into_iter().chain([outside]) {
        draft.finish(&mut file)?;
    }
    Ok((file, header))
}
