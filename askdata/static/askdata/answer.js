// Reading an answer: sorting its table, the reader's own clock, and earlier turns that load without a jump.

function sortBy(heading) {
  const table = heading.closest("table");
  const turns = heading.matches(".number") ? ["descending", "ascending"] : ["ascending", "descending"];
  const way = turns[turns.indexOf(heading.getAttribute("aria-sort")) + 1]; // a third click restores the answer's order
  table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
  if (way) heading.setAttribute("aria-sort", way);

  const collator = new Intl.Collator(table.closest("[lang]").lang, { numeric: true });
  const sign = way === "descending" ? -1 : 1;
  const compare = (a, b) => {
    if (a.order === "" || b.order === "") return (a.order === "") - (b.order === "");
    return sign * (a.order ? a.order - b.order : collator.compare(a.text, b.text));
  };
  const rows = [...table.tBodies[0].rows].map((row) => {
    const cell = row.cells[heading.cellIndex];
    return { row, place: Number(row.dataset.row), order: cell.dataset.order, text: cell.textContent };
  });
  rows.sort((a, b) => (way && compare(a, b)) || a.place - b.place);
  table.tBodies[0].replaceChildren(); // taking rows out one by one is far slower
  table.tBodies[0].append(...rows.map(({ row }) => row));
  table.parentElement.scrollTop = 0;
}

document.addEventListener("click", (event) => {
  const heading = event.target.closest(".table th:has(button)");
  if (heading) sortBy(heading);
});

const localTime = new Intl.DateTimeFormat(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });

document.addEventListener("htmx:load", (event) => {
  for (const time of event.target.querySelectorAll(".computed time")) {
    time.textContent = localTime.format(new Date(time.dateTime));
  }
});

document.addEventListener("htmx:beforeSwap", (event) => {
  if (!event.target.matches(".earlier") || !event.detail.shouldSwap) return;
  const first = event.target.nextElementSibling;
  const top = first.getBoundingClientRect().top;
  requestAnimationFrame(() => first.closest(".scroll").scrollBy({ top: first.getBoundingClientRect().top - top, behavior: "instant" }));
});
