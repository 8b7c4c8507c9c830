//! The names by which objects are known.

use std::sync::OnceLock;

use super::find::Needle;
use crate::analysis::cycle::{Object, ObjectId};
use crate::analysis::run::Context;
use crate::analysis::verdict::{Identity, Mechanism, identify_in};
use crate::catalog::{self, Catalog};
use crate::engine::{EngineOptions, Universe};
use crate::error::Result;
use crate::format::{ReadOptions, Reader, apgcode};
use crate::pattern::Pattern;
use crate::rule::Rule;

/// The growth that Life's soups make most often. Its codes hold no cells to know it by.
const SWITCH_ENGINES: [(&str, &str); 2] = [
    ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "Block-laying switch engine"),
    ("yl384_1_59_7aeb1999980c43b4945fb7fcdb023326", "Glider-producing switch engine"),
];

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
    pub(super) entries: Vec<Entry<'a>>,
    options: EngineOptions,
}

#[derive(Debug)]
pub(super) struct Entry<'a> {
    pub name: &'a str,
    pub pattern: &'a Pattern,
    rule: Rule,
    pub size: u128,
    /// Set once the pattern has been seen to repeat.
    object: OnceLock<Object>,
    /// What it is, once that has been needed.
    identity: OnceLock<Option<Identity>>,
    /// Likewise its mechanism, and what finds it.
    mechanism: OnceLock<Option<Mechanism>>,
    pub needle: OnceLock<Option<Needle>>,
}

impl<'a> Names<'a> {
    /// The names of these patterns. Of two that are one object, the earlier names it.
    pub fn new(patterns: impl IntoIterator<Item = &'a Pattern>) -> Names<'a> {
        Names::with_options(patterns, &EngineOptions::default())
    }

    /// As [`Names::new`], with a choice of how to run the patterns.
    pub fn with_options(
        patterns: impl IntoIterator<Item = &'a Pattern>,
        options: &EngineOptions,
    ) -> Names<'a> {
        let entry = |pattern: &'a Pattern| {
            let (name, bare) = (pattern.metadata.name.as_deref()?, pattern.without_marks().ok()?);
            let (rule, size) = (bare.rule.unbounded(), bare.cells.population());
            let (object, identity, mechanism, needle) = Default::default();
            Some(Entry { name, pattern, rule, size, object, identity, mechanism, needle })
        };
        Names {
            entries: patterns.into_iter().filter_map(entry).collect(),
            options: options.clone(),
        }
    }

    /// The object's name under its own rule; or else under Life, if it is the same there in its
    /// cells, period and speed.
    pub fn of(&self, object: &Object) -> Option<&'a str> {
        self.under_its_rule(object)
            .or_else(|| self.under_its_rule(&in_life(object, &self.context())?))
    }

    /// The name of the cycle, gun or puffer that a pattern is or becomes, or of the methuselah that
    /// it is some generation of.
    ///
    /// A named gun or puffer is tried only if it claims that kind and period. A methuselah is
    /// followed past its first generation only if its library gives its `final_population`.
    pub fn of_identity(&self, identity: &Identity) -> Option<&'a str> {
        if let Some(object) = &identity.object {
            return self.of(object);
        }
        let first = |is_it: &dyn Fn(&Entry) -> Option<bool>| {
            self.entries.iter().find(|entry| is_it(entry) == Some(true)).map(|entry| entry.name)
        };
        let context = &self.context();
        // One methuselah can be a later generation of another.
        first(&|entry| entry.is_mechanism_of(identity, context))
            .or_else(|| first(&|entry| entry.becomes(identity, 0, context)))
            .or_else(|| {
                first(&|entry| {
                    entry.becomes(identity, entry.lead_over(identity, context)?, context)
                })
            })
    }

    /// The name of what has this code in a census under a rule.
    pub fn of_code(&self, code: &str, rule: &Rule) -> Option<&'a str> {
        if let Some((_, name)) = SWITCH_ENGINES.iter().find(|(known, _)| *known == code) {
            return rule.is_life().then_some(name);
        }
        let options = ReadOptions { rule: Some(rule.clone()), ..ReadOptions::default() };
        let pattern = Reader::new(code.as_bytes(), &options).ok()?.next()?.ok()?.pattern;
        self.of(&Object::with_period_dividing(&pattern, apgcode::period(code)?, &self.context())
            .ok()??)
    }

    /// The pattern that goes by a name or an alias.
    pub(crate) fn find(&self, name: &str) -> Result<&'a Pattern> {
        let catalog: Catalog = self.entries.iter().map(|entry| entry.pattern.clone()).collect();
        Ok(self.entries[catalog.position(name)?].pattern)
    }

    /// The pattern whose name this is, unless another has it too.
    pub(crate) fn only_one_called(&self, name: &str) -> Option<&'a Pattern> {
        let mut called =
            self.entries.iter().filter(|it| catalog::key(it.name) == catalog::key(name));
        called.next().filter(|_| called.next().is_none()).map(|entry| entry.pattern)
    }

    /// What to call an object: its name, or else its apgcode, or at least its kind and size.
    pub fn title(&self, object: &Object) -> String {
        let name = self.of(object).or(object.apgcode.as_deref());
        name.map_or_else(|| object.to_string(), str::to_owned)
    }

    pub(super) fn context(&self) -> Context<'_> {
        Context::new(&self.options)
    }

    fn under_its_rule(&self, object: &Object) -> Option<&'a str> {
        let (rule, id) = (object.rule.unbounded(), object.id());
        let is_it = |entry: &&Entry| {
            (object.sizes.0..=object.sizes.1).contains(&entry.size)
                && entry.rule == rule
                && entry
                    .object(object.period, &self.context())
                    .is_some_and(|known| known.id() == id)
        };
        self.entries.iter().find(is_it).map(|entry| entry.name)
    }
}

/// What the cells of another rule's object are in Life, if they do the same there. The rules may
/// choose different canonical forms, so this one is worked out again.
pub(super) fn in_life(object: &Object, context: &Context) -> Option<Object> {
    if object.rule.is_life() || object.rule.grid().is_some() || object.cells.max_state() > 1 {
        return None;
    }
    let pattern = Pattern::new(object.cells.clone());
    let twin = Object::with_period_dividing(&pattern, object.period, context).ok()??;
    let figures = |object: &Object| (object.period, object.speed, object.sizes);
    (figures(&twin) == figures(object)).then_some(twin)
}

impl Entry<'_> {
    pub(super) fn identity(&self, context: &Context) -> Option<&Identity> {
        self.identity.get_or_init(|| identify_in(context, self.pattern, None).ok()).as_ref()
    }

    fn is_mechanism_of(&self, identity: &Identity, context: &Context) -> Option<bool> {
        let (mechanism, claims) = (identity.mechanism.as_ref()?, &self.pattern.metadata.claims);
        let kind = claims.kind.as_ref()?.parse().ok()?;
        ((kind, claims.period) == (identity.kind, identity.period)
            && mechanism.core.0.rule == self.rule)
            .then_some(())?;
        let own =
            self.mechanism.get_or_init(|| Mechanism::find(self.pattern, context).ok()?).as_ref()?;
        let sought = mechanism.bare(&mechanism.core.0, context).ok()?;
        let (needle, id) = (
            Needle::with_options(&sought, None, context.options).ok()?,
            ObjectId::of_phase(&sought).ok()?,
        );
        let mut universe = Universe::with_options(&own.core.0, context.options).ok()?;
        for _ in 0..claims.period? {
            // Finding the cells takes far less time than sorting a phase into its parts.
            let phase = universe.pattern().ok()?;
            if needle.matches(&phase).ok()?.next().is_some()
                && ObjectId::of_phase(&own.bare(&phase, context).ok()?).ok()? == id
            {
                return Some(true);
            }
            universe.advance(1).ok()?;
        }
        None
    }

    /// How much longer it lives than some ash takes to settle, if it may be the same.
    fn lead_over(&self, identity: &Identity, context: &Context) -> Option<u64> {
        identity.origin.as_ref()?;
        let claimed = self.pattern.metadata.number("final_population");
        claimed.filter(|&claimed| Some(claimed) == identity.final_population)?;
        self.identity(context)?.settles_at?.checked_sub(identity.settles_at.filter(|&it| it > 0)?)
    }

    /// Whether it is the start of some ash after so many generations.
    fn becomes(&self, identity: &Identity, elapsed: u64, context: &Context) -> Option<bool> {
        let origin = identity.origin.as_ref().map(|origin| &origin.0);
        let origin = origin.filter(|it| {
            it.rule == self.rule && (elapsed > 0 || it.cells.population() == self.size)
        })?;
        let mut universe =
            Universe::with_options(&self.pattern.without_marks().ok()?, context.options).ok()?;
        universe.advance(elapsed).ok()?;
        Some(
            ObjectId::of_phase(&universe.pattern().ok()?).ok()?
                == ObjectId::of_phase(origin).ok()?,
        )
    }

    /// Its object, if that is known already or has a period that divides `period`.
    fn object(&self, period: u64, context: &Context) -> Option<&Object> {
        self.object.get().or_else(|| {
            let found = Object::with_period_dividing(self.pattern, period, context);
            found.ok()?.map(|object| self.object.get_or_init(|| object))
        })
    }
}
