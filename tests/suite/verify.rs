//! `verify`, against brute force.

use std::collections::HashMap;

use nim_arena::{
    Agent, Decision, Game, Play, Position, Result, Rng, Verdict, Verification, VerifyOptions, load_agent,
    verify,
};

use crate::support::Desk;

pub fn game(piles: &[u64], play: Play, rules: &str) -> Game {
    Game::new(piles, play, rules.parse().unwrap()).unwrap()
}

/// Picks out positions by their piles, largest first.
type Flaw = fn(&[u64]) -> bool;

/// Perfect, except that it ties all its moves where `is_flaw` holds. Elsewhere it plays its first best move.
#[derive(Clone)]
pub struct Flawed {
    optimal: Box<dyn Agent>,
    is_flaw: Flaw,
}

impl Flawed {
    pub fn new(game: &Game, is_flaw: Flaw) -> Self {
        Self { optimal: load_agent("optimal", game).unwrap(), is_flaw }
    }
}

impl Agent for Flawed {
    fn decide(&mut self, game: &Game, position: &Position, rng: &mut Rng) -> Result<Decision> {
        let perfect = self.optimal.decide(game, position, &mut Rng::new(0))?;
        let mut scores = vec![0.0; perfect.scores().len()];
        scores[perfect.tied()[0]] = if (self.is_flaw)(position.piles()) { 0.0 } else { 1.0 };
        Decision::from_scores(scores, rng)
    }

    fn is_instant(&self) -> bool {
        true
    }
}

/// Plain recursion over the game tree, which knows no theory.
pub struct BruteForce {
    game: Game,
    agent: Box<dyn Agent>,
    pub wins: HashMap<Position, bool>,
    chances: HashMap<(Position, bool), f64>,
}

impl BruteForce {
    pub fn new(game: &Game, agent: impl Agent + 'static) -> Self {
        let mut solver = Self {
            game: game.clone(),
            agent: Box::new(agent),
            wins: HashMap::new(),
            chances: HashMap::new(),
        };
        solver.solve(&game.start());
        solver
    }

    fn children(&self, at: &Position) -> Vec<Position> {
        self.game.moves(at).unwrap().into_iter().map(|action| at.after(action)).collect()
    }

    fn solve(&mut self, at: &Position) -> bool {
        if !self.wins.contains_key(at) {
            let results = Vec::from_iter(self.children(at).iter().map(|child| self.solve(child)));
            let wins = results.contains(&false) || results.is_empty() && self.game.play() == Play::Misere;
            self.wins.insert(at.clone(), wins);
        }
        self.wins[at]
    }

    fn tied(&mut self, at: &Position) -> Vec<Position> {
        let (decision, children) =
            (self.agent.decide(&self.game, at, &mut Rng::new(0)).unwrap(), self.children(at));
        decision.tied().iter().map(|&number| children[number].clone()).collect()
    }

    /// Each winning position, with the share of the agent's moves that win.
    pub fn shares(&mut self) -> Vec<(Position, f64)> {
        let won = self.wins.iter().filter(|(at, wins)| **wins && !self.game.is_over(at));
        let won = Vec::from_iter(won.map(|(at, _)| at.clone()));
        let share = |at: Position| {
            let tied = self.tied(&at);
            (at, tied.iter().filter(|child| !self.wins[*child]).count() as f64 / tied.len() as f64)
        };
        won.into_iter().map(share).collect()
    }

    fn chance(&mut self, at: &Position, agent_moves: bool) -> f64 {
        let key = (at.clone(), agent_moves);
        if !self.chances.contains_key(&key) {
            let chance = if self.game.is_over(at) {
                f64::from(self.wins[at] == agent_moves)
            } else if agent_moves {
                let tied = self.tied(at);
                tied.iter().map(|child| self.chance(child, false)).sum::<f64>() / tied.len() as f64
            } else {
                self.children(at).iter().map(|child| self.chance(child, true)).fold(1.0, f64::min)
            };
            self.chances.insert(key.clone(), chance);
        }
        self.chances[&key]
    }

    /// Holds the chance of winning, the counterexample and the exploiting game to the game tree.
    fn confirm(&mut self, found: &Verification) {
        let start = self.game.start();
        assert_eq!(found.start_is_won, self.wins[&start]);
        let chance = self.chance(&start, found.start_is_won);
        assert!((found.win_chance.unwrap() - chance).abs() < 1e-12, "{chance} {found:?}");
        assert_eq!(found.exploit.is_some(), found.verdict == Verdict::Refuted);
        let Some(exploit) = &found.exploit else { return };
        let wrong = Position::new(found.counterexample.as_ref().unwrap());
        assert!(self.wins[&wrong] && self.tied(&wrong).iter().any(|child| self.wins[child]));
        assert_eq!(exploit.piles == self.game.piles(), chance < 1.0);
        let (mut at, mut agent_moves) = (Position::new(&exploit.piles), exploit.agent_starts);
        for (number, placed) in exploit.moves.iter().enumerate() {
            let next = Position::new(&placed.result);
            assert!(if agent_moves { self.tied(&at) } else { self.children(&at) }.contains(&next));
            assert_eq!(self.wins[&at] == agent_moves, number <= exploit.blunder);
            (at, agent_moves) = (next, !agent_moves);
        }
        assert!(self.game.is_over(&at) && self.wins[&at] != agent_moves);
    }
}

fn verified(agent: &dyn Agent, game: &Game, budget: Option<u64>) -> Verification {
    let options = VerifyOptions { budget, ..VerifyOptions::default() };
    verify(agent, game, &options).unwrap()
}

#[test]
fn an_exhaustive_verification_agrees_with_brute_force() {
    let flaws: [Flaw; 4] =
        [|_| false, |_| true, |piles| piles.len() == 3 && piles[0] > 2, |piles| piles == [4, 1]];
    for (rules, piles) in [
        ("nim", &[1, 3, 5, 7][..]),
        ("nim", &[6, 2, 5]),
        ("kayles", &[5, 7]),
        ("grundy", &[13]),
        ("subtract:2,3", &[9, 8, 6]),
    ] {
        for (play, flaw) in
            [Play::Misere, Play::Normal].into_iter().flat_map(|play| flaws.map(|flaw| (play, flaw)))
        {
            let game = game(piles, play, rules);
            let agent = Flawed::new(&game, flaw);
            let (found, mut truth) = (verified(&agent, &game, None), BruteForce::new(&game, agent));
            let shares = truth.shares();
            let size = |piles: &[u64]| (piles.iter().sum::<u64>(), piles.len());
            let wrong = Vec::from_iter(
                shares.iter().filter(|(_, share)| *share < 1.0).map(|(at, _)| size(at.piles())),
            );
            assert!(found.exhaustive);
            assert_eq!((found.checked, found.wrong_positions), (shares.len() as u64, wrong.len() as u64));
            assert_eq!(found.verdict, if wrong.is_empty() { Verdict::Proved } else { Verdict::Refuted });
            assert_eq!(found.counterexample.as_deref().map(size), wrong.into_iter().min());
            truth.confirm(&found);
        }
    }
}

#[test]
fn following_every_line_proves_or_gives_the_exact_chance_on_a_board_that_is_not_checked_in_full() {
    for play in [Play::Misere, Play::Normal] {
        let game = game(&[9; 6], play, "nim");
        let perfect = Flawed::new(&game, |_| false);
        let found = verified(&perfect, &game, Some(60));
        assert_eq!((found.verdict, found.exhaustive), (Verdict::Proved, false));
        BruteForce::new(&game, perfect).confirm(&found);

        let flawed = Flawed::new(&game, |piles| piles == [7, 7, 5, 5, 3]);
        let found = verified(&flawed, &game, Some(60));
        assert_eq!((found.verdict, found.exhaustive), (Verdict::Refuted, false));
        BruteForce::new(&game, flawed).confirm(&found);
    }
}

#[test]
fn positions_of_many_moves_count_for_more_in_the_lines_too() {
    let game = game(&[63; 5], Play::Normal, "moore:2");
    let found = verified(&Flawed::new(&game, |_| false), &game, Some(200));
    assert!(found.tried.iter().all(|attempt| attempt.positions <= 200), "{:?}", found.tried);
}

#[test]
fn a_hunt_finds_flaws_that_a_sample_would_miss() {
    let game = game(&[13; 19], Play::Misere, "nim");
    let flaws: [(Flaw, &[u64]); 3] = [
        (|piles| piles == [12; 3], &[12; 3]),
        (|piles| piles == [11; 17], &[11; 17]),
        (|piles| piles == [2, 1, 1, 1, 1, 1, 1], &[1, 1, 1, 1, 1, 1, 2]),
    ];
    for (flaw, piles) in flaws {
        assert_eq!(
            verified(&Flawed::new(&game, flaw), &game, Some(600)).counterexample.as_deref(),
            Some(piles)
        );
    }
    let found = verified(&Flawed::new(&game, |_| false), &game, Some(600));
    assert_eq!((found.verdict, found.win_chance), (Verdict::Unrefuted, None));
    assert_eq!(found.checked, found.tried.iter().map(|attempt| attempt.positions).sum::<u64>());
}

#[test]
fn a_counterexample_is_shrunk_and_a_steered_game_reaches_an_error_from_the_start() {
    let game = game(&[40; 12], Play::Normal, "nim");
    let found = verified(&Flawed::new(&game, |piles| piles.len() >= 9 && piles[4] >= 16), &game, Some(4_000));
    assert_eq!(found.counterexample.unwrap(), [1, 1, 1, 1, 16, 16, 16, 16, 16]);
    assert_eq!(found.exploit.unwrap().piles, game.piles());
}

#[test]
fn a_counterexample_can_be_reached_from_the_board() {
    // Every pile stays odd, and the agent is wrong only where one is even.
    let game = game(&[41; 4], Play::Normal, "subtract:2,4");
    let agent = Flawed::new(&game, |piles| piles.iter().any(|pile| pile % 2 == 0));
    let found = verified(&agent, &game, Some(50));
    assert!(!found.exhaustive && found.checked > 200 && found.counterexample.is_none(), "{found:?}");
}

#[test]
fn an_agent_with_chance_or_a_memory_is_never_proved() {
    #[derive(Clone)]
    struct Alternating(Box<dyn Agent>, usize);
    impl Agent for Alternating {
        fn decide(&mut self, game: &Game, position: &Position, rng: &mut Rng) -> Result<Decision> {
            let perfect = self.0.decide(game, position, &mut Rng::new(0))?;
            let mut scores = vec![0.0; perfect.scores().len()];
            self.1 += 1;
            scores[perfect.tied()[self.1 % perfect.tied().len()]] = 1.0;
            Decision::from_scores(scores, rng)
        }
    }
    let game = game(&[3, 3, 3], Play::Normal, "nim");
    let found = verified(&Alternating(load_agent("optimal", &game).unwrap(), 0), &game, None);
    assert!(found.verdict == Verdict::Unrefuted && found.reason.unwrap().contains("asked twice"));

    let desk = Desk::new();
    for (agent, why) in [("mcts:simulations=2000", "randomness"), ("adaptive:old.zip", "adapts")] {
        let found = desk.json(&format!("verify {agent} --piles 1,2"));
        assert_eq!(
            (&found["verdict"], found["win_chance"].is_null()),
            (&"unrefuted".into(), true),
            "{found}"
        );
        assert!(found["reason"].as_str().unwrap().contains(why));
    }
    assert_eq!(desk.json("verify minimax:depth=20")["verdict"], "proved");
}

#[test]
fn the_command_gives_the_same_verification_on_any_thread_count() {
    let desk = Desk::new();
    for arguments in [
        "mcts:simulations=20 --piles 1,3,...,15 --budget 100",
        "random --piles 1000000000000,5,77 --budget 500",
    ] {
        let [one, three] =
            [1, 3].map(|threads| desk.json(&format!("verify {arguments} --threads {threads}")));
        assert_eq!((&one["verdict"], &one), (&"refuted".into(), &three));
    }
    assert!(desk.succeed("verify random").0.contains("throws the win away"));
    desk.refuse("verify random --budget 0", &["--budget", "1 to"]);
    desk.refuse("verify random --piles 1", &["no position with a winning move"]);
}
