//! Misère Notakto, by its quotient of 18 elements (Plambeck and Whitehead, "The secrets of Notakto", 2013).
//!
//! Each board is a product of the generators a, b, c and d, where a² = 1, b³ = b, b²c = c, c³ = ac², b²d = d, cd = ad and
//! d² = c². A position is the product of its boards, and is lost if that is a, b², bc or c².

use crate::method::Method;
use games::{Game, Position};

/// The exponents of the generators, and the boards that have them. Any other board is 1.
const ELEMENTS: [([u64; 4], &[u64]); 7] = [
    ([1, 0, 0, 0], &[79, 84, 87, 94, 99, 113, 114, 123, 124, 175, 186, 189, 231, 254, 341, 351, 381]),
    ([0, 1, 0, 0], &[85, 86, 95, 103, 107, 115, 121, 122, 173, 191, 229, 239, 247, 343, 367]),
    ([1, 1, 0, 0], &[111, 117, 118, 187, 335]),
    ([0, 0, 1, 0], &[511]),
    ([0, 0, 2, 0], &[495]),
    ([0, 0, 0, 1], &[119, 125, 126]),
    ([1, 0, 0, 1], &[127]),
];
const LOST: [[u64; 4]; 4] = [[1, 0, 0, 0], [0, 2, 0, 0], [0, 1, 1, 0], [0, 0, 2, 0]];

fn reduced([a, b, c, d]: [u64; 4]) -> [u64; 4] {
    match (b, c, d) {
        (_, _, 2..) => reduced([a, b, c + 2, d - 2]),
        (_, 1.., 1) | (_, 3.., _) => reduced([a + 1, b, c - 1, d]),
        (3.., ..) | (2, 1.., _) | (2, _, 1) => reduced([a, b - 2, c, d]),
        _ => [a % 2, b, c, d],
    }
}

pub(super) struct Product;

impl Method for Product {
    fn mover_wins(&self, _: &Game, position: &Position) -> bool {
        let element = |board| ELEMENTS.iter().find(|(_, boards)| boards.contains(board));
        let times = |product: [u64; 4], (element, _): &([u64; 4], _)| {
            reduced([0, 1, 2, 3].map(|at| product[at] + element[at]))
        };
        !LOST.contains(&position.piles().iter().filter_map(element).fold([0; 4], times))
    }

    fn explain(&self, _: &Game, _: bool) -> String {
        "Each board is one of 18 elements of Notakto's misère quotient, and their product says who wins."
            .to_owned()
    }
}
