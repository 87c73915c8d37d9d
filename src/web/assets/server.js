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

export const get = async (address) => (await request(address)).text();

export async function post(address, content) {
  const isFile = content instanceof File;
  const headers = { "Content-Type": isFile ? "application/octet-stream" : "application/json", "Skumatch-Project": project };
  return (await request(address, { method: "POST", headers, body: isFile ? content : JSON.stringify(content) })).json();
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
export function loadParts() {
  const load = (part) =>
    get(part.dataset.load + location.search).then(
      (html) => (part.innerHTML = html),
      (failure) => Object.assign(part, { textContent: failure.message, className: "card failure" }),
    );
  return withProgress(Promise.all(all("[data-load]").map((part) => load(part).then(() => (part.ariaBusy = false)))));
}

// Draws the page again from its address, and keeps the keyboard's place.
export async function reload() {
  const fresh = new DOMParser().parseFromString(await get(location.href), "text/html");
  const controls = () => all("main :is(a, button, input, select)");
  const [place, scrolled] = [controls().indexOf(document.activeElement), scrollY];
  for (const part of ["main", "#tabs"]) one(part)?.replaceWith(fresh.querySelector(part));
  document.dispatchEvent(new Event("reloaded"));
  await loadParts();
  scrollTo(0, scrolled);
  controls()[place]?.focus({ preventScroll: true });
}
