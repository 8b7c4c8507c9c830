//! Runs the commands of `docs/recipes.md` in order, as a user's shell would.

use std::path::Path;
use std::process::Command;

use crate::support::{PROGRAM, Sandbox, fixture};

#[test]
fn every_recipe_does_its_job() {
    let has_jq = Command::new("jq").arg("--version").output().is_ok();
    assert!(has_jq || std::env::var_os("CI").is_none(), "CI must run the recipes that need jq");
    let sandbox = Sandbox::new();
    sandbox.write("collection/bar.rle", "3o!").write("collection/glider.cells", ".O\n..O\nOOO");
    sandbox.write("collection/turned.rle", "#N Turned glider\n2o$obo$o!");
    let programs = Path::new(PROGRAM).parent().unwrap().display();
    let prelude =
        format!("PATH='{programs}':$PATH; search() {{ cat '{}'; }}", fixture("search.log"));

    let mut shown = [String::new(), String::new()];
    for block in include_str!("../docs/recipes.md").split("```sh\n").skip(1) {
        let recipe = block.split("```").next().unwrap();
        let needs_jq = recipe.contains("jq ");
        if has_jq || !needs_jq {
            let output = Command::new("sh")
                .args(["-ec", &format!("{prelude}\n{recipe}")])
                .current_dir(sandbox.path("."))
                .output()
                .unwrap();
            assert!(output.status.success(), "{recipe}{}", String::from_utf8_lossy(&output.stderr));
            shown[usize::from(needs_jq)] +=
                &format!("$ {recipe}{}\n", String::from_utf8(output.stdout).unwrap());
        }
    }
    insta::assert_snapshot!("output", shown[0]);
    if has_jq {
        insta::assert_snapshot!("output_with_jq", shown[1]);
    }
    insta::assert_snapshot!("library", sandbox.read("unique.toml"));
    assert!(sandbox.read("part-1.jsonl").starts_with("{\"source\":\"collection/bar.rle\""));
    assert!(sandbox.read("census-1.json").contains("\"patterns\":20"));
    assert!(std::fs::read(sandbox.path("pulsar.png")).unwrap().starts_with(b"\x89PNG"));
    assert!(std::fs::read(sandbox.path("pulsar.gif")).unwrap().starts_with(b"GIF89a"));
}
