//! A few requests in flight. They wait on others, so they get threads of their own and not the cores' pool.

use std::sync::{
    OnceLock,
    atomic::{AtomicUsize, Ordering},
};

/// The outcome of `work` for each task, in their order.
pub(crate) fn each_at_once<T: Sync, R: Send + Sync>(
    tasks: &[T],
    at_once: usize,
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    let (next, outcomes) = (AtomicUsize::new(0), Vec::from_iter(tasks.iter().map(|_| OnceLock::new())));
    std::thread::scope(|scope| {
        for _ in 0..at_once.min(tasks.len()) {
            scope.spawn(|| {
                let places = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                for at in places.take_while(|at| *at < tasks.len()) {
                    outcomes[at].get_or_init(|| work(&tasks[at]));
                }
            });
        }
    });
    outcomes.into_iter().filter_map(OnceLock::into_inner).collect()
}
