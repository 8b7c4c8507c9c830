//! `run` on many patterns, and as a stream of generations.

use crate::support::{Sandbox, lifekit};

const THREE: &str =
    "#N Bar\nx = 3, y = 1\n3o!\nx = 1, y = 1, rule = Unheard\no!\n#N R\nx = 3, y = 3\nb2o$2o$bo!\n";

fn values(lines: &str, key: &str) -> Vec<String> {
    let value = |line| serde_json::from_str::<serde_json::Value>(line).unwrap()[key].to_string();
    lines.lines().map(value).collect()
}

#[test]
fn with_an_output_it_runs_every_pattern_and_goes_on_past_a_bad_one() {
    let sandbox = Sandbox::new();
    sandbox.write("three.rle", THREE);
    let outcome = sandbox.run(&["run", "three.rle", "-g", "1", "-o", "later.json", "--json"]);
    assert_eq!(values(&outcome.stdout, "population"), ["3", "6"]);
    assert!(outcome.status == Some(1) && outcome.stderr.contains("(pattern 2): cannot run"));
    assert_eq!(values(&sandbox.read("later.json"), "generation"), ["1", "1"]);
    let first = sandbox.run(&["run", "three.rle", "-g", "1", "--one-line"]);
    assert!(first.stdout == "o$o$o!\n" && first.stderr.contains("-o runs them all"));
}

#[test]
fn a_file_is_run_in_place_only_if_all_its_patterns_come_back() {
    let sandbox = Sandbox::new();
    sandbox.write("three.rle", THREE).write("two.rle", "3o!\n4o!\n");
    assert!(
        sandbox
            .run(&["run", "three.rle", "-g", "1", "-o", "three.rle"])
            .failed(1)
            .contains("would be lost")
    );
    assert_eq!(sandbox.read("three.rle"), THREE);
    sandbox.run(&["run", "two.rle", "-g", "1", "-o", "two.rle", "--one-line"]).clean();
    assert_eq!(sandbox.read("two.rle"), "o$o$o!\n2o$2o$2o!\n");
    assert!(
        sandbox
            .run(&["run", "two.rle", "-g", "1", "-o", "x.cells"])
            .failed(1)
            .contains("holds only one")
    );
    assert!(
        sandbox
            .run(&["run", "two.rle", "-g", "1", "-o", "x.rle", "--plot", "x.svg"])
            .failed(2)
            .contains("--pattern")
    );
}

#[test]
fn every_streams_the_cells_in_any_format() {
    let stream = |format| {
        lifekit(&["run", "3o!", "-g", "5", "--every", "2", "-o", "-", "--to", format]).clean()
    };
    assert_eq!(values(&stream("json"), "generation"), ["null", "2", "4", "5"]);
    let pictures =
        "! Generation 0\nOOO\n! Generation 2\nOOO\n! Generation 4\nOOO\n! Generation 5\nO\nO\nO\n";
    assert_eq!(stream("cells"), pictures);
    assert_eq!(stream("apgcode"), "xp2_7\n".repeat(4));
}

#[test]
fn a_stream_ends_when_its_reader_does() {
    use std::io::BufRead;

    let sandbox = Sandbox::new();
    let mut command =
        sandbox.command(&["run", "glider", "-g", "1e18", "--every", "1", "--one-line"]);
    let mut child = command.stdout(std::process::Stdio::piped()).spawn().unwrap();
    let lines = std::io::BufReader::new(child.stdout.take().unwrap()).lines();
    assert_eq!(lines.take(5).last().unwrap().unwrap(), "bo$2bo$3o!");
    assert!(child.wait().unwrap().success());
}
