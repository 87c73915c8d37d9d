//! A second opinion from a language model: what it is asked, and how far it is trusted.
//!
//! A `session` mixes the `exam`'s questions among the open rows', and the `chat` cannot tell them apart.

mod chat;
mod exam;
mod question;
mod session;

pub(crate) use chat::Chat;
pub use exam::{Exam, Standing};
pub(crate) use question::{Answer, Product, Question};
pub use session::Asking;
pub(crate) use session::{Answered, Session};
