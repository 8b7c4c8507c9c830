//! Rules: their spellings, their tables and their grids.

mod grid;
pub(crate) mod hensel;
mod notation;
pub(crate) mod table;

use std::convert::Infallible;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;
use std::sync::{Arc, LazyLock};

use crate::error::{Error, Result};
pub(crate) use grid::{Grid, Topology};
use table::{Neighbours, Table};

/// How cells change from one generation to the next, and on what grid.
///
/// Any text is a rule, so that every file can be converted and inspected. One that lifekit
/// understands takes Golly's spelling; any other keeps its own, and is refused when asked to run.
///
/// ```
/// use lifekit::Rule;
///
/// assert_eq!(Rule::new("23/36"), Rule::new("HighLife"));
/// assert_eq!(Rule::new("b36s23").to_string(), "B36/S23");
/// assert!(Rule::new("WireWorld").check_runnable().is_err());
/// ```
#[derive(Clone)]
pub struct Rule(Arc<Parsed>);

struct Parsed {
    text: String,
    /// Or why lifekit cannot run it.
    automaton: Result<Automaton, String>,
    grid: Option<Grid>,
}

/// What becomes of a cell besides being born and dying.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    TwoState,
    /// With this many states. A cell that dies passes through the states from 2 up, in which it
    /// is no neighbour and cannot be born.
    Generations(u16),
    /// Odd states are alive. 2 has been alive, 3 and 4 are marked, 5 is a starting cell, and 6 is
    /// a wall that kills its live neighbours.
    History,
}

/// The state of a wall under a History rule.
pub(crate) const WALL: u8 = 6;

/// A rule that can be run.
#[derive(Debug)]
pub(crate) struct Automaton {
    /// As the rule is written, B0 and all.
    pub table: Table,
    /// What engines apply to even and to odd generations.
    pub phases: [Table; 2],
    pub neighbours: Neighbours,
    pub family: Family,
}

impl Automaton {
    fn new(table: Table, neighbours: Neighbours, family: Family) -> Self {
        Automaton { table, phases: table.on_dead_background(), neighbours, family }
    }

    /// Whether even and odd generations differ, as they do under B0 without S8.
    pub(crate) fn alternates(&self) -> bool {
        self.table.contains(0) && !self.table.contains(511)
    }
}

impl Rule {
    /// The rule that `text` spells or names. A blank text is Life, as in a file that gives no rule.
    pub fn new(text: &str) -> Rule {
        let words = text.split(|c: char| c.is_whitespace() || c.is_control());
        let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
        match words.concat() {
            compact if compact == "B3/S23" || compact.is_empty() => Rule::life(),
            compact => Rule::parse(&compact, words.join(" ")),
        }
    }

    fn parse(compact: &str, as_written: String) -> Rule {
        let (name, suffix) = compact.split_once(':').unwrap_or((compact, ""));
        let grid = Grid::parse(suffix);
        let (text, automaton) = match (notation::parse(name), &grid) {
            (Ok((automaton, name)), Ok(Some(grid))) => (format!("{name}:{grid}"), Ok(automaton)),
            (Ok((automaton, name)), Ok(None)) => (name, Ok(automaton)),
            (Err(reason), _) => (as_written, Err(reason)),
            (_, Err(reason)) => (as_written, Err(reason.clone())),
        };
        Rule(Arc::new(Parsed { text, automaton, grid: grid.unwrap_or(None) }))
    }

    /// Conway's Life, B3/S23, on the unbounded plane.
    pub fn life() -> Rule {
        static LIFE: LazyLock<Rule> = LazyLock::new(|| Rule::parse("B3/S23", String::new()));
        LIFE.clone()
    }

    /// The two-state rule of a table that treats all rotations and reflections alike.
    pub(crate) fn isotropic(table: Table) -> Rule {
        let automaton = Automaton::new(table, Neighbours::Moore, Family::TwoState);
        let text = notation::spell(&automaton);
        Rule(Arc::new(Parsed { text, automaton: Ok(automaton), grid: None }))
    }

    /// The rule's spelling.
    pub fn as_str(&self) -> &str {
        &self.0.text
    }

    /// Whether this is Conway's Life on the unbounded plane.
    pub fn is_life(&self) -> bool {
        self.as_str() == "B3/S23"
    }

    /// Checks that lifekit can evolve patterns under this rule.
    ///
    /// # Errors
    ///
    /// [`Error::UnsupportedRule`], with the reason.
    pub fn check_runnable(&self) -> Result<()> {
        self.automaton().map(drop)
    }

    /// The number of states, the dead one included, if lifekit runs the rule.
    pub fn states(&self) -> Option<u16> {
        self.family().map(|family| match family {
            Family::TwoState => 2,
            Family::Generations(states) => states,
            Family::History => 7,
        })
    }

    /// Whether a cell in this state counts as a live neighbour, rather than as dying or a mark.
    pub fn is_alive(&self, state: u8) -> bool {
        match self.family() {
            Some(Family::History) => state % 2 == 1,
            Some(_) => state == 1,
            None if notation::strip_suffix_ignoring_case(self.name(), "Super").is_some() => {
                state % 2 == 1
            }
            None => state != 0,
        }
    }

    /// Whether even and odd generations follow different tables, as they do under B0 without S8.
    pub fn alternates(&self) -> bool {
        self.0.automaton.as_ref().is_ok_and(Automaton::alternates)
    }

    /// The width and height of a bounded grid, with 0 for an infinite side.
    ///
    /// The top left cell of the grid is at `(-(width / 2), -(height / 2))`.
    pub fn grid_size(&self) -> Option<(u64, u64)> {
        self.grid().map(|grid| (grid.width.unsigned_abs(), grid.height.unsigned_abs()))
    }

    /// The same rule on the unbounded plane.
    #[must_use]
    pub fn unbounded(&self) -> Rule {
        if self.grid().is_some() { Rule::new(self.name()) } else { self.clone() }
    }

    /// The spelling without its grid.
    fn name(&self) -> &str {
        self.as_str().split(':').next().unwrap_or_default()
    }

    pub(crate) fn automaton(&self) -> Result<&Automaton> {
        self.0.automaton.as_ref().map_err(|reason| self.refusal(reason))
    }

    pub(crate) fn refusal(&self, reason: &str) -> Error {
        Error::UnsupportedRule { rule: self.to_string(), reason: reason.into() }
    }

    pub(crate) fn family(&self) -> Option<Family> {
        self.0.automaton.as_ref().ok().map(|automaton| automaton.family)
    }

    pub(crate) fn grid(&self) -> Option<&Grid> {
        self.0.grid.as_ref()
    }
}

impl Default for Rule {
    fn default() -> Self {
        Rule::life()
    }
}

impl FromStr for Rule {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(Rule::new(text))
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Rule").field(&self.as_str()).finish()
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

impl Eq for Rule {}

impl Hash for Rule {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LIFE_AS_MAP: &str =
        "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";

    #[test]
    fn every_spelling_becomes_gollys() {
        for (canonical, spellings) in [
            (
                "B3/S23",
                &["23/3", "b3s23", "S23/B3", "s23b3", "B3_S32", "B3/23", "Life", "B3 / S23"][..],
            ),
            ("B3/S23", &["Conway's Life", "B3/S23:", "B3/S23:T0,0"]),
            ("B3678/S34678", &["Day & Night", "day-and-night"]),
            ("B234/S", &["B234", "/234"]),
            ("B2/S34H", &["b2s34h", "34/2H"]),
            ("B2-a/S12", &["B2ceikn/S12", "b2-as12", "B2-A/S12"]),
            ("B4aceikny/S", &["B4-qjrtwz/S"]),
            ("B23/S", &["B2aceikn3/S", "B2-3/S"]),
            ("345/2/4", &["B2/S345/C4", "B2/S345/4", "g4b2s345", "B2S345C4", "Star Wars"]),
            ("/2/3V", &["g3b2sv", "B2/S/G3V"]),
            ("LifeHistory", &["B3/S23History", "lifehistory"]),
            ("B36/S23History:T9,9", &["HighLifeHistory:t9"]),
            ("B3/S23:T10+3,10", &["B3/S23:T10+13"]),
            ("B3/S23:K10,10*", &["B3/S23:K10"]),
            ("B3/S23:K10*+1,10", &["B3/S23:K10*-3,10"]),
            ("B3/S23:K11*,10", &["B3/S23:K11*+1,10"]),
            ("MAPFgFoFw/3", &["MAPFgFoFw==/3"]),
        ] {
            for spelling in spellings.iter().chain([&canonical]) {
                let rule = Rule::new(spelling);
                assert_eq!(rule.as_str(), canonical, "{spelling}");
                assert!(rule.check_runnable().is_ok(), "{spelling}");
            }
        }
    }

    #[test]
    fn a_map_is_the_table_that_it_spells() {
        let table = |text| Rule::new(text).automaton().unwrap().table;
        assert_eq!(table(LIFE_AS_MAP), table("Life"));
    }

    #[test]
    fn the_last_bit_of_a_hexagonal_map_is_the_neighbour_that_golly_takes() {
        let copies = |text, dx, dy| {
            Rule::new(text).automaton().unwrap().table.contains(table::bit_at(dx, dy))
        };
        assert!(copies("MAPVVVVVVVVVVVVVVVVVVVVVQ", 0, -1));
        assert!(copies("MAPVVVVVVVVVVVVVVVVVVVVVQ/3", 1, 1));
    }

    #[test]
    fn antilife_runs_as_life() {
        let phases = |text| Rule::new(text).automaton().unwrap().phases;
        assert_eq!(phases("B0123478/S01234678"), phases("Life"));
    }

    #[test]
    fn other_rules_keep_their_text_and_say_why_they_do_not_run() {
        let refusals = [
            "B3/S239",
            "B27/S3H",
            "B1a/S",
            "B3/B3",
            "23",
            "B2a/S3H",
            "23/03/4",
            "23/3/257",
            "MAPab",
            "B03/S23History",
            "B3/S23:K9,0",
            "B3/S23:T9*,9",
            "B3/S23:T9+1,9+1",
            "B3/S23:Q9",
            "B3/S23:T2000000001",
            "LifeSuper",
            "R5,C2,S33-57,B34-45",
            "W110",
        ]
        .map(|text| Rule::new(text).check_runnable().unwrap_err().to_string());
        insta::assert_snapshot!(refusals.join("\n"));
    }
}
