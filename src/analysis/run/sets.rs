//! Comparing sets of cells.

use std::cmp::Ordering;

use crate::error::Result;
use crate::geometry::Shift;
use crate::pattern::CellSet;
use crate::pattern::components::{Span, spans, within_reach};
use crate::pattern::rows::RowsBuilder;
use crate::pattern::strip::Strip;

/// Hashes three numbers into one, with the same result on every run.
fn mix(x: i64, y: i64, rest: u64) -> u64 {
    let fold = |a: u64, b: u64| {
        let product = u128::from(a) * u128::from(b);
        product as u64 ^ (product >> 64) as u64
    };
    let place = fold(x as u64 ^ 0x243f_6a88_85a3_08d3, y as u64 ^ 0x9319_8a2e_0370_7344);
    fold(place ^ rest, 0x9e37_79b9_7f4a_7c15)
}

/// A hash of where the strips' cells lie relative to `origin`.
///
/// It is a sum over the cells, so it does not matter where the strips were cut.
pub(crate) fn fingerprint(strips: impl Iterator<Item = Strip>, origin: Shift) -> u128 {
    strips.fold(0, |sum, Strip { x, y, bits, state }| {
        let (x, y) = (x.wrapping_sub(origin.0), y.wrapping_sub(origin.1));
        let spread = u128::from(bits) << (x & 63);
        let weighted =
            |word: u64, index| u128::from(word) * u128::from(mix(index, y, state.into()));
        sum.wrapping_add(weighted(spread as u64, x >> 6))
            .wrapping_add(weighted((spread >> 64) as u64, (x >> 6) + 1))
    })
}

/// The translation that turns `from` into exactly `to`, if there is one.
pub(crate) fn shift_between(from: &CellSet, to: &CellSet) -> Result<Option<Shift>> {
    let [a, b] = [from, to].map(|cells| cells.bounds().unwrap_or_default());
    if (from.population(), a.width, a.height) != (to.population(), b.width, b.height) {
        return Ok(None);
    }
    let shift = (b.x.saturating_sub(a.x), b.y.saturating_sub(a.y));
    Ok((from.translated(shift.0, shift.1)? == *to).then_some(shift))
}

/// For each state, the cells that have it in one set and not in the other.
pub(crate) fn differences<'a>(
    a: &'a CellSet,
    b: &'a CellSet,
) -> Result<impl Iterator<Item = Strip> + 'a> {
    combined(a, b, |ours, theirs| ours ^ theirs)
}

/// The cells of `a` that `b` does not have in the same state.
pub(crate) fn lacking_from(a: &CellSet, b: &CellSet) -> Result<CellSet> {
    let mut rows = RowsBuilder::unlimited();
    combined(a, b, |ours, theirs| ours & !theirs)?.try_for_each(|strip| rows.push(strip))?;
    Ok(rows.finish()?.into())
}

/// What `combine` makes of the bits of the two sets, for each state.
fn combined<'a>(
    a: &'a CellSet,
    b: &'a CellSet,
    combine: impl Fn(u64, u64) -> u64 + 'a,
) -> Result<impl Iterator<Item = Strip> + 'a> {
    let [mut a, mut b] = [a.rows()?, b.rows()?].map(|rows| rows.strips().iter().peekable());
    let key = |strip: &Strip| (strip.y, strip.x, strip.state);
    let merged = std::iter::from_fn(move || {
        let order = match (a.peek(), b.peek()) {
            (Some(ours), Some(theirs)) => key(ours).cmp(&key(theirs)),
            (Some(_), None) => Ordering::Less,
            (None, _) => Ordering::Greater,
        };
        let (ours, theirs) = (a.next_if(|_| order.is_le()), b.next_if(|_| order.is_ge()));
        let bits = |strip: Option<&Strip>| strip.map_or(0, |strip| strip.bits);
        Some(Strip { bits: combine(bits(ours), bits(theirs)), ..*ours.or(theirs)? })
    });
    Ok(merged.filter(|strip| strip.bits != 0))
}

/// What is left of `whole` without `part`, if all of `part` is in it.
pub(crate) fn remainder(whole: &CellSet, part: &CellSet) -> Result<Option<CellSet>> {
    let count: u128 =
        differences(whole, part)?.map(|strip| u128::from({ strip.bits }.count_ones())).sum();
    if count + part.population() != whole.population() {
        return Ok(None);
    }
    let mut rest = RowsBuilder::unlimited();
    differences(whole, part)?.try_for_each(|strip| rest.push(strip))?;
    Ok(Some(rest.finish()?.into()))
}

/// Whether `whole` consists of exactly these parts, with no cell in two of them.
pub(crate) fn consists_of(whole: &CellSet, parts: &[CellSet]) -> Result<bool> {
    if parts.iter().map(CellSet::population).sum::<u128>() != whole.population() {
        return Ok(false);
    }
    let mut all = RowsBuilder::unlimited();
    for part in parts {
        part.rows()?.strips().iter().try_for_each(|&strip| all.push(strip))?;
    }
    Ok(CellSet::from(all.finish()?) == *whole)
}

/// Whether the cells have all of these spans, once those are moved by `(dx, dy)`.
pub(crate) fn has_all(
    cells: &CellSet,
    mut spans: impl Iterator<Item = Span>,
    (dx, dy): Shift,
) -> bool {
    spans.all(|span| (span.left..=span.right).all(|x| cells.get(x + dx, span.y + dy) == span.state))
}

/// The groups of cells that touch.
pub(crate) fn islands(cells: &CellSet) -> Result<Vec<Vec<Span>>> {
    let spans = spans(cells)?;
    Ok(within_reach(&spans, 1).gather(spans))
}

/// A hash of spans that does not depend on where they lie.
pub(crate) fn hash(spans: &[Span]) -> u64 {
    spans.iter().fold(0, |hash, span| {
        let Span { y, left, right, state } = span.relative_to((spans[0].left, spans[0].y));
        mix(left, y, hash ^ right.abs_diff(left) << 8 ^ u64::from(state))
    })
}
