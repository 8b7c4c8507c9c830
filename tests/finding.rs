//! Finding and replacing.

use lifekit::{CellSet, Match, Needle, Orientation, Pattern, Rect, identify};

use crate::parts::{after, object, scene};
use crate::support::{Sandbox, lifekit};

fn needle(name: &str) -> Needle {
    let pattern = object(name, 0, Orientation::Identity);
    Needle::new(&pattern, Some(&identify(&pattern, &Default::default()).unwrap())).unwrap()
}

fn matches(needle: &Needle, pattern: &Pattern) -> Vec<Match> {
    needle.matches(pattern).unwrap().collect::<lifekit::Result<_>>().unwrap()
}

/// The islands of a pattern that are a form of a connected object.
fn by_islands(name: &str, pattern: &Pattern) -> Vec<Rect> {
    let phases =
        (0..4).flat_map(|time| Orientation::ALL.map(|turn| object(name, time, turn).cells));
    let forms: Vec<CellSet> = phases.collect();
    let islands = pattern.cells.components(0).unwrap().into_iter();
    islands
        .filter(|it| forms.contains(&it.at_origin().unwrap()))
        .filter_map(|it| it.bounds())
        .collect()
}

#[test]
fn a_match_is_whole_islands_in_any_phase_and_orientation() {
    let soup = Pattern::new(after(&Pattern::soup(400, 300, 0.4, 3).unwrap(), 300));
    for name in ["block", "glider", "blinker", "loaf"] {
        let found: Vec<Rect> = matches(&needle(name), &soup).iter().map(|it| it.area).collect();
        assert!(found.len() > 3 && found == by_islands(name, &soup), "{name}");
    }
}

#[test]
fn a_match_says_how_to_get_it_from_the_needle() {
    for (time, turn) in (0..8).zip(Orientation::ALL) {
        let pattern = object("lwss", time, turn);
        let [found] = matches(&needle("lwss"), &pattern)[..] else { panic!("not one match") };
        assert_eq!(
            object("lwss", found.relation.generations, found.relation.orientation).cells,
            pattern.cells
        );
    }
}

#[test]
fn a_tree_gives_the_same_matches_without_being_listed() {
    let sandbox = Sandbox::new();
    sandbox.run(&["run", "gosper", "-g", "2^23", "-o", "stream.mc"]).clean();
    let stream: Pattern = sandbox.read("stream.mc").parse().unwrap();
    let listed = Pattern::new(CellSet::from_cells(stream.cells.cells().unwrap()).unwrap());
    let [mut in_tree, in_rows] = [&stream, &listed].map(|it| matches(&needle("glider"), it));
    in_tree.sort_by_key(|it| it.area.y);
    assert!(in_rows.len() > 279_000 && in_tree == in_rows);
    sandbox.run(&["run", "gosper", "-g", "2^50", "-o", "vast.mc"]).clean();
    assert_eq!(sandbox.run(&["find", "block", "vast.mc", "--json"]).json().len(), 2);
}

#[test]
fn states_count_and_marks_do_not() {
    let count = |needle: &str, rule: &str, cells: &str| {
        let outcome =
            lifekit(&["find", needle, &format!("x = 0, y = 0, rule = {rule}\n{cells}"), "--json"]);
        outcome.stdout.lines().count()
    };
    assert_eq!(count("block", "LifeHistory:T50,50", "ACB2.2AF$2AB2.2A!"), 1);
    assert_eq!(count("x = 2, y = 1, rule = WireWorld\nAB!", "WireWorld", "AB2.BA2.AC2.ABC!"), 2);
}

#[test]
fn a_replacement_is_turned_and_advanced_as_the_match_was() {
    let (needle, mut pattern) = (needle("loafer"), object("loafer", 2, Orientation::FlipY));
    let found = matches(&needle, &pattern);
    let twins = scene(&[("loafer", 0, 0), ("loafer", 30, 0)]);
    assert_eq!(needle.replace(&mut pattern, &found, &twins).unwrap(), (1, vec![]));
    let [first, second] = &pattern.cells.components(5).unwrap()[..] else { panic!("not two") };
    assert_eq!(
        (first, second),
        (&object("loafer", 2, Orientation::FlipY).cells, &first.translated(30, 0).unwrap())
    );
}

#[test]
fn matches_that_share_cells_are_replaced_once() {
    let outcome =
        lifekit(&["find", "2ob2o$2ob2o!", "2ob2ob2o$2ob2ob2o!", "--replace", "o!", "--one-line"]);
    assert_eq!(outcome.stdout, "o5b2o$6b2o!\n");
    assert!(outcome.stderr.contains("1 place shared cells"), "{}", outcome.stderr);
}

#[test]
fn trouble_is_named_and_is_not_taken_for_no_match() {
    assert!(lifekit(&["find", "x = 0, y = 0\n!", "glider"]).failed(2).contains("no live cells"));
    let message = lifekit(&["find", "block", "HighLife replicator"]).failed(2);
    assert!(message.contains("under B36/S23, but the needle is under B3/S23"), "{message}");
    let mixed = lifekit(&["find", "block", "HighLife replicator", "gosper"]);
    assert_eq!((mixed.status, mixed.stdout.lines().count()), (Some(0), 2));
    assert!(mixed.stderr.contains("were not searched"));
    assert_eq!(lifekit(&["find", "block", "glider"]).status, Some(1));
}

#[test]
fn a_picture_marks_the_matches() {
    let sandbox = Sandbox::new();
    sandbox.run(&["find", "block", "gosper", "-o", "marked.svg"]).clean();
    let picture = sandbox.read("marked.svg");
    assert!(picture.contains("#e0401f") && picture.contains("#8c959f"));
}

/// The pattern on a grid of 12 by 10 cells, moved by going `dx` and `dy` cells across its edges.
fn on_grid(cells: &CellSet, grid: &str, (dx, dy): (i64, i64)) -> Pattern {
    let across = |cell: lifekit::Cell| {
        let (x, y) = (cell.x + dx + 6, cell.y + dy + 5);
        let is_mirrored = grid.starts_with('K') && y.div_euclid(10) % 2 != 0;
        let x = if is_mirrored { 11 - x } else { x };
        (x.rem_euclid(12) - 6, y.rem_euclid(10) - 5)
    };
    let mut pattern =
        Pattern::new(CellSet::from_cells(cells.cells().unwrap().map(across)).unwrap());
    pattern.rule = lifekit::Rule::new(&format!("B3/S23:{grid}"));
    pattern
}

#[test]
fn a_match_may_lie_across_joined_edges() {
    let loaf = object("loaf", 0, Orientation::Identity).cells;
    let with_neighbour = loaf.union(&CellSet::from_cells([(4, 1)]).unwrap()).unwrap();
    let places = (0..12).flat_map(|x| (0..10).map(move |y| (x, y)));
    for (grid, place) in places.flat_map(|place| [("T12,10", place), ("K12*,10", place)]) {
        let mut pattern = on_grid(&loaf, grid, place);
        assert_eq!(after(&pattern, 1), pattern.cells, "{grid} {place:?} is no still life");
        let (needle, touched) = (needle("loaf"), on_grid(&with_neighbour, grid, place));
        assert_eq!(matches(&needle, &touched), [], "{grid} {place:?}");
        let found = matches(&needle, &pattern);
        assert_eq!(needle.cells_of(&pattern, &found).unwrap(), pattern.cells, "{grid} {place:?}");
        let block = object("block", 0, Orientation::Identity);
        assert_eq!(needle.replace(&mut pattern, &found, &block).unwrap().0, 1, "{grid} {place:?}");
        assert_eq!((after(&pattern, 1), pattern.cells.population()), (pattern.cells.clone(), 4));
    }
}
