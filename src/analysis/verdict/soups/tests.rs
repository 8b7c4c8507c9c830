use std::collections::BTreeMap;

use super::{CensusTaker, Remains};
use crate::analysis::run::Context;
use crate::{IdentifyOptions, Kind, Pattern, Rule, SoupSymmetry, identify};

fn soup(rule: &str, symmetry: &str, id: &str) -> Pattern {
    let cells = symmetry.parse::<SoupSymmetry>().unwrap().cells(id).unwrap();
    Pattern { rule: Rule::new(rule), ..Pattern::new(cells) }
}

fn alone(pattern: &Pattern) -> Remains {
    let options = Default::default();
    let context = Context::new(&options);
    CensusTaker::new(&pattern.rule, &context).unwrap().remains(&pattern.cells, 0).unwrap()
}

fn counts<'a>(objects: impl Iterator<Item = &'a (crate::Object, u64)>) -> BTreeMap<String, u64> {
    let mut counts = BTreeMap::new();
    for (object, count) in objects {
        *counts.entry(object.apgcode.clone().unwrap()).or_default() += count;
    }
    counts
}

#[test]
fn each_soup_has_the_census_and_the_lifespan_that_identify_finds() {
    for (rule, symmetry, soups) in [
        ("B3/S23", "C1", 300),
        ("B3/S23", "D8_1", 60),
        ("B3/S23", "C2_2", 40),
        ("B3/S23", "1x256", 20),
        ("B36/S125", "C4_4", 40),
        ("B3678/S34678", "D4_+4", 40),
        ("B3/S2-i34q", "C1", 40),
        ("B2/S34H", "C1", 40),
        ("B0123478/S01234678", "C1", 20),
        ("23/3/3", "D2_x", 40),
        ("R5,C0,M1,S34..58,B34..45,NM", "C1", 10),
    ] {
        let options = Default::default();
        let context = Context::new(&options);
        let mut taker = CensusTaker::new(&Rule::new(rule), &context).unwrap();
        for number in 0..soups {
            let pattern = soup(rule, symmetry, &format!("seeded{number}"));
            let quick = taker.remains(&pattern.cells, 0).unwrap();
            let careful = identify(&pattern, &IdentifyOptions::default()).unwrap();
            assert_eq!(
                (counts(quick.objects()), quick.settles_at, quick.codes),
                (counts(careful.census.iter()), careful.settles_at, Vec::new()),
                "soup {number} of {symmetry} in {rule}"
            );
        }
    }
}

#[test]
fn a_late_collision_is_waited_for() {
    // The population is the same for 4,000 generations, until the glider hits the block.
    let pattern: Pattern = "bo$2bo$3o1000$1001b2o$1001b2o!".parse().unwrap();
    let careful = identify(&pattern, &IdentifyOptions::default()).unwrap();
    let quick = alone(&pattern);
    assert!(quick.settles_at > Some(3900));
    assert_eq!(quick.settles_at, careful.settles_at);
    assert_eq!(counts(quick.objects()), counts(careful.census.iter()));
}

#[test]
fn a_period_too_long_to_learn_is_left_to_the_careful_analysis() {
    let pattern = Pattern { rule: Rule::new("B36/S125"), .."76o$76o!".parse().unwrap() };
    let careful = identify(&pattern, &IdentifyOptions::default()).unwrap();
    assert!(careful.kind == Kind::Oscillator && careful.period > Some(400), "{careful}");
    assert_eq!(counts(alone(&pattern).objects()), counts(careful.census.iter()));
}

#[test]
fn switch_engines_get_catagolues_codes_and_the_rest_is_counted() {
    for (id, code) in [
        ("lifekit56179", "yl384_1_59_7aeb1999980c43b4945fb7fcdb023326"),
        ("lifekit69272", "yl144_1_16_afb5f3db909e60548f086e22ee3353ac"),
    ] {
        let remains = alone(&soup("B3/S23", "C1", id));
        assert_eq!((&remains.codes[..], remains.settles_at), (&[code.to_owned()][..], None));
        assert!(counts(remains.objects())["xs4_33"] > 10);
    }
}

#[test]
fn other_growth_is_given_up_and_named_by_its_rate() {
    assert_eq!(alone(&soup("B34/S34", "C1", "a0")).codes, ["zz_QUADRATIC"]);
    let replicator = "x = 5, y = 5, rule = B36/S23\n2b3o$bo2bo$o3bo$o2bo$3o20$40b2o$40b2o!";
    let remains = alone(&replicator.parse().unwrap());
    assert_eq!(remains.codes, ["zz_REPLICATOR"]);
    assert_eq!(counts(remains.objects())["xs4_33"], 1);
}

#[test]
fn a_rake_is_given_up_long_before_the_horizon() {
    let remains = alone(&soup("/2/3", "C1", "a0"));
    assert!(!remains.codes.is_empty());
    let ships: u64 = remains.objects().map(|(_, count)| count).sum();
    assert!((1000..20_000).contains(&ships), "{ships}");
}
