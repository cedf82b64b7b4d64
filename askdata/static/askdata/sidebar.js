// The keyboard in the conversation list: Escape leaves an edit, and focus outlives a deleted row.

(() => {
  const list = document.getElementById("recent");

  list.addEventListener("keydown", (event) => {
    const cancel = event.target.closest(".editing")?.querySelector("[data-cancels]");
    if (event.key !== "Escape" || event.isComposing || !cancel) return;
    event.preventDefault();
    cancel.click();
  });

  list.addEventListener("htmx:beforeSwap", ({ target, detail }) => {
    if (detail.serverResponse || !target.matches(".editing")) return;
    const rows = [...list.querySelectorAll(".listed")];
    const place = rows.indexOf(target);
    ((rows[place + 1] ?? rows[place - 1])?.querySelector("a") ?? document.getElementById("find")).focus();
  });
})();
