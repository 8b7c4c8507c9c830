//! Keeping some patterns and leaving out others.

use super::condition::{Condition, RecordKind};
use super::findings::Findings;
use super::recipe::Recipe;
use super::sieve::sieve_for;
use super::signals::SignalReport;
use super::summary::{Listing, Summary};
use super::wanted::{Operator, Wanted};
use crate::analysis::signals::Signals;
use crate::analysis::{Context, Identity, Kind, Names, Sieve, Synthesis, Unique, identify_in};
use crate::engine::EngineOptions;
use crate::error::{Error, Result};
use crate::format::apgcode;
use crate::pattern::{Claims, Pattern};

/// What a pattern must be to be kept.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Criteria {
    /// It is or becomes one of these, unless there are none.
    pub kinds: Vec<Kind>,
    /// It is the first that is or becomes its object.
    pub unique: bool,
    /// It passes all of these.
    pub conditions: Vec<Condition>,
}

impl Criteria {
    /// Whether anything may be left out.
    pub fn is_active(&self) -> bool {
        self.needs_identity() || !self.conditions.is_empty()
    }

    /// Whether [`Selection::keeps`] must be told what a pattern is.
    pub fn needs_identity(&self) -> bool {
        !self.kinds.is_empty() || self.unique || self.asks_of(RecordKind::Findings)
    }

    /// Whether a condition has a key of this record.
    pub fn asks_of(&self, record: RecordKind) -> bool {
        self.conditions.iter().any(|condition| condition.record() == record)
    }
}

/// Decides which patterns to keep. It must see them in order.
#[derive(Debug)]
pub struct Selection<'a> {
    criteria: Criteria,
    names: &'a Names<'a>,
    engine: EngineOptions,
    seen: Unique,
    sieve: Option<Sieve>,
    /// The conditions whose rule lifekit does not know, and which no pattern has passed yet.
    doubtful: Vec<Condition>,
}

impl<'a> Selection<'a> {
    /// # Errors
    ///
    /// If a condition names an object that `names` does not have.
    pub fn new(
        mut criteria: Criteria,
        names: &'a Names<'a>,
        engine: EngineOptions,
    ) -> Result<Self> {
        for condition in &mut criteria.conditions {
            look_up(condition, names, &Context::new(&engine))?;
        }
        let is_doubtful = |it: &&Condition| {
            it.operator == Operator::Equal
                && matches!(&it.wanted, Wanted::Rule(rule) if rule.check_runnable().is_err())
        };
        let doubtful = criteria.conditions.iter().filter(is_doubtful).cloned().collect();
        let sieve = sieve_for(&criteria, names, &Context::new(&engine));
        Ok(Selection { criteria, names, engine, seen: Unique::default(), sieve, doubtful })
    }

    /// What lets [`identify_all`](crate::identify_all) pass over most of the patterns that will not
    /// be kept. It pays for small ones that settle, and only slows guns and the like.
    pub fn sieve(&self) -> Option<Sieve> {
        self.sieve.clone()
    }

    /// Whether to keep a pattern, which has this summary.
    ///
    /// # Errors
    ///
    /// If a condition needs a figure that cannot be worked out for it.
    pub fn keeps(
        &mut self,
        summary: Summary,
        pattern: &Pattern,
        identity: Option<&Identity>,
    ) -> Result<bool> {
        self.doubtful.retain(|condition| !condition.holds(&summary));
        if self
            .sieve
            .as_ref()
            .zip(identity)
            .is_some_and(|(sieve, identity)| !sieve.passes(identity))
        {
            return Ok(false);
        }
        let Criteria { kinds, unique, conditions } = &self.criteria;
        for condition in conditions {
            let holds = match condition.record() {
                RecordKind::Findings => identity.is_some_and(|identity| {
                    let claims = &pattern.metadata.claims;
                    let false_claims =
                        (*claims != Claims::default()).then(|| identity.check(claims));
                    condition.holds(&Findings::new(identity, self.names, false_claims.as_deref()))
                }),
                RecordKind::Recipe => {
                    condition.holds(&Recipe::new(&Synthesis::of(pattern, &self.engine)?))
                }
                RecordKind::Signals => match Signals::of(pattern, &self.engine) {
                    // What is no circuit has none of these keys.
                    Err(Error::Invalid(_)) => false,
                    signals => condition.holds(&SignalReport::new(&signals?)),
                },
                RecordKind::Summary if condition.key == "rle" => {
                    condition.holds(&summary.clone().with_rle(pattern)?)
                }
                RecordKind::Summary => {
                    condition.holds(&summary) || condition.holds(&Listing::new(pattern))
                }
            };
            if !holds {
                return Ok(false);
            }
        }
        Ok(identity.is_none_or(|identity| {
            (kinds.is_empty() || kinds.contains(&identity.kind))
                && (!unique || self.seen.is_new(pattern, identity))
        }))
    }

    /// Any text can be a pattern's rule, so only now can a mistyped one be told.
    ///
    /// # Errors
    ///
    /// If a condition asked for a rule that lifekit does not know, and no pattern had it.
    pub fn finish(&self) -> Result<()> {
        match self.doubtful.first().map(|condition| &condition.wanted) {
            Some(Wanted::Rule(rule)) => Err(Error::Invalid(format!(
                "no pattern has the rule {rule}, and it is none that lifekit has built in"
            ))),
            _ => Ok(()),
        }
    }
}

/// Turns the name of an object into what a record has for it: its proper name, or its apgcode.
fn look_up(condition: &mut Condition, names: &Names, context: &Context) -> Result<()> {
    match &mut condition.wanted {
        Wanted::Name(name) if matches!(condition.key, "known_as" | "groups") => {
            *name = names.find(name)?.metadata.name.clone().unwrap_or_default();
        }
        Wanted::Object(name) if !apgcode::resembles(&name.to_lowercase()) => {
            let identity = identify_in(context, names.find(name)?, None)?;
            let code = identity
                .apgcode()
                .ok_or_else(|| Error::Invalid(format!("{name} has no apgcode")))?;
            *name = code.to_owned();
        }
        _ => {}
    }
    Ok(())
}
