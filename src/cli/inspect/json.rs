//! A line of JSON for each pattern.

use lifekit::{Identity, Object};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::{Entry, Report};
use crate::cli::summary::{self, Summary};
use crate::host::output::Output;

/// A JSON object whose keys keep their order, and are left out where they have no value.
#[derive(Default)]
pub struct Fields(Vec<(String, Field)>);

#[derive(Serialize)]
#[serde(untagged)]
enum Field {
    Value(Value),
    Object(Fields),
}

impl Fields {
    pub fn with(mut self, key: &str, value: impl Serialize) -> Fields {
        let value = Some(json!(value)).filter(|value| !value.is_null());
        self.0.extend(value.map(|value| (key.to_owned(), Field::Value(value))));
        self
    }

    pub fn with_object(mut self, key: &str, fields: Option<Fields>) -> Fields {
        self.0.extend(fields.map(|fields| (key.to_owned(), Field::Object(fields))));
        self
    }

    /// The value of a key, unless it is an object.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.0.iter().find_map(|(name, field)| match field {
            Field::Value(value) if name == key => Some(value),
            _ => None,
        })
    }
}

impl Serialize for Fields {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

pub struct Lines {
    pub rle: bool,
}

impl Report for Lines {
    fn add(&mut self, out: &mut Output, entry: &Entry) -> anyhow::Result<()> {
        #[derive(Serialize)]
        struct Line<'a> {
            #[serde(flatten)]
            summary: Summary<'a>,
            #[serde(flatten)]
            findings: Fields,
        }
        let line = Line { summary: Summary::new(entry.item, self.rle)?, findings: findings(entry) };
        Ok(summary::write_line(out, &line)?)
    }
}

/// The keys that `--period` and `--verify` add.
pub fn findings(entry: &Entry) -> Fields {
    let Some(identity) = entry.identity else { return Fields::default() };
    let statistics = identity.statistics.as_ref();
    let activity = statistics.and_then(|statistics| statistics.activity);
    let rules = statistics.and_then(|statistics| statistics.isotropic_rules.as_ref());
    let false_claims = entry.false_claims.as_ref();
    let texts = false_claims.into_iter().flatten().map(ToString::to_string).collect::<Vec<_>>();
    let emits =
        apgcodes(&identity.emits).map(|codes| Vec::from_iter(codes.iter().map(|code| code.0)));
    Fields::default()
        .with("kind", identity.kind.key())
        .with("settles_at", identity.settles_at)
        .with("searched", identity.searched)
        .with("period", identity.period)
        .with("dx", identity.displacement.map(|(dx, _)| dx))
        .with("dy", identity.displacement.map(|(_, dy)| dy))
        .with("speed", identity.speed().map(|speed| speed.to_string()))
        .with("mod", statistics.and_then(|statistics| statistics.modulus))
        .with("heat", statistics.and_then(|statistics| statistics.heat))
        .with("min_population", statistics.map(|statistics| statistics.min_population))
        .with("max_population", statistics.map(|statistics| statistics.max_population))
        .with("cycle_width", statistics.map(|statistics| statistics.width))
        .with("cycle_height", statistics.map(|statistics| statistics.height))
        .with("rotor", activity.map(|activity| activity.rotor))
        .with("stator", activity.map(|activity| activity.stator))
        .with("volatility", activity.map(|activity| activity.volatility))
        .with("strict_volatility", activity.map(|activity| activity.strict_volatility))
        .with("temperature", activity.map(|activity| activity.temperature))
        .with("apgcode", identity.apgcode())
        .with("symmetry", statistics.and_then(|statistics| statistics.symmetry))
        .with("min_rule", rules.map(|rules| rules.min.as_str()))
        .with("max_rule", rules.map(|rules| rules.max.as_str()))
        .with("known_as", entry.known_as())
        .with("final_population", identity.final_population)
        .with_object("census", census(identity))
        .with("emits", emits)
        .with("growth", identity.growth.map(|growth| growth.key()))
        .with("verified", false_claims.map(Vec::is_empty))
        .with("false_claims", (!texts.is_empty()).then_some(texts))
}

fn census(identity: &Identity) -> Option<Fields> {
    let add = |fields: Fields, (code, count)| fields.with(code, count);
    Some(apgcodes(&identity.census)?.into_iter().fold(Fields::default(), add))
}

/// The objects' apgcodes and numbers, if there are any and every one has a code.
pub fn apgcodes(objects: &[(Object, u64)]) -> Option<Vec<(&str, u64)>> {
    let coded = objects.iter().map(|(object, count)| Some((object.apgcode.as_deref()?, *count)));
    coded.collect::<Option<Vec<_>>>().filter(|codes| !codes.is_empty())
}
