// Uploading files, and correcting how one is read. The corrections stand in the preview's address.
import { actions, run } from "./actions.js";
import "./page.js";
import { notify, one, post, project, reload } from "./server.js";
import { save } from "./undo.js";

// The files that are uploaded and not used yet, each with its name and the query of its preview.
const storageKey = `waiting ${project}`;
const waiting = () => JSON.parse(sessionStorage.getItem(storageKey) ?? "[]");
const keep = (files) => sessionStorage.setItem(storageKey, JSON.stringify(files));
const address = ({ query }) => `/files/preview?${query}`;
const shown = () => new URLSearchParams(location.search).get("upload");
const others = () => waiting().filter(({ upload }) => upload !== shown());

async function upload(form, files) {
  if (!files.length || !form.reportValidity()) return;
  const { kind: { value: kind }, supplier } = form.elements;
  const added = [];
  // The parts of a catalog are one upload. Of several lists the newest comes last, and so stays.
  files.sort((a, b) => a.lastModified - b.lastModified);
  for (const parts of kind === "catalog" ? [files] : files.map((file) => [file])) {
    let upload;
    for (const file of parts) {
      upload = await post(`/files?${new URLSearchParams({ name: file.name, modified: file.lastModified, ...(upload && { upload }) })}`, file);
    }
    added.push({ upload, name: parts[0].name, query: String(new URLSearchParams({ upload, kind, supplier: supplier?.value.trim() ?? "" })) });
  }
  // A file that was left unused is forgotten, unless it was told to wait for the export.
  const told = waiting().filter(({ awaitsExport }) => awaitsExport);
  keep(kind === "catalog" ? [...added, ...told] : [...told, ...added]);
  location = address(added[0]);
}

function correct({ name, type, value, checked, dataset: { header } }) {
  const query = new URLSearchParams(location.search);
  if (header === undefined) query.set(name, type === "checkbox" ? checked : value);
  else {
    const mayRepeat = value === "other" || value === "option";
    for (const earlier of query.getAll("column")) {
      const [, field, column] = earlier.match(/^([^=]*)=(.*)$/s) ?? [];
      if (column === header || (field === value && !mayRepeat)) query.delete("column", earlier);
    }
    query.append("column", `${value}=${header}`);
  }
  history.replaceState(null, "", `?${query}`);
  keep(waiting().map((file) => (file.upload === shown() ? { ...file, query: String(query) } : file)));
  if (type !== "checkbox") run(() => reload());
}

actions.upload = ({ form }) => upload(form, [...form.elements.file.files]);
actions.take = async () => {
  await save(location.href, {}, null, others().map(address)[0]);
  keep(others());
};
actions.skip = () => {
  keep(others());
  location = others().map(address)[0] ?? "/files";
};

function showWaiting() {
  if (one("#export-first")) keep(waiting().map((file) => ({ ...file, awaitsExport: true })));
  if (!one("#waiting") || !waiting().length) return;
  one("#waiting").hidden = false;
  for (const file of waiting()) one("#waiting").append(Object.assign(document.createElement("a"), { href: address(file), textContent: file.name }), " ");
}
document.addEventListener("reloaded", showWaiting);
showWaiting();

document.addEventListener("change", ({ target }) => {
  if (target.type === "file") run(() => actions.upload(target));
  if (target.matches(".correction")) correct(target);
});
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  event.preventDefault();
  const form = event.target.closest("form.drop");
  if (!form) return notify("Drop the file on the box that it belongs in.", true);
  form.elements.file.files = event.dataTransfer.files;
  run(() => actions.upload({ form }));
});
