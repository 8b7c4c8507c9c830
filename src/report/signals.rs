//! What passes through a circuit.

use serde::{Serialize, Serializer};

use crate::analysis::signals::{Signal, Signals};

/// The record of some [`Signals`].
#[derive(Clone, Debug, Default, Serialize)]
pub struct SignalReport<'a> {
    inputs: List<'a>,
    outputs: List<'a>,
    restored: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    repeat_time: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    colour: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    conduit: Option<&'a str>,
}

impl<'a> SignalReport<'a> {
    /// A signal's `object` is a spaceship's apgcode, or `herschel`.
    pub fn new(signals: &'a Signals) -> SignalReport<'a> {
        SignalReport {
            inputs: List(&signals.inputs),
            outputs: List(&signals.outputs),
            restored: signals.restored,
            repeat_time: signals.repeat_time,
            colour: signals.keeps_colour.map(|is_kept| if is_kept { "kept" } else { "changed" }),
            conduit: signals.conduit.as_deref(),
        }
    }
}

/// In JSON it is a list. In a row it is `xq4_153:southeast:-3:25`, and so on for each signal.
#[derive(Clone, Debug, Default)]
struct List<'a>(&'a [Signal]);

#[derive(Serialize)]
struct Entry<'a> {
    object: &'a str,
    direction: String,
    lane: i128,
    generation: i64,
}

impl Serialize for List<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let entries = self.0.iter().map(|Signal { ship, lane, generation }| Entry {
            object: ship
                .as_ref()
                .map_or("herschel", |ship| ship.apgcode.as_deref().unwrap_or("spaceship")),
            direction: lane.direction().to_string(),
            lane: lane.number,
            generation: *generation,
        });
        let text =
            |it: &Entry| format!("{}:{}:{}:{}", it.object, it.direction, it.lane, it.generation);
        super::row::list_or_words(serializer, entries, text)
    }
}
