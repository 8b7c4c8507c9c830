//! Patterns that never repeat as a whole: ash, guns and puffers.
//!
//! `decompose` splits one generation into parts, and `partial_repeat` notices a part that repeats.
//! Both only make guesses. `model` proves a guess, using `track` to work out until when the parts
//! can still collide. `start` finds the generation from which the model holds for good.

mod decompose;
mod model;
mod partial_repeat;
mod start;
mod track;

pub(super) use decompose::{Decomposer, Motion, Part, bounds};
pub(super) use model::{Fate, Fleet};
pub(super) use partial_repeat::{Focus, PartialRepeat};
pub(super) use track::{Octagon, Stream, Track, last_encounter, meetings};
