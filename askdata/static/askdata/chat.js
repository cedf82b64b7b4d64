// What htmx leaves to us: the Enter key, one question at a time, the address bar and scrolling.

const SIGNED_OUT = 4401;
const composer = document.getElementById("composer");
const field = composer.elements.question;
const offline = document.getElementById("offline");
let waiting = false;

function setWaiting(value) {
  waiting = value;
  composer.querySelector("button").disabled = value;
}

function showLastTurn() {
  document.querySelector(".turn:last-child")?.scrollIntoView({ block: "start" });
}

field.addEventListener("keydown", (event) => {
  // Safari ends a composition before this event, and then marks it only by key code 229.
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
  event.preventDefault();
  composer.requestSubmit();
});

document.addEventListener("htmx:wsConfigSend", (event) => {
  // A follow-up needs the conversation that the previous answer names.
  if (waiting || !event.detail.parameters.question.trim()) return event.preventDefault();
  setWaiting(true);
  if (event.target === composer) composer.reset();
});

document.addEventListener("htmx:wsAfterMessage", () => {
  setWaiting(Boolean(document.getElementById("pending")));
  history.replaceState(null, "", document.getElementById("conversation").dataset.url);
  showLastTurn();
});

document.addEventListener("htmx:wsOpen", () => {
  if (!document.querySelector(".lost")) offline.hidden = true;
});

document.addEventListener("htmx:wsClose", (event) => {
  if (event.detail.event.code === SIGNED_OUT) return location.reload();
  offline.hidden = false;
  const pending = document.getElementById("pending");
  if (!pending) return;
  pending.querySelector("#steps").remove();
  pending.querySelector(".stop").remove();
  pending.removeAttribute("id");
  pending.removeAttribute("aria-busy");
  pending.classList.add("lost");
  setWaiting(false);
});

showLastTurn();
