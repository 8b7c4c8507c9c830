//! What running a pattern found.

use serde::{Serialize, Serializer};

use super::counts::{Codes, Counts};
use crate::analysis::{FalseClaim, Growth, GunStream, Identity, Names};

/// What a pattern is or becomes, with its figures.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Findings<'a> {
    kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    settles_at: Option<u64>,
    searched: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    period: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    dx: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    dy: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    speed: Option<String>,
    #[serde(rename = "mod", skip_serializing_if = "Option::is_none")]
    modulus: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    heat: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    min_population: Option<u128>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_population: Option<u128>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cycle_width: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cycle_height: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rotor: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stator: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    volatility: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    strict_volatility: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    temperature: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    apgcode: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    symmetry: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    min_rule: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_rule: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    known_as: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    final_population: Option<u128>,
    #[serde(skip_serializing_if = "Option::is_none")]
    census: Option<Counts>,
    #[serde(skip_serializing_if = "Option::is_none")]
    emits: Option<Codes>,
    #[serde(skip_serializing_if = "Option::is_none")]
    growth: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    verified: Option<bool>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    false_claims: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    emits_per_period: Option<Counts>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stream_period: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    growth_searched: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    groups: Option<Counts>,
    #[serde(skip_serializing_if = "Option::is_none")]
    gun_min_population: Option<u128>,
    #[serde(skip_serializing_if = "Option::is_none")]
    gun_max_population: Option<u128>,
    #[serde(skip_serializing_if = "Option::is_none")]
    gun_width: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    gun_height: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    streams: Option<Streams<'a>>,
}

/// In JSON it is a list. In a row it is `xq4_153:southeast:1`, and so on for each stream.
#[derive(Clone, Debug)]
struct Streams<'a>(&'a [GunStream]);

impl Serialize for Streams<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Stream<'a> {
            object: Option<&'a str>,
            direction: String,
            count: u64,
        }
        let streams = self.0.iter().map(|GunStream { object, direction, count }| Stream {
            object: object.apgcode.as_deref(),
            direction: direction.to_string(),
            count: *count,
        });
        let word =
            |it: &Stream| format!("{}:{}:{}", it.object.unwrap_or("?"), it.direction, it.count);
        super::row::list_or_words(serializer, streams, word)
    }
}

impl<'a> Findings<'a> {
    /// `false_claims` is what [`Identity::check`] gave, if the pattern's claims were checked.
    pub fn new(
        identity: &'a Identity,
        names: &Names<'a>,
        false_claims: Option<&[FalseClaim]>,
    ) -> Findings<'a> {
        let statistics = identity.statistics.as_ref();
        let activity = statistics.and_then(|statistics| statistics.activity);
        let rules = statistics.and_then(|statistics| statistics.isotropic_rules.as_ref());
        let (gun, groups) = (identity.gun.as_ref(), names.groups(identity));
        let groups: Vec<_> = groups.iter().map(|it| (it.name.to_owned(), it.count)).collect();
        Findings {
            kind: identity.kind.key(),
            settles_at: identity.settles_at,
            searched: identity.searched,
            period: identity.period,
            dx: identity.displacement.map(|(dx, _)| dx),
            dy: identity.displacement.map(|(_, dy)| dy),
            speed: identity.speed().map(|speed| speed.to_string()),
            modulus: statistics.and_then(|statistics| statistics.modulus),
            heat: statistics.and_then(|statistics| statistics.heat),
            min_population: statistics.map(|statistics| statistics.min_population),
            max_population: statistics.map(|statistics| statistics.max_population),
            cycle_width: statistics.map(|statistics| statistics.width),
            cycle_height: statistics.map(|statistics| statistics.height),
            rotor: activity.map(|activity| activity.rotor),
            stator: activity.map(|activity| activity.stator),
            volatility: activity.map(|activity| activity.volatility),
            strict_volatility: activity.map(|activity| activity.strict_volatility),
            temperature: activity.map(|activity| activity.temperature),
            apgcode: identity.apgcode(),
            symmetry: statistics.and_then(|statistics| statistics.symmetry),
            min_rule: rules.map(|rules| rules.min.as_str()),
            max_rule: rules.map(|rules| rules.max.as_str()),
            known_as: names.of_identity(identity),
            final_population: identity.final_population,
            census: Counts::of(&identity.census),
            emits: Counts::of(&identity.emits).map(Codes),
            growth: identity.growth.map(Growth::key),
            emits_per_period: Counts::of(&identity.emits),
            stream_period: identity.stream_period,
            growth_searched: identity.growth_searched,
            groups: (!groups.is_empty()).then_some(Counts(groups)),
            gun_min_population: gun.map(|gun| gun.min_population),
            gun_max_population: gun.map(|gun| gun.max_population),
            gun_width: gun.map(|gun| gun.width),
            gun_height: gun.map(|gun| gun.height),
            streams: gun.map(|gun| Streams(&gun.streams)),
            verified: false_claims.map(<[_]>::is_empty),
            false_claims: false_claims.into_iter().flatten().map(ToString::to_string).collect(),
        }
    }
}
