//! A pattern to look for, its matches, and putting another in their places.

use foldhash::{HashMap, HashSet};

use super::form::Form;
use super::rows::{self, Hit};
use super::seams;
use super::tree::TreeHits;
use crate::analysis::likeness::Relation;
use crate::analysis::run::Context;
use crate::analysis::verdict::Identity;
use crate::engine::{EngineOptions, Universe};
use crate::error::{Error, Limit, Result, Warning};
use crate::geometry::{Orientation, Rect, Shift};
use crate::pattern::rows::RowsBuilder;
use crate::pattern::strip::Strip;
use crate::pattern::{CellSet, Claims, Pattern};
use crate::rule::Rule;

/// The most cells in all the phases of a needle.
const MOST_CELLS: u64 = 1 << 23;
/// A tree of no more cells is listed, which is faster and gives the matches in reading order.
const SMALL_TREE: u128 = 1 << 20;

/// A pattern to look for. It matches where all its cells are in their states, and the eight cells
/// around each are otherwise dead. Trails and marks make no difference. On a grid whose edges are
/// joined, a match may lie across them.
///
/// ```
/// use lifekit::{Needle, Pattern, identify};
///
/// let blinker: Pattern = "3o!".parse()?;
/// let needle = Needle::new(&blinker, Some(&identify(&blinker, &Default::default())?))?;
/// let scene: Pattern = "o3b4o$o$o!".parse()?;
/// let matches = needle.matches(&scene)?.collect::<lifekit::Result<Vec<_>>>()?;
/// assert_eq!((matches.len(), matches[0].area.height), (1, 3));
/// # Ok::<(), lifekit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Needle {
    /// Without marks or a grid.
    rule: Rule,
    generation: u64,
    /// Whether the cell at its origin is a triangle that is upside down.
    is_upside_down: bool,
    forms: Vec<Form>,
    options: EngineOptions,
}

/// A place where a [`Needle`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Match {
    /// The box around the matched cells. It sticks out of a grid if they lie across its edge.
    pub area: Rect,
    /// How far the needle is advanced, and how it is then turned. Its shift is not set.
    pub relation: Relation,
    form: usize,
    shift: Shift,
}

fn plain(rule: &Rule) -> Rule {
    rule.without_marks().unbounded()
}

impl Needle {
    /// The pattern in every orientation that its rule allows. If its `identity` says that it is a
    /// cycle, in every phase too.
    ///
    /// # Errors
    ///
    /// If it has no cells, or its phases have more than 2^23 in all.
    pub fn new(pattern: &Pattern, identity: Option<&Identity>) -> Result<Needle> {
        Needle::with_options(pattern, identity, &EngineOptions::default())
    }

    /// As [`Needle::new`], with a choice of how to run it and its replacements.
    ///
    /// # Errors
    ///
    /// As for [`Needle::new`].
    pub fn with_options(
        pattern: &Pattern,
        identity: Option<&Identity>,
        options: &EngineOptions,
    ) -> Result<Needle> {
        Needle::in_phases(pattern, identity.and_then(Identity::own_period).unwrap_or(1), options)
    }

    /// The pattern in so many generations, and in every orientation that its rule allows.
    pub(crate) fn in_phases(
        pattern: &Pattern,
        count: u64,
        options: &EngineOptions,
    ) -> Result<Needle> {
        let turns = Orientation::ALL.into_iter().filter(|turn| turn.is_symmetry_of(&pattern.rule));
        Needle::of(pattern, count, turns, options)
    }

    /// The pattern only as it is.
    ///
    /// # Errors
    ///
    /// As for [`Needle::new`].
    pub fn exact(pattern: &Pattern) -> Result<Needle> {
        Needle::of(pattern, 1, [Orientation::Identity], &EngineOptions::default())
    }

    fn of(
        pattern: &Pattern,
        period: u64,
        turns: impl IntoIterator<Item = Orientation>,
        options: &EngineOptions,
    ) -> Result<Needle> {
        let (rule, mut phases) =
            (plain(&pattern.rule), vec![pattern.cells.without_marks(&pattern.rule)?]);
        if phases[0].is_empty() {
            return Err(Error::Invalid("it has no live cells to look for".into()));
        } else if phases[0].population().saturating_mul(period.into()) > MOST_CELLS.into() {
            return Err(Limit::Cells(MOST_CELLS).into());
        } else if period > 1 {
            let bare = |universe: &Universe| universe.cells()?.without_marks(&pattern.rule);
            phases = Context::new(options)
                .each_generation(pattern, period, bare)?
                .collect::<Result<_>>()?;
        }
        let (mut forms, mut seen) = (Vec::new(), HashSet::default());
        for orientation in turns {
            for (generations, phase) in (0..).zip(&phases) {
                let cells = phase.oriented(orientation)?;
                let Rect { x, y, .. } = cells.bounds().unwrap_or_default();
                let parity = if rule.alternates() { generations % 2 } else { 0 };
                if seen.insert((cells.at_origin()?, rule.anchor((x, y)) == (x, y), parity)) {
                    forms.push(Form::new(cells, orientation, generations)?);
                }
            }
        }
        let is_upside_down = pattern.rule.is_upside_down(0, 0);
        Ok(Needle {
            rule,
            generation: pattern.generation,
            is_upside_down,
            forms,
            options: options.clone(),
        })
    }

    /// Whether it can be looked for under a rule: its own, with or without marks or a grid.
    pub fn suits(&self, rule: &Rule) -> bool {
        plain(rule) == self.rule
    }

    /// Its matches in a pattern, in reading order unless that is a large macrocell. The same cells
    /// are one match.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] unless it [suits](Needle::suits) the pattern's rule.
    pub fn matches<'a>(
        &'a self,
        pattern: &Pattern,
    ) -> Result<impl Iterator<Item = Result<Match>> + use<'a>> {
        self.check_rule(&pattern.rule, "it")?;
        let (rule, generation) = (pattern.rule.clone(), pattern.generation);
        let cells = pattern.cells.without_marks(&rule)?;
        let at_seams = seams::hits(&self.forms, &cells, rule.grid())?;
        let is_large = at_seams.is_none() && cells.is_tree() && cells.population() > SMALL_TREE;
        let in_tree = is_large.then(|| TreeHits::new(&self.forms, cells.tree())).flatten();
        let in_rows = match at_seams {
            None if in_tree.is_none() => rows::hits(&self.forms, &cells)?,
            hits => hits.unwrap_or_default(),
        };
        let hits = in_rows.into_iter().map(Ok).chain(in_tree.into_iter().flatten());
        Ok(hits.filter_map(move |hit| {
            hit.map(|hit| self.match_of(hit, &rule, generation)).transpose()
        }))
    }

    fn check_rule(&self, rule: &Rule, subject: &str) -> Result<()> {
        let reason = || format!("{subject} is under {rule}, but the needle is under {}", self.rule);
        if self.suits(rule) { Ok(()) } else { Err(Error::Invalid(reason())) }
    }

    /// `None` if the cells mean something else there: under B0 or among triangles.
    fn match_of(&self, (form, shift): Hit, rule: &Rule, generation: u64) -> Option<Match> {
        let Form { bounds, orientation, generations, .. } = self.forms[form];
        let is_in_step =
            !self.rule.alternates() || (self.generation ^ generations ^ generation) & 1 == 0;
        let area =
            Rect { x: bounds.x.wrapping_add(shift.0), y: bounds.y.wrapping_add(shift.1), ..bounds };
        let relation = Relation { generations, orientation, ..Relation::default() };
        let points_alike = rule.is_upside_down(shift.0, shift.1) == self.is_upside_down;
        (is_in_step && points_alike).then_some(Match { area, relation, form, shift })
    }

    /// The cells of some of its matches in a pattern.
    ///
    /// # Errors
    ///
    /// If they are too many to list.
    pub fn cells_of(&self, pattern: &Pattern, matches: &[Match]) -> Result<CellSet> {
        placed(matches.iter().map(|it| (&self.forms[it.form].cells, it.shift)), &pattern.rule)
    }

    /// The matches that share no cell with an earlier one.
    pub(crate) fn apart(&self, pattern: &Pattern, matches: &[Match]) -> Result<Vec<Match>> {
        let (mut taken, mut chosen) = (HashSet::default(), Vec::new());
        for &found in matches {
            let cells: Vec<Shift> =
                self.cells_of(pattern, &[found])?.cells()?.map(|it| (it.x, it.y)).collect();
            if !cells.iter().any(|cell| taken.contains(cell)) {
                taken.extend(cells);
                chosen.push(found);
            }
        }
        Ok(chosen)
    }

    /// Puts `replacement` in the place of each match, advanced and turned as the needle was. It lies
    /// where it would if it and the needle were on one plane. Of matches that share cells, only
    /// the first is replaced. Gives how many were, and warns of new cells that fall on others.
    ///
    /// # Errors
    ///
    /// If the replacement is under another rule, or the cells are too many to list.
    pub fn replace(
        &self,
        pattern: &mut Pattern,
        matches: &[Match],
        replacement: &Pattern,
    ) -> Result<(usize, Vec<Warning>)> {
        self.check_rule(&replacement.rule, "the replacement")?;
        let chosen = self.apart(pattern, matches)?;
        let mut new = HashMap::<usize, CellSet>::default();
        for Match { form, relation, .. } in &chosen {
            if !new.contains_key(form) {
                new.insert(
                    *form,
                    advanced(replacement, pattern, relation.generations, &self.options)?
                        .oriented(relation.orientation)?,
                );
            }
        }
        let kept = pattern.cells.difference(&self.cells_of(pattern, &chosen)?)?;
        let added = placed(chosen.iter().map(|it| (&new[&it.form], it.shift)), &pattern.rule)?;
        let shared = chosen.iter().map(|it| new[&it.form].population()).sum::<u128>()
            - added.population()
            + kept.without_marks(&pattern.rule)?.intersection(&added)?.population();
        if !chosen.is_empty() {
            (pattern.cells, pattern.metadata.claims) = (kept.union(&added)?, Claims::default());
        }
        let mut warnings = Vec::from_iter(pattern.fit_to_grid()?);
        warnings.extend(
            (shared > 0).then(|| Warning::new(format!("{shared} of the new cells fall on others"))),
        );
        Ok((chosen.len(), warnings))
    }
}

/// The cells of a replacement some generations on, with marks only if the target's rule has them.
fn advanced(
    replacement: &Pattern,
    target: &Pattern,
    generations: u64,
    options: &EngineOptions,
) -> Result<CellSet> {
    let mut cells = replacement.cells.clone();
    if generations > 0 {
        let rule = replacement.rule.without_edges();
        let mut universe =
            Universe::with_options(&Pattern { rule, ..replacement.clone() }, options)?;
        universe.advance(generations)?;
        cells = universe.cells()?;
    }
    let keeps_marks = target.rule.family() == replacement.rule.family();
    if keeps_marks {
        Ok(cells)
    } else {
        cells.map_states(|state| replacement.rule.is_alive(state).into())
    }
}

fn placed<'a>(parts: impl Iterator<Item = (&'a CellSet, Shift)>, rule: &Rule) -> Result<CellSet> {
    let mut rows = RowsBuilder::unlimited();
    for (cells, (dx, dy)) in parts {
        for &strip in cells.rows()?.strips() {
            rows.push(Strip {
                x: strip.x.saturating_add(dx),
                y: strip.y.saturating_add(dy),
                ..strip
            })?;
        }
    }
    seams::wrapped(rows.finish()?.into(), rule.grid())
}
