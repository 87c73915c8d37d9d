//! A list at a web address.

use super::{
    file::{Download, Seen},
    login::Login,
};
use crate::{
    config::Address,
    error::{Error, Result},
    network::{Client, Limits, Reply, Request},
};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use url::Url;

/// `{token}` in an address: a query keeps its braces, and a path does not.
const TOKEN_MARKS: [&str; 2] = ["{token}", "%7Btoken%7D"];

/// `None` if the file is as it was seen.
pub(super) fn download(address: &Address, login: &Login, seen: &mut Seen) -> Result<Option<Download>> {
    let sheet = sheet_as_csv(&address.url);
    let mut request = request(sheet.as_ref().unwrap_or(&address.url), address, login)?;
    let conditions = [("If-None-Match", &seen.etag), ("If-Modified-Since", &seen.last_modified)];
    for (header, value) in conditions.into_iter().filter_map(|(header, value)| Some((header, value.as_ref()?))) {
        request = request.header(header, value);
    }
    let reply = Client::new(Limits::default()).send(&request).map_err(|failure| login.explain(failure))?;
    match reply.status {
        304 if seen.etag.is_some() || seen.last_modified.is_some() => return Ok(None),
        200 | 203 => {}
        _ => return Err(refusal(&reply, address, login, sheet.is_some())),
    }
    [seen.etag, seen.last_modified] = ["ETag", "Last-Modified"].map(|name| reply.header(name).map(str::to_owned));
    let path = address.path();
    Ok(Some(Download {
        name: if sheet.is_some() { "sheet.csv" } else { path.rsplit('/').next().unwrap_or_default() }.to_owned(),
        // Some servers give the start of 1970 for a file that has no date.
        modified: reply.date("Last-Modified").filter(|date| date.as_second() > 0),
        is_called_page: reply.header("Content-Type").is_some_and(|kind| kind.contains("html")),
        bytes: reply.body,
    }))
}

fn request(url: &Url, address: &Address, login: &Login) -> Result<Request> {
    let mut request = Request::get(url);
    if TOKEN_MARKS.iter().any(|mark| url.as_str().contains(mark)) {
        let token = login.require(&login.token_name())?;
        let written = utf8_percent_encode(token.expose(), UNSAFE).to_string();
        let fill = |part: &str| TOKEN_MARKS.iter().fold(part.to_owned(), |part, mark| part.replace(mark, &written));
        let mut filled = url.clone();
        filled.set_path(&fill(url.path()));
        filled.set_query(url.query().map(fill).as_deref());
        request = Request::get(&filled).holding(&token);
    }
    match login.settings.token_header.as_deref() {
        Some("Bearer") => request = request.bearer(&login.require(&login.token_name())?),
        Some(header) => request = request.secret_header(header, &login.require(&login.token_name())?),
        None => {}
    }
    match address.user() {
        Some(user) => Ok(request.basic(&user, &login.require(&login.password_name())?)),
        None => Ok(request),
    }
}

const UNSAFE: &percent_encoding::AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

fn refusal(reply: &Reply, address: &Address, login: &Login, is_sheet: bool) -> Error {
    let fix = match reply.status {
        401 | 403 | 404 if is_sheet => "Have the sheet shared with anyone who has its link, or published".to_owned(),
        401 | 403 if address.user().is_some() => format!("Check the user, and {}", login.password_name().variable()),
        401 | 403 if login.token.is_some() => format!("Check token_header and {}", login.token_name().variable()),
        401 | 403 => "Name the user, as in https://user@host/prices.csv, or set token_header".to_owned(),
        429 | 500.. => "Try again later".to_owned(),
        _ => "Check the address".to_owned(),
    };
    Error::refused(reply.describe(), fix)
}

/// The export of the tab of a Google Sheet whose link this is. Unlike a workbook, its bytes change only with its cells.
fn sheet_as_csv(url: &Url) -> Option<Url> {
    if url.host_str() != Some("docs.google.com") {
        return None;
    }
    let (_, rest) = url.path().strip_prefix("/spreadsheets")?.split_once("/d/")?;
    let export = match rest.split('/').collect::<Vec<_>>()[..] {
        ["e", id, "pubhtml", ..] => format!("e/{id}/pub?output=csv"),
        ["e", id, "pub"] if url.query_pairs().all(|(key, _)| key != "output") => format!("e/{id}/pub?output=csv"),
        [id] | [id, "" | "edit" | "view" | "preview" | "htmlview", ..] => format!("{id}/export?format=csv"),
        _ => return None,
    };
    let mut export = Url::parse(&format!("https://docs.google.com/spreadsheets/d/{export}")).ok()?;
    let in_fragment = url::form_urlencoded::parse(url.fragment().unwrap_or_default().as_bytes());
    if let Some((_, tab)) = in_fragment.chain(url.query_pairs()).find(|(key, _)| key == "gid") {
        export.query_pairs_mut().append_pair("gid", &tab);
    }
    Some(export)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_link_of_a_google_sheet_becomes_the_export_of_its_tab() {
        const SHEETS: &str = "https://docs.google.com/spreadsheets";
        for (link, export) in [
            ("/d/1Ab/edit?usp=sharing", Some("/d/1Ab/export?format=csv")),
            ("/u/1/d/1Ab/edit?gid=3#gid=7", Some("/d/1Ab/export?format=csv&gid=7")),
            ("/d/1Ab", Some("/d/1Ab/export?format=csv")),
            ("/d/e/2PACX/pubhtml?gid=5&single=true", Some("/d/e/2PACX/pub?output=csv&gid=5")),
            ("/d/e/2PACX/pub?output=xlsx", None),
            ("/d/1Ab/export?format=xlsx", None),
        ] {
            let found = sheet_as_csv(&format!("{SHEETS}{link}").parse().unwrap());
            assert_eq!(found.map(String::from), export.map(|export| format!("{SHEETS}{export}")));
        }
    }
}
