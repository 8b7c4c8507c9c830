//! Files as people and their own programs write them.

use lifekit::{Format, Pattern, ReadOptions, Reader, Record, Rule};

use crate::support::{Sandbox, lifekit};

const GLIDER: &str = "bo$2bo$3o!";

fn records(text: &str) -> lifekit::Result<Vec<Record>> {
    Reader::new(text.as_bytes(), &ReadOptions::default())?.collect()
}

/// The runs of the one pattern in the text, and its warnings.
#[track_caller]
fn read(text: &str) -> (String, Vec<String>) {
    let all = records(text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
    let [record] = &all[..] else { panic!("{text:?} is not one pattern") };
    let rle = Pattern::new(record.pattern.cells.clone()).to_rle().unwrap();
    (rle.lines().last().unwrap().into(), record.warnings.iter().map(ToString::to_string).collect())
}

#[track_caller]
fn assert_gliders(texts: &[&str], warnings: usize) {
    for text in texts {
        let (runs, said) = read(text);
        assert_eq!((runs.as_str(), said.len()), (GLIDER, warnings), "{text:?} {said:?}");
    }
}

#[track_caller]
fn refusal(text: &str) -> String {
    records(text).err().unwrap_or_else(|| panic!("{text:?} was read")).to_string()
}

#[test]
fn a_grid_has_any_two_symbols_and_any_separator() {
    assert_gliders(
        &[
            "010\n001\n111",
            "0 1 0\n0 0 1\n1 1 1\n",
            "0;1;0\r\n0;0;1\r\n1;1;1\r\n",
            "\u{feff}0,1,0\n0,0,1\n1,1,1\n,,\n",
            "\t1\t\n\t\t1\n1\t1\t1",
            ".#.\n..#\n###",
            "_X_\n__X\nXXX",
            " #\n  #\n###",
            ". O .\n. . O\nO O O",
            ".0.\n..0\n000",
            "[[0 1 0]\n [0 0 1]\n [1 1 1]]",
            "{0,1,0},\n{0,0,1},\n{1,1,1}",
            "|0|1|0|\n|0|0|1|\n|1|1|1|",
            "0.0 1.0 0.0\n0.0 0.0 1.0\n1.0 1.0 1.0",
        ],
        0,
    );
}

#[test]
fn sizes_and_column_names_are_skipped_in_silence_and_a_title_with_a_warning() {
    let rows = "0,1,0\n0,0,1\n1,1,1";
    for heading in ["3", "3 3", "3x3", "3\n3", "a,b,c", "0,1,2", "width=3\nheight=3", "# a glider"]
    {
        assert_gliders(&[&format!("{heading}\n{rows}")], 0);
    }
    assert_gliders(
        &[
            &format!("Glider\n\n{rows}"),
            &format!("Glider,,\n,,\n{rows}"),
            "Generation 1:\n3 3\n.*.\n..*\n***",
        ],
        1,
    );
    assert_eq!(read(&format!("10 10\n{}", "0000000001\n".repeat(10))).0, "o$".repeat(9) + "o!");
}

#[test]
fn a_blank_line_is_a_dead_row_only_in_a_picture() {
    assert_gliders(&["010\n\n001\n111", "0,1,0\n0,0,1\n\n\n1,1,1", ".#.\n\n..#\n\n###\n\n"], 0);
    assert_eq!(read(".#.\n\n..#\n###").0, "bo2$2bo$3o!");
    assert_eq!(read("##\n\n##").0, "2o2$2o!");
}

#[test]
fn without_a_dead_symbol_the_rarer_one_lives_and_a_tie_is_refused() {
    assert_gliders(&["□■□□\n□□■□\n■■■□", "FTFF\nFFTF\nTTTF"], 1);
    assert!(refusal("AB\nBA").contains("as many"));
}

#[test]
fn a_row_with_a_fault_is_never_taken_for_a_heading() {
    for text in [
        "012\n001\n111",
        ".O. ! top\n..O\nOOO",
        "010\n001\n111\nEND",
        "404",
        "NaN,1,0\n0,0,1\n1,1,1",
        ",1,0\n0,0,1\n1,1,1",
        "x,y\nn/a,0\n2,1\n1,2\n2,2",
    ] {
        assert!(records(text).is_err(), "{text:?}");
    }
}

#[test]
fn a_wide_picture_of_dots_and_zeros_is_not_empty() {
    let row = format!("{}0{}\n", ".".repeat(50), ".".repeat(9));
    assert_eq!(read(&row.repeat(3)).0, "o$o$o!");
}

#[test]
fn coordinates_have_any_brackets_and_separator() {
    assert_gliders(
        &[
            "1,0\n2,1\n0,2\n1,2\n2,2",
            "X;Y\n1;0\n2;1\n0;2\n1;2\n2;2",
            "row,col\n0,1\n1,2\n2,0\n2,1\n2,2",
            "5\n1 0\n2 1\n0 2\n1 2\n2 2",
            "10 10\n5\n1 0\n2 1\n0 2\n1 2\n2 2",
            "1 0 # the top\n2 1\n\n0 2\n1 2\n2 2",
            "[(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]",
        ],
        0,
    );
    assert_gliders(&["Glider,\n,\nx,y\n1.0e+00,0\n2,1\n,\n0,2\n1,2\n2,2"], 1);
    assert!(refusal("x,y,alive\n1,0,1\n2,1,1").contains("just the two whole numbers"));
    assert!(refusal("x,y,note\n1,0,top").contains("just the two whole numbers"));
}

fn read_as(format: Format, text: &str) -> String {
    let mut options = ReadOptions::default();
    options.format = Some(format);
    let record = Reader::new(text.as_bytes(), &options).unwrap().next().unwrap().unwrap();
    record.pattern.to_rle().unwrap().lines().last().unwrap().into()
}

#[test]
fn where_two_readings_fit_the_error_names_the_flag_that_settles_it() {
    for text in
        ["0,0\n1,1", "0 0\n1 1", "[[0,0],[1,1]]", r#"{"data":["0,0","1,1"]}"#, "p = [[0,0],[1,1],]"]
    {
        assert!(refusal(text).contains("--from coordinates or --from grid"), "{text}");
        assert_eq!(
            [Format::Coordinates, Format::Grid].map(|it| read_as(it, text)),
            ["o$bo!", "2o!"]
        );
    }
    for board in ["4 4\n0 0\n1 0\n3 3", "4,9\n0,0\n1,0\n3,3", "9 4\n1 1\n2 1\n4 4"] {
        assert!(refusal(board).contains("--from coordinates or --from board"), "{board}");
        assert_eq!(read_as(Format::Board, board), "2o3$3bo!");
    }
}

#[test]
fn a_reading_that_overlooks_nothing_wins() {
    for (text, runs) in [
        ("[[1,1],[1,1]]", "2o$2o!"),
        (r#"{"cells":[[1,1],[1,1]]}"#, "2o$2o!"),
        ("0,1\n1,0\n0,1", "bo$o$bo!"),
        ("1,2\n2,1\n1,1\n2,2", "2o$2o!"),
        ("3 3\n1 1\n3 3", "o2$2bo!"),
        (",1,,\n,1,1,\n,,,", "o$2o!"),
        ("1,\n1,1", "o$2o!"),
        ("\t1\n\t\t1\n1", "bo$2bo$o!"),
        (r#"{"cells":[[0,0],[1,1]]}"#, "o$bo!"),
        (r#"{"livePoints":[[0,0],[1,1]]}"#, "o$bo!"),
        (r#"{"grid":[[0,1],[1,1]]}"#, "bo$2o!"),
        ("x,y\n0,0\n1,1", "o$bo!"),
        ("(0, 0)\n(1, 1)", "o$bo!"),
    ] {
        assert_eq!(read(text), (runs.into(), Vec::new()), "{text}");
    }
    assert_gliders(&["1 0\n2 1\n0 2\n1 2\n2 2\n1 0", "[[1,0],[2,1],[0,2],[1,2],[2,2],[1,0]]"], 1);
}

#[test]
fn a_spreadsheets_error_is_no_comment() {
    for text in
        ["0,1,0\n#N/A,0,1\n1,1,1", "#REF!;1;0\n0;0;1", "x,y\n#WERT!,3\n5,7", "5 7\n#N/A 3\n6 9"]
    {
        assert!(refusal(text).contains("spreadsheet"), "{text}");
    }
    assert!(refusal(",#N/A,\n,,1\n1,1,1").contains("line 1"));
    assert_gliders(&["#N GLIDER\n#NOTE 1, 2\n0,1,0\n0,0,1\n1,1,1"], 0);
}

#[test]
fn the_names_of_columns_say_which_is_x() {
    for names in [
        "y_pos,x_pos",
        "posY,posX",
        "Row Index;Column Index",
        "ypos\txpos",
        "# y x",
        "i,j",
        "row,other",
    ] {
        assert_gliders(&[&format!("{names}\n0,1\n1,2\n2,0\n2,1\n2,2")], 0);
    }
    assert_eq!(read(r#"[{"y_pos":0,"x_pos":5},{"y_pos":0,"x_pos":6}]"#).0, "2o!");
}

#[test]
fn a_stated_rule_is_never_ignored() {
    let (points, rows) = (r#""cells":[[5,7]]"#, "0,1,0\n0,0,1\n1,1,1");
    for text in [
        format!(r#"{{"rulestring":"B36/S23",{points}}}"#),
        format!(r#"{{"ruleName":"My favourite","rule_string":"23/36",{points}}}"#),
        format!(r#"{{"config":{{"rules":"HighLife"}},{points}}}"#),
        format!(r#"{{"rule":{{"birth":[3,6],"survival":[2,3]}},{points}}}"#),
        format!(r#"{{"B":"36","S":"23",{points}}}"#),
        format!("# rule: B36/S23\n{rows}"),
        format!("B36/S23\n{rows}"),
        format!("Rule,HighLife,\n{rows}"),
        "rule = B36/S23\n5 7\n9 8".into(),
        "# Rule B36/S23\n5 7\n9 8".into(),
        "Rule: B36/S23\n.O.\nOOO".into(),
        "RULE = 'B36/S23'\np = [(5, 7)]".into(),
    ] {
        let record = records(&text).unwrap().remove(0);
        assert_eq!((record.pattern.rule.as_str(), record.warnings), ("B36/S23", vec![]), "{text}");
    }
    assert!(refusal(&format!(r#"{{"rules":[3,6],{points}}}"#)).contains("expected a rule"));
    assert!(
        refusal(&format!(r#"{{"rules":"Life","ruleset":"Seeds",{points}}}"#))
            .contains("both be the rule")
    );
}

#[test]
fn a_list_from_a_program_opens_under_its_name() {
    for text in [
        "glider = [[0,1,0],[0,0,1],[1,1,1]]",
        "# It flies.\nglider = np.array([\n  [0, 1, 0],  # top\n  [0, 0, 1],\n  [1, 1, 1],\n], dtype=int)",
        "glider = {(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)}",
        "self.glider = [[False, True], [False, False, True], [True, True, True]]",
        "// It flies.\nexport const glider = [{x: 1, y: 0}, {x: 2, y: 1}, {x: 0, y: 2}, {x: 1, y: 2}, {x: 2, y: 2}];",
        "const glider = ['.O.', '..O', 'OOO'];",
        "static int glider[3][3] = {\n{0,1,0}, /* top */\n{0,0,1},\n{1,1,1}\n};",
        "int[][] glider = new int[][] {{0,1,0},{0,0,1},{1,1,1}};",
        "let glider: Vec<Vec<u8>> = vec![vec![0, 1, 0], vec![0, 0, 1], vec![1, 1, 1]];",
    ] {
        assert_gliders(&[text], 0);
        assert_eq!(
            text.parse::<Pattern>().unwrap().metadata.name.as_deref(),
            Some("glider"),
            "{text}"
        );
    }
    assert_gliders(
        &[
            "glider = { rle = 'bo$2bo$3o!' }",
            "glider.alive_cells = [[0,1],[1,2],[2,0],[2,1],[2,2]]",
        ],
        0,
    );
    assert!(records("glider = [[0,1,0],[0,0,alive]]").is_err());
}

#[test]
fn json_holds_points_or_a_grid() {
    assert_gliders(
        &[
            "[[1,0],[2,1],[0,2],[1,2],[2,2]]",
            r#"[{"x":1,"y":0},{"x":2,"y":1},{"x":0,"y":2},{"x":1,"y":2},{"x":2,"y":2},{"x":9,"y":9,"alive":false}]"#,
            "[[false,true,false],\n[false,false,true],\n[true,true,true]]",
            "[[null,1,null],[null,null,1],[1,1,1]]",
            r#"{"size":[3,3],"tags":["small","ship"],"grid":[[0,1,0],[0,0,1],[1,1,1]]}"#,
            r#"{"picture":[".O.","..O","OOO"]}"#,
            r####"[".#.","..#","###"]"####,
            r#"["1,0","2,1","0,2","1,2","2,2"]"#,
            r#"{"name":"x","seed":["1 0","2 1","0 2","1 2","2 2"]}"#,
            r#"".O.\n..O\nOOO""#,
            r#"{"description":"--\n--","pattern":"010\n001\n111\n"}"#,
            r#"{"rle":"bo$2bo$3o!"}"#,
        ],
        0,
    );
    assert!(refusal(r#"{"a":[[1,0]],"b":[[2,2]]}"#).contains("could both be the cells"));
    assert!(refusal("[[0,2,0],[0,0,1]]").contains("no state of B3/S23"));
}

#[test]
fn json_is_written_a_line_for_each_pattern_and_comes_back() {
    let stream = "#N a \"b\"\n#CXRLE Pos=-1,5\nx=2,y=1\n2o!\nx=2,y=1,rule=/2/3\nAB!";
    let written = Sandbox::new().feed(&["convert", "-", "--to", "json"], stream).clean();
    assert_eq!(
        written.lines().next(),
        Some(r#"{"name":"a \"b\"","rule":"B3/S23","cells":[[-1,5],[0,5]]}"#)
    );
    let essence = |text: &str| {
        let patterns = records(text).unwrap().into_iter().map(|record| record.pattern);
        Vec::from_iter(patterns.map(|pattern| (pattern.metadata.name, pattern.rule, pattern.cells)))
    };
    assert_eq!(essence(&written), essence(stream));
}

#[test]
fn dblife_and_xlife_give_their_cells() {
    assert_gliders(&["! a glider\n1k1h@!\n.O\n2.O\n3O", ".O\n2.O\n3O"], 0);
    let blocks = "#B glider\n#P\n.*.\n..*\n***\n#E\n#I :glider 0 0 0 1 0\n";
    assert_gliders(&[blocks], 0);
    // The second one enters after four generations, when the first has moved.
    assert_eq!(read(&format!("{blocks}#I :glider 10 0 0 1 4")).0, "10bo$bo9bo$2bo6b3o$3o!");
    assert!(refusal("#B a\n#I :a 0 0 0 1 0\n#E\n#I :a 0 0 0 1 0").contains("itself"));
    assert!(records("#I ../secret 0 0 0 1 0").is_err());
}

#[test]
fn an_xlife_file_includes_its_neighbour() {
    let sandbox = Sandbox::new();
    sandbox.write("d/bar.l", "#P\n***\n").write("d/two.l", "#I bar 0 0 0 1 0\n#I bar 0 5 0 1 0\n");
    assert!(sandbox.run(&["convert", "d/two.l"]).clean().ends_with("3o5$3o!\n"));
}

#[test]
fn joined_files_keep_their_own_names() {
    let all = records("#N a\nx = 3, y = 1\n3o!#N b\nx = 2, y = 2\n2o$2o!").unwrap();
    let names: Vec<_> = all.iter().map(|record| record.pattern.metadata.name.as_deref()).collect();
    assert_eq!(names, [Some("a"), Some("b")]);
}

#[test]
fn what_follows_the_last_pattern_is_its_comment() {
    for text in ["Bob won 20$ on it!", "[[ ZOOM 4\nLOOP 30 ]]", "[[\n2o$2o!\n]]"] {
        assert_eq!(read(&format!("x = 3, y = 3\n{GLIDER}\n{text}")).0, GLIDER, "{text}");
    }
}

#[test]
fn odd_line_ends_cells_and_tags_lose_nothing() {
    assert_gliders(&[".O.\n\r..O\n\rOOO\n\r", "x = 3, y = 3\nbz$2bz$3z!"], 0);
    let pattern: Pattern = "#CSYNTH one\n#NOTE two\nx = 1, y = 1\no!".parse().unwrap();
    assert_eq!(pattern.metadata.name, None);
    assert_eq!(pattern.metadata.comments, ["CSYNTH one", "NOTE two"]);
}

#[test]
fn a_rule_name_is_read_whole() {
    let pattern: Pattern = "x = 3, y = 1, rule = Replicator 2\n3o!".parse().unwrap();
    assert_eq!((pattern.cells.population(), pattern.rule), (3, Rule::new("B1357/S02468")));
    assert_eq!(Rule::new("Conway--"), Rule::new("B3/S2-ei3"));
    assert_eq!(Rule::new("B2-a2-c/S"), Rule::new("B2-ac/S"));
}

#[test]
fn a_pasted_library_does_no_harm() {
    let pattern: Pattern =
        "```toml\n[glider]\nperiod\u{a0}= \"4\"\nrle = \"bo$2bo$3o!\"\n```\n".parse().unwrap();
    assert_eq!((pattern.cells.population(), pattern.metadata.claims.period), (5, Some(4)));
}

#[test]
fn a_census_gives_its_objects_and_one_warning_for_the_rest() {
    let census = "\"apgcode\",\"occurrences\"\n\"xs4_33\",\"9\"\n\"yl144_1_16_afb5f3db909e60548f086e22ee3353ac\",\"2\"\n\"zz_REPLICATOR\",\"1\"\n\"xp2_7\",\"1\"\n\"ov_s56\",\"1\"\n";
    let outcome = Sandbox::new().feed(&["inspect", "-", "--json"], census);
    assert_eq!((outcome.status, outcome.stdout.lines().count()), (Some(0), 2));
    assert_eq!(outcome.stderr.matches("warning").count(), 1, "{}", outcome.stderr);
}

#[test]
fn formats_that_are_only_read_are_not_offered_for_writing() {
    assert!(Format::ALL.contains(&Format::Grid) && !Format::Grid.is_writable());
    assert!(lifekit(&["convert", "glider", "--to", "grid"]).failed(2).contains("json"));
}

#[test]
fn a_file_that_golly_cannot_open_gets_a_warning() {
    let far = Sandbox::new().feed(&["convert", "-"], "#CXRLE Pos=3000000000,0\nx=1,y=1\no!");
    let inverted = lifekit(&["convert", "glider", "-r", "B0/S2", "--to", "mc"]);
    for outcome in [far, inverted] {
        assert!(
            outcome.status == Some(0) && outcome.stderr.contains("Golly"),
            "{}",
            outcome.stderr
        );
    }
}

#[test]
fn every_format_that_holds_notes_or_a_rule_gives_them_back() {
    let source = "#N x\n#O Ann\n#C Rule: none\n#C precious\n#CXRLE Pos=-3,2 Gen=1\nx = 3, y = 1, rule = B036/S23:P9,9\n3o!";
    let essence = |text: &str| {
        let Pattern { cells, rule, generation, metadata, .. } = text.parse().unwrap();
        (cells, rule, generation, metadata.name, metadata.author, metadata.comments)
    };
    for format in ["json", "cells"] {
        let written = Sandbox::new().feed(&["convert", "-", "--to", format], source).clean();
        assert_eq!(essence(&written), essence(source), "{written}");
    }
    for (rule, format) in [("HighLife", "life106"), ("HighLife", "cells"), ("My Own Rule", "cells")]
    {
        let written = lifekit(&["convert", "glider", "-r", rule, "--to", format]).clean();
        assert_eq!(written.parse::<Pattern>().unwrap().rule, Rule::new(rule), "{written}");
    }
}
