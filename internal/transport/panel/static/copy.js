// Copy buttons, which stay hidden where the browser offers no clipboard.

if (navigator.clipboard) {
  document.documentElement.classList.add("has-clipboard");
  document.addEventListener("click", async ({ target }) => {
    if (!target.matches("[data-copy]")) return;
    await navigator.clipboard.writeText(target.previousElementSibling.textContent);
    target.textContent = "Copied";
    setTimeout(() => (target.textContent = "Copy"), 2000);
  });
}
