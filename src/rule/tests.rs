//! Spellings, equality and refusals of rules of every family.

use super::*;

const LIFE_AS_MAP: &str =
    "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";

#[test]
fn every_spelling_becomes_gollys() {
    for (canonical, spellings) in [
        (
            "B3/S23",
            &["23/3", "b3s23", "S23/B3", "s23b3", "B3_S32", "B3/23", "Life", "B3 / S23"][..],
        ),
        ("B3/S23", &["Conway's Life", "B3/S23:", "B3/S23:T0,0"]),
        ("B3678/S34678", &["Day & Night", "day-and-night"]),
        ("B234/S", &["B234", "/234"]),
        ("B2/S34H", &["b2s34h", "34/2H"]),
        ("B2-a/S12", &["B2ceikn/S12", "b2-as12", "B2-A/S12"]),
        ("B4aceikny/S", &["B4-qjrtwz/S"]),
        ("B23/S", &["B2aceikn3/S", "B2-3/S"]),
        ("345/2/4", &["B2/S345/C4", "B2/S345/4", "g4b2s345", "B2S345C4", "Star Wars"]),
        ("/2/3V", &["g3b2sv", "B2/S/G3V"]),
        ("W110", &["w110", "W0110"]),
        ("LifeHistory", &["B3/S23History", "lifehistory"]),
        ("B36/S23History:T9,9", &["HighLifeHistory:t9"]),
        ("B3/S23:T10+3,10", &["B3/S23:T10+13"]),
        ("B3/S23:K10,10*", &["B3/S23:K10"]),
        ("B3/S23:K10*+1,10", &["B3/S23:K10*-3,10"]),
        ("B3/S23:K11*,10", &["B3/S23:K11*+1,10"]),
        ("B3/S23:K12*,12", &["B3/S23:K12*+12,12", "B3/S23:K12*-24,12"]),
        ("B3/S23:T8,7+1", &["B3/S23:T8+8,7+1"]),
        ("B2-ac/S", &["B2-a2-c/S"]),
        ("B2ac/S", &["B2a2c/S"]),
        ("34/2/3H", &["B2/S34h/3", "B2/S34/3h"]),
        ("MAPFgFoFw/3", &["MAPFgFoFw==/3"]),
        ("LifeSuper", &["B3/S23Super", "lifesuper"]),
        ("LifeInvestigator", &["B3/S23Investigator"]),
        ("WireWorld:T9,9", &["wireworld:t9"]),
        ("R5,C0,M1,S34..58,B34..45,NM", &["5,34,45,34,58", "r5,c2,m1,s34..58,b34..45,nm", "Bosco"]),
        ("R2,C0,S2-5,7,B3", &["R2,C2,S7,2-3,4,5,B3,NM", "R2, C0, S2..5, 7, B3"]),
        ("R2,C3,S,B3,N@ABCDEF", &["r2,c3,s,b3,n@abcdef"]),
        ("R2,C0,S2-3,B3", &["R2,C0,S2-3,B3:T", "R2,C0,S2-3,B3:p", "r2b000004s000006"]),
        ("R2,C4,S0,24,B1,3", &["g4r2b000005s800000z"]),
        ("R2,C0,M1,S10..19,B4..4,NM", &["r2b4t4s10t19"]),
        ("R5,C3,M1,S34..58,B34..45,NM", &["g3r5b34t45s34t58"]),
        ("B3/S23HSuper", &["LifeHSuper"]),
        ("B3/S23VHistory", &["lifevhistory"]),
        ("B3a/S23", &["B3a3/S23"]),
        ("B3-a/S23", &["B33-a/S23", "B3-a3/S23"]),
        ("B3/S23", &["B33a/S23"]),
        ("R5,C0,S1,B1:T10,12", &["R5,C0,S1,B1:T3,12"]),
    ] {
        for spelling in spellings.iter().chain([&canonical]) {
            let rule = Rule::new(spelling);
            assert_eq!(rule.as_str(), canonical, "{spelling}");
            assert!(rule.check_runnable().is_ok(), "{spelling}");
        }
    }
}

#[test]
fn two_spellings_of_one_rule_are_equal_and_keep_their_text() {
    for (one, other) in [
        ("B3/S23", LIFE_AS_MAP),
        ("B3/S23", "23/3/2"),
        ("B3/S23", "R1,C0,M1,S3..4,B3..3,NM"),
        ("R5,C0,M1,S34..58,B34..45,NM", "R5,C0,S33-57,B34-45"),
        ("R2,C0,S2,B3,N+", "R2,C0,S2,B3,N@213C84"),
        ("B3/S23:T10+3,10", "B3/S23:T10-7,10"),
        ("LifeHistory", &format!("{LIFE_AS_MAP}History")),
    ] {
        let rules = [one, other].map(Rule::new);
        assert_eq!(rules.each_ref().map(Rule::as_str), [one, other]);
        assert_eq!(std::collections::HashSet::from(rules).len(), 1, "{other}");
    }
    let different = ["Life", "AntiLife", "23/3/3", "LifeHistory", "Life:T9", "Life:P9", "Lief"];
    assert_eq!(std::collections::HashSet::from(different.map(Rule::new)).len(), 7);
    assert_ne!(Rule::new("B/SHistory"), Rule::new("B/SVHistory"));
}

#[test]
fn a_rule_says_what_its_states_mean() {
    let meanings = |text| {
        let rule = Rule::new(text);
        let meaning = |state| match (rule.is_alive(state), rule.is_wall(state)) {
            (true, _) => 'o',
            (_, true) => '#',
            _ => '.',
        };
        (0..rule.states().unwrap() as u8).map(meaning).collect::<String>()
    };
    assert_eq!(["Life", "345/2/7", "LifeHistory"].map(meanings), [".o", ".o.....", ".o.o.o#"]);
    assert_eq!(Rule::new("B36/S23History:T8").without_marks(), Rule::new("HighLife:T8"));
}

#[test]
fn the_last_bit_of_a_hexagonal_map_is_the_neighbour_that_golly_takes() {
    let copies =
        |text: &str, dx, dy| Rule::new(text).bits().unwrap().table.contains(table::bit_at(dx, dy));
    assert!(copies("MAPVVVVVVVVVVVVVVVVVVVVVQ", 0, -1));
    assert!(copies("MAPVVVVVVVVVVVVVVVVVVVVVQ/3", 1, 1));
    let history = Rule::new("MAPVVVVVVVVVVVVVVVVVVVVVQHistory");
    assert!(copies(history.as_str(), 1, 1) && copies(history.without_marks().as_str(), 1, 1));
}

#[test]
fn antilife_runs_as_life() {
    let phases = |text| Rule::new(text).bits().unwrap().phases;
    assert_eq!(phases("B0123478/S01234678"), phases("Life"));
}

#[test]
fn other_rules_keep_their_text_and_say_why_they_do_not_run() {
    let refusals = [
        "B3/S239",
        "B27/S3H",
        "B1a/S",
        "B2a2-c/S",
        "Conway---",
        "B3/B3",
        "23",
        "B2a/S3H",
        "23/03/4",
        "23/3/257",
        "MAPab",
        "B03/S23History",
        "B3/S23:K9,0",
        "B3/S23:T9*,9",
        "B3/S23:T9+1,9+1",
        "B3/S23:Q9",
        "B3/S23:T2000000001",
        "JvN29",
        "3D4,5/5",
        "B03/S23Super",
        "R0,C0,S1,B1",
        "R501,C0,S1,B1",
        "R2,C257,S1,B1",
        "R2,C0,S1,B25",
        "R2,C0,S3-1,B1",
        "R2,C3,S1,B0",
        "R2,C0,M1,S1,3,B1,NM",
        "R2,C0,S1,B1,NQ",
        "R2,C0,S1,B1,N@12",
        "R1,C3,S1,B1,NW111101111,01",
        "R2,C0,S1",
        "R2,C0,S1,B1:K9*,9",
        "R99999999999,C0,S1,B1",
        "W111",
        "W256",
    ]
    .map(|text| Rule::new(text).check_runnable().unwrap_err().to_string());
    insta::assert_snapshot!(refusals.join("\n"));
}
