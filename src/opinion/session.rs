//! Asks about a list's open rows in batches, with the exam's questions among them.

use super::{
    chat::{Chat, Completion},
    exam::{Exam, Standing},
    question::{Answer, Question},
};
use crate::{
    error::{Error, Result},
    network::each_at_once,
};
use std::{
    collections::VecDeque,
    sync::{Mutex, MutexGuard, PoisonError},
};

/// Questions in a request. More save little, and a long reply is likelier to go wrong.
const BATCH: usize = 20;
/// One question in so many is the exam's: before a model has passed, and after.
const EXAM_EVERY: [usize; 2] = [2, 7];
const IN_FLIGHT: usize = 4;
/// Each attempt halves the batch, so that the last asks the question alone.
const ATTEMPTS: u32 = 5;
/// After so many requests in a row without an answer, the server is given up.
const MOST_IN_VAIN: u32 = 6;

/// How far the asking has come.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Asking {
    /// The questions about open rows that are to be asked. Rows that read alike share one.
    pub questions: usize,
    /// Those that have their answer.
    pub answered: usize,
    /// The tokens that were sent, as the server counts them.
    pub tokens_sent: u64,
    /// Those that came back.
    pub tokens_received: u64,
    /// The model's exam, with that of earlier days.
    pub exam: Exam,
}

/// Questions with their answers, and the exam after them.
pub(crate) type Answered<'a> = (&'a [(&'a Question, Answer)], &'a Exam);

pub(crate) struct Session<'a> {
    pub chat: &'a Chat,
    pub exam: Exam,
    pub open: &'a [Question],
    pub known: &'a [Question],
    /// Gets each reply's answers as they come, so that an interruption loses none.
    pub save: &'a mut (dyn FnMut(Answered) -> Result<()> + Send),
    pub on_progress: &'a (dyn Fn(&Asking) + Sync),
}

/// A question, and how often it has been asked in vain.
type Waiting<'a> = (&'a Question, u32);

struct State<'a> {
    open: VecDeque<Waiting<'a>>,
    known: std::slice::Iter<'a, Question>,
    save: &'a mut (dyn FnMut(Answered) -> Result<()> + Send),
    progress: Asking,
    in_vain: u32,
    failure: Option<Error>,
}

impl<'a> Session<'a> {
    /// The most questions of the exam that it may need beside so many open ones.
    pub fn known_needed(open: usize) -> usize {
        const TO_PASS: usize = 250;
        TO_PASS + open / 2
    }

    /// Returns how far it came, and why it stopped if that was early.
    pub fn run(self) -> (Asking, Option<Error>) {
        let state = Mutex::new(State {
            open: self.open.iter().map(|question| (question, 0)).collect(),
            known: self.known.iter(),
            save: self.save,
            progress: Asking { questions: self.open.len(), exam: self.exam, ..Asking::default() },
            in_vain: 0,
            failure: None,
        });
        let lock = || -> MutexGuard<State> { state.lock().unwrap_or_else(PoisonError::into_inner) };
        let ask_next = || {
            let batch = lock().next_batch()?;
            let completion = self.chat.ask(&Vec::from_iter(batch.iter().map(|(question, _)| *question)));
            let mut state = lock();
            if let Err(error) = completion.and_then(|completion| state.take(batch, completion)) {
                state.failure.get_or_insert(error);
            }
            (self.on_progress)(&state.progress);
            Some(state.progress.exam.standing)
        };
        // One request at a time until the model has passed, so that a poor one costs little.
        while ask_next() == Some(Standing::Unproven) {}
        each_at_once(&[(); IN_FLIGHT], IN_FLIGHT, |()| while ask_next().is_some() {});
        let mut state = lock();
        (state.progress, state.failure.take())
    }
}

impl<'a> State<'a> {
    fn next_batch(&mut self) -> Option<Vec<Waiting<'a>>> {
        let standing = self.progress.exam.standing;
        if self.failure.is_some() || standing == Standing::Failed {
            return None;
        }
        let size = match self.open.front() {
            Some((_, attempts)) => (BATCH >> attempts).max(1),
            None if standing == Standing::Unproven => BATCH,
            None => return None,
        };
        let every = if standing == Standing::Passed { EXAM_EVERY[1] } else { EXAM_EVERY[0] };
        let own = (size - size.div_ceil(every)).clamp(1, BATCH).min(self.open.len());
        let known = if standing == Standing::Passed { own.div_ceil(every) } else { size }.min(size - own);
        let mut batch: Vec<Waiting> = self.open.drain(..own).collect();
        batch.extend(self.known.by_ref().take(known).map(|question| (question, 0)));
        batch.sort_by_cached_key(|(question, _)| question.hash());
        if batch.is_empty() { None } else { Some(batch) }
    }

    fn take(&mut self, batch: Vec<Waiting<'a>>, completion: Completion) -> Result<()> {
        let (progress, mut answers, mut answered) = (&mut self.progress, completion.answers.into_iter(), Vec::new());
        progress.tokens_sent = progress.tokens_sent.saturating_add(completion.tokens[0]);
        progress.tokens_received = progress.tokens_received.saturating_add(completion.tokens[1]);
        for (question, attempts) in batch {
            let Some(answer) = answers.next().flatten() else {
                if question.known.is_none() && attempts + 1 < ATTEMPTS {
                    self.open.push_front((question, attempts + 1));
                }
                continue;
            };
            match question.known {
                Some(_) => progress.exam.add(answer.is_sure, answer.item.as_deref() == question.right_item()),
                None => progress.answered += 1,
            }
            answered.push((question, answer));
        }
        self.in_vain = if answered.is_empty() { self.in_vain + 1 } else { 0 };
        if self.in_vain >= MOST_IN_VAIN {
            let cause = format!("the model gives no usable answers: {}", completion.fault.unwrap_or_default());
            return Err(Error::refused(cause, "Ask again later, or choose another model"));
        }
        (self.save)((&answered, &progress.exam))
    }
}
