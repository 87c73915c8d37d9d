//! Questions into a request of OpenAI's chat completions, and whatever is usable in its reply into answers.

use super::question::{Answer, Question};
use crate::{
    config::OpinionSettings,
    error::{Error, Result},
    network::{Cause, Client, Limits, Reply, Request, Secret, SecretName},
};
use serde_json::{Value, json};
use std::{
    sync::atomic::{AtomicUsize, Ordering},
    time::Duration,
};
use url::Url;

const TASK: &str = "the model cannot be asked";
const INSTRUCTIONS: &str = include_str!("instructions.txt");
/// Leaves room for a model that thinks aloud, and ends one that repeats itself.
const MOST_TOKENS: u32 = 8192;
const LARGEST_REPLY: u64 = 4 << 20;
/// In characters.
const LONGEST_WHY: usize = 160;

pub(crate) struct Chat {
    client: Client,
    url: Url,
    model: String,
    key: Option<Secret>,
    /// The first of the [`extras`] that the server has not refused.
    accepted: AtomicUsize,
}

/// What came of one request.
#[derive(Default)]
pub(super) struct Completion {
    /// In the order of the questions, as far as there are any.
    pub answers: Vec<Option<Answer>>,
    /// Sent, and received.
    pub tokens: [u64; 2],
    /// Why there may be none.
    pub fault: Option<String>,
}

/// What helps a model to answer well, from the most to the least that a server may accept.
fn extras(questions: &[&Question]) -> [Value; 4] {
    let (text, count) = (json!({ "type": "string" }), questions.len());
    let ids: Vec<String> = (1..=count).map(|number| number.to_string()).collect();
    let most_items = questions.iter().map(|question| question.items.len()).max().unwrap_or_default();
    let items: Vec<Option<String>> = (0..most_items).map(|at| Some(letter(at))).chain([None]).collect();
    // Without bounds, a small model talks on until its context is full.
    let bounded = response_format(
        json!({ "id": { "type": "string", "enum": ids }, "why": { "type": "string", "maxLength": LONGEST_WHY },
                "item": { "type": ["string", "null"], "enum": items }, "sure": { "type": "boolean" } }),
        json!({ "minItems": count, "maxItems": count }),
    );
    let answer =
        json!({ "id": text, "why": text, "item": { "type": ["string", "null"] }, "sure": { "type": "boolean" } });
    [
        json!({ "response_format": bounded, "temperature": 0, "max_tokens": MOST_TOKENS }),
        json!({ "response_format": response_format(answer, json!({})) }),
        json!({ "response_format": { "type": "json_object" } }),
        json!({}),
    ]
}

/// The schema of a list of answers, each with these properties.
fn response_format(answer: Value, mut list: Value) -> Value {
    let object = |properties: Value| {
        let required: Vec<&String> = properties.as_object().into_iter().flat_map(|all| all.keys()).collect();
        json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
    };
    merge(&mut list, json!({ "type": "array", "items": object(answer) }));
    let schema = object(json!({ "answers": list }));
    json!({ "type": "json_schema", "json_schema": { "name": "answers", "strict": true, "schema": schema } })
}

fn letter(at: usize) -> String {
    ('a'..='z').nth(at).into_iter().collect()
}

impl Chat {
    pub fn new(settings: &OpinionSettings, key: Option<Secret>) -> Chat {
        let mut url = settings.url.0.clone();
        let base = url.path().trim_end_matches('/').trim_end_matches("/chat/completions").to_owned();
        url.set_path(&format!("{base}/chat/completions"));
        let time = Duration::from_secs(settings.timeout.get().into());
        let client = Client::new(Limits { time, silence: time, bytes: LARGEST_REPLY, ..Limits::default() });
        Chat { client, url, model: settings.model.clone(), key, accepted: AtomicUsize::new(0) }
    }

    /// It is an error only if no other request would fare better.
    pub(super) fn ask(&self, questions: &[&Question]) -> Result<Completion> {
        let mut fault = None;
        for (level, extra) in extras(questions).into_iter().enumerate().skip(self.accepted.load(Ordering::Relaxed)) {
            let reply = match self.client.send(&self.request(questions, extra)) {
                Ok(reply) => reply,
                Err(failure) if matches!(failure.cause, Cause::TimedOut | Cause::BrokenOff(_) | Cause::TooLarge(_)) => {
                    return Ok(Completion { fault: Some(failure.to_string()), ..Completion::default() });
                }
                Err(failure) => return Err(failure.during(TASK)),
            };
            let refused = |fix: String| Err(Error::refused(format!("{TASK}: {}", complaint(&reply)), fix));
            match reply.status {
                200 => {
                    self.accepted.fetch_max(level, Ordering::Relaxed);
                    return Ok(completion(&reply, questions));
                }
                400 | 422 | 501 => fault = Some(complaint(&reply)),
                401 | 403 => return refused(format!("Check {}", SecretName::ModelKey.variable())),
                402 | 429 => return refused("Check the account's limits, and ask again later".into()),
                408 | 413 | 500.. => return Ok(Completion { fault: Some(complaint(&reply)), ..Completion::default() }),
                _ => return refused("Check the url and the model under [second_opinion]".into()),
            }
        }
        Ok(Completion { fault, ..Completion::default() })
    }

    fn request(&self, questions: &[&Question], mut body: Value) -> Request {
        let written = |(number, question): (usize, &&Question)| {
            let item = |(at, (_, item)): (usize, &(String, _))| {
                let mut written = json!({ "id": letter(at) });
                merge(&mut written, json!(item));
                written
            };
            let items: Vec<Value> = question.items.iter().enumerate().map(item).collect();
            json!({ "id": number.to_string(), "row": question.row, "items": items })
        };
        let content = json!({ "questions": Vec::from_iter((1..).zip(questions).map(written)) }).to_string();
        let messages = json!([{ "role": "system", "content": INSTRUCTIONS }, { "role": "user", "content": content }]);
        merge(&mut body, json!({ "model": self.model, "messages": messages }));
        let request = Request::post(&self.url, &body);
        self.key.iter().fold(request, Request::bearer)
    }
}

fn merge(object: &mut Value, more: Value) {
    if let (Value::Object(object), Value::Object(more)) = (object, more) {
        object.extend(more);
    }
}

fn complaint(reply: &Reply) -> String {
    let body: Value = serde_json::from_slice(&reply.body).unwrap_or_default();
    match body["error"]["message"].as_str().or(body["error"].as_str()) {
        Some(words) => format!("{} ({})", reply.describe(), reply.quote(words)),
        None => reply.describe(),
    }
}

fn completion(reply: &Reply, questions: &[&Question]) -> Completion {
    let body: Value = serde_json::from_slice(&reply.body).unwrap_or_default();
    let tokens = ["prompt_tokens", "completion_tokens"].map(|kind| body["usage"][kind].as_u64().unwrap_or_default());
    let content = object_in(body["choices"][0]["message"]["content"].as_str().unwrap_or_default()).unwrap_or_default();
    let given = content["answers"].as_array().map_or(&[][..], Vec::as_slice);
    let number_of = |answer: &Value| answer["id"].as_u64().or_else(|| answer["id"].as_str()?.parse().ok());
    let answer_to = |(number, question): (u64, &&Question)| {
        let mut own = given.iter().filter(|answer| number_of(answer) == Some(number));
        // Two answers to one question are none.
        answer(own.next().xor(own.next())?, question, reply)
    };
    let fault = match body["choices"][0]["finish_reason"].as_str() {
        Some("length") => "its replies are cut off",
        _ => "its replies do not answer the questions",
    };
    Completion { answers: (1..).zip(questions).map(answer_to).collect(), tokens, fault: Some(fault.into()) }
}

/// The JSON object in a reply, which may stand after thoughts and inside a code fence.
fn object_in(content: &str) -> Option<Value> {
    let content = match content.trim_start().strip_prefix("<think>") {
        Some(thoughts) => thoughts.split_once("</think>")?.1,
        None => content,
    };
    serde_json::from_str(content.get(content.find('{')?..=content.rfind('}')?)?).ok()
}

fn answer(given: &Value, question: &Question, reply: &Reply) -> Option<Answer> {
    let item = match given.get("item")? {
        Value::Null => None,
        named => Some(question.items.iter().enumerate().find(|(at, _)| *named == letter(*at))?.1.0.clone()),
    };
    Some(Answer {
        item,
        is_sure: given["sure"] == true,
        why: reply.quote(given["why"].as_str().unwrap_or_default()).chars().take(LONGEST_WHY).collect(),
        seen: question.items.iter().map(|(id, item)| (id.clone(), item.hash())).collect(),
    })
}
