//! Ordinary commands in which data could be lost, and is not.

use std::io::Write;

use crate::support::{Sandbox, lifekit};

const MIXED: &str = "#N ship\nx = 3, y = 3\nbo$2bo$3o!\n#N bar\nx = 3, y = 1\n3o!\n";

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

fn names(sandbox: &Sandbox, file: &str) -> Vec<String> {
    let records = sandbox.run(&["inspect", file, "--json"]).json();
    records.iter().map(|record| record["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn appends_at_the_same_time_all_arrive() {
    let sandbox = Sandbox::new();
    let append = || sandbox.command(&words("convert - -o all.toml --append")).spawn().unwrap();
    let mut children: Vec<_> = (0..8).map(|_| append()).collect();
    // One that still waits for its input must not hold up the others.
    let mut slow = children.remove(0);
    for (length, child) in (1..).zip(&mut children) {
        write!(child.stdin.take().unwrap(), "#N line\nx = {length}, y = 1\n{length}o!").unwrap();
    }
    assert!(children.iter_mut().all(|child| child.wait().unwrap().success()));
    write!(slow.stdin.take().unwrap(), "#N line\nx = 9, y = 1\n9o!").unwrap();
    assert!(slow.wait().unwrap().success());
    assert_eq!(names(&sandbox, "all.toml").len(), 8);
}

#[test]
fn a_source_is_not_overwritten_with_part_of_itself() {
    for command in [
        "convert s.rle s.rle --kind spaceship",
        "convert s.rle -o s.rle --to html",
        "run s.rle -g -1 -o s.rle -r B2/S",
        "convert . glider -o s.rle",
    ] {
        let sandbox = Sandbox::new();
        let outcome = sandbox.write("s.rle", MIXED).run(&words(command));
        assert!(outcome.status != Some(0), "{command}");
        assert_eq!(sandbox.read("s.rle"), MIXED, "{command}");
    }
}

#[test]
fn a_file_that_is_read_by_any_route_is_not_overwritten() {
    let rule = crate::rule_files::turning_into(1);
    let files = [
        ("pats/mine.rle", "#N mine\nx = 3, y = 1\n3o!\n"),
        ("lib.toml", "[yours]\nrle = \"2o$2o!\"\n"),
        ("needle.rle", "x = 3, y = 3\nbo$2bo$3o!\n"),
        ("Mine.rule", rule.as_str()),
        ("part.life", "#P\n***\n"),
        ("whole.life", "#I part.life 0 0\n#I part.life 9 9\n"),
    ];
    for command in [
        "convert mine block --kind still_life -o pats/mine.rle",
        "convert mine block --kind still_life -o pats/../pats/mine.rle",
        "run mine -g 1 --to png -o pats/mine.rle",
        "convert yours glider --kind spaceship --library lib.toml --to rle -o lib.toml",
        "find needle.rle gosper --replace block -o needle.rle",
        "find block gosper --replace needle.rle -o needle.rle",
        "convert 3o! --rule Mine --to rle -o Mine.rule",
        "convert whole.life -o part.life",
        "convert needle.rle --to svg -o needle.rle",
    ] {
        let sandbox = Sandbox::new();
        for (name, text) in files {
            sandbox.write(name, text);
        }
        let mut command_line = sandbox.command(&words(command));
        let said = command_line.env("LIFEKIT_PATH", "pats").output().unwrap().stderr;
        let said = String::from_utf8(said).unwrap();
        assert!(said.contains("--force"), "{command}: {said}");
        assert!(files.iter().all(|(name, text)| sandbox.read(name) == *text), "{command}");
    }
}

#[test]
fn an_append_locks_no_file_of_the_users_and_leaves_none_behind() {
    let sandbox = Sandbox::new();
    sandbox.run(&words("convert glider all.toml")).clean();
    // Where locks are mandatory, as on Windows, a lock of any kind would keep it from being read.
    #[cfg(unix)]
    let _held = std::fs::File::open(sandbox.path("all.toml")).inspect(|it| it.lock().unwrap());
    sandbox.run(&words("convert block all.toml --append")).clean();
    assert_eq!(names(&sandbox, "all.toml"), ["Glider", "Block"]);
    assert_eq!(sandbox.files("."), ["all.toml"]);
}

#[test]
fn a_source_is_overwritten_with_all_of_itself_or_by_force() {
    let sandbox = Sandbox::new();
    sandbox.write("s.rle", MIXED).run(&words("convert s.rle -o s.rle --rotate 90")).clean();
    assert_eq!(names(&sandbox, "s.rle"), ["ship", "bar"]);
    sandbox.run(&words("convert s.rle -o s.rle --kind spaceship --force")).clean();
    assert_eq!(names(&sandbox, "s.rle"), ["ship"]);
}

#[test]
fn a_predecessor_does_not_displace_the_object() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "in.rle",
        "#N early\nx=2,y=2\n2o$o!\n#N block\nx=2,y=2\n2o$2o!\n#N late\nx=2,y=2\n2o$bo!",
    );
    sandbox.run(&words("convert in.rle out.toml --unique")).clean();
    assert_eq!(names(&sandbox, "out.toml"), ["early", "block"]);
    sandbox.write("more.rle", "#N again\nx=3,y=2\nb2o$b2o!\n#N bar\nx=3,y=1\n3o!");
    assert_eq!(sandbox.run(&words("convert more.rle out.toml --append --unique")).status, Some(0));
    assert_eq!(names(&sandbox, "out.toml"), ["early", "block", "bar"]);
}

#[test]
fn an_embedded_rule_stays_a_rule() {
    let section = "@RULE Mine\n@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:none\n";
    let sandbox = Sandbox::new();
    sandbox.write("in.rle", format!("x = 1, y = 1, rule = Mine\no!\n{section}"));
    sandbox.run(&words("convert in.rle mid.toml")).clean();
    assert!(sandbox.run(&words("convert mid.toml")).clean().ends_with(section));
}

#[test]
fn a_folder_search_says_what_it_passed_over() {
    let sandbox = Sandbox::new();
    sandbox.write("d/a.rle", "x=3,y=1\n3o!").write("d/board.csv", "0,1,0\n0,0,1\n1,1,1");
    sandbox
        .write("d/notes.txt", "Dear diary")
        .write("d/draw.py", "print()")
        .write("d/.hidden", "?");
    let outcome = sandbox.run(&words("inspect d --json"));
    assert_eq!((outcome.status, outcome.stdout.lines().count()), (Some(0), 2));
    assert!(
        outcome.stderr.lines().count() == 1 && outcome.stderr.contains("notes.txt"),
        "{}",
        outcome.stderr
    );
}

#[test]
fn a_total_under_generations_tells_objects_apart_and_names_what_it_left_out() {
    let ships = "x=2,y=2,rule=/2/3\nAB$AB!\nx=2,y=2,rule=/2/3\n2A$2B!\n#N fuzz\nx=2,y=1,rule=/2/3\n2A!\nx=3,y=4,rule=/2/3\n.AB$AB$AB$.AB!";
    let outcome = Sandbox::new().feed(&words("inspect - --total --max-generations 50"), ships);
    let counts = outcome.stdout.lines().skip(3).filter_map(|line| line.split_whitespace().next());
    assert_eq!(Vec::from_iter(counts), ["2", "1"]);
    assert!(outcome.stderr.contains("fuzz"), "{}", outcome.stderr);
}

#[test]
fn an_output_that_cannot_be_written_is_reported_before_the_run() {
    let command = "run blinker -g 1e18 --engine sparse -o no/such/folder.rle";
    assert!(lifekit(&words(command)).failed(1).contains("no/such"));
}

#[test]
fn a_long_run_on_a_torus_skips_whole_laps() {
    let run = |generations: &str| {
        let rle = lifekit(&["run", "glider", "-r", "B3/S23:T100,101", "-g", generations]).clean();
        rle.parse::<lifekit::Pattern>().unwrap().cells
    };
    assert_eq!(run("1e18"), run(&(10_u64.pow(18) % 40_400).to_string()));
}

#[test]
fn the_memory_limit_holds_for_reading_too() {
    let sandbox = Sandbox::new();
    sandbox.write("tall.rle", format!("x=1,y=1\n{}!", "o$".repeat(3_000_000)));
    let said = sandbox.run(&words("run tall.rle -g 1 --max-memory 10M -o out.rle")).failed(1);
    assert!(said.contains("--max-memory"), "{said}");
    assert_eq!(sandbox.files("."), ["tall.rle"]);
}

#[cfg(unix)]
mod unix {
    use std::os::unix::process::ExitStatusExt;
    use std::process::Command;

    use super::*;

    #[test]
    fn writing_to_dev_stdout_adds_to_a_redirected_file() {
        let sandbox = Sandbox::new();
        sandbox.write("log", "before\n");
        let log = std::fs::File::options().append(true).open(sandbox.path("log")).unwrap();
        let mut command = sandbox.command(&words("convert blinker --to rle -o /dev/stdout"));
        assert!(command.stdout(log).status().unwrap().success());
        assert!(sandbox.read("log").starts_with("before\n#"), "{}", sandbox.read("log"));
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_plot_is_saved_although_standard_output_fails() {
        let sandbox = Sandbox::new();
        let mut command = sandbox.command(&words("run gosper -g 30 --plot p.svg"));
        let status =
            command.stdout(std::fs::File::create("/dev/full").unwrap()).output().unwrap().status;
        assert!(!status.success() && sandbox.read("p.svg").contains("</svg>"));
    }

    #[test]
    fn a_write_that_fails_leaves_the_old_file() {
        let sandbox = Sandbox::new();
        sandbox.write("old.rle", MIXED);
        let script = r#"ulimit -f 1; exec "$0" convert soup:200x200 -o old.rle"#;
        let mut shell = Command::new("sh");
        shell.args(["-c", script, crate::support::PROGRAM]).current_dir(sandbox.path("."));
        let output = shell.output().unwrap();
        assert!(output.status.code() == Some(1) && output.stderr.starts_with(b"error: "));
        assert_eq!((sandbox.read("old.rle"), sandbox.files(".").len()), (MIXED.into(), 1));
    }

    #[test]
    fn a_hang_up_leaves_no_temporary_file() {
        let sandbox = Sandbox::new();
        let mut child = sandbox.command(&words("convert - -o out.rle")).spawn().unwrap();
        let mut input = child.stdin.take().unwrap();
        writeln!(input, "2o$2o!").unwrap();
        while sandbox.files(".").is_empty() {
            std::thread::yield_now();
        }
        // Under `nohup` the hang-up is ignored, and the second signal ends the program.
        for signal in ["-HUP", "-TERM"] {
            Command::new("kill").args([signal, &child.id().to_string()]).status().unwrap();
        }
        assert!(child.wait().unwrap().signal().is_some() && sandbox.files(".").is_empty());
    }

    #[test]
    fn a_dangling_link_gets_a_plain_message() {
        let sandbox = Sandbox::new();
        sandbox.write("d/a.rle", "x=3,y=1\n3o!");
        std::os::unix::fs::symlink("gone.rle", sandbox.path("d/b.rle")).unwrap();
        let outcome = sandbox.run(&words("inspect d --json"));
        assert!(outcome.stdout.contains("a.rle"));
        assert_eq!(
            outcome.stderr,
            "error: d/b.rle: it is a link to gone.rle, which is not there\n"
        );
    }
}
