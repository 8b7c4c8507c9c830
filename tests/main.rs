//! The integration tests, as one binary.
#![expect(clippy::disallowed_methods, reason = "the tests read what the program wrote")]

mod archives;
mod building;
mod catalogue;
mod commands;
mod conditions;
#[cfg(unix)]
mod docs;
mod facts;
mod families;
mod finding;
mod golly;
mod hobbyists;
mod images;
mod inspect;
mod lists;
mod losses;
mod pages;
mod parts;
mod pictures;
mod properties;
#[cfg(unix)]
mod pty;
mod reading;
mod rule_files;
mod runs;
mod search;
mod sets;
mod solving;
mod stored;
mod support;
mod terminal;
mod transforms;
mod witness;
