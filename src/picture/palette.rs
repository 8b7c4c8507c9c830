//! The colour of each state of a rule, and of each shade.

use super::shade::{Colouring, LEVELS, Shade};
use crate::rule::{Family, Rule};
use crate::theme::{Rgb, Theme, along, blend, rgb};

/// How far the sparsest pixel fades, which must leave a lone glider visible.
const FAINTEST: f64 = 0.7;

/// The colours of a rule's cells under a theme, as red, green and blue. A rule file's own come first.
///
/// ```
/// use lifekit::{Colouring, Palette, Rule, Shade, Theme};
///
/// let palette = Palette::new(&Rule::life(), Theme::Light, Colouring::State);
/// assert_eq!([0, 1].map(|state| palette.colour(Shade::of(state))), [[255; 3], [0; 3]]);
/// ```
#[derive(Clone, Debug)]
pub struct Palette {
    /// From state 0, the background.
    pub(super) states: Vec<Rgb>,
    pub(super) grid: Rgb,
    pub(super) rule: Rule,
    theme: Theme,
    pub(super) colouring: Colouring,
}

impl Palette {
    /// The palette for shades that were made with this colouring.
    pub fn new(rule: &Rule, theme: Theme, colouring: Colouring) -> Palette {
        let colours = theme.colours();
        let own_background = rule.colour_of(0).filter(|_| colours.background.is_some());
        let background = own_background.or(colours.background).unwrap_or([255; 3]);
        let own = |state: usize| {
            let colour = rule.colour_of(u8::try_from(state).ok()?)?;
            // A rule's colours may have been chosen for another background, and vanish on this one.
            let vanishes =
                own_background.is_none() && (0..3).all(|i| colour[i].abs_diff(background[i]) < 48);
            Some(if vanishes { blend(colour, colours.text, 0.4) } else { colour })
        };
        let usual = |state: usize| match (state, rule.family()) {
            (1, _) if own_background.is_some() => contrasting(background),
            (1, _) => colours.live,
            (2..7, Some(Family::History | Family::Super)) => colours.history[state - 2],
            (_, Some(Family::Generations(states))) => {
                along(&colours.dying, (state - 2) as f64 / f64::from((states - 3).max(1)))
            }
            _ => distinct(state),
        };
        let states = 1..usize::from(rule.states().unwrap_or(256));
        let states = states.map(|state| own(state).unwrap_or_else(|| usual(state)));
        Palette {
            states: std::iter::once(background).chain(states).collect(),
            grid: own_background.map_or(colours.grid, |own| blend(own, contrasting(own), 0.15)),
            rule: rule.clone(),
            theme,
            colouring,
        }
    }

    /// Gives the states from 1 up these colours instead.
    pub(super) fn override_with(&mut self, colours: &[Rgb]) {
        let replaced = 1..self.states.len().min(colours.len() + 1);
        self.states.splice(replaced, colours.iter().copied().take(255));
    }

    /// The colour of grid lines, and of what lies outside a bounded grid.
    pub fn grid(&self) -> [u8; 3] {
        self.grid
    }

    /// The colour of a pixel. A state that the rule does not have gets that of its last.
    pub fn colour(&self, Shade { state, level }: Shade) -> [u8; 3] {
        let own = self.states[usize::from(state).min(self.states.len() - 1)];
        let (theme, share) = (self.theme.colours(), f64::from(level) / f64::from(LEVELS - 1));
        let faded = if self.is_transparent() { self.grid } else { self.states[0] };
        match (state, level) {
            (0, 0) => own,
            (0, _) => blend(theme.trail, faded, f64::from(level - 1) / f64::from(LEVELS - 1)),
            _ if self.shows_age_of(state) => along(&theme.ages, share),
            _ => blend(own, faded, FAINTEST * share * share.sqrt()),
        }
    }

    pub(super) fn shows_age_of(&self, state: u8) -> bool {
        self.colouring == Colouring::Age && self.rule.is_alive(state)
    }

    pub(super) fn is_transparent(&self) -> bool {
        self.theme.colours().background.is_none()
    }
}

/// Black or white, whichever stands out from a colour.
fn contrasting(colour: Rgb) -> Rgb {
    [if colour.into_iter().map(u32::from).sum::<u32>() < 384 { 255 } else { 0 }; 3]
}

/// A colour for a state of unknown meaning, with a hue far from those of the states before it.
fn distinct(state: usize) -> Rgb {
    const WHEEL: [u32; 7] = [0xe5484d, 0xe8a317, 0x46a758, 0x12a5b8, 0x3e63dd, 0xb04ad0, 0xe5484d];
    const GOLDEN: f64 = 0.618_033_988_749_895;
    let hue = 6.0 * ((state - 2) as f64 * GOLDEN).fract();
    blend(rgb(WHEEL[hue as usize]), rgb(WHEEL[hue as usize + 1]), hue.fract())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dying_cells_fade_smoothly_however_many_their_states() {
        let rule = Rule::new("345/2/60");
        for theme in [Theme::Light, Theme::Dark] {
            let Palette { states, .. } = Palette::new(&rule, theme, Colouring::State);
            let is_near = |pair: &[Rgb]| (0..3).all(|i| pair[0][i].abs_diff(pair[1][i]) < 8);
            assert!(states[2..].windows(2).all(|pair| is_near(pair) && pair[0] != pair[1]));
        }
    }
}
