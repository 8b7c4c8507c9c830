//! Putting a pattern into a chosen one of its phases.

use std::ops::ControlFlow;

use crate::analysis::cycle::canonical_orientation;
use crate::analysis::run::Context;
use crate::analysis::verdict::Identity;
use crate::engine::{EngineOptions, Universe};
use crate::error::{Result, Warning};
use crate::pattern::{Claims, Pattern};

impl Pattern {
    /// Advances an oscillator or spaceship to the first of its phases with the fewest cells, and
    /// among those the smallest box. Any other pattern stays as it is.
    ///
    /// `identity` says what the pattern is. `progress` is told how many phases have been tried.
    ///
    /// ```
    /// use std::ops::ControlFlow::Continue;
    ///
    /// let mut beacon: lifekit::Pattern = "2o$2o$2b2o$2b2o!".parse()?;
    /// let identity = lifekit::identify(&beacon, &Default::default())?;
    /// beacon.take_smallest_phase(&identity, &Default::default(), |_| Continue(()))?;
    /// assert_eq!((beacon.cells.population(), beacon.generation), (6, 1));
    /// # Ok::<(), lifekit::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Universe::advance`].
    pub fn take_smallest_phase(
        &mut self,
        identity: &Identity,
        engine: &EngineOptions,
        progress: impl FnMut(u64) -> ControlFlow<()>,
    ) -> Result<()> {
        let Some(period) = identity.own_period() else { return Ok(()) };
        let phase = |universe: &Universe| Ok((universe.cells()?, universe.generation()));
        let mut least = (u128::MAX, 0);
        let (start, context) = (self.clone(), Context::reporting(engine, progress));
        for phase in context.each_generation(&start, period, phase)? {
            let (cells, generation) = phase?;
            let bare = cells.without_marks(&self.rule)?;
            let bounds = bare.bounds().unwrap_or_default();
            let size = (bare.population(), u128::from(bounds.width) * u128::from(bounds.height));
            if size < least {
                (least, self.cells, self.generation) = (size, cells, generation);
            }
        }
        Ok(())
    }

    /// Gives the pattern the one phase, orientation and position that every form of its object
    /// gets. What is no cycle keeps its phase. `identity` says what the pattern is.
    ///
    /// ```
    /// let mut glider: lifekit::Pattern = "o$obo$2o!".parse()?;
    /// glider.make_canonical(&lifekit::identify(&glider, &Default::default())?)?;
    /// assert_eq!(glider.cells, "xq4_153".parse::<lifekit::Pattern>()?.cells);
    /// # Ok::<(), lifekit::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the cells are too many to list.
    pub fn make_canonical(&mut self, identity: &Identity) -> Result<Vec<Warning>> {
        self.frame = None;
        let is_cycle = identity.own_period().is_some();
        let Some(object) = identity.object.as_ref().filter(|_| is_cycle) else {
            (self.cells, self.generation) = (canonical_orientation(self)?, self.parity());
            let warning = || Warning::new("its cycle is too large to search, so its phase stays");
            return Ok(Vec::from_iter(is_cycle.then(warning)));
        };
        let mut warnings = Vec::new();
        if object.rule != self.rule {
            let text = format!("its canonical form is under {}, not {}", object.rule, self.rule);
            warnings.push(Warning::new(text));
            self.metadata.claims = Claims::default();
        }
        (self.cells, self.rule, self.generation) = (object.cells.clone(), object.rule.clone(), 0);
        Ok(warnings)
    }
}
