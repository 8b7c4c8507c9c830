//! What passes through a circuit: what comes in, what goes out, and how soon it can take another.
//!
//! ```
//! use lifekit::signals::Signals;
//!
//! let snark = lifekit::Catalog::builtin().find("snark with input")?;
//! let signals = Signals::of(snark, &Default::default())?;
//! assert_eq!(signals.to_string(), "a stable 90° reflector that keeps the colour; repeat time 43");
//! # Ok::<(), lifekit::Error>(())
//! ```
//!
//! The spaceships and Herschels are taken out of the first generation, and what is left must stand by
//! itself. That is the fixed part. The whole is then run until it has settled, and compared with it.

mod circuit;
mod herschel;
mod passage;
mod repeat;
mod words;

pub use super::scene::Lane;

use super::cycle::Object;
use super::run::{Context, DEFAULT_BUDGET, Runner};
use super::scene::Shapes;
use crate::engine::EngineOptions;
use crate::error::{Error, Result};
use crate::pattern::Pattern;
use circuit::Circuit;
use passage::Passage;

/// What a circuit does with its signals. Shown, it is a sentence.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Signals {
    /// What comes in, in the order of arrival. A spaceship that touches nothing is no signal.
    pub inputs: Vec<Signal>,
    /// What goes out, in the order of leaving.
    pub outputs: Vec<Signal>,
    /// The period of the fixed part, if it has any cells: 1 if it is stable.
    pub period: Option<u64>,
    /// Whether the fixed part ends as it would have without the signals.
    pub restored: bool,
    /// For one spaceship that comes in: the least gap such that a second one, at that gap or any
    /// longer, does the same. Only multiples of the period count as gaps.
    pub repeat_time: Option<u64>,
    /// For one glider in and one out: whether their lanes are both even or both odd.
    pub keeps_colour: Option<bool>,
    /// For one Herschel in and one out: the usual name, such as `Fx77`.
    pub conduit: Option<String>,
}

/// Something that comes in or goes out.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Signal {
    /// The spaceship, or `None` for a Herschel.
    pub ship: Option<Object>,
    /// Its way. A Herschel heads east as `o$obo$3o$2bo!`, and its lane goes by that phase.
    pub lane: Lane,
    /// For a spaceship, the last generation before it has any effect, or the first from which it is on
    /// its way out. For a Herschel, the one in which it has that phase, which may be before the start.
    pub generation: i64,
}

impl Signal {
    /// Whether it is a spaceship of five cells that moves one cell diagonally in four generations.
    pub fn is_glider(&self) -> bool {
        self.ship.as_ref().is_some_and(|ship| {
            let speed = ship.speed.map(|speed| (speed.cells(), speed.generations()));
            (ship.sizes, ship.period, speed) == ((5, 5), 4, Some(((1, 1), 4)))
        })
    }
}

impl Signals {
    /// Reads a pattern as a fixed part and its signals. Cells that die without touching anything are
    /// ignored, and so are the trail and marks of a History rule.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if it has no signal, if the signal cannot be told from the fixed part, or if
    /// it does not settle within some seconds of work.
    pub fn of(pattern: &Pattern, engine: &EngineOptions) -> Result<Signals> {
        let context = Context::new(engine);
        let (runner, start) = Runner::new(pattern, &context)?;
        if runner.is_bounded() {
            return Err(Error::Invalid(
                "signals are followed on the plane, not on a bounded grid".into(),
            ));
        }
        let shapes = Shapes::new(&runner);
        let follow = || Passage::through(Circuit::read(&shapes, &start)?);
        let passage = context.within(DEFAULT_BUDGET, follow)?.ok_or_else(|| {
            Error::Invalid(
                "its signals could not be followed to their end in some seconds of work".into(),
            )
        })?;
        let repeat_time = context.attempt(DEFAULT_BUDGET, || passage.repeat_time())?;
        let (inputs, outputs) = (passage.inputs.clone(), passage.outputs.clone());
        let keeps_colour = match (&inputs[..], &outputs[..]) {
            ([from], [to]) if from.is_glider() && to.is_glider() => {
                Some((from.lane.number - to.lane.number) % 2 == 0)
            }
            _ => None,
        };
        let fixed = &passage.circuit.fixed;
        let period = (!fixed.start.cells.is_empty()).then_some(fixed.period);
        let (restored, conduit) = (passage.is_restored, passage.conduit());
        Ok(Signals { inputs, outputs, period, restored, repeat_time, keeps_colour, conduit })
    }
}
