//! The prompt that `:` opens.

use super::*;
use crate::viewer::state::Dialog;

/// The line at the prompt, and its mistake.
fn prompt(view: &Lockstep) -> (&str, &str) {
    let Some(Dialog::Prompt(prompt)) = &view.viewer.dialog else { panic!("{}", view.screen()) };
    (prompt.field.text(), prompt.mistake.as_deref().unwrap_or_default())
}

#[test]
fn goes_to_a_generation_before_or_after() {
    let mut view = watching("r-pentomino");
    for (line, generation, population) in [
        ("go 1,103", 1103, 116),
        ("g 4", 4, 8),
        ("g +4", 8, 18),
        ("g -8", 0, 5),
        ("GO 2^40", 1 << 40, 116),
    ] {
        let snapshot = view.press(&format!(":{line}\r")).tick(2).snapshot();
        assert_eq!((snapshot.generation, snapshot.population), (generation, population));
    }
}

#[test]
fn a_rule_is_changed_and_changed_back() {
    let mut view = watching("x = 2, y = 1, rule = /2/3\nAB!");
    assert_eq!(view.press(":rule highlife\r").snapshot().rule.as_str(), "B36/S23");
    assert!(view.notice().contains("u undoes") && !view.snapshot().unsaved);
    assert_eq!(view.press("u").shape(), shape("x = 2, y = 1, rule = /2/3\nAB!"));
    assert_eq!(ecosystem().press(":rule Seeds\r").snapshot().rule.as_str(), "B2/S:T60,40");
    assert_eq!(ecosystem().press(":rule B3/S23:P9,9\r").snapshot().rule.as_str(), "B3/S23:P9,9");
}

#[test]
fn opens_any_source() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a b.rle"), "4o!").unwrap();
    std::fs::write(folder.path().join("c.cells"), "OOOOO").unwrap();
    let (folder, mut view) = (folder.path().display(), watching("block"));
    for (source, population) in
        [("glider gun", 36), ("xq4_153", 5), ("'2o$o!'", 3), (&format!("{folder}/a b.rle"), 4)]
    {
        assert_eq!(view.press(&format!(":open {source}\r")).snapshot().population, population);
    }
    assert_eq!(view.press(&format!(":open {folder}\r↓\r")).shape(), shape("5o!"));
}

#[test]
fn makes_soups_under_the_rule_and_asks_before_losing_edits() {
    let mut view = editing("x = 1, y = 1, rule = B36/S23:T10,8\no!");
    assert_eq!(view.press("l :soup 100%\rn").snapshot().population, 2);
    assert_eq!(view.press(":↑\ry").snapshot().population, 80);
    assert_ne!(view.press(":soup\r").cells(), view.press(":soup\r").cells());
    assert_eq!(view.snapshot().rule.as_str(), "B36/S23:T10,8");
}

#[test]
fn a_mistake_is_explained_and_the_line_stays() {
    let lines = [
        "fly",
        "s",
        "go",
        "go soon",
        "go 3",
        "rule B9/S",
        "rule nonsense/",
        "rule Hihglife",
        "rule JvN29",
        "open glidder",
        "open no/such.rle",
        "open -",
        "soup 7",
        "save x.png",
        "save /no/such/x.rle",
    ];
    let explained = lines.map(|line| {
        let mut view = editing("#CXRLE Gen=5\n3o!");
        let (text, mistake) = prompt(view.press(&format!("j :{line}\r")));
        assert_eq!(text, line);
        // Where it looked for a rule file depends on the machine.
        let explained = format!(":{line}\n  {}\n", mistake.split(" Otherwise").next().unwrap());
        assert!(view.snapshot().unsaved && view.press(ESCAPE).shape() == shape("3o$bo!"));
        explained
    });
    insta::assert_snapshot!(explained.concat());
}

#[test]
fn a_line_can_be_mended_and_recalled() {
    let mut view = watching("glider");
    assert_eq!(view.press(":go 1é0\r←\x08\r").snapshot().generation, 10);
    assert_eq!(prompt(view.press(":go 7\r:dra↑↑")).0, "go 10");
    assert_eq!(prompt(view.press("↑↑↓↓↓")).0, "dra");
}

#[test]
fn tab_completes_commands_rules_names_and_paths() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("ships")).unwrap();
    for name in ["ships/big.rle", "ships/bigger.rle", "ships/.hidden"] {
        std::fs::write(folder.path().join(name), "o!").unwrap();
    }
    let folder = folder.path().display();
    for (typed, line) in [
        ("r\thighl\t".to_owned(), "rule HighLife".to_owned()),
        ("s\t\t\t".into(), "save".into()),
        ("open copperh\t".into(), "open Copperhead".into()),
        (format!("open {folder}/s\t\t"), format!("open {folder}/ships/big")),
        (format!("save {folder}/ships/\t\t\t"), format!("save {folder}/ships/bigger.rle")),
    ] {
        assert_eq!(prompt(watching("block").rush(&format!(":{typed}"))).0, line);
    }
}

#[test]
fn saving_offers_a_name_and_goes_into_a_folder() {
    let folder = tempfile::tempdir().unwrap();
    let mut view = watching("gosper");
    assert_eq!(prompt(view.press(CONTROL_S)).0, "gosper-glider-gun.rle");
    view.press(&format!("{}\r:save {0}/two\r", folder.path().display()));
    assert!(["gosper-glider-gun.rle", "two.rle"].iter().all(|it| folder.path().join(it).is_file()));
}

#[test]
fn a_drawing_that_has_died_survives_a_change_of_rule() {
    let mut view = blank();
    assert!(view.press(" l \r").tick(3).press(":rule Seeds\r").snapshot().unsaved);
    assert_eq!(view.press("u").snapshot().generation, 3);
    assert_eq!(view.press(CONTROL_R).press("r").shape(), shape("2o!"));
    assert_eq!(view.snapshot().rule.as_str(), "B2/S");
    assert!(!watching("glider").press(":rule Seeds\ru").snapshot().unsaved);
}

#[test]
fn a_stamp_with_states_that_the_new_rule_lacks_changes_nothing() {
    let mut view = editing("x = 3, y = 1, rule = /2/3\nABA!");
    view.press("2hvllm:rule Life\r ");
    assert_eq!((view.notice(), view.snapshot().population), ("B3/S23 has no state 2", 2));
    assert_eq!(view.viewer.editor().unwrap().state, 1);
}
