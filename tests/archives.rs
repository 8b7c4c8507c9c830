//! Zip archives as folders.

use std::io::{Cursor, Write};

use zip::write::{SimpleFileOptions, ZipWriter};

use crate::rule_files::turning_into;
use crate::support::Sandbox;

fn zipped(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, text) in files {
        zip.start_file(*path, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn an_archive_is_a_folder_and_nothing_is_extracted() {
    let archive = zipped(&[
        ("b/glider.rle", "bo$2bo$3o!"),
        ("../a.cells", "OOO"),
        ("__MACOSX/b/._glider.rle", "\0\u{5}"),
        ("run.lua", "os.exit(1)"),
    ]);
    let sandbox = Sandbox::new();
    sandbox.write("in/all.zip", &archive);
    let populations = |lines: Vec<serde_json::Value>| -> Vec<u64> {
        lines.iter().map(|line| line["population"].as_u64().unwrap()).collect()
    };
    let of_source = |source| populations(sandbox.run(&["inspect", "--json", source]).json());
    assert_eq!(of_source("in/all.zip"), [3, 5]);
    assert_eq!(of_source("in"), [3, 5]);
    assert_eq!(of_source("in/all.zip/b/glider.rle"), [5]);
    assert_eq!(populations(sandbox.feed(&["inspect", "--json", "-"], archive).json()), [3, 5]);
    assert_eq!([sandbox.files("."), sandbox.files("in")], [["in"], ["all.zip"]]);
}

#[test]
fn a_script_is_refused_by_name_though_it_quotes_a_pattern() {
    let sandbox = Sandbox::new();
    for script in [
        "-- Builds a gun.\nlocal g = golly()\nlocal part = g.parse([[\nbo$2bo$3o!]])\n",
        "# Builds a gun.\nimport golly as g\npart = g.parse(\"\"\"\nbo$2bo$3o!\"\"\")\n",
        "from glife.base import *\nglider.display()\n",
        "use strict;\ng_new('gun');\n",
    ] {
        sandbox.write("gun", script);
        sandbox.write("a.zip", zipped(&[("gun.lua", script)]));
        for (source, cause) in [
            ("gun", "this is a script"),
            ("a.zip/gun.lua", "this is a script"),
            ("a.zip", "runs no scripts"),
        ] {
            let message = sandbox.run(&["inspect", source]).failed(1);
            assert!(message.contains(cause), "{script}: {message}");
        }
    }
    for pattern in ["#C import golly as g\n3o!\n", "x = 3, y = 1\n3o!\nlocal g = golly()\n"] {
        sandbox.write("blinker", pattern);
        assert_eq!(sandbox.run(&["inspect", "--json", "blinker"]).json()[0]["population"], 3);
    }
}

#[test]
fn a_pattern_takes_its_rule_file_out_of_the_archive() {
    let pattern = "x = 1, y = 1, rule = Mine\nA!";
    let sandbox = Sandbox::new();
    sandbox.write("a.zip", zipped(&[("p.rle", pattern), ("Rules/Mine.rule", &turning_into(3))]));
    sandbox.write("Mine.rule", turning_into(4));
    sandbox.run(&["convert", "a.zip", "out.rle"]).clean();
    for source in ["a.zip", "out.rle"] {
        assert!(sandbox.run(&["run", source, "-g", "1"]).clean().contains("\nC!"), "{source}");
    }
}

#[test]
fn a_damaged_or_oversized_archive_is_refused() {
    let archive = zipped(&[("big.rle", &format!("{}o!", "b\n".repeat(100_000)))]);
    let mut understated = archive.clone();
    for at in 0..archive.len() - 4 {
        if archive[at..at + 4] == 200_002_u32.to_le_bytes() {
            understated[at..at + 4].copy_from_slice(&100_u32.to_le_bytes());
        }
    }
    for (bytes, cause) in [
        (&archive[..], "--max-input"),
        (&understated[..], "damaged"),
        (&archive[..archive.len() - 30], "cut short"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("a.zip", bytes);
        let message = sandbox.run(&["convert", "a.zip", "-", "--max-input", "10K"]).failed(1);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_way_of_packing_that_cannot_be_read_is_named() {
    const BZIP2: u8 = 12;
    let mut archive = zipped(&[("a.rle", "3o!")]);
    let directory = archive.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    (archive[8], archive[directory + 10]) = (BZIP2, BZIP2);
    let said = Sandbox::new().write("a.zip", archive).run(&["inspect", "a.zip"]).failed(1);
    assert!(said.contains("bzip2") && !said.contains("damaged"), "{said}");
}
