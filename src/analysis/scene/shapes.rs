//! What each group of cells does when it is alone, worked out once for each shape.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::census::ObjectCounts;
use super::course::Course;
use crate::analysis::cycle::{Cycle, Object};
use crate::analysis::run::sets::{hash, islands};
use crate::analysis::run::{Frame, Runner};
use crate::error::Result;
use crate::geometry::{Rect, Shift, coordinate};
use crate::pattern::CellSet;
use crate::pattern::components::{Span, cells_of, spans};

/// The work allowed for seeing whether a shape repeats: at least, and for each of its spans.
const LEAST_WORK: u64 = 4_000_000;
const SEARCH_WORK_A_SPAN: u64 = 40_000;
/// The most phases that are measured for a course.
const MOST_PHASES: u64 = 2048;
/// Shapes that are not in use are forgotten once about so many bytes have been added.
const MOST_BYTES: usize = 32 << 20;

/// Cells with their first span at the origin, and all that has been found out about them.
#[derive(Default)]
pub(crate) struct Shape {
    pub spans: Rc<[Span]>,
    /// Which of the rule's two tables comes first. It is also the time of the shape's frame.
    parity: u64,
    orbit: OnceCell<Box<Orbit>>,
    /// It has been run for so many generations in search of a period.
    searched: Cell<u64>,
    /// The pattern number and the longest period of the latest query. A shape counts as tried only for
    /// the present pattern, so what is remembered does not change which shapes a pass tries.
    asked: Cell<(u64, u64)>,
    /// What it has become after some numbers of generations, in order of those.
    later: RefCell<Vec<(u64, Rc<[Span]>)>>,
    pub(super) object: OnceCell<Option<Box<Object>>>,
    pub(super) census: OnceCell<Option<Rc<ObjectCounts>>>,
    pub future: OnceCell<Future>,
}

/// How a shape repeats.
pub(crate) struct Orbit {
    pub period: u64,
    /// How far it moves in a period.
    pub shift: Shift,
    pub course: Course,
}

/// Everything that a shape does, whether or not it repeats.
pub(crate) struct Future {
    pub courses: Vec<Course>,
    /// Its final cycle or mechanism, extended back to time 0, which shows the sparks that belong to it.
    /// It is empty if the shape repeats already.
    pub whole: Vec<Span>,
}

impl Shape {
    pub(crate) fn frame(&self) -> Result<Frame> {
        Ok(Frame { cells: cells_of(self.spans.iter().copied())?, time: self.parity })
    }

    pub(crate) fn orbit(&self) -> Option<&Orbit> {
        self.orbit.get().map(|orbit| &**orbit)
    }
}

/// A shape in a place.
#[derive(Clone)]
pub(crate) struct Piece {
    pub shape: Rc<Shape>,
    pub origin: Shift,
}

impl Piece {
    pub(crate) fn spans(&self) -> impl Iterator<Item = Span> {
        self.in_place(&self.shape.spans)
    }

    /// Spans that are relative to the shape, as they lie on the plane.
    pub(crate) fn in_place(&self, spans: &[Span]) -> impl Iterator<Item = Span> {
        let back = (self.origin.0.wrapping_neg(), self.origin.1.wrapping_neg());
        spans.iter().map(move |span| span.relative_to(back))
    }

    pub(crate) fn bounds(&self) -> Rect {
        Rect::around(self.spans().map(|span| Some(span.bounds()))).unwrap_or_default()
    }

    /// How it repeats.
    ///
    /// # Panics
    ///
    /// If it is not known to, as all the pieces of a scene are.
    pub(crate) fn orbit(&self) -> &Orbit {
        self.shape.orbit().expect("the piece is known to repeat")
    }

    /// Its course, if it is in this place at the time `born`.
    pub(crate) fn course(&self, born: u64) -> Course {
        Course { born, ..self.orbit().course.moved(self.origin) }
    }

    pub(crate) fn is_ship(&self) -> bool {
        self.orbit().shift != (0, 0)
    }
}

type BySpans = HashMap<Rc<[Span]>, Rc<Shape>>;

/// The shapes that one analysis, or one worker of a search, has met under a rule.
pub(crate) struct Shapes<'a> {
    pub runner: Runner<'a>,
    /// For each parity.
    known: RefCell<[BySpans; 2]>,
    /// The [`hash`] of each of the [`islands`] in any phase of a shape that repeats.
    pub familiar: RefCell<HashSet<u64>>,
    /// About how many bytes have been added since shapes were last forgotten.
    bytes: Cell<usize>,
    /// It counts the calls of [`Shapes::begin_pattern`], and is 0 in the analysis of a single pattern.
    pattern_number: Cell<u64>,
    /// A buffer, so that looking a shape up takes no allocation.
    key: RefCell<Vec<Span>>,
}

impl<'a> Shapes<'a> {
    pub(crate) fn new(runner: &Runner<'a>) -> Shapes<'a> {
        let (known, familiar, bytes, pattern_number, key) = Default::default();
        Shapes { runner: runner.clone(), known, familiar, bytes, pattern_number, key }
    }

    /// Begins on another pattern. What is remembered from earlier ones makes cutting it into pieces
    /// quicker, but never changes the pieces.
    pub(crate) fn begin_pattern(&self) {
        self.pattern_number.set(self.pattern_number.get() + 1);
        self.forget_above(MOST_BYTES / 2);
    }

    /// The piece that some spans are at a time. They must be in row order.
    pub(crate) fn piece(&self, spans: impl IntoIterator<Item = Span>, time: u64) -> Piece {
        let (mut key, mut spans) = (self.key.borrow_mut(), spans.into_iter().peekable());
        // Among triangles, only some moves leave a shape as it is.
        let origin = self.runner.rule.anchor(spans.peek().map_or((0, 0), |it| (it.left, it.y)));
        key.clear();
        key.extend(spans.map(|span| span.relative_to(origin)));
        let parity = time % self.runner.table_count;
        if let Some(shape) = self.known.borrow()[parity as usize].get(&key[..]) {
            return Piece { shape: Rc::clone(shape), origin };
        }
        self.forget_above(MOST_BYTES);
        self.note_bytes(size_of::<Shape>() + size_of_val(&key[..]) + 64);
        let shape = Rc::new(Shape { spans: key[..].into(), parity, ..Shape::default() });
        self.known.borrow_mut()[parity as usize].insert(Rc::clone(&shape.spans), Rc::clone(&shape));
        Piece { shape, origin }
    }

    /// Each shape among some groups of spans, with how often it comes, in the order of their first.
    pub(crate) fn tally(&self, groups: Vec<Vec<Span>>, time: u64) -> Vec<(Rc<Shape>, u64)> {
        let (mut tally, mut places) = (Vec::new(), HashMap::default());
        for group in groups {
            let shape = self.piece(group, time).shape;
            let place = *places.entry(Rc::as_ptr(&shape)).or_insert(tally.len());
            tally.extend((place == tally.len()).then_some((shape, 0)));
            tally[place].1 += 1;
        }
        tally
    }

    pub(super) fn note_bytes(&self, bytes: usize) {
        self.bytes.set(self.bytes.get() + bytes);
    }

    fn forget_above(&self, bytes: usize) {
        let allowed = self.runner.context.options.max_memory.map_or(u64::MAX, |limit| limit / 4);
        if self.bytes.get() as u64 > allowed.min(bytes as u64) {
            // In the middle of a soup, forgetting what was asked would change its pieces.
            let number = self.pattern_number.get();
            let is_needed = |shape: &Rc<Shape>| {
                Rc::strong_count(shape) > 1 || number > 0 && shape.asked.get().0 == number
            };
            for known in self.known.borrow_mut().iter_mut() {
                known.retain(|_, shape| is_needed(shape));
            }
            self.bytes.set(0);
        }
    }

    /// Whether a shape repeats within so many generations, as far as a little work shows.
    pub(crate) fn repeats_within(&self, shape: &Shape, longest: u64) -> Result<bool> {
        if !self.was_asked(shape, longest) {
            shape.asked.set((self.pattern_number.get(), longest));
        }
        if shape.orbit().is_none() && shape.searched.get() < longest {
            let (runner, start) = (&self.runner, shape.frame()?);
            let budget = LEAST_WORK + SEARCH_WORK_A_SPAN * shape.spans.len() as u64;
            let search = || Cycle::with_period_among(runner, &start, 1..=longest);
            if let Some(cycle) = runner.context.attempt(budget, search)? {
                self.learn(shape, &cycle)?;
            }
            shape.searched.set(longest);
        }
        Ok(shape.orbit().is_some_and(|orbit| orbit.period <= longest))
    }

    /// Whether [`Shapes::repeats_within`] has been asked this much for the present pattern.
    pub(super) fn was_asked(&self, shape: &Shape, longest: u64) -> bool {
        shape.asked.get() >= (self.pattern_number.get(), longest)
    }

    /// Notes that a shape is the start of this cycle.
    pub(crate) fn learn(&self, shape: &Shape, cycle: &Cycle) -> Result<()> {
        if shape.orbit().is_none() {
            let course = Course::of(&self.runner, cycle, MOST_PHASES, |phase| {
                // Only a search for guns and puffers has a use for these, and soups do without one.
                if self.pattern_number.get() == 0 {
                    self.familiar.borrow_mut().extend(islands(phase)?.iter().map(|it| hash(it)));
                }
                Ok(())
            })?;
            self.note_bytes(size_of::<Orbit>());
            shape
                .orbit
                .get_or_init(|| Orbit { period: cycle.period, shift: cycle.shift, course }.into());
        }
        Ok(())
    }

    /// What a shape becomes in so many generations.
    pub(super) fn later(&self, shape: &Shape, generations: u64) -> Result<Rc<[Span]>> {
        let mut later = shape.later.borrow_mut();
        match later.binary_search_by_key(&generations, |&(elapsed, _)| elapsed) {
            _ if generations == 0 => Ok(Rc::clone(&shape.spans)),
            Ok(place) => Ok(Rc::clone(&later[place].1)),
            Err(place) => {
                let frame = self.runner.evolve(&shape.frame()?, shape.parity + generations)?;
                let spans = Rc::<[Span]>::from(spans(&frame.cells)?);
                self.note_bytes(size_of_val(&*spans) + 64);
                later.insert(place, (generations, Rc::clone(&spans)));
                Ok(spans)
            }
        }
    }

    /// The cells of pieces that repeat, after so many generations. That may be negative.
    pub(crate) fn cells_after<'p>(
        &self,
        pieces: impl IntoIterator<Item = &'p Piece>,
        generations: i128,
    ) -> Result<CellSet> {
        let mut all = Vec::new();
        for piece in pieces {
            let (period, (dx, dy)) = (i128::from(piece.orbit().period), piece.orbit().shift);
            let back = |from: i64, step: i64| {
                coordinate(-i128::from(from) - generations.div_euclid(period) * i128::from(step))
            };
            let back = (back(piece.origin.0, dx)?, back(piece.origin.1, dy)?);
            let phase = self.later(&piece.shape, generations.rem_euclid(period) as u64)?;
            all.extend(phase.iter().map(|span| span.relative_to(back)));
        }
        cells_of(all)
    }
}
