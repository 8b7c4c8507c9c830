//! How the time is shared between tiles and HashLife.
//!
//! What tiles cost is known from their last rounds. What HashLife costs can only be found out by
//! trying, and often it is dear at first and then nearly free. So HashLife gets turns, and keeps what
//! it has learnt from one to the next. In a turn it pays for all its work, and earns for each
//! generation what tiles would have spent on it. It keeps the pattern while it is in credit.
//!
//! The credit that it starts with is a grant. All grants together are a share of the whole run, which
//! bounds the loss where tiles are the better. They are paid early in the run, which bounds the loss
//! where HashLife is. The share follows how HashLife did in its last turn.

use crate::engine::hashlife::Survey;

/// The share of the run that HashLife may lose: at least and at most.
const LEAST_SHARE: f64 = 1.0 / 16.0;
const MOST_SHARE: f64 = 1.0 / 3.0;
/// The share while the pattern is dying down, as soups do.
const SHARE_IF_DYING: f64 = 1.0 / 256.0;
/// Little can be won in a short run. So the share is also at most half of the least, plus the run's
/// length divided by this.
const LONG_RUN: f64 = 3e9;
/// No more is paid out than the share of a run so many times as long as it has been so far.
const FORESIGHT: f64 = 16.0;

/// How many times as long as a survey's guess tiles usually take.
const USUAL_CORRECTION: f64 = 2.5;

/// No shorter turn is of use. Tiles also run for this long before the first.
pub(super) const SHORTEST_TURN: f64 = 200_000.0;

/// The time of some generations. Times are in nanoseconds.
#[derive(Clone, Copy, Default)]
struct Stretch {
    time: f64,
    generations: f64,
}

/// What is kept through a whole run.
pub(super) struct Ledger {
    /// All the time so far, on either engine, and the part of it that HashLife's turns have lost.
    pub spent: f64,
    lost: f64,
    share: f64,
    /// All that tiles have run, and what they have run since the last review.
    on_tiles: Stretch,
    lately: Stretch,
    /// The time at which tiles next think of giving HashLife a turn.
    next_review: f64,
    /// The population at the last review.
    population: u128,
}

impl Ledger {
    pub(super) fn new(population: u128) -> Ledger {
        let (on_tiles, lately) = Default::default();
        let (share, next_review) = (LEAST_SHARE, SHORTEST_TURN);
        Ledger { spent: 0.0, lost: 0.0, share, on_tiles, lately, next_review, population }
    }

    pub(super) fn pay_for_tiles(&mut self, time: f64, generations: u64) {
        self.spent += time;
        for stretch in [&mut self.on_tiles, &mut self.lately] {
            stretch.time += time;
            stretch.generations += generations as f64;
        }
    }

    /// Takes a pace that is known better than by the clock.
    pub(super) fn set_pace(&mut self, pace: f64) {
        self.lately.time = pace * self.lately.generations;
    }

    /// The time for which tiles may run before the next review.
    pub(super) fn until_review(&self) -> f64 {
        (self.next_review - self.spent).max(self.spent / 8.0)
    }

    /// What a generation has lately taken on tiles.
    fn pace(&self) -> f64 {
        if self.lately.generations > 0.0 { self.lately.time / self.lately.generations } else { 0.0 }
    }

    /// Whether to think of a turn, with so many generations to come.
    pub(super) fn is_review_due(&self, generations: u64) -> bool {
        self.spent >= self.next_review && self.pace() * generations as f64 > 2.0 * SHORTEST_TURN
    }

    /// Gives HashLife a turn, if one can be afforded. To get the cells from tiles, it needs `least`.
    pub(super) fn review(
        &mut self,
        generations: u64,
        population: u128,
        least: f64,
    ) -> Option<Turn> {
        let (pace, Stretch { time, generations: past }) = (self.pace(), self.on_tiles);
        // If the time so far went as this power of the generations, the rest may well do so too.
        let power = pace * past / time;
        let before = std::mem::replace(&mut self.population, population);
        let is_calming = power < 0.7 && population < before + before / 40;
        let is_dying_down = is_calming || population < before - before / 40;
        let power = if is_dying_down { 1.0 } else { power.clamp(1.0, 2.0) };
        let rest = pace * past / power * ((1.0 + generations as f64 / past).powf(power) - 1.0);

        let useful = self.spent - self.lost;
        let share = if is_dying_down { SHARE_IF_DYING } else { self.share };
        let whole = useful + rest;
        let share_of_whole = share.min(LEAST_SHARE / 2.0 + whole / LONG_RUN) * whole;
        let in_all = (share_of_whole - self.lost).min(rest / 2.0);
        let so_far = share * FORESIGHT * useful - self.lost;
        // A pattern that grows would never get a turn if it had to wait until one is cheap.
        let grant = in_all.min(if is_dying_down { so_far } else { so_far.max(least) });
        (self.next_review, self.lately) = (1.5 * self.spent, Stretch::default());
        (grant >= SHORTEST_TURN).then(|| Turn::new(grant, Some(pace), 16))
    }

    /// Ends a turn. The share is a quarter if HashLife was half as fast as tiles, an eighth if it was
    /// a quarter as fast, and so on.
    pub(super) fn close(&mut self, turn: &Turn) {
        self.lost += (turn.spent - turn.earned).max(0.0);
        self.next_review = 1.25 * self.spent;
        self.share = (turn.speed / 2.0).clamp(LEAST_SHARE, MOST_SHARE);
    }

    /// Whether HashLife has done so badly that what it has learnt is worth little memory.
    pub(super) fn is_hopeless(&self) -> bool {
        self.share <= LEAST_SHARE
    }
}

/// One turn of HashLife's.
pub(super) struct Turn {
    grant: f64,
    pub balance: f64,
    spent: f64,
    earned: f64,
    /// What a generation earns. If tiles have not run, the first survey brings it down to its guess.
    wage: f64,
    /// What a survey's guess of that must be multiplied by, once both have been known.
    correction: Option<f64>,
    /// The time of moving the cells back to tiles, and the `spent` at which to survey them again.
    way_back: f64,
    next_survey: f64,
    /// The most generations of a step. A step that is given up is lost, so none may risk too much.
    pub longest_step: u64,
    /// The generations of the longest step that was begun, less those made since. If it was cut short,
    /// its work still serves the shorter steps, so its pay is still counted on.
    begun: u64,
    /// The time that the step under way has taken so far.
    step_time: f64,
    /// How many times as fast as tiles the last step was.
    speed: f64,
}

impl Turn {
    /// A turn for cells that take tiles `wage` a generation, if they have run on tiles.
    pub(super) fn new(grant: f64, wage: Option<f64>, longest_step: u64) -> Turn {
        Turn {
            grant,
            balance: grant,
            spent: 0.0,
            earned: 0.0,
            wage: wage.unwrap_or(f64::MAX),
            correction: wage.is_none().then_some(USUAL_CORRECTION),
            way_back: 0.0,
            next_survey: 0.0,
            longest_step,
            begun: 0,
            step_time: 0.0,
            speed: 0.0,
        }
    }

    /// Pays for work that brings no generation nearer.
    pub(super) fn pay(&mut self, time: f64) {
        (self.spent, self.balance) = (self.spent + time, self.balance - time);
    }

    /// Pays for work toward a `step`, which has made so many `generations`.
    pub(super) fn pay_for_step(&mut self, time: f64, step: u64, generations: u64) {
        self.begun = self.begun.max(step) - generations;
        self.pay(time);
        self.step_time += time;
        if generations == 0 {
            return;
        }
        let (time, earned) = (std::mem::take(&mut self.step_time), self.wage * generations as f64);
        self.earned += earned;
        self.speed = earned / time.max(1.0);
        // Savings are capped, or a long easy stretch would pay for any amount of chaos after it.
        self.balance = (self.balance + earned).min(self.grant + 2.0 * self.spent);
        let may_double =
            time <= earned || 2.0 * time <= self.balance.max(self.way_back - self.spent);
        self.longest_step =
            self.longest_step.max(generations.saturating_mul(1 + u64::from(may_double)));
    }

    /// The time that may still go into a step of so many generations. Going back to tiles is put off
    /// until the turn has taken as long as that will.
    pub(super) fn credit(&self, step: u64) -> f64 {
        (self.balance + self.wage * step.max(self.begun) as f64).max(self.way_back - self.spent)
    }

    /// Whether the cells may have changed so much that the wage is out of date.
    pub(super) fn needs_survey(&self) -> bool {
        self.spent >= self.next_survey
    }

    /// Takes note of a survey that took so long.
    pub(super) fn note(&mut self, survey: Survey, time: f64) {
        let nearest = |wage: f64| wage.max(survey.pace[0]).min(survey.pace[1]);
        let correction = *self.correction.get_or_insert(self.wage / nearest(self.wage));
        (self.wage, self.way_back) = (correction * nearest(self.wage / correction), survey.moving);
        self.pay(time);
        self.next_survey = 2.0 * self.spent + 16.0 * time;
    }

    /// Goes on after the cells could not be moved, for as long again as it has run.
    pub(super) fn extend(&mut self) {
        self.way_back = 2.0 * self.spent;
    }
}
