//! Bad input is refused with its cause and its fix, and ordinary variations just work.

use crate::support::Desk;

#[test]
fn a_bad_setting_is_named_and_nothing_is_written() {
    let desk = Desk::new();
    for (settings, words) in [
        ("q.learning_rat=0.1", &["q.learning_rat", "`q.learning_rate`"][..]),
        ("episodes=5", &["`training.episodes`"]),
        ("q.learning_rate=nan", &["q.learning_rate", "NaN", "at most 1"]),
        ("mcts.exploration=inf", &["mcts.exploration"]),
        ("mcts.simulations=0", &["mcts.simulations", "from 1"]),
        ("training.episodes=-3", &["training.episodes", "-3"]),
        ("training.episodes=2.5", &["whole number"]),
        ("game.play=miserable", &["game.play", "misere or normal"]),
        ("game.piles=[]", &["game.piles"]),
        ("game.piles=[0,0]", &["no first move"]),
        ("game.piles=[1,-2]", &["-2"]),
        ("ensemble.teach=maybe", &["true or false"]),
        ("ensemble.q=0 --set ensemble.mcts=0 --set ensemble.minimax=0", &["sum to 0"]),
        ("game.piles=1,3,...,31", &["positions", "GiB", "4.00 GiB", "training.memory_limit_mib"]),
        ("game.piles=9223372036854775807,5", &["at least", "memory limit"]),
        ("measure.every=1 --set training.episodes=1e7", &["measure.every"]),
        ("seed", &["KEY=VALUE"]),
    ] {
        desk.refuse(&format!("train --set {settings}"), words);
    }
    assert!(!desk.path("runs").exists());
}

#[test]
fn a_bad_file_or_folder_is_named() {
    let desk = Desk::new();
    desk.write("typo.toml", "[mcts]\nsimulatons = 5\n");
    desk.refuse("train --config typo.toml", &["typo.toml", "`mcts.simulations`"]);
    desk.write("broken.toml", "seed = 1\n[game\n");
    desk.refuse("train --config broken.toml", &["broken.toml", "line 2"]);
    desk.refuse("train --config absent.toml", &["absent.toml"]);
    desk.refuse(
        "train --out typo.toml/inside --set training.episodes=1e9",
        &["typo.toml/inside", "choose another"],
    );
    desk.refuse("inspect typo.toml", &["typo.toml", "ZIP"]);
    desk.refuse("eval absent.zip", &["absent.zip"]);
}

#[test]
fn a_bad_agent_or_a_board_too_large_for_it_is_refused() {
    let desk = Desk::new();
    desk.refuse("eval minimx", &["`minimax`"]);
    desk.refuse("eval mcts:simulation=5", &["`mcts.simulations`"]);
    desk.refuse("analyze mcts --piles 1000000000000", &["too large"]);
    desk.refuse("battle minimax:depth=10 random --piles 3000,3000,3000", &["too large", "depth"]);
    desk.refuse("analyze mcts:simulations=1e7 --piles 5000", &["too large", "simulations"]);
    desk.refuse("battle random random --games 0", &["games"]);
    desk.refuse("solve --piles 9223372036854775808", &["limit"]);
    desk.refuse("eval random --piles 1", &["no position"]);
}

#[test]
fn ordinary_variations_of_a_config_train_the_same_brain() {
    let desk = Desk::new();
    let clean =
        "[game]\npiles = [2, 3, 4]\nplay = \"misere\"\n[q]\nlearning_rate = 1.0\n[training]\nepisodes = 20\n";
    let utf16: Vec<u8> = format!("\u{FEFF}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variations = [
        clean.into(),
        format!("\u{FEFF}{}", clean.replace('\n', "\r\n")).into_bytes(),
        clean.replace("misere", "misère").replace("1.0", "1").replace("[2, 3, 4]", "\"2;3;4\"").into_bytes(),
        clean
            .replace("misere", "Misere")
            .replace("20", "20.0")
            .replace("learning_rate", "learning-rate")
            .into_bytes(),
        utf16,
    ];
    let brains = variations.map(|contents| {
        desk.write("c.toml", contents);
        desk.succeed("train --config c.toml --force");
        desk.read("runs/c/brain.zip")
    });
    assert!(brains.iter().all(|brain| *brain == brains[0]));
}

#[test]
fn ordinary_variations_of_flags_mean_the_same() {
    let desk = Desk::new();
    let clean = desk.json("solve --piles 1,3,5,6");
    for flags in ["1~3~5~6", "1 3 5 6", "1;3;5;6 --play Misère", "[1,~3,~5,~6] --rules NIM", "[1, 3, 5, 6]"]
    {
        assert_eq!(desk.json(&format!("solve --piles {flags}")), clean, "{flags}");
    }
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let desk = Desk::new();
    for arguments in ["battle random random --watch --games 1000000", "analyze random --piles 50000"] {
        let mut child = desk.command(arguments).spawn().unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]), "{arguments}");
    }
}

#[test]
fn a_board_past_a_limit_is_told_which_one() {
    let desk = Desk::new();
    desk.refuse("train --rules kayles --piles 56 --set training.memory_limit_mib=16", &["memory limit"]);
    desk.refuse("eval random --exact --piles 5000000", &["sticks, and the limit is 4,194,304"]);
    desk.refuse("eval random --exact --piles 1,3,...,41", &["positions, and the limit is 4,294,967,295"]);
}

#[test]
fn ordinary_ways_to_write_rules_mean_the_same() {
    let rules = |typed: &str| typed.parse::<nim_arena::Rules>().map(|rules| rules.to_string());
    for (typed, clean) in [
        ("subtract:1..3", "subtract:1,2,3"),
        ("subtract:{1..=2, 5..6}", "subtract:1,2,5,6"),
        ("subtract:1,2,...,5", "subtract:1,2,3,4,5"),
        ("subtract:1, 3, …, 7", "subtract:1,3,5,7"),
        ("0.77", "octal:0.77"),
        (" ·137", "octal:0.137"),
        ("octal:4", "octal:4.0"),
    ] {
        assert_eq!(rules(typed).as_deref(), Ok(clean), "{typed}");
    }
    for typed in ["subtract:3..1", "subtract:1..", "subtract:0..2", "subtract:1..99999999999", "0.78", "77"] {
        assert!(rules(typed).is_err(), "{typed}");
    }
}

#[cfg(unix)]
#[test]
fn a_brain_that_does_not_fit_on_the_disk_gives_one_plain_error() {
    let desk = Desk::new();
    let train = "trap '' XFSZ; ulimit -f 8; exec \"$0\" train --piles 1,3,...,13 --out run \
                 --set ensemble.mcts=0 --set ensemble.minimax=0 --set training.episodes=20000";
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", train, env!("CARGO_BIN_EXE_nim-arena")]).current_dir(desk.path(""));
    let stderr = String::from_utf8(shell.output().unwrap().stderr).unwrap();
    assert!(stderr.contains("brain.zip: File too large") && !stderr.contains("ZipWriter"), "{stderr}");
}
