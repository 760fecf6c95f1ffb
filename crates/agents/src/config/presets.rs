//! The shipped configs, which the program holds, so that their names work in any folder.

use std::path::Path;

use games::text;

#[derive(Clone, Copy)]
pub struct Preset {
    pub name: &'static str,
    pub toml: &'static str,
}

macro_rules! presets {
    ($($name:literal),*) => { &[$(Preset { name: $name, toml: include_str!(concat!("../../../../configs/", $name, ".toml")) }),*] };
}

pub const PRESETS: &[Preset] = presets![
    "default",
    "guided",
    "fast",
    "research",
    "plain",
    "normal",
    "taught",
    "seven-piles",
    "ten-piles",
    "net-small",
    "net",
    "net-misere",
    "net-hunt",
    "net-moore",
    "net-digits",
    "net-chomp-value",
    "net-large",
    "net-chomp",
    "chomp",
    "components",
    "ablation",
    "evolve"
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
