//! Any other heap game for the peers: a byte a pile, and a table of each size's moves.

use nim_arena::{Game, Position};

use crate::board::{Board, below, listed};

#[derive(Clone, Copy)]
pub struct Heaps {
    /// The two parts that each move of each size leaves, the larger first.
    table: &'static [Vec<[u8; 2]>],
    /// Those that have a move.
    piles: [u8; 21],
    length: u8,
    moves: u16,
}

impl Heaps {
    pub fn new(game: &Game) -> Self {
        let of_size = |size| {
            let moves = game.moves(&Position::new(&[size])).unwrap().into_iter();
            moves
                .map(|action| action.parts().fold([0; 2], |[smaller, _], part| [part as u8, smaller]))
                .collect()
        };
        let table = Vec::from_iter((0..=game.start().piles()[0]).map(of_size)).leak();
        let mut board = Self { table, piles: [0; _], length: 0, moves: 0 };
        game.piles().iter().for_each(|&pile| board.add(pile as u8));
        board
    }

    #[inline(always)]
    fn count(&self, size: u8) -> u16 {
        self.table[usize::from(size)].len() as u16
    }

    #[inline(always)]
    fn add(&mut self, size: u8) {
        self.piles[usize::from(self.length)] = size;
        self.length += u8::from(self.count(size) > 0);
        self.moves += self.count(size);
    }
}

impl Board for Heaps {
    /// The pile, and the number of its move.
    type Move = (u8, u8);

    fn text(self) -> String {
        listed(self.piles[..self.length.into()].iter().chain(&[0]))
    }

    fn is_over(self) -> bool {
        self.moves == 0
    }

    fn most_moves(self) -> usize {
        self.moves.into()
    }

    fn push_moves(self, moves: &mut Vec<(u8, u8)>) {
        let mut seen = 0u64;
        for (pile, &size) in (0..).zip(&self.piles[..self.length.into()]) {
            if seen >> size & 1 == 0 {
                seen |= 1 << size;
                moves.extend((0..self.count(size) as u8).map(|number| (pile, number)));
            }
        }
    }

    #[inline(always)]
    fn make(&mut self, (pile, number): (u8, u8)) {
        let size = self.piles[usize::from(pile)];
        self.length -= 1;
        self.piles[usize::from(pile)] = self.piles[usize::from(self.length)];
        self.moves -= self.count(size);
        self.table[usize::from(size)][usize::from(number)].into_iter().for_each(|part| self.add(part));
    }

    #[inline(always)]
    fn make_random_move(&mut self, bits: u32) {
        let (mut number, mut pile) = (below(bits, self.moves.into()) as u16, 0);
        while number >= self.count(self.piles[pile]) {
            (number, pile) = (number - self.count(self.piles[pile]), pile + 1);
        }
        self.make((pile as u8, number as u8));
    }
}
