//! Splitting, rewinding and syntheses, and verdicts that come from a pattern's parts.

use std::ops::ControlFlow::Continue;

use lifekit::{
    Catalog, CellSet, Identity, Kind, Merge, Names, Obstacle, Orientation, Pattern, Rule,
    Synthesis, Universe, identify,
};
use proptest::prelude::*;

use crate::support::{Sandbox, lifekit};

/// A pattern of the catalogue, or RLE, advanced and then turned.
pub fn object(name: &str, generations: u64, turn: Orientation) -> Pattern {
    let pattern = Catalog::builtin().find(name).cloned().or_else(|_| name.parse()).unwrap();
    let cells = after(&pattern, generations).oriented(turn).unwrap().at_origin().unwrap();
    let mut turned = Pattern::new(cells);
    turned.rule = pattern.rule;
    turned
}

pub fn scene(parts: &[(&str, i64, i64)]) -> Pattern {
    merged(parts.iter().map(|&(name, x, y)| (object(name, 0, Orientation::Identity), Some((x, y)))))
}

fn merged(parts: impl IntoIterator<Item = (Pattern, Option<(i64, i64)>)>) -> Pattern {
    let mut merge = Merge::default();
    parts.into_iter().for_each(|(part, corner)| drop(merge.add(&part, corner).unwrap()));
    merge.finish().unwrap()
}

pub fn after(pattern: &Pattern, generations: u64) -> CellSet {
    let mut universe = Universe::new(pattern).unwrap();
    universe.advance(generations).unwrap();
    universe.cells().unwrap()
}

fn split(pattern: &Pattern) -> Vec<Pattern> {
    pattern.split(&Default::default(), |_| Continue(())).unwrap()
}

fn sizes(pattern: &Pattern) -> Vec<u128> {
    split(pattern).iter().map(|part| part.cells.population()).collect()
}

fn identified(pattern: &Pattern) -> Identity {
    identify(pattern, &Default::default()).unwrap()
}

fn rewound(pattern: &Pattern, generations: u64) -> lifekit::Result<Pattern> {
    let mut earlier = pattern.clone();
    earlier.rewind(generations, &Default::default(), |_| Continue(())).map(|_| earlier)
}

fn crowded_scenes(names: &'static str) -> impl Strategy<Value = Pattern> {
    let turns = prop::sample::select(Orientation::ALL.to_vec());
    prop::collection::vec((names, 0..15_u64, turns, 0..60_i64, 0..60_i64), 2..7).prop_map(|parts| {
        merged(
            parts
                .iter()
                .map(|(name, time, turn, x, y)| (object(name, *time, *turn), Some((*x, *y)))),
        )
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 60,
        rng_seed: proptest::test_runner::RngSeed::Fixed(14),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_parts_evolve_alone_as_they_do_together(
        whole in crowded_scenes("block|blinker|pentadecathlon|glider|lwss|eater 1|figure eight|3o\\$bo!"),
    ) {
        let parts = split(&whole);
        for time in (0..90).chain([333, 5000]) {
            let cells: Vec<CellSet> = parts.iter().map(|part| after(part, time)).collect();
            let sum = cells.iter().fold(CellSet::default(), |all, part| all.union(part).unwrap());
            prop_assert_eq!(cells.iter().map(CellSet::population).sum::<u128>(), sum.population());
            prop_assert_eq!(sum, after(&whole, time));
        }
    }

    #[test]
    fn what_is_rewound_comes_back(
        whole in crowded_scenes("block|blinker|glider|glider|lwss"),
        generations in prop_oneof![1..40_u64, 1..3000_u64],
    ) {
        if let Ok(earlier) = rewound(&whole, generations) {
            prop_assert_eq!(after(&earlier, generations), whole.cells);
        }
    }
}

#[test]
fn what_is_close_but_keeps_apart_is_split() {
    assert_eq!(sizes(&"2ob2o$2ob2o!".parse().unwrap()), [4, 4]);
    assert_eq!(
        sizes(&scene(&[("pulsar", 0, 0), ("pentadecathlon", 20, 3), ("diehard", 0, 60)])),
        [48, 12, 7]
    );
    assert_eq!(sizes(&scene(&[("glider", 0, 0), ("block", 1006, 1000)])), [5, 4]);
    assert_eq!(
        sizes(&scene(&[("gosper", 0, 0), ("gosper", 60, 0), ("block", 0, 90)])),
        [36, 36, 4]
    );
}

#[test]
fn a_spark_stays_with_its_oscillator_or_ship() {
    for name in ["pentadecathlon", "figure eight", "hwss"] {
        for time in 0..15 {
            assert_eq!(
                split(&object(name, time, Orientation::Identity)).len(),
                1,
                "{name} at {time}"
            );
        }
    }
}

#[test]
fn oscillators_side_by_side_are_judged_one_by_one() {
    let periods = |pattern: &&Pattern| {
        pattern.metadata.claims.kind.as_deref() == Some("oscillator") && pattern.rule.is_life()
    };
    let all: Vec<&Pattern> = Catalog::builtin().patterns().iter().filter(periods).collect();
    let sheet =
        merged((0..).zip(&all).map(|(at, &it)| (it.clone(), Some((at % 8 * 120, at / 8 * 120)))));
    let identity = identified(&sheet);
    assert_eq!((identity.kind, identity.settles_at), (Kind::Oscillator, Some(0)));
    let period = identity.period.unwrap();
    let mut periods = all.iter().map(|it| it.metadata.claims.period.unwrap());
    assert!(period > 1 << 20 && periods.all(|own| period.is_multiple_of(own)), "{period}");
}

#[test]
fn what_will_meet_stays_together_however_late() {
    assert_eq!(sizes(&scene(&[("block on table", 0, 0)])), [10]);
    assert_eq!(sizes(&scene(&[("glider", 0, 0), ("block", 900, 901), ("tub", 50, 0)])), [9, 4]);
    // What comes of a crash so far off is not known, and may reach the tub.
    let far = scene(&[("glider", 0, 0), ("block", 1 << 40, 1 << 40), ("tub", 50, 0)]);
    assert_eq!(sizes(&far), [13]);
    assert_eq!(sizes(&scene(&[("gosper", 0, 0), ("block", 1023, 1009)])), [40]);
}

#[test]
fn patterns_of_other_rules_and_grids_come_apart_with_their_marks() {
    let of = |rule: &str, cells: &str| {
        sizes(&format!("x = 0, y = 0, rule = {rule}\n{cells}").parse().unwrap())
    };
    assert_eq!(of("LifeHistory", "2A2B4.2A5.D$2A6.2A!"), [6, 4, 1]);
    assert_eq!(of("R3,C0,S3,B", "2o3b2o9bo2bo$2o3b2o2$16bo2bo!"), [4, 4, 4]);
    assert_eq!(of("Life:T90,90", "$2b2o5b3o$2b2o!".replacen('$', "9$", 1).as_str()), [4, 3]);
    assert_eq!(of("Life:T90,90", "9$9bo9b2o$10bo8b2o$8b3o!"), [9]);
}

#[test]
fn a_split_source_is_not_replaced_by_some_of_its_parts() {
    let sandbox = Sandbox::new();
    sandbox.write("a.rle", "2o5b3o$2o!");
    sandbox.run(&["split", "a.rle", "a.rle", "--kind", "oscillator"]).failed(1);
    sandbox.run(&["split", "a.rle", "-o", "parts/"]).clean();
    sandbox.run(&["convert", "parts", "--merge", "-o", "b.rle"]).clean();
    sandbox.run(&["diff", "--exact", "a.rle", "b.rle"]).clean();
}

#[test]
fn rewinding_costs_the_same_however_far() {
    let now = scene(&[("glider", 10, 10), ("blinker", 40, 0)]);
    let then = rewound(&now, 1_000_000_000_001).unwrap();
    assert_eq!((then.generation, after(&then, 1_000_000_000_001)), (0, now.cells.clone()));
    assert!(rewound(&scene(&[("lwss", 0, 0)]), u64::MAX).is_err());
    assert_eq!(rewound(&scene(&[("blinker", 0, 0)]), u64::MAX).unwrap().extent().height, 3);
}

#[test]
fn every_cycle_of_the_catalogue_rewinds_in_every_phase() {
    let cycles =
        Catalog::builtin().patterns().iter().filter(|it| it.metadata.claims.apgcode.is_some());
    for pattern in cycles.filter(|it| it.cells.population() < 100) {
        for time in 0..pattern.metadata.claims.period.unwrap().min(16) {
            let mut phase = pattern.clone();
            phase.cells = after(pattern, time);
            assert_eq!(
                after(&rewound(&phase, 7).unwrap(), 7),
                phase.cells,
                "{:?}",
                pattern.metadata.name
            );
        }
    }
    // A glider between two pentadecathlons: each repeats by itself, and differently together.
    let shuttle: Pattern =
        "2bo4bo$2ob4ob2o$2bo4bo$16bo$17b2o8bo4bo$16b2o7b2ob4ob2o$27bo4bo!".parse().unwrap();
    assert_eq!(after(&rewound(&shuttle, 1001).unwrap(), 1001), shuttle.cells);
}

#[test]
fn rewinding_stops_only_at_a_meeting_that_matters() {
    let blocked = scene(&[("glider", 100, 100), ("block", 0, 0)]);
    assert!(rewound(&blocked, 370).is_ok());
    let refusal = rewound(&blocked, 1 << 40).unwrap_err().to_string();
    assert!(refusal.ends_with("the objects at 0,0 and 100,100 would have met"), "{refusal}");
    assert!(rewound(&scene(&[("glider", 100, 100), ("block", 7, 0)]), 1 << 40).is_ok());
    assert!(rewound(&scene(&[("r-pentomino", 0, 0)]), 1).is_err());
    let mut torus = scene(&[("glider", 0, 0)]);
    torus.rule = Rule::new("Life:T8,8");
    assert_eq!(after(&rewound(&torus, 1001).unwrap(), 1001), torus.cells);
}

#[test]
fn a_synthesis_names_the_gliders_that_would_have_met() {
    let head_on = |gap| {
        let other = object("glider", 0, Orientation::Rotate180);
        merged([
            (object("glider", 0, Orientation::Identity), Some((0, 0))),
            (other, Some((gap, gap))),
        ])
    };
    let synthesis = |gap| Synthesis::of(&head_on(gap), &Default::default()).unwrap();
    assert_eq!(
        (synthesis(20).gliders, synthesis(20).given, synthesis(20).obstacle),
        (2, Some(vec![]), None)
    );
    assert!(matches!(synthesis(-20).obstacle, Some(Obstacle::Meeting([(_, true), (_, true)]))));
    let card = |gap| lifekit(&["inspect", "--synthesis", &head_on(gap).to_rle().unwrap()]).clean();
    assert!(card(-20).contains("no: the glider at -20,-20 and the glider at 0,0 would have met"));
    assert!(card(20).contains(": 2 gliders make "), "{}", card(20));
}

#[test]
fn guns_and_methuselahs_are_known_in_any_phase_and_orientation() {
    let names = Names::new(Catalog::builtin().patterns());
    for (name, generations) in [
        ("Gosper glider gun", 1013),
        ("Simkin glider gun", 77),
        ("New gun 1", 500),
        ("Space rake", 111),
        ("Acorn", 0),
        ("R-pentomino", 700),
    ] {
        let identity = identified(&object(name, generations, Orientation::Transpose));
        assert_eq!(names.of_identity(&identity), Some(name));
    }
    assert_eq!(
        names.of_identity(&identified(&scene(&[("r-pentomino", 0, 0), ("tub", 999, 0)]))),
        None
    );
}

#[test]
fn a_streams_period_divides_that_of_its_gun() {
    assert_eq!(identified(&scene(&[("gosper", 0, 0)])).stream_period, Some(30));
    let with_a_slower_gun =
        identified(&scene(&[("gosper", 0, 0), ("period-60 glider gun", 200, 0)]));
    assert_eq!((with_a_slower_gun.period, with_a_slower_gun.emits[0].1), (Some(60), 3));
    assert_eq!(with_a_slower_gun.stream_period, Some(60));
}

#[test]
fn a_stretcher_has_a_period_and_a_speed() {
    let tubstretcher = Catalog::builtin().find("Crab tubstretcher").unwrap();
    for turn in Orientation::ALL {
        let identity = identified(&object("Crab tubstretcher", 3, turn));
        assert_eq!(identity.to_string(), "stretcher, period 4, c/4 diagonal");
    }
    // Its wick is cut in the end.
    let glider = object("glider", 0, Orientation::Identity);
    let spoilt = merged([
        (tubstretcher.clone(), None),
        (scene(&[("block", 0, 0)]), Some((-900, -900))),
        (glider, Some((-4000, -4000))),
    ]);
    assert_ne!(identified(&spoilt).kind, Kind::Stretcher);
}

#[test]
fn where_tests_any_key() {
    let kept = |conditions: &[&str]| {
        let mut args = vec!["inspect", "--json", "pulsar", "glider", "acorn", "gosper"];
        conditions.iter().for_each(|condition| args.extend(["--where", condition]));
        lifekit(&args)
            .json()
            .iter()
            .map(|it| it["population"].as_u64().unwrap())
            .collect::<Vec<_>>()
    };
    assert_eq!(kept(&["population<=7"]), [5, 7]);
    assert_eq!(kept(&["period != 4"]), [48, 36]);
    assert_eq!(kept(&[" Name ~ GLIDER ", "width > 1e1"]), [36]);
    assert_eq!(kept(&["census=xs4_33"]), [7]);
    assert_eq!(kept(&["heat>3.9", "speed = 'c/4 diagonal'"]), [5]);
    for (bad, said) in
        [("perod=3", "did you mean period"), ("period", "expected a key"), ("period>x", "a number")]
    {
        assert!(lifekit(&["inspect", "glider", "--where", bad]).failed(2).contains(said), "{bad}");
    }
    assert_eq!(lifekit(&["list", "xp2_7", "--json"]).json()[0]["name"], "Blinker");
}

#[test]
fn long_streams_that_will_meet_head_on_are_one_part_and_cannot_have_come_from_each_other() {
    let stream = |rle: &str, from: i64| {
        let glider: Pattern = rle.parse().unwrap();
        let cells: Vec<_> = glider.cells.cells().unwrap().map(|cell| (cell.x, cell.y)).collect();
        (from..from + 2000).flat_map(move |at| {
            cells.clone().into_iter().map(move |(x, y)| (x + 12 * at, y + 12 * at))
        })
    };
    let (down, up) = ("bo$2bo$3o!", "3o$o$bo!");
    let both =
        |a, b| Pattern::new(CellSet::from_cells(stream(a, 0).chain(stream(b, 2100))).unwrap());
    let count = |it: &Pattern| {
        it.split(&Default::default(), |_| std::ops::ControlFlow::Continue(())).unwrap().len()
    };
    assert_eq!((count(&both(down, up)), count(&both(up, down))), (1, 4000));
    let obstacle = |it: &Pattern| lifekit::Synthesis::of(it, &Default::default()).unwrap().obstacle;
    assert_eq!(obstacle(&both(down, up)), None);
    assert!(matches!(obstacle(&both(up, down)), Some(lifekit::Obstacle::Meeting(_))));
}
