//! The learned value of each position, beside its exact result.

use serde::Serialize;

use agents::values::ValueFunction;
use games::error::Result;
use solver::Oracle;

#[derive(Serialize)]
pub struct ValueMap {
    /// How many non-terminal positions the board has, of which `positions` may be an even sample.
    pub total: usize,
    /// In how many of them it predicts a win or a loss, as `eval` and `explain` count.
    pub valued: usize,
    pub positions: Vec<Mapped>,
}

#[derive(Serialize)]
pub struct Mapped {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub piles: Vec<u64>,
    pub position: String,
    pub size: u128,
    /// The learned value for the player to move.
    pub value: f32,
    pub mover_wins: bool,
}

pub fn value_map(learned: &dyn ValueFunction, most: usize) -> Result<ValueMap> {
    let (index, oracle) = (learned.index(), Oracle::new(learned.game())?);
    let unfinished = || index.ids().filter(|&id| !index.is_over(id));
    let total = unfinished().count();
    let positions = unfinished().step_by(total.div_ceil(most).max(1)).map(|id| {
        let position = index.position(id);
        let piles = oracle.rules().written(&position);
        Mapped {
            position: oracle.rules().text(&piles),
            piles: oracle.rules().numbers(&piles),
            size: oracle.rules().size(&position),
            value: learned.own_value(id) + 0.0,
            mover_wins: oracle.mover_wins(&position),
        }
    });
    Ok(ValueMap {
        total,
        valued: unfinished().filter(|&id| learned.own_value(id) != 0.0).count(),
        positions: positions.collect(),
    })
}
