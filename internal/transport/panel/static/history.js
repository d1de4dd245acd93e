// Keeps Back and Reload honest: both fetch the page as it is now, and neither sends a form again.

const { reopen } = document.body.dataset;
if (reopen) history.replaceState(null, "", reopen);

// A browser may keep a whole page in memory, although it is told to store none.
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  document.body.hidden = true;
  location.reload();
});
