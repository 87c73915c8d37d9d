//! The list of commands in `--help`, in groups.

use clap::Command;

const GROUPS: [(&str, &[&str]); 6] = [
    ("The week", &["review", "run", "status", "approve", "push", "imported", "init"]),
    ("Suppliers' lists", &["match", "fetch", "changes", "trust", "retire", "inspect"]),
    ("Decisions", &["queue", "decide", "ask", "categories", "history", "undo"]),
    ("The shop", &["index", "search", "duplicates", "update", "item", "rollback", "export"]),
    ("Other jobs", &["merge", "strict"]),
    ("Tools", &["evaluate", "train", "bench", "completions"]),
];

/// clap has headings only for options, so the commands are written into the template.
pub fn with_groups(command: Command) -> Command {
    let styles = command.get_styles();
    let (heading, literal) = (styles.get_header(), styles.get_literal());
    let mut list = String::new();
    for (title, names) in GROUPS {
        list += &format!("{heading}{title}:{heading:#}\n");
        for own in names.iter().filter_map(|name| command.find_subcommand(name)) {
            list += &format!("  {literal}{:<12}{literal:#} {}\n", own.get_name(), own.get_about().unwrap_or_default());
        }
        list += "\n";
    }
    let template = format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{list}{heading}Options:{heading:#}\n{{options}}{{after-help}}"
    );
    command.help_template(template)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn every_command_is_in_one_group() {
        let command = crate::cli::Cli::command();
        let mut known: Vec<&str> = command.get_subcommands().map(|own| own.get_name()).collect();
        let mut grouped: Vec<&str> = super::GROUPS.iter().flat_map(|(_, names)| names.iter().copied()).collect();
        known.sort_unstable();
        grouped.sort_unstable();
        assert_eq!(grouped, known);
    }
}
