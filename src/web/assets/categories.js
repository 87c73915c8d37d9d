// Mapping a supplier's categories.
import { actions, keyHandlers, moveFocus } from "./actions.js";
import "./page.js";
import { all, notify } from "./server.js";
import { save } from "./undo.js";

function showState(input) {
  const { saved } = input.dataset;
  const state = input.value.trim() === saved ? (saved ? "✓ Mapped" : "Not mapped") : "Not saved yet";
  input.closest("tr").querySelector(".state").textContent = state;
}

async function map(inputs) {
  const mappings = inputs
    .map((input) => ({ input, theirs: input.dataset.theirs, ours: input.value.trim(), saved: input.dataset.saved }))
    .filter(({ ours, saved }) => ours !== saved);
  if (!mappings.length) return notify("Nothing new to save.");
  await save(location.pathname, mappings.map(({ input, ...mapping }) => mapping));
  for (const { input, ours } of mappings) {
    input.dataset.saved = ours;
    showState(input);
  }
}

actions.mapAll = () => map(all(".category"));
keyHandlers.push((key, field) => {
  if (key === "enter" && field?.matches(".category")) return () => map([field]).then(() => moveFocus(all(".category"), 1));
});
document.addEventListener("input", ({ target }) => target.matches(".category") && showState(target));
