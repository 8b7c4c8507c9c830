//! Patterns on their way in, with their warnings shown, a progress bar and Ctrl-C.

use std::ffi::OsStr;

use lifekit::source::{Item, Items, Sources};
use lifekit::{BatchEvent, Error, Failure, IdentifyOptions, Identity, Pattern, identify_with};

use crate::process::interrupt;
use crate::process::message::{self, Usage};
use crate::process::progress::{self, Progress};
use crate::process::words::{self, grouped, safe};

/// The one pattern that a command needs, with its warnings shown. `pick` is the name that `-p` gave,
/// and `advice` is for a source of several.
pub fn one(
    sources: &Sources,
    source: Option<&OsStr>,
    pick: Option<&str>,
    advice: &str,
) -> anyhow::Result<Item> {
    let mut item = match (source, pick) {
        (Some(source), _) => sources.one(source).map_err(|failure| match &failure.error {
            Error::SeveralPatterns { count, names, .. } => Failure::because(
                &failure.source,
                format!("it holds {count} patterns; pick one with --pattern{advice}: {names}"),
            ),
            _ => failure,
        })?,
        (None, Some(name)) => sources.named(name)?,
        (None, None) => {
            return Err(Usage("name a source, or a pattern with --pattern".into()).into());
        }
    };
    if item.index.take_if(|_| pick.is_none()).is_some() {
        message::warn(
            &item.source,
            format!("it holds several patterns, and the first is taken{advice}"),
        );
    }
    item.warn(message::warning);
    Ok(item)
}

/// Finds out what an item is, with a progress bar.
pub fn identify(item: &Item, options: &IdentifyOptions) -> Result<Identity, Failure> {
    let identity = identify_with(&item.pattern, options, progress::of_search(&item.label()));
    identity.map_err(|error| item.failure(error))
}

/// Puts the apgcode that was found among an item's claims, which spares the writer a second search.
pub fn claim_apgcode(item: &mut Item, identity: &Identity) -> Result<(), Failure> {
    let reason = match (identity.own_period(), identity.apgcode()) {
        (None, _) if !item.pattern.cells.is_empty() => {
            format!("it does not repeat as it is {}", words::findings(identity))
        }
        (Some(_), None) => "it has walls, needs the edges of its grid, or is vast".into(),
        (_, code) => {
            item.pattern.metadata.claims.apgcode = code.map(str::to_owned);
            return Ok(());
        }
    };
    Err(Failure::because(item.label(), format!("it has no apgcode: {reason}")))
}

pub enum Event {
    /// A pattern whose warnings have not been shown, and what it is, if that was asked.
    Read(Box<Item>, Option<Box<Identity>>),
    Failed(Failure),
    /// A moment has passed: the time to flush output.
    Tick,
}

/// Tells `consume` of each item in order, identified if it `is_wanted`. It stops at the first error of `consume`.
pub fn identify_all(
    open: impl FnOnce() -> Items + Send,
    options: &IdentifyOptions,
    is_wanted: impl Fn(&Pattern) -> bool + Send,
    mut consume: impl FnMut(Event) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let (progress, mut done) = (Progress::new(), 0_u64);
    lifekit::identify_all(
        open,
        pattern_if(is_wanted),
        options,
        |event: BatchEvent<Result<Item, Failure>>| {
            // A search that answers when it is cancelled is waited for, and is the last.
            let is_awaited =
                matches!(event, BatchEvent::Tick(Some(_)) | BatchEvent::Done(_, Some(Ok(_))));
            if !(is_awaited && options.answers_when_cancelled) {
                interrupt::check()?;
            }
            done += u64::from(matches!(event, BatchEvent::Done(..)));
            consume(match event {
                BatchEvent::Done(Ok(item), identity) => match identity.transpose() {
                    Ok(identity) => Event::Read(item.into(), identity),
                    Err(error) => Event::Failed(item.failure(error)),
                },
                BatchEvent::Done(Err(failure), _) => Event::Failed(failure),
                BatchEvent::Tick(Some((Ok(item), generation))) => {
                    progress.show(None, |_| {
                        let so_far = (done > 0).then(|| format!("{} done; ", grouped(done)));
                        let (generation, label) = (grouped(generation), item.label());
                        format!(
                            "{}gen {generation} of {}",
                            so_far.unwrap_or_default(),
                            safe(&label)
                        )
                    });
                    Event::Tick
                }
                _ => Event::Tick,
            })
            .inspect_err(|_| {
                if interrupt::status().is_none() {
                    interrupt::give_up()
                }
            })
        },
    )
}

fn pattern_if(
    is_wanted: impl Fn(&Pattern) -> bool,
) -> impl Fn(&Result<Item, Failure>) -> Option<&Pattern> {
    move |item| item.as_ref().ok().map(|item| &item.pattern).filter(|&pattern| is_wanted(pattern))
}
