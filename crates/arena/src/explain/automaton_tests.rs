use agents::laws::automaton::merging::{self, Example};
use games::automaton::Automaton;
use games::rng::Rng;
use games::{Game, Play, Position};
use solver::Oracle;
use solver::automaton_proof::{BUDGET, Proof, prove};

fn game(rules: &str, play: Play, piles: &[u64]) -> Game {
    Game::new(piles, play, rules.parse().unwrap()).unwrap()
}

/// Every order of every position of a board of equal piles, with the truth.
fn solved(game: &Game) -> Vec<Example> {
    let (oracle, sizes, piles) = (Oracle::new(game).unwrap(), game.piles()[0] + 1, game.piles().len() as u32);
    let all = (0..sizes.pow(piles))
        .map(|number| Vec::from_iter((0..piles).map(|pile| number / sizes.pow(pile) % sizes)));
    let covered = all.filter(|piles| oracle.covers(&Position::new(piles)));
    covered.map(|piles| (piles.clone(), !oracle.mover_wins(&Position::new(&piles)))).collect()
}

/// The least position on which two automata differ, by a search of their product.
fn first_difference(one: &Automaton, other: &Automaton) -> Option<Vec<u64>> {
    let (columns, mut queue) = (one.columns, vec![((0, 0, 0), Vec::new())]);
    for place in 0.. {
        let ((own, theirs, full), path) = queue.get(place)?.clone();
        if columns.may_end(full) && one.lost[own] != other.lost[theirs] {
            return columns.read(&path);
        }
        for (column, full) in
            (0..columns.count()).filter_map(|column| Some((column, columns.full_digits(full, column)?)))
        {
            let next = (one.next[own][column], other.next[theirs][column], full);
            if queue.iter().all(|(known, _)| *known != next) {
                queue.push((next, [&path[..], &[column]].concat()));
            }
        }
    }
    None
}

const LAWS: [(&str, Play, &[u64]); 7] = [
    ("wythoff", Play::Normal, &[60, 60]),
    ("wythoff", Play::Misere, &[100, 100]),
    ("wythoff:2", Play::Normal, &[140, 140]),
    ("nim", Play::Misere, &[15, 15, 15]),
    ("moore:2", Play::Normal, &[7, 7, 7, 7]),
    ("subtract:1,3,4", Play::Misere, &[300]),
    ("subtract:2,5", Play::Normal, &[300]),
];

#[test]
fn a_mutation_of_a_right_automaton_is_refuted_by_the_least_position_that_it_changes_or_else_proved() {
    let mut rng = Rng::new(1);
    for (rules, play, board) in LAWS {
        let game = game(rules, play, board);
        let law = merging::smallest(&solved(&game)).unwrap().canonical();
        assert_eq!(prove(&law, game.rules(), play, BUDGET), Proof::Proved, "{game}");
        assert_eq!(prove(&law, game.rules(), play, 10), Proof::PastBudget);
        for _ in 0..60 {
            let (mut mutant, states) = (law.clone(), law.lost.len());
            match (rng.below(states), rng.below(law.columns.count())) {
                (state, _) if rng.below(5) == 0 => mutant.lost[state] ^= true,
                (0, 0) => continue,
                (state, column) => mutant.next[state][column] = rng.below(states),
            }
            let difference = first_difference(&law, &mutant);
            assert_eq!(
                prove(&mutant, game.rules(), play, BUDGET),
                difference.clone().map_or(Proof::Proved, Proof::Refuted)
            );
            if let Some(piles) = difference {
                let position = self::game(rules, play, &piles);
                assert_eq!(
                    mutant.is_lost(&piles),
                    Oracle::new(&position).unwrap().mover_wins(&position.start())
                );
            }
        }
    }
}

#[test]
fn a_shuffled_table_is_never_proved() {
    let mut rng = Rng::new(2);
    for (rules, board) in [("wythoff", &[8, 8][..]), ("nim", &[3, 3, 3]), ("subtract:1,3,4", &[30])] {
        let (game, mut refuted) = (game(rules, Play::Normal, board), 0);
        let mut examples = solved(&game);
        for _ in 0..20 {
            for place in 1..examples.len() {
                let other = rng.below(place + 1);
                (examples[place].1, examples[other].1) = (examples[other].1, examples[place].1);
            }
            if let Some(law) = merging::smallest(&examples) {
                assert!(matches!(prove(&law, game.rules(), Play::Normal, BUDGET), Proof::Refuted(_)));
                refuted += 1;
            }
        }
        assert!(refuted > 10, "{game}");
    }
}

#[test]
fn the_linear_moves_of_each_game_are_its_moves() {
    for (rules, board) in [
        ("nim", &[4, 4, 4][..]),
        ("wythoff", &[12, 12]),
        ("wythoff:3", &[12, 12]),
        ("moore:2", &[3, 3, 3]),
        ("chomp", &[5, 5, 5]),
        ("octal:0.3013", &[9, 9]),
    ] {
        let game = game(rules, Play::Normal, board);
        let (index, moves) =
            (game.index().unwrap(), game.rules().ruleset().linear_moves(board.len()).unwrap());
        for numeration in games::automaton::Numeration::ALL {
            let columns = games::automaton::Columns { numeration, piles: board.len() };
            // This law calls every position lost, so each option has a verdict.
            let law = Automaton { columns, next: vec![vec![0; columns.count()]], lost: vec![true] };
            let mut options = games::automaton::moves::Options::new(&law, &moves, true);
            for position in index.ids().map(|id| index.position(id)) {
                let mut guesses =
                    Vec::from_iter(options.starts().into_iter().map(|guess| (guess, Vec::new())));
                for column in columns.of(position.piles()) {
                    let extended = |(guess, path): (u32, Vec<usize>)| {
                        Vec::from_iter(
                            options
                                .step(guess, column)
                                .iter()
                                .map(|&(next, own)| (next, [&path[..], &[own]].concat())),
                        )
                    };
                    guesses = guesses.into_iter().flat_map(extended).collect();
                }
                let ended = guesses.iter().filter(|(guess, _)| options.verdict(*guess).is_some());
                let stated = std::collections::BTreeSet::from_iter(
                    ended.map(|(_, path)| Position::new(&columns.read(path).unwrap())),
                );
                let listed = game.rules().moves(&position).map(|action| position.after(action)).collect();
                assert_eq!(stated, listed, "{game} at {position} in {}", numeration.name());
            }
        }
    }
}
