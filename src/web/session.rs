//! What the page keeps between requests, and how a request's work is run.

use super::{
    failure::{Failure, advice},
    frame::{Frame, fingerprint},
    job::{Job, lock},
    replies::{Done, Report},
};
use crate::{
    error::{Error, Result},
    project::{DuplicateGroup, Event, ItemQuestion, Project},
    shop::ShopReading,
    store::Batch,
    supplier::Supplier,
    update::Plan,
};
use axum::{
    Json,
    extract::{Request, State},
    http::Method,
    middleware::Next,
    response::{IntoResponse, Response},
};
use std::{
    collections::VecDeque,
    sync::{
        Arc, Mutex, MutexGuard, Weak,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

/// So many suppliers stay loaded, so that a decision does not load a whole list again.
const SUPPLIERS_KEPT: usize = 3;

/// A connected shop is slow to read, so a plan that is only shown may rest on a reading this old. A push reads anew.
const READING_KEPT: Duration = Duration::from_secs(600);

type Slot = Arc<Mutex<Option<Supplier>>>;

#[derive(Clone)]
pub(super) struct Shared(Arc<Kept>);

struct Kept {
    project: Project,
    reviewer: String,
    /// The most recently used last. Each has a lock of its own.
    suppliers: Mutex<VecDeque<(String, Slot)>>,
    duplicates: Mutex<Option<FoundDuplicates>>,
    items: Mutex<Option<FoundItems>>,
    reading: Mutex<Option<KeptReading>>,
    report: Mutex<Arc<Report>>,
    jobs: Mutex<Vec<Weak<Job>>>,
    /// The matcher is learning from a supplier's answers.
    is_learning: AtomicBool,
    /// Long work has threads of its own, or a short request would queue behind it.
    long_work: rayon::ThreadPool,
}

/// The catalog's duplicates, with the build of the index and the revision of its decisions that they hold for.
pub(super) type FoundDuplicates = ((String, i64), Arc<Vec<DuplicateGroup>>);

/// The queue by item, with the build of the index and the revision of the suppliers that it holds for.
pub(super) type FoundItems = ((String, i64), Arc<Vec<ItemQuestion>>);

#[derive(Clone)]
struct KeptReading {
    reading: Arc<ShopReading>,
    read_at: Instant,
    /// The settings that it was read under.
    settings: String,
}

/// One request's view of the project, with the settings as they are now.
pub(super) struct Session {
    pub project: Project,
    shared: Shared,
}

impl Shared {
    pub fn new(project: Project, reviewer: &str) -> Result<Shared> {
        let long_work = rayon::ThreadPoolBuilder::new()
            .build()
            .map_err(|error| Error::refused(format!("no thread can be started ({error})"), "Try again"))?;
        let ((suppliers, duplicates, items, reading, report, jobs, is_learning), reviewer) =
            (Default::default(), reviewer.to_owned());
        Ok(Shared(Arc::new(Kept {
            project,
            reviewer,
            suppliers,
            duplicates,
            items,
            reading,
            report,
            jobs,
            is_learning,
            long_work,
        })))
    }

    pub async fn serve<T: IntoResponse>(self, work: impl FnOnce(&Session) -> Result<T> + Send + 'static) -> Response {
        let respond = move || {
            let session = self.0.project.with_current_settings().map(|project| Session { project, shared: self });
            session
                .and_then(|session| work(&session))
                .map_or_else(|error| Failure::from(error).into_response(), T::into_response)
        };
        let failed = |_| Failure::from(Error::refused("skumatch could not finish this", "Try again")).into_response();
        tokio::task::spawn_blocking(respond).await.unwrap_or_else(failed)
    }

    pub async fn serve_supplier<T: IntoResponse>(
        self,
        name: String,
        work: impl FnOnce(&Session, &mut Supplier) -> Result<T> + Send + 'static,
    ) -> Response {
        self.serve(move |session| session.with_supplier(&name, |supplier| work(session, supplier))).await
    }

    /// For work that may take seconds. `doing` is shown meanwhile.
    pub async fn serve_long<T: IntoResponse + Send>(
        self,
        doing: &'static str,
        work: impl FnOnce(&Session, &Job) -> Result<T> + Send + 'static,
    ) -> Response {
        let job = Arc::new(Job::new(doing));
        lock(&self.0.jobs).retain(|job| job.strong_count() > 0);
        lock(&self.0.jobs).push(Arc::downgrade(&job));
        self.serve(move |session| session.shared.0.long_work.install(|| work(session, &job))).await
    }
}

impl Session {
    pub fn reviewer(&self) -> &str {
        &self.shared.0.reviewer
    }

    /// The project, and the warnings that it gives from now on.
    pub fn listening(&self) -> (Project, Arc<Mutex<Vec<String>>>) {
        let warnings = Arc::<Mutex<Vec<String>>>::default();
        let heard = warnings.clone();
        let listen = move |event: Event| {
            if let Event::Warning(warning) = event {
                lock(&heard).push(warning.with_advice(advice) + ".");
            }
        };
        (self.project.clone().with_events(listen), warnings)
    }

    pub fn frame(&self, page: &'static str) -> Frame {
        Frame { page, project: project_id(&self.project), ..Frame::default() }
    }

    pub fn supplier_frame(&self, page: &'static str, supplier: &Supplier) -> Result<Frame> {
        Ok(Frame { progress: Some(supplier.progress()), suppliers: self.project.supplier_names()?, ..self.frame(page) })
    }

    pub fn items(&self) -> MutexGuard<'_, Option<FoundItems>> {
        lock(&self.shared.0.items)
    }

    pub fn duplicates(&self) -> MutexGuard<'_, Option<FoundDuplicates>> {
        lock(&self.shared.0.duplicates)
    }

    pub fn report(&self) -> MutexGuard<'_, Arc<Report>> {
        lock(&self.shared.0.report)
    }

    /// The shop as it was read a short while ago, unless the catalog or the settings have changed since.
    pub fn last_reading(&self, job: &Job) -> Result<Arc<ShopReading>> {
        let (project, kept) = (&self.project, lock(&self.shared.0.reading).clone());
        if let Some(KeptReading { reading, read_at, settings }) = kept
            && read_at.elapsed() < READING_KEPT
            && settings == project.config().text
            && project.index().is_ok_and(|index| index.build_id() == reading.index().build_id())
        {
            return Ok(reading);
        }
        let (reading, settings) = (Arc::new(project.read_shop(&|now| job.follow(now))?), project.config().text.clone());
        *lock(&self.shared.0.reading) =
            Some(KeptReading { reading: reading.clone(), read_at: Instant::now(), settings });
        Ok(reading)
    }

    pub fn forget_reading(&self) {
        *lock(&self.shared.0.reading) = None;
    }

    pub fn is_connected(&self) -> bool {
        self.project.config().connected_platform().is_some()
    }

    pub fn plan(&self, job: &Job) -> Result<Plan> {
        if !self.is_connected() {
            self.forget_reading();
        }
        self.project.plan_from(&*self.last_reading(job)?)
    }

    fn slot(&self, name: &str) -> Slot {
        let mut kept = lock(&self.shared.0.suppliers);
        let entry = kept.iter().position(|(known, _)| known == name).and_then(|at| kept.remove(at));
        let entry = entry.unwrap_or_else(|| (name.to_owned(), Slot::default()));
        kept.push_back(entry.clone());
        let surplus = kept.len().saturating_sub(SUPPLIERS_KEPT);
        kept.drain(..surplus);
        entry.1
    }

    /// Lends the supplier as it stands now.
    pub fn with_supplier<T>(&self, name: &str, work: impl FnOnce(&mut Supplier) -> Result<T>) -> Result<T> {
        let slot = self.slot(&self.project.chosen_suppliers(Some(name))?.concat());
        let mut slot = lock(&slot);
        let current = self.project.current(slot.take(), name)?;
        work(slot.insert(current))
    }

    /// Matches a list again in the light of its answers, while the person goes on with the next question.
    pub fn learn_behind(&self, name: &str) {
        if self.shared.0.is_learning.swap(true, Ordering::Relaxed) {
            return;
        }
        let (project, shared, slot, name) =
            (self.project.clone(), self.shared.clone(), self.slot(name), name.to_owned());
        self.shared.0.long_work.spawn(move || {
            // A failure costs only what would have been learned, and the next request meets it too.
            if let Ok(fit) = &mut project.learn(&name)
                && let Some(supplier) = lock(&slot).as_mut()
            {
                project.adopt(supplier, fit).ok();
            }
            shared.0.is_learning.store(false, Ordering::Relaxed);
        });
    }

    /// The answer to a request that stored a batch.
    pub fn saved(&self, batch: Batch) -> Result<Json<Done>> {
        let undo = Some(self.project.undo_of(&batch)?);
        Ok(Json(Done { message: format!("Saved: {}.", batch.summary), undo, go_to: None }))
    }
}

/// Names the project, so that a tab that was left open from another cannot change this one.
fn project_id(project: &Project) -> String {
    fingerprint(&std::path::absolute(project.store_file()).ok())
}

pub(super) async fn refuse_other_project(State(shared): State<Shared>, request: Request, next: Next) -> Response {
    let is_other = request.headers().get("skumatch-project").is_some_and(|id| *id != project_id(&shared.0.project));
    if is_other && request.method() != Method::GET {
        return Failure::from(Error::refused(
            "Nothing was saved: this tab shows another shop's store",
            "Load the page again",
        ))
        .into_response();
    }
    next.run(request).await
}

pub(super) async fn progress(State(shared): State<Shared>) -> Response {
    let job = lock(&shared.0.jobs).iter().rev().find_map(Weak::upgrade);
    let state = job.map(|job| job.state());
    Json(state).into_response()
}
