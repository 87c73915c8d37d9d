//! The settings as a form. Only what a person changes is written, so the file's comments stay.

use super::{
    failure::sentence,
    fingerprint,
    frame::Frame,
    render,
    session::{Done, Shared, changed_meanwhile},
};
use crate::{
    config::Edit,
    error::{Error, Result},
    pricing::{Blocker, SupplierTerms},
    product::{Money, Record, fold_name},
    project::Project,
};
use askama::Template;
use axum::{Json, extract::State, response::Response};
use serde::Deserialize;
use std::collections::HashMap;
use toml_edit::{DocumentMut, Item, Value};

#[derive(Clone, Copy)]
enum Kind {
    Text,
    Number,
    Flag,
    /// One of these words. The first is the default.
    Choice(&'static [&'static str]),
}

/// A key of a table, with its label and the default or an example.
struct Key(&'static str, &'static str, &'static str, Kind);

const SHOP: [Key; 2] = [
    Key("currency", "Currency", "EUR", Kind::Text),
    Key("max_age", "Oldest file to act on, in days", "14", Kind::Number),
];
const PRICING: [Key; 6] = [
    Key("markup", "Markup, % of the cost", "", Kind::Number),
    Key("margin", "or margin, % of the price", "", Kind::Number),
    Key("rrp", "or the recommended price", "", Kind::Flag),
    Key("tax", "Tax in the shop's prices, %", "", Kind::Number),
    Key("round", "Round up to", ".99", Kind::Text),
    Key("max_change", "Hold a move above, %", "25", Kind::Number),
];
const CONDITIONS: [Key; 5] = [
    Key("supplier", "Supplier", "any", Kind::Text),
    Key("category", "Category", "any", Kind::Text),
    Key("brand", "Brand", "any", Kind::Text),
    Key("cost_from", "Cost from", "", Kind::Number),
    Key("cost_below", "Cost below", "", Kind::Number),
];
const STOCK: [Key; 2] = [
    Key("update", "Update the stock", "", Kind::Flag),
    Key("location", "Shopify location", "the only one", Kind::Text),
];
const SUPPLIER: [Key; 7] = [
    Key("currency", "Currency", "the shop's", Kind::Text),
    Key("discount", "Discount, %", "0", Kind::Number),
    Key("costs_include_tax", "Tax in its costs, %", "0", Kind::Number),
    Key("in_stock", "\"In stock\" counts as", "1", Kind::Number),
    Key("stock_counts", "Its stock counts", "", Kind::Choice(&["units", "pieces"])),
    Key("max_age", "Oldest list, in days", "the shop's", Kind::Number),
    Key("confirm_barcodes", "Confirm barcode matches", "", Kind::Flag),
];

/// A key with its name in the form, and its value as the form shows it.
struct Input {
    name: String,
    key: &'static Key,
    value: String,
}

impl Input {
    fn all(prefix: &str, keys: impl IntoIterator<Item = &'static Key>, table: Option<&Item>) -> Vec<Input> {
        let input = |key: &'static Key| Input {
            name: format!("{prefix}.{}", key.0),
            key,
            value: shown(table.and_then(|table| table.get(key.0))),
        };
        keys.into_iter().map(input).collect()
    }

    /// The key with its new value, if the person changed it.
    fn change(&self, form: &Form) -> Option<(String, Option<Value>)> {
        let typed = form.get(&self.name)?.trim();
        let typed = if matches!(self.key.3, Kind::Choice(words) if self.value.is_empty() && words[0] == typed) {
            ""
        } else {
            typed
        };
        (typed != self.value).then(|| (self.key.0.to_owned(), value(typed, self.key.3)))
    }
}

fn shown(item: Option<&Item>) -> String {
    match item.and_then(Item::as_value) {
        Some(Value::String(text)) => text.value().clone(),
        Some(Value::Boolean(flag)) if !flag.value() => String::new(),
        other => other.map(|value| value.clone().decorated("", "").to_string()).unwrap_or_default(),
    }
}

/// What is no number stays text, so that reading the settings says what is wrong with it.
fn value(typed: &str, kind: Kind) -> Option<Value> {
    let number = || {
        typed
            .trim_end_matches('%')
            .trim()
            .replace(',', ".")
            .parse::<Value>()
            .ok()
            .filter(|value| value.is_integer() || value.is_float())
    };
    match kind {
        _ if typed.is_empty() => None,
        Kind::Flag => Some(true.into()),
        Kind::Number => number().or(Some(typed.into())),
        Kind::Text | Kind::Choice(_) => Some(typed.into()),
    }
}

type Form = HashMap<String, String>;

#[derive(Template)]
#[template(path = "settings.html")]
struct Page {
    frame: Frame,
    fingerprint: String,
    inputs: Inputs,
}

struct Inputs {
    shop: Vec<Input>,
    pricing: Vec<Input>,
    /// The last is blank, for a new one.
    rules: Vec<Vec<Input>>,
    stock: Vec<Input>,
    /// Each currency with its rate. The last is blank.
    rates: Vec<(String, String)>,
    suppliers: Vec<(String, Vec<Input>)>,
}

impl Inputs {
    fn of(project: &Project) -> Result<Inputs> {
        let document: DocumentMut = project.config().text.parse().unwrap_or_default();
        let table = |name: &str| document.get(name);
        let rules = table("pricing").and_then(|pricing| pricing.get("rule"));
        let count = (0..).take_while(|at: &usize| rules.and_then(|rules| rules.get(at)).is_some()).count();
        let rule = |at: usize| {
            Input::all(&format!("rule.{at}"), CONDITIONS.iter().chain(&PRICING), rules.and_then(|rules| rules.get(at)))
        };
        let rates = table("rates").and_then(Item::as_table_like).into_iter().flat_map(|rates| rates.iter());
        let mut names: Vec<String> = project.config().suppliers.keys().cloned().collect();
        let recorded = project.supplier_names()?.into_iter();
        names.extend(
            recorded.filter(|name| project.config().suppliers.keys().all(|known| fold_name(known) != fold_name(name))),
        );
        let supplier = |name: String| {
            let inputs =
                Input::all(&format!("supplier.{name}"), &SUPPLIER, table("suppliers").and_then(|all| all.get(&name)));
            (name, inputs)
        };
        Ok(Inputs {
            shop: Input::all("shop", &SHOP, table("shop")),
            pricing: Input::all("pricing", &PRICING, table("pricing")),
            rules: (0..=count).map(rule).collect(),
            stock: Input::all("stock", &STOCK, table("stock")),
            rates: rates.map(|(code, rate)| (code.to_owned(), shown(Some(rate)))).chain([Default::default()]).collect(),
            suppliers: names.into_iter().map(supplier).collect(),
        })
    }

    fn edits(&self, form: &Form) -> Vec<Edit> {
        let set = |tables: &[&str], (key, value): (String, Option<Value>)| {
            Edit::Set(tables.iter().map(|name| name.to_string()).chain([key]).collect(), value)
        };
        let changes = |inputs: &[Input]| inputs.iter().filter_map(|input| input.change(form)).collect::<Vec<_>>();
        let is_blank = |inputs: &[Input]| {
            inputs.iter().all(|input| form.get(&input.name).unwrap_or(&input.value).trim().is_empty())
        };
        let mut edits = Vec::new();
        let tables = [(vec!["shop"], &self.shop), (vec!["pricing"], &self.pricing), (vec!["stock"], &self.stock)];
        for (tables, inputs) in
            tables.into_iter().chain(self.suppliers.iter().map(|(name, inputs)| (vec!["suppliers", name], inputs)))
        {
            edits.extend(changes(inputs).into_iter().map(|change| set(&tables, change)));
        }
        for (at, (code, rate)) in self.rates.iter().enumerate() {
            let [new_code, new_rate] = [("code", code), ("rate", rate)]
                .map(|(part, old)| form.get(&format!("rate.{at}.{part}")).unwrap_or(old).trim());
            edits.extend((new_code != code).then(|| set(&["rates"], (code.clone(), None))));
            if !new_code.is_empty() && (new_code, new_rate) != (code, rate) {
                edits.push(set(&["rates"], (new_code.to_owned(), value(new_rate, Kind::Number))));
            }
        }
        let rules = self.rules.iter().enumerate().filter(|(_, inputs)| !is_blank(inputs));
        let rules: Vec<_> = rules.map(|(at, inputs)| (Some(at), changes(inputs))).collect();
        if rules.is_empty() && is_blank(&self.pricing) {
            edits.push(Edit::Set(vec!["pricing".to_owned()], None));
        } else if self.rules.iter().any(|inputs| !changes(inputs).is_empty()) {
            edits.push(Edit::Rules(rules));
        }
        edits
    }
}

pub(super) async fn page(State(shared): State<Shared>) -> Response {
    shared
        .serve(|session| {
            let (project, frame) = (&session.project, Frame::of("settings", session));
            render(&Page { frame, fingerprint: fingerprint(&project.config().text), inputs: Inputs::of(project)? })
        })
        .await
}

#[derive(Deserialize)]
pub(super) struct Filled {
    fingerprint: String,
    #[serde(flatten)]
    form: Form,
}

impl Filled {
    fn edits(&self, project: &Project) -> Result<Vec<Edit>> {
        if self.fingerprint != fingerprint(&project.config().text) {
            return Err(changed_meanwhile("the settings file"));
        }
        Ok(Inputs::of(project)?.edits(&self.form))
    }

    /// The price of the form's example, by the settings as the form has them.
    fn example(&self, project: &Project) -> Result<String> {
        let config = project.try_settings(&self.edits(project)?)?;
        let typed = |name: &str| self.form.get(&format!("example.{name}")).map_or("", |text| text.trim());
        let amount = |name| {
            let amount = typed(name)
                .replace(',', ".")
                .parse()
                .ok()
                .filter(|amount: &rust_decimal::Decimal| amount.mantissa().abs() < 10_i128.pow(12));
            amount.map(|amount| Money { amount, currency: None })
        };
        let (category, brand) = (typed("category").to_owned(), typed("brand").to_owned());
        let row = Record {
            cost: amount("cost"),
            price: amount("rrp"),
            price_is_retail: true,
            category,
            brand,
            ..Record::named("Example")
        };
        let offer = SupplierTerms::new(&config, typed("supplier")).offer(&row, None);
        let cost = offer.cost.ok_or_else(|| Error::refused("the example has no cost", "Type one"))?;
        let steps = Some(offer.derivation())
            .filter(|steps| !steps.is_empty())
            .map(|steps| format!(" ({steps})"))
            .unwrap_or_default();
        Ok(match config.pricing.as_ref().map(|pricing| pricing.price(&offer, typed("supplier"), &row)) {
            _ if offer.blocker == Some(Blocker::NoRate) => format!("It costs {cost}, and that currency has no rate."),
            Some(Some(price)) => format!("It costs {cost}{steps}, and sells for {price}."),
            Some(None) => format!("It costs {cost}{steps}. No rule gives it a price."),
            None => format!("It costs {cost}{steps}. No price is written until you choose how to price."),
        })
    }
}

pub(super) async fn save(State(shared): State<Shared>, Json(filled): Json<Filled>) -> Response {
    shared
        .serve(move |session| {
            session.project.edit_settings(&filled.edits(&session.project)?)?;
            Ok(Json(Done { message: "The settings are saved.".to_owned(), ..Done::default() }))
        })
        .await
}

pub(super) async fn example(State(shared): State<Shared>, Json(filled): Json<Filled>) -> Response {
    shared
        .serve(move |session| Ok(Json(filled.example(&session.project).unwrap_or_else(|error| sentence(&error)))))
        .await
}
