//! The editor's two questions to the solver, about a selection.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use lifekit::solve::{Cycle, Outcome, Question, SolveOptions, Solver, Template};
use lifekit::{CellSet, EngineOptions, Error, Pattern, Rect, Result};

use crate::process::words::counted;

/// How far outside the selection a still life may reach, and a parent outside its child.
const STILL_LIFE_MARGIN: u64 = 8;
const PARENT_MARGIN: u64 = 2;
/// For how long a solution is made smaller.
const POLISHING: Duration = Duration::from_millis(300);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wish {
    StillLife,
    Parent,
}

impl Wish {
    /// The cells to put in the place of those selected, and what to say of them.
    pub fn grant(
        self,
        mut selected: Pattern,
        area: Rect,
        engine: &EngineOptions,
    ) -> Result<(CellSet, String)> {
        if selected.cells.is_empty() {
            return Err(Error::Invalid("the selection has no live cells".into()));
        }
        selected.rule = selected.rule.unbounded();
        let (cells, what) = match self {
            Wish::StillLife => (still_life(&selected, area, engine)?, "a still life"),
            Wish::Parent => (parent(selected, engine)?, "a parent"),
        };
        let size = counted(cells.population(), "cell");
        Ok((cells, format!("{what} of {size}; enter puts it down")))
    }
}

/// The selection's dead cells stay dead, unless there is no other way.
fn still_life(selected: &Pattern, area: Rect, engine: &EngineOptions) -> Result<CellSet> {
    for kept in [Some(area), None] {
        let template = Template::around(selected, area.widened(STILL_LIFE_MARGIN), kept)?;
        if let (Some(cells), _) =
            small_solution(&Question::completion(&template, Cycle::default())?, engine)?
        {
            return Ok(cells);
        }
    }
    Err(Error::Invalid(format!(
        "no still life within {STILL_LIFE_MARGIN} of the selection has these cells"
    )))
}

fn parent(mut child: Pattern, engine: &EngineOptions) -> Result<CellSet> {
    // The parent will be at the board's generation, which matters under B0.
    child.generation = child.generation.saturating_add(1);
    match small_solution(&Question::parent(&child, 1, PARENT_MARGIN)?, engine)? {
        (Some(cells), _) => Ok(cells),
        (None, solver) if solver.is_garden_of_eden() => {
            Err(Error::Invalid("it is a Garden of Eden: it has no parent".into()))
        }
        (None, _) => {
            Err(Error::Invalid(format!("it has no parent within {PARENT_MARGIN} of its box")))
        }
    }
}

/// The smallest solution that is found soon after the first.
fn small_solution(
    question: &Question,
    engine: &EngineOptions,
) -> Result<(Option<CellSet>, Solver)> {
    let (mut options, is_enough) = (SolveOptions::default(), Arc::new(AtomicBool::new(false)));
    (options.smallest, options.engine) = (true, engine.clone());
    let stops = Arc::clone(&is_enough);
    options.engine.cancel = engine.cancel.or(move || stops.load(Ordering::Relaxed));
    let (mut solver, mut found_at) = (Solver::new(question, &options), None);
    let solution = solver.next_with(|solver| {
        if solver.outcome() == Outcome::Found {
            is_enough.store(
                found_at.get_or_insert_with(Instant::now).elapsed() >= POLISHING,
                Ordering::Relaxed,
            );
        }
    });
    Ok((solution.transpose()?.map(|solution| solution.pattern.cells), solver))
}
