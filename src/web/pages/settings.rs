//! Prices, stock and suppliers' terms as a form, beside what they make of a real row.

use crate::{
    config::Config,
    error::Result,
    product::Stock,
    project::Project,
    supplier::{Rows, Supplier, shop_categories},
    update::{Line, Plan},
    web::{
        failure::sentence,
        filter::Filter,
        form::{Changes, Faults, Fields, Filled, Group, Key, Kind, Pairs},
        frame::{Frame, fingerprint, render},
        job::Job,
        replies::Done,
        session::{Session, Shared},
    },
};
use askama::Template;
use axum::{Json, extract::State, response::Response};
use serde::Serialize;
use std::collections::BTreeMap;

const YES_OR_NO: Kind = Kind::Choice(&[("", "As usual"), ("true", "Yes"), ("false", "No")]);

const SHOP: [Key; 2] = [
    Key("currency", "The shop's currency", "such as EUR", Kind::Text),
    Key("max_age", "Oldest file to act on, in days", "14", Kind::Count),
];
const METHOD: [Key; 4] = [
    Key("markup", "Markup, % of the cost", "", Kind::Number),
    Key("margin", "or margin, % of the price", "", Kind::Number),
    Key("rrp", "or the recommended price (rrp)", "", Kind::Flag),
    Key("add", "Then add", "0", Kind::Number),
];
const TAX: Key = Key("tax", "Tax in the shop's prices, %", "", Kind::NeededNumber);
const RULES_TAX: Key = Key("tax", "Tax in the shop's prices, %", "", Kind::Number);
const LIMITS: [Key; 6] = [
    Key("round", "Round up to", "such as .99", Kind::Ending),
    Key("min_margin", "Least margin, %", "", Kind::Number),
    Key("min_change", "Leave a move below, %", "0", Kind::Number),
    Key("max_change", "Hold a move above, %", "25", Kind::Number),
    Key("lower", "Lower prices too; usually yes", "", YES_OR_NO),
    Key(
        "on_sale",
        "An item on sale; usually held",
        "",
        Kind::Choice(&[("", "As usual"), ("hold", "Hold its price"), ("regular", "Move its regular price")]),
    ),
];
const CONDITIONS: [Key; 5] = [
    Key("supplier", "Supplier", "any", Kind::Listed("suppliers")),
    Key("category", "Category", "any", Kind::Listed("categories")),
    Key("brand", "Brand", "any", Kind::Text),
    Key("cost_from", "Cost from", "", Kind::Number),
    Key("cost_below", "Cost below", "", Kind::Number),
];
const COSTS: [Key; 1] = [Key(
    "update",
    "Write costs",
    "",
    Kind::Choice(&[("", "Where prices are written"), ("true", "Yes"), ("false", "No")]),
)];
const STOCK: [Key; 2] = [
    Key("update", "Update the stock", "", Kind::Flag),
    Key("location", "Shopify location", "the only one", Kind::Text),
];
const RULES_STOCK: Key = Key("update", "Update the stock", "", YES_OR_NO);
const COUNTS: [Key; 4] = [
    Key("buffer", "Take off each count", "0", Kind::Count),
    Key("max", "Write at most", "", Kind::Count),
    Key("sum", "Add up all suppliers; usually no", "", YES_OR_NO),
    Key(
        "discontinued",
        "A discontinued item; usually kept",
        "",
        Kind::Choice(&[("", "As usual"), ("keep", "Keep it"), ("unpublish", "Unpublish it")]),
    ),
];
const RATES: [Key; 2] =
    [Key("code", "Other currency", "USD", Kind::Text), Key("rate", "One of it, in the shop's", "0.9", Kind::Rate)];
const TAX_CLASSES: [Key; 2] =
    [Key("class", "Other tax class", "reduced-rate", Kind::Text), Key("percent", "Its tax, %", "7", Kind::Number)];
const SUPPLIER: [Key; 10] = [
    Key("currency", "Currency", "the shop's", Kind::Text),
    Key("discount", "Discount, %", "0", Kind::Number),
    Key("costs_include_tax", "Tax in its costs, %", "0", Kind::Number),
    Key("freight", "Freight for each item", "0.40, or 5%", Kind::AmountOrPercent),
    Key("priority", "Priority; the lowest wins", "10", Kind::Count),
    Key("in_stock", "\"In stock\" counts as", "1", Kind::Count),
    Key("stock_counts", "Its stock counts", "", Kind::Choice(&[("", "Units of sale"), ("pieces", "Pieces")])),
    Key("max_age", "Oldest list, in days", "the shop's", Kind::Count),
    Key("confirm_barcodes", "Confirm barcode matches", "", Kind::Flag),
    Key("shared_skus", "It uses the shop's SKUs", "", Kind::Flag),
];

struct Form {
    shop: Group,
    pricing: Group,
    pricing_rules: Vec<Group>,
    costs: Group,
    stock: Group,
    stock_rules: Vec<Group>,
    rates: Pairs,
    tax_classes: Pairs,
    suppliers: Vec<(String, Group)>,
}

impl Form {
    fn of(project: &Project) -> Result<Form> {
        let fields = Fields::of(project);
        Ok(Form {
            shop: fields.group(&["shop"], &SHOP),
            pricing: fields.group(&["pricing"], METHOD.iter().chain([&TAX]).chain(&LIMITS)),
            pricing_rules: fields.rules("pricing", CONDITIONS.iter().chain(&METHOD).chain([&RULES_TAX]).chain(&LIMITS)),
            costs: fields.group(&["costs"], &COSTS),
            stock: fields.group(&["stock"], STOCK.iter().chain(&COUNTS)),
            stock_rules: fields.rules("stock", CONDITIONS.iter().chain([&RULES_STOCK]).chain(&COUNTS)),
            rates: fields.pairs("rates", &RATES),
            tax_classes: fields.pairs("tax", &TAX_CLASSES),
            suppliers: fields.suppliers(project, &SUPPLIER)?,
        })
    }

    fn changes(&self, project: &Project, filled: &Filled) -> Result<Changes> {
        let tables = [&self.shop, &self.pricing, &self.costs, &self.stock].into_iter();
        let groups = tables
            .chain(&self.pricing_rules)
            .chain(&self.stock_rules)
            .chain(self.suppliers.iter().map(|(_, group)| group));
        filled.changes(project, groups, &[&self.rates, &self.tax_classes], Changes::default())
    }
}

#[derive(Template)]
#[template(path = "settings.html")]
struct Page<'a> {
    frame: Frame,
    fingerprint: String,
    form: Form,
    recorded: Vec<String>,
    categories: Vec<&'a str>,
}

pub(super) async fn page(State(shared): State<Shared>) -> Response {
    let show = |session: &Session| {
        let (project, index) = (&session.project, session.project.index().ok());
        render(&Page {
            frame: session.frame("settings"),
            fingerprint: fingerprint(&project.config().text),
            form: Form::of(project)?,
            recorded: project.supplier_names()?,
            categories: index.as_deref().map(shop_categories).unwrap_or_default(),
        })
    };
    shared.serve(show).await
}

pub(super) async fn save(State(shared): State<Shared>, Json(filled): Json<Filled>) -> Response {
    let save = move |session: &Session| {
        let project = &session.project;
        project.edit_settings(&Form::of(project)?.changes(project, &filled)?.without_faults()?)?;
        Ok(Done::saying("The settings are saved."))
    };
    shared.serve(save).await
}

pub(super) async fn faults(State(shared): State<Shared>, Json(filled): Json<Filled>) -> Response {
    let check = move |session: &Session| -> Result<Json<Faults>> {
        Ok(Json(Form::of(&session.project)?.changes(&session.project, &filled)?.faults))
    };
    shared.serve(check).await
}

fn unsaved(project: &Project, form: &Form, filled: &Filled) -> Result<Config> {
    project.try_settings(&form.changes(project, filled)?.without_faults()?)
}

#[derive(Template)]
#[template(path = "example.html")]
struct Example {
    row: String,
    line: Line,
}

/// What the update would make of a real row, by the settings as the form has them.
pub(super) async fn example(State(shared): State<Shared>, Json(filled): Json<Filled>) -> Response {
    let example = move |session: &Session, job: &Job| {
        let (project, typed) = (&session.project, |name| filled.get(name).unwrap_or_default());
        let config = unsaved(project, &Form::of(project)?, &filled)?;
        let reading = session.last_reading(job)?;
        session.with_supplier(typed("example.supplier"), |supplier: &mut Supplier| {
            let with_text = |kind| Filter::with_text(kind, typed("example.text")).rows(supplier);
            let mut rows: Vec<usize> =
                [Rows::Confirmed, Rows::Matched, Rows::Review].into_iter().flat_map(with_text).collect();
            rows.retain(|at| supplier.run().verdicts[*at].suggestion().is_some());
            // A row that is sold out gives no price.
            let is_in_stock = |at: &&usize| supplier.run().rows[**at].stock != Some(Stock::Count(0));
            let Some(&at) = rows.iter().find(is_in_stock).or(rows.first()) else { return Ok(None) };
            let row = supplier.run().rows[at].full_name().into_owned();
            project
                .line_under(config, &reading, supplier, &supplier.run().keys[at])?
                .map(|line| render(&Example { row, line }))
                .transpose()
        })
    };
    let html = move |session: &Session, job: &Job| match example(session, job) {
        Ok(Some(html)) => Ok(html),
        Ok(None) => render(&Plain("No row of this supplier has these words and an item.".to_owned())),
        Err(error) => render(&Plain(sentence(&error))),
    };
    shared.serve_long("Pricing the example", html).await
}

#[derive(Template)]
#[template(source = "{{ self.0 }}", ext = "html")]
struct Plain(String);

#[derive(Serialize)]
struct Fits(BTreeMap<String, usize>);

/// How many of the items with a confirmed offer each rule is the first to fit.
pub(super) async fn fits(State(shared): State<Shared>, Json(filled): Json<Filled>) -> Response {
    let count = move |session: &Session, job: &Job| {
        let (project, form) = (&session.project, Form::of(&session.project)?);
        let plan = project.plan_under(unsaved(project, &form, &filled)?, &*session.last_reading(job)?)?;
        let of = |rules: &[Group], count: fn(&Plan, Option<usize>) -> usize| -> Vec<(String, usize)> {
            let rules = rules.iter().filter(|rule| !filled.is_blank(rule)).zip(0..);
            rules.map(|(rule, place)| (rule.name.clone(), count(&plan, Some(place)))).collect()
        };
        let counts =
            [of(&form.pricing_rules, Plan::items_of_pricing_rule), of(&form.stock_rules, Plan::items_of_stock_rule)];
        Ok(Json(Fits(counts.into_iter().flatten().collect())))
    };
    shared.serve_long("Counting", count).await
}
