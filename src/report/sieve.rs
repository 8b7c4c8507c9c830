//! Ruling a pattern out by its census, before it is identified in full.

use serde::Serialize;

use super::condition::Condition;
use super::counts::Counts;
use super::selection::Criteria;
use super::wanted::{Operator, Wanted};
use crate::analysis::{Context, Identity, Kind, Names, Sieve, identify_in};

/// The keys of a pattern's findings that a sieve is told.
#[derive(Serialize)]
struct Rough {
    kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    period: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    census: Option<Counts>,
}

/// A sieve that lets through all that the criteria could keep, if there is anything that it stops.
pub(super) fn sieve_for(criteria: &Criteria, names: &Names, context: &Context) -> Option<Sieve> {
    let is_rough = |condition: &&Condition| matches!(condition.key, "kind" | "period" | "census");
    let conditions: Vec<Condition> = criteria.conditions.iter().filter(is_rough).cloned().collect();
    let prefix = criteria.conditions.iter().find_map(|it| wanted_prefix(it, names, context));
    let kinds = criteria.kinds.clone();
    let stops_any = prefix.is_some() || !conditions.is_empty() || !kinds.is_empty();
    stops_any.then(|| {
        Sieve::new(move |identity| {
            let Identity { kind, period, census, .. } = identity;
            let rough = || Rough { kind: kind.key(), period: *period, census: Counts::of(census) };
            (kinds.is_empty() || kinds.contains(kind))
                && (prefix.is_none()
                    || census.is_empty() && *kind != Kind::Empty
                    || prefix == prefix_of(identity))
                && conditions.iter().all(|condition| condition.holds(&rough()))
        })
    })
}

/// How the apgcode must start, if a condition asks for one particular cycle.
fn wanted_prefix(condition: &Condition, names: &Names, context: &Context) -> Option<String> {
    match (condition.key, condition.operator, &condition.wanted) {
        ("apgcode", Operator::Equal, Wanted::Object(code)) => {
            Some(code.split_once('_')?.0.to_lowercase())
        }
        ("known_as", Operator::Equal, Wanted::Name(name)) => {
            let identity = identify_in(context, names.only_one_called(name)?, None).ok()?;
            Some(identity.apgcode()?.split_once('_')?.0.to_owned())
        }
        _ => None,
    }
}

/// How the apgcode of a cycle starts.
fn prefix_of(Identity { kind, period, census, .. }: &Identity) -> Option<String> {
    let cells = census.iter().map(|(object, count)| object.cells.population() * u128::from(*count));
    match kind {
        Kind::StillLife => Some(format!("xs{}", cells.sum::<u128>())),
        Kind::Oscillator => period.map(|period| format!("xp{period}")),
        Kind::Spaceship => period.map(|period| format!("xq{period}")),
        _ => None,
    }
}
