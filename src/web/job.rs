//! Long work under way, whose progress the page asks for.

use crate::shop::ShopProgress;
use std::sync::{
    Mutex, MutexGuard, PoisonError,
    atomic::{AtomicUsize, Ordering},
};

#[derive(Default)]
pub(super) struct Job {
    doing: Mutex<&'static str>,
    pub done: AtomicUsize,
    pub total: AtomicUsize,
}

impl Job {
    pub fn new(doing: &'static str) -> Job {
        Job { doing: Mutex::new(doing), ..Job::default() }
    }

    /// What is being done, how much of it is, and of how much.
    pub fn state(&self) -> (&'static str, usize, usize) {
        (*lock(&self.doing), self.done.load(Ordering::Relaxed), self.total.load(Ordering::Relaxed))
    }

    pub fn follow(&self, ShopProgress { stage, done, total }: ShopProgress) {
        *lock(&self.doing) = stage.into();
        self.count(done, total.unwrap_or(0));
    }

    pub fn count(&self, done: usize, total: usize) {
        self.done.store(done, Ordering::Relaxed);
        self.total.store(total, Ordering::Relaxed);
    }
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
