//! Asking a language model about the open rows.

use super::{Event, Project};
use crate::{
    config::OpinionSettings,
    error::{Error, Fix, Result},
    input::Warning,
    network::{SecretName, host_and_port},
    opinion::{Answered, Asking, Chat, Exam, Session, Standing},
    output::wait_for_lock,
    product::{Status, Verdict},
    store::Store,
    supplier::Supplier,
};
use std::{fmt, fs::File};

/// What came of asking about a supplier's open rows.
#[derive(Debug)]
#[non_exhaustive]
pub struct Asked {
    /// The supplier.
    pub supplier: String,
    /// The model.
    pub model: String,
    /// What was asked and answered, at what cost, and the exam.
    pub asking: Asking,
    /// The rows that were open, and are now matched.
    pub matched: usize,
    /// Those that are now new.
    pub new: usize,
    /// The questions that have no answer yet: past `max_rows`, or without a usable reply.
    pub left: usize,
    /// Why it stopped early. The answers until then are kept, unless the model has failed.
    pub failure: Option<Error>,
}

impl fmt::Display for Asked {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Asked { supplier, model, matched, new, left, asking, .. } = self;
        let Asking { answered, tokens_sent, tokens_received, exam, .. } = asking;
        write!(out, "{supplier}: {model} gave {answered} opinions, which make {matched} rows matched and {new} new.")?;
        if *left > 0 {
            write!(out, " {left} are still to be asked.")?;
        }
        write!(out, " Tokens: {tokens_sent} sent, {tokens_received} received.")?;
        match exam.standing {
            Standing::Passed => write!(out, " It has passed the exam: {exam}."),
            Standing::Unproven if exam.answered + *answered as u32 > 0 => {
                write!(
                    out,
                    " Its opinions are only shown until it has passed the exam, which more confirmed rows allow: {exam}."
                )
            }
            _ => Ok(()),
        }
    }
}

impl Project {
    /// Asks the model of the settings about a supplier's open rows that have no opinion yet.
    pub fn ask(&self, supplier: &str, on_progress: &(dyn Fn(&Asking) + Sync)) -> Result<Asked> {
        let mut most = self.opinion_settings()?.max_rows;
        self.ask_about(&mut self.supplier_after_answers(supplier)?, &mut most, on_progress)
    }

    /// The exam of the model of the settings, if it has been asked.
    pub fn exam(&self) -> Result<Option<Exam>> {
        let (Some(settings), Some(store)) = (&self.config.second_opinion, self.store_if_there()?) else {
            return Ok(None);
        };
        Ok(store.find_model(&settings.model, &host_and_port(&settings.url.0))?.map(|model| model.exam))
    }

    /// Drops a supplier's opinions, or else all of them and every exam. Returns their number. What a person has
    /// confirmed since stays.
    pub fn drop_opinions(&self, supplier: Option<&str>) -> Result<usize> {
        let store = self.store()?;
        store.drop_opinions(supplier.map(|name| store.supplier(name)).transpose()?.map(|info| info.id))
    }

    fn opinion_settings(&self) -> Result<&OpinionSettings> {
        let missing = || Error::file(&self.config.path, "[second_opinion] names no model", Fix::WriteSettings);
        self.config.second_opinion.as_ref().ok_or_else(missing)
    }

    /// Asks as part of a run, which needs no opinion to be right. A failure uses up what `most` allows.
    pub(super) fn ask_in_run(&self, supplier: &mut Supplier, most: &mut usize) {
        if *most == 0 || supplier.is_retired() {
            return;
        }
        let failure = self.ask_about(supplier, most, &|_| {}).map_or_else(Some, |asked| {
            if asked.asking.tokens_sent > 0 || asked.asking.answered > 0 {
                (self.on_event)(Event::Asked(&asked));
            }
            asked.failure
        });
        if let Some(error) = failure {
            *most = 0;
            (self.on_event)(Event::Warning(&Warning { cause: error.to_string(), fix: None }));
        }
    }

    /// `most` is lessened by what is asked.
    fn ask_about(
        &self,
        supplier: &mut Supplier,
        most: &mut usize,
        on_progress: &(dyn Fn(&Asking) + Sync),
    ) -> Result<Asked> {
        let (settings, _turn, store) = (self.opinion_settings()?, self.wait_to_ask()?, self.store()?);
        let chat = Chat::new(settings, self.secrets().get(&SecretName::ModelKey)?);
        let model = store.add_model(&settings.model, &host_and_port(&settings.url.0))?;
        self.bring_up_to_date(supplier, &store)?;
        let was_open: Vec<bool> = supplier.run().verdicts.iter().map(Verdict::is_open).collect();
        let mut open = supplier.open_questions();
        let unasked = open.len();
        open.truncate(*most);
        *most -= open.len();
        let has_use = !open.is_empty()
            || (model.exam.standing == Standing::Unproven
                && (0..was_open.len()).any(|at| supplier.opinion_at(at).is_some()));
        let needed =
            if has_use && model.exam.standing != Standing::Failed { Session::known_needed(open.len()) } else { 0 };
        let known = supplier.exam_questions(needed, &store.examined(model.id)?);
        let (id, writer) = (supplier.id(), Store::open(&self.store_file)?);
        let save = &mut move |answered: Answered| writer.add_opinions(id, model.id, answered);
        let (asking, mut failure) =
            Session { chat: &chat, exam: model.exam, open: &open, known: &known, save, on_progress }.run();
        if asking.exam.standing == Standing::Failed {
            let cause = format!("{} has failed the exam, so it settles nothing: {}", model.name, asking.exam);
            failure = Some(Error::refused(cause, "Choose a stronger model under [second_opinion]"));
        }
        self.bring_up_to_date(supplier, &store)?;
        let settled = supplier.run().verdicts.iter().zip(&was_open).filter(|(_, was_open)| **was_open);
        let [matched, new] = [Status::Matched, Status::New]
            .map(|status| settled.clone().filter(|(row, _)| row.status == status).count());
        let left = unasked - asking.answered;
        Ok(Asked { supplier: supplier.name().to_owned(), model: model.name, asking, matched, new, left, failure })
    }

    fn bring_up_to_date(&self, supplier: &mut Supplier, store: &Store) -> Result<()> {
        if supplier.is_stale(&self.shop()?, store)? {
            *supplier = self.load_supplier(supplier.name(), store, false)?;
        }
        Ok(())
    }

    /// Two commands at once would each pay for the same rows.
    fn wait_to_ask(&self) -> Result<File> {
        wait_for_lock(&self.store_file.with_added_extension("ask.lock"))
    }
}
