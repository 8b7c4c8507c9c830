//! The ways to show pixels: as which characters, and in which colours.

use lifekit::Theme;

use super::camera::Size;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Half,
    Block,
    Ascii,
    Braille,
    Plain,
}

impl Style {
    pub fn name(self) -> &'static str {
        match self {
            Style::Half => "half",
            Style::Block => "block",
            Style::Ascii => "ascii",
            Style::Braille => "braille",
            Style::Plain => "plain",
        }
    }

    pub fn next(self) -> Style {
        match self {
            Style::Half => Style::Block,
            Style::Block => Style::Ascii,
            Style::Ascii => Style::Braille,
            Style::Braille => Style::Plain,
            Style::Plain => Style::Half,
        }
    }

    /// The pixels across and down that one glyph shows.
    pub fn tile(self) -> Size {
        match self {
            Style::Half => (1, 2),
            Style::Block | Style::Ascii | Style::Plain => (1, 1),
            Style::Braille => (2, 4),
        }
    }

    /// The columns that one glyph takes.
    pub(super) fn width(self) -> usize {
        if self == Style::Block { 2 } else { 1 }
    }

    /// Converts columns and rows to pixels: a size, or a character's position to its first pixel.
    pub fn pixels(self, (columns, rows): Size) -> Size {
        let ((across, down), width) = (self.tile(), self.width());
        (columns / width * across, rows * down)
    }

    /// The column and row of the character that shows a pixel.
    pub fn character(self, (column, row): Size) -> Size {
        let ((across, down), width) = (self.tile(), self.width());
        (column / across * width, row / down)
    }
}

/// The colours that a terminal has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    None,
    /// The 256 that nearly every terminal has.
    Indexed,
    True,
}

/// Which colours the viewer uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Look {
    pub depth: Depth,
    pub theme: Theme,
}
