//! Writing patterns in any format.
//!
//! This lies above `format`, because an apgcode or a speed is true only of a pattern that has been run.

use std::io::Write;

use crate::analysis::{Context, Object, Runner, Shapes, identify_in, own_cycle};
use crate::engine::EngineOptions;
use crate::error::{Error, Result, Warning};
use crate::format::{Encoder, Format, Found, WriteOptions, apgcode};
use crate::pattern::Pattern;

/// Writes patterns in one [`Format`]. The same patterns always give the same bytes.
///
/// ```
/// use lifekit::{Format, WriteOptions, Writer};
///
/// let mut text = Vec::new();
/// Writer::new(&mut text, Format::Cells, &WriteOptions::default()).write(&"bo$2bo$3o!".parse()?)?;
/// assert_eq!(text, b".O.\n..O\nOOO\n");
/// # Ok::<(), lifekit::Error>(())
/// ```
#[derive(Debug)]
pub struct Writer<W> {
    out: W,
    encoder: Encoder,
    engine: EngineOptions,
}

impl<W: Write> Writer<W> {
    /// A writer to `out`, which is best buffered.
    pub fn new(out: W, format: Format, options: &WriteOptions) -> Self {
        Writer { out, encoder: Encoder::new(format, options), engine: options.engine.clone() }
    }

    /// Writes a pattern, and says what of it the format could not hold.
    ///
    /// For [`Format::Apgcode`] it runs the pattern to find its code. A code among the pattern's
    /// claims shortens that work, and gets a warning if it is not the one found. For [`Format::Sss`]
    /// it runs the pattern too, and writes its phase of fewest cells, turned to fly east or southeast.
    ///
    /// # Errors
    ///
    /// If writing fails, a limit is passed, or this is a second pattern for a format that holds
    /// one. Part of the pattern may have been written by then.
    pub fn write(&mut self, pattern: &Pattern) -> Result<Vec<Warning>> {
        let (out, context) = (&mut self.out, Context::new(&self.engine));
        match self.encoder.format {
            Format::Apgcode => {
                let code = true_apgcode(pattern, &context)?;
                let mut warnings = self.encoder.write(out, pattern, Found::Apgcode(&code))?;
                let false_claim = pattern.metadata.claims.apgcode.iter().filter(|it| **it != code);
                warnings.extend(
                    false_claim.map(|it| Warning::new(format!("its apgcode is {code}, not {it}"))),
                );
                Ok(warnings)
            }
            Format::Sss => {
                let (ship, motion) = listed_form(pattern, &context)?;
                self.encoder.write(out, &ship, motion)
            }
            _ => self.encoder.write(out, pattern, Found::Nothing),
        }
    }

    /// The output, for flushing between patterns.
    pub fn get_mut(&mut self) -> &mut W {
        &mut self.out
    }

    /// Gives the output back, not flushed.
    pub fn into_inner(self) -> W {
        self.out
    }
}

fn true_apgcode(pattern: &Pattern, context: &Context) -> Result<String> {
    if pattern.cells.is_empty() {
        return Ok(apgcode::EMPTY.into());
    }
    let claimed = pattern.metadata.claims.apgcode.as_deref().and_then(apgcode::period);
    let confirm = |period| Object::with_period_dividing(pattern, period, context);
    let object = match claimed.map(confirm).transpose()?.flatten() {
        Some(object) => Some(object),
        None => {
            let identity = identify_in(context, pattern, None)?;
            identity.own_period().and(identity.object)
        }
    };
    object.and_then(|object| object.apgcode).ok_or_else(|| {
        Error::Invalid(
            "only a still life, oscillator or spaceship without walls or a grid has an apgcode"
                .into(),
        )
    })
}

/// A cycle as a 5S list has it.
fn listed_form(pattern: &Pattern, context: &Context) -> Result<(Pattern, Found<'static>)> {
    let refusal = |reason| Error::Invalid(format!("a 5S list cannot hold it: {reason}"));
    let (runner, start) = Runner::new(pattern, context)?;
    let cycle = own_cycle(&Shapes::new(&runner), &start)?.filter(|_| !start.cells.is_empty());
    let cycle = cycle.ok_or_else(|| {
        refusal("it was not found to be a still life, an oscillator or a spaceship")
    })?;
    let (ship, shift) = cycle
        .sparsest(&runner)?
        .ok_or_else(|| refusal("it meets the edges of its bounded grid, or is vast"))?;
    Ok((ship, Found::Motion(shift, cycle.period)))
}

impl Pattern {
    /// The pattern as RLE, with its header and comments.
    ///
    /// # Errors
    ///
    /// If it passes the default [`Limits`](crate::Limits).
    pub fn to_rle(&self) -> Result<String> {
        let mut text = Vec::new();
        Writer::new(&mut text, Format::Rle, &WriteOptions::default()).write(self)?;
        Ok(String::from_utf8_lossy(&text).into_owned())
    }
}
