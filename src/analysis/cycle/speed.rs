//! How fast things move.

use std::fmt;

use crate::analysis::run::arithmetic::gcd;
use crate::geometry::Shift;

/// A shift in a number of generations, in lowest terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Velocity {
    pub shift: Shift,
    pub period: u64,
}

impl Velocity {
    pub(crate) const STILL: Velocity = Velocity { shift: (0, 0), period: 1 };

    pub(crate) fn new((dx, dy): Shift, period: u64) -> Velocity {
        let common = gcd(gcd(dx.unsigned_abs(), dy.unsigned_abs()), period);
        Velocity { shift: (dx / common as i64, dy / common as i64), period: period / common }
    }
}

/// A speed in lowest terms, whatever its direction: `c/4 diagonal`, `(2,1)c/6 oblique`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Speed {
    major: u64,
    minor: u64,
    period: u64,
}

impl Speed {
    pub(crate) fn of(shift: Shift, period: u64) -> Option<Speed> {
        let Velocity { shift: (dx, dy), period } = Velocity::new(shift, period);
        let (dx, dy) = (dx.unsigned_abs(), dy.unsigned_abs());
        (shift != (0, 0)).then_some(Speed { major: dx.max(dy), minor: dx.min(dy), period })
    }

    /// The distance that it travels in [`Speed::generations`], in cells along each axis, the larger
    /// first.
    ///
    /// ```
    /// let lwss = lifekit::Catalog::builtin().find("lwss")?;
    /// let speed = lifekit::identify(lwss, &Default::default())?.speed().unwrap();
    /// assert_eq!((speed.cells(), speed.generations()), ((1, 0), 2));
    /// assert_eq!(speed.direction(), "orthogonal");
    /// # Ok::<(), lifekit::Error>(())
    /// ```
    pub fn cells(self) -> (u64, u64) {
        (self.major, self.minor)
    }

    /// The generations that it takes to travel [`Speed::cells`]. A ship's period is a multiple.
    pub fn generations(self) -> u64 {
        self.period
    }

    /// The speeds that a text can mean. It need not be in lowest terms, and without its direction
    /// `c/4` is both an orthogonal and a diagonal speed.
    pub(crate) fn spelt(text: &str) -> Vec<Speed> {
        let speeds = || {
            let text = text.to_lowercase().replace(' ', "");
            let (cells, rest) = text.split_once('c')?;
            let digits = rest.trim_end_matches(char::is_alphabetic);
            let number = |text: &str| if text.is_empty() { Some(1) } else { text.parse().ok() };
            let period: u32 =
                number(digits.strip_prefix('/').unwrap_or(digits)).filter(|&it| it > 0)?;
            let shifts = match cells.trim_matches(['(', ')']).split_once(',') {
                Some((dx, dy)) => vec![(number(dx)?, number(dy)?)],
                None => vec![(number(cells)?, 0), (number(cells)?, number(cells)?)],
            };
            let speeds = shifts
                .into_iter()
                .filter_map(|(dx, dy)| Speed::of((dx.into(), dy.into()), period.into()));
            Some(speeds.filter(|it| it.direction().starts_with(&rest[digits.len()..])).collect())
        };
        speeds().unwrap_or_default()
    }

    /// Whether `text` can mean this speed.
    pub(crate) fn is_spelt(self, text: &str) -> bool {
        Speed::spelt(text).contains(&self)
    }

    /// `orthogonal`, `diagonal` or `oblique`.
    pub fn direction(self) -> &'static str {
        match self.minor {
            0 => "orthogonal",
            minor if minor == self.major => "diagonal",
            _ => "oblique",
        }
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cells = match (self.major, self.minor) {
            (1, _) => String::new(),
            (major, minor) if minor == 0 || minor == major => major.to_string(),
            (major, minor) => format!("({major},{minor})"),
        };
        let period = if self.period == 1 { String::new() } else { format!("/{}", self.period) };
        f.pad(&format!("{cells}c{period} {}", self.direction()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn speeds_are_written_in_lowest_terms_and_read_in_any() {
        for (shift, period, written, right, wrong) in [
            ((-1, 1), 4, "c/4 diagonal", "(1,1)c/4", "c/4 orthogonal"),
            ((0, -2), 4, "c/2 orthogonal", "2c/4", "c/4"),
            ((2, 0), 5, "2c/5 orthogonal", "2C/5o", "2c/0"),
            ((1, 0), 1, "c orthogonal", "c", "fast"),
            ((-1, 2), 6, "(2,1)c/6 oblique", "(1, 2)c/6", "2c/6"),
        ] {
            let speed = Speed::of(shift, period).unwrap();
            assert_eq!(speed.to_string(), written);
            assert!(speed.is_spelt(written) && speed.is_spelt(right), "{right}");
            assert!(!speed.is_spelt(wrong), "{wrong}");
        }
    }
}
