//! The community's lists, and JSON with its patterns further down.

use lifekit::{Claims, Format, Pattern, ReadOptions, Reader, Record};

use crate::support::{Sandbox, lifekit};

fn read(text: &str, format: Format) -> Vec<Record> {
    let reader = Reader::new(text.as_bytes(), &ReadOptions::default()).unwrap();
    assert_eq!(reader.format(), format, "{text}");
    reader.collect::<lifekit::Result<_>>().unwrap_or_else(|error| panic!("{text}: {error}"))
}

/// Each pattern as its name, its rule and its population.
fn outline(text: &str, format: Format) -> Vec<String> {
    let line = |Record { pattern: Pattern { metadata, rule, cells, .. }, .. }| {
        format!("{} {rule} {}", metadata.name.unwrap_or("-".into()), cells.population())
    };
    read(text, format).into_iter().map(line).collect()
}

fn errors_of(list: &str) -> Vec<String> {
    let outcome = Sandbox::new().feed(&["inspect", "-", "--verify", "--json"], list);
    assert_eq!(outcome.status, Some(1));
    outcome
        .stderr
        .lines()
        .filter_map(|line| Some(line.strip_prefix("error: <stdin>")?.to_owned()))
        .collect()
}

const LEXICON: &str = "\
A SMALL LEXICON
  The format: see x = y below.

-------------

:bar: (p2)  Three cells
   in a {row}.
\t***
   Two of them side by side:
\t***..***

:plank:  See {bar}.

:walker: (c/4 diagonally, p4)  It has these sizes:
\t----------
\tcells    5
\t----------
\t.*.
\t..*
\t***

:wire: (p3 wick)
\t*.*.*

-------------

Books that were of use.
";

#[test]
fn each_picture_of_the_lexicon_is_a_pattern_with_the_prose_of_its_entry() {
    let wanted = ["bar B3/S23 3", "bar B3/S23 6", "walker B3/S23 5", "wire B3/S23 3"];
    for text in [
        LEXICON.into(),
        LEXICON.replace('\t', "    "),
        LEXICON.replace('*', "O").replace('\n', "\r\n"),
    ] {
        assert_eq!(outline(&text, Format::Lexicon), wanted);
    }
    let notes: Vec<_> =
        read(LEXICON, Format::Lexicon).into_iter().map(|it| it.pattern.metadata).collect();
    assert_eq!(notes[1].comments, ["(p2)  Three cells", "in a row.", "Two of them side by side:"]);
    assert_eq!(notes[3].comments, ["(p3 wick)"]);
    assert_eq!(
        (notes[0].claims.period, notes[2].claims.speed.as_deref()),
        (Some(2), Some("c/4 diagonal"))
    );
    assert_eq!([&notes[1].claims, &notes[3].claims], [&Claims::default(); 2]);
}

#[test]
fn a_picture_with_letters_in_it_is_not_read_in_part() {
    let records = read(":two: Text.\n\t.*..a\n\t.*...\n   And:\n\t**\n", Format::Lexicon);
    assert_eq!((records.len(), records[0].warnings[0].line), (1, Some(2)));
    for (text, error) in
        [(":one: Text.\n\t.*..a\n", "found 'a'"), (":none:  See {other}.\n", "has no picture")]
    {
        assert!(text.parse::<Pattern>().unwrap_err().to_string().contains(error));
    }
}

#[test]
fn an_emoji_above_a_pattern_is_no_entry() {
    assert_eq!(outline(":tada: at last\nbo$2bo$3o!", Format::Rle), ["- B3/S23 5"]);
    assert_eq!(
        outline(":tada:\n#N Bar\nx = 3, y = 1, rule = B3/S2\n3o!", Format::Rle),
        ["Bar B3/S2 3"]
    );
    assert_eq!(outline(":tada:\n!Name: Bar\nOOO", Format::Cells), ["Bar B3/S23 3"]);
}

#[test]
fn a_reflector_that_is_drawn_with_its_glider_has_the_period_of_what_stays() {
    let entry =
        |period| format!(":pair: (p{period})\n\t***......*.\n\t..........*\n\t........***\n");
    assert_eq!(
        Sandbox::new().feed(&["inspect", "-", "--verify", "--json"], entry(2)).json()[0]["verified"],
        true
    );
    assert_eq!(errors_of(&entry(3)), [" (pair): period is 2, not 3"]);
}

#[test]
fn a_5s_list_reads_the_same_however_it_was_saved() {
    let clean = "5, B3/S23, 1, 1, 4, bo$2bo$3o!\n4, R2,C0,S3,5-6,B9, 0, 0, 1, 2o$2o!\n";
    let wanted = outline(clean, Format::Sss);
    assert_eq!(wanted, ["- B3/S23 5", "- R2,C0,S3,5-6,B9 4"]);
    let quoted = "\"5\",\"B3/S23\",\"1\",\"1\",\"4\",\"bo$2bo$3o!\",\n,,,,\n4,\"R2,C0,S3,5-6,B9\",0,0,1,2o$2o!,";
    let headed = format!("My ships\n# so far\npopulation, rule, dx, dy, period, RLE\n\n{clean}");
    let separated = [",", ";", "\t", " "].map(|separator| clean.replace(", ", separator));
    for text in separated.into_iter().chain([quoted.into(), headed]) {
        assert_eq!(outline(&text, Format::Sss), wanted);
    }
    assert_eq!(read("1,0,0,1,1,0\n0,1,0,0,0,1\n", Format::Grid).len(), 1);
}

#[test]
fn every_wrong_entry_of_a_list_is_reported() {
    let ships = "5, B3/S23, 1, 1, 8, bo$2bo$3o!\n5, B3/S23, 1, 1, four, bo$2bo$3o!\n5, B3/S23, 1, 0, 4, bo$2bo$3o!\n\
        5, B3/S23, -1, 1, 4, bo$o$3o!\n12, B3/S23, 2, 0, 4, b4o$o3bo$4bo$o2bo!\n5, B3/S23, 1, 1, 4, bo$2bo$3\n\
        5, B3/S23, 1, 1, 4, o5$bo$2bo$3o!\n";
    let database = "Bar::B3/S2:B3/S23:2/2:0:0:3:1:3o!\nA: b::B3/S2:B3/S12:2:0:0:3:1:3o!\n::B3/S23:B3/S23:2/2:0:0:4:2:b3o$3o!\n\
        Short:Someone:B3/S23:B3/S23:2:0\n";
    insta::assert_snapshot!([errors_of(ships), errors_of(database)].concat().join("\n"));
}

#[test]
fn a_ship_is_written_in_its_sparsest_phase_flying_east_or_southeast() {
    let sss = |source| lifekit(&["convert", source, "--to", "sss"]);
    assert_eq!(sss("lwss@0,0,r90,g1").clean(), "9, B3/S23, 2, 0, 4, o2bo$4bo$o3bo$b4o!\n");
    for source in
        ["glider@5,5,r180", "copperhead@0,0,g3", "loafer", "sir robin@0,0,r270", "pulsar@0,0,g1"]
    {
        let found = Sandbox::new()
            .feed(&["inspect", "-", "--verify", "--json"], sss(source).clean())
            .json();
        let [dx, dy] = ["dx", "dy"].map(|key| found[0][key].as_i64().unwrap());
        assert!(found[0]["verified"] == true && dx >= dy && dy >= 0, "{source}");
    }
    assert_eq!(sss("x = 1, y = 1, rule = B0/S\no!").clean(), "1, B0/S, 0, 0, 2, o!\n");
    assert!(sss("r-pentomino").failed(1).contains("not found to be a still life"));
}

#[test]
fn the_glider_database_gives_names_finders_and_claims_that_a_library_keeps() {
    let list = "Walker:A club, 1970:B3/S23:B3678/S0235678:4/2:-1:-1:3:3:bo$o$3o!\n::B/S0:B2345678/S012345678:1:0:0:1:1:o!\n\
        Giant::B3/S23:B3/S23:270:0:102\n";
    assert_eq!(outline(list, Format::Gliderdb), ["Walker B3/S23 5", "- B/S0 1"]);
    let [walker, dot] = &read(list, Format::Gliderdb)[..] else { panic!() };
    assert_eq!(walker.pattern.metadata.author.as_deref(), Some("A club, 1970"));
    assert!(dot.warnings[0].message.contains("hold no cells"));
    let library = Sandbox::new().feed(&["convert", "-", "--to", "toml"], list).stdout;
    assert!(library.contains("mod = 2\nmax_rule = \"B3678/S0235678\""), "{library}");
    assert_eq!(library.parse::<Pattern>().unwrap().metadata.claims, walker.pattern.metadata.claims);
    let verified = Sandbox::new().feed(&["inspect", "-", "--verify", "--json"], library).json();
    assert!(verified.iter().all(|it| it["verified"] == true));
}

#[test]
fn a_library_keeps_a_value_of_its_own_under_the_key_of_a_claim() {
    let library = "[\"Bar\"]\nmod = \"mine\"\nalive_cells = [[0, 0]]\n";
    assert_eq!(Sandbox::new().feed(&["convert", "-", "--to", "toml"], library).clean(), library);
}

#[test]
fn a_log_of_apgsearch_gives_each_object_once_under_its_rule() {
    let log = "testing\n@VERSION v5.2\n@ROOT k_a\n@RULE b36s23\n@SYMMETRY D2_x\n@NUM_SOUPS 9\n\n@CENSUS TABLE\n\
        xs4_33 100\nxp2_7 41\nzz_REPLICATOR 1\n\n@SAMPLE_SOUPIDS\nxs4_33 0 1\nxp2_7 2\nzz_REPLICATOR 5\n";
    for text in [log.to_owned(), log.repeat(2)] {
        assert_eq!(outline(&text, Format::Apgsearch), ["xs4_33 B36/S23 4", "xp2_7 B36/S23 3"]);
    }
    let blinker = read(&log.repeat(2), Format::Apgsearch).remove(1).pattern.metadata;
    assert_eq!(blinker.comments, ["A soup search counted 82, first in hashsoup:D2_x:k_a2"]);
    let wrong = errors_of(&log.replace("xp2_7", "xp3_7").replace("100", "many"));
    assert_eq!(
        wrong,
        [":9:8: expected how often the object was found", " (xp3_7): apgcode is xp2_7, not xp3_7"]
    );
}

#[test]
fn json_may_have_its_patterns_further_down() {
    let cases: [(&str, &[&str]); 7] = [
        (
            r#"{"name":"All","rule":"B2/S","items":[{"name":"A","grid":[[1,1,1]]},{"rle":"o$o!","rule":"B3/S"}]}"#,
            &["A B2/S 3", "- B3/S 2"],
        ),
        (r#"{"name":"A","pattern":{"rule":"B36/S23","cells":[[0,0],[5,1]]}}"#, &["A B36/S23 2"]),
        (
            r#"{"z":{"cells":[[0,0]],"rule":"B2/S"},"a":{"cells":[[0,0],[1,0]],"rule":"B1/S"}}"#,
            &["z B2/S 1", "a B1/S 2"],
        ),
        (
            r#"{"data":{"patterns":[{"name":"A","board":{"points":[{"x":1,"y":2}]}}]}}"#,
            &["A B3/S23 1"],
        ),
        (r#"[{"name":"A","shape":{"rows":["OO.",".OO"]}}]"#, &["A B3/S23 4"]),
        (
            r#"{"still":[{"cells":[[0,0]]}],"moving":[{"cells":[[0,0],[2,2]]}]}"#,
            &["- B3/S23 1", "- B3/S23 2"],
        ),
        (
            r#"{"live":[{"x":1,"y":2}],"config":{"rule":"B2/S","window":[[0,0],[9,9]]}}"#,
            &["- B2/S 1"],
        ),
    ];
    for (text, wanted) in cases {
        assert_eq!(outline(text, Format::Json), wanted, "{text}");
    }
    let both = r#"{"grid":[[1,1,1]],"saved":[{"cells":[[0,0]]}]}"#.parse::<Pattern>();
    assert!(both.unwrap_err().to_string().contains("could both be the cells"));
}

#[test]
fn a_file_that_holds_more_than_its_patterns_is_not_replaced_by_them() {
    let files = [
        LEXICON,
        "@ROOT k\n@CENSUS TABLE\nxs4_33 9\n",
        "Bar::B3/S2:B3/S23:2/2:0:0:3:1:3o!\n",
        "xs4_33 9\nzz_LINEAR 1\n",
        r#"{"mine":"keep","patterns":[{"rle":"3o!"}]}"#,
    ];
    for text in files {
        let sandbox = Sandbox::new();
        let refusal =
            sandbox.write("x.txt", text).run(&["convert", "x.txt", "-o", "x.txt"]).failed(1);
        assert!(refusal.contains("--force") && sandbox.read("x.txt") == text, "{text}");
    }
}

#[test]
fn a_piece_of_a_list_never_loses_its_rule() {
    let log = "@RULE b36s23\n@SYMMETRY C1\n\n@CENSUS TABLE\nxp2_7 4\n";
    assert_eq!(outline(log, Format::Apgsearch), ["xp2_7 B36/S23 3"]);
    assert!(
        "5, B36/S23, 1, 1, 4,\nbo$2bo$3o!"
            .parse::<Pattern>()
            .unwrap_err()
            .to_string()
            .contains("six fields")
    );
    let json = r#"{"rule":"B2/S","all":[{"rle":"x = 1, y = 1, rule = B3/S23\no!"},{"rle":"o!"}]}"#;
    assert_eq!(outline(json, Format::Json), ["- B3/S23 1", "- B2/S 1"]);
}

#[test]
fn a_bad_pattern_in_json_does_not_cost_the_others() {
    let json = r#"{"patterns":[{"rle":"3o!"},{"cells":[[0,0],[1,"x"]]},{"rle":"2o$2o!"}]}"#;
    let outcome = Sandbox::new().feed(&["convert", "-", "--one-line"], json);
    assert_eq!((outcome.status, outcome.stdout.as_str()), (Some(1), "3o!\n2o$2o!\n"));
}
