//! The colours of pictures and plots.

use super::PictureOptions;
use crate::rule::{Family, Rule};

pub(super) type Rgb = [u8; 3];

/// A set of colours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Theme {
    /// Black cells on white.
    #[default]
    Light,
    /// Pale green cells on near black.
    Dark,
    /// Blue cells on nothing, for a page that may be light or dark.
    Transparent,
}

pub(super) struct Colours {
    /// `None` lets the page show through.
    pub background: Option<Rgb>,
    pub grid: Rgb,
    pub live: Rgb,
    /// Dying cells pass through these.
    pub dying: [Rgb; 3],
    /// The states from 2 of a History rule: once alive, marked alive and dead, starting cell, wall.
    pub history: [Rgb; 5],
    pub text: Rgb,
    pub curve: Rgb,
}

const fn rgb(code: u32) -> Rgb {
    let [_, red, green, blue] = code.to_be_bytes();
    [red, green, blue]
}

impl Theme {
    pub(super) fn colours(self) -> Colours {
        match self {
            Theme::Light => Colours {
                background: Some(rgb(0xffffff)),
                grid: rgb(0xd8dce1),
                live: rgb(0x000000),
                dying: [0xd7301f, 0xfc8d3c, 0xfde3a7].map(rgb),
                history: [0xcfe2f7, 0x1a7f37, 0xf4a6a0, 0xb8860b, 0x8c959f].map(rgb),
                text: rgb(0x1f2328),
                curve: rgb(0x0969da),
            },
            Theme::Dark => Colours {
                background: Some(rgb(0x0d1117)),
                grid: rgb(0x2a313c),
                live: rgb(0x87ffaf),
                dying: [0xffd24d, 0xd6336c, 0x2b2a7a].map(rgb),
                history: [0x16295e, 0xffffff, 0xb62324, 0xffe066, 0x6e7681].map(rgb),
                text: rgb(0xe6edf3),
                curve: rgb(0x87ffaf),
            },
            Theme::Transparent => Colours {
                background: None,
                grid: rgb(0x8c959f),
                live: rgb(0x2f81f7),
                dying: [0xe5534b, 0xdb8b2b, 0x9a9487].map(rgb),
                history: [0x9fb3c8, 0x2da44e, 0xe5534b, 0xc69026, 0x636e7b].map(rgb),
                text: rgb(0x768390),
                curve: rgb(0x2f81f7),
            },
        }
    }
}

/// The colour that lies this share of the way from one to another.
pub(super) fn blend(from: Rgb, to: Rgb, share: f64) -> Rgb {
    [0, 1, 2].map(|i| (f64::from(from[i]) * (1.0 - share) + f64::from(to[i]) * share).round() as u8)
}

/// The colours of a picture, by the numbers that its pixels hold.
#[derive(Clone, Debug)]
pub(super) struct Palette {
    /// The background's, the grid's, and then those of the states from 1.
    pub colours: Vec<Rgb>,
    pub is_transparent: bool,
}

impl Palette {
    pub(super) const BACKGROUND: u8 = 0;
    pub(super) const GRID: u8 = 1;

    pub(super) fn new(rule: &Rule, options: &PictureOptions) -> Palette {
        let theme = options.theme.colours();
        let of_state = |state: usize| match (state, rule.family()) {
            (1, _) => theme.live,
            (2..7, Some(Family::History)) => theme.history[state - 2],
            (_, Some(Family::Generations(states))) if state < states.into() => {
                let age = 2.0 * (state - 2) as f64 / f64::from((states - 3).max(1));
                let stop = usize::from(age > 1.0);
                blend(theme.dying[stop], theme.dying[stop + 1], age - stop as f64)
            }
            _ => distinct(state),
        };
        let states = usize::from(rule.states().unwrap_or(256)).max(options.colours.len() + 1);
        let states = (1..states).map(|state| {
            options.colours.get(state - 1).copied().unwrap_or_else(|| of_state(state))
        });
        let first = [theme.background.unwrap_or([255; 3]), theme.grid];
        let colours = first.into_iter().chain(states).take(256).collect();
        Palette { colours, is_transparent: theme.background.is_none() }
    }

    /// The number for a state. Those for which there is no room share the last colour.
    pub(super) fn index(&self, state: u8) -> u8 {
        match state {
            0 => Palette::BACKGROUND,
            _ => (usize::from(state) + 1).min(self.colours.len() - 1) as u8,
        }
    }
}

/// For a state of unknown meaning: a hue far from those of the states just before it.
fn distinct(state: usize) -> Rgb {
    const WHEEL: [u32; 7] = [0xe5484d, 0xe8a317, 0x46a758, 0x12a5b8, 0x3e63dd, 0xb04ad0, 0xe5484d];
    const GOLDEN: f64 = 0.618_033_988_749_895;
    let hue = 6.0 * ((state - 2) as f64 * GOLDEN).fract();
    blend(rgb(WHEEL[hue as usize]), rgb(WHEEL[hue as usize + 1]), hue.fract())
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn every_state_has_its_own_colour() {
        for theme in [Theme::Light, Theme::Dark, Theme::Transparent] {
            for (rule, states) in
                [("Life", 2), ("/2/3", 3), ("345/2/48", 48), ("LifeHistory", 7), ("WireWorld", 255)]
            {
                let options = PictureOptions { theme, ..PictureOptions::default() };
                let palette = Palette::new(&Rule::new(rule), &options);
                let colour = |state| palette.colours[usize::from(palette.index(state))];
                let colours: BTreeSet<Rgb> = (0..states).map(colour).collect();
                assert_eq!(colours.len(), usize::from(states), "{rule} in {theme:?}");
            }
        }
    }
}
