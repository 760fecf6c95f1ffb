//! The forms in which a setting may be typed. Files, `--set`, agent names and saved brains all come through
//! here, so they accept the same forms and give the same errors.

use serde_json::{Value, json};

use games::error::{Result, bad_input, require};
use games::text;

/// What a key may hold.
pub enum ValueKind {
    Count(u64, u64),
    CountOrAuto(u64, u64),
    Number(f64, f64),
    /// More than 0 and at most 1.
    Rate,
    Rates,
    Switch,
    Choice(Vec<String>),
    /// Checked by its own type, as are the piles.
    Text,
    Piles,
}

impl ValueKind {
    /// The clean form of `value`, or an error that shows what was given and what is allowed.
    pub fn read(&self, key: &str, value: &Value) -> Result<Value> {
        let shown = || text::quote(&value.as_str().map_or_else(|| value.to_string(), str::to_owned));
        if let Some(typed) = value.as_str().map(str::trim).filter(|_| self.is_count()) {
            require!(
                !may_be_thousands(typed),
                "{key} is {}, where the point may mark thousands or decimals; write {}, or the number you mean with no point",
                shown(),
                typed.replace('.', "")
            );
        }
        self.clean(value).ok_or_else(|| bad_input!("{key} is {}, but must be {}", shown(), self.wanted()))
    }

    /// All that it may be, if that is one of a few words.
    pub fn words(&self) -> Vec<&str> {
        match self {
            Self::Choice(words) => words.iter().map(String::as_str).collect(),
            Self::Switch => vec!["true", "false"],
            _ => Vec::new(),
        }
    }

    pub(super) fn is_numeric(&self) -> bool {
        self.is_count() || matches!(self, Self::Number(..) | Self::Rate)
    }

    fn is_count(&self) -> bool {
        matches!(self, Self::Count(..) | Self::CountOrAuto(..))
    }

    fn clean(&self, value: &Value) -> Option<Value> {
        let word = value.as_str().map(text::fold);
        let digits = value.as_str().map(|typed| {
            // In a number that need not be whole, a comma may be a decimal one.
            if self.is_count() { without_separators(typed) } else { typed.trim().replace('_', "") }
        });
        let number = value.as_f64().or_else(|| digits.as_ref()?.parse().ok());
        match *self {
            Self::CountOrAuto(..) if word.as_deref() == Some("auto") => Some(json!("auto")),
            Self::Count(least, most) | Self::CountOrAuto(least, most) => {
                let whole =
                    || number.filter(|n| n.fract() == 0.0 && (0.0..9e15).contains(n)).map(|n| n as u64);
                let count = value.as_u64().or_else(|| digits.as_ref()?.parse().ok()).or_else(whole)?;
                (least..=most).contains(&count).then(|| json!(count))
            }
            Self::Number(least, most) => {
                number.filter(|n| (least..=most).contains(n)).map(|n| json!(n + 0.0))
            }
            Self::Rate => number.filter(|&n| n > 0.0 && n <= 1.0).map(|n| json!(n)),
            Self::Rates => {
                let listed = |typed: &str| {
                    typed.split([',', ';', ' ']).filter(|item| !item.is_empty()).map(Value::from).collect()
                };
                let items: Vec<Value> = match value {
                    Value::Array(items) => items.clone(),
                    Value::String(typed) if !typed.trim().is_empty() => listed(typed),
                    one => vec![one.clone()],
                };
                (items.len() <= 100).then(|| items.iter().map(|item| Self::Rate.clean(item)).collect())?
            }
            Self::Switch => match word.unwrap_or_else(|| value.to_string()).as_str() {
                "true" | "yes" | "on" | "1" => Some(json!(true)),
                "false" | "no" | "off" | "0" => Some(json!(false)),
                _ => None,
            },
            Self::Choice(ref words) => word.filter(|word| words.contains(word)).map(Value::from),
            // `rules = 0.77` needs no quotes.
            Self::Text => {
                value.as_str().map(Value::from).or_else(|| Some(json!(value.as_f64()?.to_string())))
            }
            Self::Piles => Some(value.clone()),
        }
    }

    fn wanted(&self) -> String {
        match self {
            Self::Count(least, most) => format!("a whole number from {least} to {most}"),
            Self::CountOrAuto(least, most) => format!("\"auto\" or a whole number from {least} to {most}"),
            Self::Number(least, most) => format!("a number from {least} to {most}"),
            Self::Rate => "a number above 0 and at most 1".to_owned(),
            Self::Rates => "a list of up to 100 shares, each above 0 and at most 1".to_owned(),
            Self::Switch => "true or false".to_owned(),
            Self::Choice(words) => text::join(words, " or "),
            Self::Text => "a word".to_owned(),
            Self::Piles => "a list of piles".to_owned(),
        }
    }
}

/// Whether `typed` is like `2.000`, which is two in some countries and two thousand in others.
pub(super) fn may_be_thousands(typed: &str) -> bool {
    typed.split_once('.').is_some_and(|(head, tail)| is_grouped(&[head, tail]))
}

/// Whether these are the groups of a number written in thousands.
fn is_grouped(groups: &[&str]) -> bool {
    let is_digits = |group: &&str| group.bytes().all(|byte| byte.is_ascii_digit());
    matches!(groups, [head, rest @ ..] if (1..=3).contains(&head.len()) && !head.starts_with('0')
        && !rest.is_empty() && rest.iter().all(|group| group.len() == 3) && groups.iter().all(is_digits))
}

/// The digits of `10,000` or `10 000`. `100,200` is left as it is, since it may be two values.
fn without_separators(typed: &str) -> String {
    let groups: Vec<&str> = typed.trim().split([',', ' ', '\u{A0}', '\u{202F}', '\'']).collect();
    let may_be_a_list = typed.contains(',') && !groups.iter().any(|group| group.starts_with('0'));
    if is_grouped(&groups) && !may_be_a_list { groups.concat() } else { typed.trim().replace('_', "") }
}
