//! The values of one axis of a grid: lists and ranges, in this program's notation and in Hydra's.

use serde_json::{Value, json};

use super::overrides::{clean_setting, find_key};
use super::toml_text::parse_value;
use super::value_kind::ValueKind;
use games::error::{Result, bad_input, require};
use games::parse_runs;
use games::text;

const MAX_VALUES: usize = 25_000;

/// What follows `KEY=` on the command line: values between commas, of which any may be a range.
pub fn parse_grid_values(key: &str, typed: &str) -> Result<Vec<Value>> {
    let (key, kind) = find_key(key)?;
    let typed = arguments_of("choice", typed).unwrap_or(typed).trim();
    let holds_lists = matches!(kind, ValueKind::Piles | ValueKind::Rates);
    let in_brackets = typed.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    let typed = in_brackets
        .filter(|inner| !holds_lists || inner.trim_start().starts_with(['[', '"', '\'']))
        .unwrap_or(typed);
    let values = match kind.is_numeric() && has_ellipsis(typed) {
        true => vec![json!(typed)],
        false => {
            text::split_outside_brackets(typed, ',', &['"', '\'']).into_iter().map(parse_value).collect()
        }
    };
    let may_be_thousands = |item: &&str| item.len() == 3 && item.starts_with('0') && !item.contains('.');
    require!(
        !kind.is_numeric()
            || !text::split_outside_brackets(typed, ',', &['"', '\'']).iter().any(may_be_thousands),
        "{}: commas part the values here, so write each number without any, as in 1000,10000",
        text::quote(typed)
    );
    require!(
        !matches!(kind, ValueKind::Piles) || values.len() < 2 || !values.iter().any(Value::is_number),
        "put each board in brackets, as in {key}=[1,3,5],[1,3,5,7]"
    );
    expand_ranges(key, &values)
}

/// `values` with each range written out. Only numeric settings have ranges, since `"1..4"` is also one board.
pub fn expand_ranges(key: &str, values: &[Value]) -> Result<Vec<Value>> {
    let is_numeric = find_key(key)?.1.is_numeric();
    let mut expanded = Vec::new();
    for value in values {
        match value.as_str().filter(|_| is_numeric).and_then(range) {
            Some(range) => expanded.extend(range.map_err(|cause| cause.within(key))?),
            None => expanded.push(value.clone()),
        }
        require!(expanded.len() <= values.len().max(MAX_VALUES), "{key}: {}", too_many());
    }
    Ok(expanded)
}

/// Whether `typed`, which is no value of `key`, is several of them.
pub fn is_several_values(key: &str, typed: &str) -> bool {
    let is_valid = |value: &Value| clean_setting(key, value).is_ok();
    !is_valid(&parse_value(typed))
        && parse_grid_values(key, typed).is_ok_and(|values| values.len() > 1 && values.iter().all(is_valid))
}

fn too_many() -> String {
    format!("that is too many values; the limit is {}", text::count(MAX_VALUES as u64))
}

fn has_ellipsis(typed: &str) -> bool {
    typed.contains("...") || typed.contains('…')
}

fn arguments_of<'a>(function: &str, typed: &'a str) -> Option<&'a str> {
    let (name, rest) = typed.split_once('(')?;
    rest.trim_end().strip_suffix(')').filter(|_| text::fold(name) == function)
}

/// None if `typed` is not written as a range.
fn range(typed: &str) -> Option<Result<Vec<Value>>> {
    if let Some(arguments) = arguments_of("range", typed) {
        return Some(stepped_range(arguments));
    }
    let whole_numbers = || {
        let numbers = parse_runs(typed, MAX_VALUES, "values").map_err(|cause| {
            bad_input!(
                "{cause}. For fractions, list them or write range(START, STOP, STEP), which leaves STOP out"
            )
        })?;
        Ok(numbers.into_iter().map(Value::from).collect())
    };
    (typed.contains("..") || has_ellipsis(typed)).then(whole_numbers)
}

/// Hydra's `range([start,] stop[, step])`, which like Python's leaves `stop` out.
fn stepped_range(arguments: &str) -> Result<Vec<Value>> {
    let form = || bad_input!("write a range as range(STOP), range(START, STOP) or range(START, STOP, STEP)");
    let number = |typed: &str| typed.trim().replace('_', "").parse().ok().filter(|n: &f64| n.is_finite());
    let (start, stop, step) = match arguments.split(',').map(number).collect::<Option<Vec<_>>>().as_deref() {
        Some(&[stop]) => (0.0, stop, 1.0),
        Some(&[start, stop]) => (start, stop, 1.0),
        Some(&[start, stop, step]) if step != 0.0 => (start, stop, step),
        _ => return Err(form()),
    };
    // Counted in units of the last decimal place, so that three steps of 0.1 make 0.3.
    let decimals = |number: f64| number.to_string().split_once('.').map_or(0, |(_, places)| places.len());
    let unit = 10f64.powi([start, stop, step].map(decimals).into_iter().max().unwrap_or(0).min(18) as i32);
    let [start, stop, step] = [start, stop, step].map(|number| (number * unit).round());
    let count = ((stop - start) / step).ceil();
    require!(count >= 1.0, "range({arguments}) has no values, as it leaves its stop out; widen it");
    require!(count <= MAX_VALUES as f64, "{}", too_many());
    Ok((0..count as u32).map(|steps| json!((start + f64::from(steps) * step) / unit)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(assignment: &str) -> Result<Value> {
        let (key, typed) = assignment.split_once('=').unwrap();
        let clean = |value: &Value| {
            let mut config = crate::config::Config::default();
            config.set_value(key, value).map(|()| config.get_value(&clean_setting(key, value).unwrap().0))
        };
        parse_grid_values(key, typed)?.iter().map(clean).collect()
    }

    #[test]
    fn every_notation_gives_the_values_that_it_means() {
        for (assignment, expected) in [
            ("q.discount=0.9,0.99", json!([0.9, 0.99])),
            ("Q.Discount= [0.9, 0.99] ", json!([0.9, 0.99])),
            ("q.discount=choice(0.9, 0.99,)", json!([0.9, 0.99])),
            ("q.discount=range(0.1,0.45,0.1)", json!([0.1, 0.2, 0.3, 0.4])),
            ("q.discount=range(0.6,0.9,0.1)", json!([0.6, 0.7, 0.8])),
            ("minimax.depth=1..3,8", json!([1, 2, 3, 8])),
            ("minimax.depth=range(1,4)", json!([1, 2, 3])),
            ("minimax.depth=range(6,1,-2)", json!([6, 4, 2])),
            ("minimax.depth=2,4,...,8", json!([2, 4, 6, 8])),
            ("mcts.simulations=16,32,64,...,512", json!([16, 32, 64, 128, 256, 512])),
            ("mcts.simulations=100,200", json!([100, 200])),
            ("game.play=misère, Normal", json!(["misere", "normal"])),
            ("game.piles=[1,3],[1,3,...,7]", json!([[1, 3], [1, 3, 5, 7]])),
            ("game.piles=[[1,3],[2]]", json!([[1, 3], [2]])),
            ("game.piles=[1,3]", json!([[1, 3]])),
            ("game.piles=1..3", json!([[1, 2, 3]])),
            ("game.rules=nim,'subtract:1,3'", json!(["nim", "subtract:1,3"])),
        ] {
            assert_eq!(values(assignment), Ok(expected), "{assignment}");
        }
    }

    #[test]
    fn a_doubtful_or_endless_list_is_refused_with_its_fix() {
        for (assignment, words) in [
            ("training.episodes=1,000", "without any"),
            ("game.piles=3,4,5", "brackets"),
            ("q.discount=0.1..0.5", "range(START"),
            ("mcts.simulations=16,32,64,...,992", "never reaches"),
            ("mcts.simulations=10,20,50,...,500", "not clear"),
            ("mcts.simulations=10,100,...,10000", "not clear"),
            ("minimax.depth=5..1", "rising"),
            ("minimax.depth=range(3,3)", "no values"),
            ("minimax.depth=range(1,3,0)", "range(STOP)"),
            ("training.episodes=1..1000000000000", "too many"),
            ("training.episodes=range(1e300)", "too many"),
        ] {
            let message = values(assignment).unwrap_err().to_string();
            assert!(message.contains(words), "{assignment}: {message}");
        }
    }
}
