// Loads folded parts of a page on demand, and lets a reviewer attach remarks to the lines of a diff.
// Such a remark is a field of the verdict's form, whose name says which line it is about. So drafts.js keeps it like any other text.

/** @typedef {{attempt: string, path: string, line: string, side: string, code: string}} Place */

const maxCodeChars = 200;
const verdict = () => document.getElementById("verdict");
/** @param {string} tag @param {object} properties */
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
/** @param {Place} place */
const nameOf = ({ attempt, path, line, side, code }) => `line?${new URLSearchParams({ attempt, path, line, side, code })}`;
/** @param {string} name @returns {Place} */
const placeIn = (name) => Object.fromEntries(new URLSearchParams(name.slice("line?".length)));
/** @param {{path: string, line: string, side: string}} place */
const labelOf = ({ path, line, side }) => `Remark on ${path}, ${side === "removed" ? "removed " : ""}line ${line}`;
/** @returns {HTMLTextAreaElement[]} */
const remarks = () => [...document.querySelectorAll("#decision textarea[name^='line?']")];
/** @param {Element} row */
const numberCell = (row) => row.children[row.matches(".removed") ? 0 : 1];

/** @param {Element} row @returns {Place} */
function placeOf(row) {
  return {
    attempt: verdict().elements.namedItem("attempt").value,
    path: row.closest(".file").dataset.path,
    line: numberCell(row).textContent,
    side: row.matches(".removed") ? "removed" : "new",
    code: [...row.lastElementChild.textContent.trim()].slice(0, maxCodeChars).join(""),
  };
}

/** Returns the field with this name, which is added above the verdict if it is new. @param {string} name */
function remarkField(name, text = "") {
  const known = remarks().find((field) => field.name === name);
  if (known) return known;
  const place = placeIn(name);
  const field = element("textarea", { id: name, name, rows: 2, defaultValue: text });
  field.setAttribute("form", "verdict");
  const inner = element("div", { className: "field" });
  inner.append(element("label", { htmlFor: name, textContent: labelOf(place) }), element("pre", { textContent: place.code, hidden: !place.code }), field);
  const box = element("div", { className: "line-remark" });
  const remove = () => {
    field.value = "";
    field.dispatchEvent(new Event("input", { bubbles: true }));
    box.previousElementSibling?.querySelector("button")?.focus();
    box.remove();
    countRemarks();
  };
  box.append(inner, element("button", { type: "button", textContent: "Remove", onclick: remove }));
  document.getElementById("line-remarks").append(box);
  moveToLine(field);
  return field;
}

/** Puts a remark below its line, if the diff shows that. @param {HTMLTextAreaElement} field */
function moveToLine(field) {
  const { path, line } = placeIn(field.name);
  const file = [...document.querySelectorAll("#decision .file")].find((file) => file.dataset.path === path);
  const row = [...(file?.querySelectorAll(".row") ?? [])].find((row) => numberCell(row).textContent === line && nameOf(placeOf(row)) === field.name);
  row?.after(field.closest(".line-remark"));
}

function countRemarks() {
  const count = remarks().filter((field) => field.value.trim() !== "").length;
  const line = document.getElementById("line-count");
  const canRemark = document.querySelector("#decision .file") !== null;
  if (line) line.textContent = count ? `With ${count} remark${count > 1 ? "s" : ""} on lines.` : canRemark ? "To remark on a line of the diff, click its number." : "";
}

/** Makes each line's number a button. Tab stops at one in each file, and the arrow keys reach the others. */
function offerRemarks() {
  if (!verdict()) return;
  for (const file of document.querySelectorAll("#decision .file:not([data-path=''])")) {
    for (const row of file.querySelectorAll(".row:not(:has(button))")) {
      const line = numberCell(row).textContent;
      const ariaLabel = labelOf({ path: file.dataset.path, line, side: row.matches(".removed") ? "removed" : "new" });
      if (line) numberCell(row).replaceChildren(element("button", { type: "button", textContent: line, tabIndex: -1, ariaLabel }));
    }
    file.querySelector(".row button")?.removeAttribute("tabindex");
  }
  for (const field of document.querySelectorAll("#line-remarks .line-remark textarea")) moveToLine(field);
}

/** Replaces a link's block with the part of its page that it names. @param {HTMLAnchorElement} link */
async function load(link) {
  const block = link.closest(".more");
  if (block.ariaBusy === "true") return;
  block.ariaBusy = "true";
  const html = await fetch(link.href, { redirect: "error" }).then((response) => response.text()).catch(() => "");
  const page = new DOMParser().parseFromString(html, "text/html");
  const part = page.getElementById(link.dataset.load);
  block.ariaBusy = "false";
  if (part) {
    block.replaceWith(...part.childNodes);
    offerRemarks();
    document.dispatchEvent(new Event("baton-loaded"));
  } else {
    block.querySelector(".fault")?.remove();
    const why = page.querySelector("[role=alert]")?.textContent ?? "This could not be loaded. Try again, or reload the page.";
    link.after(element("span", { className: "fault", role: "status", textContent: ` ${why}` }));
  }
}

document.addEventListener("click", (event) => {
  const { target } = event;
  if (target.matches("[data-load]") && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    load(target);
  } else if (target.matches(".row button")) {
    remarkField(nameOf(placeOf(target.closest(".row")))).focus();
  } else if (target.matches(".files a")) {
    document.getElementById(target.hash.slice(1)).open = true;
  }
});

// The event does not bubble, so it is caught on its way down.
document.addEventListener("toggle", ({ target }) => {
  const link = target.querySelector(":scope > .more [data-with-fold]");
  if (target.open && link) load(link);
}, true);

document.addEventListener("keydown", (event) => {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (!step || !event.target.matches(".row button")) return;
  event.preventDefault();
  const buttons = [...event.target.closest(".file").querySelectorAll(".row button")];
  buttons[buttons.indexOf(event.target) + step]?.focus();
});

document.addEventListener("input", countRemarks);

// The remarks belong to the verdict's form, and go with an answer to the stage's question too.
document.addEventListener("submit", ({ target }) => {
  if (target.id === "answer" || target.id === "verdict") for (const field of remarks()) field.setAttribute("form", target.id);
}, true);

// drafts.js is about to look for a draft's field. A remark on another attempt gets none, and is shown as not saved.
document.addEventListener("baton-draft", ({ detail: { form, name } }) => {
  const fields = verdict()?.elements;
  if (name.startsWith("line?") && fields?.namedItem("form").value === form && fields.namedItem("attempt").value === placeIn(name).attempt) remarkField(name);
  queueMicrotask(countRemarks);
});

function start() {
  // A refused form comes back with its remarks as plain fields.
  for (const field of remarks().filter((field) => !field.closest(".line-remark"))) {
    field.closest(".field").remove();
    remarkField(field.name, field.value);
  }
  offerRemarks();
  countRemarks();
}

// live.js has put in a part, which may be the card with a verdict.
document.addEventListener("baton-replaced", start);
start();
