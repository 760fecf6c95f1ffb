//! A position's piles in the places of a board, for agents that are shown them in an order.

use crate::game::Game;
use crate::position::Position;
use crate::rng::Rng;

impl Game {
    /// The usual order.
    #[doc(hidden)]
    pub fn arrange(&self, position: &Position) -> Vec<u64> {
        self.rules().notation().arrange(self.piles(), position)
    }

    /// The most that each place may hold. Where piles split, a place is no one pile's, and may hold any.
    fn room(&self, position: &Position) -> Vec<u64> {
        match self.rules().can_split() || !self.rules().piles_are_sizes() {
            true => vec![u64::MAX; self.arrange(position).len()],
            false => self.piles().to_vec(),
        }
    }

    /// Every order in which no pile exceeds the board's in its place. None if there are more than `most`.
    #[doc(hidden)]
    pub fn all_orders(&self, position: &Position, most: usize) -> Option<Vec<Vec<u64>>> {
        if self.rules().notation().keeps_order() {
            return (most > 0).then(|| vec![self.arrange(position)]);
        }
        let room = self.room(position);
        // Each partial order has the place of its last pile, since equal piles are placed from left to right.
        let mut orders = vec![(vec![0; room.len()], 0)];
        for (number, &pile) in position.piles().iter().enumerate() {
            let is_repeat = number > 0 && position.piles()[number - 1] == pile;
            let equal_to_come =
                position.piles()[number + 1..].iter().take_while(|&&next| next == pile).count();
            let mut longer = Vec::new();
            for (order, last) in &orders {
                let places = if is_repeat { last + 1 } else { 0 }..room.len();
                let free = Vec::from_iter(places.filter(|&place| order[place] == 0 && room[place] >= pile));
                for &place in &free[..free.len().saturating_sub(equal_to_come)] {
                    let mut order = order.clone();
                    order[place] = pile;
                    longer.push((order, place));
                }
                if longer.len() > most {
                    return None;
                }
            }
            orders = longer;
        }
        Some(orders.into_iter().map(|(order, _)| order).collect())
    }

    /// One of [`Game::all_orders`], each with equal chance.
    #[doc(hidden)]
    pub fn random_order(&self, position: &Position, rng: &mut Rng) -> Vec<u64> {
        if self.rules().notation().keeps_order() {
            return self.arrange(position);
        }
        let room = self.room(position);
        let mut order = vec![0; room.len()];
        for &pile in position.piles() {
            let free =
                Vec::from_iter((0..room.len()).filter(|&place| order[place] == 0 && room[place] >= pile));
            if free.is_empty() {
                return self.arrange(position);
            }
            order[rng.pick(&free)] = pile;
        }
        order
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::{Play, Rules};

    #[test]
    fn the_orders_of_all_the_positions_are_all_the_states_of_the_board_once_each() {
        for board in [vec![1, 3, 5, 7], vec![4, 0, 2, 4, 1], vec![2; 6]] {
            let (game, mut rng) = (Game::new(&board, Play::Normal, Rules::nim()).unwrap(), Rng::new(1));
            let (index, mut states) = (game.index().unwrap(), BTreeSet::new());
            for position in index.ids().map(|id| index.position(id)) {
                let orders = game.all_orders(&position, 1_000).unwrap();
                assert!(game.all_orders(&position, orders.len()).is_some());
                assert!(orders.contains(&game.arrange(&position)));
                assert!(orders.contains(&game.random_order(&position, &mut rng)));
                for order in orders {
                    assert!(
                        Position::new(&order) == position && order.iter().zip(&board).all(|(a, b)| a <= b)
                    );
                    assert!(states.insert(order));
                }
            }
            assert_eq!(states.len() as u64, board.iter().map(|pile| pile + 1).product::<u64>());
        }
    }
}
