//! Finding a pattern to order, or proving that there is none.
//!
//! A [`Question`] asks for a parent, for a still life, oscillator or spaceship in a box, or for the
//! rest of a [`Template`]. A [`Solver`] gives its solutions one by one.
//!
//! ```
//! use lifekit::Rule;
//! use lifekit::solve::{Cycle, Outcome, Question, Solver};
//!
//! let cycle = Cycle { period: 4, displacement: (1, 1), ..Cycle::default() };
//! let question = Question::in_box((4, 4), &Rule::life(), cycle)?;
//! let glider = Solver::new(&question, &Default::default()).next().unwrap()?;
//! assert_eq!(glider.pattern.cells.population(), 5);
//!
//! let mut solver = Solver::new(&Question::in_box((3, 3), &Rule::life(), cycle)?, &Default::default());
//! assert!(solver.next().is_none());
//! assert_eq!(solver.outcome(), Outcome::None);
//! # Ok::<(), lifekit::Error>(())
//! ```

mod cycle;
mod formula;
mod layer;
mod parent;
mod pool;
mod question;
mod search;
mod solver;
mod symmetry;
mod template;
#[cfg(test)]
mod tests;

pub use cycle::Cycle;
pub use question::{Question, Solution};
pub use solver::{Outcome, Progress, SolveOptions, Solver};
pub use symmetry::Symmetry;
pub use template::Template;
