use super::{
    flags::Author,
    reading::ReadFlags,
    terminal::{confirm, counted, report_batch},
};
use skumatch::{
    Project, Result,
    strict::{Counts, HashFile, Key, Plan, Report, hash_catalog, hash_supplier},
};
use std::path::PathBuf;

/// Match by count on hashes, with no score and no raw values
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  skumatch strict key shop.key\n  skumatch strict hash shop.csv --key-file shop.key --out items.jsonl\n  \
    skumatch strict hash feed.csv --key-file shop.key --supplier Acme --out rows.jsonl\n  skumatch strict classify rows.jsonl items.jsonl --out report.json\n  \
    skumatch strict apply report.json rows.jsonl items.jsonl --key-file shop.key --supplier Acme --save"
)]
pub struct Args {
    #[command(subcommand)]
    step: Step,
}

#[derive(clap::Subcommand)]
enum Step {
    /// Make a key
    Key {
        /// The new key file
        file: PathBuf,
    },
    /// Turn a feed or a catalog into keyed hashes
    Hash(Hash),
    /// Give each hashed row one of five outcomes. Needs no key
    Classify {
        /// The feed's hashes
        rows: PathBuf,
        /// The catalog's hashes
        items: PathBuf,
        /// The report
        #[arg(long, value_name = "REPORT.json")]
        out: PathBuf,
    },
    /// Check a report and confirm its proposals
    Apply(Apply),
}

#[derive(clap::Args)]
struct Hash {
    /// A feed or a catalog
    file: PathBuf,
    /// The key
    #[arg(long, value_name = "FILE")]
    key_file: PathBuf,
    /// Hash only this supplier's rows that have no confirmed mapping, with its categories mapped
    #[arg(long, value_name = "NAME")]
    supplier: Option<String>,
    /// The file of hashes
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    read: ReadFlags,
}

#[derive(clap::Args)]
struct Apply {
    /// The report
    report: PathBuf,
    /// The feed's hashes
    rows: PathBuf,
    /// The catalog's hashes
    items: PathBuf,
    /// The key
    #[arg(long, value_name = "FILE")]
    key_file: PathBuf,
    /// The supplier whose rows these are
    #[arg(long, value_name = "NAME")]
    supplier: String,
    /// Do not ask
    #[arg(long)]
    yes: bool,
    /// Store the batch. Without this, it is only tried in memory
    #[arg(long)]
    save: bool,
    #[command(flatten)]
    author: Author,
}

impl Args {
    pub fn run(self, project: &Project) -> Result<()> {
        match self.step {
            Step::Key { file } => {
                Key::create(&file).map(|_| tell!("Wrote a key to {}. Keep it from whoever classifies.", file.display()))
            }
            Step::Hash(hash) => hash.run(project),
            Step::Classify { rows, items, out } => {
                let report = Report::classify(&HashFile::read(&rows)?, &HashFile::read(&items)?)?;
                report.write(&out, &project.kept_files(&[&rows, &items])).map(|()| tell_counts(report.counts))
            }
            Step::Apply(apply) => apply.run(project),
        }
    }
}

fn tell_counts(Counts { incomplete, proposed, tie, near, no_match }: Counts) {
    tell!("{proposed} proposed, {tie} tie, {near} near, {no_match} no_match, {incomplete} incomplete.");
}

impl Hash {
    fn run(self, project: &Project) -> Result<()> {
        let key = Key::read(&self.key_file)?;
        let hashes = match &self.supplier {
            None => hash_catalog(&self.read.open(&self.file)?, &key),
            Some(supplier) => {
                let recorded = project.supplier(supplier)?;
                hash_supplier(project.read_feed(&self.file, supplier, &self.read.options())?.source(), &key, recorded)?
            }
        };
        hashes.write(&self.out, &project.kept_files(&[&self.file, &self.key_file]))?;
        let (records, incomplete) = hashes.counts();
        tell!("Hashed {}; {incomplete} lack a name, family, category, size or cost.", counted(records, "record"));
        Ok(())
    }
}

impl Apply {
    fn run(self, project: &Project) -> Result<()> {
        let (report, rows, key) =
            (Report::read(&self.report)?, HashFile::read(&self.rows)?, Key::read(&self.key_file)?);
        let counts = report.counts;
        let items = HashFile::read(&self.items)?;
        let plan = Plan::verify(report, &rows, &items, &key)?;
        let supplier = project.supplier(&self.supplier)?;
        tell_counts(counts);
        confirm(
            &format!(
                "Apply {}{}?",
                counted(counts.proposed, "proposal"),
                if self.save { " and save" } else { " in memory" }
            ),
            self.yes,
        )?;
        let applied = plan.apply(supplier, self.save.then(|| self.author.name()).as_deref())?;
        say!("before: {}\nafter:  {}", applied.before, applied.after);
        match applied.batch {
            Some(batch) => report_batch(&batch),
            None if self.save => tell!("There was nothing to save."),
            None => tell!(
                "Nothing was saved. --save stores this as one batch, and sends {} to review.",
                counted(applied.sent_to_review, "row")
            ),
        }
        Ok(())
    }
}
