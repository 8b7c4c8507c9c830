//! What a search found, and the words for it.

use std::fmt;
use std::str::FromStr;

use super::object::Object;
use super::shape::Shift;
use super::statistics::Statistics;
use super::track::Velocity;
use crate::error::{Error, Result};
use crate::pattern::Claims;

/// What a pattern is or becomes. It is shown in words, and parsed from its [key](Kind::key).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// No cell is left.
    Empty,
    /// It does not change.
    StillLife,
    /// It returns in the same place.
    Oscillator,
    /// It returns in another place.
    Spaceship,
    /// Still lifes, oscillators and spaceships that fly apart and never meet again.
    Ash,
    /// It stays, and emits spaceships for ever.
    Gun,
    /// It moves, and leaves things behind for ever. Rakes and switch engines are puffers.
    Puffer,
    /// None of these, as far as the search went.
    Unknown,
}

impl Kind {
    /// Every kind.
    pub const ALL: &[Kind] = &[
        Kind::Empty,
        Kind::StillLife,
        Kind::Oscillator,
        Kind::Spaceship,
        Kind::Ash,
        Kind::Gun,
        Kind::Puffer,
        Kind::Unknown,
    ];

    /// Its name in JSON and in a library's claims, such as `still_life`.
    pub fn key(self) -> &'static str {
        match self {
            Kind::Empty => "empty",
            Kind::StillLife => "still_life",
            Kind::Oscillator => "oscillator",
            Kind::Spaceship => "spaceship",
            Kind::Ash => "ash",
            Kind::Gun => "gun",
            Kind::Puffer => "puffer",
            Kind::Unknown => "unknown",
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.key().replace('_', " "))
    }
}

impl FromStr for Kind {
    type Err = Error;

    /// Ignores case, and takes a space or `-` for `_`.
    fn from_str(text: &str) -> Result<Kind> {
        let key = text.trim().to_lowercase().replace([' ', '-'], "_");
        Kind::ALL.iter().copied().find(|kind| kind.key() == key).ok_or_else(|| {
            let keys: Vec<&str> = Kind::ALL.iter().map(|kind| kind.key()).collect();
            Error::Invalid(format!("expected one of {}", keys.join(", ")))
        })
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
    pub(super) fn of(shift: Shift, period: u64) -> Option<Speed> {
        let Velocity { shift: (dx, dy), period } = Velocity::new(shift, period);
        let (dx, dy) = (dx.unsigned_abs(), dy.unsigned_abs());
        (shift != (0, 0)).then_some(Speed { major: dx.max(dy), minor: dx.min(dy), period })
    }

    /// Whether `text` is this speed, perhaps not in lowest terms or without its direction.
    fn is_spelt(self, text: &str) -> bool {
        let matches = || {
            let text = text.to_lowercase().replace(' ', "");
            let (cells, rest) = text.split_once('c')?;
            let digits = rest.trim_end_matches(char::is_alphabetic);
            let number = |text: &str| if text.is_empty() { Some(1) } else { text.parse().ok() };
            let period: u32 = number(digits.strip_prefix('/').unwrap_or(digits))?;
            let shift = match cells.trim_matches(['(', ')']).split_once(',') {
                Some((dx, dy)) => (number(dx)?, number(dy)?),
                None => (number(cells)?, if self.minor == 0 { 0 } else { number(cells)? }),
            };
            let shift = (shift.0.into(), shift.1.into());
            let is_same = period > 0 && Speed::of(shift, period.into())? == self;
            Some(is_same && self.direction().starts_with(&rest[digits.len()..]))
        };
        matches() == Some(true)
    }

    fn direction(self) -> &'static str {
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

/// How a population was seen to change. It proves nothing about later generations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Growth {
    /// It stays within the range that it had before.
    Steady,
    /// It falls.
    Shrinking,
    /// It rises in line with time.
    Linear,
    /// It rises with the square of time.
    Quadratic,
    /// It rises in some other way.
    Irregular,
}

impl Growth {
    /// Compares the peaks of the last three doublings of time.
    pub(super) fn of(populations: &[(u64, u128)]) -> Option<Growth> {
        let end = populations.last()?.0;
        let peak = |until: u64| {
            let within = populations.iter().filter(|(time, _)| (until / 2..=until).contains(time));
            within.map(|&(_, population)| population as f64).reduce(f64::max)
        };
        let [early, middle, late] = [peak(end / 4)?, peak(end / 2)?, peak(end)?];
        (end >= 16).then(|| match (late - middle) / (middle - early) {
            _ if late < 0.95 * middle => Growth::Shrinking,
            1.8..2.2 if late > middle => Growth::Linear,
            _ if late <= 1.02 * middle => Growth::Steady,
            1.6..2.5 => Growth::Linear,
            3.3..4.8 => Growth::Quadratic,
            _ => Growth::Irregular,
        })
    }

    /// Its name in JSON, such as `linear`.
    pub fn key(self) -> &'static str {
        match self {
            Growth::Steady => "steady",
            Growth::Shrinking => "shrinking",
            Growth::Linear => "linear",
            Growth::Quadratic => "quadratic",
            Growth::Irregular => "irregular",
        }
    }
}

/// What a pattern is or becomes. Shown, it is a few plain words: "oscillator, period 3".
///
/// Generations are counted from the pattern's own. Under a History rule only live cells count.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Identity {
    /// What it is or becomes.
    pub kind: Kind,
    /// The generations until then: 0 if it already is, and `None` if that is unknown.
    pub settles_at: Option<u64>,
    /// How many generations the search covered.
    pub searched: u64,
    /// The period of a cycle, or of the mechanism of a gun or puffer.
    pub period: Option<u64>,
    /// How far that moves in one period, to the right and down.
    pub displacement: Option<(i64, i64)>,
    /// The population of a cycle or of ash, at `settles_at`.
    pub final_population: Option<u128>,
    /// A cycle in its canonical form. It is left out, like the statistics and the census, if the
    /// population times the period passes 2^26.
    pub object: Option<Object>,
    /// The figures of a cycle.
    pub statistics: Option<Statistics>,
    /// The objects that a cycle or ash consists of, with their numbers, the commonest first.
    pub census: Vec<(Object, u64)>,
    /// What a gun or puffer adds in each period, likewise.
    pub emits: Vec<(Object, u64)>,
    /// How the population of an unknown pattern was changing.
    pub growth: Option<Growth>,
    /// The generations that the search looked at, each with its population.
    pub populations: Vec<(u64, u128)>,
}

impl Identity {
    pub(super) fn new(kind: Kind) -> Identity {
        Identity {
            kind,
            settles_at: None,
            searched: 0,
            period: None,
            displacement: None,
            final_population: None,
            object: None,
            statistics: None,
            census: Vec::new(),
            emits: Vec::new(),
            growth: None,
            populations: Vec::new(),
        }
    }

    /// The speed of a spaceship or puffer.
    pub fn speed(&self) -> Option<Speed> {
        Speed::of(self.displacement?, self.period?)
    }

    /// The apgcode of a cycle, if it has one.
    pub fn apgcode(&self) -> Option<&str> {
        self.object.as_ref()?.apgcode.as_deref()
    }

    /// The findings as a library would claim them. Of an unknown pattern nothing is claimed.
    pub fn claims(&self) -> Claims {
        Claims {
            kind: (self.kind != Kind::Unknown).then(|| self.kind.key().to_owned()),
            period: self.period,
            speed: self.speed().map(|speed| speed.to_string()),
            apgcode: self.apgcode().map(str::to_owned),
        }
    }

    /// The claims that the findings do not bear out. If the kind is unknown, none is borne out.
    ///
    /// ```
    /// let blinker = lifekit::identify(&"3o!".parse()?, &Default::default())?;
    /// let mut claims = blinker.claims();
    /// assert!(blinker.check(&claims).is_empty());
    /// claims.period = Some(3);
    /// assert_eq!(blinker.check(&claims)[0].to_string(), "period is 2, not 3");
    /// # Ok::<(), lifekit::Error>(())
    /// ```
    pub fn check(&self, claims: &Claims) -> Vec<FalseClaim> {
        let found = self.claims();
        let number = |period: Option<u64>| period.map(|period| period.to_string());
        let is_kind = |text: &str| text.parse().ok() == Some(self.kind);
        let is_speed = |text: &str| self.speed().is_some_and(|speed| speed.is_spelt(text));
        [
            ("kind", claims.kind.clone().filter(|text| !is_kind(text)), found.kind),
            ("period", number(claims.period), number(found.period)),
            ("speed", claims.speed.clone().filter(|text| !is_speed(text)), found.speed),
            ("apgcode", claims.apgcode.clone(), found.apgcode),
        ]
        .into_iter()
        .filter(|(_, claimed, found)| claimed != found)
        .filter_map(|(key, claimed, found)| Some(FalseClaim { key, claimed: claimed?, found }))
        .collect()
    }
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let generations = |count: u64| match count {
            1 => "1 generation".to_owned(),
            _ => format!("{count} generations"),
        };
        let mut words = self.kind.to_string();
        if let Some(period) = self.period.filter(|_| self.kind != Kind::StillLife) {
            words += &format!(", period {period}");
        }
        if let Some(speed) = self.speed() {
            words += &format!(", {speed}");
        }
        f.pad(&match (self.kind, self.settles_at) {
            (_, None) => format!("{words} after {}", generations(self.searched)),
            (_, Some(0)) => words,
            (Kind::Empty, Some(time)) => format!("dies out after {}", generations(time)),
            (Kind::Ash, Some(time)) => format!("settles into ash after {}", generations(time)),
            (Kind::StillLife, Some(time)) => {
                format!("becomes a {words} after {}", generations(time))
            }
            (Kind::Oscillator, Some(time)) => {
                format!("becomes an {words}, after {}", generations(time))
            }
            (_, Some(time)) => format!("becomes a {words}, after {}", generations(time)),
        })
    }
}

/// A claim that the findings do not bear out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FalseClaim {
    /// Which: `kind`, `period`, `speed` or `apgcode`.
    pub key: &'static str,
    /// What was claimed.
    pub claimed: String,
    /// What was found instead, if anything.
    pub found: Option<String>,
}

impl fmt::Display for FalseClaim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let FalseClaim { key, claimed, found } = self;
        match found {
            Some(found) => write!(f, "{key} is {found}, not {claimed}"),
            None => write!(f, "{key} is claimed to be {claimed}, but none was found"),
        }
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
