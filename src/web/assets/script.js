// All markup comes from the server, which escapes it. This script sends requests and swaps parts of the page.
"use strict";

const one = (selector) => document.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const { page, supplier } = document.body.dataset;
const queueAddress = `/review/${encodeURIComponent(supplier)}`;

// Talking to the server

async function ask(address, body) {
  const post = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(address, post).catch(() => {
    throw new Error("skumatch does not answer, so nothing was saved. Is `skumatch review` still running?");
  });
  if (!response.ok) throw new Error(await response.text());
  return post ? response.json() : response.text();
}

let noticeTimer;
function notify(text, isFailure = false) {
  Object.assign(one("#notice"), { textContent: text, className: isFailure ? "failure" : "" });
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (one("#notice").textContent = ""), isFailure ? 12000 : 4000);
}

// The batches that this tab has made, so that Undo never takes back someone else's.
const made = JSON.parse(sessionStorage.getItem(`made ${supplier}`) ?? "[]");
function keepMade() {
  sessionStorage.setItem(`made ${supplier}`, JSON.stringify(made.slice(-100)));
  if (supplier) one("#undo").disabled = !made.length;
}

async function save(address, body, key) {
  const batch = await ask(address, body);
  made.push({ batch: batch.id, key });
  keepMade();
  notify(`Saved: ${batch.summary}`);
}

async function reloadMain() {
  const fresh = new DOMParser().parseFromString(await ask(location.href), "text/html");
  for (const part of ["main", "nav"]) one(part).replaceWith(fresh.querySelector(part));
}

// The queue

let lastRequest = 0;
async function swap(target, address) {
  const request = ++lastRequest;
  const html = await ask(address);
  if (request === lastRequest) one(target).innerHTML = html;
}

async function showRow(place = { skip: one("#state").dataset.skip }) {
  await swap("#queue", `${queueAddress}/row?${new URLSearchParams([...new FormData(one("#filter")), ...Object.entries(place)])}`);
  one("#to-review").textContent = one("#state").dataset.toReview;
  one("#to-approve").textContent = one("#state").dataset.toApprove;
}

const chosen = () => one(".candidate[aria-selected=true]");
function choose(candidate) {
  if (!candidate?.matches(".candidate")) return;
  for (const other of all(".candidate")) other.setAttribute("aria-selected", other === candidate);
  one("#row-name").replaceChildren(candidate.querySelector("template").content.cloneNode(true));
}

async function decide(choice, details = {}) {
  const { row: key, stamp } = one("#row").dataset;
  try {
    await save(`${queueAddress}/decide`, { key, stamp, choice, ...details }, key);
  } catch (failure) {
    await showRow({ key });
    throw failure;
  }
  await showRow();
  // Under some filters a decided row stays in its place.
  if (choice !== "reject" && one("#row")?.dataset.row === key) await actions.next();
}

function decideChosen(choice, details) {
  if (!chosen()) throw new Error("There is no item to choose. Find one with F, or mark the row new with N.");
  return decide(choice, { item: chosen().dataset.item, ...details });
}

function reveal(input) {
  input.hidden = false;
  input.focus();
}

let search = Promise.resolve();
function findAsTyped(text) {
  search = swap("#candidates", `${queueAddress}/search?${new URLSearchParams({ key: one("#row").dataset.row, text })}`);
  return search.then(() => choose(chosen()));
}

// The other pages

async function mapCategories(inputs) {
  const changed = inputs.filter((input) => input.value.trim() && input.value !== input.dataset.saved);
  if (!changed.length) return notify("Nothing new to save.");
  await save(location.pathname, changed.map((input) => [input.dataset.theirs, input.value]));
  for (const input of changed) {
    input.dataset.saved = input.value;
    input.closest("tr").querySelector(".state").textContent = "✓ Mapped";
  }
}

function moveFocus(controls, step) {
  controls[Math.max(0, controls.indexOf(document.activeElement) + step)]?.focus();
}

// What buttons and keys do

const actions = {
  accept: () => decideChosen("accept"),
  reject: () => decideChosen("reject"),
  new: () => decide("new"),
  ignore: () => decide("ignore"),
  find: () => reveal(one("#find")),
  pack: () => reveal(one("#pack")),
  next: () => showRow({ skip: Number(one("#state").dataset.skip) + 1 }),
  previous: () => showRow({ skip: Math.max(0, one("#state").dataset.skip - 1) }),
  image: (button) => button.replaceWith(Object.assign(new Image(), { src: button.dataset.address, alt: "The supplier's image" })),
  mapAll: () => mapCategories(all(".category")),
  async undo() {
    const { batch, key = "" } = made.pop();
    keepMade();
    notify(`Undone: ${(await ask(`${queueAddress}/undo`, { batch })).summary}`);
    await (page === "review" ? showRow({ key }) : reloadMain());
  },
  async approve(button) {
    const unticked = all("input[type=checkbox]:not(:checked)").map((box) => box.value);
    await save(location.pathname, { all: "all" in button.dataset, stamp: button.dataset.stamp, unticked }).finally(reloadMain);
    scrollTo(0, 0);
  },
  async apart(button) {
    const group = button.closest(".group");
    await save(location.pathname + location.search, all("[data-id]", group).map((member) => member.dataset.id));
    group.nextElementSibling?.querySelector("button")?.focus();
    group.remove();
  },
};

const onEnter = {
  find: () => search.then(actions.accept),
  pack: (input) => input.value && input.reportValidity() && decideChosen("accept", { pack: Number(input.value) }),
};

// One action at a time: a key pressed early must not decide a row that nobody has seen.
let isBusy = false;
async function run(action) {
  if (isBusy) return;
  isBusy = true;
  document.body.ariaBusy = true;
  try {
    await action();
  } catch (failure) {
    notify(failure.message, true);
  }
  isBusy = false;
  document.body.ariaBusy = false;
}

function onKey(event) {
  const [key, input] = [event.key.toLowerCase(), event.target.closest("input:not([type=checkbox]), select")];
  const step = { arrowup: -1, arrowdown: 1 }[key];
  if (step && page === "approve" && !input) return () => moveFocus(all("input[type=checkbox]"), step);
  if (step && page === "review" && (!input || input.id === "find")) return () => choose(step > 0 ? chosen()?.nextElementSibling : chosen()?.previousElementSibling);
  if (input && key === "escape") return () => (input.id in onEnter ? showRow({ key: one("#row").dataset.row }) : input.blur());
  if (input && key === "enter" && input.id in onEnter) return () => onEnter[input.id](input);
  if (input?.matches(".category") && key === "enter") return () => mapCategories([input]).then(() => moveFocus(all(".category"), 1));
  if (input?.form && key === "enter") return () => input.blur();
  if (input || (event.repeat && !key.startsWith("arrow"))) return;
  if (page === "review" && key === "/") return () => one("#filter input").focus();
  if (page === "review" && /^[1-5]$/.test(key)) return () => choose(all(".candidate")[key - 1]);
  const button = all("button[data-key]:enabled").find((button) => button.dataset.key === key);
  return button && (() => actions[button.dataset.do](button));
}

document.addEventListener("keydown", (event) => {
  const action = !(event.ctrlKey || event.metaKey || event.altKey) && onKey(event);
  if (!action) return;
  event.preventDefault();
  run(action);
});

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button[data-do]");
  if (button) run(() => actions[button.dataset.do](button));
  choose(target.closest(".candidate"));
});

document.addEventListener("input", ({ target }) => {
  const report = (failure) => notify(failure.message, true);
  if (target.id === "find") findAsTyped(target.value).catch(report);
  if (target.form?.id === "filter") showRow({ skip: 0 }).catch(report);
  if (target.id === "supplier") location = page === "duplicates" ? `/duplicates?supplier=${encodeURIComponent(target.value)}` : `/${page}/${encodeURIComponent(target.value)}`;
  // Give the keys back to the queue.
  if (target.matches("#filter select")) target.blur();
});

keepMade();
