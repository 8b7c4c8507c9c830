//! The built-in catalogue: every entry is simulated, and must do what it claims.

use lifekit::{
    Catalog, CellSet, IdentifyOptions, Identity, Kind, Names, Orientation, Pattern, identify,
};

use crate::parts::{after, object};

const HERSCHEL: &str = "o$obo$3o$2bo!";
/// What becomes a Herschel in three generations. A dependent conduit takes hold of it before that.
const EARLY_HERSCHEL: &str = "b2o$3ob2o$b2ob3o$3ob2o$2o!";

fn identified() -> impl Iterator<Item = (&'static str, &'static Pattern, Identity)> {
    // What has an input is checked by its signals.
    let is_alone = |pattern: &&Pattern| pattern.metadata.tags != ["with input"];
    Catalog::builtin().patterns().iter().filter(is_alone).map(|pattern| {
        let identity = identify(pattern, &IdentifyOptions::default()).unwrap();
        (pattern.metadata.name.as_deref().unwrap(), pattern, identity)
    })
}

#[test]
fn every_entry_claims_just_what_it_does_and_names_its_object() {
    let names = Names::new(Catalog::builtin().patterns());
    let mut count = 0;
    for (name, pattern, identity) in identified() {
        assert_eq!(pattern.metadata.claims, identity.claims(), "{name}");
        if identity.object.is_some() || identity.kind == Kind::Gun {
            assert_eq!(identity.settles_at, Some(0), "{name}");
        }
        if let Some(object) = &identity.object {
            assert_eq!(names.of(object), Some(name));
        }
        if identity.kind == Kind::Ash || identity.kind == Kind::Gun {
            assert_eq!(names.of_identity(&identity), Some(name));
        }
        count += 1;
    }
    assert!(count >= 200);
}

fn tagged(tag: &str) -> impl Iterator<Item = (&'static str, &'static Pattern)> {
    let has = |pattern: &Pattern, tag: &str| pattern.metadata.tags.iter().any(|it| it == tag);
    let patterns = Catalog::builtin().patterns().iter();
    patterns
        .filter(move |pattern| has(pattern, "circuit") && has(pattern, tag))
        .map(|pattern| (pattern.metadata.name.as_deref().unwrap(), pattern))
}

fn shape(name: &str, turn: Orientation) -> CellSet {
    object(name, 0, turn).cells
}

fn with(pattern: &Pattern, cells: &CellSet, x: i64, y: i64) -> Pattern {
    Pattern::new(pattern.cells.union(&cells.translated(x, y).unwrap()).unwrap())
}

/// The headings of the gliders, if the cells are the unharmed circuit and nothing but gliders.
fn gliders_beside(circuit: &Pattern, cells: &CellSet) -> Option<Vec<(i64, i64)>> {
    let heading = |part: &CellSet| {
        let later = after(&Pattern::new(part.clone()), 4);
        let mut diagonals = [(1, 1), (1, -1), (-1, 1), (-1, -1)].into_iter();
        diagonals.find(|&(dx, dy)| part.translated(dx, dy).unwrap() == later)
    };
    let rest = cells.difference(&circuit.cells).unwrap().components(0).unwrap();
    let is_whole = circuit.cells.difference(cells).unwrap().is_empty();
    is_whole.then(|| rest.iter().map(heading).collect())?
}

/// Whether the circuit recovers once a Herschel that is turned so has been taken from the cells.
fn gives_herschel(circuit: &Pattern, cells: &CellSet, turn: Orientation) -> bool {
    let herschel = shape(HERSCHEL, turn);
    let first = herschel.cells().unwrap().next().unwrap();
    let mut places = cells.cells().unwrap().map(|cell| (cell.x - first.x, cell.y - first.y));
    places.any(|(x, y)| {
        let rest = cells.difference(&herschel.translated(x, y).unwrap()).unwrap();
        rest.population() + herschel.population() == cells.population() && {
            // Up to three gliders may leave. A block may stay, which the new Herschel would remove.
            let end = after(&Pattern::new(rest), 300);
            circuit.cells.difference(&end).unwrap().is_empty()
                && end.population() <= circuit.cells.population() + 3 * 5
        }
    })
}

#[test]
fn each_conduit_carries_a_herschel_as_its_name_says_and_needs_all_its_parts() {
    let inputs = [
        ("R64", 1, 12),
        ("Fx77", 1, 10),
        ("L112", 2, 14),
        ("F116", -8, 14),
        ("F117", 2, 15),
        ("Fx119", -1, -15),
        ("Bx125", -3, 18),
        ("Fx153", 2, 11),
        ("L156", 1, 22),
        ("Fx158", -1, 20),
        ("F166", -4, 6),
        ("Fx176", 2, 25),
        ("R190", -1, 18),
        ("Lx200", -4, 21),
        ("Rx202", 3, 19),
        ("Bx222", 2, 26),
    ];
    for (name, conduit) in tagged("conduit").filter(|&(name, _)| name != "Syringe") {
        let &(_, x, y) = inputs.iter().find(|it| it.0 == name).expect(name);
        let (letters, time) = name.split_at(name.find(char::is_numeric).unwrap());
        let turn = match letters {
            "F" => Orientation::Identity,
            "Fx" => Orientation::FlipY,
            "R" => Orientation::Rotate90,
            "Rx" => Orientation::Transpose,
            "L" => Orientation::Rotate270,
            "Lx" => Orientation::AntiTranspose,
            _ => Orientation::FlipX,
        };
        let is_dependent = matches!(name, "F166" | "Lx200");
        let (input, lead) = if is_dependent { (EARLY_HERSCHEL, 3) } else { (HERSCHEL, 0) };
        let start = with(conduit, &shape(input, Orientation::Identity), x, y);
        let time = lead + time.parse::<u64>().unwrap();
        assert!(gives_herschel(conduit, &after(&start, time), turn), "{name}");

        // The last eater of a conduit is there for the glider that the new Herschel sends back.
        let (mut idle, end) = (conduit.cells.components(1).unwrap(), after(&start, time + 100));
        idle.retain(|part| {
            let without = Pattern::new(start.cells.difference(part).unwrap());
            after(&without, time + 100) == end.difference(part).unwrap()
        });
        assert_eq!(idle, [], "{name}");
    }
}

/// Each way to aim a glider at a circuit, with the heading of the glider.
fn shots(circuit: &Pattern) -> impl Iterator<Item = (CellSet, (i64, i64))> {
    let area = circuit.cells.bounds().unwrap();
    let reach = (area.width + area.height) as i64;
    let headings = [
        (Orientation::Identity, (1, 1)),
        (Orientation::FlipX, (-1, 1)),
        (Orientation::FlipY, (1, -1)),
        (Orientation::Rotate180, (-1, -1)),
    ];
    headings.into_iter().flat_map(move |(turn, (dx, dy))| {
        let glider = shape("bo$2bo$3o!", turn);
        let y = if dy > 0 { -6 } else { area.height as i64 + 3 };
        (-reach..reach).map(move |x| (glider.translated(x, y).unwrap(), (dx, dy)))
    })
}

#[test]
fn each_reflector_turns_a_glider_as_it_says() {
    for (name, reflector) in tagged("reflector") {
        let says = |words: &str| reflector.metadata.comments[0].contains(words);
        // It is the product of the two headings.
        let turn = if says("back") { -2 } else { 0 };
        let period = reflector.metadata.claims.period.unwrap();
        let works = |(glider, (dx, dy)): (CellSet, (i64, i64))| {
            (0..period).any(|delay| {
                let glider = after(&Pattern::new(glider.clone()), delay);
                let mut start = with(reflector, &glider, 0, 0);
                if says("every second") {
                    start = with(&start, &glider, -40 * dx, -40 * dy);
                }
                let out = gliders_beside(reflector, &after(&start, 480));
                matches!(out.as_deref(), Some(&[(x, y)]) if x * dx + y * dy == turn)
            })
        };
        assert!(shots(reflector).any(works), "{name}");
    }
}

#[test]
fn the_syringe_turns_a_glider_into_a_herschel() {
    let syringe = Catalog::builtin().find("Syringe").unwrap();
    let start = with(syringe, &shape("bo$2bo$3o!", Orientation::Identity), 0, -6);
    let mut times = (100..150).map(|time| after(&start, time));
    assert!(times.any(|cells| gives_herschel(syringe, &cells, Orientation::Identity)));
}
