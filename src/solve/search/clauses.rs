//! Clauses: lists of literals of which one must hold. Some are given, and the rest are learnt.
//!
//! A clause matters only once all of its literals but one have failed. So just its first two are
//! *watched*, and when one of those fails another takes its place.

use std::mem;

use super::literal::{Literal, Variable};
use super::trail::{Reason, Trail};

/// The words before a clause's literals: their number, and when it was last of use.
const HEADER: usize = 2;
/// In place of that time, for a clause that must not be forgotten.
const FOR_GOOD: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Watch {
    clause: u32,
    /// Another of its literals. While that holds, the clause need not be read.
    other: Literal,
}

/// A clause goes by the place of its header in `words`.
#[derive(Clone)]
pub(super) struct Clauses {
    words: Vec<u32>,
    /// For each literal, the clauses that watch it.
    watches: Vec<Vec<Watch>>,
    /// How many literals of the trail have been looked at.
    visited: usize,
    /// Where the first clause that may be forgotten starts.
    first_learnt: Option<usize>,
    /// How many may be forgotten.
    pub learnt: usize,
    /// It goes up by one for each clause that is learnt.
    clock: u32,
}

impl Clauses {
    pub fn new(variables: usize) -> Clauses {
        let watches = vec![Vec::new(); 2 * variables];
        Clauses { words: Vec::new(), watches, visited: 0, first_learnt: None, learnt: 0, clock: 0 }
    }

    /// Adds a clause of two or more literals. Its first two must be the last that would fail.
    pub fn add(&mut self, literals: &[Literal], is_for_good: bool) -> Reason {
        let clause = self.words.len();
        if !is_for_good {
            self.first_learnt.get_or_insert(clause);
            (self.learnt, self.clock) = (self.learnt + 1, self.clock + 1);
        }
        self.words.extend([literals.len() as u32, if is_for_good { FOR_GOOD } else { self.clock }]);
        self.words.extend(literals.iter().map(|literal| literal.0));
        self.watch(clause);
        Reason::Clause(clause as u32)
    }

    fn watch(&mut self, clause: usize) {
        let [first, second] = [0, 1].map(|index| Literal(self.words[clause + HEADER + index]));
        self.watches[first.index()].push(Watch { clause: clause as u32, other: second });
        self.watches[second.index()].push(Watch { clause: clause as u32, other: first });
    }

    /// The variables of a clause, which counts as a use of it.
    pub fn consult(&mut self, clause: u32) -> impl Iterator<Item = Variable> {
        let (header, literals) = self.words[clause as usize..].split_at_mut(HEADER);
        header[1] = header[1].max(self.clock);
        literals[..header[0] as usize].iter().map(|&word| Literal(word).variable())
    }

    /// Looks at the new literals of the trail until one implies more, and gives whether any did.
    /// The error is a conflict.
    pub fn propagate(&mut self, trail: &mut Trail) -> Result<bool, Reason> {
        let length = trail.literals.len();
        while self.visited < length && trail.literals.len() == length {
            let failed = !trail.literals[self.visited];
            self.visited += 1;
            let mut watches = mem::take(&mut self.watches[failed.index()]);
            let outcome = self.visit(failed, &mut watches, trail);
            self.watches[failed.index()] = watches;
            outcome?;
        }
        Ok(trail.literals.len() > length)
    }

    #[inline]
    fn visit(
        &mut self,
        failed: Literal,
        watches: &mut Vec<Watch>,
        trail: &mut Trail,
    ) -> Result<(), Reason> {
        let mut index = 0;
        while let Some(watch) = watches.get_mut(index) {
            index += 1;
            if trail.holds(watch.other) {
                continue;
            }
            let (header, literals) = self.words[watch.clause as usize..].split_at_mut(HEADER);
            let (watched, spare) = literals[..header[0] as usize].split_at_mut(2);
            watch.other = Literal(watched[0] ^ watched[1] ^ failed.0);
            if trail.holds(watch.other) {
                continue;
            }
            (watched[0], watched[1]) = (watch.other.0, failed.0);
            if let Some(word) = spare.iter_mut().find(|word| !trail.holds(!Literal(**word))) {
                mem::swap(word, &mut watched[1]);
                index -= 1;
                self.watches[watched[1] as usize].push(watches.swap_remove(index));
            } else if !trail.imply(watch.other, Reason::Clause(watch.clause)) {
                return Err(Reason::Clause(watch.clause));
            }
        }
        Ok(())
    }

    pub fn go_back_to(&mut self, length: usize) {
        self.visited = self.visited.min(length);
    }

    /// Forgets the half of the learnt clauses that have gone unused for longest, except the reasons
    /// for literals of the trail.
    pub fn forget_half(&mut self, trail: &mut Trail) {
        let Some(first) = self.first_learnt else { return };
        let next = |&clause: &usize| Some(clause + HEADER + *self.words.get(clause)? as usize);
        let mut clauses: Vec<usize> = std::iter::successors(Some(first), next).collect();
        clauses.pop();
        let mut times: Vec<u32> = clauses.iter().map(|clause| self.words[clause + 1]).collect();
        let median = *times.select_nth_unstable(self.learnt / 2).1;
        for watches in &mut self.watches {
            watches.retain(|watch| (watch.clause as usize) < first);
        }
        let mut end = first;
        (self.learnt, self.clock) = (0, self.clock - median);
        for clause in clauses {
            let [length, time, implied] = [0, 1, HEADER].map(|index| self.words[clause + index]);
            let (variable, size) = (Literal(implied).variable(), HEADER + length as usize);
            if !trail.is_open(variable)
                && trail.origin(variable).reason == Reason::Clause(clause as u32)
            {
                trail.change_reason(variable, Reason::Clause(end as u32));
            } else if time <= median {
                continue;
            }
            self.words.copy_within(clause..clause + size, end);
            if time != FOR_GOOD {
                // Times count from the median on, so that the clock never overflows.
                self.words[end + 1] = time.saturating_sub(median);
                self.learnt += 1;
            }
            self.watch(end);
            end += size;
        }
        self.words.truncate(end);
    }

    pub fn bytes(&self) -> u64 {
        let watches: usize = self.watches.iter().map(Vec::capacity).sum();
        (4 * self.words.capacity() + size_of::<Watch>() * watches) as u64
    }
}
