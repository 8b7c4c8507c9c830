//! Framing, the editor's tools, and going through a collection.

use crossterm::event::MouseButton::Left;
use lifekit::Rect;

use super::*;
use crate::viewer::Entry;

fn selection(view: &Lockstep) -> Rect {
    view.viewer.editor().unwrap().selection().unwrap()
}

#[test]
fn fitting_and_following_leave_out_the_gliders_that_have_escaped() {
    let mut view = watching("r-pentomino");
    assert_eq!(view.press(":go 20000\rf").viewer.camera.zoom, 2);
    assert_eq!(view.press("f").viewer.camera.zoom, 9);
    assert_eq!(view.press("F ").tick(3).viewer.camera.zoom, 2);
}

#[test]
fn a_followed_spaceship_stays_still() {
    for (name, period) in [("glider", 4), ("hwss", 4), ("copperhead", 10)] {
        let mut view = watching(name);
        view.press("F");
        let mut picture =
            || view.tick(1).screen().trim_end().rsplit_once('\n').unwrap().0.to_owned();
        let pictures: Vec<String> = (0..20 * period).map(|_| picture()).collect();
        assert!(pictures[period..] == pictures[..19 * period], "{name}");
    }
}

#[test]
fn following_works_in_the_editor() {
    let mut view = editing("glider");
    view.press("F").press(&"n".repeat(200));
    assert!(view.viewer.camera.shows_all(view.snapshot().bounds.unwrap()));
    assert!(view.viewer.camera.shows(view.viewer.editor().unwrap().cursor));
}

#[test]
fn the_panel_follows_the_edits() {
    let mut view = blank();
    assert!(view.hold_jobs().press("i l l ").answer().screen().contains("Blinker"));
    assert!(view.rush(" jh h ").answer().screen().contains("Block"), "{}", view.screen());
}

#[test]
fn a_selection_is_filled_at_random_again_and_again() {
    let mut view = editing("o!");
    let first = view.press("lvLJr\x1b").cells();
    assert!((25..57).contains(&first.population()) && first.get(0, 0) == 1);
    assert_eq!(first.bounds(), Some(Rect { x: 0, y: 0, width: 10, height: 9 }));
    assert_ne!(view.press("vHKr\x1b").cells(), first);
    assert_eq!(view.press("uu").shape(), shape("o!"));
}

#[test]
fn an_object_is_selected_and_its_copies_are_visited() {
    let mut view = editing("3o10b2o$13b2o4$6bo$6bo$6bo3$20b3o!");
    assert_eq!(view.press("KV").notice(), "there is no cell near the cursor");
    assert_eq!(selection(view.press("jjjHhV")), Rect { x: 0, y: 0, width: 3, height: 1 });
    assert_eq!(selection(view.press("/")), Rect { x: 6, y: 5, width: 1, height: 3 });
    assert_eq!(view.notice(), "2 of 3; / goes on");
    assert_eq!(selection(view.rush("//")).y, 0);
    assert_eq!(view.press("LllV/").notice(), "it is nowhere else");
}

#[test]
fn a_stamp_steps_through_its_phases() {
    let stamped =
        |keys| blank().send(Event::Paste("3o$2bo$bo!".into())).press(keys).press(ENTER).shape();
    assert_eq!(stamped("n"), shape("bo$b2o$obo!"));
    assert_eq!(stamped("nnnn"), shape("3o$2bo$bo!"));
    assert_eq!(stamped("nnfbb"), shape("3o$o$bo!"));
    assert_eq!(stamped("bbb"), stamped("n"));
    assert!(blank().send(Event::Paste("2o!".into())).press("n").notice().contains("dead"));
}

#[test]
fn a_mouse_coordinate_of_0_is_the_edge() {
    let mut view = blank();
    let corner = view.viewer.camera.cell_at((0, 1));
    view.mouse(MouseEventKind::Down(Left), u16::MAX, u16::MAX);
    assert_eq!(view.viewer.editor().unwrap().cursor, corner);
}

fn collection() -> Lockstep {
    let entry =
        |(name, file): (&str, &str)| Entry { file: Some(file.into()), ..pattern(name).into() };
    let entries = [("tub", "a/x1.rle"), ("toad", "a/y.rle"), ("beacon", "b/x2.cells")];
    launch(setup(Start::Choose(entries.map(entry).into())))
}

#[test]
fn one_key_goes_to_the_next_pattern_and_one_to_the_previous() {
    let mut view = collection();
    assert_eq!(view.press("\r.").shape(), shape("toad"));
    assert_eq!(view.press("..").notice(), "this is the last of the list");
    assert_eq!(view.press(",,").shape(), shape("tub"));
    assert!(watching("tub").press(".").notice().starts_with("there is no list"));
}

#[test]
fn the_list_shows_and_finds_files_and_remembers_its_search() {
    let mut view = collection();
    assert!(view.screen().contains("x2.cells"));
    assert_eq!(view.press("x\r.").shape(), shape("beacon"));
    let again = view.press("o").screen();
    assert!(again.contains("Open: x") && again.contains("2 of 2"), "{again}");
    assert_eq!(view.press("pulsar\r").shape(), shape("pulsar"), "the catalogue is searched last");
}
