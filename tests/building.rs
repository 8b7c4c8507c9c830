//! Placements, sweeps, collisions and signals.

use std::collections::{BTreeMap, HashSet};
use std::ops::ControlFlow::Continue;

use lifekit::collide::{CollideOptions, Collisions};
use lifekit::signals::Signals;
use lifekit::source::Sources;
use lifekit::{Catalog, CellSet, Kind, Needle, Pattern, Rule, Synthesis, identify};
use serde_json::json;

use crate::parts::after;
use crate::support::{Sandbox, lifekit};

fn source(word: &str) -> Pattern {
    Sources::default().one(word).unwrap().pattern
}

fn sweep(words: &[&str]) -> Vec<Pattern> {
    Sources::default().merged(words, false).unwrap().map(|item| item.unwrap().pattern).collect()
}

fn collisions(rule: &str, words: &[&str], within: u64) -> Vec<Pattern> {
    let under = |word: &&str| {
        let mut pattern = source(word);
        pattern.change_rule(Rule::new(rule)).unwrap();
        pattern
    };
    let mut options = CollideOptions::default();
    options.within = within;
    let patterns: Vec<Pattern> = words.iter().map(under).collect();
    Collisions::new(&patterns, &options).unwrap().map(Result::unwrap).collect()
}

fn signals(pattern: &Pattern) -> Result<Signals, String> {
    Signals::of(pattern, &Default::default()).map_err(|error| error.to_string())
}

#[test]
fn a_source_is_turned_then_placed_then_run() {
    let cells = |rle: &str, x, y| source(rle).cells.translated(x, y).unwrap();
    assert_eq!(source("3o$o!@10,20,r90").cells, cells("2o$bo$bo!", 10, 20));
    assert_eq!(source("3o$o!@10,20,r90,fx").cells, cells("2o$o$o!", 10, 20));
    assert_eq!(source("glider@10,20,g8").cells, cells("glider", 12, 22));
    assert_eq!(source("glider@10,20,g-400").cells, cells("glider", -90, -80));
    assert_eq!(sweep(&["glider@0,0,g3", "block@9,0"])[0].generation, 0);
}

#[test]
fn each_combination_comes_once_and_its_comment_makes_it_again() {
    let all = sweep(&["beehive@0,0,any", "glider@10..11,-5..-4,any,g-1..2"]);
    assert_eq!(all.len(), 2 * 2 * 2 * 8 * 4);
    let comments: HashSet<&str> = all.iter().map(|it| it.metadata.comments[0].as_str()).collect();
    assert_eq!(comments.len(), all.len());
    for pattern in &all {
        let words: Vec<&str> = pattern.metadata.comments[0].split(' ').collect();
        assert_eq!(sweep(&words)[0].cells, pattern.cells, "{words:?}");
    }
}

#[test]
fn on_a_torus_a_part_runs_where_it_is_put() {
    let torus = "x = 3, y = 3, rule = B3/S23:T20,20\nbo$2bo$3o!";
    let all = sweep(&[&format!("{torus}@5..6,5,g40")]);
    assert_eq!(all[1].cells, source("glider@-4,-5").cells);
}

#[test]
fn a_file_with_an_at_sign_opens_and_can_be_placed() {
    let sandbox = Sandbox::new();
    sandbox.write("a@1,2", "3o!").write("me@home.rle", "2o$2o!");
    let x = |word| sandbox.run(&["inspect", "--json", word]).json()[0]["x"].clone();
    assert_eq!([x("a@1,2"), x("a@1,2@7,0"), x("me@home.rle"), x("me@home.rle@4,4")], [0, 7, 0, 4]);
}

#[test]
fn what_cannot_be_built_is_explained() {
    let lines = [
        "convert block glider@0..99999,0..99999 --merge",
        "convert block@0,0,r45 --merge",
        "convert block r-pentomino@9,9,g-1 --merge",
        "convert block@0,0 glider@5,5",
        "collide block beehive",
        "collide glider gosper",
        "collide glider bosco",
        "collide glider glider glider --within 5000",
        "collide glider glider -r B3/S23:T50,50",
        "inspect --signals snark",
        "inspect --signals acorn",
    ];
    let said = lines.map(|line| {
        let outcome = lifekit(&line.split(' ').collect::<Vec<_>>());
        format!(
            "$ {line}\n{}{}status {}\n",
            outcome.stdout,
            outcome.stderr,
            outcome.status.unwrap()
        )
    });
    insta::assert_snapshot!(said.join("\n"));
}

#[test]
fn two_gliders_collide_in_71_ways() {
    let mut kinds = BTreeMap::<&str, u64>::new();
    for collision in collisions("Life", &["glider", "glider"], 0) {
        *kinds.entry(identify(&collision, &Default::default()).unwrap().kind.key()).or_default() +=
            1;
    }
    let known =
        [("ash", 5), ("empty", 28), ("oscillator", 14), ("spaceship", 2), ("still_life", 22)];
    assert_eq!(kinds, known.into());
}

#[test]
fn a_rule_without_a_table_gives_the_same_collisions() {
    let life_at_range_two = "R2,C0,S2-3,B3,N@0399c0";
    let cells = |rule| collisions(rule, &["glider", "beehive"], 0).into_iter().map(|it| it.cells);
    assert!(cells("Life").eq(cells(life_at_range_two)));
}

/// The same for patterns that differ only in place and orientation.
fn form(cells: &CellSet) -> CellSet {
    let turned =
        lifekit::Orientation::ALL.map(|it| cells.oriented(it).unwrap().at_origin().unwrap());
    let listed =
        |cells: &CellSet| cells.cells().unwrap().map(|it| (it.y, it.x)).collect::<Vec<_>>();
    turned.into_iter().min_by_key(listed).unwrap()
}

#[test]
fn a_third_object_joins_in_each_way_that_plain_simulation_finds() {
    const WITHIN: u64 = 3;
    // Collisions are written 4 generations before they start. These are taken back further.
    const LEAD: u64 = 84;
    let mut expected = HashSet::new();
    for mut pair in collisions("Life", &["glider", "block"], 0) {
        pair.rewind(LEAD - 4, &Default::default(), |_| Continue(())).unwrap();
        let alone: Vec<CellSet> = (0..=LEAD + WITHIN + 1).map(|time| after(&pair, time)).collect();
        let near = alone[LEAD as usize].bounds().unwrap().widened(6);
        let word = format!("block@{}..{},{}..{}", near.x, near.right(), near.y, near.bottom());
        for block in sweep(&[&word]).into_iter().map(|it| it.cells) {
            let mut all =
                lifekit::Universe::new(&Pattern::new(pair.cells.union(&block).unwrap())).unwrap();
            let is_apart = |own: &&CellSet| {
                let now = all.cells().unwrap();
                all.advance(1).unwrap();
                now.population() == own.population() + 4 && now == own.union(&block).unwrap()
            };
            if (LEAD + 1..=LEAD + WITHIN + 1)
                .contains(&(alone.iter().take_while(is_apart).count() as u64))
            {
                expected.insert(form(&alone[LEAD as usize - 4].union(&block).unwrap()));
            }
        }
    }
    let found = collisions("Life", &["glider", "block", "block"], WITHIN);
    assert_eq!(found.len(), expected.len());
    assert_eq!(found.iter().map(|it| form(&it.cells)).collect::<HashSet<_>>(), expected);
}

#[test]
fn further_objects_come_from_far_away_and_no_collision_comes_twice() {
    for words in [&["glider", "glider", "glider"][..], &["glider", "block", "block", "blinker"]] {
        let all = collisions("Life", words, 1);
        assert_eq!(all.iter().map(|it| form(&it.cells)).collect::<HashSet<_>>().len(), all.len());
        for collision in all.iter().step_by(all.len().div_ceil(100)) {
            assert_eq!(Synthesis::of(collision, &Default::default()).unwrap().obstacle, None);
        }
    }
    let order = |words| {
        collisions("Life", words, 1).iter().map(|it| form(&it.cells)).collect::<HashSet<_>>()
    };
    assert_eq!(
        order(&["glider", "block", "block", "tub"]),
        order(&["block", "glider", "tub", "block"])
    );
}

#[test]
fn the_quick_census_keeps_just_what_the_full_one_does() {
    let all = lifekit(&["collide", "glider", "lwss", "--one-line"]).clean();
    for test in [
        "known_as=honey farm",
        "apgcode=xp2_7",
        "period=2",
        "census=glider",
        "kind!=ash",
        "period!=1",
    ] {
        let quick = lifekit(&["collide", "glider", "lwss", "--one-line", "--where", test]).clean();
        let found =
            Sandbox::new().feed(&["inspect", "--json", "-", "--where", test], all.clone()).json();
        let lines: Vec<&str> = all.lines().collect();
        let full = found.iter().map(|it| lines[it["index"].as_u64().unwrap() as usize - 1]);
        assert!(!quick.is_empty() && quick.lines().eq(full), "{test}");
    }
}

#[test]
fn each_circuit_of_the_catalogue_does_what_it_states() {
    let catalogue = Catalog::builtin().patterns();
    let has_tag = |pattern: &Pattern, tag| pattern.metadata.tags.iter().any(|it| it == tag);
    let stated = |entry: &str, key: &str| {
        let lines = include_str!("../patterns/with-input.toml")
            .split(&format!("[\"{entry}\"]"))
            .nth(1)?
            .lines();
        let value = lines
            .skip(1)
            .take_while(|line| !line.is_empty())
            .find_map(|line| line.strip_prefix(key)?.strip_prefix(" = "));
        serde_json::from_str::<serde_json::Value>(value?).ok()
    };
    let circuits = catalogue.iter().filter(|it| {
        has_tag(it, "circuit") || it.metadata.name.as_ref().unwrap().starts_with("Eater ")
    });
    for circuit in circuits.filter(|it| !has_tag(it, "with input")) {
        let name = circuit.metadata.name.as_deref().unwrap();
        if name == "Eater 4" {
            // It eats no spaceship and no Herschel.
            continue;
        }
        let entry = format!("{name} with input");
        let needle =
            Needle::new(circuit, Some(&identify(circuit, &Default::default()).unwrap())).unwrap();
        assert!(needle.matches(&source(&entry)).unwrap().next().is_some(), "{name}");
        let mut found = lifekit(&["inspect", "--signals", "--json", &entry]).json().remove(0);
        found["outputs"] = json!(found["outputs"].as_array().unwrap().len());
        assert_eq!(found["restored"], true, "{name}");
        for key in ["outputs", "repeat_time", "colour", "conduit"] {
            assert_eq!(found[key], json!(stated(&entry, key)), "{key} of {name}");
        }
        assert!(found["conduit"].is_null() || found["conduit"] == name);
    }
}

#[test]
fn signals_are_the_same_however_a_circuit_is_turned_or_marked() {
    for turned in sweep(&["Fx77 with input@3,-7,any"]) {
        assert_eq!(signals(&turned).unwrap().to_string(), "a stable Herschel conduit, Fx77");
    }
    for turned in sweep(&["P8 bouncer with input@0..1,0,any,g1"]) {
        let sentence = "a period-8 90° reflector that changes the colour; repeat time 24";
        assert_eq!(signals(&turned).unwrap().to_string(), sentence);
    }
    let mut marked = sweep(&["snark with input", "o$o$3o$o!@30,30", "glider@60,0"]).remove(0);
    marked.change_rule(Rule::new("LifeHistory")).unwrap();
    marked.cells = after(&marked, 1);
    let found = signals(&marked).unwrap();
    assert_eq!((found.inputs.len(), found.outputs.len(), found.repeat_time), (1, 1, Some(43)));
    assert_eq!((found.inputs[0].lane.number, found.outputs[0].lane.number), (24, 2));
}

#[test]
fn a_herschels_glider_may_be_what_clears_the_conduit() {
    let f171 = "10bo$10b3o$13bo$12b2o$5bo$5b3o$8bo$7b2o3$4b2o$5bo$5bobo$6b2o3$o$3o$3bo$2b2o7$bo$bobo$b3o$3bo2$10b2o$11bo$8b3o$8bo!";
    assert_eq!(signals(&source(f171)).unwrap().conduit.as_deref(), Some("F171"));
}

#[test]
fn a_crash_is_not_restored_and_a_loop_has_no_output() {
    let crash = signals(&sweep(&["glider", "block@6,8"])[0]).unwrap();
    assert_eq!((crash.restored, crash.repeat_time, crash.inputs.len()), (false, None, 1));
    let ring =
        sweep(&["snark with input", "snark@34,30,r90", "snark@15,59,r180", "snark@-25,35,r270"]);
    assert_eq!(identify(&ring[0], &Default::default()).unwrap().kind, Kind::Oscillator);
    assert!(signals(&ring[0]).unwrap_err().contains("it is an oscillator, period 480"));
}
