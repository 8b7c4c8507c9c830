//! Streams, threads and tight memory, which small soups on one thread never meet.

use std::num::NonZeroUsize;

use proptest::prelude::*;

use super::*;
use crate::engine::agreement::{config, kernel_and_setup};
use crate::engine::{EngineOptions, Universe};
use crate::geometry::Orientation;
use crate::pattern::Pattern;
use crate::rule::Rule;

/// Ships, each with its move in four generations.
const SHIPS: [(&str, (i64, i64)); 2] = [("bo$2bo$3o!", (1, 1)), ("o2bo$4bo$o3bo$b4o!", (2, 0))];

fn run(pattern: &Pattern, engine: EngineKind, generations: u64) -> CellSet {
    let options = EngineOptions { engine, ..EngineOptions::default() };
    let mut universe = Universe::with_options(pattern, &options).unwrap();
    universe.advance(generations).unwrap();
    universe.cells().unwrap()
}

fn hashlife(pattern: &Pattern, threads: usize, max_memory: Option<u64>) -> HashLife {
    let (kernel, setup) = kernel_and_setup(pattern, threads);
    let setup = Setup { is_repeatable: false, max_memory: MemoryCap::new(max_memory), ..setup };
    HashLife::new(&pattern.cells, &kernel, &setup, false).unwrap()
}

/// Gives the most work of one call.
fn advance(hashlife: &mut HashLife, mut generations: u64, budget: u64) -> u64 {
    let mut most = 0;
    while generations > 0 {
        let before = hashlife.work();
        generations -= hashlife.advance(generations, budget).unwrap();
        most = most.max(hashlife.work() - before);
    }
    most
}

/// Two streams that fly toward each other, on lanes so many rows apart. The ships are unevenly
/// spaced, and in all their phases.
fn streams(ship: usize, count: i64, rows_apart: i64, seed: u64) -> CellSet {
    let (rle, (dx, dy)) = SHIPS[ship];
    let phases = [0, 1, 2, 3].map(|phase| run(&rle.parse().unwrap(), EngineKind::Sparse, phase));
    let cells = (0..2 * count).flat_map(|index| {
        let die = (seed ^ index as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40;
        let back = 20 + index / 2 * 40 + (die % 25) as i64;
        phases[(die / 25 % 4) as usize].cells().unwrap().map(move |cell| {
            let (x, y) = (cell.x - back * dx, cell.y - back * dy);
            if index % 2 == 0 { (x, y) } else { (-x, rows_apart - y) }
        })
    });
    CellSet::from_cells(cells).unwrap()
}

proptest! {
    #![proptest_config(config(60))]

    /// The nearest lanes collide, some just graze, and a block may stand in the way.
    #[test]
    fn layers_give_the_cells_of_the_sparse_engine(
        (ship, rows_apart, seed) in (0..2_usize, prop_oneof![-12..12_i64, -70..70_i64], any::<u64>()),
        turn in prop::sample::select(Orientation::ALL.to_vec()),
        (x, y, block) in (-600..600_i64, -600..600_i64, -30..30_i64),
        rule in "Life|Life|HighLife|B38/S238",
        steps in prop::collection::vec(prop_oneof![1..40_u64, Just(512), Just(1024)], 1..4),
    ) {
        let (dx, dy) = SHIPS[ship].1;
        let block = "2o$2o!".parse::<Pattern>().unwrap().cells.translated(150 * dx, 150 * dy + block);
        let cells = streams(ship, 6, rows_apart, seed).union(&block.unwrap()).unwrap();
        let cells = cells.oriented(turn).unwrap().translated(x, y).unwrap();
        let mut pattern = Pattern { rule: Rule::new(&rule), ..Pattern::new(cells) };
        let mut layered = hashlife(&pattern, 1, None);
        layered.layering = Layering::On(u64::MAX);
        for step in steps {
            advance(&mut layered, step, u64::MAX);
            pattern.cells = run(&pattern, EngineKind::Sparse, step);
            prop_assert_eq!(layered.population(), pattern.cells.population());
            prop_assert_eq!(&layered.cells().unwrap(), &pattern.cells);
        }
    }
}

#[test]
fn streams_that_pass_each_other_are_parted_and_then_cost_little() {
    for (ship, turn) in
        [0, 1].into_iter().flat_map(|it| [(it, Orientation::Identity), (it, Orientation::Rotate90)])
    {
        let pattern = Pattern::new(streams(ship, 400, 40, 7).oriented(turn).unwrap());
        let mut chosen = hashlife(&pattern, 1, None);
        advance(&mut chosen, 1 << 15, 1_000_000);
        assert_ne!(chosen.root.layers[1], EMPTY);
        assert_eq!(chosen.cells().unwrap(), run(&pattern, EngineKind::Tiles, 1 << 15));

        // By now they lie side by side for their whole length.
        let before = chosen.work();
        advance(&mut chosen, 1 << 15, 1_000_000);
        assert!(chosen.work() - before < before / 20, "{} after {before}", chosen.work() - before);
    }
}

#[test]
fn layers_are_merged_when_their_time_is_up_and_a_cell_can_be_set_in_either() {
    let mut pattern = Pattern::new(streams(0, 20, 40, 7));
    let mut layered = hashlife(&pattern, 1, None);
    layered.layering = Layering::On(u64::MAX);
    advance(&mut layered, 1024, u64::MAX);
    pattern.cells = run(&pattern, EngineKind::Sparse, 1024);
    let gone = CellSet::from_cells(pattern.cells.cells().unwrap().step_by(7)).unwrap();
    gone.cells().unwrap().for_each(|cell| layered.set(cell.x, cell.y, 0).unwrap());
    pattern.cells = pattern.cells.difference(&gone).unwrap();
    assert_ne!(layered.root.layers[1], EMPTY);

    layered.layering = Layering::On(0);
    advance(&mut layered, 256, u64::MAX);
    assert_eq!(layered.root.layers[1], EMPTY);
    assert_eq!(layered.cells().unwrap(), run(&pattern, EngineKind::Sparse, 256));
}

#[test]
fn any_number_of_threads_give_the_same_cells_in_any_memory() {
    for (rule, side, generations) in
        [("Life", 300, 3000), ("345/2/4", 60, 300), ("LifeSuper", 60, 300)]
    {
        let pattern =
            Pattern { rule: Rule::new(rule), ..Pattern::soup(side, side, 0.4, 3).unwrap() };
        let expected = run(&pattern, EngineKind::Tiles, generations);
        for (threads, max_memory) in [(2, None), (5, None), (3, Some(1 << 20))] {
            let mut shared = hashlife(&pattern, threads, max_memory);
            advance(&mut shared, generations, 2_000_000);
            assert_eq!(shared.cells().unwrap(), expected, "{rule} on {threads}");
            assert!(max_memory.is_none_or(|most| shared.bytes() <= most));
        }
    }
}

#[test]
fn growing_and_collecting_come_in_slices_too() {
    let pattern = Pattern::soup(400, 400, 0.4, 3).unwrap();
    let [mut roomy, mut cramped] = [None, Some(1 << 20)].map(|most| hashlife(&pattern, 1, most));
    for hashlife in [&mut roomy, &mut cramped] {
        let most = advance(hashlife, 4096, 50_000);
        assert!(most < 300_000 && hashlife.work() > 20 * most, "{most} of {}", hashlife.work());
    }
    assert!(roomy.bytes() > 4 * cramped.bytes());
    assert_eq!(cramped.cells().unwrap(), run(&pattern, EngineKind::Tiles, 4096));
}

#[test]
fn repeatable_work_is_the_same_on_any_number_of_threads() {
    let pattern = Pattern::soup(200, 200, 0.4, 3).unwrap();
    let [alone, shared] = [1, 4].map(|threads| {
        let threads = NonZeroUsize::new(threads);
        let options = EngineOptions { engine: EngineKind::HashLife, threads, ..Default::default() };
        let mut universe = Universe::repeatable(&pattern, &options).unwrap();
        universe.advance(2000).unwrap();
        universe.work()
    });
    assert_eq!(alone, shared);
}
