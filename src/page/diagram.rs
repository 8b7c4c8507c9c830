//! A rule as a decision diagram, made by asking the sparse engine about every neighbourhood.
//!
//! The player walks it and so knows nothing of rule strings, B0, dying states or walls. States that
//! are alike to their neighbours form one *class*, which keeps the diagram small.

use std::collections::BTreeSet;

use foldhash::HashMap;

use crate::cancel::Cancel;
use crate::engine::next_of_nine;
use crate::error::{Error, Result};
use crate::pattern::Pattern;
use crate::rule::table::Nine;
use crate::rule::{Automaton, Definition, Lattice, Rule};

/// With no more neighbourhoods than the first, a diagram has all of its rule's states. Otherwise it has
/// those that the pattern can come to, if they make no more than the second.
const FEW_NEIGHBOURHOODS: u128 = 1 << 20;
const MOST_NEIGHBOURHOODS: u128 = 1 << 26;
const MOST_ENTRIES: usize = 1 << 20;
/// The neighbours in a [`Nine`], in the order in which the player asks about them.
const NEIGHBOURS: [usize; 8] = [0, 1, 2, 3, 5, 6, 7, 8];

pub(super) type States = BTreeSet<u8>;

#[derive(Clone, Debug, serde::Serialize)]
pub(super) struct Diagram {
    /// Eight levels of nodes with an entry for each class, and then one with an entry for each state.
    nodes: Vec<u32>,
    /// For even and odd generations.
    roots: [u32; 2],
    classes: Vec<u8>,
    /// The states that it knows. They lead to no others.
    #[serde(skip)]
    pub states: States,
}

fn refusal(rule: &Rule, reason: &str) -> Error {
    Error::Invalid(format!("a page cannot play the rule {rule}: {reason}; a GIF can show it"))
}

pub(super) fn check(rule: &Rule) -> Result<()> {
    let is_range = matches!(rule.definition()?.automaton, Automaton::Range(_));
    if rule.range() != Some(1) || is_range && rule.lattice() == Lattice::Triangular {
        return Err(refusal(rule, "its cells see more than a square of nine"));
    }
    Ok(())
}

/// The states of a pattern's cells, with the two that can always be drawn.
pub(super) fn states_of(pattern: &Pattern) -> Result<States> {
    pattern.rule.check_state(pattern.cells.max_state())?;
    Ok(pattern.cells.rows()?.strips().iter().map(|strip| strip.state).chain([0, 1]).collect())
}

impl Diagram {
    /// The diagram for a pattern that starts with these states.
    pub(super) fn new(rule: &Rule, mut states: States, cancel: &Cancel) -> Result<Diagram> {
        let definition = rule.definition()?;
        let all: States = (0..rule.states().unwrap_or(2)).map(|state| state as u8).collect();
        if Builder::new(rule, definition, all.clone(), cancel).neighbourhoods()
            <= FEW_NEIGHBOURHOODS
        {
            states = all.clone();
        }
        loop {
            let mut builder = Builder::new(rule, definition, states, cancel);
            if builder.neighbourhoods() > MOST_NEIGHBOURHOODS {
                let count = builder.states.len();
                return Err(refusal(
                    rule,
                    &format!("{count} or more states make too large a table"),
                ));
            }
            let even = builder.node([0; 9], &NEIGHBOURS, false)?;
            let odd =
                if rule.alternates() { builder.node([0; 9], &NEIGHBOURS, true)? } else { even };
            states = (0..=255).filter(|&state| builder.is_reached[usize::from(state)]).collect();
            if states == builder.states {
                let classes =
                    all.iter().map(|&state| builder.class_of(state).unwrap_or(0) as u8).collect();
                return Ok(Diagram { nodes: builder.nodes, roots: [even, odd], classes, states });
            }
        }
    }
}

struct Builder<'a> {
    rule: &'a Rule,
    definition: &'a Definition,
    cancel: &'a Cancel,
    states: States,
    /// One state of each class.
    classes: Vec<u8>,
    is_reached: [bool; 256],
    nodes: Vec<u32>,
    known: HashMap<Vec<u32>, u32>,
}

impl<'a> Builder<'a> {
    fn new(rule: &'a Rule, definition: &'a Definition, states: States, cancel: &'a Cancel) -> Self {
        let is_reached = std::array::from_fn(|state| states.contains(&(state as u8)));
        let (classes, nodes, known) = Default::default();
        let mut builder =
            Builder { rule, definition, cancel, states, classes, is_reached, nodes, known };
        for state in builder.states.clone() {
            if builder.class_of(state).is_none() {
                builder.classes.push(state);
            }
        }
        builder
    }

    fn class_of(&self, state: u8) -> Option<usize> {
        let look = |state: u8| match &self.definition.automaton {
            Automaton::Bits(_) => {
                i64::from(self.rule.is_alive(state)) - i64::from(self.rule.is_wall(state))
            }
            Automaton::Range(range) => range.state_weights[usize::from(state)],
            Automaton::Lookup(_) => state.into(),
        };
        self.classes.iter().position(|&other| look(other) == look(state))
    }

    fn is_read(&self, place: usize) -> bool {
        match &self.definition.automaton {
            Automaton::Lookup(lookup) => lookup.ring.contains(&place),
            _ => true,
        }
    }

    fn neighbourhoods(&self) -> u128 {
        let read = NEIGHBOURS.iter().filter(|&&place| self.is_read(place)).count();
        (self.classes.len() as u128).pow(read as u32) * self.states.len() as u128
    }

    /// The node that decides a square, of which the centre and these neighbours are still open.
    fn node(&mut self, mut nine: Nine, open: &[usize], is_odd: bool) -> Result<u32> {
        let entries = match open {
            [] => {
                let mut next = vec![0; self.states.last().map_or(0, |&last| usize::from(last) + 1)];
                for &state in &self.states {
                    nine[4] = state;
                    let outcome = next_of_nine(self.rule, self.definition, nine, is_odd);
                    self.is_reached[usize::from(outcome)] = true;
                    next[usize::from(state)] = outcome.into();
                }
                next
            }
            [place, rest @ ..] if !self.is_read(*place) => {
                vec![self.node(nine, rest, is_odd)?; self.classes.len()]
            }
            [place, rest @ ..] => {
                self.cancel.check()?;
                let children = (0..self.classes.len()).map(|class| {
                    nine[*place] = self.classes[class];
                    self.node(nine, rest, is_odd)
                });
                children.collect::<Result<_>>()?
            }
        };
        if self.nodes.len() > MOST_ENTRIES {
            return Err(refusal(self.rule, "its table would be too large"));
        }
        Ok(*self.known.entry(entries).or_insert_with_key(|entries| {
            self.nodes.extend(entries);
            (self.nodes.len() - entries.len()) as u32
        }))
    }
}
