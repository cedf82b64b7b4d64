// A reply can arrive after its user has moved on. It must not undo what they have done since.

(() => {
  const latest = new WeakMap();
  const queueOf = (element) => element.closest('[hx-sync="this:queue last"]');

  function withoutAutofocus(html) {
    const parsed = Object.assign(document.createElement("template"), { innerHTML: html });
    for (const element of parsed.content.querySelectorAll("[autofocus]")) element.autofocus = false;
    return parsed.innerHTML;
  }

  document.addEventListener("htmx:confirm", ({ target, detail }) => {
    if (queueOf(target)) latest.set(queueOf(target), detail.triggeringEvent);
  });

  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    // Only the end of the session redirects, and the sign-in page does not belong in a menu.
    if (new URL(detail.xhr.responseURL).pathname !== new URL(detail.pathInfo.finalRequestPath, location).pathname) {
      detail.shouldSwap = false;
      location.reload();
    }
    // Swapping would take away the button whose request is waiting its turn, and htmx would then drop that.
    const queue = queueOf(detail.requestConfig.elt);
    if (queue && latest.get(queue) !== detail.requestConfig.triggeringEvent) detail.shouldSwap = false;
    if (document.activeElement.matches("#question, #find")) detail.serverResponse = withoutAutofocus(detail.serverResponse);
  });
})();
