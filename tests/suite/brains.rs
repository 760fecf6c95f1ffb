//! The brain file: old ones open, bad ones are refused, and the bytes are as documented.

use std::io::{Cursor, Read, Write};

use nim_arena::{Brain, Error};

use crate::support::{Desk, number};

fn entry(archive: &[u8], name: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    zip::ZipArchive::new(Cursor::new(archive))
        .unwrap()
        .by_name(name)
        .unwrap()
        .read_to_end(&mut bytes)
        .unwrap();
    bytes
}

/// Writes `bad.zip`: `old.zip` with one entry changed.
fn tamper(desk: &Desk, target: &str, change: impl Fn(Vec<u8>) -> Vec<u8>) {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let original = desk.read("old.zip");
    for name in zip::ZipArchive::new(Cursor::new(&original)).unwrap().file_names() {
        let name = name.unwrap();
        let bytes = entry(&original, &name);
        zip.start_file(&name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(&if name == target { change(bytes) } else { bytes }).unwrap();
    }
    desk.write("bad.zip", zip.finish().unwrap().into_inner());
}

#[test]
fn a_format_one_brain_opens_and_resumes_as_if_never_stopped() {
    let desk = Desk::new();
    let contents = desk.json("inspect old.zip");
    assert_eq!((&contents["format_version"], &contents["episodes"]), (&1.into(), &45.into()));
    assert_eq!(desk.json("eval q:old.zip")["accuracy"], 0.9604166666666666);
    std::fs::create_dir(desk.path("run")).unwrap();
    desk.write("run/brain.zip", desk.read("old.zip"));
    assert!(desk.json("train --out run --resume --set training.episodes=90")["cpu_seconds"].is_null());
    desk.succeed("train --config run/config.toml --out straight");
    let table = |run: &str| entry(&desk.read(&format!("{run}/brain.zip")), "table.bin");
    assert!(table("run") == table("straight"));
}

#[test]
fn the_table_bytes_are_as_documented() {
    let desk = Desk::new();
    let bytes = entry(&desk.read("old.zip"), "table.bin");
    let mut positions = Vec::new();
    for a in 0..=5 {
        positions.extend((0..=a.min(4)).flat_map(|b| (0..=b.min(3)).map(move |c| vec![a, b, c])));
    }
    assert_eq!(bytes[..8], (positions.len() as u64).to_le_bytes());
    for scored in desk.json("analyze q:old.zip")["moves"].as_array().unwrap() {
        let mut result: Vec<u64> = serde_json::from_value(scored["result"].clone()).unwrap();
        result.sort_by(|a, b| b.cmp(a));
        let place = 8 + 4 * positions.iter().position(|position| *position == result).unwrap();
        assert_eq!(
            f32::from_le_bytes(bytes[place..place + 4].try_into().unwrap()),
            number(&scored["score"]) as f32
        );
    }
}

#[test]
fn a_cut_or_flipped_file_is_refused_or_reads_the_same() {
    let desk = Desk::new();
    let original = desk.read("old.zip");
    let saved = |brain: Brain| brain.save(desk.path("again.zip")).map(|()| desk.read("again.zip")).unwrap();
    let expected = saved(Brain::load(desk.path("old.zip")).unwrap());
    for place in (0..original.len()).step_by(5) {
        let mut flipped = original.clone();
        flipped[place] ^= 0x55;
        for bytes in [&original[..place], &flipped] {
            desk.write("bad.zip", bytes);
            match Brain::load(desk.path("bad.zip")) {
                Ok(brain) => assert!(saved(brain) == expected, "byte {place}"),
                Err(error) => assert!(matches!(error, Error::Input(_)), "byte {place}: {error}"),
            }
        }
    }
}

#[test]
fn a_newer_oversized_or_inconsistent_brain_is_refused_by_name() {
    let desk = Desk::new();
    let set = |pointer: &'static str, value: serde_json::Value| {
        move |bytes: Vec<u8>| {
            let mut manifest: serde_json::Value = serde_json::from_slice(&bytes).unwrap();
            *manifest.pointer_mut(pointer).unwrap() = value.clone();
            manifest.to_string().into_bytes()
        }
    };
    let refuse = |word: &str| desk.refuse("eval bad.zip", &["bad.zip", word]);
    for (pointer, value, word) in [
        ("/format_version", 99.into(), "upgrade"),
        ("/config/game/piles", vec![5000, 5000, 5000].into(), "memory limit"),
        ("/config/game/piles", vec![30, 40, 60].into(), "does not fit"),
        ("/config/q/discount", 3.into(), "q.discount"),
        ("/statistics/episodes", 1.into(), "disagree"),
    ] {
        tamper(&desk, "manifest.json", set(pointer, value));
        refuse(word);
    }
    tamper(&desk, "manifest.json", |_| vec![b' '; 3 << 20]);
    refuse("limit");
    tamper(&desk, "table.bin", |bytes| [&u64::MAX.to_le_bytes(), &bytes[8..]].concat());
    refuse("length");
    tamper(&desk, "table.bin", |bytes| [&bytes[..8], &f32::NAN.to_le_bytes(), &bytes[12..]].concat());
    refuse("NaN");
    tamper(&desk, "table.bin", |bytes| [bytes, vec![0; 8]].concat());
    refuse("damaged");
}

#[test]
fn a_brain_plays_another_board_and_says_how_much_it_knew() {
    let desk = Desk::new();
    desk.succeed("train --set game.piles=3,4,5 --set training.episodes=600 --out run");
    let larger = desk.json("eval run/brain.zip --piles 3,4,5,6");
    assert_eq!(larger["knowledge"]["known_positions"], 47);
    assert!(
        number(&larger["accuracy"]) > number(&desk.json("eval q:run/brain.zip --piles 3,4,5,6")["accuracy"])
    );
    let smaller = desk.json("eval q:run/brain.zip --piles 5,2");
    assert_eq!((&smaller["accuracy"], &smaller["knowledge"]["share"]), (&1.0.into(), &1.0.into()));
    assert!(desk.succeed("eval run/brain.zip --play normal").1.contains("warning"));
    assert!(desk.succeed("analyze run/brain.zip:minimax.depth=10 --piles 1,3,...,21").1.contains("depth 7"));
    assert!(!desk.succeed("analyze run/brain.zip --piles 1,3,...,21").1.contains("depth"));
    assert!(desk.succeed("eval run/brain.zip").1.is_empty());
}

#[test]
fn a_networks_tensors_are_as_documented_and_damaged_ones_are_refused() {
    let desk = crate::networks::desk();
    desk.write("old.zip", desk.read("net.zip"));
    let bytes = entry(&desk.read("old.zip"), "network.safetensors");
    let tensors = safetensors::SafeTensors::deserialize(&bytes).unwrap();
    let row = |name: &str, row: usize| -> Vec<f32> {
        let tensor = tensors.tensor(name).unwrap();
        let row = tensor.data().as_chunks().0.chunks(tensor.shape()[1]).nth(row).unwrap();
        row.iter().map(|&word| f32::from_le_bytes(word)).collect()
    };
    let unit =
        |unit: usize| row("value", 0)[unit] * row("piles", 1)[unit].cos() * row("piles", 4)[unit].cos();
    let value = row("value.bias", 0)[0] + (0..8).map(unit).sum::<f32>();
    let analysis = desk.json("analyze net:old.zip --piles 2,5");
    let best = analysis["moves"]
        .as_array()
        .unwrap()
        .iter()
        .map(|scored| number(&scored["score"]))
        .fold(-1.0, f64::max);
    assert!(value.abs() < 0.99 && (best - f64::from(value)).abs() < 1e-5, "{value} and {best}");

    let ending_in = |word: [u8; 4]| move |bytes: Vec<u8>| [&bytes[..bytes.len() - 4], &word].concat();
    for name in ["network.safetensors", "training.safetensors"] {
        tamper(&desk, name, ending_in(f32::NAN.to_le_bytes()));
        desk.refuse("eval bad.zip", &[name, "damaged"]);
        tamper(&desk, name, |bytes| bytes[..bytes.len() / 2].to_vec());
        desk.refuse("eval bad.zip", &[name, "damaged"]);
        tamper(&desk, name, |_| vec![0; 3 << 20]);
        desk.refuse("eval bad.zip", &[name, "limit"]);
    }
    tamper(&desk, "manifest.json", |bytes| {
        String::from_utf8(bytes).unwrap().replace("\"width\": 8", "\"width\": 9").into()
    });
    desk.refuse("eval bad.zip", &["fits the config"]);
}

#[test]
fn a_brain_that_was_packed_again_inside_a_folder_opens_whole() {
    let desk = Desk::new();
    let repack = |original: &[u8], prefixes: &[&str]| {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for name in zip::ZipArchive::new(Cursor::new(original)).unwrap().file_names().flatten() {
            for prefix in prefixes {
                zip.start_file(format!("{prefix}{name}"), zip::write::SimpleFileOptions::default()).unwrap();
                zip.write_all(&entry(original, &name)).unwrap();
            }
        }
        desk.write("packed.zip", zip.finish().unwrap().into_inner());
    };
    let saved = |path| {
        Brain::load(path).unwrap().save(desk.path("saved.zip")).unwrap();
        desk.read("saved.zip")
    };
    for fixture in ["brain-v1", "brain-v1-net", "brain-v1-pair"] {
        let path = crate::support::project(&format!("tests/fixtures/{fixture}.zip"));
        for prefixes in [&["my brain/"][..], &["__MACOSX/brain/._", "brain/"], &["runs\\brain\\"]] {
            repack(&std::fs::read(&path).unwrap(), prefixes);
            assert!(saved(desk.path("packed.zip")) == saved(path.clone()), "{fixture} in {prefixes:?}");
        }
    }
    repack(&desk.read("old.zip"), &["one/", "other/"]);
    desk.refuse("inspect packed.zip", &["2 brains"]);
}
