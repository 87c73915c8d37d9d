use super::flags::Author;
use skumatch::{Project, Result, web::Server};

/// Do the whole week in this computer's browser, from an empty folder on
#[derive(clap::Args)]
#[command(after_help = "Example:\n  skumatch review --by Maria")]
pub struct Args {
    /// The port [default: any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    #[command(flatten)]
    author: Author,
}

impl Args {
    pub fn run(self, project: &Project) -> Result<()> {
        let server = Server::bind(project.clone(), self.port.unwrap_or(0), &self.author.name())?;
        say!("{}", server.address());
        tell!("Open this address in a browser. Each decision is saved at once; Ctrl-C stops the page.");
        server.run()
    }
}
