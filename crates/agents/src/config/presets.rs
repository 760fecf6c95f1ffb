//! The shipped configs, which the program holds, so that their names work in any folder.

use std::path::Path;

use games::text;

#[derive(Clone, Copy)]
pub struct Preset {
    /// What it is listed under.
    pub group: &'static str,
    pub name: &'static str,
    pub toml: &'static str,
}

macro_rules! presets {
    ($($group:literal: $($name:literal),*;)*) => {
        &[$($(Preset {
            group: $group,
            name: $name,
            toml: include_str!(concat!("../../../../configs/", $name, ".toml")),
        }),*),*]
    };
}

pub const PRESETS: &[Preset] = presets![
    "Start here": "default", "plain", "net-small", "ablation";
    "The ensemble on other boards": "normal", "seven-piles", "ten-piles", "chomp", "components";
    "The ensemble with other budgets": "fast", "research", "evolve";
    "Networks on Nim": "net", "net-misere", "net-hunt", "net-large", "net-digits";
    "Networks on other games": "net-moore", "net-chomp-value", "net-chomp";
    "Other names": "guided", "taught";
];

impl Preset {
    /// The one that a name such as `net` or `configs/net.toml` means, unless there is such a file.
    pub fn at(path: &Path) -> Option<Self> {
        let typed = text::fold(path.to_str().filter(|_| !path.exists() || path.is_dir())?).replace('\\', "/");
        let in_configs = typed
            .trim_start_matches("./")
            .strip_prefix("configs/")
            .and_then(|file| file.strip_suffix(".toml"));
        PRESETS.iter().copied().find(|preset| preset.name == in_configs.unwrap_or(&typed))
    }

    /// The first sentence of its opening comment.
    pub fn about(self) -> String {
        let comment = text::join(self.toml.lines().map_while(|line| line.strip_prefix("# ")), " ");
        comment.split(". ").next().unwrap_or("").trim_end_matches('.').to_owned()
    }
}
