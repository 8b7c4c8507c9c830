//! `lifekit search`, and its census files.

use serde_json::{Value, json};

use crate::support::{Sandbox, lifekit};

fn search(sandbox: &Sandbox, flags: &str) -> crate::support::Outcome {
    sandbox.run(&["search"].into_iter().chain(flags.split(' ')).collect::<Vec<_>>())
}

/// The census of a search that saves nothing.
fn census(flags: &str) -> Value {
    search(&Sandbox::new(), &format!("{flags} --json")).json().remove(0)
}

fn stored(sandbox: &Sandbox, name: &str) -> Value {
    serde_json::from_str(&sandbox.read(name)).unwrap()
}

#[test]
fn the_census_is_the_sum_of_what_inspect_finds() {
    let ids: Vec<_> = (5..25).map(|number| format!("hashsoup:D2_x:t{number}")).collect();
    let mut sum = std::collections::BTreeMap::<String, u64>::new();
    let mut args = vec!["inspect", "--period", "--json"];
    args.extend(ids.iter().map(String::as_str));
    let soups = lifekit(&args).json();
    for (code, count) in soups.iter().filter_map(|soup| soup["census"].as_object()).flatten() {
        *sum.entry(code.clone()).or_default() += count.as_u64().unwrap();
    }
    let census = census("--symmetry D2_x --root t --start 5 --count 20");
    assert_eq!(census["census"], json!(sum));
    let longest = soups.iter().map(|soup| soup["settles_at"].as_u64()).max().unwrap();
    assert_eq!(census["longest"][0]["settles_at"].as_u64(), longest);
}

#[test]
fn the_table_ends_with_the_rarest_and_how_to_see_it() {
    insta::assert_snapshot!(search(&Sandbox::new(), "--root t --count 40").clean());
}

#[test]
fn threads_stops_and_merges_make_no_difference() {
    let (sandbox, whole) = (Sandbox::new(), census("--root t --count 300 --threads 1"));
    assert_eq!(census("--root t --count 300 --threads 3"), whole);

    search(&sandbox, "--root t --count 100 -o resumed.json").clean();
    search(&sandbox, "--count 200 -o resumed.json").clean();
    assert_eq!(stored(&sandbox, "resumed.json"), whole);

    search(&sandbox, "--root t --count 7 -o a.json").clean();
    for count in [50, 293, 293] {
        search(&sandbox, &format!("--root t --start 7 --count {count} -o b.json")).clean();
    }
    for _ in 0..2 {
        search(&sandbox, "--merge b.json a.json -o merged.json").clean();
        assert_eq!(stored(&sandbox, "merged.json"), whole);
    }
    assert_eq!(sandbox.files("."), ["a.json", "b.json", "merged.json", "resumed.json"]);
}

#[test]
fn what_would_spoil_a_census_is_refused() {
    let sandbox = Sandbox::new();
    search(&sandbox, "--root t --start 5 --count 9 -o life.json").clean();
    search(&sandbox, "--root t --count 9 -o early.json").clean();
    search(&sandbox, "--root u --count 1 --rule HighLife -o high.json").clean();
    let before = sandbox.read("life.json");
    sandbox.write("later.json", before.replace("\"version\":1", "\"version\":2"));
    sandbox.write("cut.json", &before[..100]).write("glider.json", "[[1,0],[2,1]]");
    let mut messages = [
        "--merge life.json early.json",
        "--merge high.json -o life.json",
        "--merge later.json",
        "--count 1 -o cut.json",
        "--count 1 -o glider.json",
        "--count 1 --symmetry D8_1 -o life.json",
        "--count 9 --root t --start 0 -o life.json",
        "--count 1 --rule WireWorld",
        "--count 1 --rule B3/S23:T20,20",
    ]
    .map(|flags| search(&sandbox, flags).failed(1))
    .concat();
    messages += &sandbox.run(&["convert", "glider", "later.json"]).failed(1);
    messages += &sandbox.run(&["convert", "life.json", "-o", "life.json"]).failed(1);
    insta::assert_snapshot!(messages);
    assert_eq!(sandbox.read("life.json"), before);
    assert_eq!(sandbox.read("cut.json"), before[..100]);
}

#[test]
fn a_symmetry_that_the_rule_lacks_gets_a_warning() {
    let outcome = search(&Sandbox::new(), "--rule B2/S34H --symmetry C4_1 --root t --count 1");
    assert_eq!(outcome.status, Some(0));
    assert!(outcome.stderr.contains("does not have the symmetry C4_1"), "{}", outcome.stderr);
}

#[test]
fn a_census_is_a_source_of_its_objects() {
    let sandbox = Sandbox::new();
    search(&sandbox, "--rule 23/3/3 --root t --count 30 -o census.json").clean();
    sandbox.run(&["convert", "census.json", "-o", "finds.toml"]).clean();
    let objects = sandbox.run(&["inspect", "finds.toml", "--period", "--json"]).json();
    let mut codes: Vec<_> = objects.iter().map(|it| it["apgcode"].as_str().unwrap()).collect();
    codes.sort_unstable();
    let census = stored(&sandbox, "census.json");
    let mut counted: Vec<_> = census["census"].as_object().unwrap().keys().collect();
    counted.sort_unstable();
    assert!(codes.len() > 1 && codes == counted, "{codes:?} {counted:?}");
}

#[test]
fn the_objects_of_a_census_have_their_names() {
    let census = crate::support::fixture("0.2.0/census.json");
    for name in ["beehive", "xs6_696"] {
        let written = lifekit(&["convert", &census, "-p", name]).stdout;
        assert!(written.starts_with("#N Beehive\n#C A soup search counted"), "{written}");
    }
}

#[test]
fn two_searches_on_one_file_keep_all_their_soups() {
    let sandbox = Sandbox::new();
    let start = |root| {
        let args = ["search", "--root", root, "--count", "400", "-o", "both.json"];
        sandbox.command(&args).spawn().unwrap()
    };
    for child in [start("a"), start("b")] {
        assert!(child.wait_with_output().unwrap().status.success());
    }
    search(&sandbox, "--root a --count 400 -o apart.json").clean();
    search(&sandbox, "--root b --count 400 -o apart.json").clean();
    assert_eq!(stored(&sandbox, "both.json"), stored(&sandbox, "apart.json"));
    assert_eq!(stored(&sandbox, "both.json")["soups"], 800);
}

#[cfg(unix)]
#[test]
fn a_terminal_shows_finds_and_control_c_leaves_a_true_census() {
    let script = r#"trap : INT; "$LIFEKIT" search --root demo -o census.json; echo "status $?""#;
    let mut terminal = crate::pty::Terminal::run(script);
    terminal.shows("found: Pulsar").shows("lifekit view hashsoup:C1:demo979");
    terminal
        .shows("a second; Ctrl-C stops")
        .press("\x03")
        .shows("Among the rarest")
        .shows("status 130");
    let saved = stored(&terminal.sandbox, "census.json");
    assert_eq!(saved, census(&format!("--root demo --count {}", saved["soups"])));
}

#[test]
fn a_search_does_not_go_on_under_a_rule_file_that_has_changed() {
    let table = |births: &str| {
        format!(
            "@RULE Mine\n@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:permute\n{births}\
             1,1,1,0,0,0,0,0,0,1\n1,1,1,1,0,0,0,0,0,1\nvar a={{0,1}}\nvar b=a\nvar c=a\nvar d=a\n\
             var e=a\nvar f=a\nvar g=a\nvar h=a\n1,a,b,c,d,e,f,g,h,0\n"
        )
    };
    let life = "0,1,1,1,0,0,0,0,0,1\n";
    let sandbox = Sandbox::new();
    let flags = "--rule Mine --root t --count 3 -o c.json";
    search(sandbox.write("Mine.rule", table(life)), flags).clean();
    search(sandbox.write("Mine.rule", table(&format!("# Life\n{life}"))), flags).clean();
    let before = sandbox.read("c.json");
    assert_eq!(stored(&sandbox, "c.json")["soups"], 6);
    sandbox.write("Mine.rule", table(&format!("{life}0,1,1,1,1,1,1,0,0,1\n")));
    for flags in [flags, "--count 3 -o c.json"] {
        assert!(search(&sandbox, flags).failed(1).contains("Mine"), "{flags}");
    }
    assert_eq!(sandbox.read("c.json"), before);
}

#[test]
fn a_census_of_any_name_is_overwritten_only_by_force() {
    let sandbox = Sandbox::new();
    search(&sandbox, "--root t --count 3 -o week").clean();
    let census = sandbox.read("week");
    for command in ["convert glider --to rle -o week", "run glider -g 1 --to rle -o week"] {
        let said = sandbox.run(&Vec::from_iter(command.split(' '))).failed(1);
        assert!(said.contains("census") && sandbox.read("week") == census, "{said}");
    }
    sandbox.run(&["convert", "glider", "--to", "rle", "-o", "week", "--force"]).clean();
    assert!(sandbox.read("week").ends_with("!\n"));
}

/// Starts a search without end from a shell that has run `prelude`, and sends it these signals.
#[cfg(target_os = "linux")]
fn signalled(prelude: &str, signals: &str) -> (Option<i32>, Value) {
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Command, Stdio};

    let sandbox = Sandbox::new();
    let script = format!(r#"{prelude} exec "$0" search --root t -o c.json"#);
    let mut command = Command::new("sh");
    command.args(["-c", &script, crate::support::PROGRAM]).current_dir(sandbox.path("."));
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let id = child.id();
    while std::fs::read_dir(format!("/proc/{id}/task")).unwrap().count() < 2 {
        std::thread::yield_now();
    }
    let kills = format!("for it in {signals}; do kill -$it {id}; sleep 0.001; done");
    Command::new("sh").args(["-c", &kills]).status().unwrap();
    let status = child.wait().unwrap();
    (status.code().or(status.signal().map(|it| 128 + it)), stored(&sandbox, "c.json"))
}

#[cfg(target_os = "linux")]
#[test]
fn a_search_saves_however_often_it_is_asked_to_end() {
    let (status, saved) = signalled("", "TERM TERM TERM");
    assert_eq!((status, &saved["version"]), (Some(143), &json!(1)));
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_that_the_parent_ignores_stays_ignored() {
    assert_eq!(signalled("trap '' INT;", "INT INT TERM").0, Some(143));
}

#[test]
fn soups_that_are_given_up_are_counted_and_kept() {
    let sandbox = Sandbox::new();
    let table = search(&sandbox, "--rule Seeds --root t --count 2 -o c.json").clean();
    assert!(
        table.contains("Given up unsettled, 2 soups, the first: lifekit view hashsoup:C1:t0"),
        "{table}"
    );
    // A file of 0.2.0 has neither key, and they are worked out from its codes.
    let mut old = stored(&sandbox, "c.json");
    old.as_object_mut().unwrap().retain(|key, _| !key.starts_with("unsettled"));
    sandbox.write("old.json", old.to_string());
    for name in ["c.json", "old.json"] {
        search(&sandbox, &format!("--count 1 -o {name}")).clean();
        let census = stored(&sandbox, name);
        assert_eq!(
            (&census["unsettled"], &census["unsettled_soups"]),
            (&json!(3), &json!(["t0", "t1", "t2"]))
        );
    }
    assert_eq!(census("--root t --count 5")["unsettled"], 0);
}
