//! `lifekit solve` as a user meets it. The search itself is tested against brute force in `src/solve`.

use serde_json::{Value, json};

use crate::support::{Sandbox, lifekit};

const HOOK: &str = "OO..??\nO.O.??\n..O???\n??????\n??????\n";

fn solve(line: &str) -> (Option<i32>, Value) {
    let args: Vec<&str> = ["solve", "--json"].into_iter().chain(line.split(' ')).collect();
    let output = Sandbox::new().command(&args).output().unwrap();
    (output.status.code(), serde_json::from_slice(&output.stdout).unwrap())
}

#[test]
fn found_none_and_stopped_differ_in_status_and_json() {
    let (status, found) = solve("--box 4x4 --period 4 --move -1,1");
    assert_eq!((status, &found["solutions"][0]["name"]), (Some(0), &json!("Glider")));
    let ending =
        |outcome, complete| json!({"solutions": [], "outcome": outcome, "complete": complete});
    assert_eq!(solve("--box 3x3 --period 3"), (Some(1), ending("none", true)));
    assert_eq!(solve("--box 30x30 --period 19 --time 0s"), (Some(2), ending("stopped", false)));
    assert_eq!(solve("--parent o! --margin 0").1["garden_of_eden"], false);
    assert_eq!(solve("--parent o! -r B/S").1["garden_of_eden"], true);
}

#[test]
fn a_template_is_the_same_in_rle_and_plaintext_and_keeps_its_place() {
    let sandbox = Sandbox::new();
    let smallest = |text: &str| {
        let found = sandbox.feed(&["solve", "-", "--smallest", "--json"], text).json();
        found[0]["solutions"][0]["cells"].clone()
    };
    let eater = json!([[0, 0], [1, 0], [0, 1], [2, 1], [2, 2], [2, 3], [3, 3]]);
    for text in [
        HOOK,
        &format!("!Name: Is it a hook?\r\n{}", HOOK.replace('O', "*").replace('\n', "\r\n")),
        "2o2b2?$obob2?$2bo3?$6?$6?!",
        "x = 6, y = 5, rule = B3/S23\noo..??$o.o.??$..o???$??????$??????!",
    ] {
        assert_eq!(smallest(text), eater, "{text}");
    }
    assert_eq!(smallest("#CXRLE Pos=-7,20\nx = 2, y = 2\n2?$2?!")[0], json!([-7, 20]));
    assert_eq!(smallest("...\n.??\n.??\n")[0], json!([1, 1]));
}

#[test]
fn other_commands_point_to_solve() {
    let sandbox = Sandbox::new();
    for text in [
        HOOK,
        "??\n??\n",
        "..?\n.?.\n",
        "2o2?$4?!",
        "x = 2, y = 1\no?!",
        "0 ? 0\n? 0 0\n",
        "#Life 1.05\n*?\n",
    ] {
        let error = sandbox.feed(&["convert", "-"], text).failed(1);
        assert!(error.contains("lifekit solve"), "{text}: {error}");
    }
}

#[test]
fn solutions_go_to_every_kind_of_output_but_not_over_the_template() {
    let sandbox = Sandbox::new();
    for output in ["all.toml", "all.png", "all/"] {
        sandbox.run(&["solve", "--box", "4x4", "--solutions", "all", "-o", output]);
    }
    assert_eq!(sandbox.run(&["inspect", "all.toml", "--json"]).json().len(), 13);
    assert_eq!(sandbox.files("all").len(), 13);
    assert!(sandbox.path("all.png").is_file());
    sandbox.run(&["solve", "--box", "3", "--period", "2", "-o", "one.gif"]).clean();
    sandbox.write("hook.cells", HOOK).run(&["solve", "hook.cells", "-o", "hook.cells"]).failed(2);
    assert_eq!(sandbox.read("hook.cells"), HOOK);
}

#[test]
fn a_question_that_cannot_be_asked_says_why() {
    let lines = [
        "--box 5x5 -r 345/2/4",
        "--box 5x5 -r R2,C0,M0,S3..5,B4..4,NM",
        "--box 5x5 -r B3/S23:T9,9",
        "--box 2000x2000",
        "--parent glider -g 1e9",
        "--box 6x6 --symmetry C4 -r B2/S34H",
        "--box 6x6 --symmetry C2 --period 4 --move 1,1",
        "3?$3?! --symmetry D8",
        "--box 4x4 --solutions 2 -o x.cells",
        "--parent 2b!",
    ];
    let errors = lines.map(|line| {
        lifekit(&["solve"].into_iter().chain(line.split(' ')).collect::<Vec<_>>()).failed(2)
    });
    insta::assert_snapshot!(errors.concat());
}
