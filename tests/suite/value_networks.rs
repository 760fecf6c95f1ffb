//! Networks that look one move ahead, and hunt their own contradictions.

use crate::support::Desk;

fn train(desk: &Desk, config: &str, flags: &str) -> serde_json::Value {
    desk.json(&format!("train --config {config} --force --out run {flags}"))
}

#[test]
fn shared_digits_play_piles_that_they_never_saw_and_every_view_names_the_hint() {
    let desk = Desk::new();
    for play in ["normal", "misere"] {
        train(
            &desk,
            "net-digits",
            &format!("--piles 15,15,15,15 --play {play} --set training.episodes=6000"),
        );
        let (shown, warnings) = desk.succeed("eval net:run --piles 70,300,1000 --sample 100");
        assert!(shown.contains("strong hint") && shown.contains("100% in a sample"), "{shown}");
        assert!(!warnings.contains("guesses"), "{warnings}");
    }
    assert!(desk.text("run/accuracy.svg").contains("strong hint"));
}

#[test]
fn complex_pooling_learns_moores_nim_with_positions_held_out() {
    let desk = Desk::new();
    let summary = train(&desk, "net-moore", "--piles 3,3,3,3,3 --set training.episodes=4000");
    assert!(summary["learner"] == "value-net" && summary["held_out_accuracy"] == 1.0, "{summary}");
    assert_eq!(desk.json("verify net:run")["verdict"], "proved");
    assert_eq!(desk.json("eval guided:run")["accuracy"], 1.0);
}

#[test]
fn a_hunt_gives_the_same_bytes_on_any_number_of_threads_in_any_kind_of_game() {
    let desk = Desk::new();
    for (config, game) in [
        ("net-hunt", "--piles 1,3,...,21"),
        ("net-hunt", "--rules kayles --piles 9"),
        ("net-moore", "--rules sprouts --position 0*3 --play misere"),
        ("net-chomp-value", "--piles 4x5 --set training.round_size=64"),
    ] {
        let brains = [1, 3].map(|threads| {
            train(&desk, config, &format!("{game} --set training.episodes=300 --threads {threads}"));
            desk.read("run/brain.zip")
        });
        assert!(brains[0] == brains[1], "{game}");
        desk.succeed("battle run random --games 2");
    }
}

#[test]
fn a_design_that_cannot_work_is_refused_with_its_fix() {
    let desk = Desk::new();
    let net = "train --set training.learner=net";
    desk.refuse(&format!("{net} --set net.architecture=digits"), &["net.head"]);
    desk.refuse(&format!("{net} --set net.architecture=complex --set net.width=7"), &["even"]);
    desk.refuse(&format!("{net} --set net.input=ranks --rules cram --position 2x3"), &["are not sizes"]);
    desk.refuse("train --set training.starts=hunt", &["is for a network"]);
}
