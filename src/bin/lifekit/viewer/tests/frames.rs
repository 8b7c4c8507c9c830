//! What it looks like.

use std::collections::HashSet;

use insta::assert_snapshot;

use super::*;

const STYLES: [Style; 5] = [Style::Half, Style::Block, Style::Ascii, Style::Braille, Style::Plain];

#[test]
fn styles() {
    let source = "#N Glider\nx = 3, y = 3, rule = B3/S23:P12,7\nbo$2bo$3o!";
    assert_snapshot!(
        STYLES.map(|style| launch(Setup { style, ..watch(source) }).screen()).join("\n")
    );
}

#[test]
fn a_half_block_is_the_brighter_half_on_the_fainter() {
    let terminal = in_colour("x = 4, y = 2, rule = /2/3\nA.AB$.2AA!", Depth::Indexed).terminal();
    let [blank, upper, lower, both, mixed] =
        [33, 34, 35, 36, 37].map(|at| terminal.screen().cell(5, at).unwrap());
    assert_eq!([upper, lower, both].map(|cell| cell.contents()), ["▀", "▄", " "]);
    assert_eq!([upper.bgcolor(), lower.bgcolor()], [blank.bgcolor(); 2]);
    assert_eq!([upper.fgcolor(), lower.fgcolor()], [both.bgcolor(); 2]);
    assert!(mixed.fgcolor() != mixed.bgcolor() && mixed.bgcolor() != blank.bgcolor());
}

fn colours(view: &Lockstep) -> HashSet<String> {
    let (terminal, (columns, rows)) = (view.terminal(), view.viewer.display.window);
    let places = (0..rows as u16 - 2).flat_map(|row| (0..columns as u16).map(move |at| (row, at)));
    let cells = places.map(|(row, column)| terminal.screen().cell(row, column).unwrap().clone());
    let ink = |cell: &vt100::Cell| (cell.contents() != " ").then(|| cell.fgcolor());
    cells
        .flat_map(|cell| [ink(&cell), Some(cell.bgcolor())])
        .flatten()
        .map(|it| format!("{it:?}"))
        .collect()
}

#[test]
fn true_colour_is_that_of_the_pictures_in_either_theme() {
    let mut view = in_colour("x = 3, y = 1, rule = WireWorld\nABC!", Depth::True);
    for theme in [Theme::Dark, Theme::Light] {
        let palette = lifekit::Palette::new(&view.snapshot().rule, theme, Colouring::State);
        let own = (0..4).map(|state| palette.colour(lifekit::Shade::of(state)));
        assert_eq!(colours(&view), own.map(|[r, g, b]| format!("Rgb({r}, {g}, {b})")).collect());
        view.press("t");
    }
}

#[test]
fn ages_trails_and_density_each_add_shades() {
    let mut view = in_colour("r-pentomino", Depth::True);
    assert_eq!(colours(view.tick(40)).len(), 2);
    assert!(colours(view.press("a").tick(40)).len() > 6);
    assert!(colours(view.press("a").tick(40)).len() > 10);
    assert_eq!(colours(view.press("a")).len(), 2);
    assert!(colours(view.press("ZZ")).len() > 4);
}

#[test]
fn hexagons_lie_evenly_around_their_neighbour() {
    assert_snapshot!(editing("x = 3, y = 3, rule = B2/S34H\n2o$obo$b2o!").press("zv").screen());
}

#[test]
fn the_usual_window_has_room_for_hints_in_every_mode() {
    let mut view = watching("#N A name that is rather long\n#CXRLE Gen=1234567\n3o!");
    view.send(Event::Resize(80, 24));
    let line = |keys| view.press(keys).screen().lines().last().unwrap().to_owned();
    assert_snapshot!(["", "FZ", " ", "e", "vll", "m", ":"].map(line).join("\n"));
}

#[test]
fn the_panel_tells_what_it_is() {
    let mut view = watching("r-pentomino");
    assert!(
        view.hold_jobs().send(Event::Resize(80, 24)).press("i").screen().contains("finding out")
    );
    assert_snapshot!(view.answer().tick(60).screen());
}

#[test]
fn the_status_line_shortens() {
    let mut view = editing("#N A name that is rather long\x1b[31m\n#CXRLE Gen=12345\n3o!");
    let line =
        |columns| view.send(Event::Resize(columns, 5)).screen().lines().last().unwrap().to_owned();
    assert_snapshot!([140, 110, 90, 80, 70, 60, 40, 30, 20].map(line).join("\n"));
}

#[test]
fn a_small_window_says_so() {
    assert_eq!(watching("glider").send(Event::Resize(18, 2)).screen(), "window too small\n\n");
    assert_eq!(watching("glider").send(Event::Resize(9, 1)).screen(), "too small\n");
}

#[test]
fn the_keys_fit_the_usual_window() {
    assert_snapshot!(watching("glider").send(Event::Resize(80, 24)).press("?").screen());
}

#[test]
fn the_keys_have_pages_in_a_smaller_one() {
    let mut view = watching("glider");
    view.press("?");
    let pages: String = (0..12).map(|_| view.press("↓").screen()).collect();
    for (_, meaning) in crate::viewer::state::HELP.iter().flat_map(|(_, keys)| *keys) {
        assert!(pages.contains(meaning), "{meaning}");
    }
}

#[test]
fn a_list_with_its_preview() {
    let entries = [
        "#N Fleet\n#C Two gliders.\n3o2b3o!",
        "#N Row\n3o!",
        "#N Glider\n#O Richard K. Guy\n#C It moves.\nbo$2bo$3o!",
    ]
    .map(|source| pattern(source).into());
    assert_snapshot!(launch(setup(Start::Choose(entries.into()))).press("glid").screen());
}

#[test]
fn a_stamp_and_a_question() {
    assert_snapshot!(editing("block").press("zHH pglider\rlllllllq").screen());
}
