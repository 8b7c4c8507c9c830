//! The colours of text, of the editor's marks, and of cells as a terminal can show them.

use lifekit::{Palette, Shade, Theme};

use super::canvas::{Mark, Pixel};
use super::frame::{Colour, Pen};
use crate::viewer::style::{Depth, Look};

type Rgb = [u8; 3];

/// What a piece of text is for, which decides its colours.
#[derive(Clone, Copy)]
pub enum Role {
    Text,
    Faint,
    Key,
    Bar,
    Hint,
    Chosen,
    Notice,
    Question,
    Mistake,
}

impl Look {
    pub fn has_colour(self) -> bool {
        self.depth != Depth::None
    }

    /// Of a colour for the dark theme and one for the light, the one that applies.
    fn choose(self, [dark, light]: [u32; 2]) -> Rgb {
        let [_, red, green, blue] =
            if self.theme == Theme::Light { light } else { dark }.to_be_bytes();
        [red, green, blue]
    }

    fn shown(self, colour: Rgb) -> Colour {
        if self.depth == Depth::True {
            Colour::True(colour)
        } else {
            Colour::Indexed(nearest(colour))
        }
    }

    pub fn pen(self, role: Role) -> Pen {
        const TEXT: [u32; 2] = [0xdadfe5, 0x1f2328];
        const ACCENT: [u32; 2] = [0x87ffaf, 0x005fd7];
        const PANEL: [u32; 2] = [0x1f252d, 0xeef0f3];
        const BAR: [u32; 2] = [0x343b45, 0xd8dce1];
        let (foreground, background, without_colour) = match role {
            Role::Text => (TEXT, PANEL, Pen::PLAIN),
            Role::Faint => ([0x8f98a3, 0x626a73], PANEL, Pen::PLAIN),
            Role::Key => (ACCENT, PANEL, Pen::PLAIN),
            Role::Bar => (TEXT, BAR, Pen::REVERSED),
            Role::Hint => ([0xa3acb6, 0x50565e], BAR, Pen::REVERSED),
            Role::Chosen => ([0x000000, 0xffffff], ACCENT, Pen::REVERSED),
            Role::Notice => ([0xffffff; 2], [0x005f87; 2], Pen::REVERSED),
            Role::Question => ([0x000000; 2], [0xffd75f; 2], Pen::REVERSED),
            Role::Mistake => ([0xffffff; 2], [0xaf0000; 2], Pen::REVERSED),
        };
        let [foreground, background] =
            [foreground, background].map(|it| self.shown(self.choose(it)));
        if self.has_colour() { Pen::coloured(foreground, background) } else { without_colour }
    }
}

/// The colours of a rule's pixels. Each is worked out when a frame first needs it.
pub struct Paints {
    look: Look,
    palette: Palette,
    /// By state: the shades and marks that have come up, with their colours and contrasts.
    known: Vec<Vec<(Pixel, Paint)>>,
}

#[derive(Clone, Copy)]
pub struct Paint {
    pub colour: Colour,
    /// How much it stands out from the background.
    pub contrast: u32,
}

impl Paints {
    pub fn new(look: Look, palette: Palette) -> Paints {
        Paints { look, palette, known: vec![Vec::new(); 256] }
    }

    pub fn of(&mut self, pixel: Pixel) -> Paint {
        let state = usize::from(pixel.state());
        if let Some(&(_, paint)) = self.known[state].iter().find(|(known, _)| *known == pixel) {
            return paint;
        }
        let (colour, background) = (self.colour(pixel), self.palette.colour(Shade::default()));
        let paint =
            Paint { colour: self.look.shown(colour), contrast: distance(colour, background) };
        self.known[state].push((pixel, paint));
        paint
    }

    fn colour(&self, pixel: Pixel) -> Rgb {
        let between = |a: Rgb, b: Rgb| [0, 1, 2].map(|i| a[i].midpoint(b[i]));
        let own = self.palette.colour(pixel.shade);
        self.look.choose(match (pixel.mark, pixel.state()) {
            (Mark::Cursor, 0) => [0xd75f00, 0xffaf00],
            (Mark::Cursor, _) => [0xffff00, 0xd70000],
            (Mark::Stamp, _) => [0xff87ff, 0xaf00d7],
            (Mark::Selected, 0) => [0x005f87, 0xafd7ff],
            (Mark::Selected, 1) => [0xd7ffff, 0x00005f],
            (Mark::Found, 0) => [0x5f5f00, 0xffffaf],
            (Mark::Edge, 0) => [0x6e7681, 0x9aa3ad],
            (Mark::Chequer, 0) => return between(own, self.palette.grid()),
            (Mark::Outside, 0) => return self.palette.grid(),
            _ => return own,
        })
    }
}

fn distance(a: Rgb, b: Rgb) -> u32 {
    a.into_iter().zip(b).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
}

/// The terminal's colour that comes closest, from its 6 x 6 x 6 cube and its 24 greys.
fn nearest(colour: Rgb) -> u8 {
    const LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];
    let of_code = |code: u8| match code {
        232.. => [8 + 10 * (code - 232); 3],
        _ => [36, 6, 1].map(|place| LEVELS[usize::from((code - 16) / place % 6)]),
    };
    // A wrong hue is worse than a wrong brightness, or greys would turn up among fading colours.
    let hue = |[red, green, blue]: Rgb| [red, green].map(|it| i32::from(it) - i32::from(blue));
    let error = |&code: &u8| {
        let ([a, b], [c, d]) = (hue(of_code(code)), hue(colour));
        let of_hue = (a - c).pow(2) + (b - d).pow(2) + (a - b - c + d).pow(2);
        distance(of_code(code), colour) + of_hue.unsigned_abs()
    };
    (16..=255).min_by_key(error).unwrap_or_default()
}
