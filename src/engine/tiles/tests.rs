//! What the tiles save themselves, which no comparison of cells can show.

use super::*;
use crate::engine::agreement::kernel_and_setup;
use crate::engine::{EngineOptions, Universe};
use crate::geometry::Orientation;
use crate::pattern::Pattern;
use crate::rule::Rule;

const GLIDER: &str = "bo$2bo$3o!";
const LIGHTWEIGHT: &str = "o2bo$4bo$o3bo$b4o!";

fn placed(rule: &str, parts: &[(&str, Orientation, i64, i64)]) -> Pattern {
    let cells = parts.iter().flat_map(|&(rle, turn, x, y)| {
        let part: Pattern = rle.parse().unwrap();
        let turned: Vec<_> = part.cells.cells().unwrap().map(|it| turn.apply(it.x, it.y)).collect();
        turned.into_iter().map(move |(dx, dy)| (x + dx, y + dy))
    });
    Pattern { rule: Rule::new(rule), ..Pattern::new(CellSet::from_cells(cells).unwrap()) }
}

fn tiles(pattern: &Pattern, threads: usize) -> Tiles {
    let (kernel, setup) = kernel_and_setup(pattern, threads);
    let rim = setup.grid.map(|grid| Rim::new(grid, &pattern.rule));
    Tiles::new(&pattern.cells, kernel, rim, &setup, false).unwrap()
}

fn advance(tiles: &mut Tiles, mut generations: u64) {
    while generations > 0 {
        generations -= tiles.advance(generations, u64::MAX).unwrap();
    }
}

/// The generations that [`search_for_ships`] takes.
const SEARCH: u64 = 96;

/// A shape must be seen twice, and within one tile, so this looks several times.
fn search_for_ships(tiles: &mut Tiles) {
    for _ in 0..SEARCH / 8 {
        (tiles.next_search, tiles.is_long_run) = (0, true);
        advance(tiles, 8);
    }
}

/// Runs it beside HashLife, searching for ships again and again. Gives how many were in flight.
fn ships_in_flight(pattern: &Pattern, stretches: usize) -> Vec<usize> {
    let options = EngineOptions { engine: EngineKind::HashLife, ..EngineOptions::default() };
    let (mut tiles, mut expected) =
        (tiles(pattern, 1), Universe::with_options(pattern, &options).unwrap());
    let stretch = |_| {
        search_for_ships(&mut tiles);
        advance(&mut tiles, 601 - SEARCH);
        expected.advance(601).unwrap();
        assert_eq!(tiles.cells().unwrap(), expected.cells().unwrap());
        assert_eq!(
            (tiles.population(), tiles.bounds()),
            (expected.population(), expected.bounds())
        );
        tiles.escapes.ships.len()
    };
    (0..stretches).map(stretch).collect()
}

#[test]
fn a_ship_leaves_the_tiles_until_it_nears_something() {
    let pattern = placed(
        "Life",
        &[(GLIDER, Orientation::Identity, 0, 0), ("2o$2o!", Orientation::Identity, 900, 901)],
    );
    let counts = ships_in_flight(&pattern, 8);
    assert_eq!((counts[1], counts[7]), (1, 0), "{counts:?}");
}

#[test]
fn ships_of_other_rules_and_periods_leave_too() {
    let pattern = placed(
        "B3/S2-i34q",
        &[("3o$bo!", Orientation::Identity, 0, 0), (GLIDER, Orientation::Identity, 2000, 0)],
    );
    assert_eq!(ships_in_flight(&pattern, 3)[2], 2);
}

#[test]
fn ships_meet_whether_or_not_they_have_left_the_tiles() {
    let mut flights = 0;
    for offset in -30..30 {
        let across = (LIGHTWEIGHT, Orientation::Identity, -700 + offset, 700);
        let against = (GLIDER, Orientation::FlipX, 1400, offset);
        for other in [across, against] {
            let pattern = placed("Life", &[(GLIDER, Orientation::Identity, 0, 0), other]);
            flights += ships_in_flight(&pattern, 7)[1];
        }
    }
    // Where they will pass close by, only one of the two may leave.
    assert!((121..240).contains(&flights), "{flights}");
}

#[test]
fn a_cell_can_be_set_on_a_ship_in_flight() {
    let mut tiles = tiles(&placed("Life", &[(GLIDER, Orientation::Identity, 0, 0)]), 1);
    search_for_ships(&mut tiles);
    advance(&mut tiles, 800 - SEARCH);
    tiles.tidy().unwrap();
    assert_eq!((tiles.escapes.ships.len(), tiles.board.map.len()), (1, 0));
    tiles.set(201, 200, 0).unwrap();
    advance(&mut tiles, 40);
    assert_eq!((tiles.population(), tiles.escapes.ships.len()), (6, 0));
}

#[test]
fn every_kind_of_grid_takes_whole_rounds_and_sleeps() {
    for grid in ["T40,30", "T40+3,30", "P40,30", "K40*,30", "K40,30*+1", "C40,30", "S40"] {
        let mut tiles = tiles(
            &placed(&format!("Life:{grid}"), &[("2o$2o!", Orientation::Identity, -20, 0)]),
            1,
        );
        assert_eq!(tiles.round(4, 1).unwrap(), 4, "{grid}");
        advance(&mut tiles, 1 << 40);
        assert!(tiles.work() < 10_000 && tiles.population() == 4, "{grid}");
    }
}

#[test]
fn the_work_does_not_depend_on_the_threads() {
    for rule in ["Life", "B36/S23:K700*,600"] {
        let mut soup = Pattern::soup(600, 600, 0.4, 1).unwrap();
        soup.cells = soup.cells.translated(-300, -300).unwrap();
        soup.rule = Rule::new(rule);
        let [alone, shared] = [1, 5].map(|threads| {
            let mut tiles = tiles(&soup, threads);
            advance(&mut tiles, 1500);
            (tiles.work(), tiles.cells().unwrap())
        });
        assert_eq!(alone, shared, "{rule}");
    }
}

#[test]
fn a_large_round_comes_in_slices_and_can_be_abandoned() {
    for rule in ["Life", "LifeSuper", "B36/S23:T400,400"] {
        let mut soup =
            Pattern { rule: Rule::new(rule), ..Pattern::soup(400, 400, 0.1, 1).unwrap() };
        soup.cells = soup.cells.translated(-200, -200).unwrap();
        let (mut sliced, mut whole) = (tiles(&soup, 3), tiles(&soup, 1));
        (sliced.board.slice, whole.board.slice) = (10, usize::MAX);
        for (generations, cell) in [(1, None), (30, Some(5)), (3, None), (200, None)] {
            assert_eq!(sliced.round(4, 3).unwrap(), 0, "{rule}");
            assert_eq!(sliced.cells().unwrap(), whole.cells().unwrap(), "{rule}");
            for tiles in [&mut sliced, &mut whole] {
                cell.inspect(|&at| tiles.set(at, at, 1).unwrap());
                advance(tiles, generations);
            }
        }
        assert_eq!(sliced.cells().unwrap(), whole.cells().unwrap(), "{rule}");
    }
}

#[test]
fn the_few_cells_that_change_under_a_table_are_stepped_singly() {
    for turn in Orientation::ALL {
        let parts = [(GLIDER, turn, 0, 0), ("2o$2o!", turn, 0, 30), ("3o!", turn, 55, 0)];
        let pattern = placed("LifeSuper", &parts);
        let options = EngineOptions { engine: EngineKind::Sparse, ..EngineOptions::default() };
        let (mut tiles, mut expected) =
            (tiles(&pattern, 1), Universe::with_options(&pattern, &options).unwrap());
        let mut singly = 0;
        while tiles.board.time < 700 {
            let done = tiles.round(LONG_RUN, 1).unwrap();
            singly += done * u64::from(tiles.trickle.is_some());
        }
        expected.advance(tiles.board.time).unwrap();
        assert_eq!(tiles.cells().unwrap(), expected.cells().unwrap());
        assert!(singly > 0, "{turn:?}");
    }
}
