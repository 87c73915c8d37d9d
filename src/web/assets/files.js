// Uploading files, and correcting how one is read. The corrections stand in the preview's address.
import { actions, run } from "./actions.js";
import "./page.js";
import { notify, one, post, reload, withProgress } from "./server.js";
import { save } from "./undo.js";

async function upload(form, files) {
  if (!files.length || !form.reportValidity()) return;
  let upload;
  for (const file of form.elements.file.multiple ? files : [files[0]]) {
    const query = new URLSearchParams({ name: file.name, modified: file.lastModified, ...(upload && { upload }) });
    upload = await post(`/files?${query}`, file);
  }
  const { kind, supplier } = form.elements;
  location = `/files/preview?${new URLSearchParams({ upload, kind: kind.value, supplier: supplier?.value.trim() ?? "" })}`;
}

function correct({ name, value, dataset: { header } }) {
  const query = new URLSearchParams(location.search);
  if (header === undefined) query.set(name, value);
  else {
    const mayRepeat = value === "other" || value === "option";
    for (const earlier of query.getAll("column")) {
      const [, field, column] = earlier.match(/^([^=]*)=(.*)$/s) ?? [];
      if (column === header || (field === value && !mayRepeat)) query.delete("column", earlier);
    }
    query.append("column", `${value}=${header}`);
  }
  history.replaceState(null, "", `?${query}`);
  document.body.ariaBusy = true;
  withProgress(reload()).catch((failure) => notify(failure.message, true)).finally(() => (document.body.ariaBusy = false));
}

actions.upload = ({ form }) => upload(form, [...form.elements.file.files]);
actions.take = () => save(location.href, { force: Boolean(one("#force")?.checked), partial: Boolean(one("#partial")?.checked) });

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
