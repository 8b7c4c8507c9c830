//! The corners of rules in which only Golly's own behaviour says what is right.

use lifekit::{EngineKind, EngineOptions, Pattern, Rule, Universe, identify};

use crate::support::{Sandbox, lifekit};

/// The runs of a pattern one generation on, which every engine must agree about.
#[track_caller]
fn next(text: &str) -> String {
    let pattern: Pattern = text.parse().unwrap();
    let [sparse, tiles] = [EngineKind::Sparse, EngineKind::Tiles].map(|engine| {
        let mut options = EngineOptions::default();
        options.engine = engine;
        let mut universe = Universe::with_options(&pattern, &options).unwrap();
        universe.advance(1).unwrap();
        universe.pattern().unwrap()
    });
    assert_eq!(sparse.cells, tiles.cells);
    let rle = sparse.to_rle().unwrap();
    rle.lines().find(|line| line.ends_with('!')).unwrap().into()
}

fn under(rule: &str, cells: &str) -> String {
    next(&format!("#CXRLE Pos=0,0\nx = 0, y = 0, rule = {rule}\n{cells}"))
}

#[test]
fn a_birth_beside_a_catalyst_needs_an_ordinary_parent() {
    assert_eq!(under("LifeInvestigator", "D.D2$D.O!"), "D.D2$D.O!");
    assert_eq!(under("LifeInvestigator", "D.D2$P!"), "D.D2$P!");
    assert_eq!(under("LifeInvestigator", "D.A2$O!"), "D$.A$O!");
    assert_eq!(under("LifeInvestigator", "D.D2$D!"), "D.D$.A$D!");
}

#[test]
fn triangles_on_a_grid_are_counted_from_its_corner() {
    let (up, down) = ("5o$2ob2o$b3o!", "b3o$2ob2o$5o!");
    for (grid, result) in
        [("", up), (":T20,20", up), (":T22,20", down), (":P20,23", down), (":T22,22", up)]
    {
        assert_eq!(under(&format!("R1,C0,S,B1,NL{grid}"), "o!"), result, "{grid}");
    }
}

#[test]
fn an_object_of_triangles_is_the_same_on_every_grid() {
    // Each cell needs the other, which it sees only from one of the two kinds of place.
    let placed = |x: i64, grid: &str| -> Pattern {
        format!("#CXRLE Pos={x},0\nx = 0, y = 0, rule = R1,C0,S1,B12,NL{grid}\no$2bo!")
            .parse()
            .unwrap()
    };
    let object = |pattern: &Pattern| identify(pattern, &Default::default()).unwrap().object;
    let block = object(&placed(1, ""));
    assert!(block.is_some() && object(&placed(0, "")).is_none());
    assert_eq!(
        (object(&placed(0, ":T22,20")), object(&placed(1, ":T22,20"))),
        (block.clone(), None)
    );
    for mut pattern in [placed(0, ":T22,20"), placed(1, ":T20,20")] {
        pattern.centre_on_plane().unwrap();
        pattern.rule = pattern.rule.on_torus(78, 45);
        assert_eq!(
            (pattern.rule.as_str(), object(&pattern)),
            ("R1,C0,S1,B12,NL:T80,48", block.clone())
        );
    }
}

#[test]
fn m1_adds_one_under_ng_and_nothing_under_nw() {
    assert_eq!(under("R1,C0,M1,S5..5,B16..16,NG", "o!"), "o!");
    assert_eq!(under("R1,C0,M0,S4..4,B16..16,NG", "o!"), "o!");
    assert_eq!(under("R1,C0,M1,S4..4,B17..17,NG", "o!"), "!");
    let weighted = |middle| Rule::new(&format!("R1,C0,M{middle},S3..10,B3..3,NW111121111"));
    assert_eq!(weighted(1), weighted(0));
    assert_eq!(Rule::new("R1,C0,M1,S3..11,B3..3,NW111121111"), weighted(0));
}

fn table(settings_end: &str, lines: &str) -> String {
    format!(
        "x = 1, y = 1, rule = Ripen\nA!\n@RULE Ripen\n@TABLE\nn_states:3{settings_end}\nneighborhood:vonNeumann\nsymmetries:none\n{lines}\n"
    )
}

#[test]
fn a_slip_in_a_table_that_has_one_meaning_is_taken() {
    for lines in [
        "var ripe={2}\n1,0,0,0,0,ripe",
        "1,0,0,0,0,2 ripens, and rots",
        "1,0,0,0,0,2// ripens",
        "1,0,0,0,0,2.",
        "1,0,0,0,0,2,0",
        "100002 ripens at 3",
        "100002ripens",
        "var a={0,1]\n1,a,0,0,0,2",
        "var a=(0,1)\n1,a,0,0,0,2",
        "var a=[ 0, 1 ];\n1,a,0,0,0,2",
        "var a={0,1\nvar b={a)\n1,a,b,0,0,2",
        "var a(1)={0,1}\n1,a(1),0,0,0,2",
    ] {
        assert_eq!(next(&table("", lines)), "B!", "{lines}");
    }
    for end in [" colours", ";", "states"] {
        assert_eq!(next(&table(end, "100002")), "B!", "{end}");
    }
    assert_eq!(next(&table("", "100002").replace("@TABLE", "@TREE was too large\n@TABLE")), "B!");
    // Golly takes this as {0}, and its writer meant {0, 1, 2}.
    let range: Pattern = table("", "var a={0-2}\n1,a,0,0,0,2").parse().unwrap();
    assert!(range.rule.check_runnable().unwrap_err().to_string().contains("`0-2`"));
}

#[test]
fn a_rule_file_is_decoded_as_a_pattern_file_is() {
    let sandbox = Sandbox::new();
    let mut file =
        b"@RULE Fade\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n".to_vec();
    // Two variables whose names differ only in a letter of Windows-1252.
    file.extend(b"var \xe9={0}\nvar \xe8={2}\n1,\xe9,0,\xe8\n");
    sandbox.write("Fade.rule", file);
    assert!(sandbox.run(&["run", "A!", "-r", "Fade", "-g", "1"]).clean().ends_with("\nB!\n"));
}

#[test]
fn mcell_tables_for_life_and_history_run() {
    let history = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2";
    let read = |table: &str, cells: &str| {
        let file = format!("#MCell 4.20\n#GAME Rules table\n#RULE {table}\n#L {cells}");
        lifekit(&["convert", &file, "--one-line"]).clean()
    };
    assert_eq!(read(history, "AB"), "x = 2, y = 1, rule = LifeHistory AB!\n");
    assert!(read(&format!("{history},0,3,8"), "ABCEH").ends_with("LifeHistory ABECD!\n"));
    assert_eq!(read("1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1", "3A"), "3o!\n");
}
