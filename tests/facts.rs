//! Known facts of Life and its relatives, on each engine.

use lifekit::{Catalog, CellSet, EngineKind, EngineOptions, Error, Limit, Pattern, Universe};

const ENGINES: [EngineKind; 4] =
    [EngineKind::Auto, EngineKind::Sparse, EngineKind::Tiles, EngineKind::HashLife];

fn named(name: &str) -> Pattern {
    Catalog::builtin().find(name).unwrap().clone()
}

fn under(rule: &str, cells: &str) -> Pattern {
    format!("x = 0, y = 0, rule = {rule}\n{cells}").parse().unwrap()
}

fn on(engine: EngineKind, pattern: &Pattern) -> lifekit::Result<Universe> {
    let mut options = EngineOptions::default();
    options.engine = engine;
    Universe::with_options(pattern, &options)
}

/// The cells after some generations, on which every engine that runs the rule must agree.
#[track_caller]
fn after(pattern: &Pattern, generations: u64) -> CellSet {
    let engines = &ENGINES[..if pattern.rule.grid().is_some() { 3 } else { 4 }];
    let mut results = engines.iter().map(|&engine| {
        let mut universe = on(engine, pattern).unwrap();
        universe.advance(generations).unwrap();
        universe.cells().unwrap()
    });
    let first = results.next().unwrap();
    assert!(results.all(|other| other == first));
    first
}

#[test]
fn a_glider_moves_one_cell_diagonally_in_four_generations() {
    let glider = under("Life", "bo$2bo$3o!");
    assert_eq!(after(&glider, 400), glider.cells.translated(100, 100).unwrap());
}

#[test]
fn methuselahs_end_as_the_books_say() {
    assert_eq!(
        [129, 130].map(|generation| after(&named("diehard"), generation).population()),
        [2, 0]
    );
    assert_eq!(after(&named("r-pentomino"), 1103).population(), 116);
    assert_eq!(after(&named("acorn"), 5206).population(), 633);
}

#[test]
fn the_gosper_gun_adds_five_cells_every_thirty_generations_for_ever() {
    assert_eq!(after(&named("gosper"), 300).population(), 36 + 50);
    let mut universe = Universe::new(&named("gosper")).unwrap();
    universe.advance(3 * 10_u64.pow(17)).unwrap();
    assert_eq!(universe.population(), 36 + 5 * 10_u128.pow(16));
}

#[test]
fn the_highlife_replicator_doubles_in_twelve_generations() {
    let replicator = under("HighLife", "2b3o$bo2bo$o3bo$o2bo$3o!");
    let copy = |by| replicator.cells.translated(by, by).unwrap();
    assert_eq!(after(&replicator, 12), copy(-2).union(&copy(2)).unwrap());
}

#[test]
fn a_lone_cell_survives_under_s0() {
    assert_eq!(after(&under("B3/S0", "o!"), 3).population(), 1);
}

#[test]
fn a_dying_cell_passes_through_every_state() {
    let cell = under("/2/256", "A!");
    assert_eq!([1, 254, 255].map(|generations| after(&cell, generations).get(0, 0)), [2, 255, 0]);
}

#[test]
fn history_leaves_a_trail_keeps_marks_and_kills_at_walls() {
    assert_eq!(
        after(&under("LifeHistory", ".D$AEC!"), 1),
        under("LifeHistory", ".C$BED$.A!").cells
    );
    assert_eq!(after(&under("LifeHistory", "ACF$2A!"), 1), under("LifeHistory", "ADF$AB!").cells);
}

#[test]
fn a_glider_comes_home_on_a_torus_and_mirrored_on_a_klein_bottle() {
    let (torus, bottle) = (under("B3/S23:T8,8", "bo$2bo$3o!"), under("B3/S23:K8*,8", "bo$2bo$3o!"));
    assert_eq!(after(&torus, 32), torus.cells);
    assert_ne!(after(&bottle, 32), bottle.cells);
    assert_eq!(after(&bottle, 64), bottle.cells);
}

#[test]
fn a_long_run_on_a_torus_skips_its_laps() {
    let torus = under("B3/S23:T8,8", "bo$2bo$3o!");
    let mut universe = Universe::new(&torus).unwrap();
    universe.advance((1 << 60) + 5).unwrap();
    assert_eq!(universe.cells().unwrap(), after(&torus, 5));
}

#[test]
fn a_vast_grid_costs_only_its_cells() {
    let corner = under("B3/S23:T2000000000", "3o$o$bo!");
    assert_eq!(after(&corner, 40).bounds().map(|bounds| bounds.x), Some(999_999_990));
}

#[test]
fn passing_the_coordinate_limit_is_an_error() {
    let glider =
        Pattern::new(under("Life", "bo$2bo$3o!").cells.translated((1 << 62) - 10, 0).unwrap());
    for engine in ENGINES {
        let mut universe = on(engine, &glider).unwrap();
        universe.advance(20).unwrap();
        assert!(matches!(universe.advance(100), Err(Error::Limit(Limit::Coordinates))), "{engine}");
    }
    let far = Universe::new(&named("lwss")).unwrap().advance(u64::MAX);
    assert!(matches!(far, Err(Error::Limit(Limit::Coordinates))));
}

#[test]
fn the_memory_cap_ends_an_explosion_at_a_whole_generation() {
    let seeds = under("Seeds", "2o$obo$3bo!");
    for engine in ENGINES {
        let mut options = EngineOptions::default();
        (options.engine, options.max_memory) = (engine, Some(150_000));
        let mut universe = Universe::with_options(&seeds, &options).unwrap();
        assert!(
            matches!(universe.advance(1 << 20), Err(Error::Limit(Limit::Memory(150_000)))),
            "{engine}"
        );
        let mut expected = Universe::new(&seeds).unwrap();
        expected.advance(universe.generation()).unwrap();
        assert_eq!(universe.cells().unwrap(), expected.cells().unwrap(), "{engine}");
    }
}

#[test]
fn a_seed_gives_the_same_soup_in_every_release() {
    let soups =
        [0.5, 0.3].map(|density| Pattern::soup(70, 2, density, 1).unwrap().to_rle().unwrap());
    insta::assert_snapshot!(soups.concat());
}
