//! A palette as the 256 colours that a GIF or a small PNG can have.

use super::palette::Palette;
use super::shade::{Colouring, LEVELS, Shade};
use crate::theme::Rgb;

#[derive(Clone, Debug)]
pub(super) struct Indexed {
    /// The background, the grid lines, any trail or ages, and then the states from 1 up.
    pub colours: Vec<Rgb>,
    /// The state that each colour is of, or 0.
    pub states: Vec<u8>,
    /// The index of each level of each state.
    indexes: Vec<[u8; LEVELS as usize]>,
}

impl Indexed {
    pub(super) const BACKGROUND: u8 = 0;
    pub(super) const GRID: u8 = 1;

    /// With many states, each has fewer densities, and the last few may share a colour.
    pub(super) fn new(palette: &Palette, is_zoomed_out: bool) -> Indexed {
        let colours = vec![palette.states[0], palette.grid];
        let mut indexed = Indexed { colours, states: vec![0; 2], indexes: Vec::new() };
        let mut blank = [Indexed::BACKGROUND; LEVELS as usize];
        if palette.colouring == Colouring::Trail {
            blank[1..].copy_from_slice(&indexed.add(palette, 0, LEVELS)[1..]);
        }
        indexed.indexes.push(blank);
        let states = 1..=(palette.states.len() - 1) as u8;
        let aged = states.clone().find(|&state| palette.shows_age_of(state));
        let ages = aged.map(|state| indexed.add(palette, state, LEVELS));
        let room = (256 - indexed.colours.len()) / states.len().max(1);
        let densities = if is_zoomed_out { room.clamp(1, LEVELS.into()) as u8 } else { 1 };
        for state in states {
            let ages = ages.filter(|_| palette.shows_age_of(state));
            let indexes = ages.unwrap_or_else(|| indexed.add(palette, state, densities));
            indexed.indexes.push(indexes);
        }
        indexed
    }

    /// Adds so many of a state's levels as far as there is room, and gives an index for every level.
    fn add(&mut self, palette: &Palette, state: u8, steps: u8) -> [u8; LEVELS as usize] {
        let (first, steps, levels) = (self.colours.len(), usize::from(steps), usize::from(LEVELS));
        for step in (0..steps).take(256 - first) {
            let level = (step * levels).div_ceil(steps) as u8;
            self.colours.push(palette.colour(Shade { state, level }));
            self.states.push(state);
        }
        std::array::from_fn(|level| (first + level * steps / levels).min(255) as u8)
    }

    pub(super) fn index(&self, Shade { state, level }: Shade) -> u8 {
        self.indexes[usize::from(state).min(self.indexes.len() - 1)][usize::from(level)]
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::rule::Rule;
    use crate::theme::Theme;

    #[test]
    fn every_state_has_its_own_colour() {
        for theme in [Theme::Light, Theme::Dark, Theme::Transparent] {
            for rule in
                ["Life", "/2/3", "345/2/48", "LifeHistory", "WireWorld", "LifeSuper", "JvN29"]
                    .map(Rule::new)
            {
                let indexed = Indexed::new(&Palette::new(&rule, theme, Colouring::State), false);
                let colour = |state| indexed.colours[usize::from(indexed.index(Shade::of(state)))];
                let states = 0..rule.states().unwrap_or(255) as u8;
                assert_eq!(states.clone().map(colour).collect::<BTreeSet<_>>().len(), states.len());
            }
        }
    }

    #[test]
    fn every_shade_has_an_index_and_common_ones_their_own_colour() {
        for rule in ["Life", "LifeHistory", "345/2/40", "345/2/256", "Unknown"].map(Rule::new) {
            for colouring in [Colouring::State, Colouring::Age, Colouring::Trail] {
                let palette = Palette::new(&rule, Theme::Dark, colouring);
                let indexed = Indexed::new(&palette, true);
                let colour = |shade| indexed.colours[usize::from(indexed.index(shade))];
                for (state, level) in (0..=255).flat_map(|it| (0..LEVELS).map(move |to| (it, to))) {
                    let (shade, shown) = (Shade { state, level }, colour(Shade { state, level }));
                    if level == 0 && u16::from(state) < rule.states().unwrap_or(256).min(200)
                        || state == 1 && rule.is_life()
                    {
                        assert_eq!(shown, palette.colour(shade), "{rule} {colouring:?} {shade:?}");
                    }
                }
            }
        }
    }
}
