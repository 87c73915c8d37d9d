// A form of settings: its faults beside their fields, and what it would do.
import { actions } from "./actions.js";
import "./page.js";
import { all, get, notify, one, post, reload } from "./server.js";
import { save } from "./undo.js";

const TYPING_PAUSE = 300;

function filled() {
  const fields = [...one("#settings").elements].filter((field) => field.name);
  return Object.fromEntries(fields.map((field) => [field.name, field.type === "checkbox" && !field.checked ? "" : field.value]));
}

const settingsOnly = () => Object.entries(filled()).filter(([name]) => !name.startsWith("example."));

// Returns the first field that is at fault, or its group.
function showFaults(faults) {
  const places = all(".fault");
  const placeOf = (name) => places.find((place) => place.dataset.for === name) ?? places[0];
  for (const place of places) place.textContent = "";
  for (const [name, fault] of Object.entries(faults)) placeOf(name).textContent = `${fault}.`;
  for (const field of all("#settings [name]")) field.ariaInvalid = field.name in faults;
  return places.find((place) => place.textContent);
}

let lastChange = 0;
async function showEffects() {
  const change = ++lastChange;
  const ask = async (send, part) => {
    const answer = change === lastChange && (await send(`${location.pathname}/${part}`, filled()).catch(() => null));
    return change === lastChange && answer;
  };
  await new Promise((resume) => setTimeout(resume, TYPING_PAUSE));
  const faults = await ask(post, "faults");
  if (!faults || !one("#example")) return faults && showFaults(faults);
  if (showFaults(faults)) return (one("#example").textContent = "The example waits for what is marked below.");
  const example = await ask(get, "example");
  if (example) one("#example").innerHTML = example;
  const fits = await ask(post, "fits");
  for (const place of fits ? all("[data-fits]") : []) {
    const count = fits[place.dataset.fits];
    place.textContent = count === undefined ? "" : `fits ${count || "none"} of the items with an offer.`;
    place.className = count === 0 ? "alarm" : "";
  }
}

async function saveForm() {
  const fault = showFaults(await post(`${location.pathname}/faults`, filled()));
  if (!fault) return save(location.pathname, filled());
  fault.closest("details")?.setAttribute("open", "");
  fault.scrollIntoView({ block: "center" });
  throw new Error(`Nothing was saved. ${fault.textContent}`);
}

actions.save = () => saveForm().then(() => reload());
// A connection is tested as it is saved, since a secret goes only to the address in the settings.
actions.test = async ({ dataset: { request }, id }) => {
  await saveForm();
  await reload();
  const outcome = await post(`${location.pathname}/test`, JSON.parse(request));
  notify("");
  Object.assign(one(`#${id} + output`), { textContent: outcome.message, className: outcome.works ? "" : "alarm" });
};
let saved = JSON.stringify(settingsOnly());
document.addEventListener("reloaded", () => (saved = JSON.stringify(settingsOnly())));
addEventListener("beforeunload", (event) => JSON.stringify(settingsOnly()) !== saved && event.preventDefault());
document.addEventListener("input", showEffects);
document.addEventListener("reloaded", showEffects);
showEffects();
