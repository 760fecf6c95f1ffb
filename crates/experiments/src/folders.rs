//! The kinds of folder that hold experiments. None of them may share a folder with another, or with a training run.

/// The file that distinguishes a folder of one kind of work from any other.
pub struct FolderFormat {
    /// The file that says what the work is.
    pub plan: &'static str,
    /// How that file always starts.
    pub header: &'static str,
}

pub const STUDY_FOLDER: FolderFormat = FolderFormat {
    plan: "plan.toml",
    header: "# The study in this folder, as nim-arena wrote it out. `ablate --config` takes this file too.\n",
};

pub const TOURNAMENT_FOLDER: FolderFormat =
    FolderFormat { plan: "tournament.json", header: "{\n  \"format_version\"" };

pub(crate) const EVOLUTION_FOLDER: FolderFormat = FolderFormat {
    plan: "evolution.toml",
    header: "# The evolution in this folder, as nim-arena wrote it out. `evolve --config` takes this file too.\n",
};

pub const SUITE_FOLDER: FolderFormat = FolderFormat { plan: "suite.json", ..TOURNAMENT_FOLDER };

pub(crate) const EXPERIMENT_FOLDERS: [&FolderFormat; 4] =
    [&STUDY_FOLDER, &TOURNAMENT_FOLDER, &EVOLUTION_FOLDER, &SUITE_FOLDER];
