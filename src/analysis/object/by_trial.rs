//! Cutting a cycle into objects under any rule, by following its groups of cells round it.

use crate::analysis::cycle::Phases;
use crate::analysis::lineage::{Labelled, Lineage};
use crate::error::Result;
use crate::pattern::components::{Groups, Span, spans};

/// The first phase, cut into objects.
pub(super) fn separate(phases: &Phases) -> Result<Vec<Vec<Span>>> {
    let (runner, cycle) = (phases.runner, phases.cycle);
    let first = spans(&cycle.start.cells)?;
    let (mut groups, mut lineage) = (Groups::new(first.len()), Lineage::new(runner));
    // The first lap only gathers what touches, or a mere piece of an object would seem to need all
    // around it. Groups that have been joined may need yet others, so it goes round until none does.
    let mut is_first_lap = true;
    loop {
        let before = groups.count;
        let mut now: Labelled = first.iter().copied().zip(0..).collect();
        for (time, next) in (cycle.start.time..).zip(phases.from(1).take(cycle.period as usize)) {
            if groups.count <= 1 {
                return Ok(vec![first]);
            }
            now = match is_first_lap {
                true => lineage.trace(&now, &next?, &mut groups)?,
                false => lineage.follow(&now, &next?, time, &mut groups)?,
            };
        }
        // The last phase is the first again, span for span.
        now.iter().enumerate().for_each(|(span, &(_, label))| groups.join(span, label));
        if !std::mem::take(&mut is_first_lap) && groups.count == before {
            return Ok(groups.gather(first));
        }
    }
}
