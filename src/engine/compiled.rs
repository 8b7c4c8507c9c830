//! A rule in the form that the fast engines apply.

use std::cell::RefCell;
use std::sync::Arc;

use super::kernel::Kernel;
use super::kernel::cpu::Backend;
use super::range::Counter;
use crate::rule::{Automaton, Definition};

#[derive(Clone)]
pub(super) enum Compiled {
    /// For a rule that looks at nine cells.
    Square(Kernel),
    Range(Arc<Counter>),
}

impl Compiled {
    /// Compiles through a small per-thread cache. Analysis starts many small universes under one
    /// rule, and compiling can take milliseconds.
    pub(super) fn of(definition: &Arc<Definition>, backend: Backend) -> Compiled {
        type Recent = Vec<(Arc<Definition>, Backend, Compiled)>;
        thread_local!(static RECENT: RefCell<Recent> = const { RefCell::new(Vec::new()) });
        RECENT.with_borrow_mut(|recent| {
            if let Some((.., known)) =
                recent.iter().find(|it| (&it.0, it.1) == (definition, backend))
            {
                return known.clone();
            }
            let compiled = match &definition.automaton {
                Automaton::Bits(bits) => {
                    Compiled::Square(Kernel::of_bits(bits, definition.family, backend))
                }
                Automaton::Lookup(lookup) => Compiled::Square(Kernel::of_lookup(lookup, backend)),
                Automaton::Range(range) => Compiled::Range(Counter::new(range, backend).into()),
            };
            recent.truncate(7);
            recent.insert(0, (Arc::clone(definition), backend, compiled.clone()));
            compiled
        })
    }
}
