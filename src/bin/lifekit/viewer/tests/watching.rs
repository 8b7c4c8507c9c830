//! Time, the camera, the torus and the list.

use crossterm::event::MouseButton::Left;
use lifekit::Universe;

use super::*;

#[test]
fn pauses_and_steps() {
    let mut view = watching("glider");
    assert_eq!(view.tick(3).press(" ").tick(5).snapshot().generation, 3);
    assert!(!view.viewer.wants_tick());
    assert_eq!(view.press("n").shape(), shape("glider"));
    assert_eq!(view.press(" ").tick(2).snapshot().generation, 6);
}

#[test]
fn goes_back_to_any_generation() {
    let mut view = watching("r-pentomino");
    view.press("]]]]").tick(12);
    for generation in (180..192).rev() {
        let mut universe = Universe::new(&pattern("r-pentomino")).unwrap();
        universe.advance(generation).unwrap();
        assert_eq!(view.press("b").cells(), universe.cells().unwrap());
    }
    assert_eq!(view.rush("bbbnb").snapshot().generation, 177);
    assert_eq!(view.press("rb").notice(), "nothing is known before generation 0");
    assert_eq!(view.cells(), pattern("r-pentomino").cells);
}

#[test]
fn speed_and_stride_have_their_limits() {
    let mut view = watching("blinker");
    assert_eq!(view.press("+=").viewer.speed.fps, 20);
    assert_eq!(view.press("++++++").viewer.speed.fps, 60);
    assert_eq!(view.press(&"-_".repeat(10)).viewer.speed.fps, 1);
    assert_eq!(view.press("[]]][").tick(2).snapshot().generation, 8);
}

#[test]
fn ends_at_the_very_generation_whatever_the_stride() {
    let settings = Settings { generations: Some(10), ..Settings::default() };
    let mut view = Lockstep::new(watch("#CXRLE Gen=100\n3o!"), settings, WINDOW);
    assert_eq!(view.press("]]]").tick(1).ending(), None);
    assert_eq!(view.tick(1).ending(), Some(&Ending::Finished));
    assert_eq!(view.snapshot().generation, 110);
}

#[test]
fn cells_out_of_sight_live_on_and_can_be_fitted_or_followed() {
    let is_shown = |view: &Lockstep| view.viewer.camera.shows_all(view.snapshot().bounds.unwrap());
    let mut view = watching("glider");
    assert!(!is_shown(view.tick(100)));
    assert!(is_shown(view.press("f")));
    assert!(is_shown(view.press("F]]]]]]]").tick(5)) && view.viewer.is_drawn_for_camera());
    assert!(!is_shown(view.press("l").tick(1)), "panning ends the following");
    assert!(is_shown(view.press("r")));
}

#[test]
fn the_mouse_drags_the_picture_and_zooms_about_itself() {
    let mut view = watching("pulsar");
    let held = view.viewer.camera.cell_at((10, 4));
    view.mouse(MouseEventKind::Down(Left), 10, 2).mouse(MouseEventKind::Drag(Left), 30, 6);
    assert_eq!(view.viewer.camera.cell_at((30, 12)), held);
    let camera = view.mouse(MouseEventKind::ScrollUp, 30, 6).viewer.camera;
    assert_eq!((camera.zoom, camera.cell_at((30, 12))), (-1, held));
}

#[test]
fn the_torus_follows_the_window_until_it_is_edited() {
    let mut view = ecosystem();
    let rule = |view: &mut Lockstep, columns, rows| {
        view.send(Event::Resize(columns, rows)).snapshot().rule.to_string()
    };
    let before = view.cells();
    assert_eq!(rule(&mut view, 2, 2), "B3/S23:T60,40");
    assert_eq!(view.tick(1).snapshot().generation, 1);
    assert_eq!(rule(&mut view, 80, 31), "B3/S23:T80,60");
    assert_ne!(view.cells(), before);
    let fitting = view.cells().cropped(lifekit::Rect::spanning((-20, -15), (19, 14))).unwrap();
    assert_eq!(rule(&mut view, 40, 16), "B3/S23:T40,30");
    assert_eq!(view.cells(), fitting);
    view.press("e ");
    assert_eq!(rule(&mut view, 50, 10), "B3/S23:T50,30");
}

#[test]
fn wrapping_is_a_choice_and_cuts_nothing() {
    let rule = |source, wrap| {
        let view = Lockstep::new(watch(source), Settings { wrap, ..Settings::default() }, WINDOW);
        assert_eq!(view.snapshot().population, pattern(source).cells.population());
        view.snapshot().rule.to_string()
    };
    assert_eq!(rule("#CXRLE Pos=900,900\n3o!", Some(true)), "B3/S23:T72,22");
    assert_eq!(rule("o98bo!", Some(true)), "B3/S23:T116,22");
    assert_eq!(rule("x = 3, y = 1, rule = B3/S23:T9,9\n3o!", None), "B3/S23:T9,9");
    assert_eq!(rule("x = 3, y = 1, rule = B3/S23:T9,9\n3o!", Some(false)), "B3/S23");
}

#[test]
fn triangles_keep_pointing_their_way_on_the_windows_torus() {
    let populations = |source: &str, wrap, window| {
        let mut view =
            Lockstep::new(watch(source), Settings { wrap, ..Settings::default() }, window);
        [(); 2].map(|()| view.tick(1).snapshot().population)
    };
    for place in ["0,0", "1,0", "0,1", "7,-3"] {
        let source = format!("#CXRLE Pos={place}\nx = 4, y = 2, rule = B2/S12L\n2obo$bo!");
        for window in [(72, 12), (73, 13), (74, 14), (75, 15)] {
            assert_eq!(
                populations(&source, Some(true), window),
                populations(&source, None, WINDOW)
            );
        }
    }
}

#[test]
fn an_ecosystem_is_seeded_afresh_unless_it_was_edited() {
    let restarts = |view: &mut Lockstep| (0..3000).any(|_| view.tick(1).snapshot().generation == 0);
    let mut view = ecosystem();
    let first = view.cells();
    assert_ne!(view.press("r").cells(), first);
    assert!(restarts(&mut view));
    assert!(!restarts(view.press("E l l \r")));
    assert_eq!(view.press("r").shape(), shape("3o!"));
}

#[test]
fn a_rule_that_cannot_run_is_shown_and_edited() {
    let mut view = watching("x = 3, y = 1, rule = JvN29\nABC!");
    assert!(view.notice().starts_with("cannot run the rule JvN29"));
    assert_eq!(view.press(" ").tick(3).snapshot().generation, 0);
    assert_eq!(view.press("ej3 ").shape(), shape("x = 3, y = 2, rule = JvN29\nABC$.C!"));
}

#[test]
fn the_list_finds_by_alias_and_opens() {
    let mut view = watching("block");
    assert_eq!(view.press("olwss\r").snapshot().name.as_deref(), Some("Lightweight spaceship"));
    assert!(view.press("oqqq\r").screen().contains("no match"));
    assert_eq!(view.press(ESCAPE).ending(), None);

    let list = || launch(setup(Start::Choose(vec![pattern("tub").into(), pattern("toad").into()])));
    assert_eq!(list().press("↓↓\r").shape(), shape("toad"));
    assert_eq!(list().press(ESCAPE).ending(), Some(&Ending::Quit));
}

#[test]
fn only_the_latest_question_is_answered() {
    let answer = |number, text: &str| {
        [Input::Done(
            number,
            Outcome::Identified(Findings { verdict: text.into(), ..Findings::default() }),
        )]
    };
    let mut view = editing("glider");
    view.hold_jobs().press("vii").update(answer(1, "old"));
    assert!(view.notice().starts_with("finding out"));
    view.update(answer(2, "new"));
    assert_eq!(view.notice(), "new");
}

#[test]
fn no_keys_in_any_window_make_it_panic() {
    use rand_pcg::rand_core::Rng;

    let alphabet: Vec<char> =
        "   nb+-[reEhjklHJKLzzZZZfFosy?cuvxmdpP2iatV/.,\r\x1b\x1b\x12↓".chars().collect();
    let mut random = rand_pcg::Pcg64::new(1, 1);
    let mut below = |limit: usize| random.next_u32() as usize % limit;
    let far = "#CXRLE Pos=4611686018427387902,-4611686018427387904\n2o$2o!";
    for mut view in [
        ecosystem(),
        blank(),
        watching("gosper"),
        watching(far),
        watching("x = 3, y = 2, rule = B2/S34H\n3o$obo!"),
    ] {
        for _ in 0..1500 {
            let (column, row) = (below(50) as u16, below(16) as u16);
            match below(20) {
                0 => view.send(Event::Resize(column, row)),
                1 => view.mouse(MouseEventKind::Down(Left), column, row),
                2 => view.mouse(MouseEventKind::ScrollDown, column, row),
                3 if view.viewer.camera.zoom < 3 => {
                    view.mouse(MouseEventKind::Drag(Left), column, row)
                }
                4 => view.tick(1),
                _ => view.press(&alphabet[below(alphabet.len())].to_string()),
            };
            // It must write no file.
            view.viewer
                .dialog
                .take_if(|dialog| matches!(dialog, crate::viewer::state::Dialog::Prompt(_)));
            assert_eq!(screen::render(&view.viewer).size(), view.viewer.display.window);
        }
    }
}
