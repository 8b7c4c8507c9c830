//! Stated periods, growth, a gun's own figures, familiar groups, and answers that are cut short.

use std::ops::ControlFlow;

use lifekit::source::Sources;
use lifekit::{
    Catalog, Cutoff, Growth, IdentifyOptions, Identity, Kind, Names, Pattern, identify,
    identify_with,
};
use serde_json::json;

use crate::support::{Sandbox, lifekit};

/// The sources on one plane.
fn merged(words: &[&str]) -> Pattern {
    Sources::default().merged(words, false).unwrap().next().unwrap().unwrap().pattern
}

fn identity(words: &[&str]) -> Identity {
    identify(&merged(words), &IdentifyOptions::default()).unwrap()
}

/// Oscillators that are too large to be identified at a glance, with a common period of 1,123,320.
fn clocks() -> Pattern {
    merged(&[
        "Achim's p11@0,0",
        "Beluchenko's p37@100,0",
        "pentadecathlon@200,0",
        "twin bees shuttle@300,0",
        "figure eight@400,0",
    ])
}

fn trying(pattern: &Pattern, period: u64) -> Identity {
    let mut options = IdentifyOptions::default();
    options.try_period = Some(period);
    identify(pattern, &options).unwrap()
}

#[test]
fn a_stated_period_or_a_multiple_gives_the_true_one() {
    let period = 11 * 37 * 15 * 23 * 8;
    for stated in [period, period * 12] {
        let found = trying(&clocks(), stated);
        assert_eq!((found.period, found.settles_at), (Some(period), Some(0)));
        assert_eq!(found.searched, period, "no search has found it");
    }
    let wrong = trying(&clocks(), period / 2);
    assert_eq!(wrong.period, Some(period));
    assert!(wrong.searched < period / 2, "its parts have shown it");
}

#[test]
fn a_claimed_period_is_tried_on_a_bounded_grid_too() {
    let library = "[Lap]\nrule = \"B3/S23:T251,257\"\nrle = \"bo$2bo$3o!\"\nperiod = 258028\n";
    let sandbox = Sandbox::new();
    let found =
        sandbox.write("l.toml", library).run(&["inspect", "--verify", "--json", "l.toml"]).json();
    assert_eq!((&found[0]["verified"], &found[0]["kind"]), (&json!(true), &json!("oscillator")));
}

#[test]
fn growth_is_watched_far_past_the_search() {
    let mut options = IdentifyOptions::default();
    options.max_generations = Some(1000);
    for (rule, word) in
        [("B1357/S1357", Growth::Sawtooth), ("B12345678/S012345678", Growth::Quadratic)]
    {
        let found =
            identify(&format!("x = 1, y = 1, rule = {rule}\no!").parse().unwrap(), &options)
                .unwrap();
        assert_eq!((found.kind, found.searched, found.growth), (Kind::Unknown, 1000, Some(word)));
        assert!(found.growth_searched > Some(1 << 20));
    }
}

#[test]
fn what_dies_out_far_past_the_search_is_seen_to() {
    let (near, far) = (
        identity(&["glider@0,0", "3o$o$bo!@100,100"]),
        identity(&["glider@0,0", "3o$o$bo!@1000100,1000100"]),
    );
    assert_eq!((near.kind, far.kind), (Kind::Empty, Kind::Empty));
    assert_eq!(far.settles_at, near.settles_at.map(|time| time + 2_000_000));
}

#[test]
fn a_cancelled_search_can_answer_with_what_it_has() {
    let mut options = IdentifyOptions::default();
    options.answers_when_cancelled = true;
    let mut explosion = Pattern::soup(8, 8, 0.5, 1).unwrap();
    explosion.rule = lifekit::Rule::new("Seeds");
    let stop = |generation| {
        if generation < 600 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let found = identify_with(&explosion, &options, stop).unwrap();
    assert_eq!((found.kind, found.cutoff), (Kind::Unknown, Some(Cutoff::Cancelled)));
    assert!(found.searched >= 600 && found.growth == Some(Growth::Quadratic));
}

#[cfg(unix)]
#[test]
fn ctrl_c_prints_what_is_known_so_far() {
    use std::io::{BufRead, BufReader, Read};
    let args = ["inspect", "--json", "--max-generations", "1e9", "-r", "B2/S", "o!", "soup:8"];
    let sandbox = Sandbox::new();
    let mut child = sandbox.command(&args).spawn().unwrap();
    let (mut out, mut lines) = (BufReader::new(child.stdout.take().unwrap()), String::new());
    // The first line comes out with a tick, by when the second search is under way.
    out.read_line(&mut lines).unwrap();
    std::process::Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap();
    out.read_to_string(&mut lines).unwrap();
    assert_eq!(std::os::unix::process::ExitStatusExt::signal(&child.wait().unwrap()), Some(2));
    assert!(lines.lines().nth(1).unwrap().contains(r#""kind":"unknown""#), "{lines}");
}

#[test]
fn a_gun_is_measured_without_its_stream_or_its_neighbours() {
    let later = lifekit(&["run", "gosper", "-g", "307", "--one-line"]).clean();
    for words in [&["gosper"][..], &[later.trim()], &["gosper", "block@-5,-5", "blinker@50,-9"]] {
        let gun = identity(words).gun.unwrap();
        assert_eq!(
            (gun.min_population, gun.max_population, gun.width, gun.height),
            (36, 61, 36, 9)
        );
    }
}

#[test]
fn each_stream_has_its_direction() {
    let turned = lifekit(&["convert", "gosper", "--rotate", "180", "--one-line"]).clean();
    let gun = identity(&["gosper@100,100", "gosper@200,100", &format!("{}@0,0", turned.trim())])
        .gun
        .unwrap();
    let streams = gun.streams.iter().map(|it| format!("{} {}", it.count, it.direction));
    assert_eq!(streams.collect::<Vec<_>>(), ["1 southeast", "1 southeast", "1 northwest"]);
    let found = lifekit(&["inspect", "--period", "--json", "gosper"]).json();
    assert_eq!(
        found[0]["streams"],
        json!([{"object": "xq4_153", "direction": "southeast", "count": 1}])
    );
}

#[test]
fn familiar_groups_are_named_and_share_no_object() {
    let names = Names::new(Catalog::builtin().patterns());
    let groups = |words: &[&str]| {
        let groups = names.groups(&identity(words));
        groups.iter().map(|it| format!("{} {}", it.count, it.name)).collect::<Vec<_>>().join(", ")
    };
    assert_eq!(
        groups(&["7o!@0,0", "3o$bo!@50,0", "3o$bo!@80,0", "glider@0,50"]),
        "1 Honey farm, 2 Traffic light"
    );
    assert_eq!(groups(&["2b2o$b2o$2o!"]), "1 Blockade");
    assert_eq!(groups(&["2ob2ob2o$2ob2ob2o!"]), "1 Bi-block");
    assert_eq!(groups(&["blinker@0,0", "blinker@9,0", "blinker@0,9", "blinker@9,9"]), "");
    assert_eq!(
        groups(&["x = 0, y = 0, rule = B36/S23\n2b3o2$o5bo$o5bo$o5bo2$2b3o!"]),
        "1 Traffic light"
    );

    let found =
        lifekit(&["inspect", "--json", "7o!", "3o$bo!", "--where", "groups=honey farm"]).json();
    assert_eq!((found.len(), &found[0]["groups"]), (1, &json!({"Honey farm": 1})));
    assert_eq!(found[0]["census"], json!({"xs6_696": 4}));
}
