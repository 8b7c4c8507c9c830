//! Choosing one form among all the orientations of some cells, in the order that Catagolue uses.

use super::symmetry::Symmetries;
use crate::error::Result;
use crate::format::wechsler::wechsler;
use crate::geometry::{Orientation, Rect};
use crate::pattern::strip::Strip;
use crate::pattern::{CellSet, Pattern};
use crate::rule::Rule;

/// Longer Wechsler text (the body of an apgcode) is not written. It spells out blank space, so two
/// blocks far apart would take gigabytes.
const LONGEST_APGCODE: u64 = 1 << 20;

/// The pattern's cells moved to (0, 0), in a standard orientation. Orientations that its rule
/// treats alike all give the same result.
///
/// It does not evolve the cells: for a standard phase too, see [`Object`](crate::Object). On a
/// bounded grid, where position and orientation matter, the cells stay as they are.
pub(crate) fn canonical_orientation(pattern: &Pattern) -> Result<CellSet> {
    let mut best = Best::default();
    best.consider(&pattern.cells, &pattern.rule, &Symmetries::of(&pattern.rule))?;
    Ok(best.0.unwrap_or_default().cells)
}

/// Cells in one orientation, at the origin.
#[derive(Default)]
pub(super) struct Form {
    /// The length of the Wechsler text. If there is none, of that for all the cells as live ones.
    length: u64,
    pub text: Option<String>,
    pub cells: CellSet,
}

impl Form {
    /// Catagolue's order: shorter text first, then alphabetical. The cells break any tie.
    fn precedes(&self, other: &Form) -> Result<bool> {
        let key = |strip: &Strip| (strip.y, strip.x, strip.state, strip.bits);
        let [ours, theirs] =
            [self.cells.rows()?, other.cells.rows()?].map(|rows| rows.strips().iter().map(key));
        let by_text = (self.length, &self.text).cmp(&(other.length, &other.text));
        Ok(by_text.then_with(|| ours.cmp(theirs)).is_lt())
    }
}

/// The form that comes first in Catagolue's order, among those considered so far.
#[derive(Default)]
pub(super) struct Best(pub Option<Form>);

impl Best {
    pub(super) fn consider(
        &mut self,
        cells: &CellSet,
        rule: &Rule,
        symmetries: &Symmetries,
    ) -> Result<()> {
        if rule.grid().is_some() {
            return self.offer(Form { cells: cells.clone(), ..Form::default() });
        }
        let states = rule.apgcode_states();
        let has_layers = states.is_some_and(|states| states > 2);
        for base in symmetries.bases(cells)? {
            // Measuring the text is far cheaper than writing it, and rules out nearly every form.
            // It tells nothing of a text with layers, though.
            let lengths = [lengths(&base)?, lengths(&base.oriented(Orientation::Transpose)?)?];
            let length = |orientation: &Orientation| {
                let (swap, negate_x, negate_y) = orientation.steps();
                lengths[usize::from(swap)][usize::from(negate_y)][usize::from(negate_x)]
            };
            let so_far = self.0.as_ref().map(|best| best.length);
            let least = symmetries.orientations.iter().map(length).chain(so_far).min();
            for orientation in &symmetries.orientations {
                let length = length(orientation);
                let states = states.filter(|_| length <= LONGEST_APGCODE);
                if least == Some(length) || has_layers && states.is_some() {
                    let cells = base.oriented(*orientation)?;
                    let Rect { x, y, .. } = cells.bounds().unwrap_or_default();
                    let cells = cells.translated(i64::from(rule.is_upside_down(x, y)) - x, -y)?;
                    let text = states.map(|states| wechsler(&cells, states)).transpose()?;
                    let length = text.as_ref().map_or(length, |text| text.len() as u64);
                    self.offer(Form { length, text, cells })?;
                }
            }
        }
        Ok(())
    }

    fn offer(&mut self, form: Form) -> Result<()> {
        if self.0.as_ref().map_or(Ok(true), |best| form.precedes(best))? {
            self.0 = Some(form);
        }
        Ok(())
    }
}

/// The length of the cells' Wechsler text under each flip, indexed as `[flip_y][flip_x]`.
fn lengths(cells: &CellSet) -> Result<[[u64; 2]; 2]> {
    let (strips, bounds) = (cells.rows()?.strips(), cells.bounds().unwrap_or_default());
    let gap = |columns: u64| {
        let full = columns.saturating_sub(1) / 39;
        2 * full + [0, 1, 1, 1, 2][(columns - 39 * full).min(4) as usize]
    };
    let mut words = Vec::new();
    Ok([bounds.y, bounds.bottom()].map(|edge| {
        let band_of = |strip: &Strip| edge.abs_diff(strip.y) / 5;
        let mut lengths = [bounds.height.saturating_sub(1) / 5; 2];
        for band in strips.chunk_by(|a, b| band_of(a) == band_of(b)) {
            words.clear();
            words.extend(band.iter().map(|strip| (strip.x, strip.bits)));
            words.sort_unstable_by_key(|word| word.0);
            let (mut ends, mut inner) = (None, 0);
            for stack in words.chunk_by(|a, b| a.0 == b.0) {
                let occupied = stack.iter().fold(0, |bits, word| bits | word.1);
                // Work in 32-column halves, where no gap can take more than two characters: one if
                // it is up to three columns wide, and otherwise two.
                for (x, bits) in [(0, occupied & 0xffff_ffff), (32, occupied >> 32)] {
                    let Some(highest) = bits.checked_ilog2() else { continue };
                    let x = stack[0].0 + x;
                    let (left, right) =
                        (x + i64::from(bits.trailing_zeros()), x + i64::from(highest));
                    let after_gap = bits & !(bits << 1);
                    let after_long_gap = after_gap & !(bits << 2 | bits << 3 | bits << 4);
                    let characters =
                        bits.count_ones() + after_gap.count_ones() + after_long_gap.count_ones()
                            - 2;
                    inner += u64::from(characters)
                        + ends.map_or(0, |(_, last)| gap(left.abs_diff(last) - 1));
                    ends = Some((ends.map_or(left, |(first, _)| first), right));
                }
            }
            let (first, last) = ends.unwrap_or_default();
            let leading = [first.abs_diff(bounds.x), last.abs_diff(bounds.right())];
            lengths = [0, 1].map(|flip| lengths[flip].saturating_add(inner + gap(leading[flip])));
        }
        lengths
    }))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn the_measured_length_is_that_of_the_text(
            places in prop::collection::vec((-130..130_i64, -9..9_i64), 1..60),
        ) {
            use Orientation::{FlipX, FlipY, Identity, Rotate180};
            let cells = CellSet::from_cells(places).unwrap();
            let written = |turn| wechsler(&cells.oriented(turn).unwrap(), 2).unwrap().len() as u64;
            let expected = [[Identity, FlipX], [FlipY, Rotate180]].map(|turns| turns.map(written));
            prop_assert_eq!(lengths(&cells).unwrap(), expected);
        }
    }
}
