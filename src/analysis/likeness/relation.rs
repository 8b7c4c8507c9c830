//! How one pattern can be made into another without changing what it is.

use crate::analysis::cycle::ObjectId;
use crate::analysis::run::Context;
use crate::engine::Universe;
use crate::error::Result;
use crate::geometry::Orientation;
use crate::pattern::Pattern;
use crate::rule::{Lattice, Rule};

/// The steps from one pattern to another: advance it, turn it, then move it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Relation {
    /// Whether they lead from the second pattern to the first. A gun or puffer cannot be run
    /// backward, so they start from the earlier phase.
    pub is_reversed: bool,
    /// How far to advance.
    pub generations: u64,
    /// Whether the turn is one of a hexagonal rule, which no orientation and shift can stand for.
    pub is_hexagonal_turn: bool,
    /// The turn, as a [`Transform`](crate::Transform) makes it.
    pub orientation: Orientation,
    /// The move, right and down.
    pub shift: (i64, i64),
}

impl Relation {
    fn is_turned(self) -> bool {
        self.orientation != Orientation::Identity || self.is_hexagonal_turn
    }

    /// Which of `phase`, `orientation` and `position` differ.
    pub fn aspects(self) -> Vec<&'static str> {
        let aspects = [
            ("phase", self.generations > 0),
            ("orientation", self.is_turned()),
            ("position", self.shift != (0, 0)),
        ];
        aspects.into_iter().filter_map(|(aspect, differs)| differs.then_some(aspect)).collect()
    }

    /// The turn as a clockwise rotation in degrees, and then a flip of `x` or `y`.
    pub fn rotation_and_flip(self) -> (Option<u16>, Option<char>) {
        self.orientation.rotation_and_flip()
    }
}

/// The turn and move from one pattern to another under the same rule, if the rule allows them.
pub(super) fn in_one_phase(from: &Pattern, to: &Pattern) -> Result<Option<Relation>> {
    let rule = &from.rule;
    if from.cells.population() != to.cells.population() || from.parity() != to.parity() {
        return Ok(None);
    }
    let [ours, theirs] = [from, to].map(|pattern| pattern.cells.bounds().unwrap_or_default());
    for orientation in Orientation::ALL {
        let fits = orientation.size(ours.width, ours.height) == (theirs.width, theirs.height);
        if !fits || !is_symmetry_with_its_grid(orientation, rule) {
            continue;
        }
        let mut turned = from.with_cells(from.cells.clone());
        let recentring = turned.turn(orientation)?;
        let shift = turned.extent().shift_to(theirs.x, theirs.y)?;
        // Among triangles it is the two moves together that count.
        let whole = (shift.0.wrapping_add(recentring.0), shift.1.wrapping_add(recentring.1));
        if (shift == (0, 0) || rule.is_uniform())
            && rule.anchor(whole) == whole
            && turned.cells.translated(shift.0, shift.1)? == to.cells
        {
            return Ok(Some(Relation { orientation, shift, ..Relation::default() }));
        }
    }
    // Every orientation has been tried, so one identity can only come from a turn by 60°.
    let is_hexagonal_turn = rule.lattice() == Lattice::Hexagonal
        && rule.grid().is_none()
        && ObjectId::of_phase(from)? == ObjectId::of_phase(to)?;
    Ok(is_hexagonal_turn.then(|| Relation { is_hexagonal_turn, ..Relation::default() }))
}

fn is_symmetry_with_its_grid(orientation: Orientation, rule: &Rule) -> bool {
    orientation == Orientation::Identity
        || orientation.is_symmetry_of(rule)
            && rule.with_grid_turned(orientation).as_ref() == Some(rule)
}

/// As [`in_one_phase`], from each later phase within a period. One that needs no turn is preferred.
pub(super) fn in_a_later_phase(
    (from, to): (&Pattern, &Pattern),
    period: u64,
    context: &Context,
) -> Result<Option<Relation>> {
    let to = to.with_cells(to.cells.without_marks(&to.rule)?);
    let relate = |universe: &Universe| {
        let cells = universe.cells()?.without_marks(&from.rule)?;
        in_one_phase(&Pattern { generation: universe.generation(), ..from.with_cells(cells) }, &to)
    };
    let phases = context.each_generation(from, period, relate)?;
    let mut turned = None;
    for (generations, found) in (0..).zip(phases).skip(1) {
        match found?.map(|relation| Relation { generations, ..relation }) {
            Some(relation) if !relation.is_turned() => return Ok(Some(relation)),
            found => turned = turned.or(found),
        }
    }
    Ok(turned)
}
