//! What `identify` says, against known facts and against plain simulation.

use std::ops::ControlFlow;

use lifekit::{
    Catalog, CellSet, EngineKind, Error, Growth, IdentifyOptions, Identity, Kind, Object,
    Orientation, Pattern, Rule, Universe, identify, identify_with,
};

fn pattern(rule: &str, rle: &str) -> Pattern {
    format!("x = 0, y = 0, rule = {rule}\n{rle}").parse().unwrap()
}

fn named(name: &str) -> Pattern {
    Catalog::builtin().find(name).unwrap().clone()
}

/// Life patterns by name or as RLE, each with its place.
fn scene(parts: &[(&str, i64, i64)]) -> Pattern {
    let place = |all: CellSet, &(part, x, y): &(&str, i64, i64)| {
        let part = if part.ends_with('!') { pattern("Life", part) } else { named(part) };
        all.union(&part.cells.translated(x, y).unwrap()).unwrap()
    };
    Pattern::new(parts.iter().fold(CellSet::default(), place))
}

fn after(pattern: &Pattern, generations: u64) -> Pattern {
    let mut universe = Universe::new(pattern).unwrap();
    universe.advance(generations).unwrap();
    universe.pattern().unwrap()
}

fn identity(pattern: &Pattern) -> Identity {
    identify(pattern, &IdentifyOptions::default()).unwrap()
}

fn within(pattern: &Pattern, generations: u64) -> Identity {
    let mut options = IdentifyOptions::default();
    options.max_generations = Some(generations);
    identify(pattern, &options).unwrap()
}

fn codes(objects: &[(Object, u64)]) -> String {
    let code =
        |(object, count): &(Object, u64)| format!("{count} {}", object.apgcode.as_ref().unwrap());
    objects.iter().map(code).collect::<Vec<_>>().join(", ")
}

fn soup(rule: &str, side: u64, seed: u64) -> Pattern {
    let mut soup = Pattern::soup(side, side, 0.5, seed).unwrap();
    soup.change_rule(Rule::new(rule)).unwrap();
    soup
}

const GLIDER: &str = "bo$2bo$3o!";

/// The lead-in and period, from a list of every generation.
fn first_repeat(pattern: &Pattern, limit: usize) -> Option<(u64, u64)> {
    let beat = if pattern.rule.as_str().starts_with("B0") { 2 } else { 1 };
    let (mut universe, mut seen) = (Universe::new(pattern).unwrap(), Vec::new());
    for now in 0..=limit {
        let cells = universe.cells().unwrap();
        let is_bounded = pattern.rule.grid().is_some();
        let state = (now % beat, if is_bounded { cells } else { cells.at_origin().unwrap() });
        if let Some(first) = seen.iter().position(|earlier| *earlier == state) {
            return Some((first as u64, (now - first) as u64));
        }
        seen.push(state);
        universe.advance(1).unwrap();
    }
    None
}

#[test]
fn cycles_are_those_of_a_list_of_all_generations() {
    let rules = "Life B36/S125 B2-a/S12 B2/S34H B2/S013V 345/3/4 B0124/S1 B3/S23:T7,6 B3/S23:K6*,7 \
        B36/S23:S8 B3/S23:P9,9 B3/S23:T0,5";
    let mut found = 0;
    for (rule, seed) in rules.split(' ').flat_map(|rule| (0..12).map(move |seed| (rule, seed))) {
        let soup = soup(rule, 5, seed);
        let Some((lead_in, period)) = first_repeat(&soup, 200) else { continue };
        // The tightest horizon that must find it.
        let identity = within(&soup, lead_in + period);
        assert_eq!(identity.settles_at, Some(lead_in), "{rule}, seed {seed}");
        assert!(identity.kind == Kind::Empty || identity.period == Some(period), "{rule}, {seed}");
        found += 1;
    }
    assert!(found > 100, "{found}");
}

#[test]
fn a_long_period_is_found_at_the_very_horizon() {
    let glider = pattern("B3/S23:T31,29", GLIDER);
    assert_eq!(within(&glider, 4 * 31 * 29).period, Some(4 * 31 * 29));
    assert_eq!(within(&glider, 3000).kind, Kind::Unknown);
}

#[test]
fn ash_stays_what_its_census_says() {
    let mut found = 0;
    for (rule, seed) in ["Life", "B36/S23", "B3/S2-i34q"].iter().cycle().zip(0..60) {
        let soup = soup(rule, 10, seed);
        let identity = identity(&soup);
        if identity.kind == Kind::Ash {
            // A multiple of every period here, so that each object has the size that it had.
            let lap = identity.census.iter().map(|(object, _)| object.period).product::<u64>();
            let settled = after(&soup, identity.settles_at.unwrap());
            let later = after(&settled, 20_000_u64.next_multiple_of(lap));
            assert_eq!(Some(later.cells.population()), identity.final_population, "{rule}, {seed}");
            assert_eq!(self::identity(&later).census, identity.census, "{rule}, {seed}");
            found += 1;
        }
    }
    assert!(found > 10, "{found}");
}

#[test]
fn famous_lifespans() {
    for (name, lifespan, population) in
        [("R-pentomino", 1103, 116), ("acorn", 5206, 633), ("bunnies", 17332, 1744)]
    {
        let ash = identity(&named(name));
        assert_eq!((ash.settles_at, ash.final_population), (Some(lifespan), Some(population)));
    }
}

#[test]
fn an_object_is_one_in_every_phase_and_every_orientation_of_its_rule() {
    for name in ["lwss", "penta-decathlon", "loaf", "Brian's Brain diagonal ship", "Hexagonal p48"]
    {
        let original = named(name);
        let turns = Orientation::ALL.into_iter().filter(|turn| turn.is_symmetry_of(&original.rule));
        for (turn, generations) in turns.zip(1..) {
            let mut other = after(&original, generations);
            other.cells = other.cells.oriented(turn).unwrap().translated(61, -7).unwrap();
            assert_eq!(identity(&other).object, identity(&original).object, "{name} {turn}");
        }
    }
}

#[test]
fn only_a_rules_own_symmetries_make_objects_one() {
    let object = |rule, rle| identity(&pattern(rule, rle)).object.unwrap();
    // On the hexagonal grid a domino has three directions, and the other diagonal is none of them.
    assert_eq!(object("B/S01H", "2o!"), object("B/S01H", "o$bo!"));
    assert_ne!(object("B/S01H", "o$bo!"), object("B/S01H", "bo$o!"));
    assert_eq!(object("B/S01", "o$bo!"), object("B/S01", "bo$o!"));
}

#[test]
fn a_census_splits_what_does_not_interact_and_nothing_else() {
    for (rle, census) in [
        ("2b3o2$o5bo$o5bo$o5bo2$2b3o!", "4 xp2_7"),
        ("2ob2o$2ob2o!", "2 xs4_33"),
        ("2o$o2bo$2b2o!", "1 xs6_39c"),
        ("o2bo$4o2$2o$2o!", "1 xs10_32qr"),
        ("2o$o$3bo$2b2o!", "1 xp2_318c"),
        ("bo5bo$2bo5bo$3o3b3o!", "2 xq4_153"),
    ] {
        assert_eq!(codes(&identity(&pattern("Life", rle)).census), census, "{rle}");
    }
    assert_eq!(identity(&named("pulsar")).census[0].1, 1);
}

#[test]
fn strict_volatility_counts_only_the_full_period() {
    let figures = |pattern| identity(&pattern).statistics.unwrap().activity.unwrap();
    let mixed = figures(scene(&[("blinker", 0, 0), ("pulsar", 20, 0)]));
    assert_eq!((mixed.rotor, mixed.stator, mixed.strict_volatility), (68, 25, 0.0));
    let with_p4 = figures(scene(&[("blinker", 0, 0), ("mazing", 20, 0)]));
    let alone = figures(named("mazing"));
    let strict =
        |cells: lifekit::Activity| cells.strict_volatility * (cells.rotor + cells.stator) as f64;
    assert_eq!(strict(with_p4).round(), strict(alone).round());
    assert!(strict(alone) > 0.0);
}

#[test]
fn ships_are_gone_only_when_they_can_meet_nothing() {
    let (far, rising) = (1_000_000_000, "3o$2bo$bo!");
    for (other, x, y, is_gone) in [
        ("block", far, far, false),
        ("block", far + 30, far, true),
        (rising, 0, far, false),
        (rising, 30, far, true),
    ] {
        let found = identity(&scene(&[(GLIDER, 0, 0), (other, x, y)]));
        let is_settled = found.settles_at.is_some_and(|time| time < far as u64);
        assert_eq!(
            (is_settled, found.kind == Kind::Ash),
            (is_gone, is_gone),
            "{other} at {x}, {y}"
        );
    }
}

#[test]
fn a_glider_that_just_misses_is_gone() {
    let kinds = (0..12).map(|lane| {
        let scene = scene(&[(GLIDER, 0, 0), ("block", 100 + lane, 100)]);
        let is_untouched = after(&scene, 800).cells
            == self::scene(&[(GLIDER, 200, 200), ("block", 100 + lane, 100)]).cells;
        let found = identity(&scene);
        assert_eq!(found.kind == Kind::Ash && found.settles_at == Some(0), is_untouched, "{lane}");
        is_untouched
    });
    assert_eq!(kinds.filter(|&is_untouched| is_untouched).count(), 6);
}

#[test]
fn ash_may_hold_large_oscillators_and_ships() {
    for name in ["centinal", "2-engine Cordership", "Sir Robin"] {
        let ash = identity(&scene(&[(name, 0, 0), (GLIDER, 500, 200), ("block", 300, -900)]));
        assert_eq!((ash.kind, ash.settles_at), (Kind::Ash, Some(0)), "{name}");
        assert!(
            ash.census
                .iter()
                .any(|(object, _)| Some(object) == identity(&named(name)).object.as_ref())
        );
    }
}

#[test]
fn a_guns_period_is_that_of_its_mechanism_alone() {
    let gun = identity(&scene(&[("gosper", 0, 0), ("figure eight", 0, -30)]));
    assert_eq!(
        (gun.kind, gun.period, codes(&gun.emits).as_str()),
        (Kind::Gun, Some(30), "1 xq4_153")
    );
    let pair = identity(&scene(&[("gosper", 0, 0), ("gosper", 100, 0)]));
    assert_eq!(codes(&pair.emits), "2 xq4_153");
}

#[test]
fn a_gun_is_none_while_something_lies_in_its_stream() {
    let far = 1_000_000;
    assert_eq!(
        within(&scene(&[("gosper", 0, 0), ("block", far + 14, far)]), 5000).kind,
        Kind::Unknown
    );
    // The first glider wakes an eater, after which the stream ends there.
    let eaten = identity(&scene(&[("gosper", 0, 0), ("2o$obo$2bo$2b2o!", 514, 500)]));
    assert_eq!((eaten.kind, eaten.period), (Kind::Oscillator, Some(30)));
}

#[test]
fn a_puffer_is_none_while_something_lies_in_its_way() {
    let rake = named("space rake");
    let (dx, dy) = identity(&rake).displacement.unwrap();
    let far = 100_000;
    let blocked = scene(&[("space rake", 0, 0), ("pulsar", dx * far, dy * far)]);
    assert_eq!(within(&blocked, 2000).kind, Kind::Unknown);
}

#[test]
fn ten_cells_become_a_switch_engine() {
    let puffer = identity(&pattern("Life", "6bo$4bob2o$4bobo$4bo$2bo$obo!"));
    assert_eq!((puffer.kind, puffer.period), (Kind::Puffer, Some(288)));
    assert_eq!(codes(&puffer.emits), "8 xs4_33");
}

#[test]
fn history_marks_do_not_count_but_walls_do() {
    let marked = identity(&pattern("LifeHistory", ".C3.D$2.A$AEA!"));
    assert_eq!(marked.object, identity(&pattern("Life", GLIDER)).object);
    let leaving = identity(&pattern("LifeHistory", "F3$5.A$6.A$4.3A!"));
    assert_eq!((leaving.kind, leaving.final_population), (Kind::Ash, Some(5)));
}

#[test]
fn figures_that_make_no_sense_are_left_out() {
    let wrapping = identity(&pattern("B3/S23:T8,8", GLIDER));
    assert_eq!((wrapping.apgcode(), wrapping.census.len()), (None, 0));
    assert_eq!(
        identity(&"x = 3, y = 1, rule = B3/S23:T8,8\n3o!".parse().unwrap()).apgcode(),
        Some("xp2_7")
    );
    let photon = identity(&named("Brian's Brain photon"));
    assert_eq!(
        (photon.apgcode(), photon.statistics.as_ref().unwrap().heat),
        (Some("xq1_03_3"), Some(4.0))
    );
    assert_eq!(photon.statistics.unwrap().isotropic_rules, None);
}

#[test]
fn a_cycle_works_at_both_ends_of_its_range_of_rules() {
    for name in ["pulsar", "lwss", "HighLife bomber", "tlife T", "Seeds moon"] {
        let original = named(name);
        let statistics = identity(&original).statistics.unwrap();
        assert!(statistics.isotropic_rules.is_some());
        for range in statistics.isotropic_rules.into_iter().chain(statistics.life_like_rules) {
            for rule in [range.min, range.max] {
                let mut moved = original.clone();
                moved.rule = rule;
                assert_eq!(after(&moved, 97).cells, after(&original, 97).cells, "{}", moved.rule);
            }
        }
    }
}

#[test]
fn every_engine_finds_the_same() {
    for name in ["herschel", "gosper", "blinker puffer 1", "pulsar"] {
        for engine in [EngineKind::Sparse, EngineKind::Tiles, EngineKind::HashLife] {
            let mut options = IdentifyOptions::default();
            options.engine.engine = engine;
            assert_eq!(identify(&named(name), &options).unwrap(), identity(&named(name)), "{name}");
        }
    }
}

#[test]
fn an_explosion_is_unknown_and_can_be_cancelled() {
    let explosion = soup("B2/S", 8, 1);
    let seen = within(&explosion, 400);
    assert_eq!(
        (seen.kind, seen.searched, seen.growth),
        (Kind::Unknown, 400, Some(Growth::Quadratic))
    );
    let stopped =
        identify_with(&explosion, &IdentifyOptions::default(), |_| ControlFlow::Break(()));
    assert!(matches!(stopped, Err(Error::Cancelled)));
}

#[test]
fn looking_further_does_not_find_less() {
    let clocks = scene(&[
        ("Achim's p11", 0, 0),
        ("Beluchenko's p37", 100, 0),
        ("pentadecathlon", 200, 0),
        ("twin bees shuttle", 300, 0),
        ("figure eight", 400, 0),
    ]);
    for found in [identity(&clocks), within(&clocks, 1000), within(&clocks, 140_000)] {
        assert_eq!((found.kind, found.period), (Kind::Oscillator, Some(1_123_320)));
    }
}

#[test]
fn what_is_disturbed_and_recovers_has_settled_only_after_that() {
    // The sparks of the ship and the oscillator meet, and die all the same.
    for (name, x, y) in [
        ("pentadecathlon", 25, -10),
        ("pentadecathlon", 26, -9),
        ("pentadecathlon", 33, 7),
        ("figure eight", 24, -10),
        ("figure eight", 31, -10),
    ] {
        let (object, ship) = (scene(&[(name, 0, 0)]), scene(&[("mwss", x, y)]));
        let both = Pattern::new(object.cells.union(&ship.cells).unwrap());
        let is_disturbed = |&time: &u64| {
            let apart = after(&object, time).cells.union(&after(&ship, time).cells).unwrap();
            after(&both, time).cells != apart
        };
        let last = (0..120).rfind(is_disturbed).unwrap();
        assert_eq!(identity(&both).settles_at, Some(last + 1), "{name} at {x},{y}");
    }
}

#[test]
fn a_gun_that_a_passing_glider_disturbs_has_settled_only_after_that() {
    // The eater belongs to the gun, and takes a glider that comes from far away.
    let gun = scene(&[("gosper", 0, 0), ("2o$obo$2bo$2b2o!", -40, 30)]);
    let is_eaten = |start: &Pattern| after(start, 900).cells == after(&gun, 900).cells;
    let with_glider = |lane: i64| {
        let glider = scene(&[(GLIDER, lane - 140, -70)]);
        Pattern::new(gun.cells.union(&glider.cells).unwrap())
    };
    let start = (-5..5).map(with_glider).find(is_eaten).unwrap();
    let lacks_cells = |&time: &u64| {
        !after(&gun, time).cells.difference(&after(&start, time).cells).unwrap().is_empty()
    };
    let whole_again = (380..420).rfind(lacks_cells).map(|time| time + 1);
    assert_eq!((identity(&start).kind, identity(&start).settles_at), (Kind::Gun, whole_again));
}

#[test]
fn ships_that_follow_in_each_others_dying_cells_count_singly() {
    for (rule, train, census) in [
        ("/2/3", "AB.AB$AB.AB!", "2 xq1_03_3"),
        ("/2/3", "AB.AB.AB$AB.AB.AB!", "3 xq1_03_3"),
        ("/2/3", ".AB$AB$AB$.AB!", "1 xq1_096_96"),
        ("345/2/4", "ABC.ABC$ABC.ABC!", "2 xq1_11_66_22"),
    ] {
        let train = pattern(rule, train);
        assert_eq!(codes(&identity(&train).census), census);
        let parts = train.split(&Default::default(), |_| ControlFlow::Continue(())).unwrap();
        assert_eq!(parts.len().to_string(), census[..1]);
    }
}
