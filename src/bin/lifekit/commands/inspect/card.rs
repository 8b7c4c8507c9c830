//! One pattern at length: plain text that can be pasted into a forum.

use std::io::{self, Write};

use lifekit::signals::{Signal, Signals};
use lifekit::{
    Cutoff, Group, Growth, Gun, GunStream, Identity, Kind, Names, Object, Peak, RuleRange,
    Statistics, Synthesis,
};

use super::entry::Entry;
use crate::output::{table, thumbnail};
use crate::process::words::{counted, grouped, safe};

const MOST_COMMENTS: usize = 6;
const MOST_OBJECTS: usize = 20;
const LONGEST_APGCODE: usize = 400;
const SPARKLINE: u64 = 36;
/// A lead-in shorter than this makes no curve.
const SHORTEST_HISTORY: u64 = 8;

/// Lines of a label and a value.
#[derive(Default)]
struct Figures(Vec<(&'static str, String)>);

impl Figures {
    /// Adds a line for each value, with the label on the first.
    fn add(&mut self, label: &'static str, values: impl IntoIterator<Item = impl ToString>) {
        let labels = std::iter::once(label).chain(std::iter::repeat(""));
        self.0.extend(labels.zip(values).map(|(label, value)| (label, value.to_string())));
    }
}

pub fn write(out: &mut impl Write, entry: &Entry) -> io::Result<()> {
    let (item, cells) = (entry.item, &entry.item.pattern.cells);
    let is_itself = entry.identity.is_some_and(|identity| identity.settles_at == Some(0));
    let known_as = entry.known_as().filter(|_| is_itself && item.pattern.metadata.name.is_none());
    let name = known_as.map_or_else(|| item.name(), str::to_owned);
    let verdict = entry.signals.as_ref().map(Signals::to_string).or(entry.sentence());
    let verdict = verdict.or(entry.identity.map(Identity::to_string));
    let verdict = verdict.unwrap_or_else(|| counted(cells.population(), "cell"));
    writeln!(out, "{}: {}\n", safe(&name), safe(&verdict))?;
    if !cells.is_empty() {
        thumbnail::lines(cells).iter().try_for_each(|line| writeln!(out, "  {line}"))?;
        writeln!(out)?;
    }
    let mut figures = Figures::default();
    add_pattern(&mut figures, entry);
    let rewindable = |synthesis: &Synthesis| match synthesis.obstacle {
        Some(obstacle) => format!("no: {obstacle}"),
        None => "yes: the gliders can come from infinitely far".into(),
    };
    figures.add("rewindable", entry.synthesis.as_ref().map(rewindable));
    if let Some(signals) = &entry.signals {
        add_signals(&mut figures, signals, entry.names);
    }
    if let Some(identity) = entry.identity {
        figures.add("known as", entry.known_as().filter(|&known| known != name));
        add_findings(&mut figures, entry, identity);
    }
    let verdict = |faults: &Vec<_>| if faults.is_empty() { "all hold" } else { "do not all hold" };
    figures.add("claims", entry.false_claims.as_ref().map(verdict));
    let width = figures.0.iter().map(|(label, _)| label.len()).max().unwrap_or_default();
    for (label, value) in &figures.0 {
        writeln!(out, "{}", format!("  {label:width$}  {}", safe(value)).trim_end())?;
    }
    Ok(())
}

fn add_pattern(figures: &mut Figures, entry: &Entry) {
    let (pattern, metadata) = (&entry.item.pattern, &entry.item.pattern.metadata);
    let finder =
        metadata.author.iter().cloned().chain(metadata.year().map(|year| year.to_string()));
    figures.add("found", Some(finder.collect::<Vec<_>>().join(", ")).filter(|by| !by.is_empty()));
    let comments = metadata.comments.iter().map(|line| table::clipped(safe(line).into(), 200));
    figures.add("notes", at_most(MOST_COMMENTS, comments.collect()));
    figures.add("rule", [&pattern.rule]);
    figures.add("generation", (pattern.generation > 0).then(|| grouped(pattern.generation)));
    let place = pattern.cells.bounds().map(|bounds| {
        let population = grouped(pattern.cells.population());
        format!(
            "{population} in {} at ({}, {})",
            size(bounds.width, bounds.height),
            bounds.x,
            bounds.y
        )
    });
    figures.add("cells", place);
}

fn add_signals(figures: &mut Figures, signals: &Signals, names: &Names) {
    let line = |Signal { ship, lane, generation, .. }: &Signal| {
        let name = ship.as_ref().map_or("Herschel".into(), |ship| names.title(ship));
        let (direction, generation) = (lane.direction(), grouped(generation));
        format!("{name} to the {direction} on lane {}, at generation {generation}", lane.number)
    };
    figures.add("in", at_most(MOST_OBJECTS, signals.inputs.iter().map(line).collect()));
    figures.add("out", at_most(MOST_OBJECTS, signals.outputs.iter().map(line).collect()));
}

fn add_findings(figures: &mut Figures, entry: &Entry, identity: &Identity) {
    let names = entry.names;
    let code = identity.apgcode().map(|code| table::clipped(code.to_owned(), LONGEST_APGCODE));
    figures.add("apgcode", code);
    let displacement = identity.displacement.filter(|&shift| shift != (0, 0));
    figures.add("moves", displacement.map(|(dx, dy)| format!("({dx}, {dy}) a period")));
    let until = identity.settles_at.unwrap_or(identity.searched);
    if until >= SHORTEST_HISTORY {
        figures.add("history", history(entry, identity, until));
    }
    if let Some(statistics) = &identity.statistics {
        add_statistics(figures, statistics, identity.kind);
    }
    if identity.kind == Kind::Ash {
        figures.add("final cells", identity.final_population.map(grouped));
    }
    if identity.census.iter().map(|(_, count)| count).sum::<u64>() > 1 || identity.kind == Kind::Ash
    {
        let groups = names.groups(identity);
        figures.add("census", at_most(MOST_OBJECTS, census(&identity.census, &groups, names)));
    }
    if let Some(gun) = &identity.gun {
        add_gun(figures, gun, names);
    } else {
        let label = if identity.kind == Kind::Gun { "emits" } else { "leaves" };
        figures.add(label, at_most(MOST_OBJECTS, census(&identity.emits, &[], names)));
    }
    figures.add("stream period", identity.stream_period.map(grouped));
    if let Some((seen, until)) = identity.growth.zip(identity.growth_searched) {
        let caveat = format!("observed up to generation {}, and not proved", grouped(until));
        figures.add("population", [growth(seen).to_owned(), caveat]);
    }
    figures.add("look further", ways_further(identity));
}

/// The flags that may find what is missing.
fn ways_further(identity: &Identity) -> Vec<String> {
    let further = 10_u64.saturating_pow(identity.searched.saturating_mul(2).max(100).ilog10() + 1);
    match (identity.kind, identity.cutoff) {
        (_, Some(Cutoff::Memory)) => vec!["raise --max-memory".into()],
        (Kind::Unknown, _) => vec![
            format!("--max-generations {further}"),
            "--try-period N, if you know its period".into(),
        ],
        (_, Some(Cutoff::Budget)) => {
            vec![format!("--max-generations {further}, for the figures that took too long")]
        }
        _ => Vec::new(),
    }
}

fn add_gun(figures: &mut Figures, gun: &Gun, names: &Names) {
    let (least, most) = (grouped(gun.min_population), grouped(gun.max_population));
    figures.add("gun cells", [if least == most { least } else { format!("{least} to {most}") }]);
    figures.add("gun box", [size(gun.width, gun.height)]);
    let line = |it: &GunStream| (it.object.clone(), it.count, format!("to the {}", it.direction));
    figures.add("emits", at_most(MOST_OBJECTS, object_lines(gun.streams.iter().map(line), names)));
}

fn add_statistics(figures: &mut Figures, statistics: &Statistics, kind: Kind) {
    if kind != Kind::StillLife {
        let (least, most) = (statistics.min_population, statistics.max_population);
        let period = statistics.populations.len() as u64;
        let curve = sparkline(period, |phase| statistics.populations[phase as usize]);
        let range =
            format!("{} to {}  {}", grouped(least), grouped(most), curve.unwrap_or_default());
        figures.add("population", [if least < most { range } else { grouped(least) }]);
        figures.add("cycle box", [size(statistics.width, statistics.height)]);
        figures.add("mod", statistics.modulus);
        figures.add("heat", statistics.heat.map(decimal));
    }
    if let Some(activity) = statistics.activity {
        figures.add("rotor", [grouped(activity.rotor)]);
        figures.add("stator", [grouped(activity.stator)]);
        let [loose, strict] = [activity.volatility, activity.strict_volatility].map(decimal);
        figures.add("volatility", [format!("{loose}, strictly {strict}")]);
        figures.add("temperature", [decimal(activity.temperature)]);
    }
    figures.add("symmetry", statistics.symmetry);
    let range = |rules: &RuleRange| match rules.min == rules.max {
        true => format!("only {}", rules.min),
        false => format!("{} to {}", rules.min, rules.max),
    };
    figures.add("Life-like", statistics.life_like_rules.as_ref().map(range));
    figures.add("isotropic", statistics.isotropic_rules.as_ref().map(range));
}

/// How far the search for an unknown pattern went, and what it saw.
pub fn outlook(identity: &Identity) -> String {
    match identity.growth.zip(identity.growth_searched) {
        Some((seen, until)) if until >= 10_000_000 => {
            format!("{}, to generation {until:.1e}", growth(seen))
        }
        Some((seen, until)) => format!("{}, to generation {until}", growth(seen)),
        None => format!("to generation {}", identity.searched),
    }
}

fn growth(growth: Growth) -> &'static str {
    match growth {
        Growth::Steady => "steady",
        Growth::Shrinking => "shrinking",
        Growth::Sublinear => "growing sublinearly",
        Growth::Superlinear => "growing superlinearly",
        Growth::Sawtooth => "a sawtooth",
        Growth::Linear => "growing linearly",
        Growth::Quadratic => "growing quadratically",
        _ => "changing irregularly",
    }
}

/// Each object with its number, as `8 Block`.
pub fn tally(objects: &[(Object, u64)], names: &Names) -> Vec<String> {
    let shown = objects.iter().take(MOST_OBJECTS);
    shown.map(|(object, count)| format!("{count} {}", names.title(object))).collect()
}

/// A line for each object, with the groups that it is in.
fn census(objects: &[(Object, u64)], groups: &[Group], names: &Names) -> Vec<String> {
    let line = |(object, count): &(Object, u64)| {
        let has_it = |group: &&Group| group.objects.iter().any(|(member, _)| member == object);
        let named =
            groups.iter().filter(has_it).map(|it| format!("{} {}", grouped(it.count), it.name));
        let named = named.collect::<Vec<_>>().join(", ");
        (object.clone(), *count, if named.is_empty() { named } else { format!("with {named}") })
    };
    object_lines(objects.iter().map(line), names)
}

/// A line for each object: its number, its name, its apgcode and a remark.
fn object_lines(
    objects: impl Iterator<Item = (Object, u64, String)>,
    names: &Names,
) -> Vec<String> {
    let [number, text] = [table::Column::number(""), table::Column::text("")];
    let columns = [number, text, text, text];
    let row = |(object, count, remark): (Object, u64, String)| {
        let code = names.of(&object).and(object.apgcode.clone()).unwrap_or_default();
        let cells = [grouped(count), names.title(&object), code, remark];
        cells.map(|text| table::clipped(text, 60)).to_vec()
    };
    let rows: Vec<Vec<String>> = objects.map(row).collect();
    let widths = table::widths(&columns, &rows[..rows.len().min(MOST_OBJECTS)]);
    rows.iter().map(|row| table::line(&columns, &widths, row)).collect()
}

/// The population from the start until a generation, from those that the search looked at.
fn history(entry: &Entry, identity: &Identity, until: u64) -> Option<String> {
    let samples = &identity.populations;
    let at = |time: u64| {
        let after = samples.partition_point(|sample| sample.0 <= time);
        let (from, to) = (samples[after - 1], samples[after.min(samples.len() - 1)]);
        let share = (time - from.0) as f64 / (to.0 - from.0).max(1) as f64;
        (from.1 as f64 + share.min(1.0) * (to.1 as f64 - from.1 as f64)) as u128
    };
    let peak = match identity.peak_with(&entry.item.pattern, entry.engine)? {
        Peak { cells, time: Some(time), .. } => {
            format!("peak {} at generation {}", grouped(cells), grouped(time))
        }
        Peak { cells, .. } => format!("peak {} or more", grouped(cells)),
    };
    Some(format!("{}  {peak}", sparkline(until + 1, at)?))
}

/// The values at `length` times as bars, unless they are all the same.
fn sparkline(length: u64, value: impl Fn(u64) -> u128) -> Option<String> {
    let columns = length.min(SPARKLINE);
    let time =
        |column| u128::from(column) * u128::from(length - 1) / u128::from(columns - 1).max(1);
    let values: Vec<u128> = (0..columns).map(|column| value(time(column) as u64)).collect();
    let (&least, &most) = (values.iter().min()?, values.iter().max()?);
    let bar = |value: &u128| {
        let height = (value - least) as f64 / (most - least) as f64;
        ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'][(height * 7.0).round() as usize]
    };
    (least < most).then(|| values.iter().map(bar).collect())
}

fn at_most(limit: usize, mut lines: Vec<String>) -> Vec<String> {
    if lines.len() > limit + 1 {
        let more = lines.split_off(limit).len();
        lines.push(format!("and {} more; --json has them all", grouped(more)));
    }
    lines
}

fn size(width: u64, height: u64) -> String {
    format!("{} x {}", grouped(width), grouped(height))
}

/// A number to two decimal places, without zeros at the end.
fn decimal(number: f64) -> String {
    format!("{number:.2}").trim_end_matches('0').trim_end_matches('.').to_owned()
}
