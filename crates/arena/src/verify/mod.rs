//! Answers whether an agent can be beaten from a won position: by a proof, a counterexample, or a failed hunt.

mod exhaustive;
mod exploit;
mod findings;
mod hunt;
mod interrogation;
mod lines;
pub mod report;
mod steering;
mod verifier;

use self::findings::Findings;
use self::interrogation::Interrogation;
use self::report::{Verdict, Verification};
use self::verifier::Verifier;
use crate::score::scorer::require_winning_positions;
use crate::trials::Trials;
use agents::outside::pool_for;
use games::Game;
use games::agent::Agent;
use games::error::{Result, require};
use games::parallel::Stop;
use games::text;

const BUDGET_FOR_SEARCHES: u64 = 2_000;
const BUDGET_FOR_INSTANT_AGENTS: u64 = 100_000;
pub const MAX_BUDGET: u64 = 10_000_000;
/// A proof is worth more than a hunt, so it may take this many times the budget.
const BUDGETS_PER_PROOF: u64 = 75;

/// The options of [`verify`].
#[derive(Debug, Clone)]
pub struct VerifyOptions {
    /// Seeds the hunt and the agent's own randomness.
    pub seed: u64,
    /// How many positions each strategy of a hunt may try. A board of up to 75 times as many is checked in full.
    /// The default is 100,000, or 2,000 for an agent that searches.
    pub budget: Option<u64>,
}

impl Default for VerifyOptions {
    fn default() -> Self {
        Self { seed: 1, budget: None }
    }
}

impl VerifyOptions {
    #[doc(hidden)]
    pub fn check(&self) -> Result<()> {
        require!(
            self.budget.is_none_or(|budget| (1..=MAX_BUDGET).contains(&budget)),
            "the budget must be 1 to {} positions",
            text::count(MAX_BUDGET)
        );
        Ok(())
    }
}

/// Looks for a won position of `game` in which `agent` may play a losing move, on the current rayon pool.
pub fn verify(agent: &dyn Agent, game: &Game, options: &VerifyOptions) -> Result<Verification> {
    verify_until(agent, game, options, &Stop::default(), &|_| ())
}

/// As [`verify`], but calls `progress` now and then with the number of positions checked.
pub fn verify_until(
    agent: &dyn Agent,
    game: &Game,
    options: &VerifyOptions,
    stop: &Stop,
    progress: &(dyn Fn(u64) + Sync),
) -> Result<Verification> {
    if let Some(pool) = pool_for(&[agent])? {
        return pool.install(|| verify_until(agent, game, options, stop, progress));
    }
    options.check()?;
    game.check_parts()?;
    let default = if agent.is_instant_on(game) { BUDGET_FOR_INSTANT_AGENTS } else { BUDGET_FOR_SEARCHES };
    let budget = options.budget.unwrap_or(default);
    let interrogation = Interrogation::new(game, budget, budget * BUDGETS_PER_PROOF);
    let verifier = Verifier::new(agent, game, options.seed, interrogation, stop)?;
    let mut findings = Findings::new(agent, game.rules(), progress);
    let exhaustive = game.size().is_within((budget * BUDGETS_PER_PROOF) as f64) && game.index().is_ok();
    let is_covered = if exhaustive {
        exhaustive::check(&verifier, &mut findings)?;
        require_winning_positions(game, findings.checked())?;
        true
    } else {
        let mut hunt = hunt::Hunt::new(&verifier, budget)?;
        hunt.try_strategies(&mut findings)?;
        let is_covered = lines::check(&verifier, budget * BUDGETS_PER_PROOF, &mut hunt.seen, &mut findings)?;
        hunt.shrink(&mut findings)?;
        is_covered
    };
    let too_large = "the board has too many positions and lines of play to check them all";
    let doubt = findings.doubt.or((!is_covered).then_some(too_large));
    let verdict = match (&findings.smallest, doubt) {
        (Some(_), _) => Verdict::Refuted,
        (None, Some(_)) => Verdict::Unrefuted,
        (None, None) => Verdict::Proved,
    };
    let mistake = findings.counterexample().map(|(piles, error)| error.mistake_in(&verifier.oracle, piles));
    let trials =
        findings.smallest.as_ref().map(|(position, _)| Trials::of(agent, game, &verifier.oracle, position));
    Ok(Verification {
        trials: trials.transpose()?.flatten(),
        verdict,
        counterexample: mistake
            .as_ref()
            .map(|mistake| mistake.piles.clone())
            .filter(|piles| !piles.is_empty()),
        mistake,
        checked: findings.checked(),
        wrong_positions: findings.tried.iter().map(|attempt| attempt.wrong_positions).sum(),
        exhaustive,
        reason: doubt.filter(|_| verdict == Verdict::Unrefuted).map(str::to_owned),
        start_is_won: verifier.start_is_won(),
        assumes: (verdict == Verdict::Proved && agent.respondent().is_some())
            .then(|| verifier.interrogation.assumption()),
        win_chance: findings
            .loss_chance
            .filter(|&loss| findings.doubt.is_none() && (loss == 0.0 || !findings.varies))
            .map(|loss| 1.0 - loss),
        exploit: exploit::game(&verifier, &findings)?,
        budget,
        tried: findings.tried,
    })
}
