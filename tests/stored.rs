//! Files that a release wrote open whole. Each folder of `fixtures` that is named after a release
//! holds that release's own output, and never changes.

use lifekit::{
    Cell, CellSet, Census, Format, Pattern, ReadOptions, Reader, Rect, WriteOptions, Writer,
};

use crate::support::fixture;

/// The patterns in a file of 0.1.0.
fn open<const COUNT: usize>(name: &str) -> [Pattern; COUNT] {
    open_of("0.1.0", name)
}

/// The patterns in a file of a release, which must be read without a warning.
fn open_of<const COUNT: usize>(release: &str, name: &str) -> [Pattern; COUNT] {
    let reader =
        Reader::open(fixture(&format!("{release}/{name}")), &ReadOptions::default()).unwrap();
    let records: Vec<_> = reader.map(Result::unwrap).collect();
    assert!(records.iter().all(|record| record.warnings.is_empty()), "{name}: {records:?}");
    let patterns: Vec<_> = records.into_iter().map(|record| record.pattern).collect();
    patterns.try_into().unwrap()
}

#[test]
fn two_states_come_back_with_all_that_their_format_holds() {
    let hook = [(0, 0), (1, 0), (2, 0), (0, 1), (69, 1), (70, 1), (1, 11)];
    let hook = CellSet::from_cells(hook).unwrap();
    // Whether the format holds notes, the rule, the position and the generation.
    for (file, notes, rule, position, generation) in [
        ("hook.rle", true, true, true, true),
        ("hook.rle.gz", true, true, true, true),
        ("hook.toml", true, true, true, true),
        ("hook.mc", true, true, true, true),
        ("hook-105.lif", true, true, true, false),
        ("hook-106.lif", false, false, true, false),
        ("hook.cells", true, false, false, false),
        ("hook-one-line.rle", false, true, false, false),
    ] {
        let [pattern] = open(file);
        let (x, y) = if position { (70, -7) } else { (0, 0) };
        assert_eq!(pattern.cells, hook.translated(x, y).unwrap(), "{file}");
        assert_eq!(pattern.rule.as_str(), if rule { "B36/S23" } else { "B3/S23" }, "{file}");
        assert_eq!(pattern.generation, if generation { 12 } else { 0 }, "{file}");
        let metadata = pattern.metadata;
        let found: Vec<_> =
            metadata.name.into_iter().chain(metadata.author).chain(metadata.comments).collect();
        let written =
            ["Hook «é»", "The lifekit tests", "First line, with \"quotes\".", "Name: not a name"];
        assert_eq!(found, if notes { &written[..] } else { &[] }, "{file}");
    }
}

#[test]
fn many_states_a_grid_and_a_late_generation_come_back() {
    let cells = [(-9, -3, 1), (-8, -3, 2), (-7, -3, 24), (-5, -3, 25), (-7, -2, 255)];
    let cells = CellSet::from_cells(cells.map(|(x, y, state)| Cell { x, y, state })).unwrap();
    for file in ["embers.rle", "embers.mc", "embers.toml"] {
        let [pattern] = open(file);
        assert_eq!(pattern.cells, cells, "{file}");
        assert_eq!(pattern.rule.as_str(), "345/2/256:T40,30", "{file}");
        assert_eq!(pattern.generation, (1 << 63) + 1, "{file}");
        assert_eq!(pattern.metadata.name.as_deref(), Some("Embers"), "{file}");
    }
}

#[test]
fn a_library_is_written_again_as_it_was() {
    let [bar, flier] = open("library.toml");
    assert_eq!(bar.metadata.aliases, ["three in a row"]);
    assert_eq!(bar.metadata.tags, ["oscillator", "small"]);
    assert_eq!(bar.metadata.year(), Some(1970));
    assert_eq!(flier.metadata.claims.speed.as_deref(), Some("c/4 diagonal"));
    let mut writer = Writer::new(Vec::new(), Format::Toml, &WriteOptions::default());
    for pattern in [bar, flier] {
        writer.write(&pattern).unwrap();
    }
    assert_eq!(writer.into_inner(), include_bytes!("../fixtures/0.1.0/library.toml"));
}

#[test]
fn files_of_several_patterns_give_them_all() {
    let described = |pattern: Pattern| {
        format!("{} {}", pattern.metadata.name.unwrap(), pattern.cells.population())
    };
    assert_eq!(open("library.rle").map(described), ["Bar 3", "Flier 5"]);
    assert_eq!(open("library.apgcode").map(described), ["xp2_7 3", "xq4_153 5"]);
    assert_eq!(open("appended.toml.gz").map(described), ["Bar 3", "Flier 5", "Bar (2) 3"]);
}

#[test]
fn a_frame_and_a_rule_that_does_not_run_are_kept() {
    let [framed] = open("framed.toml");
    assert_eq!(framed.frame, Some(Rect { x: 0, y: 0, width: 9, height: 5 }));
    assert_eq!(framed.cells.bounds(), Some(Rect { x: 3, y: 2, width: 3, height: 1 }));
    let [foreign] = open("foreign-rule.toml");
    assert_eq!((foreign.rule.as_str(), foreign.cells.get(1, 1)), ("Unheard-of", 4));
}

#[test]
fn a_census_is_written_again_as_it_was() {
    let file = include_str!("../fixtures/0.2.0/census.json");
    let census = Census::read(file.as_bytes()).unwrap();
    assert_eq!((census.soups(), census.ranges().len()), (31, 2));
    let new_keys = r#","unsettled":1,"unsettled_soups":["lifekit69272"]"#;
    assert_eq!(serde_json::to_string(&census).unwrap().replace(new_keys, ""), file.trim_end());
}

#[test]
fn the_json_of_0_2_keeps_cells_states_rules_and_generations() {
    let ([hook], [embers]) = (open("hook.rle"), open("embers.rle"));
    for (stored, wanted) in open_of::<2>("0.2.0", "patterns.json").iter().zip([hook, embers]) {
        assert!(stored.is_same(&wanted));
        assert_eq!(
            (stored.generation, &stored.metadata.name),
            (wanted.generation, &wanted.metadata.name)
        );
    }
}

#[test]
fn what_0_3_added_to_its_formats_comes_back() {
    let [hook] = open("hook.rle");
    let [json, cells, pairs] = ["hook.json", "hook.cells", "hook-106.lif"].map(|name| {
        let [pattern] = open_of("0.3.0", name);
        pattern
    });
    assert!(json.is_same(&hook) && json.metadata == hook.metadata && pairs.is_same(&hook));
    assert_eq!((cells.rule, cells.cells), (hook.rule, hook.cells.at_origin().unwrap()));
    let [picture] = open_of("0.3.0", "hook.png");
    assert_eq!(picture.cells.at_origin().unwrap(), hook.cells.at_origin().unwrap());

    let [listed, entry] = ["ship.sss", "ship.toml"].map(|name| {
        let [pattern] = open_of("0.3.0", name);
        pattern
    });
    assert!(listed.is_same(&entry) && listed.cells.population() == 9);
    assert_eq!(listed.metadata.claims, entry.metadata.claims);
    assert_eq!(entry.metadata.claims.min_population, Some(9));

    let file = include_str!("../fixtures/0.3.0/census.json");
    let census = Census::read(file.as_bytes()).unwrap();
    assert_eq!(census.unsettled().samples, ["lifekit69272"]);
    assert_eq!(serde_json::to_string(&census).unwrap(), file.trim_end());
}
