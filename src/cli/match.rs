use super::{
    flags::{MatchFlags, OutFlags, Places, ReadFlags},
    index::CatalogFlags,
};
use skumatch::{Result, workflow::Run};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    feed: PathBuf,
    #[command(flatten)]
    catalog: CatalogFlags,
    #[command(flatten)]
    out: OutFlags,
    #[command(flatten)]
    matching: MatchFlags,
    #[command(flatten)]
    read: ReadFlags,
}

impl Args {
    pub fn run(self, places: &Places) -> Result<()> {
        let destination = self.out.destination(places, &[&self.feed])?;
        let feed = self.read.open(&self.feed)?;
        self.catalog.update(places)?;
        self.matching.with_matcher(places, |matcher| Run::once(&feed, &matcher).write(&feed, &destination))
    }
}
