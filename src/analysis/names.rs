//! The names by which objects are known.

use std::ops::ControlFlow;
use std::sync::OnceLock;

use super::cycle::Cycle;
use super::lab::{Lab, without_marks};
use super::object::Object;
use crate::engine::EngineOptions;
use crate::error::Result;
use crate::pattern::Pattern;
use crate::rule::Rule;

/// Finds an object among named patterns, whatever its phase, orientation or position.
///
/// It trusts no claim: it runs the patterns, but only those that could be the one asked for.
///
/// ```
/// use lifekit::{Catalog, Names, identify};
///
/// let names = Names::new(Catalog::builtin().patterns());
/// let identity = identify(&"o$obo$2o!".parse()?, &Default::default())?;
/// assert_eq!(names.of(&identity.object.unwrap()), Some("Glider"));
/// # Ok::<(), lifekit::Error>(())
/// ```
#[derive(Debug)]
pub struct Names<'a> {
    entries: Vec<Entry<'a>>,
}

#[derive(Debug)]
struct Entry<'a> {
    name: &'a str,
    pattern: &'a Pattern,
    rule: Rule,
    size: u128,
    /// Set once the pattern has been seen to repeat.
    object: OnceLock<Object>,
}

impl<'a> Names<'a> {
    /// The names of these patterns. Of two that are one object, the earlier names it.
    pub fn new(patterns: impl IntoIterator<Item = &'a Pattern>) -> Names<'a> {
        let entry = |pattern: &'a Pattern| {
            let (name, (rule, cells)) =
                (pattern.metadata.name.as_deref()?, without_marks(pattern).ok()?);
            let (rule, size) = (rule.unbounded(), cells.population());
            Some(Entry { name, pattern, rule, size, object: OnceLock::new() })
        };
        Names { entries: patterns.into_iter().filter_map(entry).collect() }
    }

    /// The object's name under its own rule; or else under Life, if it is the same there in its
    /// cells, period and speed.
    pub fn of(&self, object: &Object) -> Option<&'a str> {
        let is_it = |entry: &&Entry| {
            (object.sizes.0..=object.sizes.1).contains(&entry.size)
                && entry.object(object.period).is_some_and(|known| {
                    (&known.cells, known.period, known.speed, known.rule.grid(), known.sizes)
                        == (
                            &object.cells,
                            object.period,
                            object.speed,
                            object.rule.grid(),
                            object.sizes,
                        )
                })
        };
        let under =
            |rule: &Rule| self.entries.iter().filter(|entry| entry.rule == *rule).find(is_it);
        let in_life = || (!object.rule.is_life()).then(|| under(&Rule::life()))?;
        under(&object.rule.unbounded()).or_else(in_life).map(|entry| entry.name)
    }
}

impl Entry<'_> {
    /// Its object, if that is known already or has a period that divides `period`.
    fn object(&self, period: u64) -> Option<&Object> {
        let find = || -> Result<Option<Object>> {
            let options = EngineOptions::default();
            let (lab, start) = Lab::new(self.pattern, &options, &|_| ControlFlow::Continue(()))?;
            let Some(cycle) = Cycle::dividing(&lab, &start, period)? else { return Ok(None) };
            let lab = cycle.simplest_lab(&lab)?;
            cycle.phases(&lab)?.map(|phases| Ok(Object::of(&phases)?.0)).transpose()
        };
        self.object.get().or_else(|| find().ok()?.map(|object| self.object.get_or_init(|| object)))
    }
}
