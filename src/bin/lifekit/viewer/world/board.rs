//! Cells that can be drawn and changed, whether or not an engine can run them.

use std::sync::Arc;

use lifekit::{
    Cell, CellSet, Claims, EngineOptions, Error, Pattern, Raster, Rect, Result, Rule, Universe,
};

/// [`Board::region`] reads areas up to this size from a raster, which works however large the
/// pattern is. For larger areas it crops the whole pattern.
const MOST_DRAWN: u128 = 1 << 24;

/// More comments, and more of one, than any window has room for.
const MOST_NOTES: usize = 100;
const LONGEST_NOTE: usize = 1000;

pub struct Board {
    /// Who found it, and its comments.
    pub notes: Arc<[String]>,
    /// The pattern, whose cells and generation are out of date if `stale`.
    pattern: Pattern,
    stale: bool,
    /// The running universe, or the reason why the pattern cannot run.
    universe: Result<Universe, String>,
}

impl Board {
    pub fn new(pattern: Pattern, options: &EngineOptions) -> Board {
        let universe = Universe::with_options(&pattern, options).map_err(|error| error.to_string());
        let metadata = &pattern.metadata;
        let finder =
            metadata.author.iter().cloned().chain(metadata.year().map(|it| it.to_string()));
        let comments = metadata.comments.iter().take(MOST_NOTES);
        let comments =
            comments.map(|line| line[..line.floor_char_boundary(LONGEST_NOTE)].to_owned());
        // Comments are wrapped for another width, so they are joined up to each blank one.
        let comments: Vec<String> = comments.collect();
        let paragraphs = comments.split(|line| line.trim().is_empty()).map(|lines| lines.join(" "));
        let notes = [finder.collect::<Vec<_>>().join(", ")].into_iter().chain(paragraphs).collect();
        Board { notes, pattern, stale: false, universe }
    }

    /// Why it cannot run, if it cannot.
    pub fn refusal(&self) -> Option<&str> {
        self.universe.as_ref().err().map(String::as_str)
    }

    fn universe(&self) -> Option<&Universe> {
        self.universe.as_ref().ok()
    }

    pub fn rule(&self) -> &Rule {
        &self.pattern.rule
    }

    pub fn name(&self) -> Option<&str> {
        self.pattern.metadata.name.as_deref()
    }

    pub fn generation(&self) -> u64 {
        self.universe().map_or(self.pattern.generation, Universe::generation)
    }

    pub fn population(&self) -> u128 {
        self.universe().map_or(self.pattern.cells.population(), Universe::population)
    }

    pub fn bounds(&self) -> Option<Rect> {
        self.universe().map_or(self.pattern.cells.bounds(), Universe::bounds)
    }

    pub fn draw(&self, raster: &mut Raster) {
        match self.universe() {
            Some(universe) => universe.draw(raster),
            None => self.pattern.cells.draw(raster),
        }
    }

    pub fn pattern(&mut self) -> Result<Pattern> {
        if let Some(universe) = self.universe().filter(|_| self.stale) {
            self.pattern = universe.pattern()?;
            self.stale = false;
        }
        Ok(self.pattern.clone())
    }

    /// The cells inside `area`.
    pub fn region(&mut self, area: Rect) -> Result<CellSet> {
        if u128::from(area.width) * u128::from(area.height) > MOST_DRAWN {
            return self.pattern()?.cells.cropped(area);
        }
        let (width, height) = (area.width as usize, area.height as usize);
        let mut raster = Raster::new(area.x, area.y, 0, width, height);
        self.draw(&mut raster);
        let places = (0..height).flat_map(|row| (0..width).map(move |column| (column, row)));
        let cells = places.map(|(column, row)| Cell {
            x: area.x + column as i64,
            y: area.y + row as i64,
            state: raster.get(column, row),
        });
        CellSet::from_cells(cells.filter(|cell| cell.state != 0))
    }

    /// Gives these cells their states.
    pub fn set(&mut self, cells: &[Cell]) -> Result<()> {
        if let Ok(universe) = &mut self.universe {
            self.stale = true;
            return cells.iter().try_for_each(|cell| universe.set(cell.x, cell.y, cell.state));
        }
        let all = self.pattern.cells.cells()?.chain(cells.iter().copied());
        self.pattern.cells = CellSet::from_cells(all)?;
        self.pattern.metadata.claims = Claims::default();
        Ok(())
    }

    /// Advances toward `generation`, for one slice of work.
    pub fn approach(&mut self, generation: u64) -> Result<()> {
        let universe = self.universe.as_mut().map_err(|reason| Error::Invalid(reason.clone()))?;
        self.stale = true;
        universe.advance_slice(generation - universe.generation()).map(drop)
    }
}
