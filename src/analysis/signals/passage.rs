//! Following the signals through a circuit to their end.
//!
//! A Herschel that comes out would explode, and wreck the circuit. So the output is the last one that
//! can be taken away with the result that the fixed part recovers.

use super::Signal;
use super::circuit::{Circuit, GHOST_LIFE};
use super::herschel::{Herschel, Herschels, OLDEST};
use crate::analysis::cycle::Kind;
use crate::analysis::run::sets::{consists_of, lacking_from, remainder};
use crate::analysis::run::settling::first_frame;
use crate::analysis::run::{Frame, Runner};
use crate::analysis::scene::{Lane, Piece, Scene};
use crate::analysis::verdict::identify_in;
use crate::error::{Error, Result};
use crate::pattern::CellSet;

/// The generations that the last ships are given to get clear of what they come from.
const CLEARANCE: u64 = 128;
/// A circuit has recovered after so many generations, and so many more for each cell of its size.
const RECOVERY: (u64, u64) = (1024, 16);
/// How many Herschels are tried as the output, and how many can come out together.
const MOST_TRIED: usize = 24;
const MOST_TAKEN: usize = 3;
/// The generations between two tries to take one Herschel.
const AGE_STEP: usize = 4;
/// A circuit that lacks more cells than this for each signal is a wreck. It rebuilds only small things.
const MOST_MISSING: u128 = 24;

/// A Herschel that is taken out of the run.
#[derive(Clone)]
pub(super) struct Taking {
    herschel: Herschel,
    /// The cells that are taken, and the frame without them.
    pub cells: CellSet,
    pub after: Frame,
}

impl Taking {
    fn new(herschel: Herschel, cells: CellSet, frame: &Frame) -> Result<Taking> {
        Ok(Taking {
            herschel,
            after: Frame { cells: frame.cells.difference(&cells)?, ..*frame },
            cells,
        })
    }
}

/// The whole story of a circuit's signals.
pub(super) struct Passage<'a> {
    pub circuit: Circuit<'a>,
    pub takings: Vec<Taking>,
    /// A generation by which all has settled, cut into pieces.
    pub end: Scene,
    pub is_restored: bool,
    pub inputs: Vec<Signal>,
    pub outputs: Vec<Signal>,
    /// The ships that have an effect, as they are at the start, and those that leave, as at the end.
    pub ships_in: Vec<Piece>,
    pub ships_out: Vec<Piece>,
}

impl<'a> Passage<'a> {
    pub(super) fn through(circuit: Circuit<'a>) -> Result<Passage<'a>> {
        let runner = &circuit.shapes.runner;
        let (mut takings, mut end) = (Vec::new(), settled(runner, &circuit.start)?);
        let last = end.as_ref().map_or(u64::MAX, |end| end.time);
        if let Some(rule) = &circuit.herschel_rule
            && !circuit.fixed.start.cells.is_empty()
            && end.as_ref().map_or(Ok(None), |end| circuit.leaving(end))?.is_none()
            && let Some(found) = circuit.output_herschels(rule, &circuit.start, last, MOST_TAKEN)?
        {
            end = settled(runner, &found[found.len() - 1].after)?;
            takings = found;
        }
        let end = end.ok_or_else(|| {
            Error::Invalid("it does not settle, so its signals have no end".into())
        })?;
        let later = runner.evolve(&end, end.time.saturating_add(circuit.recovery_time()))?;
        let leaving = circuit.leaving(&end)?;
        let (is_restored, end) =
            (leaving.is_some(), leaving.map_or_else(|| Scene::of(circuit.shapes, &end), Ok)?);
        let ships_out: Vec<Piece> =
            end.pieces.iter().filter(|piece| piece.is_ship()).cloned().collect();
        let flown = circuit.shapes.cells_after(&ships_out, (later.time - end.time).into())?;
        if remainder(&later.cells, &flown)?.is_none() {
            return Err(Error::Invalid(
                "a signal goes round in it for ever, and never leaves".into(),
            ));
        }
        let (inputs, outputs, ships_in) = Default::default();
        let mut passage =
            Passage { circuit, takings, end, is_restored, inputs, outputs, ships_in, ships_out };
        passage.find_inputs()?;
        passage.find_outputs()?;
        if passage.inputs.is_empty() {
            return Err(Error::Invalid(
                "no signal comes in: it has no Herschel, and no spaceship that touches anything. A circuit of the catalogue has its signal under a name such as 'snark with input'"
                    .into(),
            ));
        }
        Ok(passage)
    }

    /// The frames from which the run goes on: its start, and each one after a taking.
    fn milestones(&self) -> Vec<Frame> {
        let later = self.takings.iter().map(|taking| taking.after.clone());
        std::iter::once(self.circuit.start.clone()).chain(later).collect()
    }

    fn find_inputs(&mut self) -> Result<()> {
        let (shapes, start) = (self.circuit.shapes, &self.circuit.start);
        let runner = &shapes.runner;
        let (milestones, end) = ([start.clone()], runner.evolve(start, self.end.time)?);
        for ship in &self.circuit.ships {
            let alone = |time: u64| shapes.cells_after([ship], time.into());
            let others = Frame { cells: start.cells.difference(&alone(0)?)?, time: 0 };
            let has_had_effect = |frame: &Frame| {
                let parts = [alone(frame.time)?, runner.evolve(&others, frame.time)?.cells];
                consists_of(&frame.cells, &parts).map(|is_apart| !is_apart)
            };
            if has_had_effect(&end)? {
                let time = first_frame(runner, &milestones, end.time, has_had_effect)?.time;
                self.inputs.extend(self.signal(ship, time as i64 - 1)?);
                self.ships_in.push(ship.clone());
            } else {
                let passed = alone(end.time)?;
                self.ships_out
                    .retain(|it| shapes.cells_after([it], 0).is_ok_and(|it| it != passed));
            }
        }
        self.inputs.extend(herschel_signals(self.circuit.herschels.iter().copied())?);
        self.inputs.sort_by_key(|signal| (signal.generation, signal.lane));
        Ok(())
    }

    fn find_outputs(&mut self) -> Result<()> {
        let (shapes, milestones) = (self.circuit.shapes, self.milestones());
        for ship in &self.ships_out {
            let is_there = |frame: &Frame| {
                let cells = shapes
                    .cells_after([ship], i128::from(frame.time) - i128::from(self.end.time))?;
                Ok(remainder(&frame.cells, &cells)?.is_some())
            };
            let time = first_frame(&shapes.runner, &milestones, self.end.time, is_there)?.time;
            self.outputs.extend(self.signal(ship, time as i64)?);
        }
        self.outputs.extend(herschel_signals(self.takings.iter().map(|taking| taking.herschel))?);
        self.outputs.sort_by_key(|signal| (signal.generation, signal.lane));
        Ok(())
    }

    fn signal(&self, ship: &Piece, generation: i64) -> Result<Option<Signal>> {
        let shapes = self.circuit.shapes;
        let object = shapes.object_of(&ship.shape, ship.orbit().period)?;
        let signal = |(object, lane)| Signal { ship: Some(object), lane, generation };
        Ok(object.zip(Lane::of_piece(shapes, ship)?).map(signal))
    }

    pub(super) fn conduit(&self) -> Option<String> {
        match (&self.circuit.herschels[..], &self.takings[..], self.inputs.len()) {
            ([from], [to], 1) => Some(from.conduit_to(to.herschel)),
            _ => None,
        }
    }
}

fn herschel_signals(herschels: impl Iterator<Item = Herschel>) -> Result<Vec<Signal>> {
    let signal =
        |it: Herschel| Ok(it.lane()?.map(|lane| Signal { ship: None, lane, generation: it.time }));
    herschels.filter_map(|herschel| signal(herschel).transpose()).collect()
}

/// A frame by which the cells have settled, if they do.
fn settled(runner: &Runner, from: &Frame) -> Result<Option<Frame>> {
    let identity = identify_in(runner.context, &runner.pattern(from), None)?;
    if from.time == 0 && identity.kind == Kind::Oscillator && identity.settles_at == Some(0) {
        return Err(Error::Invalid(format!("no signal comes in or leaves: it is an {identity}")));
    }
    let time =
        identity.settles_at.filter(|_| identity.kind != Kind::Unknown && !identity.kind.grows());
    time.map(|time| runner.evolve(from, (from.time + time).max(GHOST_LIFE) + CLEARANCE)).transpose()
}

impl Circuit<'_> {
    /// The ships of a frame, if it is just those and the fixed part.
    fn leaving(&self, frame: &Frame) -> Result<Option<Scene>> {
        let Some(cells) =
            remainder(&frame.cells, &self.fixed.at(&self.shapes.runner, frame.time)?)?
        else {
            return Ok(None);
        };
        let scene = Scene::of(self.shapes, &Frame { cells, ..*frame })?;
        Ok((scene.active.is_empty() && scene.pieces.iter().all(Piece::is_ship)).then_some(scene))
    }

    fn recovery_time(&self) -> u64 {
        let area = self.start.cells.bounds().unwrap_or_default();
        RECOVERY.1.saturating_mul(area.width.max(area.height)).saturating_add(RECOVERY.0)
    }

    /// Up to `most` Herschels to take out of the run from a frame on, so that the fixed part recovers.
    fn output_herschels(
        &self,
        rule: &Herschels,
        from: &Frame,
        end: u64,
        most: usize,
    ) -> Result<Option<Vec<Taking>>> {
        let seen = self.sightings(rule, from, end)?;
        for (herschel, first) in seen.iter().rev() {
            if let Some(taking) = self.clean_taking(rule, *herschel, first)? {
                return Ok(Some(vec![taking]));
            }
        }
        for (herschel, first) in seen.into_iter().take(if most > 1 { 2 * most } else { 0 }) {
            let taking = Taking::new(herschel, rule.cells_at(herschel, first.time)?, &first)?;
            if let Some(others) = self.output_herschels(rule, &taking.after, end, most - 1)? {
                return Ok(Some([vec![taking], others].concat()));
            }
        }
        Ok(None)
    }

    /// The earliest way to take a Herschel out that lets the fixed part recover. Some conduits need it to
    /// run for a while, or need its glider, to clear something away.
    fn clean_taking(
        &self,
        rule: &Herschels,
        herschel: Herschel,
        first: &Frame,
    ) -> Result<Option<Taking>> {
        let runner = &self.shapes.runner;
        let mut run = runner.run(first)?;
        for time in
            (first.time..=herschel.time.saturating_add_unsigned(OLDEST) as u64).step_by(AGE_STEP)
        {
            let frame = run.frame_at(time)?;
            for cells in
                std::iter::once(rule.cells_at(herschel, time)?).chain(rule.body_at(herschel, time)?)
            {
                let taking = Taking::new(herschel, cells, &frame)?;
                let end =
                    runner.evolve(&taking.after, time.saturating_add(self.recovery_time()))?;
                if self.leaving(&end)?.is_some() {
                    return Ok(Some(taking));
                }
            }
        }
        Ok(None)
    }

    /// The Herschels that arise between a frame and a time, each with the frame in which it is first seen.
    fn sightings(
        &self,
        rule: &Herschels,
        from: &Frame,
        end: u64,
    ) -> Result<Vec<(Herschel, Frame)>> {
        let (runner, mut seen) = (&self.shapes.runner, Vec::<(Herschel, Frame)>::new());
        let (mut run, still) = (runner.run(from)?, &self.fixed.start.cells);
        let most_missing = MOST_MISSING * (self.ships.len() + self.herschels.len()) as u128;
        for time in from.time + 1..end.min(from.time.saturating_add(self.recovery_time())) {
            let frame = run.frame_at(time)?;
            let cells = if self.fixed.period == 1 {
                frame.cells.difference(still)?
            } else {
                frame.cells.clone()
            };
            let is_wreck =
                || lacking_from(still, &frame.cells).map(|it| it.population() > most_missing);
            if self.fixed.period == 1 && is_wreck()? {
                continue;
            }
            for herschel in rule.in_frame(&Frame { cells, time })? {
                if !self.herschels.contains(&herschel) && seen.iter().all(|it| it.0 != herschel) {
                    seen.push((herschel, frame.clone()));
                }
            }
            if seen.len() >= MOST_TRIED {
                break;
            }
        }
        Ok(seen)
    }
}
