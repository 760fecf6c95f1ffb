//! `nim-arena quotient`.

use clap::Args;
use serde::Serialize;

use super::output::Output;
use games::error::Result;
use games::monoid::presentation::Presentation;
use games::text;
use games::{Play, Rules};
use solver::{MAX_ORDER, Quotient, misere_quotient};

const LINE_WIDTH: usize = 100;
/// Of each list, in the terminal.
const MAX_SHOWN: usize = 200;

#[derive(Args)]
pub(super) struct QuotientCommand {
    #[arg(long, help = "nim, subtract:1,3,4, octal:0.137, kayles, dawson, grundy or notakto")]
    rules: Rules,
    /// The largest pile [default: go on until a period is proved or the budget is spent]
    #[arg(long, value_name = "N")]
    upto: Option<u64>,
    /// The work allowed, in billions of steps; each billion takes about a second
    #[arg(long, value_name = "N", default_value_t = 10)]
    budget: u64,
}

#[derive(Serialize)]
struct QuotientOutput<'a> {
    rules: &'a Rules,
    play: Play,
    #[serde(flatten)]
    found: &'a Quotient,
}

impl QuotientCommand {
    pub fn run(self, output: &Output) -> Result<()> {
        let found = misere_quotient(&self.rules, self.upto, self.budget)?;
        let partial = format!(
            "It is proved for any number of piles of up to {}, and no period is proved.",
            found.largest_pile
        );
        let verdict = match found.period.zip(found.preperiod) {
            Some((period, preperiod)) => format!(
                "The piles' elements have the period {period} from a pile of {preperiod} on, so it is proved for every position."
            ),
            None if !found.complete => format!(
                "{partial}\nThe next pile passes the --budget of {} billion steps, or the limit of {} elements.",
                self.budget,
                text::count(MAX_ORDER as u64)
            ),
            None if self.rules.heaps().is_none() => "It is proved for any number of boards.".to_owned(),
            None => partial,
        };
        output.finish(&QuotientOutput { rules: &self.rules, play: Play::Misere, found: &found }, || {
            let name =
                found.presentation.name.as_ref().map_or(String::new(), |name| format!("\nIt is {name}."));
            format!(
                "The misère quotient of {} has order {}, with {} losing.{name}\n{verdict}\n\n{}",
                self.rules,
                found.order,
                found.losing,
                describe_presentation(&found.presentation)
            )
        })
    }
}

pub(super) fn describe_presentation(presentation: &Presentation) -> String {
    let part = |(title, items): (&str, Vec<String>)| {
        let mut lines = vec![format!("{title}:"), " ".to_owned()];
        let more =
            (items.len() > MAX_SHOWN).then(|| format!("and {} more with --json", items.len() - MAX_SHOWN));
        for item in items.into_iter().take(MAX_SHOWN).chain(more) {
            match lines.last_mut().filter(|line| line.chars().count() + item.chars().count() < LINE_WIDTH) {
                Some(line) => *line += &format!(" {item},"),
                None => lines.push(format!("  {item},")),
            }
        }
        lines.join("\n").trim_end_matches(',').to_owned()
    };
    text::join(presentation.parts().into_iter().filter(|(_, items)| !items.is_empty()).map(part), "\n")
}
