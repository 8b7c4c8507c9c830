//! Counting the objects of a cycle that do not affect each other.

use std::rc::Rc;

use super::by_table;
use super::lineage::Lineage;
use super::shapes::{Shape, Shapes};
use crate::analysis::cycle::{Cycle, Object, Phases};
use crate::error::Result;
use crate::pattern::components::spans;

/// Objects with their counts, the commonest first.
pub(crate) type ObjectCounts = Vec<(Object, u64)>;

/// About what an object takes in a census.
const BYTES_AN_OBJECT: usize = 600;

impl Shapes<'_> {
    /// The census of cycles that keep clear of each other, or `None` if one is too large to study.
    pub(crate) fn census_of_all<'c>(
        &self,
        cycles: impl IntoIterator<Item = &'c Cycle>,
    ) -> Result<Option<ObjectCounts>> {
        let mut census = Vec::new();
        for cycle in cycles {
            let Some(phases) = cycle.phases(&self.runner)? else { return Ok(None) };
            let Some(objects) = self.census_of_phases(&phases, None)? else { return Ok(None) };
            census.extend(objects);
        }
        Ok(Some(merged(census)))
    }

    /// The census of a shape that is known to repeat, unless it is too large to study.
    pub(crate) fn census_of(&self, shape: &Shape) -> Result<Option<Rc<ObjectCounts>>> {
        if let (None, Some(orbit)) = (shape.census.get(), shape.orbit()) {
            let cycle = Cycle { start: shape.frame()?, period: orbit.period, shift: orbit.shift };
            let census = self.census_of_all([&cycle])?;
            self.note_bytes(BYTES_AN_OBJECT * census.as_ref().map_or(0, Vec::len));
            shape.census.get_or_init(|| census.map(Rc::new));
        }
        Ok(shape.census.get().cloned().flatten())
    }

    /// The census of a cycle. `whole` is the cycle's own object, if that is known already.
    pub(crate) fn census_of_phases(
        &self,
        phases: &Phases,
        whole: Option<&Object>,
    ) -> Result<Option<ObjectCounts>> {
        let objects = match self.runner.rule.bits() {
            Some(bits) => by_table::objects(phases, bits)?,
            None => Lineage::new(self).objects(phases)?,
        };
        if let (Some(whole), 1) = (whole, objects.len()) {
            return Ok(Some(vec![(whole.clone(), 1)]));
        }
        let mut census = Vec::new();
        for (shape, count) in self.tally(objects, phases.cycle.start.time) {
            if shape.spans.iter().any(|span| !self.runner.rule.is_wall(span.state)) {
                let Some(object) = self.object_of(&shape, phases.cycle.period)? else {
                    return Ok(None);
                };
                census.push((object, count));
            }
        }
        Ok(Some(merged(census)))
    }

    /// The object that a shape is, given a multiple of its period.
    pub(crate) fn object_of(&self, shape: &Shape, multiple: u64) -> Result<Option<Object>> {
        if shape.object.get().is_none() {
            let runner = &self.runner;
            let Some(cycle) = Cycle::with_period_dividing(runner, &shape.frame()?, multiple)?
            else {
                return Ok(None);
            };
            let object = cycle.phases(runner)?.map(|phases| Object::of(&phases)).transpose()?;
            self.note_bytes(BYTES_AN_OBJECT);
            shape.object.get_or_init(|| object.map(|(object, _)| object.into()));
        }
        Ok(shape.object.get().and_then(|object| object.as_deref().cloned()))
    }
}

/// A census with each object once, the commonest first.
pub(crate) fn merged(mut census: ObjectCounts) -> ObjectCounts {
    census.sort_by_cached_key(|(object, _)| {
        (object.apgcode.clone(), object.period, spans(&object.cells).unwrap_or_default())
    });
    census.dedup_by(|next, kept| {
        let same = next.0 == kept.0;
        kept.1 += if same { next.1 } else { 0 };
        same
    });
    census.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    census
}
