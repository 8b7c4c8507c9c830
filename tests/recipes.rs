//! Runs the commands in the docs in order, as a user's shell would.

use std::path::Path;
use std::process::Command;

use crate::support::{PROGRAM, Sandbox, fixture};

/// The shell scripts on a page.
fn scripts(page: &str) -> impl Iterator<Item = &str> {
    page.split("```sh\n").skip(1).map(|block| block.split("```").next().unwrap())
}

/// Runs a script that must succeed, and gives it with its output.
fn transcript(sandbox: &Sandbox, script: &str) -> String {
    let programs = Path::new(PROGRAM).parent().unwrap().display();
    let prelude =
        format!("PATH='{programs}':$PATH; search() {{ cat '{}'; }}", fixture("search.log"));
    let output = Command::new("sh")
        .args(["-ec", &format!("{prelude}\n{script}")])
        .current_dir(sandbox.path("."))
        .output()
        .unwrap();
    assert!(output.status.success(), "{script}{}", String::from_utf8_lossy(&output.stderr));
    format!("$ {script}{}\n", String::from_utf8(output.stdout).unwrap())
}

/// Whether a program that some recipes need is there. In CI it must be.
fn is_installed(program: &str) -> bool {
    let is_there = Command::new(program).arg("--version").output().is_ok();
    assert!(is_there || std::env::var_os("CI").is_none(), "CI must have {program}");
    is_there
}

#[test]
fn a_first_search_leads_to_a_find_and_parallel_jobs_add_up() {
    let (sandbox, has_parallel) = (Sandbox::new(), is_installed("parallel"));
    let scripts: Vec<_> = scripts(include_str!("../docs/search.md")).collect();
    let (spread, alone) = scripts.split_last().unwrap();
    transcript(&sandbox, alone[0]);
    let whole = sandbox.read("census.json");
    let shown: String = alone[1..].iter().map(|script| transcript(&sandbox, script)).collect();
    assert!(shown.contains("1  Pulsar") && shown.contains("from 3,000 soups"), "{shown}");
    if has_parallel {
        transcript(&sandbox, spread);
        assert_eq!(sandbox.read("all.json"), whole);
    }
}

#[test]
fn the_tasks_of_the_slurm_recipe_add_up() {
    let page = include_str!("../docs/search.md");
    let job = page.split("```bash\n").nth(1).unwrap().split("```").next().unwrap();
    let (sandbox, job) = (Sandbox::new(), job.replace("--time 230m", "--count 20"));
    for task in [1, 10, 1] {
        transcript(&sandbox, &format!("SLURM_ARRAY_TASK_ID={task} SLURM_CPUS_PER_TASK=1\n{job}"));
    }
    assert!(transcript(&sandbox, "lifekit search --merge task-*.json").contains("from 60 soups"));
}

#[test]
fn the_example_of_every_rule_family_runs() {
    let sandbox = Sandbox::new();
    let page = include_str!("../docs/rules.md");
    let shown: String = scripts(page).map(|script| transcript(&sandbox, script)).collect();
    let headers: Vec<&str> = shown.lines().filter(|line| line.starts_with("x = ")).collect();
    insta::assert_snapshot!(headers.join("\n"));
}

#[test]
fn every_recipe_does_its_job() {
    let has_jq = is_installed("jq");
    let sandbox = Sandbox::new();
    sandbox.write("collection/bar.rle", "3o!").write("collection/glider.cells", ".O\n..O\nOOO");
    sandbox.write("collection/turned.rle", "#N Turned glider\n2o$obo$o!");

    let mut shown = [String::new(), String::new()];
    for recipe in scripts(include_str!("../docs/recipes.md")) {
        let needs_jq = recipe.contains("jq ");
        if has_jq || !needs_jq {
            shown[usize::from(needs_jq)] += &transcript(&sandbox, recipe);
        }
    }
    insta::assert_snapshot!("output", shown[0]);
    if has_jq {
        insta::assert_snapshot!("output_with_jq", shown[1]);
    }
    insta::assert_snapshot!("library", sandbox.read("unique.toml"));
    assert!(sandbox.read("part-1.jsonl").starts_with("{\"source\":\"collection/bar.rle\""));
    assert!(std::fs::read(sandbox.path("pulsar.png")).unwrap().starts_with(b"\x89PNG"));
    assert!(std::fs::read(sandbox.path("pulsar.gif")).unwrap().starts_with(b"GIF89a"));
}
