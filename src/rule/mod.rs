//! Rules. A [`Rule`] is a spelling, a grid and, if it can be run, a definition: an automaton that
//! decides each cell, and a family that says what the states mean.

mod automaton;
mod definition;
mod family;
mod file;
mod grid;
mod notation;
pub(crate) mod places;
mod registry;
#[cfg(test)]
mod tests;

use std::convert::Infallible;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::{Arc, LazyLock};

pub(crate) use automaton::{Automaton, Bits, Counts, Lattice, Lookup, Range, table};
pub(crate) use definition::Definition;
pub use family::Family;
pub(crate) use family::WALL;
pub use grid::{Grid, Topology};

use crate::error::{Error, Result};
use crate::geometry::{Orientation, Rect, Shift};
use file::{Appearance, RuleFile};
use notation::life_like::NOT_A_RULE;
use places::Places;
use table::{Neighbours, Table};

const LIFE: &str = "B3/S23";

/// How cells change from one generation to the next, and on what grid.
///
/// Any text is a rule, so that every file can be converted and inspected. One that lifekit
/// understands takes Golly's spelling; any other keeps its own, and is refused when asked to run.
/// Rules are equal if every pattern evolves alike under them, however they are spelt.
///
/// ```
/// use lifekit::{Family, Rule};
///
/// assert_eq!(Rule::new("23/36"), Rule::new("HighLife"));
/// assert_eq!(Rule::new("b36s23").to_string(), "B36/S23");
/// assert_eq!(Rule::new("Star Wars").family(), Some(Family::Generations(4)));
/// assert!(Rule::new("JvN29").check_runnable().is_err());
/// ```
#[derive(Clone)]
pub struct Rule(Arc<Parsed>);

#[derive(Clone)]
struct Parsed {
    text: String,
    /// Or why lifekit cannot run it.
    definition: Result<Arc<Definition>, Refusal>,
    grid: Option<Grid>,
    /// Whether its triangles are upside down where x + y is even, and not where it is odd.
    has_odd_triangles: bool,
    /// The rule file that came within the pattern, from `@RULE` on.
    file: Option<Arc<str>>,
    /// The name that it was given by, if a rule file of that name would take its place.
    file_name: Option<String>,
    appearance: Arc<Appearance>,
}

impl Parsed {
    fn new(
        text: String,
        definition: Result<Arc<Definition>, Refusal>,
        grid: Option<Grid>,
    ) -> Parsed {
        let (has_odd_triangles, file, file_name, appearance) = Default::default();
        Parsed { text, definition, grid, has_odd_triangles, file, file_name, appearance }
    }

    /// The spelling without its grid.
    fn name(&self) -> &str {
        self.text.split(':').next().unwrap_or_default().trim_end()
    }

    fn set_grid(&mut self, grid: Option<Grid>) {
        let is_triangular =
            self.definition.as_ref().is_ok_and(|it| it.automaton.lattice() == Lattice::Triangular);
        self.has_odd_triangles = is_triangular && grid.is_some_and(|grid| grid.has_odd_corner());
        (self.text, self.grid) = (spelt(self.name(), grid), grid);
    }
}

#[derive(Clone)]
struct Refusal {
    reason: String,
    needs_file: bool,
}

impl From<String> for Refusal {
    fn from(reason: String) -> Refusal {
        Refusal { reason, needs_file: false }
    }
}

impl Rule {
    /// The rule that `text` spells or names. A blank text is Life, as in a file that gives no rule.
    ///
    /// It opens no files. For a rule that a file defines, go on with [`Rule::look_up`].
    pub fn new(text: &str) -> Rule {
        let words = text.split(|c: char| c.is_whitespace() || c.is_control());
        let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
        match words.concat() {
            compact if compact == LIFE || compact.is_empty() => Rule::life(),
            compact => Rule::parse(&compact, words.join(" ")),
        }
    }

    fn parse(compact: &str, as_written: String) -> Rule {
        let (name, suffix) = compact.split_once(':').unwrap_or((compact, ""));
        // A rule string is tried first, so that the names are read only if one is needed.
        let reason = match notation::parse(name) {
            Ok((definition, name)) => {
                return Rule::of(&name, definition.into(), suffix, as_written);
            }
            Err(reason) => reason,
        };
        let written_name = as_written.split(':').next().unwrap_or_default().trim_end().to_owned();
        let file_name = Some(written_name).filter(|name| places::is_file_name(name));
        if let Some(Ok((definition, name))) = registry::spelling_of(name).map(notation::parse) {
            // Nothing takes the place of Life.
            let file_name = file_name.filter(|_| name != LIFE);
            let name = file_name.clone().filter(|own| registry::is_a_spelling(own)).unwrap_or(name);
            return Rule::of(&name, definition.into(), suffix, as_written)
                .with(|it| it.file_name = file_name);
        }
        let grid = Grid::parse(suffix, None).unwrap_or(None);
        let needs_file = file_name.is_some() && registry::refusal_of(name).is_none();
        let reason = registry::refusal_of(name).map_or(reason, str::to_owned);
        let rule = Rule::unrunnable(as_written, Refusal { reason, needs_file }, grid);
        match registry::file_of(name) {
            Some((name, _)) => {
                let named = |rule: Rule| rule.with(|it| it.file_name = Some(name.into()));
                named(named(rule).found_in(Places::default()))
            }
            None => rule.with(|it| it.file_name = file_name),
        }
    }

    /// The rule of this name on the grid that `suffix` gives, or else one that says what is wrong.
    fn of(name: &str, definition: Arc<Definition>, suffix: &str, as_written: String) -> Rule {
        let grid = match Grid::parse(suffix, definition.least_grid_side) {
            Ok(grid) => grid,
            Err(reason) => return Rule::unrunnable(as_written, reason.into(), None),
        };
        let appearance = registry::appearance_of(definition.family)
            .map_or_else(Arc::default, |text| Arc::clone(&RuleFile::parse(text).appearance));
        let mut parsed = Parsed { appearance, ..Parsed::new(name.into(), Ok(definition), None) };
        parsed.set_grid(grid);
        Rule(parsed.into())
    }

    fn unrunnable(text: String, refusal: Refusal, grid: Option<Grid>) -> Rule {
        Rule(Parsed::new(text, Err(refusal), grid).into())
    }

    fn with(&self, change: impl FnOnce(&mut Parsed)) -> Rule {
        let mut parsed = Parsed::clone(&self.0);
        change(&mut parsed);
        Rule(parsed.into())
    }

    /// The rule that a file of its name defines: `NAME.rule` in one of the folders or, unless the
    /// name is built in, in those of an installed Golly. A rule string stays as it is.
    ///
    /// If the file is missing or faulty, [`Rule::check_runnable`] says so. A
    /// [`Reader`](crate::Reader) looks the rules of its patterns up by itself.
    ///
    /// ```
    /// let folder = tempfile::tempdir()?;
    /// let table = "n_states:3\nneighborhood:oneDimensional\nsymmetries:none\n1,0,0,2\n";
    /// std::fs::write(folder.path().join("Fade.rule"), format!("@RULE Fade\n@TABLE\n{table}"))?;
    /// let rule = lifekit::Rule::new("Fade:T30,20").look_up(&[folder.path().into()]);
    /// assert_eq!(rule.states(), Some(3));
    /// # Ok::<(), std::io::Error>(())
    /// ```
    #[must_use]
    pub fn look_up(&self, folders: &[PathBuf]) -> Rule {
        let places = Places { folders, ..Places::default() };
        match self.0.definition {
            // An earlier search may have had other folders.
            Err(Refusal { needs_file: true, .. }) => {
                Rule::new(self.as_str()).with(|it| it.file = self.0.file.clone()).found_in(places)
            }
            _ => self.found_in(places),
        }
    }

    /// As [`Rule::look_up`]. Its own rule files come first.
    pub(crate) fn found_in(&self, places: Places) -> Rule {
        let Some(name) = &self.0.file_name else { return self.clone() };
        let places = Places { embedded: self.file().or(places.embedded), ..places };
        let found = places.search(name, self.0.definition.is_ok());
        let suffix =
            self.as_str().split_once(':').map_or("", |(_, suffix)| suffix).replace(' ', "");
        let rule = match (found.definition, &self.0.definition) {
            (Some(Ok(definition)), _) => Rule::of(name, definition, &suffix, self.to_string()),
            (Some(Err(reason)), _) => {
                Rule::unrunnable(spelt(name, self.0.grid), reason.into(), self.0.grid)
            }
            (None, Err(Refusal { reason, needs_file: true })) => {
                let missing = format!("there is no {name}.rule in {}", places.listed());
                let missing = match registry::nearest(name) {
                    Some(meant) => format!("did you mean {meant}? Otherwise, {missing}"),
                    None => missing,
                };
                let is_only_a_name =
                    reason == NOT_A_RULE || !name.contains(|c: char| c.is_ascii_digit());
                let reason =
                    if is_only_a_name { missing } else { format!("{reason}, and {missing}") };
                self.with(|it| it.definition = Err(Refusal { reason, needs_file: true }))
            }
            (None, _) => self.clone(),
        };
        let kept = self
            .file()
            .or(places.embedded.filter(|text| file::rules_named(name, text).next().is_some()));
        rule.with(|it| {
            it.file = found.unpacked.map(Arc::from).or(kept.map(Arc::from));
            (it.file_name, it.appearance) = (None, found.appearance.into());
        })
    }

    /// Whether a rule file that came with it has its name, and has not been applied yet.
    pub(crate) fn is_embedded(&self) -> bool {
        let both = self.0.file_name.as_deref().zip(self.file());
        both.is_some_and(|(name, text)| file::rules_named(name, text).next().is_some())
    }

    /// Whether a rule file that has not been looked for yet may give it another meaning.
    pub(crate) fn may_be_in_a_file(&self) -> bool {
        self.0.file_name.is_some()
    }

    /// Conway's Life, B3/S23, on the unbounded plane.
    pub fn life() -> Rule {
        static RULE: LazyLock<Rule> = LazyLock::new(|| Rule::parse(LIFE, String::new()));
        RULE.clone()
    }

    /// The two-state rule of a table that treats all rotations and reflections alike.
    pub(crate) fn isotropic(table: Table) -> Rule {
        let bits = Bits::new(table, Neighbours::Moore);
        let name = notation::life_like::spell(&bits, Family::TwoState);
        Rule::of(&name, Definition::of_bits(bits, Family::TwoState).into(), "", String::new())
    }

    /// The rule's spelling.
    pub fn as_str(&self) -> &str {
        &self.0.text
    }

    /// The rule with the text of a rule file that came within its pattern.
    pub(crate) fn with_file(&self, text: impl Into<Arc<str>>) -> Rule {
        self.with(|it| it.file = Some(text.into()))
    }

    pub(crate) fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// Whether this is Conway's Life on the unbounded plane.
    pub fn is_life(&self) -> bool {
        self.is_implied() || *self == Rule::life()
    }

    /// Whether a file that gives no rule is read with this one, spelt just so.
    pub(crate) fn is_implied(&self) -> bool {
        self.as_str() == LIFE
    }

    /// Checks that lifekit can evolve patterns under this rule.
    ///
    /// # Errors
    ///
    /// [`Error::UnsupportedRule`], with the reason.
    pub fn check_runnable(&self) -> Result<()> {
        self.definition().map(drop)
    }

    pub(crate) fn definition(&self) -> Result<&Arc<Definition>> {
        self.0.definition.as_ref().map_err(|Refusal { reason, needs_file }| {
            Error::UnsupportedRule {
                rule: self.to_string(),
                reason: reason.clone(),
                needs_file: *needs_file,
            }
        })
    }

    pub(crate) fn refusal(&self, reason: &str) -> Error {
        Error::UnsupportedRule { rule: self.to_string(), reason: reason.into(), needs_file: false }
    }

    fn automaton(&self) -> Option<&Automaton> {
        Some(&self.0.definition.as_ref().ok()?.automaton)
    }

    /// The table of a rule that looks only at which of nine cells are alive.
    pub(crate) fn bits(&self) -> Option<&Bits> {
        self.0.definition.as_ref().ok()?.bits()
    }

    /// The table of a rule of two states on nine cells, whether a string or a file defines it.
    pub(crate) fn two_state_table(&self) -> Option<Table> {
        let nine = |cells: u16| std::array::from_fn(|index| (cells >> (8 - index) & 1) as u8);
        match self.automaton().filter(|_| self.states() == Some(2))? {
            Automaton::Bits(bits) => Some(bits.table),
            Automaton::Lookup(lookup) => {
                Some(Table::from_fn(|cells| lookup.next_state(nine(cells)) == 1))
            }
            Automaton::Range(_) => None,
        }
    }

    /// Whether this is an isotropic two-state rule on the plane without B0, as the ends of a
    /// [`RuleRange`](crate::RuleRange) are.
    pub(crate) fn has_rule_ranges(&self) -> bool {
        self.bits().is_some_and(|bits| !bits.has_b0())
            && self.family() == Some(Family::TwoState)
            && self.grid().is_none()
            && Orientation::ALL.iter().all(|turn| turn.is_symmetry_of(self))
    }

    /// Whether each birth and survival of this two-state rule is one of the other too.
    pub(crate) fn is_within(&self, other: &Rule) -> bool {
        let tables = self.two_state_table().zip(other.two_state_table());
        tables.is_some_and(|(own, other)| (own & !other).is_empty())
    }

    /// What a rule file of two states does, as a MAP rule. Its name alone does not say.
    pub(crate) fn file_as_map(&self) -> Option<String> {
        self.two_state_table().filter(|_| self.bits().is_none()).map(|it| notation::map::spell(&it))
    }

    /// What its states mean, if lifekit runs the rule.
    pub fn family(&self) -> Option<Family> {
        Some(self.0.definition.as_ref().ok()?.family)
    }

    /// The number of states, the dead one included, if lifekit runs the rule.
    pub fn states(&self) -> Option<u16> {
        self.family().map(Family::states)
    }

    /// Fails if the rule is known to lack this state.
    pub(crate) fn check_state(&self, state: u8) -> Result<()> {
        if self.states().is_some_and(|states| u16::from(state) >= states) {
            return Err(Error::Invalid(format!("the rule {self} has no state {state}")));
        }
        Ok(())
    }

    /// The states that an apgcode spells, if the rule's objects have such codes.
    pub(crate) fn apgcode_states(&self) -> Option<u16> {
        match self.family()? {
            // An apgcode does not say which way its first triangle points.
            _ if self.lattice() == Lattice::Triangular => None,
            Family::TwoState | Family::Table(2) => Some(2),
            Family::Generations(states) => Some(states),
            _ => None,
        }
    }

    /// Whether a cell in this state counts as a live neighbour, rather than as dying or a mark.
    pub fn is_alive(&self, state: u8) -> bool {
        self.family().map_or(state != 0, |family| family.is_alive(state))
    }

    /// Whether a cell in this state is dying: no neighbour sees it, and it only keeps its own place
    /// from being born into.
    pub(crate) fn is_dying(&self, state: u8) -> bool {
        let has_weight = || match self.automaton() {
            Some(Automaton::Range(range)) => {
                range.state_weights.get(usize::from(state)) != Some(&0)
            }
            _ => false,
        };
        state > 1 && matches!(self.family(), Some(Family::Generations(_))) && !has_weight()
    }

    /// The red, green and blue that its rule file gives a state, or that a state has by custom.
    pub(crate) fn colour_of(&self, state: u8) -> Option<[u8; 3]> {
        self.0.appearance.colour(state, self.states().unwrap_or(256))
    }

    /// What its rule file or its family calls a state.
    ///
    /// ```
    /// assert_eq!(lifekit::Rule::new("WireWorld").name_of(3), Some("wire"));
    /// ```
    pub fn name_of(&self, state: u8) -> Option<&str> {
        self.0.appearance.name(state)
    }

    /// Whether a cell in this state is a wall: it never changes, and kills its live neighbours.
    pub(crate) fn is_wall(&self, state: u8) -> bool {
        self.has_marks() && state == WALL
    }

    pub(crate) fn has_marks(&self) -> bool {
        self.family().is_some_and(Family::has_marks)
    }

    /// Whether a mark in this state does matter beside a wall: it goes, and prevents a birth.
    pub(crate) fn is_wiped_by_walls(&self, state: u8) -> bool {
        self.family() == Some(Family::Super) && automaton::extended::is_wiped_by_walls(state)
    }

    /// The state without what only records the past or labels the cell.
    pub(crate) fn unmarked(&self, state: u8) -> u8 {
        let is_known = self.states().is_some_and(|states| u16::from(state) < states);
        match self.has_marks() && is_known && !self.is_wall(state) {
            true => self.is_alive(state).into(),
            false => state,
        }
    }

    /// The two-state rule underneath one that has marks, and any other rule as it is.
    pub(crate) fn without_marks(&self) -> Rule {
        let name = self.0.name().strip_suffix("History").or(self.0.name().strip_suffix("Super"));
        let (Some(name), Ok(definition)) = (name.filter(|_| self.has_marks()), self.definition())
        else {
            return self.clone();
        };
        // The bits of a hexagonal MAP come in another order when it has a number of states.
        let plain = Some(Rule::new(name)).filter(|plain| plain.bits() == definition.base());
        plain.unwrap_or_else(|| Rule::new(&format!("{name}/2"))).on_grid(self.0.grid)
    }

    /// How far a cell sees along either axis, if lifekit runs the rule. Nothing moves further than
    /// this in one generation.
    pub fn range(&self) -> Option<u32> {
        self.automaton().map(Automaton::range)
    }

    /// Whether even and odd generations follow different tables, as they do under B0 without S8.
    pub fn alternates(&self) -> bool {
        self.automaton().is_some_and(Automaton::alternates)
    }

    /// Whether its cells are hexagons, each row half a cell to the left of the one above.
    pub fn is_hexagonal(&self) -> bool {
        self.lattice() == Lattice::Hexagonal
    }

    /// The names of the rules that are built in.
    pub fn names() -> impl Iterator<Item = &'static str> {
        registry::names()
    }

    /// The box to draw for cells that lie in `area`. It takes in the edges of a bounded grid, unless
    /// the cells would be lost in it.
    pub(crate) fn view_of(&self, area: Option<Rect>) -> Rect {
        const ALWAYS_SHOWN: u64 = 256;
        let Some(grid) = self.grid().map(Grid::area) else { return area.unwrap_or_default() };
        let mut view = area.unwrap_or_default();
        let longest = view.width.max(view.height).saturating_mul(4).max(ALWAYS_SHOWN);
        if grid.width <= longest {
            (view.x, view.width) = (grid.x, grid.width);
        }
        if grid.height <= longest {
            (view.y, view.height) = (grid.y, grid.height);
        }
        area.map_or(view, |area| area.union(view))
    }

    pub(crate) fn lattice(&self) -> Lattice {
        self.automaton().map_or(Lattice::Square, Automaton::lattice)
    }

    /// The nearest move to `(x, y)` after which cells evolve as before. That is the move itself,
    /// unless it would turn triangles over.
    pub(crate) fn anchor(&self, (x, y): Shift) -> Shift {
        (if self.lattice() == Lattice::Triangular { x.wrapping_sub((x ^ y) & 1) } else { x }, y)
    }

    /// Whether the cell at a place is a triangle that has its neighbourhood upside down.
    pub(crate) fn is_upside_down(&self, x: i64, y: i64) -> bool {
        self.lattice() == Lattice::Triangular && ((x ^ y) & 1 == 1) != self.0.has_odd_triangles
    }

    /// Whether a pattern whose cells are moved by the linear map `turn` is known to evolve as
    /// before on the unbounded plane, only turned.
    pub(crate) fn is_unchanged_by(&self, turn: impl Fn(i64, i64) -> (i64, i64)) -> bool {
        self.automaton().is_some_and(|automaton| automaton.is_unchanged_by(turn))
    }

    /// The bounded grid, or `None` on the unbounded plane.
    pub fn grid(&self) -> Option<&Grid> {
        self.0.grid.as_ref()
    }

    /// The same rule on the unbounded plane.
    #[must_use]
    pub fn unbounded(&self) -> Rule {
        self.on_grid(None)
    }

    /// As [`Rule::unbounded`], but every triangle points as it did on the grid. No spelling says
    /// so, which makes this a rule to run cells under, and not one to write.
    pub(crate) fn without_edges(&self) -> Rule {
        match self.0.has_odd_triangles {
            true => self.unbounded().with(|it| it.has_odd_triangles = true),
            false => self.unbounded(),
        }
    }

    /// The same rule on a torus of this size. It cannot be run if a side is too long for a grid.
    ///
    /// Among triangles, each side is rounded up to a multiple of four. The triangles then fit
    /// together across the edges, and point as they do on the plane.
    #[must_use]
    pub fn on_torus(&self, width: u64, height: u64) -> Rule {
        let step = if self.lattice() == Lattice::Triangular { 4 } else { 1 };
        let [width, height] =
            [width, height].map(|side| side.checked_next_multiple_of(step).unwrap_or(side));
        let suffix = format!("T{width},{height}");
        match Grid::parse(&suffix, self.definition().ok().and_then(|it| it.least_grid_side)) {
            Ok(grid) => self.on_grid(grid),
            Err(reason) => {
                Rule::unrunnable(format!("{}:{suffix}", self.0.name()), reason.into(), None)
            }
        }
    }

    fn on_grid(&self, grid: Option<Grid>) -> Rule {
        if grid == self.0.grid && !self.0.has_odd_triangles {
            return self.clone();
        }
        self.with(|it| it.set_grid(grid))
    }

    /// Whether its grid is alike everywhere: the unbounded plane or a torus.
    pub(crate) fn is_uniform(&self) -> bool {
        self.grid().is_none_or(|grid| grid.topology == Topology::Torus)
    }

    /// The rule with its grid turned, unless that would change how the edges are joined.
    pub(crate) fn with_grid_turned(&self, orientation: Orientation) -> Option<Rule> {
        let Some(grid) = self.grid() else { return Some(self.clone()) };
        grid.can_turn().then(|| self.on_grid(Some(grid.with_sides_turned(orientation))))
    }

    /// What equal rules have in common. Of a rule that cannot be run, only the text is known.
    fn key(&self) -> Result<(&Arc<Definition>, Option<Grid>, bool), &str> {
        let definition = self.0.definition.as_ref().map_err(|_| self.as_str())?;
        Ok((definition, self.grid().map(Grid::with_positive_shifts), self.0.has_odd_triangles))
    }
}

fn spelt(name: &str, grid: Option<Grid>) -> String {
    grid.map_or_else(|| name.to_owned(), |grid| format!("{name}:{grid}"))
}

impl Orientation {
    /// Whether a pattern turned this way evolves as before on the unbounded plane, only turned.
    ///
    /// Of a rule that lifekit cannot run, only the identity is known to.
    pub fn is_symmetry_of(self, rule: &Rule) -> bool {
        self == Orientation::Identity
            || rule.is_implied()
            || rule.is_unchanged_by(|dx, dy| self.apply(dx, dy))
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
        Arc::ptr_eq(&self.0, &other.0) || self.key() == other.key()
    }
}

impl Eq for Rule {}

impl Hash for Rule {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}
