// What htmx leaves to us: the Enter key, keeping a question until the server has stored it, and focus.

(() => {
  const SIGNED_OUT = 4401;
  const GONE = 4404;
  const SILENT_MS = 12_000; // the server speaks every few seconds while we wait
  const byId = (id) => document.getElementById(id);
  const [main, composer, unsent, offline] = ["main", "composer", "unsent", "offline"].map(byId);
  const field = composer.elements.question;
  const turns = () => [...document.querySelectorAll("#turns .turn")];
  const stageOf = (turn) => ["running", "interrupted"].find((stage) => turn.classList.contains(stage)) ?? "answered";
  const stages = () => Object.fromEntries(turns().map((turn) => [turn.id.slice("turn-".length), stageOf(turn)]));

  // Kept for this tab, user and conversation, so that a reload finds them.
  const slot = (name) => `askdata:${name}:${main.dataset.user}:${location.pathname}`;
  const kept = (name) => sessionStorage.getItem(slot(name));
  const keep = (name, text) => (text ? sessionStorage.setItem(slot(name), text) : sessionStorage.removeItem(slot(name)));

  let socket, reconnect, stagesBefore, hadFocus, revealing;
  let heardAt = Date.now();
  const isOpen = () => socket?.readyState === WebSocket.OPEN;
  const isBusy = () => Boolean(kept("unsent") || document.querySelector(".turn.running"));

  function draw() {
    const message = JSON.parse(kept("unsent"));
    unsent.hidden = !message;
    unsent.querySelector("p").textContent = message?.question ?? "";
    unsent.querySelector("button").hidden = isOpen();
    main.querySelector(".welcome")?.toggleAttribute("hidden", Boolean(message || byId("turns").firstElementChild));
    composer.querySelector(".primary").disabled = main.classList.toggle("busy", isBusy());
  }

  function sendUnsent() {
    heardAt = Date.now();
    if (isOpen() && kept("unsent")) socket.send(kept("unsent"));
    draw();
  }

  function announce(elements) {
    const lines = [...elements].map((element) => element.textContent.trim());
    // A new node each time, so that the same words are spoken again.
    byId("announcer").replaceChildren(Object.assign(document.createElement("span"), { textContent: lines.join(" ") }));
  }

  // Once a frame, since scrolling lays the page out and a quick answer moves three times.
  function reveal(element) {
    cancelAnimationFrame(revealing);
    revealing = requestAnimationFrame(() => element.scrollIntoView({ block: "start" }));
  }

  function keepFocus(turn) {
    if (hadFocus.isConnected && !hadFocus.closest("[hidden]")) return;
    // On a touch screen the keyboard would cover the answer.
    const next = matchMedia("(pointer: fine)").matches ? field : Object.assign(turn, { tabIndex: -1 });
    next.focus({ preventScroll: true });
  }

  function enterConversation() {
    const address = byId("conversation").dataset.url;
    if (!address || address === location.pathname) return;
    keep("draft", "");
    history.replaceState(null, "", address);
    keep("draft", field.value);
  }

  field.addEventListener("input", () => keep("draft", field.value));
  field.addEventListener("keydown", (event) => {
    // Safari ends a composition before this event, and then marks it only by key code 229.
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
    if (event.defaultPrevented) return;
    event.preventDefault();
    composer.requestSubmit();
  });

  unsent.querySelector("button").addEventListener("click", () => {
    field.value ||= JSON.parse(kept("unsent")).question;
    keep("draft", field.value);
    keep("unsent", "");
    draw();
    field.focus();
  });

  document.addEventListener("htmx:wsConfigSend", (event) => {
    event.preventDefault(); // htmx's own queue would not outlive a reload
    const { parameters } = event.detail;
    // One at a time, since a follow-up starts from the answer before it.
    if (isBusy() || !parameters.question.trim()) return;
    const turn = crypto.getRandomValues(new BigUint64Array(2)).reduce((key, part) => key + part.toString(36), "");
    keep("unsent", JSON.stringify({ turn, ...parameters }));
    if (event.target === composer) {
      field.value = "";
      keep("draft", "");
      if (matchMedia("(pointer: coarse)").matches) field.blur();
    }
    hadFocus = document.activeElement;
    sendUnsent();
    keepFocus(byId("turns"));
    reveal(unsent);
  });

  document.addEventListener("htmx:wsBeforeMessage", () => {
    heardAt = Date.now();
    stagesBefore = stages();
    hadFocus = document.activeElement;
  });

  document.addEventListener("htmx:wsAfterMessage", () => {
    const now = stages();
    if (["running", "answered"].includes(now[JSON.parse(kept("unsent"))?.turn])) keep("unsent", "");
    enterConversation();
    draw();
    const moved = Object.keys(now).findLast((key) => now[key] !== stagesBefore[key]);
    if (!moved) return;
    const turn = byId(`turn-${moved}`);
    reveal(turn);
    keepFocus(turn);
    if (now[moved] !== "running") announce(turn.querySelectorAll("[data-finding]"));
    if (!document.querySelector("#recent h2:first-child + .listed [aria-current]")) htmx.trigger("#find", "refresh");
  });

  document.addEventListener("htmx:wsOpen", ({ detail }) => {
    socket?.close();
    [socket, reconnect] = [detail.event.target, detail.socketWrapper.reconnect];
    offline.hidden = byId("outage").hidden = true;
    socket.send(JSON.stringify({ watch: byId("conversation").value, turns: stages(), language: document.documentElement.lang }));
    sendUnsent();
  });

  document.addEventListener("htmx:wsClose", async ({ detail }) => {
    if (detail.event.code === SIGNED_OUT) return location.reload();
    if (detail.event.code === GONE) return location.assign(main.dataset.start);
    if (isOpen()) return; // it was one that we had already given up on
    reconnect = detail.socketWrapper.reconnect;
    if (offline.hidden) announce([offline]);
    offline.hidden = false;
    draw();
    if (detail.event.target === socket || !navigator.onLine) return;
    // A refused handshake does not say why. If the session has ended, no further try can succeed.
    const reply = await fetch(byId("find").getAttribute("hx-get"), { method: "HEAD", redirect: "manual" }).catch(() => null);
    if (reply?.type === "opaqueredirect") location.reload();
    // A proxy with nothing behind it can answer 503 too, but without our policy.
    byId("outage").hidden = !(reply?.status === 503 && reply.headers.has("Content-Security-Policy"));
  });

  // htmx reconnects after most closes. This covers the rest, and a line that died without closing.
  setInterval(() => {
    if (Date.now() - heardAt < SILENT_MS || (isOpen() && !isBusy())) return;
    heardAt = Date.now();
    reconnect?.();
  }, SILENT_MS / 4);
  addEventListener("online", () => isOpen() || reconnect?.());
  htmx.config.wsReconnectDelay = (tries) => Math.min(250 * 2 ** tries, 5000) * (0.5 + Math.random());

  // iOS lays its keyboard over the page, whatever the viewport tag says.
  visualViewport.addEventListener("resize", () => {
    if (visualViewport.scale !== 1) return;
    document.querySelector(".shell").style.maxHeight = `${visualViewport.height}px`;
    scrollTo(0, 0);
  });

  field.value ||= kept("draft") ?? "";
  draw();
  turns().at(-1)?.scrollIntoView({ block: "start" });
})();
