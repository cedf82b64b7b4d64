// The conversation list: Escape leaves an edit, focus outlives a deleted row, and a new list waits for an edit to end.

(() => {
  const [list, find] = ["recent", "find"].map((id) => document.getElementById(id));
  let isChanged = false; // a row has been, since the list was asked for
  let isOwed = false;

  // Whoever has gone on to search has left the edit.
  const isInUse = () => list.querySelector(document.activeElement === find ? ".listed.htmx-request" : ".editing, .listed .htmx-request");

  list.addEventListener("keydown", (event) => {
    const cancel = event.target.closest(".editing")?.querySelector("[data-cancels]");
    if (event.key !== "Escape" || event.isComposing || !cancel) return;
    event.preventDefault();
    cancel.click();
  });

  find.addEventListener("htmx:beforeRequest", () => (isChanged = isOwed = false));

  list.addEventListener("htmx:beforeSwap", ({ target, detail }) => {
    if (target === list && (isChanged || isInUse())) [detail.shouldSwap, isOwed] = [false, true];
    if (!target.matches(".editing")) return;
    isChanged = true;
    if (detail.serverResponse || !target.contains(document.activeElement)) return;
    const rows = [...list.querySelectorAll(".listed")];
    const place = rows.indexOf(target);
    ((rows[place + 1] ?? rows[place - 1])?.querySelector("a") ?? find).focus();
  });

  document.addEventListener("htmx:beforeOnLoad", () => setTimeout(() => isOwed && !isInUse() && htmx.trigger(find, "refresh")));
})();
