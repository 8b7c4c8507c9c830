//! A cycle's statistics: population, size, heat, volatility and so on.

use foldhash::HashMap;

use super::kind::Kind;
use super::phases::Phases;
use super::rule_range::{RuleRange, ranges};
use super::symmetry;
use crate::analysis::run::arithmetic::prime_factors;
use crate::analysis::run::sets::differences;
use crate::error::Result;
use crate::geometry::Rect;
use crate::pattern::strip::Strip;
use crate::rule::{Family, Lattice};

/// A cycle's statistics over one period. Those that do not apply under its rule are `None`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Statistics {
    /// The mod: the fewest generations until the same cells return, perhaps turned or flipped.
    pub modulus: Option<u64>,
    /// Births and deaths a generation, on average.
    pub heat: Option<f64>,
    /// The population of each phase, from the generation at which the cycle starts.
    pub populations: Vec<u128>,
    /// The least population.
    pub min_population: u128,
    /// The greatest population.
    pub max_population: u128,
    /// The width of the box around all phases; for a spaceship, that of its widest phase.
    pub width: u64,
    /// The height, likewise.
    pub height: u64,
    /// Catagolue's name for the symmetry of the first phase, such as `D8_1`.
    pub symmetry: Option<&'static str>,
    /// Which of an oscillator's cells change.
    pub activity: Option<Activity>,
    /// The isotropic rules in which it works.
    pub isotropic_rules: Option<RuleRange>,
    /// The Life-like rules in which it works.
    pub life_like_rules: Option<RuleRange>,
}

/// Which of an oscillator's cells change, and how much.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Activity {
    /// The number of cells that change.
    pub rotor: u64,
    /// The number of cells that are always alive.
    pub stator: u64,
    /// The rotor divided by the sum of rotor and stator.
    pub volatility: f64,
    /// The fraction of rotor and stator cells that oscillate at the full period.
    pub strict_volatility: f64,
    /// The heat divided by the sum of rotor and stator.
    pub temperature: f64,
}

/// A set of positions: a 64-cell bit mask for each strip's `(x, y)`.
type Places = HashMap<(i64, i64), u64>;

impl Statistics {
    pub(crate) fn of(phases: &Phases, modulus: u64) -> Result<Statistics> {
        let (runner, cycle) = (phases.runner, phases.cycle);
        let (mut populations, mut size) = (Vec::new(), (0, 0));
        let mut envelope: Option<Rect> = None;
        for phase in phases.all() {
            let cells = runner.without_walls(&phase?)?;
            populations.push(cells.population());
            let Some(bounds) = cells.bounds() else { continue };
            let kept = envelope.filter(|_| cycle.kind() != Kind::Spaceship);
            let bounds = *envelope.insert(kept.map_or(bounds, |kept| kept.union(bounds)));
            size = (size.0.max(bounds.width), size.1.max(bounds.height));
        }
        // Under an alternating B0 rule the whole plane flips each generation, so heat is undefined.
        let (heat, activity) =
            if runner.table_count == 1 { changes(phases)? } else { (None, None) };
        let is_square = runner.rule.lattice() == Lattice::Square;
        let [isotropic_rules, life_like_rules] = ranges(phases, modulus)?;
        Ok(Statistics {
            modulus: (!runner.is_bounded()).then_some(modulus),
            heat,
            min_population: populations.iter().copied().min().unwrap_or_default(),
            max_population: populations.iter().copied().max().unwrap_or_default(),
            populations,
            width: size.0,
            height: size.1,
            symmetry: is_square.then(|| symmetry::class(&cycle.start.cells)).transpose()?,
            activity,
            isotropic_rules,
            life_like_rules,
        })
    }
}

/// The heat, and an oscillator's activity.
fn changes(phases: &Phases) -> Result<(Option<f64>, Option<Activity>)> {
    let (runner, cycle) = (phases.runner, phases.cycle);
    let (rotor, flips) = differing_after(phases, 1)?;
    let heat = flips as f64 / cycle.period as f64;
    if cycle.kind() != Kind::Oscillator {
        return Ok((Some(heat), None));
    }
    // A cell has the full period unless it repeats after that period divided by some prime.
    let mut strict = rotor.clone();
    for prime in prime_factors(cycle.period) {
        if prime == cycle.period {
            break;
        }
        let (differing, _) = differing_after(phases, cycle.period / prime)?;
        strict.iter_mut().for_each(|(place, bits)| *bits &= differing.get(place).unwrap_or(&0));
    }
    let unchanging = |strip: &Strip| strip.bits & !rotor.get(&(strip.x, strip.y)).unwrap_or(&0);
    let stator =
        count(runner.without_walls(&cycle.start.cells)?.rows()?.strips().iter().map(unchanging));
    let rotor = count(rotor.into_values());
    let share = |amount: f64| amount / (rotor + stator) as f64;
    let activity = Activity {
        rotor,
        stator,
        volatility: share(rotor as f64),
        strict_volatility: share(count(strict.into_values()) as f64),
        temperature: share(heat),
    };
    Ok((Some(heat), Some(activity)))
}

/// Compares each phase with the one `lag` generations later. Returns the positions that ever differ
/// (empty for a spaceship), and the total of cells alive in only one of a pair. Under a rule table,
/// every change of state counts.
fn differing_after(phases: &Phases, lag: u64) -> Result<(Places, u64)> {
    let (mut places, mut flips) = (Places::default(), 0);
    let is_table = matches!(phases.runner.rule.family(), Some(Family::Table(_)));
    for pair in phases.pairs(lag) {
        let (now, later) = pair?;
        phases.runner.context.spend_on(&now, 5)?;
        // The cells that have been counted, in the strip at this place.
        let mut counted = ((0, 0), 0);
        for Strip { x, y, bits, state } in differences(&now, &later)? {
            let earlier = if counted.0 == (x, y) { counted.1 } else { 0 };
            counted = ((x, y), earlier | if state == 1 || is_table { bits } else { 0 });
            flips += u64::from((counted.1 & !earlier).count_ones());
            if phases.cycle.shift == (0, 0) {
                *places.entry((x, y)).or_default() |= bits;
            }
        }
    }
    Ok((places, flips))
}

fn count(words: impl Iterator<Item = u64>) -> u64 {
    words.map(|bits| u64::from(bits.count_ones())).sum()
}
