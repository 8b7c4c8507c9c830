//! The courses that a shape takes if it is left alone.

use super::describe::start_of;
use super::search::{Search, Verdict};
use crate::analysis::cycle::Cycle;
use crate::analysis::run::{Frame, Runner};
use crate::analysis::scene::{Course, ENDLESS, Future, Octagon, Shape, Shapes};
use crate::error::Result;
use crate::pattern::CellSet;
use crate::pattern::components::spans;

/// About the most generations that are looked at to find an octagon.
const MOST_LOOKS: u64 = 2048;

/// The future of a shape at time 0, if a search with this budget finds it. If it is a phase of a
/// cycle, the shape has its orbit from then on.
pub(crate) fn of<'s>(shapes: &Shapes, shape: &'s Shape, budget: u64) -> Result<Option<&'s Future>> {
    if shape.future.get().is_none()
        && let Some(future) = shapes.runner.context.attempt(budget, || search(shapes, shape))?
    {
        shape.future.get_or_init(|| future);
    }
    Ok(shape.future.get())
}

fn search(shapes: &Shapes, shape: &Shape) -> Result<Option<Future>> {
    if let Some(orbit) = shape.orbit() {
        return Ok(Some(Future { courses: vec![orbit.course], whole: Vec::new() }));
    }
    let (runner, start, mut whole) = (&shapes.runner, shape.frame()?, CellSet::default());
    let mut run = Search::new(shapes, start.clone());
    let (mut courses, known_from) = match run.run(None)? {
        None => return Ok(None),
        Some(Verdict::Cycle(cycle)) => {
            let cycle = Cycle { start: start_of(runner, &run.milestones, &cycle)?, ..cycle };
            if cycle.start.time == 0 {
                shapes.learn(shape, &cycle)?;
                return search(shapes, shape);
            }
            whole = cycle.at(runner, 0)?;
            (vec![Course::of(runner, &cycle, MOST_LOOKS, |_| Ok(()))?], cycle.start.time)
        }
        Some(Verdict::Fate(fate)) => {
            let core = fate.source.as_ref().map(|source| &source.core);
            if let Some(core) = core {
                whole = core.cycle.at(runner, 0)?;
            }
            (fate.courses(), core.or(fate.fleets.first()).map_or(0, |it| it.cycle.start.time))
        }
        Some(Verdict::Stretcher(stretcher)) => {
            let (start, end) = (&stretcher.start, stretcher.start.time + stretcher.period);
            let octagon = stretcher.shifts().fold(covered(runner, start, end)?, Octagon::swept);
            (vec![Course::active_until(octagon, ENDLESS)], start.time)
        }
    };
    if known_from > 0 {
        courses.push(Course::active_until(covered(runner, &start, known_from)?, known_from));
    }
    Ok(Some(Future { courses, whole: spans(&whole)? }))
}

/// An octagon around all that the cells cover up to a time.
fn covered(runner: &Runner, start: &Frame, end: u64) -> Result<Octagon> {
    let stride = (end - start.time).div_ceil(MOST_LOOKS / 4).max(1);
    let (mut run, mut octagon) = (runner.run(start)?, Octagon::EMPTY);
    for time in (start.time..=end).step_by(stride as usize) {
        octagon = octagon.union(Octagon::around(&run.frame_at(time)?.cells)?);
    }
    Ok(octagon.widened((stride - 1) * runner.range))
}
