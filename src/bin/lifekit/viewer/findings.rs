//! What a pattern is, in the words that the viewer shows.

use lifekit::{CellSet, IdentifyOptions, Kind, Names, Pattern, Result, Universe, identify};

use super::camera::Point;
use super::stamp::Stamp;

#[derive(Clone, Debug, Default)]
pub struct Findings {
    pub verdict: String,
    /// What it leaves or emits: each object's count and name, the commonest first.
    pub objects: Vec<(u64, String)>,
    pub objects_are: &'static str,
    pub flight: Option<Flight>,
}

/// It is a spaceship that moves by `shift` in every `period`, from a generation on.
#[derive(Clone, Copy, Debug)]
pub struct Flight {
    pub shift: Point,
    pub period: u64,
    pub from: u64,
}

impl Findings {
    pub fn new(pattern: &Pattern, names: &Names, options: &IdentifyOptions) -> Findings {
        let identity = match identify(pattern, options) {
            Ok(identity) => identity,
            Err(error) => return Findings { verdict: error.to_string(), ..Findings::default() },
        };
        let name =
            names.of_identity(&identity).filter(|&it| Some(it) != pattern.metadata.name.as_deref());
        let is_one_object = matches!(identity.census[..], [(_, 1)]);
        let (objects_are, objects) = match identity.kind {
            Kind::Gun => ("each period it emits", &identity.emits[..]),
            Kind::Puffer => ("each period it leaves", &identity.emits[..]),
            _ if is_one_object => ("", &[][..]),
            _ if identity.settles_at == Some(0) => ("it consists of", &identity.census[..]),
            _ => ("it leaves", &identity.census[..]),
        };
        let flight = || {
            let from = pattern.generation.checked_add(identity.settles_at?)?;
            Some(Flight { shift: identity.displacement?, period: identity.period?, from })
        };
        Findings {
            verdict: name
                .map_or_else(|| identity.to_string(), |name| format!("{identity}: {name}")),
            objects: objects.iter().map(|(object, count)| (*count, names.title(object))).collect(),
            objects_are,
            flight: flight().filter(|_| identity.kind == Kind::Spaceship),
        }
    }
}

/// What the board will become, as it is being edited.
#[derive(Clone, Debug, Default)]
pub struct Forecast {
    pub words: String,
    /// Its cells once it has settled.
    pub cells: CellSet,
}

impl Forecast {
    pub fn new(
        board: Pattern,
        stamp: Option<(Stamp, Point)>,
        names: &Names,
        options: &IdentifyOptions,
    ) -> Forecast {
        Forecast::of(board, stamp, names, options)
            .unwrap_or_else(|error| Forecast { words: error.to_string(), ..Forecast::default() })
    }

    fn of(
        mut board: Pattern,
        stamp: Option<(Stamp, Point)>,
        names: &Names,
        options: &IdentifyOptions,
    ) -> Result<Forecast> {
        if let Some((stamp, (x, y))) = stamp {
            if let Some(area) = stamp.lifted_from {
                board.cells = board.cells.difference(&board.cells.cropped(area)?)?;
            }
            board.cells = board.cells.union(&stamp.cells.translated(x, y)?)?;
        }
        let (identity, mut universe) =
            (identify(&board, options)?, Universe::with_options(&board, &options.engine)?);
        let Some(settles_at) = identity.settles_at else {
            return Ok(Forecast { words: identity.to_string(), ..Forecast::default() });
        };
        universe.advance(settles_at)?;
        let words = match identity.census.is_empty() && names.of_identity(&identity).is_none() {
            true => identity.to_string(),
            false => format!("{identity}: {}", names.outcome(&identity)),
        };
        Ok(Forecast { words, cells: universe.cells()? })
    }
}
