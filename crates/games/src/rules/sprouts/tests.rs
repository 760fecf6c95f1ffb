use super::*;
use crate::rng::Rng;
use crate::rules::text_rules::check_agreement;

/// The parts met in one game of random moves.
fn random_game(spots: usize, rng: &mut Rng) -> Vec<String> {
    let mut parts = vec![format!("0*{spots}")];
    let mut met = Vec::new();
    while let Some(part) = parts.pop() {
        let mut moves = moves(&part);
        parts.extend(moves.swap_remove(rng.below(moves.len())).leaves);
        met.push(part);
    }
    met
}

#[test]
fn ordinary_variations_read_as_the_clean_form() {
    for typed in ["0*2.XY|XY+1b1b", " 0 . 0 . X Y | XY + 1b1b !", "0.0.XY.}XY.}]1b1b.}]!", "0*1.0.XY|XY+1b1b"]
    {
        assert_eq!(read(typed).unwrap(), ["0*2.XY|XY", "1b1b"], "{typed}");
    }
    assert!(read("").unwrap().is_empty() && read("!").unwrap().is_empty());
}

#[test]
fn a_malformed_position_is_refused_with_the_place_and_the_cause() {
    let letters = Vec::from_iter('A'..='Z');
    let many_boundaries = format!("{}|1{}", join(&letters, "."), join(&letters, "|1"));
    for (typed, expected) in [
        ("0*3+1a1", "part 1 of `0*3+1a1`: region 0, boundary `1a1`: `a` must be twice"),
        ("0+", "part 1 of `0+`: region 0: a boundary is empty"),
        ("0..1", "a boundary is empty"),
        ("1|1A", "region 1: `A` is in no other region"),
        ("A.A", "twice in one region"),
        ("1A|1A|1A", "more than twice"),
        ("a1a1a1a", "more than twice"),
        ("abab", "alternate"),
        ("01", "0 is a boundary by itself"),
        ("4", "`4` is not a spot"),
        ("1*2", "only 0 can be repeated"),
        ("0*0", "needs a number"),
        ("0*33", "at most 96 lives"),
        ("0*99999999999999999999999", "at most 96 lives"),
        (&many_boundaries, "too many to list"),
    ] {
        let message = read(typed).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn any_text_is_refused_or_can_be_played() {
    let mut rng = Rng::new(1);
    let symbols = Vec::from_iter("001122aabbAAABBB...|||+*_ }]!é".chars());
    for _ in 0..20_000 {
        let typed = String::from_iter((0..rng.below(11)).map(|_| rng.pick(&symbols)));
        let Ok(parts) = read(&typed) else { continue };
        assert_eq!(read(&parts.join("+")).unwrap(), parts);
        for part in parts.iter().filter(|part| size(part) < 20) {
            assert!(!draw(part).is_empty());
            check_agreement(&Sprouts, part);
        }
    }
}

#[test]
fn the_moves_of_a_part_are_the_options_of_its_components() {
    let mut rng = Rng::new(2);
    for spots in (2..=7).cycle().take(60) {
        for part in random_game(spots, &mut rng) {
            check_agreement(&Sprouts, &part);
        }
    }
}

#[test]
fn a_land_with_more_letters_than_the_alphabet_reads_back() {
    let ring = Vec::from_iter(('A'..='Z').map(String::from).chain(["A_", "B_"].map(String::from))).concat();
    let land = components(&format!("0.{ring}|1.{ring}")).remove(0);
    assert!(land.contains("B_"));
    check_agreement(&Sprouts, &land);
}

#[test]
fn a_region_may_be_mirrored_but_not_one_of_its_boundaries() {
    let land = components("12A.12B|1A|1B");
    assert_eq!(components("1X|Y21.21X|Y1"), land);
    assert_ne!(components("12A.21B|1A|1B"), land);
}

#[test]
fn lands_that_differ_only_in_a_tie_have_one_text() {
    assert_eq!(components("ABCD|AB|CD"), components("ABCD|AD|BC"));
    assert_eq!(components("AB.CD|AB.EF|0.CD|11EF"), components("AB.CD|AB.EF|11CD|0.EF"));
}

#[test]
fn stored_texts_and_words_do_not_change() {
    assert_eq!(options("0*3"), [vec!["0*2.AB|AB"], vec!["0.1a1a"], vec!["0.AB|0.AB"]]);
    let all =
        random_game(9, &mut Rng::new(3)).iter().flat_map(|part| options(part)).flatten().collect::<String>();
    assert_eq!(
        all.bytes().fold(0u32, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into())),
        325_484_300
    );
    let last = moves("0*3").pop().unwrap();
    assert_eq!(last.words, "spot 2 to itself, enclosing boundaries 0 and 1");
    assert_eq!((last.picks, last.leaves), (vec![2, 2, 0, 1], vec!["AB|0*2.AB".to_owned()]));
    assert_eq!(
        draw("0.A|1A"),
        ["region 0", "  boundary 0: 0[0]", "  boundary 1: A[1]", "region 1", "  boundary 2: 1[2] A[3]"]
    );
}
