//! Outputs: files, folders, bytes, and what a notebook shows.

use std::io::{self, Write};
use std::num::{NonZeroU32, NonZeroU64};
use std::ops::ControlFlow::Continue;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use lifekit::source::Item;
use lifekit::store::{Destination, StoreOptions, Target, Time, is_folder};
use lifekit::{Colouring, EngineOptions, Film, FilmOptions, Format, Theme};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::{Whole, area, one_of};
use crate::calls::{Watch, locked};
use crate::errors::{Fault, Outcome, warn_about};
use crate::pattern::Pattern;
use crate::reading::COLLECTIONS;

/// The keywords that say how to write.
#[derive(Default)]
pub struct Writing {
    target: Option<Target>,
    store: StoreOptions,
    film: FilmOptions,
}

impl Writing {
    pub fn new(
        format: Option<&str>,
        keywords: Option<&Bound<PyDict>>,
        engine: EngineOptions,
    ) -> PyResult<Writing> {
        let targets = Vec::from_iter(Target::all().map(|target| (target.name(), target)));
        let target = format.map(|name| one_of(name, &targets)).transpose()?;
        let Writing { mut store, mut film, .. } = Writing::default();
        for (key, value) in keywords.into_iter().flatten().filter(|(_, value)| !value.is_none()) {
            let picture = &mut store.picture;
            match key.extract()? {
                "append" => store.append = value.is_truthy()?,
                "force" => store.force = value.is_truthy()?,
                "one_line" => store.write.one_line = value.is_truthy()?,
                "grid" => picture.grid = value.is_truthy()?,
                "cell_size" => {
                    picture.cell_size = Some(value.extract::<Whole<NonZeroU32>>()?.0.get())
                }
                "margin" => picture.margin = Some(value.extract::<Whole<u64>>()?.0),
                "area" => store.area = Some(area(value.extract()?)?),
                "frames" => film.frames = Some(value.extract::<Whole<NonZeroU64>>()?.0),
                "fps" => film.fps = Some(fps(value.extract()?)?),
                "theme" => {
                    let themes = [
                        ("light", Theme::Light),
                        ("dark", Theme::Dark),
                        ("transparent", Theme::Transparent),
                    ];
                    picture.theme = one_of(value.extract()?, &themes)?;
                }
                "colour" | "color" => {
                    let ways = [
                        ("state", Colouring::State),
                        ("age", Colouring::Age),
                        ("trail", Colouring::Trail),
                    ];
                    picture.colouring = one_of(value.extract()?, &ways)?;
                }
                other => {
                    return Err(PyTypeError::new_err(format!(
                        "unexpected keyword argument '{other}'"
                    )));
                }
            }
        }
        store.picture.margin = store.picture.margin.or(store.area.and(Some(0)));
        store.picture.max_output = Some(store.write.limits.max_output);
        (film.area, film.picture, film.engine) =
            (store.area, store.picture.clone(), engine.clone());
        store.on_warning = Some(warn_about);
        store.sources = COLLECTIONS.clone();
        store.write.engine = engine;
        Ok(Writing { target, store, film })
    }

    fn destination(&self, path: &Path) -> Outcome<Destination> {
        // A path object drops the separator that would ask for a new folder.
        if self.target.is_none() && path.extension().is_none() && !is_folder(path) && !path.exists()
        {
            let advice = "give it an extension or a format, or end a string with / for a folder";
            return Err(Fault::input(format!("{}: {advice}", path.display())));
        }
        let by_name =
            || if is_folder(path) { Ok(Target::Text(Format::Rle)) } else { Target::of(path) };
        let destination =
            Destination::new(path, self.target.map_or_else(by_name, Ok)?, &self.store);
        destination.check(None)?;
        Ok(destination)
    }

    fn add(&self, destination: &mut Destination, pattern: &Pattern) -> Outcome<()> {
        let mut item = Item::from(pattern.value.clone());
        item.source = item.name();
        item.stem = Some(match &item.pattern.metadata.name {
            // An entry or a file of the same name is replaced, so different patterns need different ones.
            None if destination.is_folder() || destination.target() == Target::LIBRARY => {
                format!("Untitled {:012x}", pattern.fingerprint() >> 16)
            }
            _ => item.name(),
        });
        if destination.target() != Target::GIF || self.film.frames == Some(NonZeroU64::MIN) {
            return Ok(destination.write(&item)?);
        }
        let identity = pattern.identity(&self.film.engine)?;
        let film = Film::of(&item.pattern, identity, &self.film, |_, _| Continue(()))?;
        Ok(destination.write_with(&item, Time::Film(&film, &mut |_, _| Continue(())))?)
    }

    pub fn save(
        &self,
        path: &Path,
        patterns: impl Iterator<Item = Outcome<Pattern>>,
    ) -> Outcome<()> {
        let mut destination = self.destination(path)?;
        for pattern in patterns {
            self.film.engine.cancel.check()?;
            self.add(&mut destination, &pattern?)?;
        }
        Ok(destination.finish().map(drop)?)
    }

    pub fn bytes(&self, pattern: &Pattern) -> Outcome<Vec<u8>> {
        let (buffer, target) =
            (Buffer::default(), self.target.unwrap_or(Target::Text(Format::Rle)));
        let mut destination =
            Destination::of_stream(buffer.clone(), "the output", target, &self.store);
        self.add(&mut destination, pattern)?;
        destination.finish()?;
        Ok(std::mem::take(&mut locked(&buffer.0)))
    }
}

fn fps(fps: f64) -> Outcome<f64> {
    Some(fps)
        .filter(|fps| (0.01..=50.0).contains(fps))
        .ok_or_else(|| Fault::input("expected fps from 0.01 to 50"))
}

#[derive(Clone, Default)]
struct Buffer(Arc<Mutex<Vec<u8>>>);

impl Write for Buffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        locked(&self.0).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Write patterns to one file, or to a folder if the path ends with a separator.
///
/// A library, RLE, JSON or a page holds them all, and a PNG or SVG is a contact sheet. The keywords are as
/// for `Pattern.save`. A file is replaced whole or not at all, and stays as it is if there are no patterns.
///
/// >>> lifekit.write("all.toml", [Pattern("glider"), Pattern("pulsar")])
/// >>> [pattern.name for pattern in lifekit.read("all.toml")]
/// ['Glider', 'Pulsar']
#[pyfunction]
#[pyo3(signature = (path, patterns, format=None, **options))]
pub fn write(
    py: Python,
    path: PathBuf,
    patterns: &Bound<PyAny>,
    format: Option<&str>,
    options: Option<&Bound<PyDict>>,
) -> PyResult<()> {
    let watch = Watch::default();
    let writing = Writing::new(format, options, watch.engine())?;
    if let Ok(only) = patterns.cast::<Pattern>().map(Bound::get) {
        return watch.call(py, || writing.save(&path, std::iter::once(Ok(only.clone()))));
    }
    let (patterns, mut raised) = (patterns.try_iter()?.unbind(), None);
    let next = |py: Python| -> PyResult<Option<Pattern>> {
        patterns
            .bind(py)
            .clone()
            .next()
            .map(|item| Ok(item?.cast::<Pattern>()?.get().clone()))
            .transpose()
    };
    let written = watch.call(py, || {
        // The caller's own error is raised in place of this one.
        let mut stand_in = |error| {
            raised = Some(error);
            Fault::input("the patterns could not be made")
        };
        writing.save(
            &path,
            std::iter::from_fn(|| Python::attach(next).map_err(&mut stand_in).transpose()),
        )
    });
    raised.map_or(written, Err)
}
