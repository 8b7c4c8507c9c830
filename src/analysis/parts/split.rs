//! A pattern as several patterns, each in its place.

use std::ops::ControlFlow;

use crate::analysis::run::{Context, DEFAULT_BUDGET, Runner};
use crate::analysis::scene::Shapes;
use crate::analysis::verdict::separate::{WORK_A_CELL, separate};
use crate::engine::EngineOptions;
use crate::error::Result;
use crate::pattern::components::{Groups, Span, cells_of, spans, within_reach};
use crate::pattern::{CellSet, Metadata, Pattern};
use crate::rule::Grid;

impl Pattern {
    /// The parts that never affect each other, in reading order. Where it cannot be proved with
    /// some seconds of work that two stay apart, they are one part. `progress` may end the search.
    ///
    /// ```
    /// use std::ops::ControlFlow::Continue;
    ///
    /// let count = |rle: &str| {
    ///     let pattern: lifekit::Pattern = rle.parse()?;
    ///     pattern.split(&Default::default(), |_| Continue(())).map(|parts| parts.len())
    /// };
    /// assert_eq!(count("2ob2o$2ob2o!")?, 2);
    /// // This glider will hit the block.
    /// assert_eq!(count("bo$2bo$3o18$20b2o$20b2o!")?, 1);
    /// # Ok::<(), lifekit::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the rule cannot be run, or the cells are too many to list.
    pub fn split(
        &self,
        engine: &EngineOptions,
        progress: impl FnMut(u64) -> ControlFlow<()>,
    ) -> Result<Vec<Pattern>> {
        let context = Context::reporting(engine, progress);
        let (runner, start) = Runner::new(self, &context)?;
        let population = u64::try_from(start.cells.population()).unwrap_or(u64::MAX);
        let budget = population.saturating_mul(WORK_A_CELL).saturating_add(2 * DEFAULT_BUDGET);
        let grid = self.rule.grid().map(Grid::area);
        let (bare, groups) = separate(&Shapes::new(&runner.unbounded()), &start, grid, budget)?;
        self.in_parts(with_marks(spans(&self.cells)?, &bare, groups)?)
    }

    /// The parts that lie apart, in reading order. Two cells are in one part if at most `gap` dead
    /// cells lie between them along both axes. Nothing is run.
    ///
    /// # Errors
    ///
    /// If the cells are too many to list.
    pub fn split_by_gap(&self, gap: u64) -> Result<Vec<Pattern>> {
        self.in_parts(self.cells.components(gap)?)
    }

    /// What is said of the whole need not be true of a part, so that gets only a name.
    fn in_parts(&self, parts: Vec<CellSet>) -> Result<Vec<Pattern>> {
        if parts.len() == 1 {
            return Ok(vec![self.clone()]);
        }
        let part = |(cells, number): (CellSet, u64)| {
            let name = self.metadata.name.as_ref().map(|name| format!("{name}, part {number}"));
            Pattern { metadata: Metadata { name, ..Metadata::default() }, ..self.with_cells(cells) }
        };
        Ok(parts.into_iter().zip(1..).map(part).collect())
    }
}

/// Sorts all spans into the groups of those that are `bare` of marks. A trail or label goes with a
/// group that it touches, or is a part of its own.
fn with_marks(all: Vec<Span>, bare: &[Span], mut groups: Groups) -> Result<Vec<CellSet>> {
    let mut group_of = |span: &Span| {
        let next = bare.partition_point(|it| (it.y, it.right) < (span.y, span.left));
        bare.get(next)
            .filter(|it| it.y == span.y && it.left <= span.right)
            .map(|_| groups.leader(next))
    };
    let owners: Vec<Option<usize>> = all.iter().map(&mut group_of).collect();
    let (mut parts, mut firsts) = (Groups::new(all.len()), vec![None; bare.len()]);
    for (span, owner) in owners.iter().enumerate() {
        if let Some(owner) = *owner {
            parts.join(span, *firsts[owner].get_or_insert(span));
        }
    }
    if owners.contains(&None) {
        for island in within_reach(&all, 1).gather(0..all.len()) {
            let host =
                island.iter().copied().find(|&span| owners[span].is_some()).unwrap_or(island[0]);
            island
                .into_iter()
                .filter(|&span| owners[span].is_none())
                .for_each(|span| parts.join(host, span));
        }
    }
    parts.gather(all).into_iter().map(cells_of).collect()
}
