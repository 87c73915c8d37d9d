// Talking to the server. All markup comes from there, already escaped.

export const one = (selector) => document.querySelector(selector);
export const all = (selector, within = document) => [...within.querySelectorAll(selector)];
export const { project, supplier } = document.body.dataset;

// The server said no, as opposed to not answering.
export class Refusal extends Error {}

async function request(address, options) {
  const response = await fetch(address, options).catch(() => {
    throw new Error("skumatch does not answer. Check that it is still running, then load the page again.");
  });
  if (!response.ok) throw new Refusal(await response.text());
  return response;
}

function sending(content) {
  const isFile = content instanceof File;
  const headers = { "Content-Type": isFile ? "application/octet-stream" : "application/json", "Skumatch-Project": project };
  return { method: "POST", headers, body: isFile ? content : JSON.stringify(content) };
}

// `details` are too long for an address.
export const get = async (address, details) => (await request(address, details && sending(details))).text();
export const post = async (address, content) => (await request(address, sending(content))).json();

// An empty value leaves the address.
export function setAddress(values, note = "replaceState", state = history.state) {
  const address = new URL(location);
  for (const [name, value] of Object.entries(values)) value ? address.searchParams.set(name, value) : address.searchParams.delete(name);
  history[note](state, "", address);
}

let noticeTimer;
export function notify(text, isFailure = false) {
  Object.assign(one("#notice"), { textContent: text, className: isFailure ? "failure" : "" });
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (one("#notice").textContent = ""), isFailure ? 15000 : 4000 + 40 * text.length);
}

// Shows what the server is doing for as long as `work` takes.
export async function withProgress(work) {
  let isDone = false;
  const show = async () => {
    const [doing, done, total] = JSON.parse(await get("/progress").catch(() => "null")) ?? ["Working"];
    if (isDone) return;
    one("#working span").textContent = `${doing}…`;
    total ? (one("#working progress").value = done / total) : one("#working progress").removeAttribute("value");
    one("#working").hidden = false;
  };
  const timer = setInterval(show, 400);
  try {
    return await work;
  } finally {
    isDone = true;
    clearInterval(timer);
    one("#working").hidden = true;
  }
}

// Fills the parts of the page that take the server longer.
export function loadParts(within = document) {
  const load = (part) =>
    get(part.dataset.load + location.search).then(
      (html) => (part.innerHTML = html),
      (failure) => Object.assign(part, { textContent: failure.message, className: "card failure" }),
    );
  return withProgress(Promise.all(all("[data-load]", within).map((part) => load(part).then(() => (part.ariaBusy = false)))));
}

// Draws the page, or a part of it, again from its address. What was on the screen stays until all of it has come.
export async function reload(part = "main") {
  const fresh = new DOMParser().parseFromString(await get(location.href), "text/html");
  await loadParts(fresh.querySelector(part));
  const [focused, scrolled] = [document.activeElement, scrollY];
  const controls = () => all("main :is(a, button, input, select)");
  const place = controls().indexOf(focused);
  for (const selector of [part, "#tabs"]) one(selector)?.replaceWith(fresh.querySelector(selector));
  document.dispatchEvent(new Event("reloaded"));
  scrollTo(0, scrolled);
  // The button that has taken a pressed one's place is about something else, and does not get its focus.
  const heir = focused.id ? document.getElementById(focused.id) : !focused.matches("button") && controls()[place];
  const near = () => Object.assign(controls()[place]?.closest("tr, section") ?? one("main"), { tabIndex: -1 });
  if (!focused.isConnected) (heir || near()).focus({ preventScroll: true });
}
