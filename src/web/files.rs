//! Bringing files in: an upload, a preview of how it is read, and then using it.

use super::{
    failure::{Failure, advice, sentence},
    frame::Frame,
    render,
    session::{Done, Job, Session, Shared, lock},
    table::PAGE,
};
use crate::{
    config::Edit,
    error::{Error, Fix, Result},
    input::{Field, ReadOptions, Source, check_size},
    matching::{Matcher, Stage},
    product::{DecimalMark, Record, Status},
    project::{Event, ListOptions, Project},
};
use askama::Template;
use axum::{
    Json,
    body::Body,
    extract::{Query, State},
    http::{HeaderMap, header},
    response::{IntoResponse, Response},
};
use serde::Deserialize;
use std::{
    path::PathBuf,
    sync::{Arc, Mutex, atomic::Ordering},
    time::{Duration, UNIX_EPOCH},
};
use strum::VariantArray;

const PREVIEWED_ROWS: usize = 6;

#[derive(Template)]
#[template(path = "files.html")]
struct Page {
    frame: Frame,
    catalog: Vec<String>,
    suppliers: Vec<String>,
}

pub(super) async fn page(State(shared): State<Shared>) -> Response {
    shared
        .serve(|session| {
            let names = session
                .project
                .catalog_origin()
                .files
                .into_iter()
                .filter_map(|file| Some(file.file_name()?.to_string_lossy().into_owned()));
            render(&Page {
                frame: Frame::of("files", session),
                catalog: names.collect(),
                suppliers: session.project.supplier_names()?,
            })
        })
        .await
}

#[derive(Deserialize)]
pub(super) struct Uploading {
    /// The upload that this is a further file of.
    upload: Option<String>,
    name: String,
    /// When the file was last modified, in milliseconds.
    modified: Option<u64>,
}

/// Answers with the name of the upload.
pub(super) async fn upload(
    State(shared): State<Shared>,
    Query(file): Query<Uploading>,
    headers: HeaderMap,
    body: Body,
) -> Response {
    let size =
        headers.get(header::CONTENT_LENGTH).and_then(|size| size.to_str().ok()?.parse().ok()).unwrap_or(u64::MAX);
    let content = match check_size(file.name.as_ref(), size) {
        Ok(()) => axum::body::to_bytes(body, size as usize)
            .await
            .map_err(|error| Error::unreadable(file.name.as_ref(), error)),
        Err(error) => Err(error),
    };
    let date = file.modified.and_then(|time| UNIX_EPOCH.checked_add(Duration::from_millis(time)));
    match content {
        Ok(content) => {
            shared
                .serve(move |session| {
                    session.project.keep_upload(file.upload.as_deref(), &file.name, &content, date).map(Json)
                })
                .await
        }
        Err(error) => Failure::from(error).into_response(),
    }
}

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
}

type Pairs = Vec<(String, String)>;

impl Upload {
    fn of(project: &Project, pairs: &Pairs) -> Result<Upload> {
        let value = |name: &str| {
            pairs.iter().find(|(key, value)| key == name && !value.is_empty()).map(|(_, value)| value.clone())
        };
        let columns = pairs.iter().filter(|(key, _)| key == "column").filter_map(|(_, choice)| choice.split_once('='));
        let options = ReadOptions {
            encoding: value("encoding"),
            sheet: value("sheet"),
            columns: columns.filter_map(|(field, header)| Some((field.parse().ok()?, header.to_owned()))).collect(),
            decimal_mark: value("mark").and_then(|mark| mark.parse().ok()),
        };
        let (kind, files) = (
            value("kind").and_then(|kind| kind.parse().ok()),
            project.upload_files(&value("upload").unwrap_or_default())?,
        );
        Ok(Upload { kind: kind.unwrap_or(Kind::List), supplier: value("supplier").unwrap_or_default(), files, options })
    }

    fn read(&self, project: &Project, options: &ReadOptions) -> Result<Source> {
        match self.kind {
            Kind::Catalog => project.read_catalog(&self.files, options).map(|mut sources| sources.remove(0)),
            Kind::Inventory => Source::open(&self.files[0], options),
            Kind::List | Kind::Stock => {
                Ok(project.read_file(&self.files[0], &self.supplier, options, self.kind == Kind::Stock)?.into_source())
            }
        }
    }

    /// A reading of a file that was refused, only so that its columns can be shown and chosen.
    fn read_anyhow(&self) -> Option<Source> {
        let options = ReadOptions { decimal_mark: Some(DecimalMark::Point), ..self.options.clone() };
        let numbered = ReadOptions { columns: vec![(Field::Name, "#1".to_owned())], ..options.clone() };
        [options, numbered].iter().find_map(|options| Source::open(&self.files[0], options).ok())
    }
}

#[derive(Template)]
#[template(path = "preview.html")]
struct Preview {
    frame: Frame,
    upload: Upload,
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

    fn show(&mut self, source: &Source) {
        let (sheets, cells) = (source.sheets(), source.cells());
        self.sheets.extend(sheets.iter().filter_map(|sheet| sheet.name.clone()));
        let column = |header: String| {
            let read = sheets.iter().flat_map(|sheet| &sheet.columns).find(|(known, _)| *known == header);
            let field = read.and_then(|(_, fields)| fields.first()?.parse().ok()).filter(|_| self.refusal.is_none());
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

/// The project, and the warnings that it gives from now on.
fn listening(project: &Project) -> (Project, Arc<Mutex<Vec<String>>>) {
    let warnings = Arc::<Mutex<Vec<String>>>::default();
    let heard = warnings.clone();
    let listen = move |event: Event| {
        if let Event::Warning(warning) = event {
            lock(&heard).push(warning.with_advice(advice) + ".");
        }
    };
    (project.clone().with_events(listen), warnings)
}

pub(super) async fn preview(State(shared): State<Shared>, Query(pairs): Query<Pairs>) -> Response {
    shared
        .serve_long("Reading", move |session, _| {
            let (project, heard) = listening(&session.project);
            let upload = Upload::of(&project, &pairs)?;
            let read = upload.read(&project, &upload.options);
            let (warnings, refusal) = (lock(&heard).clone(), read.as_ref().err().map(sentence));
            let (sheets, summary, columns, cells, records) = Default::default();
            let mut page = Preview {
                frame: Frame::of("files", session),
                upload,
                refusal,
                warnings,
                sheets,
                summary,
                columns,
                cells,
                records,
            };
            match read {
                Ok(source) => {
                    page.show(&source);
                    page.summary = format!("{} products; {}", source.len(), source.format());
                    page.records = source.iter().take(PREVIEWED_ROWS).collect();
                    page.warnings.extend(source.warnings().iter().map(|warning| warning.with_advice(advice) + "."));
                    page.warnings.extend(source.faults().iter().take(PREVIEWED_ROWS).map(|fault| format!("{fault}.")));
                    let offered = source.warnings().iter().filter_map(|warning| {
                        if let Some(Fix::ChooseSheet(names)) = &warning.fix { Some(names) } else { None }
                    });
                    page.sheets.extend(offered.flatten().cloned());
                }
                Err(Error::File { fix: Fix::ChooseSheet(names), .. }) => page.sheets = names,
                Err(_) => page.upload.read_anyhow().iter().for_each(|source| page.show(source)),
            }
            render(&page)
        })
        .await
}

#[derive(Deserialize)]
pub(super) struct Taking {
    force: bool,
    partial: bool,
}

pub(super) async fn take(
    State(shared): State<Shared>,
    Query(pairs): Query<Pairs>,
    Json(taking): Json<Taking>,
) -> Response {
    shared
        .serve_long("Reading and matching", move |session, job| {
            taking.carry_out(session, &Upload::of(&session.project, &pairs)?, job).map(Json)
        })
        .await
}

impl Taking {
    fn carry_out(&self, session: &Session, upload: &Upload, job: &Job) -> Result<Done> {
        let (project, heard) = listening(&session.project);
        let settings: Vec<String> = upload.files.iter().map(|file| project.as_setting(file)).collect();
        let (message, go_to) = match upload.kind {
            Kind::Catalog => {
                project.index_catalog(&upload.files, &upload.options, self.force)?;
                if !project.config().shop.catalog.is_empty() {
                    project.edit_settings(&[Edit::set(
                        &["shop", "catalog"],
                        settings.iter().collect::<toml_edit::Array>(),
                    )])?;
                }
                (format!("The catalog has {} items.", project.index()?.len()), "/".to_owned())
            }
            Kind::Inventory => {
                upload.read(&project, &upload.options)?;
                project.edit_settings(&[Edit::set(&["shop", "inventory"], &settings[0])])?;
                ("The inventory export is kept.".to_owned(), "/update".to_owned())
            }
            Kind::List | Kind::Stock => {
                let (feed, index) = (
                    project.read_file(
                        &upload.files[0],
                        &upload.supplier,
                        &upload.options,
                        upload.kind == Kind::Stock,
                    )?,
                    project.index()?,
                );
                job.total.store(feed.source().len(), Ordering::Relaxed);
                let on_progress = |stage, rows| {
                    _ = job.done.fetch_add(if stage == Stage::Candidates { rows } else { 0 }, Ordering::Relaxed)
                };
                let options = ListOptions { partial: self.partial, force: self.force };
                let run = project.record(&feed, options, Some(Matcher::new(&index).with_progress(&on_progress)))?;
                let [matched, review, new] =
                    [Status::Matched, Status::Review, Status::New].map(|status| run.count(status));
                (format!("{} rows: {matched} matched, {review} to review, {new} new.", run.rows.len()), "/".to_owned())
            }
        };
        let message = lock(&heard).iter().fold(message, |message, warning| format!("{message} Note: {warning}"));
        Ok(Done { message, undo: None, go_to: Some(go_to) })
    }
}
