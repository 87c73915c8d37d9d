use super::flags::{Author, Places};
use skumatch::{Result, web::Server};

/// Serve the review page to this computer's browser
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
    pub fn run(self, places: &Places) -> Result<()> {
        let server = Server::bind(self.port.unwrap_or(0), &places.db, &places.index, &self.author.name())?;
        say!("{}", server.address());
        tell!("Open this address in a browser. Each decision is saved at once; Ctrl-C stops the page.");
        server.run()
    }
}
