//! An explanation in sentences, which the command line prints and the browser shows.

use serde::Serialize;

use super::check::RuleCheck;
use super::explanation::Explanation;
use agents::laws::alike::Likeness;
use agents::laws::search::Scored;
use agents::learners::Label;
use games::text::{self, count, percent};

#[derive(Serialize)]
pub struct Wording {
    /// How much of the board the search had values for.
    pub evidence: String,
    /// How well the rule fits, or that there is none.
    pub verdict: String,
    pub others_title: &'static str,
    pub others: Vec<Alternative>,
    /// None if no position is predicted lost, since all piles then look alike.
    pub addition: Option<AdditionLegend>,
    /// How the rule did against the exact solution.
    pub check: Option<String>,
}

#[derive(Serialize)]
pub struct Alternative {
    pub rule: String,
    pub figures: String,
}

#[derive(Serialize)]
pub struct AdditionLegend {
    pub alike: String,
    pub legend: &'static str,
}

impl Wording {
    pub fn of(learner: Label, explained: &Explanation) -> Self {
        let ranking = &explained.ranking;
        let [all, known, lost] =
            [ranking.unfinished_positions, ranking.known_positions, ranking.predicted_lost]
                .map(|number| count(number as u64));
        let (verdict, others_title, others) = match ranking.found() {
            Some(best) => {
                let quality = match best.misfits {
                    0 if ranking.known_positions == ranking.unfinished_positions => {
                        "The rule, which fits perfectly"
                    }
                    0 => "The best rule, which fits imperfectly only because the table is incomplete",
                    _ => "The best rule, which fits imperfectly",
                };
                (format!("{quality} ({}):", figures(best)), "Runners-up", &ranking.formulas[1..])
            }
            None => (
                "No rule was found: nothing in the family fits these values better than chance could."
                    .to_owned(),
                "The closest",
                &ranking.formulas[..ranking.formulas.len().min(1)],
            ),
        };
        let alternative =
            |scored: &Scored| Alternative { rule: scored.rule.clone(), figures: figures(scored) };
        Self {
            evidence: format!(
                "The {} has a value for {known} of the {all} unfinished positions, and predicts a loss in {lost} of them.",
                learner.noun()
            ),
            verdict,
            others_title,
            others: others.iter().map(alternative).collect(),
            addition: (ranking.predicted_lost > 0).then(|| addition_legend(&explained.likeness)),
            check: explained.check.as_ref().map(|RuleCheck { accuracy, positions, boards }| {
                let (accuracy, positions) = (percent(*accuracy), count(*positions));
                format!(
                    "Checked against the exact solution: its move wins in {accuracy} of {positions} random winning positions\nfrom {boards}."
                )
            }),
        }
    }
}

fn figures(scored: &Scored) -> String {
    format!(
        "fit {}, misfits {}, bits saved {:.0}",
        percent(scored.fit),
        count(scored.misfits),
        scored.bits_saved
    )
}

fn addition_legend(likeness: &Likeness) -> AdditionLegend {
    let shared = likeness.classes.iter().filter(|class| class.len() > 1);
    let shared = text::join(shared.map(|class| text::join(class, " = ")), ";  ");
    AdditionLegend {
        alike: if shared.is_empty() {
            "It treats no two pile sizes alike.".to_owned()
        } else {
            format!("Pile sizes that it treats alike: {shared}")
        },
        legend: "Two piles together are most like this one pile, the rule's exceptions aside (a dot if none):",
    }
}
