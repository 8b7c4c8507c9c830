//! Making patterns: collisions, solutions and soup searches.

use std::num::NonZeroU64;
use std::ops::ControlFlow::Continue;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use lifekit::collide::{CollideOptions, Collisions};
use lifekit::solve::{Cycle, Outcome as Ending, Question, SolveOptions, Solver};
use lifekit::store::{CensusFile, Plan, StoreOptions};
use lifekit::{Census, Error, SoupSearch};
use pyo3::prelude::*;

use crate::arguments::{Several, Whole, seconds};
use crate::calls::{Watch, call, locked, within_time};
use crate::errors::{Fault, Outcome, warn_about, warn_later};
use crate::iterators::Patterns;
use crate::pattern::Pattern;
use crate::reading::{Given, Reading};
use crate::records::{NAMES, Record};

/// Iterate over every collision of two or more still lifes, oscillators or spaceships, each once.
///
/// A third or later pattern first touches the reaction within `within` generations of its start.
///
/// >>> sum(1 for crash in lifekit.collide("glider", "block"))
/// 6
#[pyfunction]
#[pyo3(signature = (*patterns, within=None, rule=None))]
pub fn collide(
    py: Python,
    patterns: Vec<Given>,
    within: Option<Whole<u64>>,
    rule: Option<String>,
) -> PyResult<Patterns> {
    let (watch, reading, mut options) =
        (Watch::default(), Reading::under(rule), CollideOptions::default());
    (options.within, options.engine) =
        (within.map_or(options.within, |within| within.0), watch.engine());
    let (collisions, first) = watch.call(py, || {
        let patterns = patterns.into_iter().map(|given| given.open(&reading, &options.engine));
        let patterns = patterns.collect::<Outcome<Vec<_>>>()?;
        let values = Vec::from_iter(patterns.iter().map(|pattern| pattern.value.clone()));
        Ok((Collisions::new(&values, &options)?, patterns.into_iter().next().unwrap_or_default()))
    })?;
    Ok(Patterns::new(watch, collisions.map(move |pattern| Ok(first.derived(pattern?)))))
}

/// The solutions of `solve`. Once they have run out, its attributes say what was proved.
#[pyclass(frozen, extends = Patterns, module = "lifekit")]
pub struct Solutions(Arc<Mutex<Proved>>);

/// The outcome, whether the search is complete, and whether it has found a Garden of Eden.
struct Proved(Ending, bool, bool);

#[pymethods]
impl Solutions {
    /// "found", "none" if it is proved that there is no solution, or else "stopped".
    #[getter]
    fn outcome(&self) -> String {
        locked(&self.0).0.to_string()
    }

    /// Whether the search has ended with all that was asked for.
    #[getter]
    fn complete(&self) -> bool {
        locked(&self.0).1
    }

    /// Whether it is proved that the pattern has no parent of any size.
    #[getter]
    fn garden_of_eden(&self) -> bool {
        locked(&self.0).2
    }
}

/// Find patterns to order, as `lifekit solve` does. Give one of `template`, `box` and `parent`.
///
/// It gives one solution, or up to `solutions`, which may be "all". An iterator that ends with none has
/// proved that there is none. If `time` seconds pass before either, it raises `TimeLimitError`.
///
/// >>> next(lifekit.solve(box=(4, 4), period=4, move=(1, 1))).name
/// 'Glider'
/// >>> list(lifekit.solve(box=(3, 3), period=4, move=(1, 1)))
/// []
/// >>> next(lifekit.solve(parent="pulsar"))[1] == Pattern("pulsar")
/// True
#[pyfunction]
#[pyo3(signature = (
    template=None, *, r#box=None, parent=None, period=None, r#move=None, symmetry=None, generations=None,
    margin=None, rule=None, solutions=None, smallest=false, time=None,
))]
#[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
pub fn solve(
    py: Python,
    template: Option<crate::reading::Source>,
    r#box: Option<Several<u64, 2>>,
    parent: Option<Given>,
    period: Option<Whole<NonZeroU64>>,
    r#move: Option<Several<i64, 2>>,
    symmetry: Option<&str>,
    generations: Option<Whole<NonZeroU64>>,
    margin: Option<Whole<u64>>,
    rule: Option<String>,
    solutions: Option<&Bound<PyAny>>,
    smallest: bool,
    time: Option<f64>,
) -> PyResult<Py<Solutions>> {
    let (watch, reading, mut options) =
        (Watch::default(), Reading::under(rule), SolveOptions::default());
    (options.smallest, options.engine) = (smallest, within_time(&watch.engine(), seconds(time)?));
    if let Some(count) = solutions {
        let is_all = count.extract().is_ok_and(|word: &str| word == "all");
        options.solutions =
            if is_all { None } else { Some(count.extract::<Whole<NonZeroU64>>()?.0) };
    }
    let asks_for_cycle = period.is_some() || r#move.is_some() || symmetry.is_some();
    let question = watch.call(py, || {
        let cycle = Cycle {
            period: period.map_or(1, |period| period.0.get()),
            displacement: r#move.map_or((0, 0), |shift| shift.0.into()),
            symmetry: symmetry.map(str::parse).transpose()?.unwrap_or_default(),
        };
        Ok(match (template, r#box, parent) {
            (_, _, None) if generations.is_some() || margin.is_some() => {
                return Err(Fault::input("generations and margin go with parent"));
            }
            (Some(source), None, None) => {
                let (item, template) = reading.sources(&watch.engine())?.template(source.word())?;
                item.warn(warn_about);
                Question::completion(&template, cycle)?
            }
            (None, Some(size), None) => Question::in_box(size.0.into(), &reading.rule()?, cycle)?,
            (None, None, Some(_)) if asks_for_cycle => {
                return Err(Fault::input("period, move and symmetry do not go with parent"));
            }
            (None, None, Some(child)) => {
                let child = child.open(&reading, &watch.engine())?.value;
                Question::parent(
                    &child,
                    generations.map_or(1, |it| it.0.get()),
                    margin.map_or(2, |it| it.0),
                )?
            }
            _ => return Err(Fault::input("give exactly one of template, box and parent")),
        })
    })?;
    let proved = Arc::new(Mutex::new(Proved(Ending::Stopped, false, false)));
    let (mut solver, told) = (Solver::new(&question, &options), Arc::clone(&proved));
    let items = std::iter::from_fn(move || {
        let next = solver.next();
        *locked(&told) = Proved(solver.outcome(), solver.is_complete(), solver.is_garden_of_eden());
        // However often it is asked, a search that was stopped must not look like a proof.
        let stopped = (solver.outcome() == Ending::Stopped).then_some(Err(Error::Cancelled));
        Some(match next.or(stopped)? {
            Ok(mut solution) => {
                let name = solution.object.as_ref().and_then(|object| NAMES.of(object));
                solution.pattern.metadata.name = name.map(str::to_owned);
                Ok(Pattern::new(solution.pattern, None))
            }
            Err(Error::Cancelled) if solver.outcome() == Ending::Found => {
                warn_later([
                    "the search was stopped, so there may be more or smaller solutions".into()
                ]);
                return None;
            }
            Err(Error::Cancelled) => Err(Fault::new(
                "TimeLimitError",
                "stopped: nothing was found, and nothing is proved",
            )),
            Err(error) => Err(error.into()),
        })
    });
    Py::new(
        py,
        PyClassInitializer::from(Patterns::new(watch, items)).add_subclass(Solutions(proved)),
    )
}

/// Search Catagolue's random soups, as `lifekit search` does, for `count` soups or `time` seconds.
///
/// A root gives the same soups every time, and without one they are new. With `output` the soups are added
/// to that census file, also after Ctrl-C, and the result is all that the file holds.
///
/// >>> census = lifekit.search(count=20, root="demo")
/// >>> census.soups, next(iter(census))
/// (20, 'xs4_33')
#[pyfunction]
#[pyo3(signature = (count=None, *, time=None, rule=None, symmetry=None, root=None, start=None, output=None))]
#[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
pub fn search(
    py: Python,
    count: Option<Whole<u64>>,
    time: Option<f64>,
    rule: Option<String>,
    symmetry: Option<&str>,
    root: Option<&str>,
    start: Option<Whole<u64>>,
    output: Option<PathBuf>,
) -> PyResult<Record> {
    call(py, |engine| {
        if count.is_none() && time.is_none() && output.is_none() {
            return Err(Fault::input("a search needs a count, a time or an output"));
        }
        let file =
            output.map(|path| CensusFile::new(&path, &StoreOptions::default())).transpose()?;
        let plan = Plan::new(file.as_ref(), root, start.map(|it| it.0), count.map(|it| it.0))?;
        let earlier = plan.earlier.as_ref();
        let rule = Reading::under(rule.or(earlier.map(|it| it.rule().to_string()))).rule()?;
        let symmetry = symmetry
            .map(str::parse)
            .transpose()?
            .or(earlier.map(Census::symmetry))
            .unwrap_or_default();
        let mut census = Census::new(&rule, symmetry);
        // Adding no soups shows, before any work, whether the file is of this rule and symmetry.
        earlier.cloned().map(|mut earlier| earlier.merge(&census)).transpose()?;
        let engine = within_time(engine, seconds(time)?);
        let ending = SoupSearch::new(&rule, symmetry)?
            .run(&plan.range, &engine, |more| census.merge(more).map(Continue));
        let whole = file.map(|file| file.add(&census)).transpose()?;
        match ending {
            Ok(()) | Err(Error::Cancelled) => {
                Ok(Record::new("Census", whole.as_ref().unwrap_or(&census)))
            }
            Err(error) => Err(error.into()),
        }
    })
}
