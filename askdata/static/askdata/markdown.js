// Copies an answer as Markdown: what is on the page, in the order shown, with exact values and where they came from.

(() => {
  // Text stays text: nothing in it can become a link, a tag, a list or another cell.
  const plain = (text) =>
    text.trim().replace(/\s+/g, " ").replace(/[\\`*_[\]<>|~&$]/g, "\\$&").replace(/^([#+-]|\d+[.)])(?=[\s#-])/, (mark) => mark.replace(/.$/, "\\$&"));
  const words = (element) => plain(element.textContent);
  const line = (cells) => `| ${cells.join(" | ")} |`;

  function table({ rows: [head, ...body] }) {
    const cells = (row) => line([...row.cells].map((cell) => plain(cell.title || cell.textContent)));
    const rule = line([...head.cells].map((cell) => (cell.matches(".number") ? "---:" : "---")));
    return [cells(head), rule, ...body.map(cells)].join("\n");
  }

  function statement(item) {
    const own = item.cloneNode(true);
    own.querySelector("details")?.remove();
    return `- ${words(own)}`;
  }

  const BLOCKS = {
    ".question, .badge, .explanation h3": (element) => `**${words(element)}**`,
    ".lead, .text, .result > .hint:not(.once-sorted), .confidence, .analysis > *, .dates, .citations :is(small, summary)": words,
    ".standing": (element) => [...element.children].map(words).join(" · "),
    ".table table": table,
    ".explanation ul, .notes": (list) => [...list.children].map(statement).join("\n"),
    ".citations blockquote p": (element) => `> ${words(element)}`,
    ".caliber": (card) => {
      const [name, level, definition] = ["b", ".level", ".definition"].map((part) => words(card.querySelector(part)));
      return `**${name}** (${level}): ${definition}`;
    },
  };

  function markdown(turn) {
    const kinds = Object.keys(BLOCKS);
    const blocks = [...turn.querySelectorAll(kinds.join())];
    return `${blocks.map((block) => BLOCKS[kinds.find((kind) => block.matches(kind))](block)).join("\n\n")}\n`;
  }

  // navigator.clipboard exists only on https and localhost. This way works on plain http too.
  function copy(text, button) {
    const field = Object.assign(document.createElement("textarea"), { value: text, className: "unseen", readOnly: true });
    button.after(field);
    field.select();
    const isCopied = document.execCommand("copy");
    field.remove();
    button.focus();
    return isCopied;
  }

  document.addEventListener("click", (event) => {
    const button = event.target.closest("button.copy");
    if (!button) return;
    const status = button.nextElementSibling;
    status.textContent = copy(markdown(button.closest(".turn")), button) ? status.dataset.done : status.dataset.failed;
    setTimeout(() => (status.textContent = ""), 2500);
  });
})();
