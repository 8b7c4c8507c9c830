//! One form and one identity for an object, whatever its phase, orientation and position.

use std::fmt;

use super::canonical::{Best, Form, canonical_orientation};
use super::kind::Kind;
use super::phases::{Cycle, Phases};
use super::speed::Speed;
use super::symmetry::Symmetries;
use crate::analysis::run::{Context, DEFAULT_BUDGET, Runner};
use crate::error::Result;
use crate::pattern::{CellSet, Pattern};
use crate::rule::Rule;

/// What two patterns have in common exactly if they are one object: the same but for their phase,
/// their position, and the turns that make no difference under their rule.
///
/// ```
/// use lifekit::{IdentifyOptions, Pattern, identify};
///
/// let id = |rle: &str| {
///     let pattern: Pattern = rle.parse()?;
///     Ok::<_, lifekit::Error>(identify(&pattern, &IdentifyOptions::default())?.id_of(&pattern))
/// };
/// assert_eq!(id("bo$2bo$3o!")?, id("o$obo$2o!")?);
/// // Three cells that become a block are not a block.
/// assert_ne!(id("2o$o!")?, id("2o$2o!")?);
/// # Ok::<(), lifekit::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ObjectId {
    rule: Rule,
    cells: CellSet,
    parity: u64,
}

impl ObjectId {
    /// The identity of a pattern that is no cycle, and so has only the phase that it is in.
    pub(crate) fn of_phase(pattern: &Pattern) -> Result<ObjectId> {
        let cells = canonical_orientation(pattern)?;
        Ok(ObjectId { rule: pattern.rule.clone(), cells, parity: pattern.parity() })
    }
}

/// A still life, oscillator or spaceship in its canonical form. Shown, it is its kind and size.
///
/// Two patterns give equal objects exactly if one is a phase of the other, moved, or turned in a
/// way that makes no difference under their rule.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Object {
    /// The phase and orientation that the apgcode spells, with its top left at (0, 0). Under B0
    /// it is one of an even generation. An object that needs the edges of its grid stays in place.
    pub cells: CellSet,
    /// The rule, without History or Super if there are no walls, and without a grid that it does not touch.
    pub rule: Rule,
    /// A still life, an oscillator or a spaceship.
    pub kind: Kind,
    /// Its period.
    pub period: u64,
    /// The speed of a spaceship.
    pub speed: Option<Speed>,
    /// Catagolue's name for it, if it has no walls, lives on the plane, and is not vast. A rule
    /// of more than two states has such names only if it is like Generations.
    pub apgcode: Option<String>,
    /// The least and greatest number of its cells, walls included.
    pub(crate) sizes: (u128, u128),
}

impl Object {
    /// Its identity.
    pub fn id(&self) -> ObjectId {
        ObjectId { rule: self.rule.clone(), cells: self.cells.clone(), parity: 0 }
    }

    /// The object that a pattern is, if it repeats in a number of generations that divides
    /// `period`. That takes far less than a search, and is given up after some seconds of work.
    pub(crate) fn with_period_dividing(
        pattern: &Pattern,
        period: u64,
        context: &Context,
    ) -> Result<Option<Object>> {
        let (runner, start) = Runner::new(pattern, context)?;
        let search = || Cycle::with_period_dividing(&runner, &start, period);
        let Some(cycle) = context.within(DEFAULT_BUDGET, search)?.flatten() else {
            return Ok(None);
        };
        let runner = cycle.simplest_runner(&runner)?;
        cycle.phases(&runner)?.map(|phases| Ok(Object::of(&phases)?.0)).transpose()
    }

    /// The object of a cycle, and its mod.
    pub(crate) fn of(phases: &Phases) -> Result<(Object, u64)> {
        let (runner, cycle) = (phases.runner, phases.cycle);
        let symmetries = Symmetries::of(&runner.rule);
        let modulus =
            if runner.is_bounded() { cycle.period } else { modulus(phases, &symmetries)? };
        let (mut best, mut sizes) = (Best::default(), (u128::MAX, 0));
        for (time, phase) in (cycle.start.time..).zip(phases.all().take(modulus as usize)) {
            let phase = phase?;
            runner.context.spend_on(&phase, 30)?;
            sizes = (sizes.0.min(phase.population()), sizes.1.max(phase.population()));
            if runner.parity(time) == 0 {
                best.consider(&phase, &runner.rule, &symmetries)?;
            }
        }
        let Form { text, cells, .. } = best.0.unwrap_or_default();
        let prefix = match cycle.kind() {
            Kind::StillLife => format!("xs{}", cells.population()),
            Kind::Oscillator => format!("xp{}", cycle.period),
            _ => format!("xq{}", cycle.period),
        };
        let object = Object {
            cells,
            rule: if runner.is_bounded() { runner.rule.clone() } else { runner.rule.unbounded() },
            kind: cycle.kind(),
            period: cycle.period,
            speed: Speed::of(cycle.shift, cycle.period),
            apgcode: text.map(|text| format!("{prefix}_{text}")),
            sizes,
        };
        Ok((object, modulus))
    }
}

impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cells = self.cells.population();
        f.pad(&match self.kind {
            Kind::StillLife => format!("still life of {cells} cells"),
            kind => format!("period-{} {kind} of {cells} cells", self.period),
        })
    }
}

/// The fewest generations after which the cycle is itself again, perhaps turned or flipped.
fn modulus(phases: &Phases, symmetries: &Symmetries) -> Result<u64> {
    let cycle = phases.cycle;
    // Doing that turn again and again leads back to the start, so its order divides the period.
    for order in [6, 4, 3, 2] {
        if cycle.period.is_multiple_of(order * phases.runner.table_count)
            && let Some(phase) = phases.from(cycle.period / order).next()
            && symmetries.relate(&cycle.start.cells, &phase?)?
        {
            return Ok(cycle.period / order);
        }
    }
    Ok(cycle.period)
}
