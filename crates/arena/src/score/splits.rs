//! Scoring the positions of a list, with each split of a dataset apart.

use foldhash::HashSet;

use super::accuracy::EvalOptions;
use games::error::{Result, require};
use games::{Game, Position, PositionList};
use solver::Oracle;

/// What the rows are called that name no split, where others do.
const UNNAMED: &str = "unmarked";

impl EvalOptions {
    /// Scores just the positions of `list`. If its rows name splits, each is scored apart, and the test rows lead.
    pub fn read_positions(&mut self, list: &PositionList, game: &Game) -> Result<()> {
        let (mut splits, mut oracle) = (Vec::<(Option<String>, Vec<Position>)>::new(), None);
        let reaches = game.reach();
        for row in list.rows(game) {
            let row = row?;
            let position = game.rules().position_of(&row.piles);
            if row.is_won.is_some() {
                let oracle = match &mut oracle {
                    Some(known) => known,
                    unknown => unknown.insert(Oracle::new(game)?),
                };
                if reaches(&position) && oracle.covers(&position) {
                    list.check_outcome(&row, game, oracle.mover_wins(&position))?;
                }
            }
            match splits.iter_mut().find(|(name, _)| *name == row.split) {
                Some((_, positions)) => positions.push(position),
                None => splits.push((row.split, vec![position])),
            }
        }
        require!(
            !splits.is_empty(),
            "{} has no positions; write one on each line, such as 3,4,5",
            list.name()
        );
        if splits.iter().all(|(name, _)| name.is_none()) {
            self.positions = Some(splits.pop().unwrap_or_default().1);
            return Ok(());
        }
        let mut splits = Vec::from_iter(
            splits.into_iter().map(|(name, positions)| (name.unwrap_or(UNNAMED.to_owned()), positions)),
        );
        splits.sort_by_key(|(name, _)| (!name.starts_with("test"), name.starts_with("train")));
        // A position that training saw is no test, whichever other row has it too.
        let mut seen = HashSet::default();
        for (_, positions) in splits.iter_mut().rev() {
            positions.retain(|position| seen.insert(position.clone()));
        }
        self.positions = Some(splits.iter().flat_map(|(_, positions)| positions.clone()).collect());
        self.splits = splits;
        Ok(())
    }
}
