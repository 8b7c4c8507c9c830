//! Finding out what one pattern is, for the commands that act on the answer.

use anyhow::anyhow;
use lifekit::{IdentifyOptions, Identity, Kind, identify_with};

use super::engine::EngineArgs;
use super::source::Item;
use crate::host::interrupt;
use crate::host::message::{Failure, safe};
use crate::host::progress::Progress;
use crate::host::quantity::{self, grouped};

#[derive(Clone, clap::Args)]
pub struct SearchArgs {
    /// Look this far for a period, whatever it costs [default: 131072, or less for a pattern that
    /// takes more than some seconds]
    #[arg(long, value_name = "N", value_parser = quantity::count, help_heading = "Engine")]
    max_generations: Option<u64>,
    #[command(flatten)]
    pub engine: EngineArgs,
}

impl SearchArgs {
    pub fn options(&self) -> IdentifyOptions {
        let mut options = IdentifyOptions::default();
        (options.max_generations, options.engine) = (self.max_generations, self.engine.options());
        options
    }

    pub fn identify(&self, item: &Item) -> Result<Identity, Failure> {
        let progress = Progress::new();
        let report = |generation| {
            progress
                .show(None, |_| format!("gen {} of {}", grouped(generation), safe(&item.label())));
            interrupt::flow()
        };
        identify_with(&item.pattern, &self.options(), report).map_err(|error| item.failure(error))
    }
}

/// The period of a pattern that is itself a phase of a cycle, rather than on its way to one.
pub fn own_period(identity: &Identity) -> Option<u64> {
    let is_cycle = matches!(identity.kind, Kind::StillLife | Kind::Oscillator | Kind::Spaceship);
    identity.period.filter(|_| is_cycle && identity.settles_at == Some(0))
}

/// The findings in brackets, with the way forward if there are none.
pub fn findings(identity: &Identity) -> String {
    match identity.kind {
        Kind::Unknown => format!("({identity}; --max-generations looks further)"),
        _ => format!("({identity})"),
    }
}

/// Puts the true apgcode into the pattern's claims, which is where a writer looks for it.
pub fn claim_apgcode(item: &mut Item, identity: &Identity) -> Result<(), Failure> {
    let code = match (own_period(identity), identity.apgcode()) {
        _ if item.pattern.cells.is_empty() => "xs0_0",
        (Some(_), Some(code)) => code,
        (Some(_), None) => {
            let reason = "it has more than two states, needs the edges of its grid, or is vast";
            return Err(item.failure(anyhow!("it has no apgcode: {reason}")));
        }
        (None, _) => {
            let reason = format!("it does not repeat as it is {}", findings(identity));
            return Err(item.failure(anyhow!("it has no apgcode: {reason}")));
        }
    };
    item.pattern.metadata.claims.apgcode = Some(code.to_owned());
    Ok(())
}
