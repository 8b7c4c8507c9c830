//! Counting what can be counted in a pattern that does not settle, and naming its growth.
//!
//! The quiet part is counted as it stands. Each patch of the lively part is then run alone.

use foldhash::{HashMap, HashSet};

use super::ash::Ash;
use super::codes::{self, WINDOW};
use super::follower::{End, Follower, MOST_CELLS, Remains};
use crate::analysis::fate::{Decomposer, Part};
use crate::analysis::object::canonical_orientation;
use crate::analysis::runner::{Frame, Runner};
use crate::analysis::shape::consists_of;
use crate::error::Result;
use crate::pattern::CellSet;
use crate::pattern::components::{Span, cells_of, spans, within_reach};

/// What lies about this near to active cells belongs with them, in multiples of the rule's range.
/// The next margin is tried if the rest turns out to be disturbed within [`TRIAL`] generations.
const MARGINS: [i64; 3] = [4, 16, 64];
const TRIAL: u64 = 512;
/// Lively cells further apart than this are different patches.
const PATCH_GAP: u64 = 64;
/// With more lively cells than this, the growth is no engine's, and nothing more is run.
const CROWDED: u128 = 1 << 13;
/// With more cells than this, nothing is counted but the growth.
const VAST: u128 = 1 << 20;
/// The generations that a patch is given to forget the neighbours that it had.
const LEAD_IN: usize = 1024;

/// What the last run has left by the frame at which it was given up.
pub(super) fn remains(runner: &Runner, follower: &mut Follower, frame: &Frame) -> Result<Remains> {
    let growth = codes::other_growth(&follower.populations);
    let mut remains = Remains::default();
    let mut is_named = false;
    if frame.cells.population() <= VAST {
        let [lively, quiet] = lively_and_quiet(runner, follower, frame)?;
        let quiet = Ash::of(runner, &mut follower.shapes, &Frame { cells: quiet, ..*frame })?;
        remains.lots.extend(quiet.censuses());
        is_named = lively.population() <= CROWDED
            && count_patches(runner, follower, &lively, &mut remains)?
            && !remains.codes.is_empty();
    }
    remains.codes.extend((!is_named).then(|| growth.to_owned()));
    Ok(remains)
}

fn lively_and_quiet(
    runner: &Runner,
    follower: &mut Follower,
    frame: &Frame,
) -> Result<[CellSet; 2]> {
    let parts = Decomposer::default().decompose(runner, frame)?;
    // All the parts of a gun may repeat when they are alone.
    let has_active = parts.iter().any(Part::is_active);
    let is_heart = |part: &&Part| if has_active { part.is_active() } else { !part.is_ship() };
    let mut later = None;
    for margin in MARGINS {
        let side = margin * runner.range as i64;
        let square = |span: &Span| (span.left.div_euclid(side), span.y.div_euclid(side));
        let hearts: HashSet<_> =
            parts.iter().filter(is_heart).flat_map(|part| &part.spans).map(square).collect();
        let is_near = |(x, y)| (0..9).any(|at| hearts.contains(&(x + at % 3 - 1, y + at / 3 - 1)));
        let (lively, quiet): (Vec<&Part>, Vec<&Part>) =
            parts.iter().partition(|part| part.spans.iter().map(square).any(is_near));
        let cells =
            |parts: Vec<&Part>| cells_of(parts.into_iter().flat_map(|it| &it.spans).copied());
        let both = [cells(lively)?, cells(quiet)?];
        if both[0].population() > CROWDED {
            return Ok(both);
        }
        let mut trial = |cells: &CellSet| follower.evolve(cells, (TRIAL / runner.range).max(2));
        let whole = later.take().map_or_else(|| trial(&frame.cells), Ok)?;
        if consists_of(&whole, &[trial(&both[0])?, trial(&both[1])?])? {
            return Ok(both);
        }
        later = Some(whole);
    }
    Ok([frame.cells.clone(), CellSet::default()])
}

/// Counts each patch that settles or grows linearly. It gives `false` at the first that does neither.
fn count_patches(
    runner: &Runner,
    follower: &mut Follower,
    lively: &CellSet,
    remains: &mut Remains,
) -> Result<bool> {
    let spans = spans(lively)?;
    let mut patches = within_reach(&spans, PATCH_GAP * runner.range).gather(spans);
    patches.sort_by_key(Vec::len);
    // A symmetric soup has several copies of each engine.
    let mut known: HashMap<CellSet, String> = HashMap::default();
    for patch in patches {
        let patch = Frame { cells: cells_of(patch)?, time: 0 };
        let form = canonical_orientation(&runner.pattern(&patch))?;
        if let Some(code) = known.get(&form) {
            remains.codes.push(code.clone());
            continue;
        }
        match follower.follow(runner, &patch.cells, WINDOW as u64, 0)? {
            End::Ash(ash) => remains.lots.extend(ash.censuses()),
            End::Identified(identity) => remains.lots.push(identity.census.into()),
            End::Open(last) if last.cells.population() > MOST_CELLS.into() => return Ok(false),
            End::Open(_) => {
                let Some(code) = linear_growth(runner, follower, &patch.cells)? else {
                    return Ok(false);
                };
                remains.codes.push(code.clone());
                known.insert(form, code);
            }
        }
    }
    Ok(true)
}

/// The `yl` code of the patch that was run last. Its samples rule out most other growth at once.
fn linear_growth(
    runner: &Runner,
    follower: &mut Follower,
    patch: &CellSet,
) -> Result<Option<String>> {
    let samples = &follower.populations;
    let third = samples.len() / 3;
    let is_steady = samples[samples.len() - third..].iter().min() > samples[..third].iter().max();
    if !is_steady {
        return Ok(None);
    }
    let populations = follower.each_population(runner, patch, LEAD_IN + WINDOW)?;
    Ok(codes::linear_growth(&populations[LEAD_IN..]))
}
