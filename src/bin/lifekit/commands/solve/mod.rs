//! `lifekit solve`: finding a pattern to order, or proving that there is none.

mod args;
mod outlets;

use std::num::NonZeroU64;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use lifekit::solve::{Outcome, Question, Solution, SolveOptions, Solver};
use lifekit::source::Item;
use lifekit::{Cancel, Error, Names};

pub use args::Args;
use outlets::Outlets;

use crate::output::thumbnail;
use crate::process::progress::Progress;
use crate::process::words::{counted, safe};
use crate::process::{interrupt, message};

const NONE: u8 = 1;
const TROUBLE: u8 = 2;

pub fn run(args: Args) -> ExitCode {
    solve(&args).unwrap_or_else(|error| message::conclude(error, ExitCode::from(TROUBLE)))
}

fn solve(args: &Args) -> anyhow::Result<ExitCode> {
    args.engine.enforce_memory();
    let (start, sources) = (Instant::now(), args.reading.sources(&args.engine));
    let (question, source) = args.question(&sources)?;
    let mut outlets = Outlets::new(args)?;
    let named = sources.named_patterns()?;
    let names = Names::with_options(&named, &args.engine.options());
    let mut options = SolveOptions::default();
    (options.solutions, options.smallest) = (args.solutions.0, args.smallest);
    options.engine = args.engine.options();
    let time = args.time.unwrap_or(Duration::MAX);
    options.engine.cancel = Cancel::when(move || interrupt::has_come() || start.elapsed() >= time);
    // A signal ends only the search, so that what has been found is still written.
    interrupt::catch();
    interrupt::hold_off();
    let (mut solver, progress, mut stopped_by) =
        (Solver::new(&question, &options), Progress::new(), None);
    while let Some(next) = solver.next_with(|solver| show(&progress, solver, outlets.count)) {
        match next {
            Ok(solution) => {
                let name = solution.object.as_ref().and_then(|object| names.of(object));
                let mut item = item_of(solution, outlets.count + 1, &question, source.as_ref());
                item.pattern.metadata.name = name.map(str::to_owned);
                outlets.write(&item)?;
            }
            Err(error) => stopped_by = Some(error),
        }
    }
    drop(progress);
    let count = outlets.count;
    outlets.finish(&solver)?;
    let has_failed = stopped_by.as_ref().is_some_and(|error| !matches!(error, Error::Cancelled));
    if let Some(error) = stopped_by.filter(|_| has_failed) {
        message::report(error);
    }
    if let Some(text) = conclusion(args, &question, &solver, count).filter(|_| !args.json) {
        message::note(text);
    }
    Ok(match solver.outcome() {
        Outcome::Found if !has_failed => ExitCode::SUCCESS,
        Outcome::None => ExitCode::from(NONE),
        _ => ExitCode::from(TROUBLE),
    })
}

fn item_of(solution: Solution, number: u64, question: &Question, source: Option<&Item>) -> Item {
    let mut item = Item::numbered("Solution", number, solution.pattern);
    let of_source = source.map(|source| format!(" for {}", source.name())).unwrap_or_default();
    item.pattern.metadata.comments.push(format!("Solved{of_source}: {question}"));
    item
}

fn show(progress: &Progress, solver: &Solver, found: u64) {
    if let Some(now) = progress.is_due().then(|| solver.progress()).flatten() {
        // An estimate that says all is done would be wrong for as long as it is shown.
        progress.show(Some(now.share.min(0.99)), |elapsed| {
            let elapsed = humantime::format_duration(Duration::from_secs(elapsed.as_secs()));
            let found = if found > 0 { format!("; {found} found") } else { String::new() };
            format!("searching {}; {elapsed}{found}", safe(&now.stage))
        });
        progress.show_below(&thumbnail::lines(&now.best));
    }
}

/// What has been proved and what has not, unless one solution says it all.
fn conclusion(args: &Args, question: &Question, solver: &Solver, count: u64) -> Option<String> {
    let solutions = counted(count.into(), "solution");
    Some(match solver.outcome() {
        Outcome::None if solver.is_garden_of_eden() => {
            "none: it is a Garden of Eden, and has no parent of any size".into()
        }
        Outcome::None if args.asks_for_parent() => {
            format!("none: it has no {question}, but may have one with a wider --margin")
        }
        Outcome::None => format!("none: there is no {question}"),
        Outcome::Stopped => "stopped: nothing was found, and nothing is proved".into(),
        Outcome::Found if !solver.is_complete() && args.smallest && count == 1 => {
            "stopped: this is the smallest so far, and there may be a smaller one".into()
        }
        Outcome::Found if !solver.is_complete() => {
            format!("stopped after {solutions}; there may be more")
        }
        Outcome::Found if args.solutions.0.is_none_or(|wanted| count < NonZeroU64::get(wanted)) => {
            format!(
                "{solutions}, and there are no more{}",
                if args.smallest { " that are as small" } else { "" }
            )
        }
        Outcome::Found if args.smallest => "no solution has fewer cells".into(),
        Outcome::Found => return None,
    })
}
