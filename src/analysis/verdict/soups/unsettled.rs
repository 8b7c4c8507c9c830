//! Counting what can be counted in a pattern that does not settle, and naming its growth.
//!
//! The quiet part is counted as it stands. Each patch of the lively part is then run alone.

use foldhash::{HashMap, HashSet};

use super::codes::{self, WINDOW};
use super::follower::{End, Follower, MOST_CELLS, Remains};
use crate::analysis::cycle::canonical_orientation;
use crate::analysis::run::Frame;
use crate::analysis::run::sets::consists_of;
use crate::analysis::scene::{Piece, Scene};
use crate::error::Result;
use crate::pattern::CellSet;
use crate::pattern::components::{Span, cells_of, spans, within_reach};

/// What lies about this near to active cells belongs with them, in multiples of the rule's range.
/// The next margin is tried if the rest turns out to be disturbed within [`TRIAL`] generations.
const MARGINS: [i64; 3] = [4, 16, 64];
const TRIAL: u64 = 512;
/// Lively cells further apart than this are different patches.
const PATCH_GAP: u64 = 64;
/// With more lively cells than this, it is no gun or puffer, and nothing more is run.
const CROWDED: u128 = 1 << 13;
/// With more cells than this, nothing is counted but the growth.
const VAST: u128 = 1 << 20;
/// The generations that a patch is given to forget the neighbours that it had.
const LEAD_IN: usize = 1024;

/// What the last run has left by the frame at which it was given up.
pub(super) fn remains(follower: &mut Follower, frame: &Frame) -> Result<Remains> {
    let growth = codes::other_growth(&follower.populations);
    let mut remains = Remains { is_unsettled: true, ..Remains::default() };
    let mut is_named = false;
    if frame.cells.population() <= VAST {
        let [lively, quiet] = lively_and_quiet(follower, frame)?;
        let shapes = &follower.shapes;
        let mut quiet = Scene::coarse(shapes, &Frame { cells: quiet, ..*frame })?;
        quiet.join_neighbours(shapes)?;
        for piece in &quiet.pieces {
            remains.censuses.extend(shapes.census_of(&piece.shape)?);
        }
        is_named = lively.population() <= CROWDED
            && count_patches(follower, &lively, &mut remains)?
            && !remains.codes.is_empty();
    }
    remains.codes.extend((!is_named).then(|| growth.to_owned()));
    Ok(remains)
}

fn lively_and_quiet(follower: &mut Follower, frame: &Frame) -> Result<[CellSet; 2]> {
    let (range, scene) = (follower.shapes.runner.range, Scene::of(&follower.shapes, frame)?);
    // All the pieces of a gun may repeat when they are alone.
    let is_heart = |piece: &Piece| scene.active.is_empty() && !piece.is_ship();
    let mut later = None;
    for margin in MARGINS {
        let side = margin * range as i64;
        let square = |span: Span| (span.left.div_euclid(side), span.y.div_euclid(side));
        let hearts: HashSet<_> = scene.active_and(is_heart).map(square).collect();
        let is_near = |(x, y)| (0..9).any(|at| hearts.contains(&(x + at % 3 - 1, y + at / 3 - 1)));
        let lively = cells_of(scene.active_and(|piece| piece.spans().map(square).any(is_near)))?;
        let both = [lively.clone(), frame.cells.difference(&lively)?];
        if both[0].population() > CROWDED {
            return Ok(both);
        }
        let mut trial = |cells: &CellSet| follower.evolve(cells, (TRIAL / range).max(2));
        let whole = later.take().map_or_else(|| trial(&frame.cells), Ok)?;
        if consists_of(&whole, &[trial(&both[0])?, trial(&both[1])?])? {
            return Ok(both);
        }
        later = Some(whole);
    }
    Ok([frame.cells.clone(), CellSet::default()])
}

/// Counts each patch that settles or grows linearly. It gives `false` at the first that does neither.
fn count_patches(follower: &mut Follower, lively: &CellSet, remains: &mut Remains) -> Result<bool> {
    let (runner, spans) = (follower.shapes.runner.clone(), spans(lively)?);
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
        match follower.follow(&patch.cells, WINDOW as u64, 0)? {
            End::Settled(_, censuses) => remains.censuses.extend(censuses),
            End::Identified(identity) => remains.censuses.push(identity.census.into()),
            End::Open(last) if last.cells.population() > MOST_CELLS.into() => return Ok(false),
            End::Open(_) => {
                let Some(code) = linear_growth(follower, &patch.cells)? else {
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
fn linear_growth(follower: &mut Follower, patch: &CellSet) -> Result<Option<String>> {
    let samples = &follower.populations;
    let third = samples.len() / 3;
    let is_steady = samples[samples.len() - third..].iter().min() > samples[..third].iter().max();
    if !is_steady {
        return Ok(None);
    }
    let populations = follower.each_population(patch, LEAD_IN + WINDOW)?;
    Ok(codes::linear_growth(&populations[LEAD_IN..]))
}
