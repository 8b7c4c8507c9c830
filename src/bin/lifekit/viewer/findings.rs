//! What a pattern is, in the words that the viewer shows.

use lifekit::{Catalog, IdentifyOptions, Kind, Names, Pattern, identify};

use super::camera::Point;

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
    /// Objects get their names from the user's patterns or the catalogue.
    pub fn new(
        pattern: &Pattern,
        user_patterns: &[Pattern],
        options: &IdentifyOptions,
    ) -> Findings {
        let identity = match identify(pattern, options) {
            Ok(identity) => identity,
            Err(error) => return Findings { verdict: error.to_string(), ..Findings::default() },
        };
        let names = Names::with_options(
            user_patterns.iter().chain(Catalog::builtin().patterns()),
            &options.engine,
        );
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
