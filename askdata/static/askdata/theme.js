// Light or dark, set before the first paint. The choice is kept where the admin keeps its own, so the two agree.

(() => {
  const KEY = "adminTheme";
  const system = matchMedia("(prefers-color-scheme: dark)");
  const chosen = () => JSON.parse(localStorage.getItem(KEY)) ?? "auto";

  function apply() {
    const isDark = chosen() === "auto" ? system.matches : chosen() === "dark";
    document.documentElement.classList.toggle("dark", isDark);
    document.documentElement.classList.toggle("light", !isDark);
    const control = document.getElementById("theme");
    if (control) control.value = chosen();
  }

  document.addEventListener("change", ({ target }) => {
    if (target.id !== "theme") return;
    localStorage.setItem(KEY, JSON.stringify(target.value));
    apply();
  });
  document.addEventListener("DOMContentLoaded", apply);
  system.addEventListener("change", apply);
  addEventListener("storage", apply);
  apply();
})();
