//! Objects that have met, and the ways in which one more can join them.

use std::collections::hash_map::Entry;

use foldhash::HashMap;

use super::CollideOptions;
use super::contact::{Contact, Presence};
use super::mover::{Member, Mover};
use crate::analysis::arithmetic::lcm;
use crate::analysis::sets::fingerprint;
use crate::analysis::{Course, canonical_orientation};
use crate::error::Result;
use crate::pattern::rows::RowsBuilder;
use crate::pattern::{CellSet, Pattern};
use crate::rule::Rule;

/// A collision is written as it stood one period of its slowest ship earlier, within these limits.
const LEAD: (u64, u64) = (4, 32);

/// What all the reactions of one search share.
#[derive(Debug)]
pub(super) struct Setting {
    movers: Vec<Mover>,
    options: CollideOptions,
}

/// Objects of which the first two affect each other at time 0, and none before.
#[derive(Debug)]
pub(super) struct Reaction {
    members: Vec<Member>,
    /// The movers that have still to join. Those that are alike have one number.
    waiting: Vec<usize>,
    /// Under B0, whether time 0 is an odd generation.
    parity: u64,
    /// The time at which the last member first touches the others.
    pub joined_at: u64,
    /// It is the same for reactions that are the same but for their place and orientation.
    pub fingerprint: u128,
}

impl Reaction {
    pub(super) fn is_complete(&self) -> bool {
        self.waiting.is_empty()
    }

    /// The cells at a time that is no later than 0.
    fn cells_at(&self, time: i64) -> Result<CellSet> {
        let mut rows = RowsBuilder::unlimited();
        for (phase, (dx, dy)) in self.members.iter().map(|member| member.at(time)) {
            for cell in phase.cells.cells()? {
                rows.push_cell(cell.x + dx, cell.y + dy, cell.state)?;
            }
        }
        Ok(rows.finish()?.into())
    }
}

impl Setting {
    pub(super) fn new(movers: Vec<Mover>, options: &CollideOptions) -> Setting {
        Setting { movers, options: options.clone() }
    }

    fn rule(&self) -> &Rule {
        &self.movers[0].rule
    }

    fn parity(&self, reaction: &Reaction, time: i64) -> u64 {
        (reaction.parity ^ time as u64) & u64::from(self.rule().alternates())
    }

    fn contact(&self, reaction: &Reaction, time: i64) -> Contact<'_> {
        Contact::new(self.rule(), self.parity(reaction, time), &self.options.engine)
    }

    fn pattern_at(&self, reaction: &Reaction, time: i64) -> Result<Pattern> {
        let (rule, generation) = (self.rule().clone(), self.parity(reaction, time));
        Ok(Pattern { rule, generation, ..Pattern::new(reaction.cells_at(time)?) })
    }

    /// The reaction at an even generation at which its members are still apart.
    pub(super) fn shortly_before(&self, reaction: &Reaction) -> Result<Pattern> {
        let periods = reaction.members.iter().filter(|it| it.is_ship()).map(Member::period);
        let time = -(periods.fold(LEAD.0, u64::max).min(LEAD.1) as i64);
        self.pattern_at(reaction, time - self.parity(reaction, time) as i64)
    }

    /// The collisions of the first two movers. Some come more than once.
    pub(super) fn pairs(&self) -> Result<Vec<Reaction>> {
        let first_like = |mover: &Mover| self.movers.iter().position(|it| it.is_like(mover));
        let mut waiting: Vec<usize> = self.movers[2..].iter().filter_map(first_like).collect();
        waiting.sort_unstable();
        // The whole can always be turned so that the first has its first form.
        let (form, mut pairs) = (&self.movers[0].forms[0], Vec::new());
        for phase in 0..form.phases.len() {
            let (members, waiting) =
                (vec![Member::passing(form, phase, (0, 0), 0)], waiting.clone());
            let alone = Reaction {
                members,
                waiting,
                parity: phase as u64 % 2,
                joined_at: 0,
                fingerprint: 0,
            };
            History::new(self, &alone, 0)?.join(1, &alone.waiting, 0, &mut pairs)?;
        }
        Ok(pairs)
    }

    /// The ways in which any one of the waiting movers joins next. Some come more than once.
    pub(super) fn joinings(&self, reaction: &Reaction) -> Result<Vec<Reaction>> {
        let (mut history, mut all) =
            (History::new(self, reaction, self.options.within)?, Vec::new());
        for (place, &mover) in reaction.waiting.iter().enumerate() {
            if !reaction.waiting[..place].contains(&mover) {
                let waiting = [&reaction.waiting[..place], &reaction.waiting[place + 1..]].concat();
                for time in reaction.joined_at..=self.options.within {
                    history.join(mover, &waiting, time, &mut all)?;
                }
            }
        }
        Ok(all)
    }
}

/// What a reaction is at each time that a newcomer must be tested against.
struct History<'a> {
    setting: &'a Setting,
    reaction: &'a Reaction,
    /// From time 0 on.
    later: Vec<Presence>,
    /// By how many generations they are before time 0. These are made when they are needed.
    earlier: HashMap<u64, Presence>,
    pasts: Vec<Course>,
}

impl<'a> History<'a> {
    fn new(setting: &'a Setting, reaction: &'a Reaction, end: u64) -> Result<History<'a>> {
        let mut later = vec![Presence::of(reaction.cells_at(0)?, setting.rule())?];
        for time in 0..end {
            let cells = setting.contact(reaction, time as i64).next(&later[time as usize].cells)?;
            later.push(Presence::of(cells, setting.rule())?);
        }
        let pasts = reaction.members.iter().map(Member::past).collect();
        Ok(History { setting, reaction, later, earlier: HashMap::default(), pasts })
    }

    /// Adds each way in which a mover first touches the reaction at a time.
    fn join(
        &mut self,
        mover: usize,
        waiting: &[usize],
        time: u64,
        all: &mut Vec<Reaction>,
    ) -> Result<()> {
        let (setting, reaction) = (self.setting, self.reaction);
        let (contact, parity) =
            (setting.contact(reaction, time as i64), setting.parity(reaction, time as i64));
        let step = 1 + usize::from(setting.rule().alternates());
        for form in &setting.movers[mover].forms {
            for phase in (parity as usize..form.phases.len()).step_by(step) {
                for offset in contact.offsets(&self.later[time as usize], &form.phases[phase])? {
                    let newcomer = Member::passing(form, phase, offset, time);
                    if self.is_clear_until(&newcomer, time)? {
                        let members = reaction.members.iter().cloned().chain([newcomer]).collect();
                        let mut joined = Reaction {
                            members,
                            waiting: waiting.to_vec(),
                            joined_at: time,
                            ..*reaction
                        };
                        let start = setting.pattern_at(&joined, 0)?;
                        let strips = canonical_orientation(&start)?.rows()?.strips().to_vec();
                        joined.fingerprint =
                            fingerprint(strips.into_iter(), (0, 0)) ^ u128::from(start.generation);
                        all.push(joined);
                    }
                }
            }
        }
        Ok(())
    }

    /// Whether a newcomer has touched nothing before a time, however far back one looks.
    fn is_clear_until(&mut self, newcomer: &Member, time: u64) -> Result<bool> {
        for time in (-1..time as i64).rev() {
            if self.touches(newcomer, time)? {
                return Ok(false);
            }
        }
        let (past, range) = (newcomer.past(), self.setting.rule().range().map_or(1, u64::from));
        for member in 0..self.pasts.len() {
            let Some((first, mut last)) = past.meeting(&self.pasts[member], range) else {
                continue;
            };
            // Things that move alike stay near each other, and then one common period stands for all.
            if past.velocity == self.pasts[member].velocity {
                last =
                    self.reaction.members.iter().map(Member::period).fold(newcomer.period(), lcm);
            }
            for back in first.max(2)..=last {
                if self.touches(newcomer, -(back as i64))? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    fn touches(&mut self, newcomer: &Member, time: i64) -> Result<bool> {
        let ours = match self.earlier.entry(time.unsigned_abs()) {
            _ if time >= 0 => &self.later[time as usize],
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                self.setting.options.engine.cancel.check()?;
                new.insert(Presence::of(self.reaction.cells_at(time)?, self.setting.rule())?)
            }
        };
        let (theirs, offset) = newcomer.at(time);
        self.setting.contact(self.reaction, time).affects(ours, theirs, offset)
    }
}
