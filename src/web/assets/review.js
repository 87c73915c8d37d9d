// The queue: one row beside its candidates.
import { actions, keyHandlers, run } from "./actions.js";
import "./page.js";
import { all, get, notify, one } from "./server.js";
import { hooks, save } from "./undo.js";

const report = (failure) => notify(failure.message, true);
const skip = () => Number(one("#state").dataset.skip);
const rowKey = () => one("#row")?.dataset.row;

// Only the last answer counts, and nothing is decided while one is awaited.
let lastRequest = 0;
let isAwaited = false;
async function swap(target, address) {
  const request = ++lastRequest;
  isAwaited = true;
  const html = await get(address).finally(() => (isAwaited &&= request !== lastRequest));
  if (request === lastRequest) one(target).innerHTML = html;
  return request === lastRequest;
}

async function showRow(place = { skip: skip() }, note = "replaceState") {
  const filter = [...new FormData(one("#filter"))].filter(([, value]) => value);
  const focused = document.activeElement.dataset.do;
  if (!(await swap("#queue", `${location.pathname}/row?${new URLSearchParams([...filter, ...Object.entries(place)])}`))) return;
  if (note) history[note](null, "", `?${new URLSearchParams([...filter, ["skip", skip()], ["key", rowKey() ?? ""]])}`);
  one("#to-review").textContent = one("#state").dataset.toReview;
  one("#to-approve").textContent = one("#state").dataset.toApprove;
  one("#spoken").textContent = one("#row-name")?.textContent ?? "No row is left.";
  if (focused) one(`#queue [data-do=${focused}]`)?.focus();
}

const chosen = () => one(".candidate[aria-selected=true]");
function choose(candidate) {
  if (!candidate?.matches(".candidate")) return;
  for (const other of all(".candidate")) other.setAttribute("aria-selected", other === candidate);
  one("#candidates").setAttribute("aria-activedescendant", candidate.id);
  one("#row-name").replaceChildren(candidate.querySelector("template").content.cloneNode(true));
  // A suggested pack is that of one item. A typed one stays.
  if (!one("#pack").dataset.isTyped) one("#pack").value = candidate.dataset.pack ?? "";
  candidate.scrollIntoView({ block: "nearest" });
}

async function decide(choice, details = {}) {
  if (isAwaited) throw new Error("That was not applied: the page was still loading what you asked for.");
  const { row: key, fingerprint } = one("#row").dataset;
  const stays = choice === "reject" && (all(".candidate").length > 1 || !one("#find").hidden);
  await save(`${location.pathname}/decide`, { key, fingerprint, choice, ...details }, key).catch(async (failure) => {
    await showRow({ key, skip: skip() }).catch(() => {});
    throw failure;
  });
  await showRow(stays ? { key, skip: skip() } : { skip: skip() });
  // Under some filters a decided row stays in its place.
  if (choice !== "reject" && rowKey() === key) await showRow({ skip: skip() + 1 });
}

function decideChosen(choice, details) {
  if (!chosen()) throw new Error("There is no item to choose. Find one with F, or mark the row new with N.");
  return decide(choice, { item: `id:${chosen().dataset.item}`, itemFingerprint: chosen().dataset.fingerprint, ...details });
}

function find(more = false) {
  const search = new URLSearchParams({ key: rowKey(), text: one("#find").value, more });
  return swap("#candidates", `${location.pathname}/search?${search}`).then(() => choose(chosen()));
}

Object.assign(actions, {
  accept() {
    const pack = one("#pack");
    if (pack.reportValidity()) return decideChosen("accept", { pack: pack.value ? Number(pack.value) : null });
  },
  reject: () => decideChosen("reject"),
  new: () => decide("new"),
  ignore: () => decide("ignore"),
  find: () => Object.assign(one("#find"), { hidden: false }).focus(),
  more: () => find(true).then(() => one("#find").focus()),
  pack: () => (one("#pack").focus(), one("#pack").select()),
  next: () => showRow({ skip: skip() + 1 }, "pushState"),
  previous: () => showRow({ skip: Math.max(0, skip() - 1) }, "pushState"),
  image: (button) => button.replaceWith(Object.assign(new Image(), { src: button.dataset.address, alt: "The supplier's image" })),
});

hooks.afterUndo = (key = rowKey() ?? "") => showRow({ key, skip: skip() });

keyHandlers.push((key, field) => {
  const step = { arrowup: "previousElementSibling", arrowdown: "nextElementSibling" }[key];
  if (step && (!field || field.id === "find")) return () => choose(chosen()?.[step]);
  if (field?.id === "find" && key === "escape") return () => showRow({ key: rowKey(), skip: skip() });
  if (field?.matches("#find, #pack") && key === "enter") return actions.accept;
  if (field?.matches("#filter input") && key === "enter") return () => field.blur();
  if (!field && key === "/") return () => one("#filter input").focus();
  if (!field && /^[1-9]$/.test(key)) return () => choose(all(".candidate")[key - 1]);
});

document.addEventListener("click", ({ target }) => choose(target.closest(".candidate")));
document.addEventListener("input", ({ target }) => {
  if (target.id === "pack") target.dataset.isTyped = true;
  if (target.id === "find") find().catch(report);
  if (target.form?.id === "filter") showRow({ skip: 0 }, target.matches("select") ? "pushState" : "replaceState").catch(report);
});
addEventListener("popstate", () => {
  const place = new URLSearchParams(location.search);
  for (const field of one("#filter").elements) field.value = place.get(field.name) ?? (field.name === "status" ? "waiting" : "");
  run(() => showRow({ skip: place.get("skip") ?? 0, key: place.get("key") ?? "" }, null));
});
