//! Runs the commands in the docs in order, as a user's shell would.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use crate::support::{PROGRAM, Sandbox, fixture};

/// The shell scripts on a page.
fn scripts(page: &str) -> impl Iterator<Item = &str> {
    page.split("```sh\n").skip(1).map(|block| block.split("```").next().unwrap())
}

/// Runs a script in which `my-search` prints RLEs, the viewer ends by itself, and `cargo` does nothing.
fn bash(sandbox: &Sandbox, script: &str) -> Output {
    let (programs, log) = (Path::new(PROGRAM).parent().unwrap().display(), fixture("search.log"));
    let prelude = format!(
        r#"PATH='{programs}':$PATH; my-search() {{ cat '{log}'; }}; cargo() {{ :; }}
        lifekit() {{ if [ "$1" = view ]; then command lifekit "$@" -g 0; else command lifekit "$@"; fi; }}"#
    );
    let mut command = Command::new("bash");
    command.args(["-ec", &format!("{prelude}\n{script}")]).current_dir(sandbox.path("."));
    command.env_remove("LIFEKIT_PATH").env_remove("COLUMNS").output().unwrap()
}

/// Runs a script that must succeed, and gives it with its output.
fn transcript(sandbox: &Sandbox, script: &str) -> String {
    let output = bash(sandbox, script);
    assert!(output.status.success(), "{script}{}", String::from_utf8_lossy(&output.stderr));
    format!("$ {script}{}\n", String::from_utf8(output.stdout).unwrap())
}

/// A folder with the files that the docs take for granted.
fn with_a_collection() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("collection/bar.rle", "3o!").write("collection/glider.cells", ".O\n..O\nOOO");
    sandbox.write("collection/turned.rle", "#N Turned glider\n2o$obo$o!").write("x.rle", "3o!");
    sandbox
}

fn page(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

/// Runs each `sh` block of a page, and compares each `console` block with what its commands print.
fn follow(name: &str) -> Sandbox {
    let (sandbox, text) = (with_a_collection(), fs::read_to_string(page(name)).unwrap());
    let mut commands = 0;
    for block in text.split("```").skip(1).step_by(2) {
        if let Some(script) = block.strip_prefix("sh\n") {
            transcript(&sandbox, script);
            commands += 1;
        }
        for example in
            block.strip_prefix("console").into_iter().flat_map(|it| it.split("\n$ ").skip(1))
        {
            let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
            let printed = bash(&sandbox, &format!("exec 2>&1; {command}")).stdout;
            assert_eq!(
                String::from_utf8_lossy(&printed).trim_end(),
                shown.trim_end(),
                "{name}: {command}"
            );
            commands += 1;
        }
    }
    assert!(commands > 0, "{name}");
    sandbox
}

#[test]
fn the_examples_run_and_print_what_is_shown() {
    follow("README.md");
    for name in
        ["formats", "analysis", "parts", "transforms", "building", "solving", "page", "lists"]
    {
        follow(&format!("docs/{name}.md"));
    }
}

#[test]
fn the_pictures_are_what_their_commands_make() {
    let is_as_shown = |sandbox: &Sandbox, name: &str| {
        fs::read(sandbox.path(name)).unwrap() == fs::read(page("docs/images").join(name)).unwrap()
    };
    assert!(is_as_shown(&follow("docs/tutorial.md"), "mystery.gif"));
    let sandbox = follow("docs/pictures.md");
    assert!(is_as_shown(&sandbox, "population.svg"));
    for row in include_str!("../docs/pictures.md").lines().filter(|line| line.starts_with("| ![")) {
        let name = row.split("images/").nth(1).unwrap().split(')').next().unwrap();
        transcript(&sandbox, row.split('`').nth(1).unwrap());
        assert!(is_as_shown(&sandbox, name), "{row}");
    }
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
    let sandbox = with_a_collection();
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
    assert!(fs::read(sandbox.path("pulsar.png")).unwrap().starts_with(b"\x89PNG"));
    assert!(fs::read(sandbox.path("pulsar.gif")).unwrap().starts_with(b"GIF89a"));
}
