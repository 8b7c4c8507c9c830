//! What a circuit does, in a sentence.

use std::fmt;

use super::{Signal, Signals};

impl fmt::Display for Signals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (inputs, outputs) = (counted(&self.inputs), counted(&self.outputs));
        let sort = match self.period {
            None => {
                return write!(f, "a collision, with no fixed part: {inputs} in, {outputs} out");
            }
            _ if !self.restored => "a one-time".to_owned(),
            Some(1) => "a stable".to_owned(),
            Some(period) => format!("a period-{period}"),
        };
        match (&self.inputs[..], &self.outputs[..], &self.conduit) {
            (.., Some(name)) => write!(f, "{sort} Herschel conduit, {name}")?,
            (_, [], _) if self.restored => write!(f, "{sort} eater of {inputs}")?,
            ([from], [to], _) if from.ship.is_some() && from.ship == to.ship => {
                let angle = from.lane.direction().angle_to(to.lane.direction());
                write!(
                    f,
                    "{sort} {}reflector",
                    angle.map(|it| format!("{it}° ")).unwrap_or_default()
                )?;
            }
            _ if self.restored => write!(f, "{sort} converter from {inputs} to {outputs}")?,
            _ => write!(f, "{sort} reaction: {inputs} in, {outputs} out")?,
        }
        if let Some(is_kept) = self.keeps_colour {
            write!(f, " that {} the colour", if is_kept { "keeps" } else { "changes" })?;
        }
        match self.repeat_time {
            Some(time) => write!(f, "; repeat time {time}"),
            None if self.restored => Ok(()),
            None => write!(f, "; the fixed part is not restored"),
        }
    }
}

/// Such as `a Herschel and 2 gliders`.
fn counted(signals: &[Signal]) -> String {
    let noun = |signal: &Signal| match signal.ship {
        None => "Herschel",
        Some(_) if signal.is_glider() => "glider",
        Some(_) => "spaceship",
    };
    let words =
        ["Herschel", "glider", "spaceship"].into_iter().filter_map(|wanted| {
            match signals.iter().filter(|signal| noun(signal) == wanted).count() {
                0 => None,
                1 => Some(format!("a {wanted}")),
                count => Some(format!("{count} {wanted}s")),
            }
        });
    words.reduce(|all, more| format!("{all} and {more}")).unwrap_or("nothing".into())
}
