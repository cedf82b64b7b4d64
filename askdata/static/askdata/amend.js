// Opens the menu of a chip, a row or a bar beside it, and folds a menu's fields into the edit that it sends.

(() => {
  const GAP = 6;
  const ROWS = ".turn:has([data-drill]) tr[data-row]";
  let anchor;

  function place(menu) {
    const box = menu.getBoundingClientRect();
    const fitsBelow = anchor.bottom + GAP + box.height < innerHeight;
    menu.style.left = `${Math.max(GAP, Math.min(anchor.left, innerWidth - box.width - GAP))}px`;
    menu.style.top = `${Math.max(GAP, fitsBelow ? anchor.bottom + GAP : anchor.top - GAP - box.height)}px`;
  }

  function open(from, kind, query, box = from.getBoundingClientRect()) {
    const turn = from.closest(".turn");
    const url = turn?.querySelector(".amend")?.dataset[kind];
    if (!url) return;
    const menu = turn.querySelector(".amend-menu");
    anchor = box;
    menu.replaceChildren();
    menu.showPopover();
    place(menu);
    htmx.ajax("GET", `${url}?${query}`, { source: menu, target: menu }).catch(() => {}); // overtaken by another menu, or failed as below
  }

  const at = ({ x, y }) => (x || y ? new DOMRect(x, y) : undefined);
  const drill = (from, row, point) => open(from, "drill", `at=${row}`, at(point));

  function move(event, items) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    items[items.indexOf(event.target) + step]?.focus();
  }

  // A table is one stop for Tab, and the arrow keys move within it.
  document.addEventListener("htmx:load", () => {
    for (const row of document.querySelectorAll(`${ROWS}:not([tabindex])`)) {
      row.tabIndex = row.previousElementSibling ? -1 : 0;
      row.setAttribute("aria-description", row.closest(".turn").querySelector(".amend").dataset.hint);
    }
  });

  document.addEventListener("click", (event) => {
    const chip = event.target.closest(".chips [aria-haspopup]");
    const row = event.target.closest(ROWS);
    if (chip) open(chip, "menu", chip.value);
    else if (row && getSelection().isCollapsed) drill(row, row.dataset.row, event);
  });

  document.addEventListener("chart-pick", (event) => drill(event.target, event.detail.row, event.detail));

  document.addEventListener("keydown", (event) => {
    const menu = event.target.closest(".amend-menu");
    if (menu && event.target.type !== "date") move(event, [...menu.querySelectorAll("button, input:not([type=hidden])")]);
    if (!event.target.matches(ROWS)) return;
    move(event, [...event.target.parentElement.children]);
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    drill(event.target, event.target.dataset.row, {});
  });

  document.addEventListener("htmx:afterSwap", ({ target }) => {
    if (!target.matches(".amend-menu")) return;
    place(target);
    const first = target.querySelector("[aria-current]") ?? target.querySelector("[type=search], button, p");
    first?.focus({ preventScroll: true });
  });

  // The list that a search brings is ticked as things stood when it was asked for.
  document.addEventListener("htmx:beforeSwap", ({ target, detail }) => {
    if (!target.matches(".values") || !detail.shouldSwap) return;
    const ticked = new Map([...target.querySelectorAll(":checked")].map((box) => [box.value, box.parentElement]));
    const tickAgain = () => {
      for (const box of target.querySelectorAll("input")) box.checked = ticked.delete(box.value);
      target.prepend(...ticked.values());
    };
    target.addEventListener("htmx:afterSwap", tickAgain, { once: true });
  });

  // So that the browser objects to a range that runs backwards, while the dates can still be mended.
  document.addEventListener("input", ({ target }) => {
    if (target.matches(".days [name=start]")) target.form.elements.end.min = target.value;
  });

  for (const failure of ["htmx:sendError", "htmx:responseError"]) {
    document.addEventListener(failure, (event) => event.target.closest(".amend-menu")?.hidePopover());
  }

  document.addEventListener(
    "submit",
    ({ target: form, submitter }) => {
      if (!form.closest(".amend, .amend-menu")) return;
      const { question, amend, start, end, excludes } = form.elements;
      // Until the server has worded it.
      question.value = start ? `${start.value} – ${end.value}` : (submitter.ariaLabel ?? submitter.firstChild.textContent);
      if (start || excludes) {
        const sent = JSON.parse(amend.value);
        const values = new FormData(form).getAll("values").map((value) => JSON.parse(value));
        Object.assign(sent.edit, start ? { start: start.value, end: end.value } : { values, excludes: excludes.checked });
        amend.value = JSON.stringify(sent);
      }
    },
    true,
  );

  // No sooner: htmx forgets which button was pressed once that loses the focus. While an answer is awaited, nothing is sent.
  document.addEventListener("htmx:wsConfigSend", (event) => event.target.closest(".chat:not(.busy) .amend-menu")?.hidePopover(), true);
})();
