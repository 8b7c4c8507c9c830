//! Cutting one generation into pieces that repeat on their own, and the rest.

use std::cmp::Reverse;
use std::ops::ControlFlow;
use std::rc::Rc;

use foldhash::HashMap;

use super::course::Course;
use super::encounters::each_encounter;
use super::shapes::{Piece, Shapes};
use crate::analysis::run::Frame;
use crate::error::Result;
use crate::geometry::Rect;
use crate::pattern::components::{Groups, Span, spans, within_reach};

/// One attempt to group cells into pieces. Each pass joins cells across a larger `reach`, and tries
/// only the groups that still have active cells.
struct Pass {
    /// In multiples of the rule's range.
    reach: u64,
    longest_period: u64,
    /// The pass stops after this many new shapes fail to repeat. Later generations allow more.
    max_failures: usize,
}

const LONGEST_PERIOD: u64 = 400;
const PASSES: [Pass; 4] = [
    Pass { reach: 1, longest_period: 16, max_failures: 48 },
    Pass { reach: 2, longest_period: 48, max_failures: 24 },
    Pass { reach: 6, longest_period: 128, max_failures: 8 },
    Pass { reach: 20, longest_period: LONGEST_PERIOD, max_failures: 4 },
];
/// No group of more spans than this is tried.
const LARGEST_SHAPE: usize = 2000;
/// The work of grouping a span with its neighbours and looking up its shape.
pub(crate) const WORK_A_SPAN: u64 = 70;
/// The wider passes are skipped if more spans than this are still active.
const MOST_ACTIVE: usize = 50_000;
/// What a span takes, with its group and its shape.
const BYTES_A_SPAN: u64 = 250;

/// One generation, in pieces. That a piece repeats alone does not mean that the others let it.
#[derive(Clone)]
pub(crate) struct Scene {
    /// Each of these repeats when it is alone.
    pub pieces: Vec<Piece>,
    /// The cells that are part of no piece.
    pub active: Vec<Span>,
    pub time: u64,
}

impl Scene {
    /// Cuts a frame into the smallest pieces that it can find.
    pub(crate) fn of(shapes: &Shapes, frame: &Frame) -> Result<Scene> {
        Scene::cut(shapes, frame, &PASSES)
    }

    /// A quicker start for [`Scene::join_neighbours`], for cells that have most likely settled. Those
    /// that share a neighbour stay together, and even the smallest groups are tried for long periods.
    pub(crate) fn coarse(shapes: &Shapes, frame: &Frame) -> Result<Scene> {
        Scene::cut(
            shapes,
            frame,
            &PASSES.map(|pass| Pass { longest_period: LONGEST_PERIOD, ..pass })[1..],
        )
    }

    fn cut(shapes: &Shapes, frame: &Frame, passes: &[Pass]) -> Result<Scene> {
        let (context, range, time) = (shapes.runner.context, shapes.runner.range, frame.time);
        context.spend_on(&frame.cells, 2 * WORK_A_SPAN)?;
        let spans = spans(&frame.cells)?;
        context.check_memory(spans.len() as u64 * BYTES_A_SPAN)?;
        // Each piece is kept at its first span, until a larger one takes its place.
        let (mut pieces, mut is_active) = (vec![None; spans.len()], vec![true; spans.len()]);
        for (index, pass) in passes.iter().enumerate() {
            let active = is_active.iter().filter(|&&is_active| is_active).count();
            if active == 0 || index > 0 && active > MOST_ACTIVE {
                break;
            }
            let reach = pass.reach * range;
            context.spend(spans.len() as u64 * (WORK_A_SPAN + 5 * reach.min(400)))?;
            let mut groups = within_reach(&spans, reach).gather(0..spans.len());
            groups.retain(|group| {
                group.len() <= LARGEST_SHAPE && group.iter().any(|&it| is_active[it])
            });
            let piece = |group: &Vec<usize>| shapes.piece(group.iter().map(|&it| spans[it]), time);
            let candidates: Vec<Piece> = groups.iter().map(piece).collect();
            pass.try_new_shapes(shapes, &candidates, time)?;
            for (group, piece) in groups.iter().zip(candidates) {
                if shapes.was_asked(&piece.shape, pass.longest_period)
                    && shapes.repeats_within(&piece.shape, pass.longest_period)?
                {
                    for &span in group {
                        (pieces[span], is_active[span]) = (None, false);
                    }
                    pieces[group[0]] = Some(piece);
                }
            }
        }
        let active = spans.into_iter().zip(is_active).filter_map(|(span, is)| is.then_some(span));
        Ok(Scene { pieces: pieces.into_iter().flatten().collect(), active: active.collect(), time })
    }

    pub(crate) fn courses(&self) -> impl Iterator<Item = Course> {
        self.pieces.iter().map(|piece| piece.course(self.time))
    }

    /// The active cells, and those of the pieces that are wanted.
    pub(crate) fn active_and(
        &self,
        is_wanted: impl Fn(&Piece) -> bool,
    ) -> impl Iterator<Item = Span> {
        let pieces = self.pieces.iter().filter(move |piece| is_wanted(piece));
        self.active.iter().copied().chain(pieces.flat_map(Piece::spans))
    }

    /// The box around the active cells.
    pub(crate) fn active_area(&self) -> Option<Rect> {
        self.active.iter().map(|span| span.bounds()).reduce(Rect::union)
    }

    /// The box around all but the ships.
    pub(crate) fn resident_area(&self) -> Option<Rect> {
        self.active_and(|piece| !piece.is_ship()).map(Span::bounds).reduce(Rect::union)
    }

    /// Makes one piece of any that stay close enough to affect each other. If they do not repeat
    /// together, they become active. It gives whether any of the pieces that are left will meet.
    pub(crate) fn join_neighbours(&mut self, shapes: &Shapes) -> Result<bool> {
        loop {
            let courses: Vec<Course> = self.courses().collect();
            let (mut groups, mut will_meet) = (Groups::new(courses.len()), false);
            _ = each_encounter(
                &shapes.runner,
                &courses,
                |_, _| true,
                |encounter| {
                    match encounter.pair {
                        [a, b] if courses[a].velocity == courses[b].velocity => groups.join(a, b),
                        _ => will_meet = true,
                    }
                    ControlFlow::Continue(())
                },
            )?;
            if groups.count == courses.len() {
                return Ok(will_meet);
            }
            for mut group in groups.gather(std::mem::take(&mut self.pieces)) {
                if group.len() > 1 {
                    let mut spans: Vec<Span> = group.iter().flat_map(Piece::spans).collect();
                    spans.sort_unstable();
                    group = vec![shapes.piece(spans, self.time)];
                    if !shapes.repeats_within(&group[0].shape, LONGEST_PERIOD)? {
                        self.active.extend(group.remove(0).spans());
                    }
                }
                self.pieces.append(&mut group);
            }
        }
    }
}

impl Pass {
    /// Runs the shapes that are new to this pass, the commonest and smallest first.
    fn try_new_shapes(&self, shapes: &Shapes, pieces: &[Piece], time: u64) -> Result<()> {
        let mut max_failures = self.max_failures * (1 + (time / 1024).min(7) as usize);
        let mut new: Vec<&Piece> =
            pieces.iter().filter(|it| !shapes.was_asked(&it.shape, self.longest_period)).collect();
        if new.len() > max_failures {
            let mut counts = HashMap::<_, usize>::default();
            new.retain(|piece| {
                let count = counts.entry(Rc::as_ptr(&piece.shape)).or_default();
                *count += 1;
                *count == 1
            });
            new.sort_by_cached_key(|&Piece { shape, .. }| {
                (Reverse(counts[&Rc::as_ptr(shape)]), shape.spans.len(), &shape.spans[..])
            });
        }
        for piece in new {
            max_failures -= usize::from(!shapes.repeats_within(&piece.shape, self.longest_period)?);
            if max_failures == 0 {
                break;
            }
        }
        Ok(())
    }
}
