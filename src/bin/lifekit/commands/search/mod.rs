//! `lifekit search`: the census of Catagolue's soups.

mod args;
mod labels;
mod summary;
mod watch;

use std::io::Write;
use std::ops::ControlFlow;
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::Context;
use lifekit::source::Sources;
use lifekit::store::{CensusFile, Plan, sum_of_censuses};
use lifekit::{Census, EngineOptions, Error, Failure, Names, SoupSearch};

pub use args::Args;

use crate::args::{for_lookups, store_options};
use crate::output::records::write_json;
use crate::output::stdout;
use crate::process::{interrupt, message};
use labels::Labels;
use watch::Watch;

const SAVE_EVERY: Duration = Duration::from_secs(60);

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let path = args.output.as_deref().filter(|path| *path != Path::new("-"));
    let file = path.map(|path| CensusFile::new(path, &store_options())).transpose()?;
    let lookups = Sources::new(for_lookups(args.rules.clone(), args.library.clone()));
    let (named, mut engine) = (lookups.named_patterns()?, EngineOptions::default());
    engine.threads = args.threads;
    let names = &Names::with_options(&named, &engine);
    let (census, status) = match &file {
        _ if args.merge.is_empty() => search(&args, file.as_ref(), &lookups, names, &engine)?,
        Some(file) => (file.merge(&args.merge)?, ExitCode::SUCCESS),
        None => (
            sum_of_censuses(&args.merge)?.context("there is no census to merge")?,
            ExitCode::SUCCESS,
        ),
    };
    let mut out = stdout();
    if args.json || args.output.is_some() && file.is_none() {
        write_json(&mut out, &census)?;
    } else if file.is_none_or(|file| file.is_kept()) {
        let (rule, symmetry) = (lookups.look_up(census.rule()), census.symmetry());
        summary::write(&mut out, &census, &Labels { names, rule, symmetry })?;
    }
    out.flush()?;
    Ok(status)
}

/// Gives the whole census, with what the file held, and the exit status.
fn search(
    args: &Args,
    file: Option<&CensusFile>,
    lookups: &Sources,
    names: &Names,
    engine: &EngineOptions,
) -> anyhow::Result<(Census, ExitCode)> {
    interrupt::catch();
    let mut plan = Plan::new(file, args.root.as_deref(), args.start, args.count)?;
    if let Some(path) = args.output.as_ref().filter(|_| plan.is_beside_another) {
        let (file, root) = (path.display(), &plan.range.root);
        message::note(format!(
            "another search is adding to {file}, so this one takes the root {root}"
        ));
    }
    let earlier = plan.earlier.take();
    let rule = args.rule.as_ref().or(earlier.as_ref().map(Census::rule));
    let rule = rule.map(|rule| lookups.look_up(rule)).unwrap_or_default();
    let symmetry = args.symmetry.or(earlier.as_ref().map(Census::symmetry)).unwrap_or_default();
    let (search, none) = (SoupSearch::new(&rule, symmetry)?, Census::new(&rule, symmetry));
    let labels = Labels { names, rule: none.rule().clone(), symmetry };
    let mut watch = Watch::new(args, &labels, earlier.as_ref());
    if let Some((file, mut earlier)) = file.zip(earlier) {
        // Adding no soups shows, before any work, whether the file is of this rule and symmetry.
        earlier.merge(&none).map_err(|error| file.failure(error))?;
    }
    if !symmetry.is_kept_by(&rule) {
        let text =
            format!("the rule does not have the symmetry {symmetry}, so the soups soon lose it");
        message::warn(rule.as_str(), text);
    }

    let (mut unsaved, mut saved_at) = (none.clone(), Instant::now());
    let outcome = search.run(&plan.range, engine, |more| {
        unsaved.merge(more)?;
        watch.show(more);
        if let Some(file) = file.filter(|it| it.is_kept() && saved_at.elapsed() >= SAVE_EVERY) {
            saved_at = Instant::now();
            match file.add(&unsaved) {
                Ok(_) => unsaved = none.clone(),
                // A full disk may be put right, but a file that cannot take these soups stays so.
                Err(Failure { source, error: error @ Error::Io(_), .. })
                    if interrupt::status().is_none() =>
                {
                    message::warn(
                        &source,
                        format!("it was not saved, and is tried again in a minute: {error}"),
                    );
                }
                Err(_) => return Ok(ControlFlow::Break(())),
            }
        }
        let is_over = watch.is_time_up() || interrupt::status().is_some();
        anyhow::Ok(if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    });
    drop(watch);
    let status = interrupt::take().unwrap_or(ExitCode::SUCCESS);
    interrupt::hold_off();
    let census = match file.map(|file| file.add(&unsaved)) {
        Some(Err(failure)) => {
            message::note("the soups that could not be saved follow as a census, for --merge");
            let mut out = stdout();
            write_json(&mut out, &unsaved).and_then(|()| out.flush()).ok();
            return Err(failure.into());
        }
        Some(Ok(whole)) => whole,
        None => unsaved,
    };
    outcome.map(|()| (census, status))
}
