//! The list of commands in `--help`, grouped by what they are for. Clap has only one heading for them.

use clap::Command;
use clap::builder::Styles;

/// A command that is not named here goes in the last group.
const GROUPS: [(&str, &[&str]); 6] = [
    ("Train", &["train", "inspect", "compare", "import"]),
    ("Score and understand an agent", &["eval", "verify", "suite", "analyze", "explain"]),
    ("Play", &["battle", "tournament", "play", "serve"]),
    ("Run many jobs", &["study", "evolve", "slurm", "report"]),
    ("Get exact answers", &["solve", "grundy", "quotient", "dataset"]),
    ("Other", &[]),
];

pub(super) fn grouped(program: Command) -> Command {
    let styles = Styles::default();
    let (header, literal) = (styles.get_header(), styles.get_literal());
    let width = program.get_subcommands().map(|command| command.get_name().len()).max().unwrap_or(0);
    let is_named = |command: &&Command| GROUPS.iter().any(|(_, names)| names.contains(&command.get_name()));
    let mut list = String::new();
    for (heading, names) in GROUPS {
        let named = names.iter().filter_map(|name| program.find_subcommand(name));
        let others = program.get_subcommands().filter(|command| names.is_empty() && !is_named(command));
        list += &format!("{header}{heading}:{header:#}\n");
        for command in named.chain(others) {
            let (name, about) = (command.get_name(), command.get_about().cloned().unwrap_or_default());
            list += &format!("  {literal}{name:width$}{literal:#}  {about}\n");
        }
        list += "\n";
    }
    program.help_template(format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{list}{header}Options:{header:#}\n{{options}}\n\n\
         `nim-arena COMMAND --help` lists a command's flags."
    ))
}
