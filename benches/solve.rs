//! Times the solver on one thread and on all, beside rlifesrc where that is on the `PATH`.

use std::num::NonZeroUsize;
use std::process::Command;
use std::time::Instant;

use lifekit::Rule;
use lifekit::solve::{Cycle, Outcome, Question, SolveOptions, Solver};
use lifekit::source::Sources;

/// The rule, width, height, period, dx and dy of boxes that hold no such pattern, so that all must be searched.
const EMPTY_BOXES: [(&str, [u8; 5]); 10] = [
    ("B3/S23", [12, 8, 3, 0, 1]),
    ("B3/S23", [9, 9, 4, 0, 1]),
    ("B3/S23", [8, 8, 5, 0, 2]),
    ("B36/S23", [12, 8, 3, 0, 1]),
    ("B3/S23", [9, 60, 3, 0, 1]),
    ("B3/S23", [7, 30, 4, 0, 1]),
    ("B3/S23", [7, 7, 5, 1, 1]),
    ("B3/S23", [6, 6, 5, 0, 0]),
    ("B3678/S34678", [10, 10, 3, 0, 1]),
    ("B3/S2-i34q", [9, 7, 3, 0, 1]),
];

const PARENTS: [(&str, u64); 4] =
    [("gosper", 1), ("gosper", 3), ("soup:14x14:2", 1), ("soup:20x20:3", 1)];

/// The median of three times, in seconds.
fn time(mut job: impl FnMut()) -> f64 {
    let mut times = [(); 3].map(|()| {
        let start = Instant::now();
        job();
        start.elapsed().as_secs_f64()
    });
    times.sort_by(f64::total_cmp);
    times[1]
}

/// The outcome, and the times on one thread and on all.
fn solve(question: &Question) -> (Outcome, [f64; 2]) {
    let mut outcome = Outcome::Stopped;
    let times = [Some(NonZeroUsize::MIN), None].map(|threads| {
        let mut options = SolveOptions::default();
        options.engine.threads = threads;
        time(|| {
            let mut solver = Solver::new(question, &options);
            solver.next();
            outcome = solver.outcome();
        })
    });
    (outcome, times)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let has_peer = Command::new("rlifesrc").arg("--version").output().is_ok();
    println!("| rule | box | period | move | outcome | rlifesrc s | one thread s | all s |");
    for (rule, numbers @ [width, height, period, dx, dy]) in EMPTY_BOXES {
        let cycle = Cycle {
            period: period.into(),
            displacement: (dx.into(), dy.into()),
            ..Cycle::default()
        };
        let (outcome, [one, all]) =
            solve(&Question::in_box((width.into(), height.into()), &Rule::new(rule), cycle)?);
        let mut peer = Command::new("rlifesrc");
        peer.args(["-n", "-r", rule]).args(numbers.map(|number| number.to_string()));
        let theirs =
            if has_peer { format!("{:.2}", time(|| _ = peer.output())) } else { "".into() };
        println!(
            "| {rule} | {width} × {height} | {period} | {dx},{dy} | {outcome} | {theirs} | {one:.2} | {all:.2} |"
        );
    }
    println!("\n| parent of | generations | outcome | one thread s | all s |");
    for (source, generations) in PARENTS {
        let child = Sources::default().one(source)?.pattern;
        let (outcome, [one, all]) = solve(&Question::parent(&child, generations, 2)?);
        println!("| {source} | {generations} | {outcome} | {one:.2} | {all:.2} |");
    }
    Ok(())
}
