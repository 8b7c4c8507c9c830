//! What `convert` does to patterns on the way through, and `diff`.

use std::io::{BufRead, BufReader, Write};

use lifekit::{Orientation, Pattern};

use crate::support::{Outcome, Sandbox, lifekit};

/// A still life with no symmetry: the eater.
const EATER: &str = "2o$obo$2bo$2b2o!";
const CLAIMS: &str = "[Glider]\nkind = 'spaceship'\nperiod = 4\nrle = 'bo$2bo$3o!'\n";

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

fn run(line: &str) -> Outcome {
    lifekit(&words(line))
}

fn feed(line: &str, input: &str) -> Outcome {
    Sandbox::new().feed(&words(line), input)
}

/// The corner of some RLE, and its cells on one line.
fn placed(rle: &str) -> String {
    let bounds = rle.parse::<Pattern>().unwrap().cells.bounds().unwrap_or_default();
    let cells = feed("convert - --one-line --rule Life", rle).stdout;
    format!("{},{} {}", bounds.x, bounds.y, cells.trim())
}

#[test]
fn transforms_are_applied_in_their_own_order() {
    for (flags, expected) in [
        ("--rotate 90", "0,0 2o$bo$bo!"),
        ("--rotate 180", "0,0 2bo$3o!"),
        ("--rotate 270", "0,0 o$o$2o!"),
        ("--flip x", "0,0 3o$2bo!"),
        ("--flip y", "0,0 o$3o!"),
        ("--flip y --rotate 90", "0,0 bo$bo$2o!"),
        ("--translate -3,4", "-3,4 3o$o!"),
        ("--crop 1,0,9,9", "1,0 2o!"),
        ("--crop -1,-1,2,9", "0,0 o$o!"),
        ("--translate 5,5 --origin --rotate 90 --crop=1,0,9,9", "5,5 o$o!"),
    ] {
        let rle = run(&format!("convert 3o$o! {flags}")).clean();
        assert_eq!(placed(&rle), expected, "{flags}");
    }
}

#[test]
fn a_frame_is_cropped_and_turned_with_the_cells() {
    let cells =
        |flags| feed(&format!("convert - --to cells {flags}"), "x = 4, y = 2\nb2o!").clean();
    assert_eq!(cells("--frame --rotate 90"), "..\n.O\n.O\n..\n");
    assert_eq!(cells("--frame --crop 2,-1,2,2"), "..\nO.\n");
    assert_eq!(cells("--crop --frame"), "OO\n");
}

#[test]
fn a_pattern_turns_about_the_middle_of_its_grid() {
    let corner = "#CXRLE Pos=-4,-4\nx = 2, y = 1, rule = B3/S23:T8,8\n2o!";
    assert_eq!(placed(&feed("convert - --rotate 90", corner).clean()), "3,-4 o$o!");
    let oblong = feed("convert - --rotate 90 --rule B3/S23:P8,9", corner).clean();
    assert_eq!(oblong, "#CXRLE Pos=4,-4\nx = 1, y = 2, rule = B3/S23:P9,8\no$o!\n");
    let outside = feed("convert - --translate -1,0", corner);
    assert!(outside.stderr.contains("1 of the cells fall outside"), "{}", outside.stderr);
}

#[test]
fn a_turn_that_the_rule_does_not_share_warns() {
    for (rule, flags, warns) in [
        ("B2/S34H", "--rotate 180", false),
        ("B2/S34H", "--rotate 90 --flip x", false),
        ("B2/S34H", "--flip x", true),
        ("B3/S23:T10,20", "--flip x", false),
        ("B3/S23:T10,20", "--rotate 90", false),
        ("B3/S23:K10*,10", "--rotate 90", true),
        ("WireWorld", "--rotate 90", false),
        ("R2,C0,S2,B3,N+", "--rotate 90", false),
        ("R2,C0,S2,B3,N3", "--flip x", true),
        ("JvN29", "--rotate 90", true),
    ] {
        let outcome = run(&format!("convert {EATER} --rule {rule} {flags}"));
        let has_warned = outcome.stderr.contains("may evolve differently");
        assert_eq!((outcome.status, has_warned), (Some(0), warns), "{rule} {flags}");
    }
}

#[test]
fn claims_outlive_only_the_transforms_that_keep_them_true() {
    let hexagonal = format!("{CLAIMS}rule = 'B2/S34H'");
    let walled = format!("{CLAIMS}rule = 'B3/S23:P20,20'");
    for (library, flags, stays) in [
        (CLAIMS, "--rotate 90 --translate 1,1 --crop -9,-9,20,20", true),
        (CLAIMS, "--canonical", true),
        (CLAIMS, "--crop 0,0,2,3", false),
        (CLAIMS, "--merge", false),
        (CLAIMS, "--strip", false),
        (&hexagonal, "--flip x", false),
        (&walled, "--translate 1,0", false),
    ] {
        let outcome = feed(&format!("convert - --to toml {flags}"), library);
        assert_eq!(
            (outcome.status, outcome.stdout.contains("period = 4")),
            (Some(0), stays),
            "{flags}"
        );
    }
}

#[test]
fn the_smallest_phase_has_the_fewest_cells() {
    let beacon = run("convert 2o$2o$2b2o$2b2o! --phase smallest").clean();
    assert_eq!(placed(&beacon), "0,0 2o$o$3bo$2b2o!");
    let diehard = run("convert diehard --phase smallest");
    assert!(diehard.stderr.contains("does not repeat as it is"), "{}", diehard.stderr);
    assert_eq!(diehard.stdout, run("convert diehard").clean());
}

/// A pattern in some phases, each in every orientation and in another place, as one stream.
fn variants(source: &str, phases: u64) -> String {
    let mut stream = String::new();
    for generation in 0..phases {
        let phase: Pattern = run(&format!("run {source} -g {generation}")).clean().parse().unwrap();
        for (orientation, shift) in Orientation::ALL.into_iter().zip(0..) {
            let mut variant = phase.clone();
            variant.cells =
                phase.cells.oriented(orientation).unwrap().translated(shift, 7).unwrap();
            stream += &variant.to_rle().unwrap();
        }
    }
    stream
}

#[test]
fn the_canonical_form_is_one_text_for_each_object() {
    for (source, phases) in [("lwss", 4), ("pulsar", 3), ("diehard", 1)] {
        let one = run(&format!("convert {source} --canonical --strip")).clean();
        let all = feed("convert - --canonical --strip", &variants(source, phases)).clean();
        assert_eq!(all.replace('\n', ""), one.replace('\n', "").repeat(8 * phases as usize));
    }
}

#[test]
fn metadata_is_stripped_and_then_set() {
    let flags = ["--name", "Mine", "--comment", "one\ntwo", "--comment", "three"];
    let edited = lifekit(&[&["convert", "glider", "--strip"], &flags[..]].concat()).clean();
    assert!(edited.starts_with("#N Mine\n#C one\n#C two\n#C three\nx = 3"), "{edited}");
    let edited = feed("convert - --name= --author Me", "#N Old\n#O You\n#C kept\no!").clean();
    assert!(edited.starts_with("#O Me\n#C kept\nx = 1"), "{edited}");
}

#[test]
fn sources_are_merged_at_their_places() {
    let merged = run("convert 3o! block@-2,3 glider@4,0 --merge").clean();
    assert_eq!(placed(&merged), "-2,0 2b3o2bo$8bo$6b3o$2o$2o!");
    assert!(merged.contains("#C Glider (Richard K. Guy) at 4,0\n"), "{merged}");
    assert!(run("convert block block@1,1 --merge").stderr.contains("1 of its cells fall on"));
    let rules = feed("convert block - --merge", "x = 1, y = 1, rule = B36/S23\no!");
    assert!(rules.failed(1).contains("choose one with --rule"));
    assert!(run("convert glider block@1,1").failed(2).contains("--merge"));

    let sandbox = Sandbox::new();
    sandbox.write("a@1,2", "o!");
    assert_eq!(placed(&sandbox.run(&words("convert a@1,2 a@1,2@2,0 --merge")).clean()), "0,0 obo!");
}

#[test]
fn an_apgcode_is_found_and_never_taken_on_trust() {
    let lying = "[Blinker]\napgcode = 'xs4_33'\nrle = '3o!'\n[Dot]\napgcode = 'xs1_1'\nrle = 'o!'";
    let outcome = feed("convert - --to apgcode", lying);
    assert_eq!((outcome.status, &*outcome.stdout), (Some(1), "xp2_7\n"));
    assert!(outcome.stderr.contains("(Dot): it has no apgcode"), "{}", outcome.stderr);
    assert_eq!(run("run 2o$o! -g 1 --to apgcode").clean(), "xs4_33\n");
    assert_eq!(run("convert 2o3b3o$2o! --crop 0,0,2,2 --to apgcode").clean(), "xs4_33\n");
}

#[test]
fn a_selection_takes_every_pattern_of_its_source() {
    let sandbox = Sandbox::new();
    let found = [variants("glider", 2), variants("block", 1), variants("lwss", 1)].concat();
    sandbox.write("found.rle", found);
    let codes =
        |flags| sandbox.run(&words(&format!("convert found.rle --to apgcode {flags}"))).clean();
    assert_eq!(codes("--unique"), "xq4_153\nxs4_33\nxq4_6frc\n");
    assert_eq!(codes("--kind still_life"), "xs4_33\n".repeat(8));
    let ships = sandbox.run(&words("convert found.rle --kind spaceship --unique")).clean();
    assert_eq!(ships.matches("x = ").count(), 2);
    let none = sandbox.run(&words("convert found.rle guns.rle --kind gun"));
    assert_eq!(none.stderr, "note: no pattern was kept, so guns.rle was not written\n");
}

#[test]
fn a_selection_passes_patterns_on_as_they_arrive() {
    let sandbox = Sandbox::new();
    let mut child = sandbox.command(&words("convert - --unique --to apgcode")).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let mut codes = BufReader::new(child.stdout.take().unwrap()).lines();
    stdin.write_all(b"x = 3, y = 1\n3o!\nx = 2, y = 2\n2o$2o!\n").unwrap();
    assert_eq!(codes.next().unwrap().unwrap(), "xp2_7");
    drop(stdin);
    assert_eq!(codes.next().unwrap().unwrap(), "xs4_33");
    assert!(child.wait().unwrap().success());
}

#[test]
fn annotations_replace_false_claims_and_pass_verification() {
    let sandbox = Sandbox::new();
    sandbox.write("all.toml", "[A]\nperiod = 9\nrle = 'bo$2bo$3o!'\n[B]\nspeed = 'c'\nrle = '3o!'");
    sandbox.run(&words("convert all.toml all.toml --annotate")).clean();
    insta::assert_snapshot!(sandbox.read("all.toml"));
    sandbox.run(&words("inspect --verify all.toml")).clean();
    assert!(run("convert glider --annotate").failed(2).contains("TOML"));
}

#[test]
fn the_steps_that_diff_gives_lead_from_one_pattern_to_the_other() {
    let sandbox = Sandbox::new();
    sandbox.write("A", run("convert lwss").clean());
    for variant in variants("lwss", 2).split_inclusive("!\n") {
        let verdict = sandbox.write("B", variant).run(&words("diff A B")).clean();
        let steps = verdict.lines().last().unwrap().split(" | ");
        let step = |input, line: &str| sandbox.feed(&words(line.trim())[1..], input).clean();
        let reached = steps.fold(String::new(), step);
        assert_eq!(sandbox.feed(&words("diff - B --exact"), reached).clean(), "identical\n");
    }
}

#[test]
fn diff_says_how_two_patterns_differ() {
    let later_gun = run("run gosper -g 7").clean();
    let transcript = [
        ("diff glider bo$2bo$3o!", ""),
        ("diff glider - --exact", "#CXRLE Pos=5,-2\nbo$2bo$3o!"),
        ("diff glider obo$b2o$bo! --json", ""),
        ("diff beacon 2o$2o$2b2o$2b2o! --exact", ""),
        ("diff - gosper", &later_gun),
        ("diff 2o$o! block", ""),
        ("diff block 2o$o! --json", ""),
        ("diff block o2$2b2o$2b2o!", ""),
        ("diff AB$BA! AB$AA! --rule 345/2/4", ""),
        ("diff glider -", "x = 3, y = 3, rule = HighLife\nbo$2bo$3o!"),
        ("diff o! -", "#CXRLE Pos=1,1\nx = 1, y = 1, rule = HighLife\no!"),
        ("diff o! - --rule B013/S2", "#CXRLE Gen=1\no!"),
        ("diff 3o! o$o$o! --rule JvN29", ""),
        ("diff 3o$o! 3o$2bo! --rule B2/S34H", ""),
        ("diff 3o! o$bo$2bo! --rule B2/S34H", ""),
        ("diff block - --rule B3/S23:P9,9", "#CXRLE Pos=2,2\n2o$2o!"),
        ("diff block - --rule B3/S23:T9,9", "#CXRLE Pos=2,2\n2o$2o!"),
        ("diff 200o$o! 200o$o98bo! --exact", ""),
    ]
    .map(|(line, input)| {
        let Outcome { status, stdout, stderr } = feed(line, input);
        format!("$ {line}\n{stdout}{stderr}[{}]\n", status.unwrap())
    });
    insta::assert_snapshot!(transcript.join("\n"));
}

#[test]
fn diff_ends_with_2_for_any_trouble() {
    for line in ["diff glider missing.rle", "diff glider", "diff - -", "diff 3o! 3q$! -o x.rle"] {
        assert!(run(line).failed(2).starts_with("error"), "{line}");
    }
    assert!(run("diff glider block -o missing/x.png").failed(2).contains("missing/x.png"));
}

#[test]
fn diff_draws_each_side_in_its_own_colour() {
    let sandbox = Sandbox::new();
    let outcome = sandbox.run(&words("diff 2o! obo! --exact -o x.svg --cell-size 1 --margin 0"));
    assert_eq!(outcome.status, Some(1));
    insta::assert_snapshot!(sandbox.read("x.svg"));
}

#[test]
fn any_multiple_of_a_quarter_turn_is_a_rotation() {
    let turned = |degrees| lifekit(&["convert", "r-pentomino", "--rotate", degrees]).clean();
    assert_eq!(turned("0"), lifekit(&["convert", "r-pentomino"]).clean());
    assert_eq!([turned("-90"), turned("-180"), turned("360")], ["270", "180", "0"].map(turned));
    lifekit(&["convert", "r-pentomino", "--rotate", "45"]).failed(2);
}
