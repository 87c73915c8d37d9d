use super::{flags::MatchFlags, index::CatalogFlags, reading::ReadFlags};
use skumatch::{Destination, Error, Project, Result, Run, matching::Stage};
use std::{path::PathBuf, sync::Mutex, time::Instant};

/// Time a match, stage by stage
#[derive(clap::Args)]
#[command(after_help = "Example:\n  skumatch bench feed.csv")]
pub struct Args {
    /// The feed
    feed: PathBuf,
    #[command(flatten)]
    catalog: CatalogFlags,
    #[command(flatten)]
    matching: MatchFlags,
    #[command(flatten)]
    read: ReadFlags,
}

impl Args {
    pub fn run(self, project: &Project) -> Result<()> {
        self.catalog.update(project)?;
        let scratch = tempfile::tempdir().map_err(|error| Error::unwritable(&std::env::temp_dir(), error))?;
        let (start, ends) = (Instant::now(), Mutex::new(Vec::<(String, f64)>::new()));
        // A stage ends when it last reports.
        let end = |stage: String| {
            let Ok(mut ends) = ends.lock() else { return };
            ends.pop_if(|(last, _)| *last == stage);
            ends.push((stage, start.elapsed().as_secs_f64()));
        };
        let feed = self.read.open(&self.feed)?;
        self.matching.with_matcher(project, |matcher| {
            end("reading".to_owned());
            let on_progress = |stage: Stage, _| end(stage.to_string());
            let run = Run::once(&feed, &matcher.with_progress(&on_progress));
            run.write(&feed, &Destination::file(scratch.path().join("result.jsonl"), &[])?)
                .map(|()| end("writing".to_owned()))
        })?;
        let mut total = 0.0;
        for (stage, end) in ends.into_inner().unwrap_or_default() {
            say!("{stage:<11} {:>8.1} ms", (end - std::mem::replace(&mut total, end)) * 1e3);
        }
        say!(
            "{:<11} {:>8.1} ms for {} rows: {:.0} rows a second on {} threads",
            "total",
            total * 1e3,
            feed.len(),
            feed.len() as f64 / total,
            rayon::current_num_threads()
        );
        Ok(())
    }
}
