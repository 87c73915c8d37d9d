// Saving, and taking back what this tab has saved, and nothing else.
import { actions } from "./actions.js";
import { Refusal, notify, one, post, project, reload } from "./server.js";

const MOST_KEPT = 100;
const storageKey = `made ${project}`;
const made = () => JSON.parse(sessionStorage.getItem(storageKey) ?? "[]");

function keep(batches) {
  sessionStorage.setItem(storageKey, JSON.stringify(batches.slice(-MOST_KEPT)));
  Object.assign(one("#undo"), { disabled: !batches.length, title: batches.at(-1)?.message ?? "" });
}

// `place` is handed to `afterUndo` if the batch is undone on this page. `next` comes before the page that the server names.
export async function save(address, content, place, next) {
  const { message, undo, goTo } = await post(address, content);
  // After a change that cannot be undone here, Undo would seem to be about that one.
  keep(undo ? [...made(), { undo, message, place, page: location.pathname }] : []);
  if (!goTo) return notify(message);
  sessionStorage.setItem("notice", next ? `${message} This is the next file that you added.` : message);
  location = next ?? goTo;
}

export const hooks = { afterUndo: () => reload() };

actions.undo = async () => {
  const last = made().at(-1);
  const { message } = await post("/undo", last.undo).catch((failure) => {
    // Whoever presses again means the same batch, and never the one before it.
    if (failure instanceof Refusal) keep([]);
    throw failure;
  });
  keep(made().slice(0, -1));
  notify(message);
  await hooks.afterUndo(last.page === location.pathname ? last.place : undefined);
};

addEventListener("pageshow", () => keep(made()));
keep(made());
