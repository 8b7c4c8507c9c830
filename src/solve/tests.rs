//! The solver against brute force, on small boxes under random rules.

use std::collections::{BTreeMap, HashSet};
use std::num::{NonZeroU64, NonZeroUsize};
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use rand_pcg::Pcg64;
use rand_pcg::rand_core::Rng;

use super::layer::places;
use super::*;
use crate::analysis::{Context, Object, ObjectId};
use crate::rule::table::Table;
use crate::{Cancel, CellSet, Error, Limit, Orientation, Pattern, Rect, Rule};

struct Dice(Pcg64);

impl Dice {
    fn below(&mut self, count: u64) -> u64 {
        self.0.next_u64() % count
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u64) as usize]
    }

    fn rule(&mut self) -> Rule {
        let suffix = self.pick(&["", "", "H", "V", "isotropic", "MAP"]);
        let most = match suffix {
            "H" => 6,
            "V" => 4,
            _ => 8,
        };
        // The chances of the first four counts. Rules with B2 and few survivals have tiny spaceships.
        let survivals = self.pick(&[[30, 30, 50, 50], [15, 10, 15, 30]]);
        let [births, survivals] = [[20, 5, 80, 40], survivals].map(|chances| {
            let is_in = |&count: &usize| self.below(100) < *chances.get(count).unwrap_or(&35);
            (0..=most).filter(is_in).map(|count| count.to_string()).collect::<String>()
        });
        let mut letters = |counts: &str| {
            let some: String = "cekain".chars().filter(|_| self.below(2) == 0).collect();
            counts.replace('2', &format!("2{some}"))
        };
        match suffix {
            "isotropic" => Rule::new(&format!("B{}/S{}", letters(&births), letters(&survivals))),
            "MAP" => {
                let table =
                    Rule::new(&format!("B{births}/S{survivals}")).two_state_table().unwrap();
                let flipped: Vec<u16> = (0..30).map(|_| self.below(512) as u16).collect();
                let bits = Table::from_fn(|it| table.contains(it) != flipped.contains(&it));
                let byte = |at: u16| {
                    (0..8).fold(0, |all, it| all << 1 | u8::from(bits.contains(8 * at + it)))
                };
                let text = BASE64_STANDARD_NO_PAD.encode((0..64).map(byte).collect::<Vec<_>>());
                Rule::new(&format!("MAP{text}"))
            }
            _ => Rule::new(&format!("B{births}/S{survivals}{suffix}")),
        }
    }
}

/// Sixteen rows of cells, with room for a box at (5, 5) to spread.
type Board = [u16; 16];
const CORNER: i64 = 5;

fn stepped(board: &Board, phases: &[Table; 2], generation: u64) -> Board {
    let table = &phases[generation as usize % 2];
    std::array::from_fn(|y| {
        let rows =
            [y.wrapping_sub(1), y, y + 1].map(|y| board.get(y).map_or(0, |row| row.reverse_bits()));
        let near = |x: u16| rows.iter().fold(0, |all, row| all << 3 | row >> (14 - x) & 7);
        (1..15)
            .filter(|_| rows != [0; 3])
            .fold(0, |row, x| row | u16::from(table.contains(near(x))) << x)
    })
}

fn cells_of(board: &Board) -> CellSet {
    let all = places(Rect { x: 0, y: 0, width: 16, height: 16 });
    CellSet::from_cells(all.filter(|&(x, y)| board[y as usize] >> x & 1 == 1)).unwrap()
}

fn every_board(width: u64, height: u64) -> impl Iterator<Item = Board> {
    (1..1_u64 << (width * height)).map(move |bits| {
        let mut board = [0; 16];
        for y in 0..height {
            board[(CORNER as u64 + y) as usize] =
                ((bits >> (y * width)) as u16 & ((1 << width) - 1)) << CORNER;
        }
        board
    })
}

/// Each way to repeat within 8 generations that a box has, with every first generation that does so.
/// One more is picked at random, and mostly has none.
fn cycles_by_force(
    (width, height): (u64, u64),
    rule: &Rule,
    dice: &mut Dice,
) -> Vec<(Cycle, Vec<CellSet>)> {
    let mask = every_board(width, height).last().unwrap();
    let count = |board: &Board| board.iter().map(|row| row.count_ones()).sum::<u32>();
    let cycle_of = |first: &Board| {
        let mut board = *first;
        for time in 1..=8 {
            if board.iter().zip(mask).any(|(row, mask)| row & !mask != 0) || board == [0; 16] {
                break;
            }
            board = stepped(&board, &rule.bits().unwrap().phases, time - 1);
            if count(&board) == count(first) && (time % 2 == 0 || !rule.alternates()) {
                let (now, then) = (cells_of(&board), cells_of(first));
                let (to, from) = (now.bounds()?, then.bounds()?);
                if now.at_origin().unwrap() == then.at_origin().unwrap() {
                    return Some(((time, (to.x - from.x, to.y - from.y)), then));
                }
            }
        }
        None
    };
    let any = (1 + dice.below(4), (dice.below(3) as i64 - 1, dice.below(5) as i64 - 2));
    let mut all = BTreeMap::from([(any, Vec::new())]);
    for (cycle, cells) in every_board(width, height).filter_map(|board| cycle_of(&board)) {
        all.entry(cycle).or_default().push(cells);
    }
    all.into_iter()
        .map(|((period, displacement), all)| {
            (Cycle { period, displacement, ..Cycle::default() }, all)
        })
        .collect()
}

fn id_of(cells: &CellSet, rule: &Rule, period: u64) -> ObjectId {
    let pattern = Pattern { rule: rule.clone(), ..Pattern::new(cells.clone()) };
    let options = Default::default();
    Object::with_period_dividing(&pattern, period, &Context::new(&options)).unwrap().unwrap().id()
}

fn options(solutions: u64, smallest: bool) -> SolveOptions {
    SolveOptions { solutions: NonZeroU64::new(solutions), smallest, ..Default::default() }
}

/// Checks all the solutions and the smallest against those by force, and gives whether there are any.
fn agrees(question: &Question, expected: &[(ObjectId, u128)], case: &str) -> bool {
    let ids = |smallest| {
        let mut solver = Solver::new(question, &options(0, smallest));
        let all: Vec<Solution> = solver.by_ref().map(Result::unwrap).collect();
        assert_eq!(solver.outcome(), if all.is_empty() { Outcome::None } else { Outcome::Found });
        let ids: HashSet<ObjectId> = all.iter().map(|it| it.id.clone()).collect();
        assert_eq!(ids.len(), all.len(), "{case}: one comes twice");
        ids
    };
    let least = expected.iter().map(|it| it.1).min();
    let smallest = expected.iter().filter(|it| Some(it.1) == least);
    assert!(ids(false) == expected.iter().map(|it| it.0.clone()).collect(), "{case}: {question}");
    assert!(ids(true) == smallest.map(|it| it.0.clone()).collect(), "{case}: smallest {question}");
    !expected.is_empty()
}

fn cases(usual: u64) -> u64 {
    usual * std::env::var("LIFEKIT_MORE_CASES").map_or(1, |times| times.parse().unwrap())
}

fn has_symmetry(cells: &CellSet, rule: &Rule, cycle: Cycle) -> bool {
    let (dx, dy) = cycle.displacement;
    let keeps = |turn: &Orientation| {
        turn.is_symmetry_of(rule)
            && turn.apply(dx, dy) == (dx, dy)
            && cells.oriented(*turn).unwrap().at_origin().unwrap() == cells.at_origin().unwrap()
    };
    cycle.symmetry.groups.iter().any(|group| group.iter().all(keeps))
}

#[test]
fn boxes_hold_what_brute_force_finds() {
    let (mut dice, mut found) = (Dice(Pcg64::new(1, 1)), [0; 4]);
    for _ in 0..cases(90) {
        let (rule, size) =
            (dice.rule(), dice.pick(&[(3, 4), (4, 3), (3, 5), (5, 3), (4, 4), (6, 2)]));
        for (mut cycle, all) in cycles_by_force(size, &rule, &mut dice) {
            for symmetry in
                ["C1", dice.pick(&["D2_+", "D2_x"]), dice.pick(&["C2", "C4", "D4_+", "D4_x", "D8"])]
            {
                cycle.symmetry = symmetry.parse().unwrap();
                let expected = all.iter().filter(|cells| has_symmetry(cells, &rule, cycle));
                let expected: Vec<_> =
                    expected.map(|it| (id_of(it, &rule, cycle.period), it.population())).collect();
                let kind =
                    2 * usize::from(symmetry != "C1") + usize::from(cycle.displacement != (0, 0));
                match Question::in_box(size, &rule, cycle) {
                    Ok(question) => {
                        found[kind] += u32::from(agrees(&question, &expected, rule.as_str()))
                    }
                    Err(_) => assert!(expected.is_empty() && symmetry != "C1"),
                }
            }
        }
    }
    assert!(found.iter().all(|&count| count >= 5), "too few cases have a solution: {found:?}");
}

#[test]
fn templates_hold_what_brute_force_finds() {
    let (mut dice, mut found) = (Dice(Pcg64::new(2, 1)), [0; 2]);
    let frame = Rect { x: CORNER, y: CORNER, width: 5, height: 3 };
    for _ in 0..cases(40) {
        let rule = dice.rule();
        for (cycle, mut all) in cycles_by_force((5, 3), &rule, &mut dice) {
            let marks: Vec<_> = places(frame).map(|place| (place, dice.below(15))).collect();
            let those = |is: fn(u64) -> bool| {
                CellSet::from_cells(marks.iter().filter(|it| is(it.1)).map(|it| it.0)).unwrap()
            };
            // The known cells are taken from a solution, if there is one.
            let (known, model) =
                (those(|mark| mark < 3), all.last().cloned().unwrap_or(those(|mark| mark == 0)));
            let (alive, dead) =
                (known.intersection(&model).unwrap(), known.difference(&model).unwrap());
            all.retain(|it| {
                alive.difference(it).unwrap().is_empty()
                    && dead.intersection(it).unwrap().is_empty()
            });
            let known = Pattern { rule: rule.clone(), ..Pattern::new(alive) };
            let question = Question::completion(
                &Template { known, unknown: those(|mark| mark >= 3), frame },
                cycle,
            );
            let expected: Vec<_> =
                all.iter().map(|it| (id_of(it, &rule, cycle.period), it.population())).collect();
            found[usize::from(cycle.displacement != (0, 0))] +=
                u32::from(agrees(&question.unwrap(), &expected, rule.as_str()));
        }
    }
    assert!(found.iter().all(|&count| count >= 5), "too few cases have a solution: {found:?}");
}

#[test]
fn parents_are_those_that_brute_force_finds() {
    let (mut dice, mut found) = (Dice(Pcg64::new(3, 1)), [0; 2]);
    for _ in 0..cases(150) {
        let (rule, generations) = (dice.rule(), 1 + dice.below(2));
        let (rle, margin) = dice.pick(&[
            ("o!", 1),
            ("2o!", 1),
            ("o$o!", 1),
            ("bo$2bo$3o!", 0),
            ("b2o$o2bo$b2o!", 0),
        ]);
        let area = rle.parse::<Pattern>().unwrap().cells.bounds().unwrap().widened(margin);
        let cells = rle
            .parse::<Pattern>()
            .unwrap()
            .cells
            .translated(CORNER - area.x, CORNER - area.y)
            .unwrap();
        let child = Pattern { rule: rule.clone(), generation: 10, ..Pattern::new(cells) };
        let becomes = |&board: &Board| {
            let last = (10 - generations..10)
                .fold(board, |board, time| stepped(&board, &rule.bits().unwrap().phases, time));
            last.iter().map(|row| u128::from(row.count_ones())).sum::<u128>()
                == child.cells.population()
                && cells_of(&last) == child.cells
        };
        let expected: Vec<_> = every_board(area.width, area.height)
            .filter(becomes)
            .map(|board| {
                let parent =
                    Pattern { generation: 10 - generations, ..child.with_cells(cells_of(&board)) };
                (ObjectId::of_phase(&parent).unwrap(), parent.cells.population())
            })
            .collect();
        let question = Question::parent(&child, generations, margin).unwrap();
        found[usize::from(agrees(&question, &expected, rule.as_str()))] += 1;
    }
    assert!(found.iter().all(|&count| count >= 15), "{found:?}");
}

fn ships(size: (u64, u64), period: u64, displacement: (i64, i64)) -> Question {
    Question::in_box(size, &Rule::life(), Cycle { period, displacement, ..Cycle::default() })
        .unwrap()
}

#[test]
fn the_smallest_c3_ship_needs_16_by_5_in_each_direction() {
    for (dx, dy) in [(0, 1), (0, -1), (1, 0), (-1, 0)] {
        let size = |width| if dx == 0 { (width, 5) } else { (5, width) };
        let count =
            |width| Solver::new(&ships(size(width), 3, (dx, dy)), &options(0, true)).count();
        assert_eq!([count(15), count(16)], [0, 1]);
    }
}

#[test]
fn a_search_that_is_split_gives_the_same_on_any_number_of_threads() {
    let all = |threads| {
        let mut options = options(0, false);
        options.engine.threads = NonZeroUsize::new(threads);
        Solver::new(&ships((7, 6), 1, (0, 0)), &options)
            .map(|it| it.unwrap().pattern.cells)
            .collect::<Vec<_>>()
    };
    let (one, two) = (all(1), all(2));
    assert!(one == two);
    // Counted row by row, apart from the solver.
    assert_eq!(one.len(), 2899);
}

#[test]
fn a_pattern_without_a_parent_in_its_margin_need_be_no_garden_of_eden() {
    let verdict = |rule: &str, margin| {
        let child = Pattern { rule: Rule::new(rule), ..Pattern::from_str("o!").unwrap() };
        let mut solver =
            Solver::new(&Question::parent(&child, 1, margin).unwrap(), &options(1, false));
        (solver.by_ref().count(), solver.outcome(), solver.is_garden_of_eden())
    };
    assert_eq!(verdict("B3/S23", 1), (1, Outcome::Found, false));
    assert_eq!(verdict("B3/S23", 0), (0, Outcome::None, false));
    assert_eq!(verdict("B/S", 1), (0, Outcome::None, true));
}

#[test]
fn a_search_that_is_stopped_proves_nothing_and_keeps_its_best() {
    let stopped = |question: &Question, mut options: SolveOptions| {
        let rounds = Arc::new(AtomicU64::new(0));
        let so_far = Arc::clone(&rounds);
        options.engine.cancel = Cancel::when(move || so_far.load(Relaxed) > 40);
        let mut solver = Solver::new(question, &options);
        let all: Vec<_> =
            std::iter::from_fn(|| solver.next_with(|_| _ = rounds.fetch_add(1, Relaxed))).collect();
        assert!(matches!(all.last(), Some(Err(Error::Cancelled))) && !solver.is_complete());
        (all.len() - 1, solver.outcome())
    };
    assert_eq!(stopped(&ships((30, 30), 19, (0, 0)), options(1, false)), (0, Outcome::Stopped));
    let gun = crate::Catalog::builtin().find("gosper").unwrap();
    assert_eq!(
        stopped(&Question::parent(gun, 1, 2).unwrap(), options(1, true)),
        (1, Outcome::Found)
    );
}

#[test]
fn memory_and_size_are_limited() {
    let mut options = options(0, false);
    options.engine.max_memory = Some(600_000);
    let last = Solver::new(&ships((12, 12), 1, (0, 0)), &options).last();
    assert!(matches!(last, Some(Err(Error::Limit(Limit::Memory(600_000))))));
    let vast = Question::in_box((u64::MAX, 3), &Rule::life(), Cycle::default());
    assert!(vast.unwrap_err().to_string().contains("limit of 1048576 cells"));
}
