//! A network that is written in Python. `_networks.py` gives it every method that is called here.
//!
//! A brain outlives the call that trained it, so its network is called from whichever thread needs it.

use std::path::Path;

use nim_arena::{Position, Result, ValueModel};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::games::Game;
use crate::job::failure;

struct Network {
    object: Py<PyAny>,
    game: nim_arena::Game,
}

fn in_python<T>(work: impl FnOnce(Python<'_>) -> PyResult<T>) -> Result<T> {
    Python::attach(|py| {
        work(py).map_err(|raised| {
            failure(py, &raised).unwrap_or_else(|_| nim_arena::Error::Failed(raised.to_string()))
        })
    })
}

pub fn maker(
    make: Py<PyAny>,
) -> impl Fn(&nim_arena::Game, u64) -> Result<Box<dyn ValueModel>> + Send + Sync + 'static {
    move |game, seed| {
        let object = in_python(|py| make.call1(py, (Game(game.clone()), seed)))?;
        Ok(Box::new(Network { object, game: game.clone() }))
    }
}

impl Network {
    /// Calls a method with the positions' sizes, their features, the shape of those, any texts, and `targets`.
    fn call(&self, method: &str, positions: &[Position], targets: &[f32]) -> Result<Vec<f32>> {
        let (game, all) = (&self.game, Vec::from_iter(positions.iter().map(|at| self.game.components(at))));
        let places = all.iter().map(Vec::len).max().unwrap_or(0).max(game.piles().len());
        let width =
            game.components(&game.start()).iter().map(|(_, features)| features.len()).max().unwrap_or(0);
        let (mut sizes, mut features) =
            (vec![0u64; all.len() * places], vec![0f32; all.len() * places * width]);
        for (row, components) in all.iter().enumerate() {
            for (place, (size, own)) in (row * places..).zip(components) {
                sizes[place] = *size;
                features[place * width..][..width].iter_mut().zip(own).for_each(|(to, from)| *to = *from);
            }
        }
        let texts = Vec::from_iter(positions.iter().map(Position::texts).filter(|texts| !texts.is_empty()));
        in_python(|py| {
            let arrays = [
                bytemuck::cast_slice(&sizes),
                bytemuck::cast_slice(&features),
                bytemuck::cast_slice(targets),
            ];
            let [sizes, features, targets] = arrays.map(|bytes| PyByteArray::new(py, bytes));
            let batch = (sizes, features, (all.len(), places, width), texts);
            let values: Vec<u8> = self.object.call_method1(py, method, (batch, targets))?.extract(py)?;
            Ok(values.as_chunks().0.iter().copied().map(f32::from_ne_bytes).collect())
        })
    }
}

impl ValueModel for Network {
    fn predict(&self, positions: &[Position]) -> Result<Vec<f32>> {
        self.call("predict", positions, &[])
    }

    fn update(&self, positions: &[Position], targets: &[f32]) -> Result<()> {
        self.call("update", positions, targets).map(drop)
    }

    fn save(&self, folder: &Path) -> Result<()> {
        in_python(|py| self.object.call_method1(py, "save", (folder,)).map(drop))
    }
}

/// Applies `settings`, after those that such a network starts from if it `is_fresh`.
pub fn configure(
    config: &mut nim_arena::Config,
    settings: &[(String, String)],
    is_fresh: bool,
) -> Result<()> {
    if is_fresh {
        config.set_all(&nim_arena::Config::NETWORK_SETTINGS)?;
    }
    config.set_all(&Vec::from_iter(settings.iter().map(|(key, value)| (&**key, &**value))))
}
