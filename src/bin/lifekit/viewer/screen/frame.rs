//! A screenful of characters, and the bytes that turn one into the next.

use std::fmt::Write;
use std::ops::RangeInclusive;

use unicode_width::UnicodeWidthChar;

use crate::process::words::safe;
use crate::viewer::camera::Size;

/// Stands in the second column of a wide character.
const COVERED: char = '\0';
const BLOCKS: RangeInclusive<char> = '▀'..='▟';

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    /// One of the terminal's 256.
    Indexed(u8),
    True([u8; 3]),
}

/// A character's style. A colour of `None` is the terminal's own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pen {
    pub foreground: Option<Colour>,
    pub background: Option<Colour>,
    pub reversed: bool,
}

impl Pen {
    pub const PLAIN: Pen = Pen { foreground: None, background: None, reversed: false };
    pub const REVERSED: Pen = Pen { reversed: true, ..Pen::PLAIN };

    pub const fn coloured(foreground: Colour, background: Colour) -> Pen {
        Pen { foreground: Some(foreground), background: Some(background), reversed: false }
    }

    /// Writes the escape codes that switch from this pen to `glyph`'s. A blank keeps the current
    /// foreground, which does not show.
    fn change_for(&mut self, glyph: Glyph, out: &mut String) {
        let mut wanted = glyph.pen;
        if glyph.symbol == ' ' && !wanted.reversed {
            wanted.foreground = self.foreground;
        }
        let colours =
            [(self.foreground, wanted.foreground, 38), (self.background, wanted.background, 48)];
        for (_, colour, code) in colours.into_iter().filter(|(old, new, _)| old != new) {
            _ = match colour {
                Some(Colour::Indexed(index)) => write!(out, "\x1b[{code};5;{index}m"),
                Some(Colour::True([red, green, blue])) => {
                    write!(out, "\x1b[{code};2;{red};{green};{blue}m")
                }
                None => write!(out, "\x1b[{}m", code + 1),
            };
        }
        if self.reversed != wanted.reversed {
            out.push_str(if wanted.reversed { "\x1b[7m" } else { "\x1b[27m" });
        }
        *self = wanted;
    }

    /// Resets the terminal to the plain pen.
    fn put_down(&mut self, out: &mut String) {
        if std::mem::take(self) != Pen::PLAIN {
            out.push_str("\x1b[0m");
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Glyph {
    pub symbol: char,
    pub pen: Pen,
}

impl Glyph {
    const BLANK: Glyph = Glyph { symbol: ' ', pen: Pen::PLAIN };

    fn write(self, pen: &mut Pen, out: &mut String) {
        if self.symbol != COVERED {
            pen.change_for(self, out);
            out.push(self.symbol);
        }
    }
}

/// The columns that [`Frame::print`] gives a text.
pub fn width_of(text: &str) -> usize {
    safe(text).chars().filter_map(UnicodeWidthChar::width).sum()
}

/// The text, cut short with an ellipsis if it is wider than `columns`.
pub fn shortened(text: &str, columns: usize) -> String {
    if width_of(text) <= columns {
        return text.to_owned();
    }
    let mut used = 0;
    let fits = |symbol: &char| {
        used += symbol.width().unwrap_or(0);
        used < columns
    };
    safe(text).chars().take_while(fits).chain((columns > 0).then_some('…')).collect()
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Frame {
    size: Size,
    glyphs: Vec<Glyph>,
    /// Where the terminal's own cursor shows, if it does.
    pub cursor: Option<Size>,
}

impl Frame {
    pub fn blank(size: Size) -> Frame {
        Frame { size, glyphs: vec![Glyph::BLANK; size.0 * size.1], cursor: None }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// Sets one character, unless it is outside the frame.
    pub fn set(&mut self, (column, row): Size, glyph: Glyph) {
        if column >= self.size.0 || row >= self.size.1 {
            return;
        }
        // Overwriting half of a wide character blanks its other half.
        let index = row * self.size.0 + column;
        if self.glyphs[index].symbol == COVERED {
            self.glyphs[index - 1].symbol = ' ';
        } else if let Some(next) = self.glyphs.get_mut(index + 1)
            && next.symbol == COVERED
        {
            next.symbol = ' ';
        }
        self.glyphs[index] = glyph;
    }

    /// Writes as much of any text as fits the row, and returns the column after it.
    pub fn print(&mut self, (mut column, row): Size, text: &str, pen: Pen) -> usize {
        for symbol in safe(text).chars() {
            let width = symbol.width().unwrap_or(0);
            if column + width > self.size.0 {
                break;
            }
            // A coloured blank fills its character in any font, which a full block may not.
            let (symbol, pen) = match (symbol, pen.foreground) {
                ('█', background @ Some(_)) => (' ', Pen { background, ..pen }),
                _ => (symbol, pen),
            };
            let symbols = std::iter::once(symbol).chain(std::iter::repeat(COVERED));
            for symbol in symbols.take(width) {
                self.set((column, row), Glyph { symbol, pen });
                column += 1;
            }
        }
        column
    }

    /// Blanks so many columns of a row.
    pub fn fill(&mut self, (first, row): Size, columns: usize, pen: Pen) {
        (first..first + columns)
            .for_each(|column| self.set((column, row), Glyph { symbol: ' ', pen }));
    }

    fn rows(&self) -> impl Iterator<Item = &[Glyph]> {
        self.glyphs.chunks(self.size.0.max(1))
    }

    /// What to send to a terminal that shows `shown`, so that it shows this frame: nothing if they
    /// are the same, and everything if their sizes differ.
    pub fn difference_from(&self, shown: &Frame) -> String {
        let mut out = String::new();
        let afresh = shown.size != self.size;
        let mut pen = Pen::PLAIN;
        for (row, glyphs) in self.rows().enumerate() {
            let mut position = None;
            let before =
                if afresh { &[] } else { &shown.glyphs[row * self.size.0..][..self.size.0] };
            // In xterm a block spills into the next characters, which keep that sliver when it goes.
            let leaves_a_sliver = |column: usize| {
                before
                    .get(column)
                    .is_some_and(|old| BLOCKS.contains(&old.symbol) && *old != glyphs[column])
            };
            for (column, &glyph) in glyphs.iter().enumerate() {
                let stays = before.get(column) == Some(&glyph)
                    && !leaves_a_sliver(column.wrapping_sub(1))
                    && !leaves_a_sliver(column + 1);
                if stays || glyph.symbol == COVERED {
                    continue;
                }
                _ = match position {
                    Some(at) if at == column => Ok(()),
                    Some(at) => write!(out, "\x1b[{}C", column - at),
                    None => write!(out, "\x1b[{};{}H", row + 1, column + 1),
                };
                glyph.write(&mut pen, &mut out);
                // Terminals disagree on which characters are wide, so set the position after one.
                position = (glyph.symbol.width() == Some(1)).then_some(column + 1);
            }
        }
        pen.put_down(&mut out);
        if afresh || !out.is_empty() || self.cursor != shown.cursor {
            if shown.cursor.is_some() || afresh {
                out.insert_str(0, "\x1b[?25l");
            }
            if let Some((column, row)) = self.cursor {
                _ = write!(out, "\x1b[{};{}H\x1b[?25h", row + 1, column + 1);
            }
        }
        out
    }

    /// The frame as lines to print, with its colours.
    pub fn coloured_text(&self) -> String {
        let (mut out, mut pen) = (String::new(), Pen::PLAIN);
        for glyphs in self.rows() {
            glyphs.iter().for_each(|glyph| glyph.write(&mut pen, &mut out));
            pen.put_down(&mut out);
            out.push('\n');
        }
        out
    }

    /// The frame as lines to print, with no escape codes.
    pub fn plain_text(&self) -> String {
        let line = |glyphs: &[Glyph]| {
            let symbols = glyphs.iter().map(|glyph| glyph.symbol);
            symbols.filter(|&symbol| symbol != COVERED).collect::<String>().trim_end().to_owned()
        };
        self.rows().map(|glyphs| line(glyphs) + "\n").collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::viewer::tests::emulator;

    const SIZE: Size = (12, 4);

    fn frames() -> impl Strategy<Value = Frame> {
        let colour = || {
            prop::option::of(prop::sample::select(vec![
                Colour::Indexed(1),
                Colour::Indexed(2),
                Colour::True([1, 2, 3]),
            ]))
        };
        let pen =
            (colour(), colour(), any::<bool>()).prop_map(|(foreground, background, reversed)| {
                Pen { foreground, background, reversed }
            });
        let place = || (0..SIZE.0, 0..SIZE.1);
        let texts = prop::collection::vec((place(), "[ a▄⣿生命\u{301}]{0,9}", pen), 0..12);
        (texts, prop::option::of(place())).prop_map(|(texts, cursor)| {
            let mut frame = Frame { cursor, ..Frame::blank(SIZE) };
            for (place, text, pen) in texts {
                frame.print(place, &text, pen);
            }
            frame
        })
    }

    /// What a terminal visibly shows, which excludes the foreground colour of blanks.
    fn appearance(terminal: &vt100::Parser) -> Vec<String> {
        let screen = terminal.screen();
        let places = (0..SIZE.1 as u16).flat_map(|row| (0..SIZE.0 as u16).map(move |c| (row, c)));
        let cells = places.map(|(row, column)| screen.cell(row, column).unwrap());
        let looks = cells.filter(|cell| !cell.is_wide_continuation()).map(|cell| {
            let text = cell.contents().trim();
            let ink = (!text.is_empty() || cell.inverse()).then(|| cell.fgcolor());
            format!("{text} {ink:?} {:?} {}", cell.bgcolor(), cell.inverse())
        });
        let cursor = (!screen.hide_cursor()).then(|| screen.cursor_position());
        looks.chain([format!("{cursor:?}")]).collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: prop::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn differences_give_the_screen_of_a_full_redraw(frames in prop::collection::vec(frames(), 5)) {
            let terminal = || emulator(SIZE);
            let (mut patched, mut shown) = (terminal(), Frame::default());
            for frame in frames {
                let mut redrawn = terminal();
                redrawn.process(frame.difference_from(&Frame::default()).as_bytes());
                patched.process(frame.difference_from(&shown).as_bytes());
                prop_assert_eq!(appearance(&patched), appearance(&redrawn));
                prop_assert_eq!(frame.difference_from(&frame), "");
                shown = frame;
            }
        }
    }

    #[test]
    fn only_what_changed_is_written() {
        let (mut before, mut after) = (Frame::blank(SIZE), Frame::blank(SIZE));
        before.print((0, 2), "gen 19 pop 5", Pen::PLAIN);
        after.print((0, 2), "gen 20 pop 6", Pen::PLAIN);
        assert_eq!(after.difference_from(&before), "\x1b[3;5H20\x1b[5C6");
    }

    #[test]
    fn the_neighbours_of_a_block_that_goes_are_written_again() {
        let (mut before, after) = (Frame::blank(SIZE), Frame::blank(SIZE));
        before.print((4, 0), "▄", Pen::PLAIN);
        assert_eq!(after.difference_from(&before), "\x1b[1;4H   ");
    }

    #[test]
    fn shortening_counts_columns() {
        assert_eq!(shortened("glider", 6), "glider");
        assert_eq!(shortened("glider", 5), "glid…");
        assert_eq!(shortened("生命生命", 6), "生命…");
        assert_eq!(shortened("glider", 0), "");
    }
}
