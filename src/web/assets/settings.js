// The settings form, with its live example.
import { actions } from "./actions.js";
import "./page.js";
import { one, post, reload } from "./server.js";
import { save } from "./undo.js";

function filled() {
  const fields = [...one("#settings").elements].filter((field) => field.name);
  return Object.fromEntries(fields.map((field) => [field.name, field.type === "checkbox" && !field.checked ? "" : field.value]));
}

let lastRequest = 0;
async function showExample() {
  const request = ++lastRequest;
  const text = await post("/settings/example", filled()).catch((failure) => failure.message);
  if (request === lastRequest) one("#example").textContent = text;
}

actions.save = () => save("/settings", filled()).then(reload);
document.addEventListener("input", showExample);
document.addEventListener("reloaded", showExample);
showExample();
