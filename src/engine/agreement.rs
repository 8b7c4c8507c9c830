//! Every engine, on every vector path that this CPU has, against the sparse one.
//!
//! `LIFEKIT_MORE_CASES=30` tries thirty times as many cases.

use std::num::NonZeroUsize;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::compiled::Compiled;
use super::interface::Setup;
use super::kernel::Kernel;
use super::kernel::cpu::Backend;
use super::memory::MemoryCap;
use super::{EngineKind, EngineOptions, Universe};
use crate::catalog::Catalog;
use crate::pattern::{Cell, CellSet, Pattern, Raster};
use crate::rule::Rule;
use crate::rule::table::{Table, orbit};

/// What an engine's own tests start it with.
pub(super) fn kernel_and_setup(pattern: &Pattern, threads: usize) -> (Kernel, Setup) {
    let definition = pattern.rule.definition().unwrap();
    let Compiled::Square(kernel) = Compiled::of(definition, Backend::chosen().unwrap()) else {
        panic!("a range rule")
    };
    let setup = Setup {
        grid: pattern.rule.grid().copied(),
        is_upside_down: false,
        threads: threads.try_into().ok(),
        is_repeatable: true,
        max_memory: MemoryCap::new(None),
    };
    (kernel, setup)
}

pub(super) fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases: cases * std::env::var("LIFEKIT_MORE_CASES").map_or(1, |it| it.parse().unwrap()),
        rng_seed: RngSeed::Fixed(1970),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..ProptestConfig::default()
    }
}

fn rules() -> impl Strategy<Value = String> {
    let isotropic = prop::collection::vec(0..512_u16, 20..90).prop_map(|examples| {
        Rule::isotropic(
            examples.into_iter().fold(Table::EMPTY, |table, cells| table | orbit(cells)),
        )
        .to_string()
    });
    let known = [
        "Life",
        "LifeHistory",
        "B0123478/S01234678",
        "B026/S1",
        "B3/S2-i34q",
        "23/3/2",
        "2-a3/3ai/4",
    ];
    prop_oneof![
        3 => prop::sample::select(known.to_vec()).prop_map(String::from),
        2 => "B[0-8]{1,3}/S[0-8]{0,4}",
        1 => "B[0-4]{1,2}/S[0-4]{0,3}[HV]",
        1 => "B[2-4]{1,2}/S[0-4]{1,3}[HV]?History",
        2 => "[0-8]{0,4}/[1-8]{1,3}/([3-9]|1[0-9]|129|130|256)",
        1 => "MAP([A-Za-z0-9+/]{85}|[A-Za-z0-9]{21}|[A-Za-z0-9]{5})A",
        2 => isotropic,
        1 => "(Life|HighLife|B2/S34H|B2-a/S12)(Super|Investigator)|WireWorld",
        3 => tables(),
    ]
}

/// Range rules of every shape, with counts low enough that a blot of soup does something.
fn range_rules() -> impl Strategy<Value = String> {
    let counts = || "([0-9]|1[0-9])?(,[1-4]-[4-9])?";
    let named = (2..7, "[MNC2BD+X*#HA3LG]");
    let listed = prop_oneof![
        "@[0-9A-F]{6}[HL]?".prop_map(|shape| (2, shape)),
        "W[0-9A]{25}[HL]?(,[01][1-3][0-3])?".prop_map(|shape| (2, shape)),
        "W([0-38][0-9A-F]){25}".prop_map(|shape| (2, shape)),
        "W[0-3]{9}(L|,012)".prop_map(|shape| (1, shape)),
    ];
    (prop_oneof![2 => named, 1 => listed], "0|3|3|9", counts(), counts())
        .prop_map(|((range, shape), states, survivals, births)| {
            let [survivals, births] = [&survivals, &births].map(|it| it.trim_start_matches(','));
            format!("R{range},C{states},S{survivals},B{births},N{shape}")
        })
        .prop_filter("it runs", |rule| Rule::new(rule).check_runnable().is_ok())
}

/// Rule tables of few and of many states, as the fast engines remember them in different ways.
fn tables() -> impl Strategy<Value = String> {
    let neighbourhoods = vec![("Moore", 8), ("vonNeumann", 4), ("hexagonal", 6)];
    let states = prop::sample::select(vec![3, 4, 5, 7, 9, 18, 19, 256]);
    let lines = prop::collection::vec(("[012]", "[012abc___]{8}", 0..1000), 5..40);
    (prop::sample::select(neighbourhoods), states, "none|rotate2|permute", lines).prop_map(
        |((neighbourhood, size), states, symmetries, lines)| {
            let all: Vec<String> = (0..states).map(|state| state.to_string()).collect();
            let mut text = format!(
                "@RULE Random\n@TABLE\nn_states:{states}\nneighborhood:{neighbourhood}\n\
                 symmetries:{symmetries}\nvar a=0,1\nvar b=0,2\nvar c=1,2\n"
            );
            (0..size).for_each(|at| text += &format!("var _{at}={}\n", all.join(",")));
            text += &format!("{}0\n", "0,".repeat(size + 1));
            for (cell, neighbours, next) in lines {
                let terms =
                    neighbours.chars().take(size).enumerate().map(|(at, term)| match term {
                        '_' => format!("_{at},"),
                        _ => format!("{term},"),
                    });
                let next = next % if next % 4 == 0 { states } else { 3 };
                text += &format!("{cell},{}{next}\n", terms.collect::<String>());
            }
            text
        },
    )
}

/// A rule string, or a rule file with perhaps a grid after it.
fn rule_of(text: &str) -> Rule {
    match text.rsplit_once('\n') {
        Some((file, grid)) => Rule::new(&format!("Random{grid}")).with_file(file).look_up(&[]),
        None => Rule::new(text),
    }
}

fn grids() -> impl Strategy<Value = String> {
    let side = || prop_oneof![1..12_u32, 40..60_u32, 90..130_u32];
    (side(), side(), 1..50_u32, 0..14).prop_map(|(width, height, shift, kind)| match kind {
        0 => format!("P{width},{height}"),
        1 => format!("P{width},0"),
        2 => format!("T0,{height}"),
        3 => format!("T{width},0"),
        4 => format!("T{width}+{shift},{height}"),
        5 => format!("T{width},{height}-{shift}"),
        6 => format!("K{width}*,{height}"),
        7 => format!("K{width}*+1,{height}"),
        8 => format!("K{width},{height}*+1"),
        9 => format!("C{width},{height}"),
        10 => format!("S{width}"),
        _ => format!("T{width},{height}"),
    })
}

/// A few blots of soup in all of the rule's states, across the edges of tiles and leaves.
fn patterns(rules: impl Strategy<Value = String>) -> impl Strategy<Value = Pattern> {
    let blot = (-70..60_i64, -70..60_i64, 1..24_u64, 1..24_u64, any::<u64>());
    (rules, prop::collection::vec(blot, 1..4), 0..2_u64).prop_map(|(rule, blots, generation)| {
        let rule = rule_of(&rule);
        let (states, (width, height)) = (
            rule.states().unwrap(),
            rule.grid().map_or((0, 0), |it| (it.width as u64, it.height as u64)),
        );
        let wrapped = |at: i64, side: u64| {
            if side == 0 { at } else { at.rem_euclid(side as i64) - side as i64 / 2 }
        };
        let mut cells = Vec::new();
        for (left, top, blot_width, blot_height, seed) in blots {
            for Cell { x, y, .. } in
                Pattern::soup(blot_width, blot_height, 0.4, seed).unwrap().cells.cells().unwrap()
            {
                let die = seed.wrapping_mul((x * 31 + y * 17 + 1) as u64) >> 40;
                let state =
                    if die % 4 == 0 { 1 + (die / 4 % u64::from(states - 1)) as u8 } else { 1 };
                cells.push(Cell {
                    x: wrapped(left + x, width),
                    y: wrapped(top + y, height),
                    state,
                });
            }
        }
        Pattern { rule, generation, ..Pattern::new(CellSet::from_cells(cells).unwrap()) }
    })
}

fn start(pattern: &Pattern, engine: EngineKind, backend: Backend) -> Universe {
    Universe::on_backend(
        pattern,
        &EngineOptions { engine, ..EngineOptions::default() },
        backend,
        false,
    )
    .unwrap()
}

fn picture(universe: &Universe, zoom: u32) -> Vec<u8> {
    let mut raster = Raster::new(-77, -50, zoom, 130, 90);
    universe.draw(&mut raster);
    // Zoomed out, engines agree on which pixels are lit, but not on the state that stands for them.
    (0..130 * 90)
        .map(|at| raster.get(at % 130, at / 130).min(if zoom == 0 { 255 } else { 1 }))
        .collect()
}

/// Takes the steps, with a cell set between them, and compares all that can be asked.
fn agree(pattern: &Pattern, steps: &[u64], engines: &[EngineKind]) {
    let mut expected = start(pattern, EngineKind::Sparse, Backend::chosen().unwrap());
    let mut universes: Vec<(Universe, Backend)> = Backend::available()
        .flat_map(|backend| {
            engines.iter().map(move |&engine| (start(pattern, engine, backend), backend))
        })
        .collect();
    for &step in steps {
        expected.advance(step).unwrap();
        let cells = expected.cells().unwrap();
        for (universe, backend) in &mut universes {
            universe.advance(step).unwrap();
            let context = format!("{universe:?} on {backend:?}");
            assert_eq!(
                (universe.population(), universe.bounds()),
                (cells.population(), cells.bounds()),
                "{context}"
            );
            assert_eq!(universe.cells().unwrap(), cells, "{context}");
        }
        for zoom in [0, 3, 6] {
            let wanted = picture(&expected, zoom);
            assert!(
                universes[..engines.len()]
                    .iter()
                    .all(|(universe, _)| picture(universe, zoom) == wanted),
                "zoom {zoom}"
            );
        }
        for universe in universes.iter_mut().map(|(universe, _)| universe).chain([&mut expected]) {
            universe.set(0, 0, (step % 2) as u8).unwrap();
        }
    }
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn on_the_plane(pattern in patterns(rules()), steps in prop::collection::vec(1..26_u64, 1..4)) {
        agree(&pattern, &steps, &[EngineKind::Tiles, EngineKind::HashLife]);
    }

    #[test]
    fn on_bounded_grids(
        pattern in patterns((rules(), grids()).prop_map(|(rule, grid)| format!("{rule}:{grid}"))),
        steps in prop::collection::vec(1..40_u64, 1..4),
    ) {
        agree(&pattern, &steps, &[EngineKind::Tiles]);
    }

    #[test]
    fn under_range_rules(
        pattern in patterns((range_rules(), "|:[TP]([1-9]|[1-9]0|1[23][0-9]),([1-9]|[1-9]0|1[23][0-9])").prop_map(|(rule, grid)| rule + &grid)),
        steps in prop::collection::vec(1..4_u64, 1..3),
    ) {
        agree(&pattern, &steps, &[EngineKind::Tiles]);
    }
}

proptest! {
    #![proptest_config(config(12))]

    #[test]
    fn while_tiles_fall_asleep_and_are_dropped(
        pattern in patterns("(Life|HighLife|B3/S2-i34q|B0123478/S01234678)"),
        steps in prop::collection::vec(100..700_u64, 2),
    ) {
        agree(&pattern, &steps, &[EngineKind::Tiles, EngineKind::HashLife, EngineKind::Auto]);
    }

    #[test]
    fn while_single_cells_are_stepped(
        pattern in patterns("(LifeSuper|LifeInvestigator|B2/S34HSuper|WireWorld)"),
        steps in prop::collection::vec(600..900_u64, 2),
    ) {
        agree(&pattern, &steps, &[EngineKind::Tiles]);
    }

    #[test]
    fn while_tiles_fall_asleep_on_a_grid(
        pattern in patterns(grids().prop_map(|grid| format!("Life:{grid}"))),
        steps in prop::collection::vec(100..700_u64, 2),
    ) {
        agree(&pattern, &steps, &[EngineKind::Auto]);
    }

    #[test]
    fn on_any_number_of_threads(seed: u64, threads in 2..6_usize, rule in "(Life|345/2/4|B2-a/S12|LifeSuper|R2,C0,S5-8,B7-8)(:T1100,1000)?") {
        // Far apart, so that there are enough tiles to share but few cells for the sparse engine.
        let blot = Pattern::soup(6, 6, 0.5, seed).unwrap().cells;
        let copies = (0..400).flat_map(|index| blot.cells().unwrap().map(move |cell| (cell.x + index % 20 * 49 - 500, cell.y + index / 20 * 50 - 500)));
        let pattern = Pattern { rule: Rule::new(&rule), ..Pattern::new(CellSet::from_cells(copies).unwrap()) };
        let options = EngineOptions { engine: EngineKind::Tiles, threads: NonZeroUsize::new(threads), ..Default::default() };
        let (mut shared, mut expected) = (Universe::with_options(&pattern, &options).unwrap(), start(&pattern, EngineKind::Sparse, Backend::chosen().unwrap()));
        shared.advance(19).unwrap();
        expected.advance(19).unwrap();
        prop_assert_eq!(shared.cells().unwrap(), expected.cells().unwrap());
    }

    #[test]
    fn while_garbage_is_collected(pattern in patterns("(Life|LifeHistory|B36/S23)"), generations in 500..1500_u64) {
        let options = EngineOptions { engine: EngineKind::HashLife, max_memory: Some(200_000), ..Default::default() };
        let (mut cramped, mut expected) = (Universe::with_options(&pattern, &options).unwrap(), start(&pattern, EngineKind::Sparse, Backend::chosen().unwrap()));
        cramped.advance(generations).unwrap();
        expected.advance(generations).unwrap();
        prop_assert_eq!(cramped.cells().unwrap(), expected.cells().unwrap());
    }
}

proptest! {
    #![proptest_config(config(16))]

    /// These have larger tiles, and windows that go round the ring of sums several times.
    #[test]
    fn under_wide_ranges(
        seed: u64,
        rule in "R(1[4-7]|3[1-4]),C(0|4),S1-2,B2,N[MNCBHL](:T[23]00,[23][05]0)?",
    ) {
        let soup = Pattern::soup(200, 200, 0.001, seed).unwrap().cells;
        let cells = soup.cells().unwrap().map(|cell| (cell.x - 100, cell.y - 100));
        let pattern = Pattern { rule: Rule::new(&rule), ..Pattern::new(CellSet::from_cells(cells).unwrap()) };
        agree(&pattern, &[1], &[EngineKind::Tiles]);
    }
}

#[test]
fn counts_past_16_bits_are_exact() {
    let square = |first: i64, last: i64| {
        let cells = (first..=last).flat_map(|y| (first..=last).map(move |x| (x, y)));
        CellSet::from_cells(cells).unwrap()
    };
    // Only a cell whose whole neighbourhood is alive has these counts. The last two shapes change too
    // much from row to row for their counts to be followed in 16 bits.
    let shapes = [(130, 'M', 68_121), (185, 'N', 68_821), (185, 'D', 68_821), (30, 'G', 923_522)];
    for ((range, shape, full), backend) in
        shapes.into_iter().flat_map(|it| Backend::available().map(move |backend| (it, backend)))
    {
        let rule = format!("R{range},C0,M1,S{full}..{full},B{full}..{full},N{shape}");
        let pattern = Pattern { rule: Rule::new(&rule), ..Pattern::new(square(-50, 349)) };
        let mut universe = start(&pattern, EngineKind::Tiles, backend);
        universe.advance(1).unwrap();
        assert_eq!(
            universe.cells().unwrap(),
            square(range - 50, 349 - range),
            "{rule} on {backend:?}"
        );
    }
}

/// The default engine at the end of a run, and the engines that it went through.
fn auto_after(pattern: &Pattern, generations: u64) -> (Universe, Vec<EngineKind>) {
    let mut auto = Universe::repeatable(pattern, &EngineOptions::default()).unwrap();
    let mut engines = vec![auto.engine()];
    let end = pattern.generation + generations;
    while auto.generation() < end {
        auto.advance_within(end - auto.generation(), 100_000).unwrap();
        engines.push(auto.engine());
    }
    engines.dedup();
    (auto, engines)
}

fn alone_after(pattern: &Pattern, engine: EngineKind, generations: u64) -> Universe {
    let options = EngineOptions { engine, ..EngineOptions::default() };
    let mut universe = Universe::repeatable(pattern, &options).unwrap();
    universe.advance(generations).unwrap();
    universe
}

#[test]
fn auto_tries_hashlife_on_chaos_and_loses_little_by_it() {
    let pattern = Pattern { rule: Rule::new("B34/S34"), ..Pattern::soup(64, 64, 0.4, 1).unwrap() };
    let ((auto, engines), tiles) =
        (auto_after(&pattern, 9000), alone_after(&pattern, EngineKind::Tiles, 9000));
    assert!(engines.len() >= 3 && engines.last() == Some(&EngineKind::Tiles), "{engines:?}");
    assert!(auto.work() < tiles.work() / 4 * 5, "{} for {}", auto.work(), tiles.work());
    assert_eq!(auto.cells().unwrap(), tiles.cells().unwrap());
}

#[test]
fn auto_finds_where_hashlife_is_dear_at_first_and_then_free() {
    let names =
        ["Puffer 1", "Puffer 2", "Blinker puffer 1", "Crab tubstretcher", "Gosper glider gun"];
    for (name, generations) in names.into_iter().flat_map(|it| [(it, 3_000_000), (it, 1 << 26)]) {
        let pattern = Catalog::builtin().find(name).unwrap();
        let (auto, hashlife) = (
            auto_after(pattern, generations).0,
            alone_after(pattern, EngineKind::HashLife, generations),
        );
        assert!(auto.work() < 3 * hashlife.work() + 30_000_000, "{name}: {}", auto.work());
        assert_eq!(auto.cells().unwrap(), hashlife.cells().unwrap(), "{name}");
    }
}

#[test]
fn auto_catches_up_with_a_pattern_that_grows_too_fast_to_be_moved() {
    for (rule, generation) in [("W22", 0), ("W90", 0), ("B1357/S1357", 0), ("B02468/S02468", 1)] {
        let pattern = Pattern {
            rule: Rule::new(rule),
            generation,
            ..Pattern::new(CellSet::from_cells([(0, 0)]).unwrap())
        };
        let (auto, hashlife) =
            (auto_after(&pattern, 100_000).0, alone_after(&pattern, EngineKind::HashLife, 100_000));
        assert!(auto.work() < 30_000_000, "{rule}: {}", auto.work());
        assert_eq!(auto.cells().unwrap(), hashlife.cells().unwrap(), "{rule}");
    }
}

#[test]
fn every_engine_stops_within_a_large_generation() {
    let soup = Pattern::soup(1500, 1500, 0.4, 1).unwrap();
    let engines = [EngineKind::Sparse, EngineKind::Tiles, EngineKind::HashLife];
    let runs = engines.map(|engine| (engine, "LifeSuper")).into_iter();
    for (engine, rule) in runs.chain([(EngineKind::Tiles, "R40,C0,S1-2500,B900-2000,NC")]) {
        let pattern = Pattern { rule: Rule::new(rule), ..soup.clone() };
        let mut universe = alone_after(&pattern, engine, 0);
        let before = universe.work();
        assert_eq!(universe.advance_within(4, 1_000_000).unwrap(), 0, "{engine} under {rule}");
        assert!(universe.work() - before < 15_000_000, "{engine} under {rule}");
        assert_eq!(universe.population(), soup.cells.population());
    }
}

#[test]
fn auto_tries_hashlife_first_on_a_large_pattern_under_a_table() {
    let wires = (0..400).flat_map(|y| (0..400).map(move |x| Cell { x, y: 2 * y, state: 3 }));
    let regular = CellSet::from_cells(wires).unwrap();
    let chaotic = Pattern::soup(500, 500, 0.5, 1).unwrap().cells;
    for (cells, rule, engine) in
        [(regular, "WireWorld", EngineKind::HashLife), (chaotic, "LifeSuper", EngineKind::Tiles)]
    {
        let pattern = Pattern { rule: Rule::new(rule), ..Pattern::new(cells) };
        let mut auto = Universe::repeatable(&pattern, &EngineOptions::default()).unwrap();
        let mut expected = start(&pattern, EngineKind::Tiles, Backend::chosen().unwrap());
        auto.advance(8).unwrap();
        expected.advance(8).unwrap();
        assert_eq!((auto.engine(), auto.cells().unwrap()), (engine, expected.cells().unwrap()));
    }
}
