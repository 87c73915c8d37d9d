//! Signing in to Shopify, and calls that wait out its throttling.

use crate::{
    error::{Error, Result},
    network::{Client, Limits, Reply, Request, Secret, SecretName, Secrets, is_private, is_this_computer},
    shop::api::{parse, unexpected},
};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Map, Value as Json, json};
use std::time::Duration;
use url::Url;

/// Shopify supports a version for a year, and then answers with the oldest that it still has.
const VERSION: &str = "2026-07";
/// A call is given up once it has waited so long in all.
const MOST_WAITING: Duration = Duration::from_secs(600);
const WAITS: std::ops::RangeInclusive<f64> = 0.1..=20.0;
/// For a fault of Shopify's own.
const ATTEMPTS: u32 = 3;

pub(super) struct GraphQl {
    http: Client,
    endpoint: Url,
    token: Secret,
}

/// The fields of a reply.
pub(super) struct Data {
    fields: Map<String, Json>,
    token: Secret,
}

#[derive(Deserialize)]
struct Answer {
    data: Option<Map<String, Json>>,
    #[serde(default)]
    errors: Vec<Fault>,
    #[serde(default)]
    extensions: Json,
}

#[derive(Deserialize)]
struct Fault {
    message: String,
    #[serde(default)]
    extensions: Json,
}

/// Why a mutation was refused, and for which of its inputs.
#[derive(Deserialize)]
pub(super) struct UserError {
    pub message: String,
    pub code: Option<String>,
    field: Option<Vec<String>>,
}

impl UserError {
    /// The place of the input at fault in its list, if the error is about just one.
    pub fn place(&self) -> Option<usize> {
        self.field.iter().flatten().find_map(|part| part.parse().ok())
    }
}

impl GraphQl {
    pub fn sign_in(shop: &Url, secrets: &Secrets) -> Result<GraphQl> {
        let http = Client::new(Limits::default());
        let token = match secrets.get(&SecretName::ShopToken)? {
            Some(token) => token,
            None => grant(&http, shop, secrets)?,
        };
        Ok(GraphQl { http, endpoint: at_path(shop, &format!("/admin/api/{VERSION}/graphql.json")), token })
    }

    /// Every operation here can be sent twice without harm.
    pub fn call(&self, query: &str, variables: Json) -> Result<Data> {
        let request = Request::post(&self.endpoint, &json!({ "query": query, "variables": variables }));
        let request = request.secret_header("X-Shopify-Access-Token", &self.token).repeatable();
        let (mut waited, mut attempts) = (Duration::ZERO, 1);
        loop {
            let reply = succeeded(self.http.send(&request)?)?;
            let answer: Answer = parse(&reply, &reply.body)?;
            let Some(fault) = answer.errors.first() else {
                return Ok(Data { fields: answer.data.unwrap_or_default(), token: self.token.clone() });
            };
            let code = fault.extensions["code"].as_str();
            let wait = match code {
                Some("THROTTLED") if waited < MOST_WAITING => time_to_refill(&answer.extensions["cost"]),
                Some("INTERNAL_SERVER_ERROR") if attempts < ATTEMPTS => {
                    attempts += 1;
                    Duration::from_millis(500)
                }
                _ => {
                    let fix =
                        if code == Some("ACCESS_DENIED") { "Grant the app that access" } else { "Try again later" };
                    return Err(Error::refused(format!("Shopify says: {}", reply.quote(&fault.message)), fix));
                }
            };
            std::thread::sleep(wait);
            waited += wait;
        }
    }

    /// The result of a bulk query, which lies on another host and needs no token.
    pub fn download(&self, address: &str) -> Result<Reply> {
        let is_fit = |url: &Url| is_private(url) && is_this_computer(url) == is_this_computer(&self.endpoint);
        let url = Url::parse(address).ok().filter(is_fit).ok_or_else(|| unexpected("it names no file to download"))?;
        let reply = self.http.send(&Request::get(&url))?;
        if reply.is_success() { Ok(reply) } else { Err(unexpected(reply.describe())) }
    }

    /// Shopify's words, fit for a message and for the store.
    pub fn quote(&self, words: &str) -> String {
        self.token.quote(words)
    }
}

impl Data {
    pub fn take<T: DeserializeOwned>(&mut self, field: &str) -> Result<T> {
        serde_json::from_value(self.fields.remove(field).unwrap_or_default())
            .map_err(|error| unexpected(self.token.quote(&format!("{field}: {error}"))))
    }
}

fn at_path(shop: &Url, path: &str) -> Url {
    let mut url = shop.clone();
    url.set_path(path);
    url
}

/// The token that an app gets for its own client id and secret.
fn grant(http: &Client, shop: &Url, secrets: &Secrets) -> Result<Secret> {
    #[derive(Deserialize)]
    struct Grant {
        access_token: String,
    }
    let (id, secret) = (secrets.require(&SecretName::ShopKey)?, secrets.require(&SecretName::ShopSecret)?);
    let body =
        json!({ "client_id": id.expose(), "client_secret": secret.expose(), "grant_type": "client_credentials" });
    let request = Request::post(&at_path(shop, "/admin/oauth/access_token"), &body).holding(&secret).repeatable();
    let reply = succeeded(http.send(&request)?)?;
    // A parser's message could quote the token.
    let grant = serde_json::from_slice::<Grant>(&reply.body).map_err(|_| unexpected("it holds no token"))?;
    Ok(Secret::new(grant.access_token))
}

fn succeeded(reply: Reply) -> Result<Reply> {
    let fix = match reply.status {
        200..300 => return Ok(reply),
        300..400 | 404 => "Give the shop's own address as url, which ends in .myshopify.com",
        400 | 401 | 403 => "Check the token or the client id and secret, and that the app is installed in this shop",
        402 | 423 => "Look into the shop's admin, since Shopify has frozen or locked it",
        _ => "Try again later",
    };
    Err(Error::refused(reply.describe(), fix))
}

fn time_to_refill(cost: &Json) -> Duration {
    let seconds = || {
        let status = &cost["throttleStatus"];
        let lacking = cost["requestedQueryCost"].as_f64()? - status["currentlyAvailable"].as_f64()?;
        Some(lacking / status["restoreRate"].as_f64()?).filter(|seconds| seconds.is_finite())
    };
    Duration::from_secs_f64(seconds().unwrap_or(1.0).clamp(*WAITS.start(), *WAITS.end()))
}
