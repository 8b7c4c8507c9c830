//! Writing RLE, by scanning strips for the edges of their runs.

use std::io::{self, Write};

use crate::error::{Error, Result};
use crate::format::{WriteOptions, notes};
use crate::geometry::Rect;
use crate::pattern::Pattern;
use crate::pattern::rows::Rows;
use crate::pattern::strip::ones;

const LINE_LENGTH: usize = 70;
const BUFFER: usize = 1 << 16;

pub(in crate::format) fn write(
    out: &mut dyn Write,
    pattern: &Pattern,
    options: &WriteOptions,
) -> Result<()> {
    let (rule, area) = (&pattern.rule, options.area(pattern));
    if !super::header::can_hold(rule) {
        return Err(Error::Invalid(format!("the rule {rule} cannot stand in an RLE header")));
    }
    options.rows(pattern)?;
    let header = format!("x = {}, y = {}, rule = {rule}", area.width, area.height);
    if !options.one_line {
        write_extension(out, pattern, area)?;
        notes::write_tagged(out, &pattern.metadata)?;
        writeln!(out, "{header}")?;
    } else if !rule.is_implied() || pattern.cells.is_empty() || options.frame {
        write!(out, "{header} ")?;
    }
    write_cells(out, pattern, options)?;
    let rule_file = rule.file().filter(|_| !options.one_line);
    Ok(rule_file.map_or(Ok(()), |text| super::rule_file::write(out, text))?)
}

/// Writes `#CXRLE`, if reading back would otherwise give another position or generation.
fn write_extension(out: &mut dyn Write, pattern: &Pattern, area: Rect) -> io::Result<()> {
    let implied = match pattern.rule.grid() {
        Some(grid) => grid.placement(area),
        None => (0, 0),
    };
    let moved = area.width > 0 && (area.x, area.y) != implied;
    match pattern.generation {
        0 if !moved => Ok(()),
        0 => writeln!(out, "#CXRLE Pos={},{}", area.x, area.y),
        generation => writeln!(out, "#CXRLE Pos={},{} Gen={generation}", area.x, area.y),
    }
}

/// The runs and the `!`, on one line.
pub(crate) fn runs_of(pattern: &Pattern) -> Result<String> {
    let mut text = Vec::new();
    write_cells(&mut text, pattern, &WriteOptions { one_line: true, ..WriteOptions::default() })?;
    Ok(String::from_utf8_lossy(text.trim_ascii_end()).into_owned())
}

/// Writes the runs, the `!` and a line end.
pub(in crate::format) fn write_cells(
    out: &mut dyn Write,
    pattern: &Pattern,
    options: &WriteOptions,
) -> Result<()> {
    let (rows, area) = (options.rows(pattern)?, options.area(pattern));
    let width = if options.one_line { usize::MAX } else { LINE_LENGTH };
    let mut runs = Runs { out, buffer: vec![0; BUFFER + 512], length: 0, room: width, width };
    if pattern.cells.max_state() > 1 || pattern.rule.states().is_some_and(|states| states > 2) {
        many_states(&mut runs, rows, area)?;
    } else {
        two_states(&mut runs, rows, area)?;
    }
    runs.put(1, b"!");
    runs.buffer[runs.length] = b'\n';
    Ok(runs.out.write_all(&runs.buffer[..=runs.length])?)
}

fn two_states(runs: &mut Runs, rows: &Rows, area: Rect) -> io::Result<()> {
    let mut y = area.y;
    for row in rows.strips().chunk_by(|a, b| { a.y } == { b.y }) {
        runs.put(row[0].y.abs_diff(y), b"$");
        y = row[0].y;
        // The run being measured starts at `start`, and `tag` is its letter.
        let (mut start, mut tag) = (area.x, b'b');
        for (index, strip) in row.iter().enumerate() {
            for edge in ones(strip.bits ^ (strip.bits << 1 | u64::from(tag == b'o'))) {
                let x = strip.x + i64::from(edge);
                runs.put_letter(x.abs_diff(start), tag);
                (start, tag) = (x, tag ^ (b'b' ^ b'o'));
            }
            let end = strip.x + 64;
            if tag == b'o' && row.get(index + 1).is_none_or(|next| { next.x } != end) {
                runs.put_letter(end.abs_diff(start), tag);
                (start, tag) = (end, b'b');
            }
            runs.drain()?;
        }
    }
    Ok(())
}

fn many_states(runs: &mut Runs, rows: &Rows, area: Rect) -> io::Result<()> {
    let (mut x, mut y) = (area.x, area.y);
    let mut cells = rows.cells().peekable();
    while let Some((start, row, state)) = cells.next() {
        if row != y {
            runs.put(row.abs_diff(y), b"$");
            (x, y) = (area.x, row);
        }
        runs.put(start.abs_diff(x), b".");
        x = start + 1;
        while cells.next_if_eq(&(x, y, state)).is_some() {
            x += 1;
        }
        let letters = [b'o' + (state - 1) / 24, b'A' + (state - 1) % 24];
        runs.put(x.abs_diff(start), &letters[usize::from(state <= 24)..]);
        runs.drain()?;
    }
    Ok(())
}

/// Writes runs into a buffer, starting a new line before one that would not fit.
struct Runs<'a> {
    out: &'a mut dyn Write,
    /// Longer than `BUFFER` by enough for one strip's runs, as it is drained only between strips.
    buffer: Vec<u8>,
    length: usize,
    /// The characters that still fit on the current line.
    room: usize,
    width: usize,
}

impl Runs<'_> {
    /// As `put`, but with no branch on the count in the common case.
    #[inline(always)]
    fn put_letter(&mut self, count: u64, letter: u8) {
        let size = 1 + usize::from(count > 1);
        if !(1..=9).contains(&count) {
            return self.put(count, &[letter]);
        }
        self.make_room(size);
        self.buffer[self.length] = b'0' + count as u8;
        self.buffer[self.length + size - 1] = letter;
        self.length += size;
    }

    fn put(&mut self, count: u64, tag: &[u8]) {
        if count == 0 {
            return;
        }
        let digits = if count == 1 { 0 } else { count.ilog10() as usize + 1 };
        self.make_room(digits + tag.len());
        let (number, after) = self.buffer[self.length..].split_at_mut(digits);
        number.iter_mut().rev().fold(count, |rest, digit| {
            *digit = b'0' + (rest % 10) as u8;
            rest / 10
        });
        after.iter_mut().zip(tag).for_each(|(slot, &byte)| *slot = byte);
        self.length += digits + tag.len();
    }

    #[inline(always)]
    fn make_room(&mut self, size: usize) {
        if size > self.room {
            self.buffer[self.length] = b'\n';
            (self.length, self.room) = (self.length + 1, self.width);
        }
        self.room -= size;
    }

    fn drain(&mut self) -> io::Result<()> {
        if self.length >= BUFFER {
            self.out.write_all(&self.buffer[..std::mem::take(&mut self.length)])?;
        }
        Ok(())
    }
}
