//! A population that trains, plays a round robin, and is selected and mutated. Each generation's results are stored
//! like a study's run. Brains are not stored, since each can be trained again from its config.

use std::collections::HashMap;
use std::fs::File;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::selection::{Member, next_generation};
use super::spec::{EvolutionSpec, FORMAT_VERSION};
use crate::folders::EVOLUTION_FOLDER;
use crate::jobs::store::{Jobs, Store};
use arena::brain::Brain;
use arena::duel;
use arena::score::Score;
use arena::training::launch;
use arena::training::sources::run_identity;
use arena::training::warnings::shared_warnings;
use games::clock::Stopwatch;
use games::error::{Result, require};
use games::parallel::Stop;
use games::problem::Fix;
use games::rng::{Purpose, derive_seed};
use games::{files, text};

#[derive(Serialize, Deserialize)]
pub struct Generation {
    format_version: u64,
    id: String,
    /// The most wins first, and the older first among equals.
    pub standings: Vec<MemberStanding>,
    /// The CPU time of the generation's training, measuring and games.
    pub cpu_seconds: f64,
}

/// The accuracies are only reported. Selection never uses them.
#[derive(Serialize, Deserialize)]
pub struct MemberStanding {
    #[serde(flatten)]
    pub member: Member,
    pub wins: u64,
    #[serde(flatten)]
    pub accuracies: Accuracies,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Accuracies {
    learned_accuracy: f64,
    acting_accuracy: f64,
    learned_sample: Option<u64>,
    acting_sample: Option<u64>,
}

impl Accuracies {
    pub fn learned(self) -> Score {
        Score { share: self.learned_accuracy, sample: self.learned_sample }
    }

    pub fn acting(self) -> Score {
        Score { share: self.acting_accuracy, sample: self.acting_sample }
    }
}

impl Jobs for EvolutionSpec {
    /// The generation's number, from 1.
    type Job = usize;
    type Record = Generation;

    fn id(&self, number: usize) -> String {
        format!("generation-{number}-{}", identity(self))
    }

    fn is_whole(&self, number: usize, record: &Generation) -> bool {
        record.format_version == FORMAT_VERSION
            && record.id == self.id(number)
            && record.standings.len() == self.population
            && record.standings.iter().all(|standing| standing.member.places.len() == self.ranges.len())
    }
}

pub struct Evolution<'a> {
    spec: &'a EvolutionSpec,
    store: &'a Store,
    /// Those of the current members that have been trained, by number.
    brains: HashMap<usize, Brain>,
    pub generations: Vec<Generation>,
    _lock: File,
}

impl<'a> Evolution<'a> {
    /// Checks the settings and claims the folder. A stored evolution that differs only in its number of generations
    /// is continued.
    pub fn open(spec: &'a EvolutionSpec, store: &'a Store, replace: bool) -> Result<Self> {
        spec.check_ranges()?;
        for place in [0.0, 1.0] {
            let config = spec.config(&vec![place; spec.ranges.len()], 0)?;
            launch::check(&config)?;
            let needed = config.learner_bytes()? * spec.population as f64;
            require!(
                needed <= config.memory_limit(),
                "the population needs {}; use fewer members or a smaller board, or raise training.memory_limit_mib",
                text::bytes(needed)
            );
        }
        let (path, plan) = (store.plan_path(), format!("{}{}", EVOLUTION_FOLDER.header, spec.to_toml()));
        let check_folder = || {
            let is_same = match EvolutionSpec::from_file(&path) {
                Ok(stored) => identity(&stored) == identity(spec),
                // If there is no plan to read, the stored generations show which evolution the folder belongs to.
                Err(_) => !path.exists() || store.load(spec, 1).is_some(),
            };
            require!(
                replace || is_same,
                fixes: [Fix::Replace, Fix::AnotherOutput],
            "{} holds an evolution with other settings",
                store.folder.display()
            );
            store.check_adoptable(&plan)
        };
        check_folder()?;
        let _lock = files::prepare_folder(&store.folder).and_then(|()| files::lock_folder(&store.folder))?;
        // Another process may have taken the folder before the lock was ours.
        check_folder()?;
        store.adopt(&plan, std::slice::from_ref(&spec.base.game))?;
        Ok(Self { spec, store, brains: HashMap::new(), generations: Vec::new(), _lock })
    }

    /// Warnings about the base config, and about each range that has no effect whatever values the others take.
    pub fn warnings(&self) -> Result<Vec<String>> {
        let members = [0.0, 0.5, 1.0]
            .into_iter()
            .map(|place| self.spec.config(&vec![place; self.spec.ranges.len()], 0));
        let members = members.collect::<Result<Vec<_>>>()?;
        Ok(shared_warnings(&members, self.spec.ranges.iter().map(|range| range.key.clone())))
    }

    /// Adds the next generation, from the folder if it is there.
    pub fn step(&mut self, stop: &Stop) -> Result<()> {
        let number = self.generations.len() + 1;
        let id = self.spec.id(number);
        let generation = match self.store.load(self.spec, number) {
            Some(stored) => stored,
            None => {
                let played = Ok(self.play(id.clone(), stop)?);
                self.store.save(&id, &played).and(played)?
            }
        };
        self.generations.push(generation);
        Ok(())
    }

    fn play(&mut self, id: String, stop: &Stop) -> Result<Generation> {
        let (spec, clock) = (self.spec, Stopwatch::of_process());
        let last = self.generations.last().into_iter().flat_map(|generation| &generation.standings);
        let members = next_generation(spec, last.map(|standing| standing.member.clone()).collect());
        self.brains.retain(|&number, _| members.iter().any(|member| member.number == number));
        let brains = members.par_iter().map(|member| self.brain(member, stop)).collect::<Result<Vec<_>>>()?;
        let agents = Vec::from_iter(brains.iter().map(Brain::agent));
        let pairs =
            Vec::from_iter((0..members.len()).flat_map(|a| (a + 1..members.len()).map(move |b| [a, b])));
        // All of a generation's pairings use the same openings, which reduces the effect of lucky ones.
        let seed = derive_seed(spec.seed, Purpose::Opening, self.generations.len() as u64);
        let winners = pairs.par_iter().map(|pair| {
            let games =
                duel::play(pair.map(|place| &*agents[place]), spec.base.game(), spec.games, seed, stop);
            games.map(|game| Ok(u64::from(game?.winner == 0))).sum::<Result<u64>>()
        });
        let mut wins = vec![0; members.len()];
        for ([first, second], won) in pairs.iter().zip(winners.collect::<Result<Vec<_>>>()?) {
            wins[*first] += won;
            wins[*second] += spec.games - won;
        }
        let mut standings = Vec::new();
        for ((member, brain), wins) in members.into_iter().zip(brains).zip(wins) {
            let last = brain.history().last().expect("a trained brain has been measured");
            let accuracies = Accuracies {
                learned_accuracy: last.learned_accuracy,
                acting_accuracy: last.acting_accuracy,
                learned_sample: last.learned().sample,
                acting_sample: last.acting().sample,
            };
            self.brains.insert(member.number, brain);
            standings.push(MemberStanding { member, wins, accuracies });
        }
        standings.sort_by_key(|standing| (std::cmp::Reverse(standing.wins), standing.member.number));
        Ok(Generation {
            format_version: FORMAT_VERSION,
            id,
            standings,
            cpu_seconds: clock.elapsed().as_secs_f64(),
        })
    }

    fn brain(&self, member: &Member, stop: &Stop) -> Result<Brain> {
        if let Some(brain) = self.brains.get(&member.number) {
            return Ok(brain.clone());
        }
        let mut trainer = launch::start(&self.spec.config(&member.places, member.seed)?)?;
        trainer.finish(stop)?;
        Ok(trainer.brain)
    }

    /// The winner of the last generation. There must be one.
    pub fn champion(&self, stop: &Stop) -> Result<(&MemberStanding, Brain)> {
        let standing = &self.generations.last().expect("a generation has been played").standings[0];
        Ok((standing, self.brain(&standing.member, stop)?))
    }
}

/// A hash of every setting that determines the generations, except their number.
fn identity(spec: &EvolutionSpec) -> String {
    let ranges = EvolutionSpec { generations: 0, base: Default::default(), ..spec.clone() }.to_toml();
    let own = ranges.split("\n[base").next().unwrap_or("");
    files::checksum(&format!("{own}{}", run_identity(&spec.base)))
}
