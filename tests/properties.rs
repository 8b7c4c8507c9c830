//! What holds for every pattern and every input.

use lifekit::{
    Cell, CellSet, Format, Orientation, Pattern, ReadOptions, Reader, Rect, Rule, Universe,
    WriteOptions, Writer,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn cells(max_state: u8, spread: i64) -> impl Strategy<Value = Vec<Cell>> {
    let run = (
        -spread..=spread - 140,
        -spread..=spread,
        prop_oneof![4 => 1..4_i64, 1 => 1..140_i64],
        1..=max_state,
    );
    let run = run.prop_map(|(x, y, length, state)| {
        (x..x + length).map(|x| Cell { x, y, state }).collect::<Vec<_>>()
    });
    prop::collection::vec(run, 0..40).prop_map(|runs| runs.concat())
}

/// Text that tries to pass for something else in a pattern file.
fn texts() -> impl Strategy<Value = String> {
    prop_oneof![
        "[a-zé#!$=\"'\\[\\]\\\\\x1b]([ -~]{0,12}[a-z])?",
        "(Name|Author|Rule): B2/S",
        "(XRLE Gen=5|x = 1, y = 1|3o!|\\[M2\\])"
    ]
}

fn patterns(rule: &'static str, spread: i64) -> impl Strategy<Value = Pattern> {
    let max_state = (Rule::new(rule).states().unwrap_or(256) - 1) as u8;
    let metadata = (
        prop::option::of(texts()),
        prop::option::of(texts()),
        prop::collection::vec(texts(), 0..3),
    );
    (cells(max_state, spread), prop_oneof![Just(0), any::<u64>()], metadata).prop_map(
        move |(cells, generation, notes)| {
            let mut pattern = Pattern::new(CellSet::from_cells(cells).unwrap());
            (pattern.rule, pattern.generation) = (Rule::new(rule), generation);
            (pattern.metadata.name, pattern.metadata.author, pattern.metadata.comments) = notes;
            pattern
        },
    )
}

fn any_patterns() -> impl Strategy<Value = Pattern> {
    prop_oneof![
        patterns("Life", 80),
        patterns("B2-a/S12", 1 << 62),
        patterns("B3/S23:T200,170", 80),
        patterns("LifeHistory", 80),
        patterns("Some Loop", 100_000),
    ]
}

fn through(pattern: &Pattern, format: Format) -> Pattern {
    let mut bytes = Vec::new();
    Writer::new(&mut bytes, format, &WriteOptions::default()).write(pattern).unwrap();
    let reader = Reader::new(&bytes[..], &ReadOptions::default()).unwrap();
    assert_eq!(reader.format(), format);
    let [record] = &reader.collect::<Result<Vec<_>, _>>().unwrap()[..] else {
        panic!("not one pattern")
    };
    assert_eq!(record.warnings, []);
    record.pattern.clone()
}

fn advanced(cells: CellSet, generations: u64) -> CellSet {
    let mut universe = Universe::new(&Pattern::new(cells)).unwrap();
    universe.advance(generations).unwrap();
    universe.cells().unwrap()
}

fn listed(cells: &CellSet) -> Vec<Cell> {
    cells.cells().unwrap().collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1970), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn rle_toml_and_macrocell_keep_everything(pattern in any_patterns()) {
        for format in [Format::Rle, Format::Toml, Format::Macrocell] {
            let mut back = through(&pattern, format);
            if format == Format::Toml && pattern.metadata.name.is_none() {
                prop_assert_eq!(back.metadata.name.take().unwrap(), "Untitled");
            }
            prop_assert_eq!(&back.cells, &pattern.cells);
            prop_assert_eq!(listed(&back.cells), listed(&pattern.cells));
            prop_assert_eq!((&back.rule, back.generation, &back.metadata), (&pattern.rule, pattern.generation, &pattern.metadata));
        }
    }

    #[test]
    fn the_two_state_formats_keep_what_they_can(pattern in patterns("HighLife", 80)) {
        let [plaintext, life105, life106] = [Format::Cells, Format::Life105, Format::Life106].map(|format| through(&pattern, format));
        prop_assert_eq!((plaintext.cells, &plaintext.metadata), (pattern.cells.at_origin().unwrap(), &pattern.metadata));
        prop_assert_eq!((&life105.cells, &life105.rule, &life105.metadata), (&pattern.cells, &pattern.rule, &pattern.metadata));
        prop_assert_eq!(life106.cells, pattern.cells);
    }

    #[test]
    fn rle_lines_are_short_and_end_after_a_run(seed: u64, density in 0.02..0.98) {
        let soup = Pattern::soup(150, 12, density, seed).unwrap();
        let rle = soup.to_rle().unwrap();
        for line in rle.lines().filter(|line| !line.starts_with(['#', 'x'])) {
            prop_assert!(line.len() <= 70 && line.ends_with(['b', 'o', '$', '!']), "{}", line);
        }
        prop_assert_eq!(rle.parse::<Pattern>().unwrap().cells, soup.cells);
    }

    #[test]
    fn a_cell_set_is_its_cells_in_row_order(cells in cells(5, 75)) {
        let model: std::collections::BTreeMap<_, _> = cells.iter().map(|cell| ((cell.y, cell.x), *cell)).collect();
        let set = CellSet::from_cells(cells).unwrap();
        prop_assert_eq!(listed(&set), model.values().copied().collect::<Vec<_>>());
        let area = Rect { x: -66, y: -20, width: 70, height: 50 };
        let inside = model.values().copied().filter(|cell| area.contains(cell.x, cell.y));
        prop_assert_eq!(set.cropped(area).unwrap(), CellSet::from_cells(inside).unwrap());
        for orientation in Orientation::ALL {
            let turned = model.values().map(|cell| {
                let (x, y) = orientation.apply(cell.x, cell.y);
                Cell { x, y, state: cell.state }
            });
            prop_assert_eq!(set.oriented(orientation).unwrap(), CellSet::from_cells(turned).unwrap());
        }
    }

    #[test]
    fn evolution_commutes_with_shifts_and_turns(
        seed: u64,
        (dx, dy) in (-1_i64 << 61..1 << 61, -100..100_i64),
        orientation in prop::sample::select(Orientation::ALL.to_vec()),
        generations in 0..200_u64,
    ) {
        let soup = Pattern::soup(20, 14, 0.4, seed).unwrap().cells;
        let moved = |cells: &CellSet| cells.oriented(orientation).unwrap().translated(dx, dy).unwrap();
        prop_assert_eq!(advanced(moved(&soup), generations), moved(&advanced(soup, generations)));
    }

    #[test]
    fn damaged_files_are_read_or_refused_and_what_is_read_can_be_written(
        pattern in any_patterns(),
        format in prop::sample::select(Format::ALL.iter().copied().filter(|it| it.is_writable()).collect::<Vec<_>>()),
        damage in prop::collection::vec((any::<prop::sample::Index>(), prop_oneof![any::<u8>(), 0x20..0x7f_u8, Just(b'9')]), 1..6),
    ) {
        let (mut bytes, mut writing, mut reading) = (b"xq4_153\n".to_vec(), WriteOptions::default(), ReadOptions::default());
        (writing.limits.max_output, reading.limits.max_cells) = (20_000, 1 << 20);
        let mut written = Vec::new();
        if Writer::new(&mut written, format, &writing).write(&pattern).is_ok() {
            bytes = written;
        }
        for (index, byte) in damage {
            bytes.insert(index.index(bytes.len()), byte);
        }
        for record in Reader::new(&bytes[..], &reading).into_iter().flatten().flatten() {
            prop_assert_eq!(through(&record.pattern, Format::Toml).cells, record.pattern.cells);
        }
    }

    #[test]
    fn a_rules_spelling_is_a_fixed_point(text in "[BSbsg]?[0-9a-z-]{0,6}[/_]?[SC]?[0-9cek-]{0,5}(/[0-9]{1,3})?[HV]?(History)?(:[TKPS][0-9*+,]{0,7})?") {
        let rule = Rule::new(&text);
        let again = Rule::new(rule.as_str());
        prop_assert_eq!((&again, again.states()), (&rule, rule.states()));
    }
}
