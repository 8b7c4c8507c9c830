//! Writing what a run has made: its result, a series of its generations, and its plot.

use std::collections::VecDeque;

use lifekit::source::Item;
use lifekit::store::{Destination, OutputFile, Target, Time};
use lifekit::{Failure, Film, Format, Pattern, Rect, Schedule, Universe, write_plot};

use super::args::Args;
use super::log::Log;
use crate::input;
use crate::process::progress;
use crate::process::words::safe;

/// Writes a pattern that has evolved from `earlier`.
pub fn write(
    args: &Args,
    item: &mut Item,
    earlier: &Pattern,
    destination: &mut Destination,
) -> anyhow::Result<()> {
    if destination.target() == Target::Text(Format::Apgcode) {
        let identity = input::identify(item, &args.identify.options())?;
        input::claim_apgcode(item, &identity)?;
    }
    Ok(destination.write_with(item, Time::Since(earlier))?)
}

/// Runs the pattern again, now that the box of all its generations is known.
pub fn save_series(
    args: &Args,
    mut start: Item,
    schedule: Schedule,
    area: Option<Rect>,
    destination: &mut Destination,
) -> anyhow::Result<()> {
    start.pattern.frame = start.pattern.frame.filter(|_| args.writing.frame);
    let options = args.film_options();
    if !destination.is_folder() || args.every.is_none() {
        let film = Film::of_run(&start.pattern, schedule, area, &options, progress::of_frames());
        let film = film.map_err(|error| start.failure(error))?;
        return Ok(destination.write_with(&start, Time::Film(&film, &mut progress::of_frames()))?);
    }
    let memory = options.picture.colouring.memory();
    let last = start.pattern.generation + args.generations.forward;
    let patterns =
        schedule.replay(&start.pattern, &options.engine, Universe::pattern, progress::of_frames());
    let mut earlier = VecDeque::from([start.pattern.clone()]);
    for pattern in patterns.map_err(|error| start.failure(error))? {
        let mut pattern = pattern.map_err(|error| start.failure(error))?;
        pattern.frame = Rect::around([area, start.pattern.frame]);
        while earlier.get(1).is_some_and(|next| pattern.generation - next.generation >= memory) {
            earlier.pop_front();
        }
        earlier.extend((memory > 0).then(|| pattern.clone()));
        let mut item = start.generation(pattern, last);
        write(args, &mut item, &earlier[0], destination)?;
    }
    Ok(())
}

pub fn save_plot(args: &Args, item: &Item, log: &Log) -> Result<(), Failure> {
    let Some(((path, format), curve)) = args.plot.as_ref().zip(log.curve.as_ref()) else {
        return Ok(());
    };
    let generation = |&(time, population)| (item.pattern.generation + time, population);
    let points: Vec<_> = curve.points().iter().map(generation).collect();
    let write = || {
        let mut output = OutputFile::create(path, &args.store_options())?;
        write_plot(&mut output, *format, &safe(&item.name()), &points, args.plot_options())?;
        output.finish()
    };
    write().map_err(|error| Failure::new(path.display(), error))
}
