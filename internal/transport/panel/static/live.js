// Keeps a page current by fetching it again and replacing the parts marked data-live.
// A part in which someone is typing, selecting or confirming is left alone, and a pinned part is never replaced:
// a move must land on what was read. A part marked data-pins is pinned as soon as someone touches it.

const address = document.body.dataset.poll;
/** The forms in each poll's answer get this page's showing, so that they differ only when something has changed. */
const showing = document.querySelector("[name=showing]")?.value ?? crypto.getRandomValues(new BigUint64Array(2)).join("-");
/** The latest answer and its ETag, which the browser does not keep. */
let [latest, tag] = ["", ""];
const focusable = "a, button, summary, textarea, input, [tabindex]";

/** @type {WeakMap<Element, string>} The HTML that the server last sent for each part. */
const served = new WeakMap();

/** @param {ParentNode} root */
function remember(root) {
  for (const part of root.querySelectorAll("[data-live], [data-live=list] > *")) served.set(part, part.outerHTML);
}

/** @param {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} field */
function isBeingFilledIn(field) {
  if (field.matches("[type=checkbox]")) return field.checked !== field.defaultChecked;
  if (field === document.activeElement) return true;
  if (field.matches("select")) return field.selectedIndex !== Math.max(0, [...field.options].findIndex((option) => option.defaultSelected));
  // A text that is in view may have come back with a refusal.
  return field.value !== field.defaultValue || (field.matches("textarea") && field.value !== "" && field.checkVisibility());
}

/** @param {Element} part */
function inUse(part) {
  const selection = getSelection();
  return (
    part.querySelector(".confirm[open]") !== null ||
    [...part.querySelectorAll("textarea, select, input:not([type=hidden], [data-mark])")].some(isBeingFilledIn) ||
    (!selection.isCollapsed && selection.containsNode(part, true))
  );
}

/** @param {Element} part @param {Element} fresh */
function replace(part, fresh) {
  const samePlace = part.dataset.about === fresh.dataset.about;
  const folds = (root) => [root, ...root.querySelectorAll("details")].filter((node) => node.matches("details"));
  const label = (fold) => fold.id || fold.firstElementChild.textContent;
  const wasOpen = new Map(folds(part).map((fold) => [label(fold), fold.open]));
  const focused = document.activeElement;
  part.replaceWith(fresh);
  document.dispatchEvent(new Event("baton-replaced"));
  if (!samePlace) return;
  for (const fold of folds(fresh)) fold.open = wasOpen.get(label(fold)) ?? fold.open;
  if (part.contains(focused)) {
    [fresh, ...fresh.querySelectorAll(focusable)]
      .find((node) => node.tagName === focused.tagName && (node.href ?? node.textContent) === (focused.href ?? focused.textContent))
      ?.focus({ preventScroll: true });
  }
}

/** @param {Element} list @param {Element} fresh */
function updateList(list, fresh) {
  const wanted = [...fresh.children];
  for (const item of [...list.children]) {
    if (!wanted.some(({ id }) => id === item.id) && !inUse(item)) item.remove();
  }
  wanted.forEach((freshItem, position) => {
    const item = document.getElementById(freshItem.id);
    if (list.children[position] !== item) list.insertBefore(item ?? freshItem, list.children[position] ?? null);
    if (item) update(item, freshItem);
  });
}

/** @param {Element} part */
const servedWithoutRevision = (part) => served.get(part)?.replaceAll(/name="revision" value="\d+"/g, "");

/** Updates a part in which only the task's revision differs, so that what was loaded into it stays. @param {Element} part @param {Element} fresh */
function takeRevision(part, fresh) {
  const { value } = fresh.querySelector("[name=revision]");
  for (const field of part.querySelectorAll("[name=revision]")) field.value = value;
  served.set(part, served.get(fresh));
}

/** @param {Element} part @param {Element} fresh */
function update(part, fresh) {
  const movedOn = part.dataset.about !== fresh.dataset.about;
  if (served.get(part) === served.get(fresh) && !movedOn) return;
  if (part.dataset.live === "list") {
    updateList(part, fresh);
    served.delete(part);
  } else if (part.hasAttribute("data-pinned") || inUse(part)) {
    part.querySelector(".stale")?.toggleAttribute("hidden", !movedOn);
  } else if (servedWithoutRevision(part) === servedWithoutRevision(fresh)) {
    takeRevision(part, fresh);
  } else {
    replace(part, fresh);
  }
}

async function refresh() {
  const headers = { "Baton-Showing": showing, "If-None-Match": tag };
  const response = await fetch(address, { headers, redirect: "error", signal: AbortSignal.timeout(30_000) });
  if (response.status !== 304) {
    if (!response.ok) throw new Error(response.statusText);
    [latest, tag] = [await response.text(), response.headers.get("ETag")];
  }
  // An unchanged answer is applied too, since a part that was in use may be free now.
  const page = new DOMParser().parseFromString(latest, "text/html");
  remember(page);
  document.title = page.title;
  for (const fresh of page.querySelectorAll("[data-live]")) {
    const part = document.getElementById(fresh.id);
    if (part && part !== fresh) update(part, fresh);
  }
}

/** Resolves after a pause, or as soon as the tab is looked at again. */
function pause() {
  return new Promise((resolve) => {
    setTimeout(resolve, document.hidden ? 20_000 : 2000);
    document.onvisibilitychange = resolve;
  });
}

for (const touch of ["pointerdown", "focusin", "wheel", "touchmove", "pointermove"]) {
  const pin = ({ target }) => {
    // A pointer that only crosses the card decides nothing, but one that has reached its buttons is about to.
    if (touch !== "pointermove" || target.closest?.(".verdict")) target.closest?.("[data-pins]")?.setAttribute("data-pinned", "");
  };
  document.addEventListener(touch, pin, { passive: true });
}

remember(document);
while (address) {
  await pause();
  document.getElementById("offline").hidden = await refresh().then(() => true, () => false);
}
