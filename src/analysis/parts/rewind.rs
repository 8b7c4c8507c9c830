//! Running a pattern backward, which can be done while it consists of separate cycles.
//!
//! Each cycle has one past of its own. Looking back along their courses gives the earliest time at
//! which any two can have been near each other. Only from then on must the past be checked, by
//! running it forward.

use std::ops::ControlFlow;

use super::members::members;
use crate::analysis::cycle::Cycle;
use crate::analysis::run::arithmetic::lcm;
use crate::analysis::run::{Context, Frame, Runner};
use crate::analysis::scene::{Encounter, Piece, Shapes, encounters};
use crate::analysis::verdict::own_cycle;
use crate::engine::EngineOptions;
use crate::error::{Error, Limit, Result, Warning};
use crate::pattern::components::{Groups, Span};
use crate::pattern::{CellSet, Claims, Pattern};

/// The longest common period of cycles that stay near each other.
const LONGEST_LAP: u64 = 1 << 24;

/// The members as they were so many generations ago. The frame's time tells only the parity.
fn earlier<'a>(
    shapes: &Shapes,
    members: impl IntoIterator<Item = &'a Piece>,
    generations: u64,
) -> Result<Frame> {
    Ok(Frame {
        cells: shapes.cells_after(members, -i128::from(generations))?,
        time: generations % 2,
    })
}

/// The members of a pattern, and which of them may have been near each other.
pub(super) struct Past<'a> {
    shapes: &'a Shapes<'a>,
    members: &'a [Piece],
    encounters: Vec<Encounter>,
}

impl<'a> Past<'a> {
    pub(super) fn of(shapes: &'a Shapes<'a>, members: &'a [Piece]) -> Result<Past<'a>> {
        let courses: Vec<_> = members.iter().map(|member| member.course(0).reversed()).collect();
        Ok(Past { shapes, members, encounters: encounters(&shapes.runner, &courses, |_, _| true)? })
    }

    /// Whether the members, put back so many generations, become what they are now. With `None`,
    /// whether that is so however far they are put back.
    pub(super) fn holds(&self, generations: Option<u64>) -> Result<bool> {
        // Members that meet none of each other need not be run together, nor as far back.
        let mut crowds = Groups::new(self.members.len());
        let is_in_time = |it: &&Encounter| generations.is_none_or(|back| it.first <= back);
        for encounter in self.encounters.iter().filter(is_in_time) {
            crowds.join(encounter.pair[0], encounter.pair[1]);
        }
        let mut by_crowd = vec![Vec::new(); self.members.len()];
        for &encounter in self.encounters.iter().filter(is_in_time) {
            by_crowd[crowds.leader(encounter.pair[0])].push(encounter);
        }
        for crowd in crowds.gather(0..self.members.len()).into_iter().filter(|it| it.len() > 1) {
            if !self.holds_for(&crowd, &by_crowd[crowd[0]], generations)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn holds_for(
        &self,
        crowd: &[usize],
        encounters: &[Encounter],
        generations: Option<u64>,
    ) -> Result<bool> {
        let first = encounters.iter().map(|it| it.last.saturating_add(1)).max().unwrap_or(0);
        let lap =
            encounters.iter().map(|it| it.common_period).fold(self.shapes.runner.table_count, lcm);
        let generations = generations.unwrap_or(first.saturating_add(lap));
        // Before the first encounter, one lap that holds stands for all.
        let stops = match generations.checked_sub(first.saturating_add(lap)) {
            Some(more) => [first + more % lap + lap, first + more % lap],
            None => [generations; 2],
        };
        if lap > LONGEST_LAP && stops[0] > LONGEST_LAP {
            return Ok(false);
        }
        let at = |generations| {
            earlier(self.shapes, crowd.iter().map(|&it| &self.members[it]), generations)
        };
        let start = at(stops[0])?;
        let mut run = self.shapes.runner.run(&start)?;
        for stop in [stops[1], 0] {
            let time = start.time.checked_add(stops[0] - stop).ok_or(Limit::Generations)?;
            if run.frame_at(time)?.cells != at(stop)?.cells {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The two members that would have met last, in reading order, if it is a matter of two.
    pub(super) fn culprits(&self, generations: Option<u64>) -> Result<Option<[&'a Piece; 2]>> {
        let mut encounters = self.encounters.clone();
        encounters.sort_by_key(|it| (it.last, it.pair));
        for encounter in encounters {
            if !self.holds_for(&encounter.pair, &[encounter], generations)? {
                let mut pair = encounter.pair.map(|owner| &self.members[owner]);
                pair.sort_by_key(|member| member.spans().next());
                return Ok(Some(pair));
            }
        }
        Ok(None)
    }
}

impl Pattern {
    /// Takes a pattern of separate still lifes, oscillators and spaceships back in time, at a cost
    /// that does not depend on how far. The generation count stops at 0, or under B0 at 0 or 1.
    /// It warns if trails and marks are lost.
    ///
    /// ```
    /// let mut glider: lifekit::Pattern = "bo$2bo$3o!".parse()?;
    /// glider.rewind(4_000_000_000, &Default::default(), |_| std::ops::ControlFlow::Continue(()))?;
    /// assert_eq!(glider.extent().x, -1_000_000_000);
    /// # Ok::<(), lifekit::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if a part does not repeat, or running the result would not give the
    /// pattern back. The pattern then stays as it is.
    pub fn rewind(
        &mut self,
        generations: u64,
        engine: &EngineOptions,
        progress: impl FnMut(u64) -> ControlFlow<()>,
    ) -> Result<Vec<Warning>> {
        let context = Context::reporting(engine, progress);
        let (runner, start) = Runner::new(self, &context)?;
        if generations == 0 {
            return Ok(Vec::new());
        }
        let cells = rewound(&runner, &start, generations)?;
        let has_marks = start.cells != self.cells;
        let parity = if self.rule.alternates() { (self.generation ^ generations) & 1 } else { 0 };
        self.generation = self.generation.checked_sub(generations).unwrap_or(parity);
        (self.cells, self.metadata.claims) = (cells, Claims::default());
        Ok(Vec::from_iter(
            has_marks.then(|| Warning::new("its trails and marks have no past, and are left out")),
        ))
    }
}

fn rewound(runner: &Runner, start: &Frame, generations: u64) -> Result<CellSet> {
    let refusal = |reason: String| Error::Invalid(format!("it cannot be run backward: {reason}"));
    if runner.is_bounded()
        && let Some(Cycle { period, .. }) = own_cycle(&Shapes::new(runner), start)?
    {
        return Ok(runner.evolve(start, period - generations % period)?.cells);
    }
    let plane = &Shapes::new(&runner.unbounded());
    let holds = |list: &[Piece]| Past::of(plane, list)?.holds(Some(generations));
    let (scene, is_accepted) = members(plane, start, holds)?;
    if let Some(Span { left, y, .. }) = scene.active.first() {
        return Err(refusal(format!(
            "the cell at {left},{y} is part of no still life, oscillator or spaceship"
        )));
    }
    if !is_accepted {
        let past = Past::of(plane, &scene.pieces)?;
        return Err(refusal(
            match past.culprits(Some(generations))?.map(|pair| pair.map(Piece::bounds)) {
                Some([a, b]) => {
                    format!("the objects at {},{} and {},{} would have met", a.x, a.y, b.x, b.y)
                }
                None => "some of its objects would have met".into(),
            },
        ));
    }
    let result = earlier(plane, &scene.pieces, generations)?;
    if let Some(grid) = runner.rule.grid() {
        let is_inside = grid.area().encloses(result.cells.bounds().unwrap_or_default());
        if !is_inside
            || runner.evolve(&result, result.time.saturating_add(generations))?.cells != start.cells
        {
            return Err(refusal("it would have met the edge of its grid".into()));
        }
    }
    Ok(result.cells)
}
