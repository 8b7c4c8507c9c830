//! The editor's aids for building.

use super::*;

/// The editor on a block at the origin, holding a glider whose corner is 6 to the left and 8 up.
fn aiming() -> Lockstep {
    let mut view = editing("block");
    view.send(Event::Paste("bo$2bo$3o!".into()));
    let corner =
        |view: &Lockstep| view.viewer.editor().map(|it| it.stamp().unwrap().corner(it.cursor));
    let (x, y) = corner(&view).unwrap();
    view.press(&"h".repeat((x + 6) as usize)).press(&"k".repeat((y + 8) as usize));
    view
}

fn last_copy(view: &Lockstep) -> &str {
    let mut effects = view.effects.iter().rev();
    effects.find_map(|it| if let Effect::Copy(text) = it { Some(text) } else { None }).unwrap()
}

#[test]
fn the_forecast_follows_each_nudge() {
    let mut view = aiming();
    let said = ["w", "l", "llll", "w"].map(|keys| view.press(keys).viewer.aids().concat());
    let dies = |time| format!("→ dies out after {time} generations");
    assert_eq!(said, [dies(19), dies(41), "→ ash: Glider + Block".into(), String::new()]);
    assert_eq!(view.snapshot().population, 4);
}

#[test]
fn a_mark_gives_the_offset_and_the_lane() {
    let mut view = aiming();
    assert_eq!(
        view.press("Mlljn").viewer.aids(),
        ["from the mark +2,+2; lane +1 to the southeast"]
    );
    assert!(view.screen().contains("lane +1"));
    assert_eq!(blank().press("Mlllk").viewer.aids(), ["from the mark +3,-1; lanes \\ +4 and / +2"]);
    assert!(blank().press("MM").viewer.aids().is_empty());
}

#[test]
fn a_selection_steps_back_past_its_start_and_is_copied_as_a_placement() {
    let mut view = editing("glider");
    view.press("Vbbbb\rV@");
    assert_eq!(last_copy(&view), "Glider@-1,-1");
    assert_eq!(last_copy(aiming().press("@")), "Glider@-6,-8");
    assert_eq!(last_copy(editing("5o$o!").press("V@")), "'5o$o!@0,0'");
}

#[test]
fn a_selection_is_completed_to_a_still_life_in_place() {
    let mut view = editing("2o$obo$2bo!");
    assert!(view.press("VS").screen().contains("a still life of 7 cells"));
    view.press("\rV@");
    assert_eq!(last_copy(&view), "'Eater 1@0,0'");
    // Here a cell must be added inside the selection.
    assert!(editing("obo$bo!").press("VS").screen().contains("a still life of"));
    assert!(editing("3o$3o!").press("VS").screen().contains("no still life within 8"));
}

#[test]
fn a_selection_is_replaced_by_a_parent() {
    let mut view = editing("block");
    let before = view.snapshot().bounds;
    assert_eq!(view.press("VB\r").snapshot().population, 3);
    assert_eq!(view.press("n").snapshot().bounds, before);
    assert_eq!(view.snapshot().population, 4);
}
