//! One file a page. Each handler is a thin caller of a `Project` operation, through the session.

mod categories;
mod check;
mod connections;
mod downloads;
mod drafts;
mod duplicates;
mod files;
mod history;
mod items;
mod plan;
mod preview;
mod push;
mod queue;
mod settings;
mod supplier;
mod table;
mod update;
mod week;

use super::session::Shared;
use axum::{
    Router,
    routing::{get, post},
};

pub(super) fn routes() -> Router<Shared> {
    Router::new()
        .route("/", get(week::page))
        .route("/week/update", get(week::update_tasks))
        .route("/files", get(files::page).post(files::upload))
        .route("/files/preview", get(preview::page).post(preview::take))
        .route("/review/{supplier}", get(queue::page))
        .route("/review/{supplier}/row", get(queue::row).post(queue::row))
        .route("/review/{supplier}/search", get(queue::search))
        .route("/review/{supplier}/decide", post(queue::decide))
        .route("/approve/{supplier}", get(table::page).post(table::decide))
        .route("/check/{supplier}", get(check::page).post(check::step))
        .route("/supplier/{supplier}", get(supplier::page).post(supplier::change))
        .route("/items", get(items::page))
        .route("/items/questions", get(items::questions))
        .route("/categories/{supplier}", get(categories::page).post(categories::map))
        .route("/duplicates", get(duplicates::page).post(duplicates::keep_apart))
        .route("/duplicates/groups", get(duplicates::groups))
        .route("/settings", get(settings::page).post(settings::save))
        .route("/settings/faults", post(settings::faults))
        .route("/settings/fits", post(settings::fits))
        .route("/settings/example", post(settings::example))
        .route("/connections", get(connections::page).post(connections::save))
        .route("/connections/faults", post(connections::faults))
        .route("/connections/test", post(connections::test))
        .route("/fetch", post(connections::fetch))
        .route("/update", get(update::page).post(update::write))
        .route("/update/plan", get(plan::part))
        .route("/update/written", get(update::written))
        .route("/update/read", post(push::read_again))
        .route("/push", get(push::results).post(push::push))
        .route("/rollback", get(push::rollback_page).post(push::rollback))
        .route("/rollback/plan", get(push::rollback_plan))
        .route("/update/past", get(update::past))
        .route("/update/imported", post(update::imported))
        .route("/drafts/{supplier}", get(drafts::page).post(push::drafts))
        .route("/drafts/{supplier}/download", get(drafts::download))
        .route("/update/items", post(plan::set_rule))
        .route("/updates/{folder}/{file}", get(downloads::update))
        .route("/export/{supplier}/{file}", get(downloads::export))
        .route("/history", get(history::page))
        .route("/history/{batch}", get(history::batch))
        .route("/undo", post(history::undo))
}
