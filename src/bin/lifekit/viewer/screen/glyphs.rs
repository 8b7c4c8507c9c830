//! The character that each style draws for some pixels.

use lifekit::{Colouring, Palette, Rule, Shade};

use super::canvas::{Canvas, Mark, Pixel};
use super::frame::{Frame, Glyph, Pen};
use super::palette::Paints;
use crate::viewer::camera::Size;
use crate::viewer::style::{Look, Style};

impl Style {
    /// Whether cells and the editor's cursor have colours.
    pub fn has_colour(self, look: Look) -> bool {
        look.has_colour() && self != Style::Plain
    }

    /// Draws a canvas with its top left at `corner`.
    pub fn draw(
        self,
        canvas: &Canvas,
        (rule, colouring): (&Rule, Colouring),
        look: Look,
        frame: &mut Frame,
        corner: Size,
    ) {
        let mut paints = self
            .has_colour(look)
            .then(|| Paints::new(look, Palette::new(rule, look.theme, colouring)));
        let ((across, down), width) = (self.tile(), self.width());
        let mut tile = Vec::new();
        for top in (0..canvas.size().1).step_by(down) {
            for left in (0..canvas.size().0).step_by(across) {
                tile.clear();
                for column in left..left + across {
                    tile.extend((top..top + down).map(|row| canvas.get((column, row))));
                }
                let glyph = match &mut paints {
                    Some(paints) => self.coloured(&tile, paints),
                    None => self.uncoloured(&tile, rule),
                };
                let (column, row) = self.character((left, top));
                for column in column..column + width {
                    frame.set((corner.0 + column, corner.1 + row), glyph);
                }
            }
        }
    }

    fn coloured(self, tile: &[Pixel], paints: &mut Paints) -> Glyph {
        let first = paints.of(tile[0]);
        let (symbol, foreground, background) = match self {
            // In many fonts a block leaves the rim of its character uncovered. With the fainter half
            // as the background, no bright sliver shows there.
            Style::Half => match paints.of(tile[1]) {
                lower if lower.colour == first.colour => (' ', first, first),
                lower if lower.contrast > first.contrast => ('▄', lower, first),
                lower => ('▀', first, lower),
            },
            Style::Block => (' ', first, first),
            Style::Ascii | Style::Braille | Style::Plain => {
                let marked = |mark| tile.iter().any(|pixel| pixel.mark == mark);
                let ground = [Mark::Cursor, Mark::Selected, Mark::Found]
                    .into_iter()
                    .find(|&mark| marked(mark));
                // Where there are no cells, trails are drawn.
                let has_cells = tile.iter().any(|pixel| is_drawn(*pixel));
                let is_shown =
                    |pixel: Pixel| if has_cells { is_drawn(pixel) } else { has_trail(pixel) };
                let symbol =
                    if self == Style::Braille { braille(tile, is_shown) } else { letter(tile[0]) };
                let shown = tile.iter().filter(|pixel| is_shown(**pixel)).min_by_key(|pixel| {
                    (
                        !matches!(pixel.mark, Mark::Cursor | Mark::Stamp),
                        pixel.state().wrapping_sub(1),
                    )
                });
                let ink = paints.of(shown.copied().unwrap_or(Pixel::blank(Mark::Edge)));
                (symbol, ink, paints.of(Pixel::blank(ground.unwrap_or_default())))
            }
        };
        Glyph { symbol, pen: Pen::coloured(foreground.colour, background.colour) }
    }

    fn uncoloured(self, tile: &[Pixel], rule: &Rule) -> Glyph {
        let marked = |mark| tile.iter().any(|pixel| pixel.mark == mark);
        let symbol = match (self, tile[0].state(), tile[tile.len() - 1].state()) {
            (Style::Braille, ..) => braille(tile, is_drawn),
            (Style::Plain, 0, _) if marked(Mark::Edge) => '#',
            (Style::Plain, 0, _) => ' ',
            (Style::Plain, state, _) if state == 1 || rule.is_alive(state) => '0',
            (Style::Plain, ..) => '.',
            (Style::Ascii, 2.., _) if !rule.is_alive(tile[0].state()) => 'o',
            (Style::Ascii, ..) => letter(tile[0]),
            (_, 0, 0) if marked(Mark::Edge) => '░',
            (Style::Half, 0, 0) if tile[0].mark == Mark::Cursor => '▘',
            (Style::Half, 0, 0) if tile[1].mark == Mark::Cursor => '▖',
            (_, 0, 0) => ' ',
            (_, _, 0) => '▀',
            (_, 0, _) => '▄',
            _ => '█',
        };
        let reversed = marked(Mark::Selected) || marked(Mark::Found);
        Glyph { symbol, pen: Pen { reversed, ..Pen::PLAIN } }
    }
}

fn is_drawn(pixel: Pixel) -> bool {
    pixel.state() != 0 || pixel.mark == Mark::Edge
}

fn has_trail(pixel: Pixel) -> bool {
    pixel.state() == 0 && pixel.shade != Shade::default()
}

fn letter(pixel: Pixel) -> char {
    match (pixel.state(), pixel.mark) {
        (1.., _) => 'O',
        (_, Mark::Edge) => '#',
        (_, Mark::Outside) => ' ',
        _ if has_trail(pixel) => 'o',
        _ => '.',
    }
}

/// The character for two columns of four pixels, the left one first.
fn braille(tile: &[Pixel], is_dot: impl Fn(Pixel) -> bool) -> char {
    const DOTS: [u32; 8] = [0x01, 0x02, 0x04, 0x40, 0x08, 0x10, 0x20, 0x80];
    let dots = tile.iter().zip(DOTS).filter(|(pixel, _)| is_dot(**pixel)).map(|(_, dot)| dot);
    char::from_u32(0x2800 + dots.sum::<u32>()).filter(|&symbol| symbol != '\u{2800}').unwrap_or(' ')
}
