//! `--where`: values are compared as what they are, and what could never pass is refused.

use serde_json::Value;

use crate::support::lifekit;

const SOURCES: [&str; 6] = ["block", "pulsar", "glider", "lwss", "acorn", "HighLife replicator"];

fn kept(condition: &str) -> Vec<String> {
    let flags = ["inspect", "--json", "--max-generations", "6000", "--where", condition];
    let outcome = lifekit(&[&flags[..], &SOURCES].concat());
    let source = |line: &str| serde_json::from_str::<Value>(line).unwrap()["source"].to_string();
    outcome.stdout.lines().map(|line| source(line).replace('"', "")).collect()
}

#[test]
fn a_value_may_be_spelt_in_any_way_that_means_the_same() {
    for (spellings, expected) in [
        (&["kind=still-life", "kind = Still Life", "KIND==still_life"][..], &["block"][..]),
        (&["rule=HighLife", "rule=23/36", "rule=b36s23", "rule!=Life"], &["HighLife replicator"]),
        (&["speed=c/2", "speed=2c/4", "speed>c/4", "speed=c/2 orthogonal"], &["lwss"]),
        (&["settles-at=5,206", "settles_at>2^12", "settles_at=5206.0"], &["acorn"]),
        (&["apgcode=glider", "apgcode=XQ4_153", "name=GLIDER"], &["glider"]),
        (&["heat=42.67", "period=3", "symmetry=d8_1"], &["pulsar"]),
    ] {
        for condition in spellings {
            assert_eq!(kept(condition), expected, "{condition}");
        }
    }
}

#[test]
fn what_could_never_pass_is_refused() {
    for condition in [
        "period=>4",
        "period=<4",
        "period<>4",
        "period===4",
        "period=0",
        "period=2.5",
        "period=four",
        "population<0",
        "volatility>1",
        "kind=ship",
        "kind>gun",
        "symmetry=D3",
        "format=jpeg",
        "speed=fast",
        "verified=maybe",
        "name=",
        "census=no such thing",
        "rule=Lfie",
    ] {
        let outcome = lifekit(&["inspect", "glider", "--where", condition]);
        assert!(outcome.status != Some(0) && outcome.stderr.contains("error: "), "{condition}");
    }
}

#[test]
fn every_value_that_is_printed_passes_as_a_condition() {
    for source in ["pulsar", "lwss", "gosper", "puffer 1", "r-pentomino"] {
        let flags = ["inspect", source, "--period", "--json"];
        let record = lifekit(&flags).json().remove(0);
        let conditions = record.as_object().unwrap().iter().map(|(key, value)| {
            let first = value.as_array().map_or(value, |items| &items[0]);
            let text = match first {
                Value::String(text) => text.clone(),
                Value::Object(fields) if value.is_array() => fields["direction"].to_string(),
                Value::Object(counts) => counts.keys().next().unwrap().clone(),
                other => other.to_string(),
            };
            format!("--where={key}={text}")
        });
        let conditions: Vec<String> = conditions.collect();
        let all: Vec<&str> = flags.into_iter().chain(conditions.iter().map(|it| &it[..])).collect();
        assert_eq!(lifekit(&all).json(), [record]);
    }
}
