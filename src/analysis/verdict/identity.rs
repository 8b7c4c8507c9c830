//! What [`identify`](super::identify()) found, and the words for it.

use std::fmt;

use super::growth::Growth;
use super::gun::Gun;
use super::mechanism::{Mechanism, Snapshot};
use crate::analysis::cycle::{Kind, Object, ObjectId, RuleRange, Speed, Statistics};
use crate::analysis::run::arithmetic::lcm;
use crate::pattern::{Claims, Pattern};
use crate::rule::Rule;

const MOST_CELLS_COMPARED: u128 = 1 << 24;

/// What a pattern is or becomes. Shown, it is a few plain words: "oscillator, period 3".
///
/// Generations are counted from the pattern's own. Under a History rule only live cells count.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Identity {
    /// What it is or becomes.
    pub kind: Kind,
    /// The generations until then: 0 if it already is, and `None` if that has not been found.
    pub settles_at: Option<u64>,
    /// How many generations the search covered.
    pub searched: u64,
    /// The period of a cycle, or of the mechanism of a gun, puffer or stretcher. Oscillators
    /// that merely stand side by side have none if it would pass 2^62.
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
    /// The figures of a gun without its streams, and those streams. They are left out like a cycle's.
    pub gun: Option<Gun>,
    /// How the population of an unknown pattern was seen to change, if enough of it was seen.
    pub growth: Option<Growth>,
    /// For how many generations the population of an unknown pattern was watched.
    pub growth_searched: Option<u64>,
    /// The generations that were looked at, each with its population.
    pub populations: Vec<(u64, u128)>,
    /// What ended the work early, if that is why the kind or some of its figures are missing.
    pub cutoff: Option<Cutoff>,
    /// The generations between one ship and the next in a gun's streams. It divides the period.
    pub stream_period: Option<u64>,
    /// These match it to a named pattern: the machine of a gun or puffer, and the first generation of ash.
    pub(crate) mechanism: Option<Mechanism>,
    pub(crate) origin: Option<Snapshot>,
    /// The cells in which to look for familiar groups of the census's objects.
    pub(crate) remains: Option<Snapshot>,
}

/// What can end the work on a pattern early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cutoff {
    /// The default budget was spent. A number of generations to look at lifts it.
    Budget,
    /// The memory limit was reached.
    Memory,
    /// It was cancelled, and [asked to answer](super::IdentifyOptions::answers_when_cancelled) anyway.
    Cancelled,
}

impl Identity {
    pub(crate) fn new(kind: Kind) -> Identity {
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
            gun: None,
            growth: None,
            growth_searched: None,
            populations: Vec::new(),
            cutoff: None,
            stream_period: None,
            mechanism: None,
            origin: None,
            remains: None,
        }
    }

    /// The speed of a spaceship or puffer, or of the faster end of a stretcher.
    pub fn speed(&self) -> Option<Speed> {
        Speed::of(self.displacement?, self.period?)
    }

    /// The period of a pattern that is itself a phase of a cycle, rather than on its way to one.
    pub fn own_period(&self) -> Option<u64> {
        let is_cycle = matches!(self.kind, Kind::StillLife | Kind::Oscillator | Kind::Spaceship);
        self.period.filter(|_| is_cycle && self.settles_at == Some(0))
    }

    /// The period of a gun, puffer or stretcher, whether or not it is at work yet.
    pub fn emitting_period(&self) -> Option<u64> {
        self.period.filter(|_| self.kind.grows())
    }

    /// The apgcode of a cycle, if it has one.
    pub fn apgcode(&self) -> Option<&str> {
        self.object.as_ref()?.apgcode.as_deref()
    }

    /// The identity of the pattern that these findings are about, as it is now: a predecessor of a
    /// block is no block. It is `None` for what is no cycle and has more than 2^24 cells.
    pub fn id_of(&self, pattern: &Pattern) -> Option<ObjectId> {
        match &self.object {
            Some(object) if self.settles_at == Some(0) => Some(object.id()),
            _ if pattern.cells.population() > MOST_CELLS_COMPARED => None,
            _ => ObjectId::of_phase(pattern).ok(),
        }
    }

    /// The findings as a library would claim them. Of an unknown pattern nothing is claimed.
    pub fn claims(&self) -> Claims {
        Claims {
            kind: (self.kind != Kind::Unknown).then(|| self.kind.key().to_owned()),
            period: self.period,
            speed: self.speed().map(|speed| speed.to_string()),
            apgcode: self.apgcode().map(str::to_owned),
            ..Claims::default()
        }
    }

    /// As [`Identity::claims`], with those further figures that `other` claims too.
    fn claims_like(&self, other: &Claims) -> Claims {
        let statistics = self.statistics.as_ref();
        // A claim without Hensel letters is answered without them.
        let has_letters =
            other.max_rule.as_ref().is_some_and(|it| it.matches(char::is_alphabetic).count() > 2);
        let life_like =
            statistics.and_then(|it| it.life_like_rules.as_ref()).filter(|_| !has_letters);
        let range = life_like.or(statistics.and_then(|it| it.isotropic_rules.as_ref()));
        let max_rule =
            other.max_rule.as_ref().zip(range).map(|(claimed, RuleRange { min, max })| {
                let rule = Rule::new(claimed);
                if min.is_within(&rule) && rule.is_within(max) {
                    claimed.clone()
                } else {
                    max.to_string()
                }
            });
        Claims {
            settles_at: other.settles_at.and(self.settles_at),
            min_population: other
                .min_population
                .and(statistics.and_then(|it| it.min_population.try_into().ok())),
            modulus: other.modulus.and(statistics.and_then(|it| it.modulus)),
            max_rule,
            ..self.claims()
        }
    }

    /// Replaces claims with the findings, and says whether all of them now stand confirmed. A
    /// search that found nothing disproves nothing, so it leaves them as they are.
    pub fn update(&self, claims: &mut Claims) -> bool {
        if self.kind == Kind::Unknown {
            return self.check(claims).is_empty();
        }
        *claims = self.claims_like(claims);
        true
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
        let found = self.claims_like(claims);
        let number = |number: Option<u64>| number.map(|number| number.to_string());
        let is_kind = |text: &str| text.parse().ok() == Some(self.kind);
        let is_speed = |text: &str| self.speed().is_some_and(|speed| speed.is_spelt(text));
        let period = found.period.or(self.period_of_what_stays().filter(|_| claims.kind.is_none()));
        let main = [
            ("kind", claims.kind.clone().filter(|text| !is_kind(text)), found.kind),
            ("period", number(claims.period), number(period)),
            ("speed", claims.speed.clone().filter(|text| !is_speed(text)), found.speed),
            ("apgcode", claims.apgcode.clone(), found.apgcode),
        ];
        let further = [
            ("settles_at", number(claims.settles_at), number(found.settles_at)),
            ("min_population", number(claims.min_population), number(found.min_population)),
            ("mod", number(claims.modulus), number(found.modulus)),
            ("max_rule", claims.max_rule.clone(), found.max_rule),
        ];
        let false_ones = |all: [(&'static str, Option<String>, Option<String>); 4]| -> Vec<_> {
            let differing = all.into_iter().filter(|(_, claimed, found)| claimed != found);
            differing
                .filter_map(|(key, claimed, found)| {
                    Some(FalseClaim { key, claimed: claimed?, found })
                })
                .collect()
        };
        // The figures of the wrong thing would only be noise.
        Some(false_ones(main)).filter(|it| !it.is_empty()).unwrap_or_else(|| false_ones(further))
    }

    /// The period of ash without its spaceships. A reflector that is drawn with its glider goes by that.
    fn period_of_what_stays(&self) -> Option<u64> {
        let staying = self.census.iter().filter(|(object, _)| object.speed.is_none());
        staying.map(|(object, _)| object.period).reduce(lcm)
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
        let (is_to_be, when) = match self.settles_at {
            Some(time) => ("becomes", format!("after {}", generations(time))),
            None => ("is or becomes", format!("within {}", generations(self.searched))),
        };
        f.pad(&match self.kind {
            Kind::Unknown => format!("{words} after {}", generations(self.searched)),
            _ if self.settles_at == Some(0) => words,
            Kind::Empty => format!("dies out {when}"),
            Kind::Ash => format!("settles into ash {when}"),
            Kind::StillLife => format!("{is_to_be} a {words} {when}"),
            Kind::Oscillator => format!("{is_to_be} an {words}, {when}"),
            _ => format!("{is_to_be} a {words}, {when}"),
        })
    }
}

/// A claim that the findings do not bear out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FalseClaim {
    /// Its key in a library, such as `period`.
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
