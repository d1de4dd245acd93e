// Keeps what is typed in the browser's storage until its form is saved, and puts it back when its page is opened again.
// It keeps no password, token or webhook address. Signing out forgets everything, and so does another person's signing in.

/**
 * @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Field
 * @typedef {object} Draft
 * @property {string} path The page's.
 * @property {string} form The form's id on that page.
 * @property {string} name
 * @property {string} label
 * @property {string} text
 * @property {string | null} shown The digest of the value that was edited, by which the server finds a clash.
 * @property {number} typedAt
 * @property {string} [sent] What the server's cookie says once the form is saved.
 */

const { person, path } = document.body.dataset;
/** On a page that answers a form, a field's default is what was typed rather than what is saved. */
const answersPost = document.body.dataset.reopen !== "";
const keepable = "form[method=post] :is(textarea, input:is([type=text], [type=email], [type=number])):read-write, textarea[form], [data-whole] select";
/** The list of the task form's stages. The server makes a row of fields for each. */
const stageList = document.querySelector("[data-whole] [name=stages]");
const lifetime = 7 * 24 * 60 * 60 * 1000;

/** @param {HTMLFormElement} form */
const idOf = (form) => form.elements.namedItem("form").value;
/** @param {HTMLFormElement} form */
const shownBy = (form) => new URLSearchParams(form.elements.namedItem("shown")?.value);
/** @param {{path: string, form: string, name: string}} draft */
const keyOf = ({ path, form, name }) => `draft ${path} ${form} ${name}`;
/** @param {Draft} draft */
const keep = (draft) => localStorage.setItem(keyOf(draft), JSON.stringify(draft));
/** @param {Draft} draft */
const forget = (draft) => localStorage.removeItem(keyOf(draft));
/** @returns {Draft[]} */
const drafts = () => Object.keys(localStorage).filter((key) => key.startsWith("draft ")).sort().map((key) => JSON.parse(localStorage.getItem(key)));

/** @param {Field} field */
const defaultOf = (field) => field.defaultValue ?? ([...field.options].find((option) => option.defaultSelected) ?? field.options[0]).value;
/** A remark on a line is kept with the verdict, also while it is being sent with an answer. @param {Field} field */
const formIdOf = (field) => idOf(field.name.startsWith("line?") ? document.getElementById("verdict") : field.form);

/** @param {Draft} draft @returns {Field | undefined} */
function fieldOf(draft) {
  const fields = [...document.querySelectorAll(keepable), stageList].filter(Boolean);
  return fields.find((field) => field.name === draft.name && formIdOf(field) === draft.form);
}

/** @param {Field} field */
function noteTyping(field) {
  const { form, name, value: text } = field;
  const draft = { path, form: formIdOf(field), name, label: field.labels?.[0].textContent ?? "Stages", text, shown: shownBy(form).get(name), typedAt: Date.now() };
  if (text === "" || (text === defaultOf(field) && !answersPost)) forget(draft);
  else keep(draft);
}

/** @param {HTMLFormElement} form @param {HTMLElement | null} button One marked data-discards removes its fieldset, text and all. */
function noteSending(form, button) {
  const removed = button?.matches("[data-discards]") ? button.closest("fieldset") : null;
  const sent = `${form.elements.namedItem("showing").value} ${idOf(form)}`;
  for (const draft of drafts().filter((draft) => draft.path === path)) {
    const field = fieldOf(draft);
    if (field && removed?.contains(field)) forget(draft);
    else keep({ ...draft, sent: field?.form === form ? sent : undefined });
  }
}

/** Returns a line that says why a text is there, with a button to discard it. @param {Draft} draft @param {string} why @param {() => void} undo */
function discardLine(draft, why, undo) {
  const line = Object.assign(document.createElement("p"), { className: "help", textContent: why });
  const button = line.appendChild(Object.assign(document.createElement("button"), { type: "button", textContent: "Discard" }));
  button.onclick = () => {
    forget(draft);
    line.remove();
    undo();
  };
  return line;
}

/** @param {Draft} draft @param {Field} field */
function restore(draft, field) {
  /** @param {string} text @param {string | null} digest */
  const set = (text, digest) => {
    field.value = text;
    const shown = shownBy(field.form);
    if (digest === null || !shown.has(field.name)) return;
    shown.set(field.name, digest);
    field.form.elements.namedItem("shown").value = shown;
  };
  const stored = shownBy(field.form).get(field.name);
  set(draft.text, draft.shown);
  field.after(discardLine(draft, "You typed this earlier, and it is not saved yet.", () => set(defaultOf(field), stored)));
  for (let fold = field.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
}

/** Has the server give the form the rows that were typed into, and offers to start afresh once it has. @param {Draft} draft */
function restoreStages(draft) {
  const address = new URL(location);
  if (stageList.value !== draft.text && address.searchParams.get("stages") !== draft.text) {
    address.searchParams.set("stages", draft.text);
    return location.replace(address);
  }
  const shown = shownBy(stageList.form);
  if (draft.shown !== null) {
    shown.set("stages", draft.shown);
    stageList.form.elements.namedItem("shown").value = shown;
  }
  address.searchParams.delete("stages");
  const startAfresh = () => {
    for (const other of drafts()) if (other.path === path && other.name.startsWith("stage[")) forget(other);
    location.replace(address);
  };
  stageList.after(discardLine(draft, "You arranged the stages earlier, and that is not saved yet.", startAfresh));
}

/** Shows a draft whose field has gone, unless the server already does. @param {Draft} draft */
function showUnsaved(draft) {
  const place = document.getElementById("unsaved");
  if (!place || [...place.querySelectorAll("textarea")].some(({ value }) => value === draft.text)) return;
  const box = place.appendChild(Object.assign(document.createElement("div"), { className: "field" }));
  const id = keyOf(draft).replaceAll(" ", "-");
  box.append(
    Object.assign(document.createElement("label"), { htmlFor: id, textContent: `${draft.label}, which was not saved` }),
    Object.assign(document.createElement("textarea"), { id, value: draft.text, readOnly: true }),
    discardLine(draft, "Its field is no longer on this page, or is locked.", () => box.remove()),
  );
}

if (person) {
  if (localStorage.getItem("person") !== person) localStorage.clear();
  localStorage.setItem("person", person);

  const saved = decodeURIComponent(document.cookie.match(/(?:^|; )baton_saved=([^;]*)/)?.[1] ?? "");
  for (const draft of drafts()) {
    if (draft.sent === saved || Date.now() - draft.typedAt > lifetime) {
      forget(draft);
    } else if (draft.path === path && draft.name === "stages" && stageList) {
      if (!answersPost) restoreStages(draft);
    } else if (draft.path === path) {
      // review.js adds the field of a remark on a line.
      document.dispatchEvent(new CustomEvent("baton-draft", { detail: draft }));
      const field = fieldOf(draft);
      if (!field) showUnsaved(draft);
      else if (field.value !== draft.text) restore(draft, field);
      else if (!answersPost) forget(draft);
    }
  }

  // The buttons that add, move and remove a stage are answered with the form.
  if (stageList && answersPost) noteTyping(stageList);
  document.addEventListener("input", ({ target }) => target.matches(keepable) && noteTyping(target));
  document.addEventListener("submit", ({ target, submitter }) => {
    if (target.matches("[action='/logout']")) localStorage.clear();
    else if (target.matches("[method=post]")) noteSending(target, submitter);
  });
  // Another tab has signed out, so this one must neither show its page nor keep more text.
  addEventListener("storage", ({ key }) => key === null && location.replace("/login"));
}
