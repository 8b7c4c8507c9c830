//! Saving, and not losing what is unsaved.
#![expect(clippy::disallowed_methods, reason = "the tests read what was saved")]

use std::path::Path;

use super::*;

fn saved(path: &Path) -> CellSet {
    shape(&std::fs::read_to_string(path).unwrap())
}

#[test]
fn quitting_asks_only_about_edits_that_would_be_lost() {
    for (keys, quits) in [("", true), (" ", false), (" u", true), (" c", true), (" \rn", false)] {
        assert_eq!(blank().press(keys).press("q").ending().is_some(), quits, "after {keys:?}");
        assert_eq!(blank().rush(&format!("{keys}q")).ending().is_some(), quits, "rushing {keys:?}");
    }
    assert_eq!(blank().press(" qqn").ending(), None);
    assert_eq!(blank().press(" qy").ending(), Some(&Ending::Quit));
}

#[test]
fn opening_asks_too() {
    assert_eq!(blank().press(" oblock\rn").snapshot().population, 1);
    assert_eq!(blank().press(" oblock\ry").snapshot().population, 4);
}

#[test]
fn asks_for_a_name_and_before_overwriting() {
    let folder = tempfile::tempdir().unwrap();
    let (name, path) = (folder.path().join("x").display().to_string(), folder.path().join("x.rle"));
    std::fs::write(&path, "5o!").unwrap();
    let mut view = blank();
    view.press(" ").press(CONTROL_S).press(&name).press("\rn");
    assert_eq!(saved(&path), shape("5o!"));
    view.press(CONTROL_S).press(&name).press("\ry");
    assert_eq!(saved(&path), shape("o!"));
    view.press("l ").press(CONTROL_S).press("\rq");
    assert_eq!((saved(&path), view.ending()), (shape("2o!"), Some(&Ending::Quit)));
}

#[test]
fn saving_on_the_way_out_keeps_the_drawing_rather_than_its_ash() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("x.cells");
    let mut view = launch(Setup { edit: true, output: Some(path.clone()), ..watch("o!") });
    view.press("l \r").tick(5).press("qs");
    assert_eq!((saved(&path), view.ending()), (shape("2o!"), Some(&Ending::Quit)));
}

#[test]
fn a_failed_save_loses_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let library = "[\"Other\"]\nrle = \"3o!\"\n";
    std::fs::write(folder.path().join("all.toml"), library).unwrap();
    for (name, keys, reason) in
        [("no/x.rle", "l qs", "cannot save"), ("all.toml", "l qs", "holds other patterns")]
    {
        let mut view =
            launch(Setup { edit: true, output: Some(folder.path().join(name)), ..watch("o!") });
        assert!(view.press(keys).notice().contains(reason), "{}", view.notice());
        assert!(view.snapshot().unsaved && view.ending().is_none());
    }
    assert_eq!(std::fs::read_to_string(folder.path().join("all.toml")).unwrap(), library);
}

#[test]
fn keys_wait_for_the_outcome_of_a_save() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("x.rle");
    let list = Start::Choose(vec![pattern("tub").into(), pattern("toad").into()]);
    let mut view = launch(Setup { output: Some(path.clone()), ..setup(list) });
    view.press(ENTER).rush("\x13.").rush("\x13q");
    assert!(view.screen().contains("Overwrite it?") && view.ending().is_none());
    assert_eq!(saved(&path), shape("tub"));
}

#[test]
fn a_save_that_would_lose_something_does_not_count() {
    let folder = tempfile::tempdir().unwrap();
    let (lossy, several) = (folder.path().join("x.cells"), folder.path().join("two.rle"));
    std::fs::write(&several, "3o!\n4o!\n").unwrap();
    let mut view = editing("x = 1, y = 1, rule = /2/4\nA!");
    assert!(view.press(&format!("l2 :save {}\r", lossy.display())).snapshot().unsaved);
    assert!(view.press(&format!(":save {}\ry", several.display())).snapshot().unsaved);
    assert_eq!(std::fs::read_to_string(&several).unwrap(), "3o!\n4o!\n");
}

#[test]
fn saving_a_later_generation_leaves_the_drawing_unsaved() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("x.rle");
    let mut view = launch(Setup { edit: true, output: Some(path.clone()), ..watch("o!") });
    assert!(!view.press("l \x13").snapshot().unsaved);
    assert!(view.press(ENTER).tick(3).press(CONTROL_S).notice().contains("that is generation 3"));
    view.press("qs");
    assert_eq!((saved(&path), view.ending()), (shape("2o!"), Some(&Ending::Quit)));
}
