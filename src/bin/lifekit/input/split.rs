//! A source's pattern as its parts: `lifekit split`.

use lifekit::EngineOptions;

use super::item::{Item, Items, padded, single};
use crate::process::interrupt;

/// The parts have no origin, so they replace their source only with `--force`.
pub fn parts<'a>(mut whole: Item, gap: Option<u64>, engine: &EngineOptions) -> Items<'a> {
    let parts = match gap {
        Some(gap) => whole.pattern.split_by_gap(gap),
        None => whole.pattern.split(engine, |_| interrupt::flow()),
    };
    match parts {
        Err(error) => single(Err(whole.failure(error))),
        Ok(parts) if parts.len() == 1 => single(Ok(whole)),
        Ok(parts) => {
            let last = parts.len() as u64;
            Box::new(parts.into_iter().zip(1..).map(move |(pattern, number)| {
                let stem = whole.stem.as_deref().unwrap_or("part");
                let numbered_stem = match &whole.pattern.metadata.name {
                    Some(name) => format!("{name}, part {}", padded(number, last)),
                    None => format!("{stem}-{}", padded(number, last)),
                };
                Ok(Item {
                    index: Some(number),
                    path: whole.path.clone(),
                    stem: Some(format!("{stem}-{number}")),
                    numbered_stem: Some(numbered_stem),
                    warnings: std::mem::take(&mut whole.warnings),
                    ..Item::new(whole.source.clone(), whole.format, pattern)
                })
            }))
        }
    }
}
