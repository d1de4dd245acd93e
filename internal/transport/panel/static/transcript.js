// Keeps the runs on a task's page current, more quickly than live.js does the rest.
// Events never change, so those on the page stay as they are, with their folds and any selection in them.

const place = document.querySelector("[data-activity]");
const byID = (id, root = place) => root.querySelector(`#${id}`);
/** How many events stay on a page that is left open. */
const keptEvents = 400;

/** @param {Element} fresh @param {boolean} following Whether the reader is at the end of the transcript. */
function update(fresh, following) {
  const [events, freshEvents] = [byID("activity-events"), byID("activity-events", fresh)];
  if (!events || !freshEvents) return byID("activity").replaceWith(fresh);

  const [run, freshRun] = [byID("activity-run"), byID("activity-run", fresh)];
  const isNewRun = byID("activity-link").innerHTML !== byID("activity-link", fresh).innerHTML;
  if (isNewRun && freshRun.open) run.open = true;
  // With no event in common, it is another run or some were missed, so the list starts afresh.
  if (![...freshEvents.children].some(({ id }) => byID(id))) events.replaceChildren();
  events.append(...[...freshEvents.children].filter(({ id }) => !byID(id)));
  while (following && events.children.length > keptEvents) events.firstElementChild.remove();

  for (const part of fresh.querySelectorAll("[data-part]")) {
    if (byID(part.id).innerHTML !== part.innerHTML) byID(part.id).replaceChildren(...part.childNodes);
  }
  byID("activity").dataset.tag = fresh.dataset.tag;
  byID("activity").toggleAttribute("data-closed", fresh.hasAttribute("data-closed"));
}

function scrollToEnd() {
  const box = byID("activity-scroll");
  box?.scrollTo(0, box.scrollHeight);
}

async function refresh() {
  const headers = { "If-None-Match": byID("activity").dataset.tag };
  const response = await fetch(place.dataset.activity, { headers, redirect: "error", signal: AbortSignal.timeout(30_000) });
  if (!response.ok) return;
  const fresh = byID("activity", new DOMParser().parseFromString(await response.text(), "text/html"));
  const box = byID("activity-scroll");
  const following = !box || box.scrollHeight - box.scrollTop - box.clientHeight < 40;
  update(fresh, following);
  if (following) scrollToEnd();
}

/** Resolves after a pause, or as soon as the tab is looked at again. */
function pause() {
  const { promise, resolve } = Promise.withResolvers();
  const over = new AbortController();
  setTimeout(resolve, document.hidden || byID("activity").hasAttribute("data-closed") ? 20_000 : 900);
  document.addEventListener("visibilitychange", resolve, { signal: over.signal });
  return promise.then(() => over.abort());
}

if (place) scrollToEnd();
while (place) {
  await pause();
  // live.js says so if the server cannot be reached.
  await refresh().catch((error) => {
    if (!(error instanceof TypeError || error instanceof DOMException)) throw error;
  });
}
