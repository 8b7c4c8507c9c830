//! The patterns that `convert --merge` and `collide` make, with a progress bar.

use std::ffi::OsString;

use lifekit::collide::{CollideOptions, Collisions};
use lifekit::source::{Item, Items, Sources, Sweep};
use lifekit::{EngineOptions, Failure};

use crate::input;
use crate::process::message;
use crate::process::progress::Progress;
use crate::process::words::grouped;

/// Patterns that are made as they are asked for, perhaps on another thread.
pub enum Supply {
    One(Box<Item>),
    Sweep(Sweep),
    Collisions(Box<Collisions>),
}

impl Supply {
    pub fn merged(
        sources: &Sources,
        words: &[OsString],
        keeps_frames: bool,
    ) -> Result<Supply, Failure> {
        let sweep = sources.merged(words, keeps_frames)?;
        if sweep.total() > 1 {
            message::note(format!("{} combinations", grouped(sweep.total())));
        }
        Ok(Supply::Sweep(sweep))
    }

    pub fn collisions(
        sources: &Sources,
        words: &[OsString],
        within: u64,
        engine: EngineOptions,
    ) -> anyhow::Result<Supply> {
        let one = |word: &OsString| {
            let mut item = input::one(sources, Some(word), None, "")?;
            item.pattern.metadata.name = Some(item.label());
            Ok(item.pattern)
        };
        let patterns = words.iter().map(one).collect::<anyhow::Result<Vec<_>>>()?;
        let mut options = CollideOptions::default();
        (options.within, options.engine) = (within, engine);
        Ok(Supply::Collisions(Collisions::new(&patterns, &options)?.into()))
    }

    pub fn items(self) -> Items {
        let (progress, mut made) = (Progress::new(), 0_u64);
        match self {
            Supply::One(item) => Box::new(std::iter::once(Ok(*item))),
            Supply::Sweep(sweep) => {
                let total = sweep.total();
                Box::new(sweep.inspect(move |_| {
                    made += 1;
                    let text = |_| format!("{} of {}", grouped(made), grouped(total));
                    progress.show(Some(made as f64 / total as f64), text);
                }))
            }
            Supply::Collisions(mut collisions) => Box::new(std::iter::from_fn(move || {
                let next = collisions.next()?;
                made += 1;
                progress.show(Some(collisions.share_done()), |_| {
                    format!("{} collisions", grouped(made))
                });
                Some(
                    next.map(|pattern| Item::numbered("Collision", made, pattern))
                        .map_err(|it| Failure::new("collide", it)),
                )
            })),
        }
    }
}
