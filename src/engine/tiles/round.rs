//! Cutting a round into parts of about equal work, one for each thread.

use super::map::TileMap;
use super::visit::{Desk, Part, Round};
use crate::engine::kernel::Kernel;
use crate::engine::pool::share;
use crate::geometry::Rect;

/// What a round is to do.
#[derive(Clone, Copy)]
pub(super) struct Orders<'a> {
    pub kernel: &'a Kernel,
    pub generations: u32,
    pub odd: bool,
    pub walls: Option<Rect>,
}

/// Visits the tiles from `first` on that are due, but no more than about `most`, in a part for each
/// desk. Gives the first tile that is left, if any is.
pub(super) fn visit_some(
    map: &mut TileMap,
    orders: Orders,
    desks: &mut [Desk],
    (first, most): (usize, usize),
) -> Option<usize> {
    let Orders { kernel, generations, odd, walls } = orders;
    let TileMap { frame, now, before, keys, links, masks, .. } = map;
    let (frame, sheets, edges) = (*frame, &now.sheets[..], &before.edges[..]);
    let round = Round { kernel, generations, odd, frame, sheets, keys, links, edges, masks, walls };
    let mut later =
        Part { first: 0, due: &mut now.due, next_due: &mut before.due, next: &mut before.sheets };
    later.split_off(first, kernel.planes);
    let mut due = (0..).zip(&*later.due).filter(|&(_, &bands)| bands != 0);
    let length = if later.due.len() <= most { None } else { due.nth(most) };
    let length = length.map_or(later.due.len(), |(last, _): (usize, _)| last.next_multiple_of(8));
    let mut rest = later.split_off(length, kernel.planes);
    if let [desk] = desks {
        rest.visit(round, desk);
    } else {
        let jobs = lengths(rest.due, desks.len()).into_iter().zip(desks).map(|(length, desk)| {
            let part = rest.split_off(length, kernel.planes);
            move || part.visit(round, desk)
        });
        share(jobs.collect());
    }
    (!later.due.is_empty()).then_some(later.first)
}

/// The number of tiles in each of so many parts that have about as many bands due.
fn lengths(due: &[u8], parts: usize) -> Vec<usize> {
    let weight = |eight: &[u8; 8]| u64::from(u64::from_ne_bytes(*eight).count_ones());
    let eights = due.as_chunks().0;
    let (total, mut sum, mut rest) = (eights.iter().map(weight).sum::<u64>(), 0, eights.iter());
    let length = |part: usize| {
        let (before, is_last) = (rest.len(), part == parts);
        while (is_last || sum < total * part as u64 / parts as u64)
            && let Some(eight) = rest.next()
        {
            sum += weight(eight);
        }
        8 * (before - rest.len())
    };
    (1..=parts).map(length).collect()
}

impl<'a> Part<'a> {
    /// Takes its first so many tiles away.
    fn split_off(&mut self, tiles: usize, planes: usize) -> Part<'a> {
        fn front<'a, T>(all: &mut &'a mut [T], length: usize) -> &'a mut [T] {
            all.split_off_mut(..length.min(all.len())).unwrap_or_default()
        }
        self.first += tiles;
        Part {
            first: self.first - tiles,
            due: front(&mut self.due, tiles),
            next_due: front(&mut self.next_due, tiles),
            next: front(&mut self.next, tiles * planes),
        }
    }
}
