use super::Cli;
use clap::CommandFactory;
use skumatch::Result;

/// Print a script that completes commands in a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  skumatch completions bash > ~/.local/share/bash-completion/completions/skumatch")]
pub struct Args {
    /// The shell
    shell: clap_complete::Shell,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "skumatch", &mut script);
        say!("{}", String::from_utf8_lossy(&script));
        Ok(())
    }
}
