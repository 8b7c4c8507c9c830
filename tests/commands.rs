//! `convert`, `run`, `list` and `completions`, and the sources and outputs that all commands share.

use std::io::{BufRead, BufReader, Write};

use serde_json::json;

use crate::support::{Sandbox, fixture, lifekit};

const BLINKER: &str = "x = 3, y = 1, rule = B3/S23\n3o!\n";

#[test]
fn each_format_is_written_with_what_it_cannot_hold_named() {
    let mut shown = String::new();
    for source in ["glider.rle", "marked.rle"] {
        for format in ["rle", "cells", "toml", "mc", "life105", "life106"] {
            let outcome = Sandbox::new()
                .write(source, std::fs::read(fixture(source)).unwrap())
                .run(&["convert", source, "--to", format]);
            shown += &format!("--- {source} as {format}\n{}{}", outcome.stderr, outcome.stdout);
        }
    }
    insta::assert_snapshot!(shown);
}

#[test]
fn rle_through_a_library_gives_the_same_bytes() {
    let sandbox = Sandbox::new();
    for source in [fixture("glider.rle"), fixture("marked.rle")] {
        sandbox.run(&["convert", &source, "x.toml.gz", "--force"]).clean();
        assert_eq!(
            sandbox.run(&["convert", "x.toml.gz"]).clean(),
            std::fs::read_to_string(source).unwrap()
        );
    }
}

#[test]
fn a_library_keeps_its_unknown_keys() {
    insta::assert_snapshot!(lifekit(&["convert", &fixture("forms.toml"), "--to", "toml"]).clean());
}

#[test]
fn frame_keeps_the_declared_margin() {
    let framed = |source, format| lifekit(&["convert", source, "--frame", "--to", format]).clean();
    assert_eq!(framed("x = 4, y = 3 $b2o!", "cells"), "....\n.OO.\n....\n");
    assert_eq!(framed("....\n.OO.\n....\n", "rle"), "x = 4, y = 3, rule = B3/S23\n$b2o!\n");
    assert_eq!(
        framed(&framed("x = 4, y = 3 $b2o!", "toml"), "cells"),
        "!Name: Untitled\n....\n.OO.\n....\n"
    );
}

#[test]
fn many_files_go_into_a_library_and_out_into_a_folder() {
    let sandbox = Sandbox::new();
    sandbox
        .write("in/a.rle", BLINKER)
        .write("in/bad.rle", "3?o!")
        .write("in/deep/a.cells", "OO\nOO")
        .write("in/notes.txt", "hello");
    let complaint = sandbox.run(&["convert", "in", "-o", "all.toml"]).failed(1);
    assert!(complaint.contains("bad.rle:1:2"), "{complaint}");
    sandbox.run(&["convert", "all.toml", "out/", "--to", "cells"]).clean();
    assert_eq!(sandbox.files("out"), ["a (2).cells", "a.cells"]);
    assert_eq!(sandbox.read("out/a (2).cells"), "!Name: a (2)\nOO\nOO\n");
}

#[test]
fn names_from_a_file_stay_inside_the_folder_and_apart() {
    let sandbox = Sandbox::new();
    let entry = |name| format!("[\"{name}\"]\nrle = '3o!'\n");
    sandbox.write("a.toml", ["../up", "/root", "..", "Bar", "bar", "nul"].map(entry).concat());
    sandbox.run(&["convert", "a.toml", "out/"]).clean();
    assert_eq!(sandbox.files("."), ["a.toml", "out"]);
    assert_eq!(
        sandbox.files("out"),
        ["Bar.rle", "Untitled.rle", "_nul.rle", "_root.rle", "_up.rle", "bar (2).rle"]
    );
}

#[test]
fn converting_a_folder_in_place_spares_the_other_sources() {
    let sandbox = Sandbox::new();
    sandbox
        .write("in/a.cells", "OO\nOO")
        .write("in/a.rle", BLINKER)
        .run(&["convert", "in", "-o", "in"])
        .clean();
    assert_eq!(sandbox.files("in"), ["a (2).rle", "a.cells", "a.rle"]);
    assert_eq!(sandbox.read("in/a.rle"), BLINKER);
}

#[test]
fn a_library_of_other_patterns_is_added_to_or_overwritten_only_on_request() {
    let (sandbox, library) = (Sandbox::new(), "# mine\n[Block]\nrle = '2o$2o!' # small");
    sandbox.write("a.toml", library);
    assert!(sandbox.run(&["convert", "glider", "a.toml"]).failed(1).contains("--append"));
    assert_eq!((sandbox.read("a.toml").as_str(), sandbox.files(".").len()), (library, 1));
    sandbox.run(&["convert", "block", "a.toml", "--append"]).clean();
    assert!(sandbox.read("a.toml").starts_with(&format!("{library}\n[\"Block (2)\"]\n")));
    sandbox.run(&["convert", "a.toml", "a.toml"]).clean();
    sandbox.run(&["convert", "glider", "a.toml", "--force"]).clean();
    assert!(sandbox.read("a.toml").starts_with("[\"Glider\"]"));
}

#[test]
fn a_failure_leaves_the_old_output_as_it_was() {
    let sandbox = Sandbox::new();
    sandbox.write("old.cells", "OOO\n").write("bad.rle", "<html>");
    for args in [
        &["bad.rle", "old.cells"][..],
        &["o99999$99999bo!", "old.cells"],
        &["glider", "old.cells", "--to", "rle"],
    ] {
        sandbox.run(&[&["convert"], args].concat()).failed(1);
    }
    sandbox.run(&["convert", "glider", "block", "-o", "old.cells"]).failed(1);
    sandbox
        .run(&[
            "run",
            "soup:99x99",
            "-g",
            "1",
            "-o",
            "old.cells",
            "--to",
            "rle",
            "--max-output",
            "1k",
        ])
        .failed(1);
    assert_eq!((sandbox.read("old.cells").as_str(), sandbox.files(".").len()), ("OOO\n", 2));
}

#[test]
fn one_pattern_is_taken_from_several_rles_but_asked_for_from_a_library() {
    let sandbox = Sandbox::new();
    sandbox
        .write("two.rle", "3o!\n2o$2o!\n")
        .write("two.toml", "[Bar]\nrle = '3o!'\n[Square]\nrle = '2o$2o!'");
    let first = sandbox.run(&["convert", "two.rle"]);
    assert!(first.stdout == BLINKER && first.stderr.contains("the first is taken"));
    assert_eq!(
        sandbox.run(&["convert", "two.rle", "--to", "toml"]).stdout.matches("alive_cells").count(),
        1
    );
    sandbox.run(&["convert", "two.rle", "both.toml"]).clean();
    assert_eq!(sandbox.read("both.toml").matches("alive_cells").count(), 2);
    assert!(sandbox.run(&["run", "two.toml", "-g", "1"]).failed(1).contains("Bar, Square"));
    assert_eq!(
        sandbox.run(&["convert", "two.toml", "-p", "SQUARE", "--one-line"]).clean(),
        "2o$2o!\n"
    );
    assert_eq!(
        sandbox
            .run(&["convert", "two.rle", "--one-line", "--rule", "Seeds"])
            .clean()
            .lines()
            .last(),
        Some("x = 2, y = 2, rule = B2/S 2o$2o!")
    );
}

#[test]
fn a_source_is_not_replaced_by_a_part_of_itself() {
    let (sandbox, stream) = (Sandbox::new(), "3o!\n2o$2o!\nx = 1, y = 1\n3?!\n");
    sandbox.write("all.rle", stream);
    for args in [
        &["convert", "all.rle", "all.rle"][..],
        &["convert", "all.rle", "-o", "all.rle"],
        &["run", "all.rle", "-g", "1", "-o", "./all.rle"],
    ] {
        assert!(sandbox.run(args).failed(1).contains("would be lost"));
        assert_eq!(sandbox.read("all.rle"), stream);
    }
}

#[test]
fn a_library_inside_its_source_folder_is_not_read_into_itself() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.rle", BLINKER).run(&["convert", "in", "-o", "in/all.toml"]).clean();
    let first = sandbox.read("in/all.toml");
    sandbox.run(&["convert", "in", "-o", "in/all.toml"]).clean();
    assert_eq!(sandbox.read("in/all.toml"), first);
}

#[test]
fn annotating_in_place_keeps_comments_and_entries_that_cannot_run() {
    let sandbox = Sandbox::new();
    sandbox.write("a.toml", "# mine\n[Bar] # thin\nalive_cells = [[0, 0], # left\n[0, 1], [0, 2]]\n\n# wired\n[Wire]\nrule = 'JvN29'\nrle = 'ABC!'\n");
    assert_eq!(sandbox.run(&["convert", "a.toml", "a.toml", "--annotate"]).status, Some(0));
    insta::assert_snapshot!(sandbox.read("a.toml"));
}

#[test]
fn overriding_a_wrong_rule_rescues_its_states() {
    let rescued =
        lifekit(&["convert", "x = 3, y = 1, rule = Life ABC!", "--rule", "LifeHistory"]).clean();
    assert_eq!(rescued, "x = 3, y = 1, rule = LifeHistory\nABC!\n");
}

#[test]
fn claims_do_not_outlive_their_rule() {
    let library =
        lifekit(&["convert", "[a]\nrle = '3o!'\nperiod = 2", "--rule", "Seeds", "--to", "toml"])
            .clean();
    assert!(library.contains("B2/S") && !library.contains("period"), "{library}");
}

#[test]
fn a_stream_is_handled_as_it_arrives() {
    let sandbox = Sandbox::new();
    let mut child = sandbox.command(&["convert", "-", "--one-line"]).spawn().unwrap();
    let (mut input, mut output) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for cells in ["3o!", "bo$2bo$3o!"] {
        writeln!(input, "{cells}").unwrap();
        assert_eq!(output.next().unwrap().unwrap(), cells);
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_closed_pipe_ends_quietly() {
    for args in
        [&["convert", "soup:2000x2000"][..], &["run", "blinker", "-g", "1e9", "--every", "1"]]
    {
        let sandbox = Sandbox::new();
        let mut child = sandbox.command(args).spawn().unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
    }
}

#[test]
fn names_are_found_in_the_users_libraries_first() {
    let sandbox = Sandbox::new();
    sandbox
        .write("mine.toml", "[Glider]\naliases = [\"Ann's bar\"]\nrle = '3o!'")
        .write("shelf/square.cells", "OO\nOO");
    let cells = |args: &[&str]| sandbox.run(&[&["convert", "--one-line"], args].concat()).clean();
    assert_eq!(cells(&["anns_BAR.rle", "--library", "mine.toml"]), "3o!\n");
    assert_eq!(cells(&["-p", "glider", "--library", "mine.toml"]), "3o!\n");
    assert_eq!(cells(&["Glider Gun"]), cells(&["gosper"]));
    let listed = sandbox
        .command(&["convert", "square", "--one-line"])
        .env("LIFEKIT_PATH", "shelf")
        .output()
        .unwrap();
    assert_eq!(listed.stdout, b"2o$2o!\n");
}

#[test]
fn mistakes_are_explained() {
    let cases: [(&[&str], i32); 13] = [
        (&["convert", "pulsr"], 1),
        (&["convert", "no/such.rle"], 1),
        (&["convert", "glider", "no/such/folder.rle"], 1),
        (&["convert", "soup:big"], 1),
        (&["convert", "soup:1000000x1000000"], 1),
        (&["convert", "glider", "--library", "missing.toml"], 1),
        (&["convert", "glider", "glider.jpg"], 2),
        (&["convert", "a", "b", "c"], 2),
        (&["run", "glider", "-g", "1.5"], 2),
        (&["run", "glider", "-g", "1", "--rule", "JvN29"], 1),
        (&["run", "glider", "-g", "1", "--rule", "Life:T9", "--engine", "hashlife"], 1),
        (&["run", "gosper", "-g", "1e18"], 1),
        (&["list", "qqqq"], 1),
    ];
    let shown = cases.map(|(args, status)| {
        format!("$ lifekit {}\n{}", args.join(" "), lifekit(args).failed(status))
    });
    insta::assert_snapshot!(shown.concat());
}

#[test]
fn run_advances_from_the_files_own_generation() {
    let summary =
        lifekit(&["run", "#CXRLE Pos=-5,7 Gen=100\nbo$2bo$3o!", "-g", "2^3", "--json", "--rle"])
            .json()
            .remove(0);
    let figures = ["generation", "population", "x", "y", "rle"].map(|key| summary[key].clone());
    let rle = "#CXRLE Pos=-3,9 Gen=108\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n";
    assert_eq!(figures, [json!(108), json!(5), json!(-3), json!(9), json!(rle)]);
}

#[test]
fn every_prints_csv_up_to_the_last_generation() {
    let csv = lifekit(&["run", "diehard", "-g", "130", "--every", "129"]).clean();
    assert_eq!(csv, "generation,population,width,height\n0,7,8,3\n129,2,1,2\n130,0,0,0\n");
}

#[test]
fn a_soups_source_names_its_seed() {
    let summary =
        lifekit(&["run", "soup:8x8", "--seed", "7", "-g", "0", "--json", "--rle"]).json().remove(0);
    assert_eq!(summary["source"], "soup:8x8:7");
    assert_eq!(summary["rle"], lifekit(&["convert", "soup:8x8:7"]).clean());
    assert_eq!(lifekit(&["convert", "soup:3x1", "--density", "100%"]).clean(), BLINKER);
}

#[test]
fn list_searches_names_tags_and_finders() {
    assert!(lifekit(&["list", "--json"]).json().len() >= 150);
    let found = lifekit(&["list", "lwss", "--json"]).json();
    assert!(
        found.iter().any(|entry| entry["name"] == "Lightweight spaceship" && entry["year"] == 1970)
    );
    insta::assert_snapshot!(lifekit(&["list", "penta-decathlon"]).clean());
}

#[test]
fn every_help_has_examples_and_every_command_is_in_the_man_page_and_completions() {
    let (man, bash) =
        (lifekit(&["completions", "--man"]).clean(), lifekit(&["completions", "bash"]).clean());
    for command in ["convert", "inspect", "run", "view", "list", "diff", "completions"] {
        assert!(
            lifekit(&[command, "--help"]).clean().contains(&format!("lifekit {command} ")),
            "{command}"
        );
        assert!(lifekit(&[command, "--help"]).clean().contains("Examples:"), "{command}");
        assert!(
            man.contains(&format!("LIFEKIT {}", command.to_uppercase())) && bash.contains(command),
            "{command}"
        );
    }
}

#[cfg(unix)]
mod unix {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
    use std::process::{Child, Command};

    use super::*;
    use crate::support::PROGRAM;

    #[test]
    fn a_replaced_file_keeps_its_mode_and_its_symlink() {
        let sandbox = Sandbox::new();
        sandbox.write("real.rle", "o!");
        fs::set_permissions(sandbox.path("real.rle"), Permissions::from_mode(0o640)).unwrap();
        symlink("real.rle", sandbox.path("link.rle")).unwrap();
        sandbox.run(&["convert", "3o!", "link.rle"]).clean();
        assert!(sandbox.path("link.rle").is_symlink());
        assert_eq!(sandbox.read("real.rle"), BLINKER);
        assert_eq!(
            fs::metadata(sandbox.path("real.rle")).unwrap().permissions().mode() & 0o777,
            0o640
        );
    }

    #[test]
    fn a_fifo_is_written_straight() {
        let sandbox = Sandbox::new();
        assert!(Command::new("mkfifo").arg(sandbox.path("pipe")).status().unwrap().success());
        let mut child = sandbox.command(&["convert", "3o!", "pipe"]).spawn().unwrap();
        assert_eq!(sandbox.read("pipe"), BLINKER);
        assert!(
            child.wait().unwrap().success()
                && fs::metadata(sandbox.path("pipe")).unwrap().file_type().is_fifo()
        );
    }

    #[test]
    fn a_write_that_fails_half_way_leaves_the_old_file() {
        let sandbox = Sandbox::new();
        sandbox.write("out.rle", BLINKER);
        let script = "ulimit -f 8 && exec \"$0\" convert soup:999x999 out.rle";
        let output = Command::new("sh")
            .args(["-c", script, PROGRAM])
            .current_dir(sandbox.path("."))
            .output()
            .unwrap();
        assert_eq!(
            (output.status.code(), sandbox.read("out.rle").as_str(), sandbox.files(".").len()),
            (Some(1), BLINKER, 1)
        );
    }

    /// The signal that ended the program, and what it said.
    fn interrupt(child: Child) -> (Option<i32>, String) {
        assert!(
            Command::new("kill")
                .args(["-INT", &child.id().to_string()])
                .status()
                .unwrap()
                .success()
        );
        let output = child.wait_with_output().unwrap();
        (
            std::os::unix::process::ExitStatusExt::signal(&output.status),
            String::from_utf8(output.stderr).unwrap(),
        )
    }

    #[test]
    fn ctrl_c_saves_the_generation_reached_unless_that_would_replace_the_input() {
        let sandbox = Sandbox::new();
        sandbox.write("in.rle", BLINKER);
        for output in ["out.rle", "in.rle"] {
            let args = [
                "run", "in.rle", "-g", "1e18", "--every", "1000", "--engine", "sparse", "-o",
                output,
            ];
            let mut child = sandbox.command(&args).spawn().unwrap();
            BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
            let (status, said) = interrupt(child);
            assert!(status == Some(2) && said.contains("interrupted at generation"), "{said}");
        }
        assert!(sandbox.read("out.rle").contains(" Gen="));
        assert_eq!(sandbox.read("in.rle"), BLINKER);
    }

    #[test]
    fn ctrl_c_in_a_stream_leaves_no_half_file() {
        let sandbox = Sandbox::new();
        let mut child = sandbox
            .write("out.rle", BLINKER)
            .command(&["convert", "-", "-o", "out.rle"])
            .spawn()
            .unwrap();
        let mut input = child.stdin.take().unwrap();
        writeln!(input, "2o$2o!").unwrap();
        while sandbox.files(".").len() < 2 {
            std::thread::yield_now();
        }
        assert_eq!(interrupt(child).0, Some(2));
        assert_eq!((sandbox.read("out.rle").as_str(), sandbox.files(".").len()), (BLINKER, 1));
    }
}

#[test]
fn the_vectors_can_be_chosen_among_those_that_the_cpu_has() {
    let sandbox = Sandbox::new();
    let run = |vectors| {
        let mut command = sandbox.command(&["run", "soup:99", "-r", "B36/S23", "-g", "99"]);
        command.env("LIFEKIT_VECTORS", vectors).output().unwrap()
    };
    let (fastest, scalar) = (run(""), run("Scalar"));
    assert!(fastest.status.success() && fastest == scalar);
    let missing = run(if cfg!(target_arch = "aarch64") { "avx2" } else { "neon" });
    let message = String::from_utf8(missing.stderr).unwrap();
    assert!(missing.status.code() == Some(1) && message.contains("this CPU has only"), "{message}");
}

#[test]
fn a_soup_of_catagolue_is_a_source() {
    let summary =
        lifekit(&["inspect", "hashsoup:d8_4:k_a:1", "-r", "HighLife", "--json"]).json().remove(0);
    assert!(summary["width"] == 32 && summary["rule"] == "B36/S23" && summary["format"] == "soup");
    assert!(lifekit(&["inspect", "hashsoup:C3:k_a1"]).failed(1).contains("one of C1, C2_1"));
    assert!(lifekit(&["inspect", "hashsoup:k_a1"]).failed(1).contains("a symmetry and an id"));
}

#[test]
fn numbered_files_sort_in_the_order_of_their_patterns() {
    let sandbox = Sandbox::new();
    sandbox.write("ash.rle", format!("x = 60, y = 2\n{0}${0}!", "2o3b".repeat(12)));
    sandbox.run(&["split", "ash.rle", "-o", "parts/"]).clean();
    let expected: Vec<String> = (1..=12).map(|number| format!("ash-{number:02}.rle")).collect();
    assert_eq!(sandbox.files("parts"), expected);
}

#[test]
fn an_extension_that_is_only_read_is_called_that() {
    let said = lifekit(&["convert", "glider", "x.mcl"]).failed(2);
    assert!(said.contains("reads .mcl files, but does not write them"), "{said}");
}
