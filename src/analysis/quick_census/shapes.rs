//! What each small group of cells does when it is alone, worked out once.

use std::rc::Rc;

use foldhash::HashMap;

use crate::analysis::cycle::Cycle;
use crate::analysis::fate::{Motion, Octagon};
use crate::analysis::object::census::{self, Census};
use crate::analysis::runner::{Frame, Runner};
use crate::analysis::speed::Velocity;
use crate::error::Result;
use crate::geometry::Shift;
use crate::pattern::components::{Span, cells_of, spans};

const LONGEST_PERIOD: u64 = 400;
/// The work allowed for finding the period of a shape: at least, and for each of its spans.
const LEAST_WORK: u64 = 2_000_000;
const WORK_A_SPAN: u64 = 20_000;
/// All is forgotten when the shapes take about so many bytes, which keeps a long search small.
const MOST_BYTES: usize = 32 << 20;

/// A group of cells that repeats when it is alone, as it is at an even generation.
pub(super) struct Shape {
    pub motion: Motion,
    /// How far it moves in a period.
    pub shift: Shift,
    pub phases: Vec<Vec<Span>>,
    pub census: Rc<Census>,
}

#[derive(Default)]
pub(super) struct Shapes {
    /// `None` for cells that were not seen to repeat.
    tried: HashMap<Vec<Span>, Option<Rc<Shape>>>,
    bytes: usize,
}

impl Shapes {
    /// What these cells are, if they repeat alone.
    pub(super) fn get(&mut self, runner: &Runner, spans: &[Span]) -> Result<Option<Rc<Shape>>> {
        if let Some(shape) = self.tried.get(spans) {
            return Ok(shape.clone());
        }
        let shape = learn(runner, spans)?.map(Rc::new);
        let bytes = size_of_val(spans) + 64 + shape.as_deref().map_or(0, Shape::bytes);
        if self.bytes + bytes > MOST_BYTES {
            *self = Shapes::default();
        }
        self.bytes += bytes;
        self.tried.insert(spans.to_vec(), shape.clone());
        Ok(shape)
    }
}

impl Shape {
    fn bytes(&self) -> usize {
        let phases: usize = self.phases.iter().map(|phase| 32 + size_of_val(&phase[..])).sum();
        size_of::<Shape>() + phases + 600 * self.census.len()
    }
}

fn learn(runner: &Runner, shape: &[Span]) -> Result<Option<Shape>> {
    let start = Frame { cells: cells_of(shape.iter().copied())?, time: 0 };
    let find = || Cycle::with_period_among(runner, &start, 1..=LONGEST_PERIOD);
    let work = LEAST_WORK + WORK_A_SPAN * shape.len() as u64;
    let Some(cycle) = runner.within(work, find)?.flatten() else { return Ok(None) };
    let Some(phases) = cycle.phases(runner)? else { return Ok(None) };
    let Some(census) = census::of(&phases, None)? else { return Ok(None) };
    let velocity = Velocity::new(cycle.shift, cycle.period);
    let (mut octagon, mut all) = (Octagon::EMPTY, Vec::new());
    for (elapsed, phase) in (0..).zip(phases.all()) {
        let phase = phase?;
        octagon = octagon.union(Octagon::around(&phase, velocity, elapsed)?);
        all.push(spans(&phase)?);
    }
    let motion = Motion { period: cycle.period, velocity, octagon };
    Ok(Some(Shape { motion, shift: cycle.shift, phases: all, census: census.into() }))
}
