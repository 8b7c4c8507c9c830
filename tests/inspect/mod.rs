//! `lifekit inspect`, and the analysis behind it.

mod command;
mod figures;
mod verdicts;
