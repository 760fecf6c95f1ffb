//! A model of the user's own, in the place of our weights. It may be slow to call, so it is asked in batches, and its
//! answers are kept until it next learns.

use std::panic::AssertUnwindSafe;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use foldhash::HashMap;

use games::error::{Error, Result};
use games::{Game, Position};

/// A board of up to this many positions is valued in one call, which is quicker than a call for each look ahead.
const MAX_VALUED_AT_ONCE: f64 = 20_000.0;
const MAX_KEPT_VALUES: usize = 4_000_000;

/// A network of your own, for `Config::set_network` to train by self-play.
pub trait ValueModel: Send + Sync {
    /// What each unfinished position is worth to the player to move, from -1 for a loss to 1 for a win. It must give the
    /// same values for the same positions until it is next updated.
    fn predict(&self, positions: &[Position]) -> Result<Vec<f32>>;

    /// Takes one gradient step toward the targets, each of which is 1 or -1.
    fn update(&self, positions: &[Position], targets: &[f32]) -> Result<()>;

    /// Keeps the model in `folder`, which may not exist yet.
    fn save(&self, _folder: &Path) -> Result<()> {
        Ok(())
    }
}

/// Makes an untrained model for a game and a seed.
pub type ModelMaker = Arc<dyn Fn(&Game, u64) -> Result<Box<dyn ValueModel>> + Send + Sync>;

type Batches = HashMap<(Position, bool), Arc<[f32]>>;

pub struct OwnModel {
    pub model: AssertUnwindSafe<Arc<dyn ValueModel>>,
    game: Game,
    /// Searches cannot fail, so the model's first error waits here for [`OwnModel::check`].
    failure: AssertUnwindSafe<Arc<OnceLock<Error>>>,
    of_board: OnceLock<Option<Vec<f32>>>,
    /// By a position and whether they are the values of its options, and how many values that is. A batch depends only
    /// on its key, so the model's rounding cannot depend on which thread asked first.
    kept: Mutex<(Batches, usize)>,
}

impl OwnModel {
    pub fn new(model: Arc<dyn ValueModel>, game: &Game) -> Self {
        let (failure, of_board, kept) = Default::default();
        Self {
            model: AssertUnwindSafe(model),
            game: game.clone(),
            failure: AssertUnwindSafe(failure),
            of_board,
            kept,
        }
    }

    /// The same model with no kept answers, for when it has learned.
    pub fn renewed(&self) -> Self {
        Self { failure: AssertUnwindSafe(self.failure.clone()), ..Self::new(self.model.clone(), &self.game) }
    }

    pub fn check(&self) -> Result<()> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    /// A finished position has its reward, and the model is not asked about it.
    fn values(&self, game: &Game, positions: &[Position]) -> Vec<f32> {
        let open = Vec::from_iter(positions.iter().filter(|position| !game.is_over(position)).cloned());
        let predict = || match self.model.predict(&open)? {
            values if values.len() != open.len() => Err(Error::Failed(format!(
                "the network gave {} values for {} positions; `predict` must give one for each",
                values.len(),
                open.len()
            ))),
            values if values.iter().any(|value| value.is_nan()) => {
                Err(Error::Failed("the network predicted NaN; try a lower learning rate".to_owned()))
            }
            values => Ok(values),
        };
        let predicted = (!open.is_empty() && self.check().is_ok()).then(predict).transpose();
        let mut predicted =
            predicted.map_err(|cause| self.failure.set(cause)).ok().flatten().into_iter().flatten();
        let value = |position| match game.is_over(position) {
            true => game.play().end_value() as f32,
            false => predicted.next().unwrap_or(0.0).clamp(-1.0, 1.0),
        };
        positions.iter().map(value).collect()
    }

    fn on_small_board(&self, position: &Position) -> Option<f32> {
        let all = self.of_board.get_or_init(|| {
            let index = self.game.size().is_within(MAX_VALUED_AT_ONCE).then(|| self.game.index().ok())??;
            Some(self.values(&self.game, &Vec::from_iter(index.ids().map(|id| index.position(id)))))
        });
        Some(all.as_ref()?[self.game.built_index().id(position)? as usize])
    }

    fn remembered(&self, key: (Position, bool), work_out: impl FnOnce() -> Vec<f32>) -> Arc<[f32]> {
        let kept = || self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(values) = kept().0.get(&key) {
            return Arc::clone(values);
        }
        let (values, mut kept) = (Arc::<[f32]>::from(work_out()), kept());
        if kept.1 > MAX_KEPT_VALUES {
            *kept = Default::default();
        }
        kept.1 += 16 + values.len();
        kept.0.insert(key, Arc::clone(&values));
        values
    }

    pub fn value(&self, position: &Position) -> f32 {
        let alone = || self.values(&self.game, std::slice::from_ref(position));
        self.on_small_board(position).unwrap_or_else(|| self.remembered((position.clone(), false), alone)[0])
    }

    /// What each move is worth to the player who makes it.
    pub fn scores(&self, game: &Game, position: &Position) -> Vec<f32> {
        let options = || game.rules().moves(position).map(|action| position.after(action));
        let ask = || self.values(game, &Vec::from_iter(options()));
        let values = match *game == self.game {
            true => (options().map(|option| self.on_small_board(&option)).collect::<Option<_>>())
                .unwrap_or_else(|| self.remembered((position.clone(), true), ask).to_vec()),
            false => ask(),
        };
        values.into_iter().map(|value| 0.0 - value).collect()
    }
}
