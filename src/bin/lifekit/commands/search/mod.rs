//! `lifekit search`: the census of Catagolue's soups.

mod args;
mod labels;
mod merge;
mod plan;
mod summary;
mod watch;

use std::ops::ControlFlow;
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use lifekit::{Census, EngineOptions, Names, SoupSearch};

pub use args::Args;

use crate::args::SourceArgs;
use crate::input::Sources;
use crate::output::records::write_json;
use crate::output::{CensusFile, Output};
use crate::process::interrupt;
use crate::process::message::{self, Failure};
use labels::Labels;
use merge::{added, merge};
use plan::Plan;
use watch::Watch;

const SAVE_EVERY: Duration = Duration::from_secs(60);

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let path = args.output.as_deref().filter(|path| *path != Path::new("-"));
    let file = path.map(CensusFile::new).transpose()?;
    let lookups = SourceArgs::for_lookups(args.rules.clone(), args.library.clone());
    let named = Sources::new(&lookups).named_patterns()?;
    let names = &Names::new(&named);
    let (census, status) = match args.merge.is_empty() {
        true => search(&args, file.as_ref(), &lookups, names)?,
        false => (merge(&args.merge, file.as_ref())?, ExitCode::SUCCESS),
    };
    let mut out = Output::stdout();
    if args.json || args.output.is_some() && file.is_none() {
        write_json(&mut out, &census)?;
    } else if file.is_none_or(|file| file.is_kept()) {
        let (rule, symmetry) = (lookups.look_up(census.rule()), census.symmetry());
        summary::write(&mut out, &census, &Labels { names, rule, symmetry })?;
    }
    out.finish()?;
    Ok(status)
}

/// Gives the whole census, with what the file held, and the exit status.
fn search(
    args: &Args,
    file: Option<&CensusFile>,
    lookups: &SourceArgs,
    names: &Names,
) -> anyhow::Result<(Census, ExitCode)> {
    interrupt::catch();
    let mut plan = Plan::new(args, file)?;
    let earlier = plan.earlier.take();
    let rule = args.rule.as_ref().or(earlier.as_ref().map(Census::rule));
    let rule = rule.map(|rule| lookups.look_up(rule)).unwrap_or_default();
    let symmetry = args.symmetry.or(earlier.as_ref().map(Census::symmetry)).unwrap_or_default();
    let (search, none) = (SoupSearch::new(&rule, symmetry)?, Census::new(&rule, symmetry));
    let labels = Labels { names, rule: none.rule().clone(), symmetry };
    let mut watch = Watch::new(args, &labels, earlier.as_ref());
    if let Some(file) = file {
        // Adding no soups shows, before any work, whether the file is of this rule and symmetry.
        added(earlier, &none).map_err(|error| file.failure(error))?;
    }
    if !symmetry.is_kept_by(&rule) {
        let text =
            format!("the rule does not have the symmetry {symmetry}, so the soups soon lose it");
        message::warn(rule.as_str(), text);
    }

    let (mut unsaved, mut saved_at) = (none.clone(), Instant::now());
    let mut engine = EngineOptions::default();
    engine.threads = args.threads;
    let outcome = search.run(&plan.range, &engine, |more| {
        unsaved.merge(more)?;
        watch.show(more);
        if let Some(file) = file.filter(|it| it.is_kept() && saved_at.elapsed() >= SAVE_EVERY) {
            saved_at = Instant::now();
            match save(file, &unsaved) {
                Ok(_) => unsaved = none.clone(),
                // A full disk may be put right, but a file that cannot take these soups stays so.
                Err(failure) if failure.error.is::<lifekit::Error>() => {
                    return Ok(ControlFlow::Break(()));
                }
                Err(_) if interrupt::status().is_some() => {}
                Err(Failure { source, error }) => {
                    message::warn(
                        &source,
                        format!("it was not saved, and is tried again in a minute: {error}"),
                    );
                }
            }
        }
        anyhow::Ok(if watch.is_time_up() { ControlFlow::Break(()) } else { interrupt::flow() })
    });
    drop(watch);
    let status = interrupt::take().unwrap_or(ExitCode::SUCCESS);
    interrupt::hold_off();
    let census = match file.map(|file| save(file, &unsaved)) {
        Some(Err(failure)) => {
            message::note("the soups that could not be saved follow as a census, for --merge");
            let mut out = Output::stdout();
            write_json(&mut out, &unsaved).and_then(|()| out.finish()).ok();
            return Err(failure.into());
        }
        Some(Ok(whole)) => whole,
        None => unsaved,
    };
    outcome.map(|()| (census, status))
}

fn save(file: &CensusFile, more: &Census) -> Result<Census, Failure> {
    file.update(|old| Ok(added(old, more)?))
}
