//! Drawing, undoing, stamping and selecting.

use crossterm::event::MouseButton::Left;

use super::*;

#[test]
fn draws_undoes_and_redoes() {
    let mut view = blank();
    assert_eq!(view.press(" l → j ↓ u").shape(), shape("3o$2bo!"));
    assert_eq!(view.press(CONTROL_R).shape(), shape("3o$2bo$2bo!"));
    assert_eq!(view.press("c").snapshot().population, 0);
    assert_eq!(view.press("u ").shape(), shape("3o$2bo!"));
    assert_eq!(view.press(CONTROL_R).notice(), "nothing to redo");
}

#[test]
fn undo_goes_back_through_a_run() {
    let mut view = blank();
    view.press(" l l \r").tick(1).press("eLL ");
    assert_eq!(view.press("u").shape(), shape("o$o$o!"));
    assert_eq!(view.press("u").shape(), shape("3o!"));
    assert_eq!(view.press("u").shape(), shape("2o!"));
    assert_eq!(view.press(&CONTROL_R.repeat(3)).snapshot().population, 4);
}

#[test]
fn a_step_comes_before_the_edit_typed_after_it() {
    assert_eq!(watching("3o!").press(" ").rush("ne ").shape(), shape("o2$o!"));
}

#[test]
fn a_drag_draws_a_line_that_is_undone_as_one() {
    let mut view = blank();
    view.mouse(MouseEventKind::Down(Left), 5, 2).mouse(MouseEventKind::Drag(Left), 9, 4);
    view.mouse(MouseEventKind::Drag(Left), 7, 3).mouse(MouseEventKind::Up(Left), 7, 3);
    assert_eq!(view.shape(), shape("o$bo$2bo$3bo$4bo!"));
    view.mouse(MouseEventKind::Down(Left), 5, 2).mouse(MouseEventKind::Drag(Left), 7, 3);
    assert_eq!(view.shape(), shape("o$bo!"), "a stroke from a live cell erases");
    assert_eq!(view.press("uu").snapshot().population, 0);
}

#[test]
fn a_click_takes_the_half_of_the_character_that_the_cursor_is_in() {
    let mut view = blank();
    view.mouse(MouseEventKind::Down(Left), 5, 2).press("k").mouse(MouseEventKind::Down(Left), 5, 2);
    assert_eq!(view.shape(), shape("o$o!"));
}

#[test]
fn stamps_from_the_list_or_a_paste_turned_and_flipped() {
    assert_eq!(blank().press("pblinker\r jjr\r").snapshot().population, 6);
    for (turns, stamped) in
        [("", "3o$o!"), ("r", "2o$bo$bo!"), ("R", "o$o$2o!"), ("f", "3o$2bo!"), ("F", "o$3o!")]
    {
        let mut view = watching("x = 0, y = 0\n!");
        view.send(Event::Paste("x = 3, y = 2\r3o$o!\r".into())).press(turns).press(ENTER);
        assert_eq!(view.shape(), shape(stamped), "after {turns}");
    }
    assert!(blank().send(Event::Paste("<html>".into())).notice().contains("no pattern"));
}

#[test]
fn cuts_copies_and_moves_a_selection() {
    let selected = || {
        let mut view = editing("3o2$o!");
        view.press("hkvll");
        view
    };
    assert_eq!(selected().press("y").copied().cells, shape("3o!"));
    assert_eq!(selected().press("d").shape(), shape("o!"));
    assert_eq!(selected().press("x").shape(), shape("o!"));
    assert_eq!(selected().rush("xjjjP\r").shape(), shape("o$b3o!"));
    assert_eq!(selected().rush("mll ").shape(), shape("2b3o2$o!"));
    assert_eq!(selected().press("ml u").shape(), shape("3o2$o!"));
    assert_eq!(selected().press("mll\x1b").shape(), shape("3o2$o!"));
}

#[test]
fn nothing_is_drawn_outside_a_bounded_grid() {
    let mut view = editing("x = 0, y = 0, rule = B3/S23:P5,5\n!");
    assert_eq!(view.press("LL").viewer.editor().unwrap().cursor, (2, 0));
    assert_eq!(view.send(Event::Paste("3o!".into())).press(ENTER).snapshot().population, 2);
    assert_eq!(view.notice(), "what lies outside the grid was left out");
}

#[test]
fn more_cells_than_can_be_listed_are_edited_but_not_copied() {
    let levels = (4..=24).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3));
    let blocks = format!("[M2]\n$.**$.**$\n{}", levels.collect::<String>());
    let mut view = editing(&blocks);
    assert_eq!(view.snapshot().population, 1 << 44);
    assert_eq!(view.press("\x1be ").snapshot().population.abs_diff(1 << 44), 1);
    assert!(view.press("y").notice().starts_with("too large"));
    assert!(view.press("P").notice().contains("one edit"));
    assert_eq!(view.press("cuu").snapshot().population, 1 << 44);
}

#[test]
fn undo_goes_back_to_the_start_through_a_run_before_the_first_edit() {
    assert_eq!(watching("glider").tick(8).press("e uu").snapshot().generation, 0);
}

#[test]
fn keys_wait_for_a_stamp_that_is_being_made() {
    let mut view = blank();
    view.hold_jobs().send(Event::Paste("bo$2bo$3o!".into())).press(" \x1b");
    assert_eq!(view.snapshot().population, 0);
    assert_eq!(view.answer().shape(), shape("glider"));
}

#[test]
fn esc_stops_a_slow_stamp_or_source() {
    for keys in ["pglider\r", ":open glider\r"] {
        let mut view = blank();
        let (number, _) = view.hold_jobs().press(keys).last_job();
        view.update([Input::Slow(number)]);
        assert!(view.notice().contains("esc stops"));
        view.press(" \x1b");
        assert!(matches!(view.effects.last(), Some(Effect::Stop(it)) if *it == number));
        // Its outcome comes too late, and the keys are the editor's again.
        assert_eq!(view.answer().press(" ").shape(), shape("o!"));
    }
}

#[test]
fn copying_all_does_not_take_the_place_of_a_cut_that_follows_at_once() {
    assert_eq!(editing("3o!").rush("yvx").shape(), shape("obo!"));
}
