// The tick at the head of the list of tasks, which selects all that the page shows.

document.addEventListener("change", ({ target }) => {
  if (!target.matches("[data-pick-all]")) return;
  for (const box of document.querySelectorAll("[form=selection]")) box.checked = target.checked;
});
