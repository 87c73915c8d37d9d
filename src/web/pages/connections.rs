//! What skumatch may call: the shop, suppliers' addresses, the hook and the model. Each can be tested.

use crate::{
    config::Edit,
    error::{Error, Fix, Result},
    input::Source,
    network::SecretName,
    project::Project,
    web::{
        failure::{advice, sentence},
        form::{Changes, Faults, Fields, Filled, Group, Key, Kind},
        frame::{Frame, fingerprint, render},
        job::Job,
        replies::Done,
        session::{Session, Shared},
    },
};
use askama::Template;
use axum::{Json, extract::State, response::Response};
use serde::{Deserialize, Serialize};

const SHOP: [Key; 3] = [
    Key(
        "platform",
        "Platform",
        "",
        Kind::Choice(&[("", "None: files"), ("shopify", "Shopify"), ("woocommerce", "WooCommerce")]),
    ),
    Key("url", "Address", "https://acme.myshopify.com", Kind::Places),
    Key("push", "Scheduled runs write to it", "", Kind::Flag),
];
const SUPPLIER: [Key; 6] = [
    Key("list", "Its list: an address or a path", "https://me@acme.example/prices.csv", Kind::Places),
    Key("stock", "Its stock file, if it has one", "", Kind::Places),
    Key("partial", "Each file holds only changes", "", Kind::Flag),
    Key("token_header", "Header for the token", "X-Api-Key", Kind::Text),
    Key("host_key", "SFTP server's key", "SHA256:…", Kind::Text),
    Key("key_file", "Your SSH key's file", "", Kind::Text),
];
const RATES: [Key; 1] = [Key(
    "rates_from",
    "Exchange rates",
    "",
    Kind::Choice(&[("", "Only those in Settings"), ("ecb", "The ECB's, each day")]),
)];
const MODEL: [Key; 3] = [
    Key("url", "Address of the server", "http://localhost:8080/v1", Kind::Places),
    Key("model", "Model", "", Kind::Text),
    Key("max_rows", "Most rows at a time", "5000", Kind::Count),
];

/// A secret's field. It is always empty, and says only whether one is kept.
struct SecretInput {
    name: SecretName,
    label: &'static str,
    is_kept: bool,
}

/// One thing to connect to.
struct Connection {
    title: String,
    about: &'static str,
    group: Group,
    secrets: Vec<SecretInput>,
    /// The request that tests it.
    test: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Test {
    Shop,
    Supplier(String),
    Hook,
    Rates,
}

fn connections(project: &Project) -> Result<Vec<Connection>> {
    let fields = Fields::of(project);
    let connection = |(title, about): (&str, _), group, secrets: Vec<(SecretName, _)>, test: Option<Test>| {
        let input = |(name, label)| Ok(SecretInput { is_kept: project.has_secret(&name)?, name, label });
        let (secrets, test) = (
            secrets.into_iter().map(input).collect::<Result<_>>()?,
            test.map(|test| serde_json::json!(test).to_string()),
        );
        Ok(Connection { title: title.to_owned(), about, group, secrets, test })
    };
    let secrets = vec![
        (SecretName::ShopKey, "Client id or consumer key"),
        (SecretName::ShopSecret, "Its secret"),
        (SecretName::ShopToken, "or a Shopify access token"),
    ];
    let about = "A connected shop is read live, in place of its exports. Nothing is written until you push.";
    let mut all = vec![connection(("The shop", about), fields.group(&["shop"], &SHOP), secrets, Some(Test::Shop))];
    for (name, group) in fields.suppliers(project, &SUPPLIER)? {
        let secrets =
            vec![(SecretName::Password(name.clone()), "Password"), (SecretName::Token(name.clone()), "Token")];
        all.push(connection((&name, ""), group, secrets, Some(Test::Supplier(name.clone()))));
    }
    let about =
        "Any server of OpenAI's chat completions. It is sent only what describes the open rows and their candidates.";
    all.push(connection(
        ("A second opinion", about),
        fields.group(&["second_opinion"], &MODEL),
        vec![(SecretName::ModelKey, "Key")],
        None,
    ));
    let about = "A hook, such as Slack's, is told when a scheduled run fails or something newly waits.";
    all.push(connection(
        ("Calling for a person", about),
        fields.group(&["notify"], []),
        vec![(SecretName::NotifyUrl, "Address")],
        Some(Test::Hook),
    ));
    all.push(connection(("Exchange rates", ""), fields.group(&["shop"], &RATES), Vec::new(), Some(Test::Rates)));
    all.into_iter().collect()
}

fn changes(project: &Project, filled: &Filled) -> Result<Changes> {
    let (typed, mut further) = (|name| filled.get(name).unwrap_or_default(), Changes::default());
    if !typed("shop.url").is_empty() && project.config().connected_platform().is_none() {
        further.edits.extend(
            ["catalog", "inventory"].map(|key| Edit { path: vec!["shop".to_owned(), key.to_owned()], value: None }),
        );
    }
    match [typed("new.name"), typed("new.list")] {
        ["", ""] => {}
        ["", _] | [_, ""] => drop(further.faults.insert("new.list".to_owned(), "Fill in both, or neither".to_owned())),
        [name, list] => {
            further.add(["suppliers", name, "list"].map(str::to_owned).into(), "new.list", Ok(Some(list.into())))
        }
    }
    filled.changes(project, connections(project)?.iter().map(|connection| &connection.group), &[], further)
}

#[derive(Template)]
#[template(path = "connections.html")]
struct Page {
    frame: Frame,
    fingerprint: String,
    connections: Vec<Connection>,
}

pub(super) async fn page(State(shared): State<Shared>) -> Response {
    let show = |session: &Session| {
        let (frame, project) = (session.frame("connections"), &session.project);
        render(&Page { frame, fingerprint: fingerprint(&project.config().text), connections: connections(project)? })
    };
    shared.serve(show).await
}

pub(super) async fn faults(State(shared): State<Shared>, Json(filled): Json<Filled>) -> Response {
    shared.serve(move |session| -> Result<Json<Faults>> { Ok(Json(changes(&session.project, &filled)?.faults)) }).await
}

pub(super) async fn save(State(shared): State<Shared>, Json(filled): Json<Filled>) -> Response {
    let save = move |session: &Session| {
        let project = &session.project;
        let edits = changes(project, &filled)?.without_faults()?;
        for SecretInput { name, .. } in connections(project)?.into_iter().flat_map(|connection| connection.secrets) {
            let given = |field: String| filled.get(&field).unwrap_or_default();
            let (typed, is_forgotten) =
                (given(name.variable()), !given(format!("forget.{}", name.variable())).is_empty());
            if is_forgotten || !typed.is_empty() {
                project.save_secret(&name, typed)?;
            }
        }
        if !edits.is_empty() {
            project.edit_settings(&edits)?;
        }
        Ok(Done::saying("The connections are saved."))
    };
    shared.serve(save).await
}

#[derive(Serialize)]
struct Outcome {
    works: bool,
    message: String,
}

impl Test {
    fn run(&self, session: &Session, job: &Job) -> Result<String> {
        let project = &session.project;
        match self {
            Test::Shop => {
                let shop = project.test_connection()?;
                let mut said =
                    format!("It works: {} has {} items.", shop.name, session.last_reading(job)?.index().len());
                for (what, names) in [
                    ("Its locations", shop.locations.join(", ")),
                    ("Not permitted yet", shop.missing_permissions.join(", ")),
                ] {
                    said += &if names.is_empty() { String::new() } else { format!(" {what}: {names}.") };
                }
                Ok(project
                    .tax_warning(&shop)
                    .map_or(said.clone(), |warning| format!("{said} Note: {}.", warning.with_advice(advice))))
            }
            Test::Supplier(name) => {
                let found = project.try_addresses(name)?;
                let describe = |source: &Source| format!("{} has {} products", source.path().display(), source.len());
                Ok(format!("It works: {}.", found.iter().map(describe).collect::<Vec<_>>().join(", and ")))
            }
            Test::Hook => project.try_hook().map(|()| "It works: a test message was sent.".to_owned()),
            Test::Rates => match project.fetch_rates()? {
                Some(day) => Ok(format!("It works: the rates are those of {day}.")),
                None => Err(Error::refused("no rates are asked for", Fix::from("Choose the ECB's first"))),
            },
        }
    }
}

pub(super) async fn test(State(shared): State<Shared>, Json(test): Json<Test>) -> Response {
    let run = move |session: &Session, job: &Job| {
        let outcome = test.run(session, job);
        Ok(Json(Outcome { works: outcome.is_ok(), message: outcome.unwrap_or_else(|error| sentence(&error)) }))
    };
    shared.serve_long("Connecting", run).await
}

/// Downloads and records what is new, as `run` does before it updates.
pub(super) async fn fetch(State(shared): State<Shared>) -> Response {
    let fetch = |session: &Session, _: &_| {
        let failures =
            session.project.record_new()?.into_iter().map(|(name, error)| format!("{name}: {}", sentence(&error)));
        match failures.collect::<Vec<_>>().join(" ") {
            failures if failures.is_empty() => Ok(Done::saying("Every supplier's newest files are recorded.")),
            failures => Err(Error::refused(failures.trim_end_matches('.'), "The other suppliers' files are recorded")),
        }
    };
    shared.serve_long("Fetching and matching", fetch).await
}
