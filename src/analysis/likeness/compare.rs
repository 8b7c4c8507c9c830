//! Deciding whether two patterns are the same.

use std::ops::ControlFlow;

use super::relation::{Relation, in_a_later_phase, in_one_phase};
use crate::analysis::cycle::{Kind, Object};
use crate::analysis::run::Context;
use crate::analysis::verdict::{IdentifyOptions, Identity, identify_in};
use crate::error::Result;
use crate::pattern::Pattern;

/// How to compare.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CompareOptions {
    /// Run nothing, so that another phase counts as different.
    pub same_phase: bool,
    /// How to find the phases.
    pub identify: IdentifyOptions,
}

/// How two patterns compare.
#[derive(Clone, Debug, PartialEq)]
pub enum Comparison {
    /// They have the same cells in the same places, under one rule.
    Identical,
    /// They are the same but for phase, orientation or position.
    Same(Relation),
    /// Neither, perhaps for a reason other than their cells.
    Different(Option<Caveat>),
}

/// Why two patterns count as different, when their cells alone do not show it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Caveat {
    /// They are under different rules.
    Rules,
    /// One generation is even and one odd, which matters under B0.
    Parity,
    /// Other phases were not tried, because of [`CompareOptions::same_phase`].
    SamePhase,
    /// Only positions were tried, because the rule cannot be run.
    Unrunnable,
    /// The first pattern has no known phases. This is what the search for them found.
    Unknown(Box<Identity>),
}

/// Says whether two patterns are the same but for phase, orientation and position.
///
/// `progress` is told how many generations a search has covered.
///
/// ```
/// use lifekit::{CompareOptions, Comparison, compare};
///
/// let (row, column) = ("3o!".parse()?, "o$o$o!".parse()?);
/// let go_on = |_| std::ops::ControlFlow::Continue(());
/// let Comparison::Same(relation) = compare(&row, &column, &CompareOptions::default(), go_on)? else {
///     panic!("both are blinkers");
/// };
/// assert_eq!(relation.aspects(), ["orientation"]);
/// # Ok::<(), lifekit::Error>(())
/// ```
///
/// # Errors
///
/// As for [`identify_with`](crate::identify_with).
pub fn compare(
    a: &Pattern,
    b: &Pattern,
    options: &CompareOptions,
    progress: impl FnMut(u64) -> ControlFlow<()>,
) -> Result<Comparison> {
    let different = |caveat| Ok(Comparison::Different(Some(caveat)));
    if a.rule != b.rule {
        return different(Caveat::Rules);
    }
    match in_one_phase(a, b)? {
        Some(relation) if relation == Relation::default() => return Ok(Comparison::Identical),
        Some(relation) => return Ok(Comparison::Same(relation)),
        None => {}
    }
    let has_same_cells = a.cells == b.cells;
    if options.same_phase {
        return different(if has_same_cells { Caveat::Parity } else { Caveat::SamePhase });
    }
    if a.rule.check_runnable().is_err() {
        return different(Caveat::Unrunnable);
    }
    let IdentifyOptions { max_generations, engine, .. } = &options.identify;
    let context = &Context::reporting(engine, progress);
    let identity = identify_in(context, a, *max_generations)?;
    match by_phase((a, b), &identity, context, *max_generations)? {
        Some(relation) => Ok(Comparison::Same(relation)),
        None if has_same_cells => different(Caveat::Parity),
        None if identity.kind == Kind::Unknown => different(Caveat::Unknown(identity.into())),
        None => Ok(Comparison::Different(None)),
    }
}

/// The way from a phase of one pattern to the other. `identity` says what `a` is.
fn by_phase(
    (a, b): (&Pattern, &Pattern),
    identity: &Identity,
    context: &Context,
    max_generations: Option<u64>,
) -> Result<Option<Relation>> {
    let at_work =
        |identity: &Identity| identity.emitting_period().filter(|_| identity.settles_at == Some(0));
    let Some(period) = identity.own_period().or(at_work(identity)) else { return Ok(None) };
    // On the plane their identities decide, and the phases are gone through only to find the steps.
    if let Some(ours) = identity.object.as_ref().filter(|_| a.rule.grid().is_none())
        && let Some(theirs) = Object::with_period_dividing(b, period, context)?
        && ours.id() != theirs.id()
    {
        return Ok(None);
    }
    let forward = in_a_later_phase((a, b), period, context)?;
    if forward.is_some() || at_work(identity).is_none() {
        return Ok(forward);
    }
    let Some(period) = at_work(&identify_in(context, b, max_generations)?) else { return Ok(None) };
    let backward = in_a_later_phase((b, a), period, context)?;
    Ok(backward.map(|relation| Relation { is_reversed: true, ..relation }))
}
