//! The network against plain arithmetic and finite differences, and faults that other implementations have had.

use super::gradient::{Example, Gradient, POLICY_WEIGHT};
use super::network::{Network, Pass};
use super::puct::Puct;
use super::settings::{Architecture, Head, Input, NetSettings};
use super::shape::{Shape, Tensor};
use super::vector::softmax;
use games::agent::decision::maximum;
use games::rng::Rng;
use games::testing::{children, mover_wins, nim, reachable};
use games::{Game, Play, Position};

/// With the depth.
type Design = (Architecture, Input, u64);

const DESIGNS: [Design; 9] = [
    (Architecture::Product, Input::Sizes, 2),
    (Architecture::Product, Input::BinaryHint, 2),
    (Architecture::Mlp, Input::Sizes, 2),
    (Architecture::Mlp, Input::BinaryHint, 2),
    (Architecture::Mlp, Input::Sizes, 4),
    (Architecture::Complex, Input::Sizes, 2),
    (Architecture::Complex, Input::BinaryHint, 2),
    (Architecture::Digits, Input::Sizes, 3),
    (Architecture::Mlp, Input::Ranks, 2),
];

/// Every weight is random. The width is no multiple of the vector length, so that both parts of a sum run.
fn scrambled(game: &Game, design: Design, rng: &mut Rng) -> Network {
    with_head(game, design, Head::Policy, rng)
}

fn with_head(game: &Game, (architecture, input, depth): Design, head: Head, rng: &mut Rng) -> Network {
    let mut network = Network::untrained(
        game,
        &NetSettings { architecture, input, depth, head, width: 38, ..NetSettings::default() },
        rng,
    );
    network.edit(|_, weights| weights.fill_with(|| 0.4 * rng.signed_unit()));
    network
}

fn kayles(piles: &[u64]) -> Game {
    Game::new(piles, Play::Normal, "kayles".parse().unwrap()).unwrap()
}

/// The value and the logits in double precision, as `docs/network.md` gives them.
fn plain_pass(game: &Game, shape: &Shape, weights: &[f64], position: &Position) -> (f64, Vec<f64>) {
    let at = |tensor, row: usize, column: usize| {
        weights[shape.range(tensor).start + row * shape.dimensions(tensor)[1] + column]
    };
    let (sizes, largest, half) = (position.piles(), shape.largest_pile, shape.width / 2);
    // The rows that make each vector.
    let vectors: Vec<Vec<usize>> = match shape.input {
        Input::Sizes => sizes.iter().map(|&size| vec![size as usize - 1]).collect(),
        Input::BinaryHint => {
            sizes.iter().map(|size| (0..8).filter(|bit| size >> bit & 1 == 1).collect()).collect()
        }
        Input::Ranks => {
            let (ranks, sizes) = (game.piles().len(), &sizes[..sizes.len().min(game.piles().len())]);
            let height = |column: usize| sizes.iter().filter(|&&size| size as usize > column).count();
            let columns = (0..largest).filter(|&column| height(column) > 0);
            let rows = sizes.iter().enumerate().map(|(rank, &size)| rank * largest + size as usize - 1);
            rows.chain(columns.map(|column| (ranks + height(column) - 1) * largest + column))
                .map(|row| vec![row])
                .collect()
        }
    };
    let piles = |unit| {
        vectors.iter().map(move |rows| rows.iter().map(|&row| at(Tensor::Piles, row, unit)).sum::<f64>())
    };
    let digit = |place: u32, unit| {
        let count = sizes.iter().filter(|&size| size >> place & 1 == 1).count() as f64;
        1.0 - at(Tensor::Piles, 0, unit).cos().powf(count) * (count * at(Tensor::Piles, 0, half + unit)).cos()
    };
    let digits = |unit: usize| {
        let pooled = if unit < half {
            (1..64).map(|place| digit(place, unit)).fold(0.0, f64::max)
        } else {
            digit(0, unit - half)
        };
        (at(Tensor::PooledBias, 0, unit) + pooled).max(0.0)
    };
    let pooled = |unit| (at(Tensor::PooledBias, 0, unit) + piles(unit).sum::<f64>()).max(0.0);
    let hidden = |below: Vec<f64>, layer: usize| {
        let weight = |from, unit| at(Tensor::Hidden, layer * shape.width + from, unit);
        let sum = |unit| below.iter().enumerate().map(|(from, x)| x * weight(from, unit)).sum::<f64>();
        (0..shape.width).map(|unit| (at(Tensor::HiddenBias, layer, unit) + sum(unit)).max(0.0)).collect()
    };
    let features: Vec<f64> = match shape.architecture {
        Architecture::Product => (0..shape.width).map(|unit| piles(unit).map(f64::cos).product()).collect(),
        Architecture::Mlp => (0..shape.hidden_layers).fold((0..shape.width).map(pooled).collect(), hidden),
        Architecture::Digits => (0..shape.hidden_layers).fold((0..shape.width).map(digits).collect(), hidden),
        Architecture::Complex => (0..half)
            .map(|unit| piles(unit).map(f64::cos).product::<f64>() * piles(half + unit).sum::<f64>().cos())
            .collect(),
    };
    let head = |tensor, bias, row| {
        at(bias, row, 0) + features.iter().enumerate().map(|(unit, x)| x * at(tensor, row, unit)).sum::<f64>()
    };
    let all: Vec<_> = (1..=shape.largest_pile as u64)
        .flat_map(|size| game.moves(&Position::new(&[size])).unwrap())
        .collect();
    let logit =
        |step| head(Tensor::Policy, Tensor::PolicyBias, all.iter().position(|&own| own == step).unwrap());
    (
        head(Tensor::Value, Tensor::ValueBias, 0),
        game.moves(position).unwrap().into_iter().map(logit).collect(),
    )
}

fn log_policy(logits: &[f64]) -> impl Iterator<Item = f64> {
    let total = logits.iter().map(|logit| logit.exp()).sum::<f64>().ln();
    logits.iter().map(move |logit| logit - total)
}

fn doubles(network: &Network) -> Vec<f64> {
    network.weights().iter().map(|&weight| weight.into()).collect()
}

#[test]
fn a_pass_matches_plain_arithmetic() {
    let mut rng = Rng::new(1);
    for (game, design) in [nim(&[2, 5, 6], Play::Normal), kayles(&[3, 6])]
        .iter()
        .flat_map(|game| DESIGNS.map(|design| (game, design)))
    {
        let (network, mut prior) = (scrambled(game, design, &mut rng), Vec::new());
        for position in reachable(game).iter().filter(|position| !game.is_over(position)) {
            let value = network.evaluate(game.rules(), position, &mut Pass::default(), &mut prior);
            let (expected, logits) = plain_pass(game, network.shape(), &doubles(&network), position);
            assert!((f64::from(value) - expected.clamp(-1.0, 1.0)).abs() < 1e-5, "{design:?} at {position}");
            assert_eq!(prior.len(), logits.len());
            assert!(
                prior.iter().zip(log_policy(&logits)).all(|(&a, b)| (f64::from(a) - b.exp()).abs() < 1e-5)
            );
        }
    }
}

#[test]
fn every_gradient_matches_finite_differences() {
    let mut rng = Rng::new(2);
    for (game, design) in [nim(&[3, 3, 5, 6], Play::Normal), kayles(&[3, 3, 5, 6])]
        .iter()
        .flat_map(|game| DESIGNS.map(|design| (game, design)))
    {
        let network = scrambled(game, design, &mut rng);
        let positions = [&[3, 3, 5, 6][..], &[1, 2, 4], &[5]].map(Position::new);
        let targets = positions.each_ref().map(|position| {
            let mut policy = Vec::from_iter(game.moves(position).unwrap().iter().map(|_| rng.signed_unit()));
            softmax(&mut policy);
            (rng.signed_unit(), policy)
        });
        // In two parts, as training sums them.
        let mut parts = [Gradient::default(), Gradient::default()];
        parts.iter_mut().for_each(|part| part.clear(&network));
        for (number, (position, (value, policy))) in positions.iter().zip(&targets).enumerate() {
            parts[number % 2].add_example(&network, &Example { position, value: *value, policy });
        }
        let [mut gradient, rest] = parts;
        gradient.add(&rest);
        gradient.finish(&network);
        let loss = |place: usize, nudge: f64| -> f64 {
            let mut weights = doubles(&network);
            weights[place] += nudge;
            let of_example = |(position, (target, policy)): (&Position, &(f32, Vec<f32>))| {
                let (value, logits) = plain_pass(game, network.shape(), &weights, position);
                let entropy: f64 =
                    policy.iter().zip(log_policy(&logits)).map(|(&p, log)| -f64::from(p) * log).sum();
                (value - f64::from(*target)).powi(2) / 2.0 + f64::from(POLICY_WEIGHT) * entropy
            };
            positions.iter().zip(&targets).map(of_example).sum()
        };
        for (place, &slope) in gradient.weights.iter().enumerate() {
            let expected = (loss(place, 1e-6) - loss(place, -1e-6)) / 2e-6;
            assert!(
                (f64::from(slope) - expected).abs() < 1e-5 + 1e-4 * expected.abs(),
                "{design:?}, weight {place}"
            );
        }
        let moved =
            |tensor| gradient.weights[network.shape().range(tensor)].iter().any(|slope| slope.abs() > 1e-3);
        assert!(
            Tensor::ALL.into_iter().all(|tensor| moved(tensor) || network.shape().range(tensor).is_empty())
        );
    }
}

fn searched(network: &Network, game: &Game, position: &Position, simulations: u64, seed: u64) -> Puct {
    let mut puct = Puct::new(&NetSettings { simulations, ..NetSettings::default() });
    puct.search(network, game, position, 0.0, &mut Rng::new(seed));
    puct
}

#[test]
fn a_look_ahead_scores_each_move_by_its_reward_or_the_value_of_what_it_leaves() {
    let mut rng = Rng::new(4);
    let boards = [
        ("nim", &[2, 5, 5, 9][..]),
        ("subtract:2,3", &[1, 4, 7]),
        ("kayles", &[3, 6]),
        ("moore:2", &[2, 3, 4]),
    ];
    for ((rules, piles), design) in boards.into_iter().flat_map(|board| DESIGNS.map(|design| (board, design)))
    {
        let game = Game::new(piles, rng.pick(&[Play::Normal, Play::Misere]), rules.parse().unwrap()).unwrap();
        let (network, mut pass, mut scores) =
            (with_head(&game, design, Head::Value, &mut rng), Pass::default(), Vec::new());
        // Once the board has an index, the values are kept by id.
        for _ in 0..2 {
            for position in reachable(&game).iter().filter(|position| !game.is_over(position)) {
                network.look_ahead(&game, position, &mut pass, &mut scores);
                let lefts = children(&game, position);
                assert_eq!(scores.len(), lefts.len());
                for (score, left) in scores.iter().zip(lefts) {
                    let value = if game.is_over(&left) {
                        game.play().end_value() as f32
                    } else {
                        network.value(&left, &mut pass)
                    };
                    assert!((score + value).abs() < 1e-4, "{design:?} in {game}, from {position} to {left}");
                }
            }
            game.index().unwrap();
        }
    }
}

#[test]
fn with_no_policy_a_value_past_its_target_has_no_gradient() {
    let game = nim(&[3, 4], Play::Normal);
    let mut network = with_head(&game, DESIGNS[0], Head::Value, &mut Rng::new(5));
    network.edit(|shape, weights| weights[shape.range(Tensor::ValueBias)].fill(20.0));
    let raw = network.raw_value(&game.start(), &mut Pass::default());
    let slopes = [1.0, -1.0].map(|value| {
        let mut gradient = Gradient::default();
        gradient.clear(&network);
        gradient.add_example(&network, &Example { position: &game.start(), value, policy: &[] });
        gradient.weights[network.shape().range(Tensor::ValueBias).start]
    });
    assert_eq!(slopes, [0.0, raw + 1.0]);
}

#[test]
fn the_first_visit_follows_the_prior() {
    let game = nim(&[3, 4, 5], Play::Normal);
    for seed in 0..30 {
        let (network, mut prior) = (scrambled(&game, DESIGNS[0], &mut Rng::new(seed)), Vec::new());
        network.evaluate(game.rules(), &game.start(), &mut Pass::default(), &mut prior);
        let likeliest = Vec::from_iter(prior.iter().map(|&share| f32::from(share == maximum(&prior))));
        assert_eq!(searched(&network, &game, &game.start(), 1, seed).visits(), likeliest);
    }
}

#[test]
fn with_enough_simulations_the_search_overrules_a_network_that_knows_nothing() {
    for game in [nim(&[1, 2, 3], Play::Normal), nim(&[1, 2, 3], Play::Misere), kayles(&[5])] {
        let network = Network::untrained(&game, &NetSettings::default(), &mut Rng::new(1));
        for position in reachable(&game).iter().filter(|at| !game.is_over(at) && mover_wins(&game, at)) {
            let puct = searched(&network, &game, position, 2_000, 1);
            let favourite =
                puct.visits().iter().position(|&visits| visits == maximum(puct.visits())).unwrap();
            assert!(!mover_wins(&game, &children(&game, position)[favourite]), "{game} at {position}");
            assert!(puct.values()[favourite] > 0.8 && puct.visits().iter().sum::<f32>() == 2_000.0);
        }
    }
}

#[test]
fn a_prior_wholly_on_illegal_moves_becomes_uniform_over_the_legal_ones() {
    let (game, position) = (nim(&[2, 3, 9], Play::Normal), Position::new(&[2, 3]));
    for legal in [0.0, -1e30, f32::NEG_INFINITY, f32::NAN] {
        let (mut network, mut prior) =
            (Network::untrained(&game, &NetSettings::default(), &mut Rng::new(1)), Vec::new());
        network.edit(|shape, weights| {
            for (bias, step) in weights[shape.range(Tensor::PolicyBias)].iter_mut().zip(shape.moves()) {
                *bias = if position.piles().contains(&step.size()) { legal } else { 1e30 };
            }
        });
        network.evaluate(game.rules(), &position, &mut Pass::default(), &mut prior);
        assert_eq!(prior, [0.2; 5], "{legal}");
        assert!(searched(&network, &game, &position, 50, 1).values().iter().all(|value| value.abs() <= 1.0));
    }
}

#[test]
fn an_heir_on_a_larger_board_first_says_what_its_source_did() {
    let (small, large) = (kayles(&[3, 5]), kayles(&[4, 9, 9]));
    for design in DESIGNS.into_iter().filter(|design| design.1 != Input::Ranks) {
        let [source, mut heir] =
            [(&small, 1), (&large, 2)].map(|(game, seed)| scrambled(game, design, &mut Rng::new(seed)));
        heir.inherit(&source);
        for position in reachable(&small).iter().filter(|position| !small.is_over(position)) {
            let [before, after] = [&source, &heir].map(|network| {
                let mut prior = Vec::new();
                (network.evaluate(small.rules(), position, &mut Pass::default(), &mut prior), prior)
            });
            assert_eq!(before, after);
        }
    }
}
