// Makes the question field a combobox. The server says which names match, and what each would replace.

const PAUSE_MS = 60;
const LOOKS_BACK = 60;
const list = document.getElementById("completions");
const status = document.getElementById("completions-status");
const field = list.closest("form").elements.question;
let timer, request;

const beforeCaret = () => field.value.slice(0, field.selectionStart);
const chosen = () => list.querySelector('[aria-selected="true"]');

function choose(entry) {
  chosen()?.setAttribute("aria-selected", "false");
  if (!entry) return field.removeAttribute("aria-activedescendant");
  entry.setAttribute("aria-selected", "true");
  entry.scrollIntoView({ block: "nearest" });
  field.setAttribute("aria-activedescendant", entry.id);
}

function show(entries) {
  choose(null);
  list.innerHTML = entries;
  list.hidden = !list.children.length;
  field.setAttribute("aria-expanded", !list.hidden);
  const said = list.hidden ? "" : status.dataset.text;
  if (status.textContent !== said) status.textContent = said;
}

function dropRequest() {
  clearTimeout(timer);
  request?.abort();
}

function close() {
  dropRequest();
  show("");
}

async function load() {
  const before = beforeCaret();
  request = new AbortController();
  try {
    const query = new URLSearchParams({ text: before.slice(-LOOKS_BACK) });
    const response = await fetch(`${list.dataset.url}?${query}`, { signal: request.signal, redirect: "manual" });
    const entries = response.ok ? await response.text() : "";
    show(before === beforeCaret() ? entries : "");
  } catch (error) {
    if (error.name !== "AbortError") show("");
  }
}

function refresh() {
  if (!beforeCaret().trim()) return close();
  dropRequest();
  choose(null);
  // Until the reply comes, the entries that still fit stay, so that the list does not flicker.
  for (const entry of [...list.children]) {
    const { typed, text } = entry.dataset;
    const grown = typed + beforeCaret().slice(-1);
    if (beforeCaret().endsWith(grown) && text.toLowerCase().startsWith(grown.toLowerCase())) entry.dataset.typed = grown;
    else entry.remove();
  }
  show(list.innerHTML);
  timer = setTimeout(load, PAUSE_MS);
}

function accept({ dataset: { typed, text } }) {
  const caret = field.selectionStart;
  if (beforeCaret().endsWith(typed)) {
    const rest = text.slice(typed.length);
    const end = field.value.startsWith(rest, caret) ? caret + rest.length : caret;
    const space = /\w$/.test(text) && !/^[\s,.?]/.test(field.value.slice(end)) ? " " : "";
    field.setRangeText(text + space, caret - typed.length, end, "end");
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
  close();
}

function onKey(event) {
  // Safari ends a composition before this event, and then marks it only by key code 229.
  if (event.target !== field || event.isComposing || event.keyCode === 229) return;
  const isPlain = !(event.shiftKey || event.ctrlKey || event.altKey || event.metaKey);
  const key = isPlain && !list.hidden ? event.key : "";
  if (key === "ArrowDown") choose(chosen() ? chosen().nextElementSibling : list.firstElementChild);
  else if (key === "ArrowUp") choose(chosen() ? chosen().previousElementSibling : list.lastElementChild);
  else if (key === "Tab" || (key === "Enter" && chosen())) accept(chosen() ?? list.firstElementChild);
  else if (key === "Escape") close();
  else return /^(Enter|Escape|Arrow|Home|End|Page)/.test(event.key) && close();
  event.preventDefault();
  event.stopPropagation();
}

field.setAttribute("role", "combobox");
field.setAttribute("aria-autocomplete", "list");
field.setAttribute("aria-controls", list.id);
close();

field.form.addEventListener("keydown", onKey, { capture: true }); // ahead of the Enter that sends
field.form.addEventListener("submit", close);
field.addEventListener("input", (event) => event.isComposing || refresh());
field.addEventListener("compositionend", refresh);
for (const name of ["compositionstart", "blur", "pointerdown"]) field.addEventListener(name, close);
list.addEventListener("mousedown", (event) => event.preventDefault()); // the field keeps the focus
list.addEventListener("click", ({ target }) => target.closest("li") && accept(target.closest("li")));
