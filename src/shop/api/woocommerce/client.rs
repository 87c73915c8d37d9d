//! Requests to WooCommerce, with its keys and its ways of failing.

use super::MOST_AT_ONCE;
use crate::{
    error::{Error, Result},
    network::{Client, Limits, Reply, Request, Secret, SecretName, Secrets, each_at_once},
    shop::api::{LANES, parse, random_name, unexpected},
};
use base64::{Engine, prelude::BASE64_STANDARD};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use ring::hmac;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value as Json;
use std::cell::Cell;
use url::Url;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
const PERMALINKS: &str = "Check the url. In WordPress, choose anything but Plain under Settings > Permalinks";

pub(super) type Query<'a> = &'a [(&'a str, &'a str)];

pub(super) struct Rest {
    http: Client,
    shop: Url,
    key: Secret,
    secret: Secret,
}

/// Why WooCommerce refused a request, or one item of a batch.
#[derive(Deserialize)]
pub(super) struct Refusal {
    code: String,
    message: String,
}

impl Refusal {
    pub fn of(reply: &Reply) -> Option<Refusal> {
        if reply.is_success() { None } else { parse(reply, &reply.body).ok() }
    }

    pub fn is_about_an_image(&self) -> bool {
        self.code.contains("image")
    }

    pub fn words(&self, reply: &Reply) -> String {
        reply.quote(&html_escape::decode_html_entities(&self.message))
    }
}

impl Rest {
    pub fn new(shop: &Url, secrets: &Secrets) -> Result<Rest> {
        let (key, secret) = (secrets.require(&SecretName::ShopKey)?, secrets.require(&SecretName::ShopSecret)?);
        Ok(Rest { http: Client::new(Limits::default()), shop: shop.clone(), key, secret })
    }

    pub fn get<T: DeserializeOwned>(&self, path: &str, query: Query) -> Result<T> {
        self.read(&self.send("GET", path, query, Request::get)?)
    }

    pub fn setting(&self, group: &str, name: &str) -> Result<String> {
        let setting: Json = self.get(&format!("settings/{group}/woocommerce_{name}"), &[])?;
        setting["value"].as_str().map(str::to_owned).ok_or_else(|| unexpected(format!("it has no setting {name}")))
    }

    /// For a request that may be sent twice.
    pub fn put(&self, path: &str, body: &Json) -> Result<Reply> {
        self.send("POST", path, &[], |url| Request::post(url, body).repeatable())
    }

    /// For a request that creates something.
    pub fn post(&self, path: &str, body: &Json) -> Result<Reply> {
        self.send("POST", path, &[], |url| Request::post(url, body))
    }

    /// All that a path lists, or `None` if the shop has no such path. `progress` gets the numbers read and in all.
    pub fn list<T: DeserializeOwned>(
        &self,
        path: &str,
        fields: &str,
        progress: &dyn Fn(usize, usize),
    ) -> Result<Option<Vec<T>>> {
        let size = MOST_AT_ONCE.to_string();
        let page = |number: &usize| {
            let number = number.to_string();
            let order = [("orderby", "id"), ("order", "asc"), ("per_page", &*size), ("page", &*number)];
            self.send("GET", path, &[&order[..], &[("context", "edit"), ("_fields", fields)]].concat(), Request::get)
        };
        let total_of = |reply: &Reply| reply.header("X-WP-Total").and_then(|total| total.parse::<usize>().ok());
        let first = page(&1)?;
        if Refusal::of(&first).is_some_and(|refusal| refusal.code == "rest_no_route") {
            return Ok(None);
        }
        let mut all: Vec<T> = self.read(&first)?;
        let total = total_of(&first).ok_or_else(|| unexpected("it does not say how many there are"))?;
        let changed = || Error::refused("the shop's products changed while they were being read", "Try again");
        while all.len() < total {
            progress(all.len(), total);
            let (before, next) = (all.len(), all.len() / MOST_AT_ONCE + 1);
            let numbers: Vec<usize> = (next..=total.div_ceil(MOST_AT_ONCE)).take(LANES).collect();
            for reply in each_at_once(&numbers, LANES, page) {
                let reply = reply?;
                all.extend(self.read::<Vec<T>>(&reply)?);
                if total_of(&reply) != Some(total) {
                    return Err(changed());
                }
            }
            // Only the last page may be short.
            if before % MOST_AT_ONCE != 0 || all.len() != total.min(before + numbers.len() * MOST_AT_ONCE) {
                return Err(changed());
            }
        }
        Ok(Some(all))
    }

    /// The content of a reply, or why there is none.
    pub fn read<T: DeserializeOwned>(&self, reply: &Reply) -> Result<T> {
        let is_json = reply.header("Content-Type").is_some_and(|kind| kind.contains("json"));
        let fix = match reply.status {
            _ if reply.url.origin() != self.shop.origin() => {
                let cause = format!("the shop's address leads to {}", reply.url.origin().ascii_serialization());
                return Err(Error::refused(cause, "If that is the shop, write it as url"));
            }
            200..300 if is_json => return parse(reply, &reply.body),
            200..=399 | 404 if !is_json => {
                return Err(Error::refused("the shop answers with a web page, and not with its API", PERMALINKS));
            }
            404 => "Check the url, and that WooCommerce is active",
            401 | 403 => {
                "Check the consumer key and secret, that the key may read and write, and that the web server passes \
                 the Authorization header on"
            }
            _ => "Try again later",
        };
        let words = Refusal::of(reply).map(|refusal| format!(" ({})", refusal.words(reply))).unwrap_or_default();
        Err(Error::refused(reply.describe() + &words, fix))
    }

    fn send(&self, method: &str, path: &str, query: Query, request: impl Fn(&Url) -> Request) -> Result<Reply> {
        let mut url = self.shop.clone();
        url.set_path(&format!("{}/wp-json/wc/v3/{path}", self.shop.path().trim_end_matches('/')));
        let resource = url.to_string();
        if !query.is_empty() {
            url.query_pairs_mut().extend_pairs(query);
        }
        if url.scheme() == "https" {
            return Ok(self.http.send(&request(&url).basic(self.key.expose(), &self.secret).holding(&self.key))?);
        }
        // A signature is good only once.
        let (nonce, attempts) = (random_name()?, Cell::new(0));
        Ok(self.http.send_each(|| {
            let nonce = format!("{nonce}-{}", attempts.replace(attempts.get() + 1));
            let header = Secret::new(self.oauth([method, &resource], query, &nonce));
            request(&url).secret_header("Authorization", &header).holding(&self.key).holding(&self.secret)
        })?)
    }

    /// One-legged OAuth 1.0a, which is all that WooCommerce takes without HTTPS.
    fn oauth(&self, [method, resource]: [&str; 2], query: Query, nonce: &str) -> String {
        let encoded = |text: &str| utf8_percent_encode(text, RESERVED).to_string();
        let now = jiff::Timestamp::now().as_second().to_string();
        let own = [
            ("oauth_consumer_key", self.key.expose()),
            ("oauth_nonce", nonce),
            ("oauth_signature_method", "HMAC-SHA256"),
            ("oauth_timestamp", &now),
        ];
        let mut all = [query, &own].concat();
        all.sort_unstable();
        let pairs: Vec<String> = all.iter().map(|(name, value)| format!("{name}={}", encoded(value))).collect();
        let signed = [method, resource, &pairs.join("&")].map(encoded).join("&");
        let key = hmac::Key::new(hmac::HMAC_SHA256, format!("{}&", self.secret.expose()).as_bytes());
        let signature = BASE64_STANDARD.encode(hmac::sign(&key, signed.as_bytes()));
        let fields = own.into_iter().chain([("oauth_signature", signature.as_str())]);
        let fields: Vec<String> = fields.map(|(name, value)| format!("{name}=\"{}\"", encoded(value))).collect();
        format!("OAuth {}", fields.join(", "))
    }
}
