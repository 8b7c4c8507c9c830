//! Rule tables and trees: where they are found, how their faults are told, and their colours.

use lifekit::{Pattern, Rule, Universe};

use crate::support::{Sandbox, fixture};

const SETTINGS: &str = "n_states:9\nneighborhood:oneDimensional\nsymmetries:none\n";
const LONE_CELL: &str = "x = 1, y = 1, rule = Mine\nA!\n";

/// A rule file under which a lone cell in state 1 goes into this state.
pub fn turning_into(state: u8) -> String {
    format!("@RULE Mine\n@TABLE\n{SETTINGS}1,0,0,{state}\n")
}

fn embedded(file: &str) -> Pattern {
    format!("{LONE_CELL}{file}").parse().unwrap()
}

fn next_state(pattern: &Pattern) -> u8 {
    let mut universe = Universe::new(pattern).unwrap();
    universe.advance(1).unwrap();
    universe.cells().unwrap().max_state()
}

#[test]
fn the_nearest_place_that_has_the_rule_wins() {
    let sandbox = Sandbox::new();
    sandbox.write("in/own.rle", format!("{LONE_CELL}{}", turning_into(2)));
    sandbox.write("in/beside.rle", LONE_CELL).write("in/Mine.rule", turning_into(3));
    sandbox.write("alone.rle", LONE_CELL).write("flag/Mine.rule", turning_into(4));
    sandbox.write("list/Mine.rule", turning_into(5));
    let state = |args: &[&str]| {
        let mut command = sandbox.command(&[&["run", "-g", "1"], args].concat());
        let written = command.env("LIFEKIT_RULES", "list").output().unwrap().stdout;
        String::from_utf8(written).unwrap().parse::<Pattern>().unwrap().cells.max_state()
    };
    let with_flag = ["in/own.rle", "in/beside.rle", "alone.rle"];
    assert_eq!(with_flag.map(|file| state(&[file, "--rules", "flag"])), [2, 3, 4]);
    assert_eq!(state(&["alone.rle"]), 5);
}

#[test]
fn a_missing_rule_lists_where_it_was_looked_for_and_a_name_is_never_a_path() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.rle", LONE_CELL).write("empty/.keep", "");
    sandbox.write("deep/Mine.rule", turning_into(2));
    let message = sandbox.run(&["run", "in/a.rle", "-g", "1", "--rules", "empty"]).failed(1);
    assert!(message.contains("no Mine.rule in in, empty, the built-in rules"), "{message}");
    for path in ["deep/Mine", "../deep/Mine"] {
        sandbox.run(&["run", "in/a.rle", "-g", "1", "-r", path, "--rules", "."]).failed(1);
    }
}

#[test]
fn an_embedded_rule_still_runs_after_conversion() {
    let sandbox = Sandbox::new();
    sandbox.write("a.rle", format!("{LONE_CELL}{}", turning_into(7)));
    sandbox.run(&["convert", "a.rle", "b.toml"]).clean();
    sandbox.run(&["convert", "b.toml", "c.rle"]).clean();
    assert_eq!(next_state(&sandbox.read("c.rle").parse().unwrap()), 7);
    let warning = sandbox.run(&["convert", "a.rle", "d.mc"]).stderr;
    assert!(warning.contains("cannot hold the embedded @RULE"), "{warning}");
}

#[test]
fn a_table_as_people_type_it_is_the_same_rule() {
    let tidy = embedded(&turning_into(2)).rule;
    for file in [
        turning_into(2).replace('\n', "\r\n"),
        turning_into(2).replace(',', " ,\t").replace(':', " : "),
        turning_into(2).replace("1,0,0,2", "\n  1002 # packed\n"),
        turning_into(2).replace("@TABLE\nn_states", "Some words.\n@table\nN_States"),
        turning_into(2).replace("neighborhood:oneDimensional", "neighbourhood=onedimensional"),
    ] {
        assert_eq!(embedded(&file).rule, tidy, "{file}");
    }
    assert_ne!(embedded(&turning_into(3)).rule, tidy);
}

#[test]
fn variables_are_never_multiplied_out() {
    let all: Vec<String> = (0..200).map(|state| state.to_string()).collect();
    let mut file = "@RULE Mine\n@TABLE\nn_states:200\nneighborhood:Moore\n".to_owned();
    file += "symmetries:permute\n";
    file.extend(('a'..='h').map(|name| format!("var {name}={{{}}}\n", all.join(","))));
    assert_eq!(next_state(&embedded(&format!("{file}1,a,b,c,d,e,f,g,h,199\n"))), 199);
    // Four bound variables alone have 1.6 billion combinations.
    assert_eq!(next_state(&embedded(&format!("{file}1,a,a,b,b,c,c,d,d,198\n"))), 198);
}

#[test]
fn a_faulty_rule_file_is_refused_with_its_line() {
    let table = |lines: &str| format!("@TABLE\n{SETTINGS}{lines}");
    let tree = |lines: &str| format!("@TREE\nnum_states=2\nnum_neighbors=4\n{lines}");
    let faults = [
        table("1,0,0,9"),
        table("1,0,2"),
        table("1,a,0,2"),
        table("var a={}"),
        table("var a={1,2}\n1,0,0,a"),
        table("0,0,0,1"),
        table("n_states:257"),
        table("neighborhood:triangular"),
        table("symmetries:rotate4"),
        table(&"1002\n".repeat(262_145)),
        "@TABLE\n1,0,0,2".into(),
        "@COLORS\n1 0 0 0".into(),
        tree("num_nodes=2\n1 0 0"),
        tree("num_nodes=1\n1 0 2"),
        tree("num_nodes=2\n1 0 0\n2 0 1"),
        tree("num_nodes=1\n1 0"),
        tree("num_nodes=1\n1 0 0"),
        tree("num_nodes=5\n1 1 1\n2 0 0\n3 1 1\n4 2 2\n5 3 3"),
    ];
    let refusal = |file| embedded(&format!("@RULE Mine\n{file}")).rule.check_runnable();
    insta::assert_snapshot!(faults.map(|file| refusal(file).unwrap_err().to_string()).join("\n"));
}

#[test]
fn colours_and_names_reach_a_picture_as_text() {
    let rule = Rule::new("Eddy").look_up(&[fixture("rules").into()]);
    let palette = lifekit::Palette::new(&rule, Default::default(), Default::default());
    assert_eq!(palette.colour(lifekit::Shade::of(1)), [200, 40, 10]);
    let args = ["convert", "AB!", "-r", "Eddy", "--rules", &fixture("rules"), "--to", "svg"];
    let svg = Sandbox::new().run(&args).clean();
    assert!(svg.contains("#c8280a") && svg.contains("spark &amp; &lt;ember&gt;"), "{svg}");
}
