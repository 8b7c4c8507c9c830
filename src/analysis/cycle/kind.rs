//! The kinds of thing that a pattern can be or become.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};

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
    /// Its ends draw apart for ever, with a wick between them: a wickstretcher or a growing spaceship.
    Stretcher,
    /// No other kind, as far as the search went.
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
        Kind::Stretcher,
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
            Kind::Stretcher => "stretcher",
            Kind::Unknown => "unknown",
        }
    }

    pub(crate) fn grows(self) -> bool {
        matches!(self, Kind::Gun | Kind::Puffer | Kind::Stretcher)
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
