//! Running a pattern, and finding out what it is and what is in it.

use std::num::NonZeroU64;
use std::ops::ControlFlow::Continue;

use lifekit::report::{Difference, Place, Recipe, SignalReport};
use lifekit::signals::Signals;
use lifekit::{
    Cancel, CompareOptions, EngineOptions, IdentifyOptions, Identity, Needle, Schedule, Synthesis,
    Universe, Warning,
};
use pyo3::prelude::*;

use super::Pattern;
use crate::arguments::Whole;
use crate::calls::{Watch, call};
use crate::errors::{Fault, Outcome};
use crate::iterators::Patterns;
use crate::reading::Given;
use crate::records::Record;

#[pymethods]
impl Pattern {
    /// The period of a still life, oscillator, spaceship, gun or puffer. For any other pattern it is None.
    #[getter]
    fn period(&self, py: Python) -> PyResult<Option<u64>> {
        Ok(self.periodic(py)?.and_then(|identity| identity.period).or(self
            .value
            .cells
            .is_empty()
            .then_some(1)))
    }

    /// How far it moves to the right and down in one period, or None if it has no period.
    #[getter]
    fn displacement(&self, py: Python) -> PyResult<Option<(i64, i64)>> {
        let shift = self.periodic(py)?.and_then(|identity| identity.displacement);
        Ok(self.period(py)?.map(|_| shift.unwrap_or_default()))
    }

    /// Catagolue's code for a still life, oscillator or spaceship. For any other pattern it is None.
    #[getter]
    fn apgcode(&self, py: Python) -> PyResult<Option<&str>> {
        Ok(self.periodic(py)?.and_then(Identity::apgcode).or(self
            .value
            .cells
            .is_empty()
            .then_some("xs0_0")))
    }

    /// The pattern so many generations on, as `pattern[n]` is.
    ///
    /// A negative number rewinds a pattern of separate still lifes, oscillators and spaceships.
    ///
    /// >>> Pattern("acorn").advance(5206).population
    /// 633
    pub(super) fn advance(&self, py: Python, numgens: Whole<i128>) -> PyResult<Pattern> {
        call(py, |engine| {
            let count = u64::try_from(numgens.0.unsigned_abs())
                .map_err(|_| lifekit::Error::from(lifekit::Limit::Generations))?;
            if numgens.0 < 0 {
                return self
                    .changed(|pattern| Ok(pattern.rewind(count, engine, |_| Continue(()))?));
            }
            let mut universe = Universe::with_options(&self.value, engine)?;
            universe.advance(count)?;
            Ok(self.derived(universe.pattern()?))
        })
    }

    /// Iterate over the pattern itself, every so many generations after it, and the last.
    ///
    /// >>> [it.population for it in Pattern("r-pentomino").run(4)]
    /// [5, 6, 7, 9, 8]
    #[pyo3(signature = (generations, every=None))]
    fn run(
        &self,
        py: Python,
        generations: Whole<u64>,
        every: Option<Whole<NonZeroU64>>,
    ) -> PyResult<Patterns> {
        let (watch, start) = (Watch::default(), self.clone());
        let mut universe =
            watch.call(py, || Ok(Universe::with_options(&self.value, &watch.engine())?))?;
        universe.plan_for(generations.0);
        let times =
            Schedule::every(every.map_or(NonZeroU64::MIN, |it| it.0), generations.0).times();
        let at = move |time: u64| {
            universe.advance(time - (universe.generation() - start.value.generation))?;
            Ok(start.derived(universe.pattern()?))
        };
        Ok(Patterns::new(watch, times.map(at)))
    }

    /// The one phase, orientation and position that every form of this object has in common.
    ///
    /// >>> Pattern("lwss")[1]("rot90").canonical() == Pattern("lwss").canonical()
    /// True
    fn canonical(&self, py: Python) -> PyResult<Pattern> {
        call(py, |engine| {
            self.changed(|pattern| Ok(pattern.make_canonical(self.identity(engine)?)?))
        })
    }

    /// Find out what it is or becomes, as `lifekit inspect --period` does.
    ///
    /// By default that takes up to about five seconds. `max_generations` looks that far whatever it costs,
    /// and `try_period` first checks a period that you know.
    ///
    /// >>> verdict = Pattern("r-pentomino").identify()
    /// >>> verdict.kind, verdict.settles_at, verdict.census["xs4_33"]
    /// ('ash', 1103, 8)
    #[pyo3(signature = (*, max_generations=None, try_period=None))]
    fn identify(
        &self,
        py: Python,
        max_generations: Option<Whole<u64>>,
        try_period: Option<Whole<NonZeroU64>>,
    ) -> PyResult<Record> {
        call(py, |engine| {
            if max_generations.is_none() && try_period.is_none() {
                return Ok(Record::verdict(&self.value, self.identity(engine)?));
            }
            let mut options = identify_options(engine);
            (options.max_generations, options.try_period) =
                (max_generations.map(|it| it.0), try_period.map(|it| it.0.get()));
            Ok(Record::verdict(&self.value, &lifekit::identify(&self.value, &options)?))
        })
    }

    /// Read it as a circuit, as `lifekit inspect --signals` does.
    ///
    /// >>> Pattern("snark with input").signals().repeat_time
    /// 43
    fn signals(&self, py: Python) -> PyResult<Record> {
        call(py, |engine| {
            let signals = Signals::of(&self.value, engine)?;
            Ok(Record::new("Signals", &SignalReport::new(&signals)).saying(&signals))
        })
    }

    /// Read it as a glider synthesis, as `lifekit inspect --synthesis` does.
    ///
    /// >>> next(lifekit.collide("glider", "glider")).synthesis().gliders
    /// 2
    fn synthesis(&self, py: Python) -> PyResult<Record> {
        call(py, |engine| {
            Ok(Record::new("Synthesis", &Recipe::new(&Synthesis::of(&self.value, engine)?)))
        })
    }

    /// Say whether another pattern is this one but for phase, orientation and position.
    ///
    /// >>> Pattern("blinker").compare("o$o$o!").verdict
    /// 'same'
    fn compare(&self, py: Python, other: Given) -> PyResult<Record> {
        call(py, |engine| {
            let (other, mut options) =
                (other.beside(&self.value, engine)?, CompareOptions::default());
            options.identify = identify_options(engine);
            let comparison =
                lifekit::compare(&self.value, &other.value, &options, |_| Continue(()))?;
            Ok(Record::new("Comparison", &Difference::new(["", ""], &comparison, None, None)))
        })
    }

    /// The parts that never affect each other, as `lifekit split` gives them.
    ///
    /// With `gap`, the parts are instead those with more than so many dead cells between them.
    ///
    /// >>> [part.apgcode for part in (Pattern("pulsar") + Pattern("block")(20, 20)).split()][1]
    /// 'xs4_33'
    #[pyo3(signature = (gap=None))]
    fn split(&self, py: Python, gap: Option<Whole<u64>>) -> PyResult<Vec<Pattern>> {
        call(py, |engine| {
            let parts = match gap {
                Some(gap) => self.value.split_by_gap(gap.0)?,
                None => self.value.split(engine, |_| Continue(()))?,
            };
            Ok(parts.into_iter().map(|part| self.derived(part)).collect())
        })
    }

    /// The places where a needle lies with dead cells around it, as `lifekit find` gives them.
    ///
    /// It is looked for in every phase and orientation, unless it must be `exact`.
    ///
    /// >>> [(match.x, match.y) for match in Pattern("gosper").find("block")]
    /// [(34, 2), (0, 4)]
    #[pyo3(signature = (needle, *, exact=false))]
    fn find(&self, py: Python, needle: Given, exact: bool) -> PyResult<Vec<Record>> {
        call(py, |engine| {
            let matches =
                matches_of(&self.needle(needle, exact, engine)?, &self.value, &engine.cancel)?;
            Ok(matches
                .iter()
                .map(|found| Record::new("Match", &Place::new("", None, found)))
                .collect())
        })
    }

    /// Put a replacement in each place that `find` gives, advanced and turned as the needle is there.
    ///
    /// >>> Pattern("gosper").replace("block", "").population
    /// 28
    #[pyo3(signature = (needle, replacement, *, exact=false))]
    fn replace(
        &self,
        py: Python,
        needle: Given,
        replacement: Given,
        exact: bool,
    ) -> PyResult<Pattern> {
        call(py, |engine| {
            let (needle, replacement) =
                (self.needle(needle, exact, engine)?, replacement.beside(&self.value, engine)?);
            let matches = matches_of(&needle, &self.value, &engine.cancel)?;
            self.changed(|pattern| {
                let (count, mut warnings) =
                    needle.replace(pattern, &matches, &replacement.value)?;
                let text = format!(
                    "{} of the matches shared cells with an earlier one, and stayed",
                    matches.len() - count
                );
                warnings.extend((count < matches.len()).then(|| Warning::new(text)));
                Ok(warnings)
            })
        })
    }
}

impl Pattern {
    pub fn identity(&self, engine: &EngineOptions) -> Outcome<&Identity> {
        if let Some(known) = self.identity.get() {
            return Ok(known);
        }
        let found = lifekit::identify(&self.value, &identify_options(engine))?;
        Ok(self.identity.get_or_init(|| found.into()))
    }

    /// Its identity, if it repeats from the start or is a gun or a puffer.
    fn periodic(&self, py: Python) -> PyResult<Option<&Identity>> {
        let is_periodic = |it: &&Identity| it.own_period().or(it.emitting_period()).is_some();
        call(py, |engine| Ok(Some(self.identity(engine)?).filter(is_periodic)))
    }

    fn needle(&self, sought: Given, exact: bool, engine: &EngineOptions) -> Outcome<Needle> {
        let sought = sought.beside(&self.value, engine)?;
        let can_run = !exact && sought.value.rule.check_runnable().is_ok();
        let identity = can_run.then(|| sought.identity(engine)).transpose()?;
        let needle = match exact {
            true => Needle::exact(&sought.value)?,
            false => Needle::with_options(&sought.value, identity, engine)?,
        };
        if !needle.suits(&self.value.rule) {
            let [own, other] = [self, &sought].map(|it| &it.value.rule);
            return Err(Fault::new(
                "RuleError",
                format!("the needle's rule is {other}, but the pattern's is {own}"),
            ));
        }
        Ok(needle)
    }
}

fn identify_options(engine: &EngineOptions) -> IdentifyOptions {
    let mut options = IdentifyOptions::default();
    options.engine = engine.clone();
    options
}

fn matches_of(
    needle: &Needle,
    pattern: &lifekit::Pattern,
    cancel: &Cancel,
) -> Outcome<Vec<lifekit::Match>> {
    Ok(needle.matches(pattern)?.map(|found| cancel.check().and(found)).collect::<Result<_, _>>()?)
}
