//! Advancing a universe, and stopping on the way for rows, a plot's points and frames.

use std::num::NonZeroU64;
use std::time::Instant;

use lifekit::{Pattern, PopulationCurve, Rect, Schedule, Universe};

use super::rows::Rows;
use crate::process::progress::Progress;
use crate::process::words::grouped;

pub struct Log {
    generations: u64,
    frames: Option<Schedule>,
    /// When to keep the pattern as `earlier`.
    earlier_at: Option<u64>,
    pub earlier: Option<Pattern>,
    pub curve: Option<PopulationCurve>,
    /// The box that holds every frame.
    pub area: Option<Rect>,
    /// Why the rows stopped being printed, if they did.
    pub failure: Option<anyhow::Error>,
}

impl Log {
    pub fn new(generations: u64, curve: Option<PopulationCurve>, frames: Option<Schedule>) -> Log {
        Log {
            generations,
            frames,
            earlier_at: None,
            earlier: None,
            curve,
            area: None,
            failure: None,
        }
    }

    /// Has it keep the pattern from so many generations before the end.
    pub fn keep_earlier(&mut self, generations: u64) {
        self.earlier_at = Some(self.generations.saturating_sub(generations));
    }

    /// Runs to the end. With nothing to note on the way, that is one stride. If standard output
    /// fails, it goes on only if there `is_more_to_save`.
    pub fn follow(
        &mut self,
        universe: &mut Universe,
        rows: Option<(NonZeroU64, &mut dyn Rows)>,
        is_more_to_save: bool,
    ) -> lifekit::Result<()> {
        let (start, end, progress) = (universe.generation(), self.generations, Progress::new());
        let report = |universe: &Universe| {
            let done = (universe.generation() - start) as f64;
            progress.show(Some(done / end as f64), |elapsed| {
                let (generation, population) =
                    (grouped(universe.generation()), grouped(universe.population()));
                let rate = grouped((done / elapsed.as_secs_f64()) as u128);
                format!("gen {generation}  pop {population}  {rate} gen/s")
            });
        };
        let ((every, mut rows), mut last_shown) = (rows.unzip(), Instant::now());
        universe.plan_for(end);
        let mut stops = [every.map(|stride| Schedule::every(stride, end)), self.frames]
            .map(|schedule| schedule.into_iter().flat_map(Schedule::times).peekable());
        loop {
            let times = stops.iter_mut().filter_map(|times| times.peek().copied());
            let point_at = self.curve.as_ref().and_then(PopulationCurve::next_time);
            let time = times.chain(self.earlier_at).chain(point_at).min().unwrap_or(end);
            while let left @ 1.. = time - (universe.generation() - start) {
                if universe.advance_slice(left)? < left {
                    report(universe);
                }
            }
            let [is_row, is_frame] =
                stops.each_mut().map(|times| times.next_if_eq(&time).is_some());
            if let Some(rows) = rows.as_mut().filter(|_| is_row && self.failure.is_none()) {
                self.failure = rows.write(universe).err();
            }
            if self.earlier_at.take_if(|at| *at == time).is_some() {
                self.earlier = Some(universe.pattern()?);
            }
            if let Some(curve) = self.curve.as_mut().filter(|_| point_at == Some(time)) {
                curve.note(universe.population());
            }
            if is_frame {
                self.area = Rect::around([self.area, universe.bounds()]);
            }
            if time == end || self.failure.is_some() && !is_more_to_save {
                self.failure = self.failure.take().or_else(|| rows.as_mut()?.flush().err());
                return Ok(());
            }
            if last_shown.elapsed().as_millis() >= 100 {
                last_shown = Instant::now();
                self.failure = self.failure.take().or_else(|| rows.as_mut()?.flush().err());
                report(universe);
            }
        }
    }
}
