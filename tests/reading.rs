//! Files as people save them, and files that are no pattern.

use std::io::Write;

use flate2::{Compression, write::GzEncoder};
use lifekit::{Error, Format, Limit, Pattern, ReadOptions, Reader, Record, Rect};

use crate::support::{Sandbox, fixture};

fn records(bytes: &[u8]) -> lifekit::Result<Vec<Record>> {
    Reader::new(bytes, &ReadOptions::default())?.collect()
}

/// The one pattern in the input as RLE, and its warnings.
#[track_caller]
fn read(bytes: impl AsRef<[u8]>) -> (String, Vec<String>) {
    let [record] = &records(bytes.as_ref()).unwrap()[..] else { panic!("not one pattern") };
    (record.pattern.to_rle().unwrap(), record.warnings.iter().map(ToString::to_string).collect())
}

fn pattern(text: &str) -> Pattern {
    text.parse().unwrap()
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn encodings_and_line_ends_change_nothing() {
    for name in ["glider.rle", "glider.cells"] {
        let text = std::fs::read_to_string(fixture(name)).unwrap().replace("Guy", "Güy");
        let utf16 =
            |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
        let variants: [Vec<u8>; 13] = [
            text.replace('\n', "\r\n").into(),
            text.replace('\n', "\r").into(),
            text.replace('\n', "\r\r\n").into(),
            text.replace('\n', " \t\n  ").into(),
            text.replace('\n', "\u{a0}\n\u{200b}").into(),
            text.trim_end().into(),
            format!("\u{feff}{text}").into(),
            format!("\n\n{text}\n\n\x1a").into(),
            text.chars().map(|c| c as u8).collect(),
            utf16(&format!("\u{feff}{text}"), u16::to_le_bytes),
            utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
            gzipped(text.as_bytes()),
            gzipped(&utf16(&format!("\u{feff}{text}"), u16::to_le_bytes)),
        ];
        for (index, variant) in variants.iter().enumerate() {
            assert_eq!(read(variant), (read(&text).0, vec![]), "{name}, variant {index}");
        }
        for unmarked in [utf16(&text, u16::to_le_bytes), utf16(&text, u16::to_be_bytes)] {
            let error = records(&unmarked).unwrap_err().to_string();
            assert!(error.contains("UTF-16 without a byte-order mark"), "{name}: {error}");
        }
    }
}

#[test]
fn harmless_oddities_are_passed_over_in_silence() {
    for text in [
        "bo$2bo$3o!",
        "X=3,Y=3,RULE=b3/s23\nBO$2BO$3O!",
        "x = 0, y = 0,\nbo$2bo$3o!",
        "y = 3, x = 3\nbo$2bo$3o!",
        "x = 3, y = 3,\nrule = Life\nbo$2bo$3o!",
        "x = 3, y = 3, rule = 23/3 bo$2bo$3o!",
        "x = 3, y = 3 bo$2bo$\n3o!",
        "x = 99999999999999999999999, y = 7\nbob$2bo$3o5!",
        "x = 3, y = 3\nbx$2by$\nxyo$$!",
        "x = 3, y = 3\n.A$2.A$3A!",
        "b o $ 2\nb o $ 3 o !",
        ".*\n..*\n***",
        "  .o.\n  ..o\n  ooo\n",
        " O\n  O\nOOO",
        "#Life 1.05\n#N\n#P\n.*\n..*\n***",
        "#P 0 0\n.*\n..*\n***",
        "#Life 1.06\n1 0\n2,1\n0\t2\n 1 2\n2 2\n2 2",
        "> x = 3, y = 3\n> > bo$2bo$\n>\n> 3o!",
        "\x1b[32mx = 3, y = 3, rule = Life\x1b[0m\nbo$2bo$3o!",
        "[code]x = 3, y = 3\nbo$2bo$3o![/code]",
        "`bo$2bo$3o!`",
        "x = 3, y = 3, rule = B3/S23 1\nbo$2bo$3o!",
        "```\n.O\n..O\nOOO\n```",
        "1 0\n2 1\n0 2\n1 2\n2 2",
    ] {
        assert_eq!(
            read(text),
            ("x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n".into(), vec![]),
            "{text}"
        );
    }
}

#[test]
fn what_may_be_wrong_gets_a_warning() {
    let cases = [
        "x = 2, y = 1\nbo$2bo$3o!",
        "My best glider\nx = 3, y = 3\nbo$2bo$3o!",
        "My best glider\n.O.\n..O\nOOO",
        "x = 12, y = 1\n1\n2o!",
        "x = 3, y = 3\nbo$2bo",
        "#r 23/3\nx = 3, y = 1, rule = B36/S23\n3o!",
        "x = 3, y = 1, color = red\no0oo!",
        "x = 9, y = 1, rule = B3/S23:T4,4\n9o!",
        "[M2]\n#FRAMES 2 0 2^0\n$***$\n4 0 0 0 1\n#FRAME 0 2\n.*$.*$.*$\n4 0 0 0 3\n#FRAME 1 4",
        "[M2]\n$***$\n4 0 0 0 1\n.*$.*$.*$",
        "xs5_33",
        "xs4_33 xp2_7",
        "2024\nBob!\nbob\nx = 3, y = 1\n3o!",
        "rule = B36/S23\n3o!",
        "Found: x = 3, y = 1, rule = B36/S23\n3o!",
        "..o..\n.ooo.\n\nx = 3, y = 1\n3o!",
        "Bar\nOOO",
        "x = 0, y = 0, rule = Seeds\nx = 3, y = 1\n3o!",
        "[code]\n#Life 1.06\n0 0\n[/code]",
        "[M2]\n#R B3/S23\n#R B36/S23",
        "[a]\nRule = 'HighLife'\nrle = '3o!'",
        "[a]\nrule = 'HighLife'\nrle = 'x = 3, y = 1, rule = Seeds 3o!'",
    ];
    let shown = cases.map(|text| {
        let (rle, warnings) = read(text);
        format!("{text:?}\n  {}\n  -> {rle:?}", warnings.join("\n  "))
    });
    insta::assert_snapshot!(shown.join("\n"));
}

#[test]
fn what_is_no_pattern_gets_an_error_with_its_place() {
    let long = format!("x = 1, y = 1\n{}?{}!", "bo".repeat(500), "ob".repeat(500));
    let cases: [&[u8]; 40] = [
        b"404",
        b"\x7fELF\0\0\x01",
        b"!Name: a\nOOO\n!Name: b\nOOO",
        b"#Life 1.06\n0 0\n#Life 1.06\n5 5",
        b".O. ! top\n..O",
        b"[[a]]\nrle = '3o!'",
        b"",
        b"#C only a comment",
        b"<!DOCTYPE html>\n<pre>3o!</pre>",
        b"404: Not Found",
        b"#N Bar\nx = 3, y = 3\nbo$2b%$3o!",
        b"bo$2b?$\n3o!",
        long.as_bytes(),
        b"x = 1, y = 1\n\x1b[2Jo!",
        b"x = , y = 1\no!",
        b"x = 3, y = 1\nABC!",
        b"x = 3, y = 1, rule = /2/3\nABC!",
        b"x = 1, y = 1, rule = Loop\nyP!",
        b"x = 1, y = 1, rule = Loop\np$A!",
        b"x = 1, y = 1\n99999999999999999999o!",
        b"x = 1, y = 1\n4611686018427387905bo!",
        b"x = 1, y = 1\n1000000000000o!",
        b"#CXRLE Pos=here\no!",
        b"!Name: Bar\n.O.\n.X.",
        b"#Life 1.05\n#P one two\n*",
        b"#Life 1.06\n1 2 3",
        b"[M2]\n.*$\n4 0 0 0 7",
        b"[M2]\n.*$\n5 0 0 0 1",
        b"[M2]\n........*$",
        b"[M2]\n65 0 0 0 0",
        b"xq4_15?",
        b"ov_p24",
        b"[Bar]\nalive_cells = [[7, 8, 9]]",
        b"[Bar]\nalive_cell = [[1, 2]]",
        b"[Bar]\nrle = '''\n2o$\n2%!'''",
        b"[Bar]\nrle = '3o!'\nperiod = 'two'",
        b"#MCell 4.20\n#L 3A?",
        b"PK\x03\x04",
        &gzipped(b"x = 3, y = 1\n3o!")[..20],
        b"3D version=1 size=40\nx=1 y=1 z=2 rule=3D4,5/5\no/o!",
    ];
    let shown =
        cases.map(|bytes| Sandbox::new().write("in", bytes).run(&["convert", "in"]).failed(1));
    insta::assert_snapshot!(shown.concat());
}

#[test]
fn later_names_and_authors_become_comments() {
    let metadata =
        pattern("#N a.rle\n#N Bar\n#O Ann\n#O Bo\n#C one\n#Orbit\n3o$\n#C two\n!three\n#C four")
            .metadata;
    assert_eq!(
        (metadata.name.as_deref(), metadata.author.as_deref()),
        (Some("a.rle"), Some("Ann"))
    );
    assert_eq!(metadata.comments, ["Bar", "Bo", "one", "Orbit", "two", "three", "four"]);
}

#[test]
fn a_position_comes_from_any_of_its_lines() {
    for text in [
        "#CXRLE Pos=-5,7\n3o!",
        "#P -5 7\n3o!",
        "#R -5 7\n3o!",
        "[a]\nrle = '3o!'\nposition = [7, -5]",
    ] {
        assert_eq!(
            pattern(text).cells.bounds(),
            Some(Rect { x: -5, y: 7, width: 3, height: 1 }),
            "{text}"
        );
    }
}

#[test]
fn a_pattern_without_a_position_is_placed_on_its_grid_as_in_golly() {
    let corner = |text| pattern(text).cells.bounds().map(|bounds| (bounds.x, bounds.y));
    assert_eq!(corner("x = 5, y = 4, rule = B3/S23:T20,10\no!"), Some((-2, -2)));
    assert_eq!(corner("x = 0, y = 0, rule = B3/S23:T20,10\no!"), Some((-10, -5)));
    assert_eq!(corner("x = 21, y = 4, rule = B3/S23:T20,10\no!"), Some((-10, -5)));
    assert_eq!(corner("x = 21, y = 4, rule = B3/S23:T0,10\no!"), Some((-10, -2)));
    assert_eq!(corner("#CXRLE Pos=3,3\nx = 5, y = 4, rule = B3/S23:T20,10\no!"), Some((3, 3)));
}

#[test]
fn a_first_line_of_cells_is_never_taken_for_a_title() {
    let row = "2.A".repeat(20);
    for text in [format!("[a]\nrule = 'Loop'\nrle = \"AB\\n{row}!\""), format!("2A{row}\n$!")] {
        assert_eq!(pattern(&text).cells.population(), 22, "{text}");
    }
}

#[test]
fn a_name_that_looks_like_cells_does_not_make_a_library_rle() {
    assert_eq!(pattern("[\"bo$2bo$3o$2o$2o!\"]\nrle = '3o!'").cells.population(), 3);
}

#[test]
fn a_rule_that_would_not_come_back_from_a_header_is_not_written_into_one() {
    for rule in ["B3/S23 3o!", "Loop,", "Loop'", "Loop, x = 9", "Lo\u{ad}op"] {
        let mut odd = pattern("3o!");
        odd.rule = lifekit::Rule::new(rule);
        assert!(matches!(odd.to_rle(), Err(Error::Invalid(_))), "{rule}");
    }
    assert!(pattern("xp2_7/\x05").rule.is_life());
}

#[test]
fn progress_lines_make_no_patterns_and_hide_no_rules() {
    let log = b"3o!\nx = 5 reached\nx=5\n...x = 2, y = 1, rule = B2/S\n2o!\nx = 3, y";
    let found: Vec<_> = records(log)
        .unwrap()
        .into_iter()
        .map(|record| (record.pattern.cells.population(), record.pattern.rule.to_string()))
        .collect();
    assert_eq!(found, [(3, "B3/S23".into()), (2, "B2/S".into())]);
}

#[test]
fn a_fault_above_the_cells_gives_an_error_and_no_pattern() {
    for text in ["#CXRLE Gen=-5\n3o!", "<html><pre>\nx = 3, y = 1\n3o!"] {
        let outcomes: Vec<_> = Reader::new(text.as_bytes(), &ReadOptions::default())
            .unwrap()
            .map(|record| record.is_ok())
            .collect();
        assert_eq!(outcomes, [false], "{text}");
    }
}

#[test]
fn gzip_may_have_several_members_but_nothing_after_them() {
    assert_eq!(read([gzipped(b"bo$2b"), gzipped(b"o$3o!")].concat()), read("bo$2bo$3o!"));
    let error = records(&[&gzipped(b"3o!\n")[..], b"bo$2bo$3o!\n"].concat()).unwrap_err();
    assert!(error.to_string().contains("followed by something else"), "{error}");
}

#[test]
fn a_comment_cannot_make_a_written_file_look_like_something_else() {
    assert_eq!(pattern("#N a\0b\n3o!").metadata.name.as_deref(), Some("a\0b"));
    let library =
        crate::support::lifekit(&["convert", "[a] #MCell 4\nrle = '3o!'", "--to", "toml"]).clean();
    assert_eq!(pattern(&library).cells.population(), 3);
}

#[test]
fn a_search_log_is_a_stream_of_patterns() {
    let found = records(&std::fs::read(fixture("search.log")).unwrap()).unwrap();
    assert_eq!(
        found.iter().map(|record| record.pattern.cells.population()).collect::<Vec<_>>(),
        [3, 5, 4, 7, 3]
    );
    assert_eq!(found.iter().map(|record| record.warnings.len()).sum::<usize>(), 1);
    let comments: Vec<_> =
        found.iter().map(|record| record.pattern.metadata.comments.join("")).collect();
    assert_eq!(comments, ["", "the second find", "", "", ""]);
}

#[test]
fn a_stream_goes_on_past_a_bad_pattern() {
    let reader = Reader::new(
        &b"x = 1, y = 1\no?$\no!\n2o!\nx = 3, y = 1\n3o\nx = 4, y = 1\n4o! 5o!"[..],
        &ReadOptions::default(),
    );
    let populations: Vec<_> =
        reader.unwrap().map(|record| Some(record.ok()?.pattern.cells.population())).collect();
    assert_eq!(populations, [None, Some(2), Some(3), Some(4), Some(5)]);
}

#[test]
fn the_input_limit_is_for_each_pattern_of_a_stream() {
    let mut options = ReadOptions::default();
    options.limits.max_input = 100;
    let stream = "bo$2bo$3o!\n".repeat(100);
    assert_eq!(Reader::new(stream.as_bytes(), &options).unwrap().flatten().count(), 100);
    let packed = gzipped(format!("x = 1, y = 1\n{}o!", " ".repeat(200)).as_bytes());
    let first = Reader::new(&packed[..], &options).unwrap().next().unwrap();
    assert!(matches!(first, Err(Error::Limit(Limit::Input(100)))));
}

#[test]
fn the_content_decides_the_format_and_an_option_overrides_it() {
    let format = |text: &str, hint, format| {
        let mut options = ReadOptions::default();
        (options.hint, options.format) = (hint, format);
        Reader::new(text.as_bytes(), &options).unwrap().format()
    };
    assert_eq!(format("[code]\nx = 3, y = 1\n3o!", Some(Format::Toml), None), Format::Rle);
    assert_eq!(format("ooo\nooo!", Some(Format::Cells), None), Format::Rle);
    assert_eq!(format("ooo\nooo", Some(Format::Rle), None), Format::Cells);
    assert_eq!(format("ooo\nooo", None, Some(Format::Rle)), Format::Rle);
    assert_eq!(format("!", Some(Format::Rle), None), Format::Rle);
    assert_eq!(format("!", Some(Format::Cells), None), Format::Cells);
    assert_eq!(format("[a]\nrule = 'odd, y = 1'\nrle = '3o!'", None, None), Format::Toml);
    assert_eq!(format("# mine\nBar = { rle = '3o!' }", None, None), Format::Toml);
}

#[test]
fn a_macrocell_stays_a_tree() {
    let levels: String =
        (4..40).map(|level| format!("{level}{}\n", format!(" {}", level - 3).repeat(4))).collect();
    let solid = pattern(&format!("[M2]\n{}\n{levels}", "********$".repeat(8)));
    assert_eq!(solid.cells.population(), 1 << 78);
    assert_eq!((solid.cells.get(1 << 37, 5), solid.cells.get(1 << 38, 5)), (1, 0));
    assert!(matches!(solid.to_rle(), Err(Error::Limit(Limit::Cells(_)))));
}

#[test]
fn an_apgcode_spans_gaps_and_bands() {
    assert_eq!(pattern("xs8_33yzy033").cells, pattern("2o43b2o$2o43b2o!").cells);
    assert_eq!(pattern("xs2_1zzw1").cells, pattern("o10$2bo!").cells);
    assert_eq!(pattern("xq4_153/b36s23").rule.as_str(), "B36/S23");
    assert_eq!(
        records(b"\"apgcode\",\"occurrences\"\n\"xs4_33\",\"9\"\n\"xp2_7\",\"8\"\n").unwrap().len(),
        2
    );
}
