// Helps a reviewer through the files of a diff: a tick for each file that was read, and keys to move between them.
// A tick is kept in the browser for that very change, so it is gone once a new attempt changes the file again.

const { person, path } = document.body.dataset;
const storageKey = `read ${path}`;
/** How many ticks are kept for one task. */
const keptTicks = 2000;
/** @returns {string[]} */
const readMarks = () => JSON.parse(localStorage.getItem(storageKey) ?? "[]");
/** @returns {HTMLDetailsElement[]} */
const files = () => [...document.querySelectorAll(".diffs .file")].filter((file) => file.checkVisibility());

/** Shows the ticks. @param {boolean} fold Whether the files that were read are folded away. */
function showTicks(fold) {
  const marks = new Set(readMarks());
  for (const box of document.querySelectorAll("input[data-mark]")) box.checked = marks.has(box.dataset.mark);
  for (const file of document.querySelectorAll(".diffs .file")) {
    file.classList.toggle("read", marks.has(file.dataset.mark));
    if (fold && marks.has(file.dataset.mark) && !file.querySelector(".line-remark")) file.open = false;
  }
  for (const diffs of document.querySelectorAll(".diffs:has(.read-count)")) {
    const count = diffs.querySelectorAll(".file.read").length;
    diffs.querySelector(".read-count").textContent = count ? `${count} read` : "";
  }
}

/** @param {string} mark @param {boolean} isRead */
function setRead(mark, isRead) {
  const others = readMarks().filter((other) => other !== mark);
  localStorage.setItem(storageKey, JSON.stringify(isRead ? [...others, mark].slice(-keptTicks) : others));
  for (const file of files().filter((file) => file.dataset.mark === mark)) file.open = !isRead;
  showTicks(false);
}

/** @param {HTMLDetailsElement | undefined} file */
function goTo(file) {
  file?.firstElementChild.focus({ preventScroll: true });
  file?.scrollIntoView();
}

/** Returns the place among the files of the one that has the focus, or -1. */
const position = () => files().findIndex((file) => file.contains(document.activeElement));

/** @type {Record<string, () => void>} */
const keys = {
  j: () => goTo(files()[position() + 1]),
  k: () => goTo(files()[position() - 1]),
  v() {
    const [all, at] = [files(), position()];
    if (at < 0) return;
    const isRead = !all[at].matches(".read");
    setRead(all[at].dataset.mark, isRead);
    goTo(isRead ? (all[at + 1] ?? all[at]) : all[at]);
  },
  c() {
    const file = files()[position()];
    (file?.querySelector(".row:is(.added, .removed) button") ?? file?.querySelector(".row button"))?.focus();
  },
  r: () => document.querySelector("#verdict [name=text]")?.focus(),
};

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (key === "Escape" && target.matches(".line-remark textarea")) target.closest(".line-remark").previousElementSibling?.querySelector("button")?.focus();
  const isTyping = target.matches("textarea, select, input:not([type=checkbox])");
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(keys, key) || files().length === 0) return;
  event.preventDefault();
  keys[key]();
});

document.addEventListener("change", ({ target }) => {
  if (!target.matches("input[data-mark]")) return;
  const file = target.closest(".file");
  setRead(target.dataset.mark, target.checked);
  if (file) goTo(file);
});

if (person) {
  document.documentElement.classList.add("has-script");
  document.addEventListener("baton-replaced", () => showTicks(false));
  document.addEventListener("baton-loaded", () => showTicks(false));
  showTicks(true);
}
