// The panel under an answer's Export, Share and Pin buttons.

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-copy-link]");
  if (!button) return;
  button.previousElementSibling.select();
  // The clipboard API is absent on plain HTTP, which closed networks often use.
  if (document.execCommand("copy")) button.textContent = button.dataset.copyLink;
  button.focus();
});

document.addEventListener("click", (event) => {
  if (!event.target.closest("[data-back]") || !document.referrer.startsWith(location.origin)) return;
  event.preventDefault();
  history.back();
});

document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (target.matches(".keeping-panel")) target.scrollIntoView({ block: "nearest" });
});

document.addEventListener("keydown", ({ key, target }) => {
  const keeping = key === "Escape" && target.closest(".keeping");
  if (!keeping) return;
  keeping.querySelector(".keeping-panel").replaceChildren();
  keeping.querySelector("button").focus();
});
