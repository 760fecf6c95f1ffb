use super::*;
use crate::rng::Rng;
use crate::rules::text_rules::check_agreement;
use crate::testing::random_cram_board;

#[test]
fn ordinary_variations_read_as_the_clean_form() {
    for typed in ["2x3", " 2 X 3 ", "2×3", ".../...", ". . . / . . ./", "...\r\n...\n"] {
        assert_eq!(read(typed).unwrap(), ["2x3"], "{typed}");
    }
    assert_eq!(read("3x3 + #./../..").unwrap(), ["3x3", "#./../.."]);
    assert!(read(" ").unwrap().is_empty());
}

#[test]
fn a_malformed_board_is_refused_with_the_place_and_the_cause() {
    let long_row = ".".repeat(129);
    let many_rows = "./".repeat(129);
    for (typed, expected) in [
        ("3x3+", "part 1 of `3x3+`: it is empty"),
        ("129x2", "1 to 128 rows, not `129`"),
        ("33x32", "at most 1024 cells"),
        ("2x0", "1 to 128 columns"),
        ("2x99999999999999999999999", "1 to 128 columns"),
        ("57", "is not a size"),
        ("../.o", "row 1, column 1: `o` is not a cell"),
        ("../...", "row 1 is 3 wide, but row 0 is 2"),
        ("..//..", "row 1 is empty"),
        (&long_row, "at most 128 columns"),
        (&many_rows, "at most 128 rows"),
    ] {
        let message = read(typed).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn any_text_is_refused_or_reads_back() {
    let mut rng = Rng::new(1);
    let symbols = ['.', '.', '.', '#', '/', '+', 'x', '×', '0', '1', '3', ' ', '\n', 'é'];
    for _ in 0..20_000 {
        let typed = String::from_iter((0..rng.below(9)).map(|_| rng.pick(&symbols)));
        if let Ok(parts) = read(&typed) {
            assert_eq!(read(&parts.join("+")).unwrap(), parts);
        }
    }
}

#[test]
fn rotations_and_reflections_have_the_same_components() {
    let mut rng = Rng::new(2);
    for _ in 0..200 {
        let mut board = random_cram_board(1 + rng.below(6), 1 + rng.below(6), &mut rng);
        let expected = components(&board);
        for _ in 0..4 {
            let rows = Vec::from_iter(board.split('/').map(str::as_bytes));
            let column = |column| String::from_iter(rows.iter().rev().map(|row| char::from(row[column])));
            board = Vec::from_iter((0..rows[0].len()).map(|each: usize| column(each))).join("/");
            assert_eq!(components(&board), expected);
            assert_eq!(components(&Vec::from_iter(board.rsplit('/')).join("/")), expected);
        }
    }
}

#[test]
fn the_moves_of_a_board_are_the_options_of_its_components() {
    let mut rng = Rng::new(3);
    let mut boards =
        Vec::from_iter((0..100).map(|_| random_cram_board(1 + rng.below(6), 1 + rng.below(6), &mut rng)));
    boards.extend([random_cram_board(3, 32, &mut rng), random_cram_board(32, 2, &mut rng)]);
    boards.iter().for_each(|board| check_agreement(&Cram, board));
}

#[test]
fn stored_texts_and_words_do_not_change() {
    assert_eq!(components("7x5"), ["5x7"]);
    assert_eq!(components("..#./.##./#.#."), ["../#.", "1x3"]);
    assert_eq!(options("2x3"), [vec![".../##."], vec!["1x2", "1x2"], vec!["2x2"]]);
    let last = moves("32x32").pop().unwrap();
    assert_eq!((last.words.as_str(), last.picks), ("row 31, columns 30 and 31", vec![1022, 1023]));
    assert_eq!(draw("..#/..."), ["0 1 #", "3 4 5"]);
}
