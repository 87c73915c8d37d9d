//! A file before it is used: how it is read, a person's corrections, and then using it.

use crate::{
    error::{Error, Fix, Result},
    input::{Field, ReadOptions, Source},
    matching::{Matcher, Stage},
    product::{DecimalMark, Record, Status},
    project::{ListOptions, Project},
    supplier::Run,
    web::{
        failure::{advice, sentence},
        frame::{Frame, render},
        job::{Job, lock},
        paging::PAGE,
        replies::Done,
        session::{Session, Shared},
    },
};
use askama::Template;
use axum::{
    Json,
    extract::{Query, State},
    response::Response,
};
use std::{path::PathBuf, sync::atomic::Ordering};
use strum::VariantArray;

const PREVIEWED_ROWS: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
enum Kind {
    Catalog,
    Inventory,
    List,
    Stock,
}

/// An upload, with what the person has said about it. All of that stands in the address.
struct Upload {
    kind: Kind,
    supplier: String,
    files: Vec<PathBuf>,
    options: ReadOptions,
    list: ListOptions,
}

type Pairs = Vec<(String, String)>;

impl Upload {
    fn of(project: &Project, pairs: &Pairs) -> Result<Upload> {
        // An empty sheet or encoding is a choice too: it ends the one that was remembered.
        let given = |name: &str| pairs.iter().find(|(key, _)| key == name).map(|(_, value)| value.clone());
        let value = |name: &str| given(name).unwrap_or_default();
        let columns = pairs.iter().filter(|(key, _)| key == "column").filter_map(|(_, choice)| choice.split_once('='));
        let options = ReadOptions {
            encoding: given("encoding"),
            sheet: given("sheet"),
            columns: columns.filter_map(|(field, header)| Some((field.parse().ok()?, header.to_owned()))).collect(),
            decimal_mark: value("mark").parse().ok(),
        };
        let files = match value("recent").parse() {
            Ok(id) => vec![project.path_of_recent(&value("supplier"), id)?],
            Err(_) => project.upload_files(&value("upload"))?,
        };
        let list = ListOptions { partial: value("partial") == "true", force: value("force") == "true" };
        Ok(Upload {
            kind: value("kind").parse().unwrap_or(Kind::List),
            supplier: value("supplier"),
            files,
            options,
            list,
        })
    }

    fn is_of_supplier(&self) -> bool {
        matches!(self.kind, Kind::List | Kind::Stock)
    }

    /// The file, and the options that it was read with.
    fn read(&self, project: &Project) -> Result<(Source, ReadOptions)> {
        match self.kind {
            Kind::Catalog => project
                .read_catalog(&self.files, &self.options)
                .map(|(mut sources, options)| (sources.remove(0), options)),
            Kind::Inventory => Ok((Project::read_inventory(&self.files[0])?, ReadOptions::default())),
            Kind::List | Kind::Stock => {
                let feed =
                    project.read_file(&self.files[0], &self.supplier, &self.options, self.kind == Kind::Stock)?;
                let options = feed.options().clone();
                Ok((feed.into_source(), options))
            }
        }
    }

    /// A reading of a file that was refused, only so that its columns can be shown and chosen.
    fn read_anyhow(&self) -> Option<Source> {
        let options =
            ReadOptions { decimal_mark: Some(DecimalMark::Point), ..self.options.over(ReadOptions::default()) };
        let numbered = ReadOptions { columns: vec![(Field::Name, "#1".to_owned())], ..options.clone() };
        [options, numbered].iter().find_map(|options| Source::open(&self.files[0], options).ok())
    }
}

#[derive(Template)]
#[template(path = "preview.html")]
struct Preview {
    frame: Frame,
    upload: Upload,
    /// With what was remembered.
    options: ReadOptions,
    has_catalog: bool,
    refusal: Option<String>,
    warnings: Vec<String>,
    sheets: Vec<String>,
    summary: String,
    /// Each with its header, how a choice names it, and the field that it is read as.
    columns: Vec<(String, String, Field)>,
    cells: Vec<Vec<String>>,
    records: Vec<Record>,
}

impl Preview {
    fn name(&self) -> String {
        let names = self.upload.files.iter().filter_map(|file| file.file_name()?.to_str());
        names.collect::<Vec<_>>().join(", ")
    }

    fn show_reading(&mut self, source: &Source, options: ReadOptions) {
        self.show(source);
        (self.summary, self.options) = (format!("{} products; {}", source.len(), source.format()), options);
        self.records = source.iter().take(PREVIEWED_ROWS).collect();
        self.warnings.extend(source.warnings().iter().map(|warning| warning.with_advice(advice) + "."));
        self.warnings.extend(source.faults().iter().take(PREVIEWED_ROWS).map(|fault| format!("{fault}.")));
        for warning in source.warnings() {
            if let Some(Fix::ChooseSheet(names)) = &warning.fix {
                self.sheets.extend(names.iter().cloned());
            }
        }
    }

    fn show(&mut self, source: &Source) {
        let (sheets, cells) = (source.sheets(), source.cells());
        self.sheets.extend(sheets.iter().filter_map(|sheet| sheet.name.clone()));
        let column = |header: String| {
            let read = sheets.iter().flat_map(|sheet| &sheet.columns).find(|(known, _)| *known == header);
            let field =
                if self.refusal.is_some() { None } else { read.and_then(|(_, fields)| fields.first()?.parse().ok()) };
            // A header that is missing or repeated ends in its number.
            let number = header
                .rsplit_once('#')
                .filter(|(_, number)| number.parse::<u32>().is_ok())
                .map(|(_, number)| format!("#{number}"));
            let reference = number.unwrap_or(header.clone());
            let chosen =
                self.upload.options.columns.iter().find(|(_, chosen)| *chosen == reference).map(|(field, _)| *field);
            (header, reference, chosen.or(field).unwrap_or(Field::Other))
        };
        self.columns = source.headers().into_iter().take(PAGE).map(column).collect();
        let start = |cell: &str| cell.chars().take(80).collect();
        self.cells = (0..source.len().min(PREVIEWED_ROWS))
            .map(|at| cells(at).into_iter().take(PAGE).map(start).collect())
            .collect();
    }
}

pub(super) async fn page(State(shared): State<Shared>, Query(pairs): Query<Pairs>) -> Response {
    let show = move |session: &Session, _: &_| {
        let (project, heard) = session.listening();
        let upload = Upload::of(&project, &pairs)?;
        let read = upload.read(&project);
        let (warnings, refusal) = (lock(&heard).clone(), read.as_ref().err().map(sentence));
        let (frame, options, has_catalog) = (session.frame("files"), upload.options.clone(), project.index().is_ok());
        let (sheets, summary, columns, cells, records) = Default::default();
        let mut page = Preview {
            frame,
            upload,
            options,
            has_catalog,
            refusal,
            warnings,
            sheets,
            summary,
            columns,
            cells,
            records,
        };
        match read {
            Ok((source, options)) => page.show_reading(&source, options),
            Err(Error::File { fix: Fix::ChooseSheet(names), .. }) => page.sheets = names,
            Err(_) if page.upload.kind == Kind::Inventory => {}
            Err(_) => page.upload.read_anyhow().iter().for_each(|source| page.show(source)),
        }
        render(&page)
    };
    shared.serve_long("Reading", show).await
}

pub(super) async fn take(State(shared): State<Shared>, Query(pairs): Query<Pairs>) -> Response {
    let take = move |session: &Session, job: &Job| {
        let (project, heard) = session.listening();
        let upload = Upload::of(&project, &pairs)?;
        let (message, go_to) = match upload.kind {
            Kind::Catalog => {
                project.use_uploaded_catalog(&upload.files, &upload.options, upload.list.force)?;
                (format!("The catalog has {} items.", project.index()?.len()), "/")
            }
            Kind::Inventory => {
                project.use_uploaded_inventory(&upload.files[0])?;
                ("The inventory export is kept.".to_owned(), "/update")
            }
            Kind::List | Kind::Stock => (upload.record(&project, job)?, "/"),
        };
        let message = lock(&heard).iter().fold(message, |message, warning| format!("{message} Note: {warning}"));
        Ok(Json(Done { message, undo: None, go_to: Some(go_to.to_owned()) }))
    };
    shared.serve_long("Reading and matching", take).await
}

impl Upload {
    /// Returns what became of its rows, in words.
    fn record(&self, project: &Project, job: &Job) -> Result<String> {
        let feed = project.read_file(&self.files[0], &self.supplier, &self.options, self.kind == Kind::Stock)?;
        job.count(0, feed.source().len());
        let on_progress = |stage, rows| {
            if stage == Stage::Candidates {
                job.done.fetch_add(rows, Ordering::Relaxed);
            }
        };
        let index = project.index()?;
        let run = project.record(&feed, self.list, Some(Matcher::new(&index).with_progress(&on_progress)))?;
        let is_stock = project.recent_files(&self.supplier)?.first().is_some_and(|newest| newest.is_stock);
        if !is_stock {
            return Ok(counts(&run));
        }
        let supplier = project.supplier(&self.supplier)?;
        let listed = run.keys.iter().filter(|key| supplier.row(key).is_some()).count();
        Ok(format!("Stock is recorded from {} lines, of which {listed} name a row of the list.", run.rows.len()))
    }
}

fn counts(run: &Run) -> String {
    let counts = Status::VARIANTS.iter().map(|status| (run.count(*status), status)).filter(|(count, _)| *count > 0);
    let words = |(count, status): (usize, &Status)| {
        format!("{count} {}{status}", if *status == Status::Review { "to " } else { "" })
    };
    format!("{} rows: {}.", run.rows.len(), counts.map(words).collect::<Vec<_>>().join(", "))
}
