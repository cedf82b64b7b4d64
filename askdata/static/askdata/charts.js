// Draws a chart spec (agents/charts.py). It is a custom element, so a chart that htmx swaps in draws itself.
// A click on a mark raises "chart-pick" with the indexes of its label and series.
(() => {
  const COLOURS = ["#14a396", "#5b7fe8", "#e59a1c", "#b06ad9", "#e2678f", "#3aa7d9", "#86a832", "#d9703c", "#8b7d6b", "#8892a0"];
  const TONES = { good: "#14a396", bad: "#e5484d", caution: "#e59a1c", quiet: "#8892a0" };
  const TYPES = { line: "line", share: "doughnut" };
  const LONGEST_LABEL = 28;

  const shortened = (text) => {
    const letters = [...text];
    return letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL - 1).join("")}…` : text;
  };

  // Long or many names are read more easily down the side.
  const liesFlat = ({ kind, labels }) =>
    kind === "bars" && labels.length <= 40 && (labels.length > 8 || labels.some((label) => label.length > 10));

  function dataset({ kind, labels }, series, index) {
    const colour = TONES[series.tone] ?? COLOURS[index];
    return {
      label: series.name,
      data: series.data,
      backgroundColor: kind === "share" ? COLOURS : (series.tones?.map((tone) => TONES[tone]) ?? colour),
      borderColor: colour,
      borderWidth: kind === "line" ? 2 : 0,
      borderRadius: 2,
      maxBarThickness: 44,
      pointRadius: labels.length > 40 ? 1 : 3,
    };
  }

  function scales(spec, color) {
    const isPercent = spec.unit === "percent";
    const style = isPercent ? { style: "percent" } : { notation: "compact" };
    const numbers = new Intl.NumberFormat(document.documentElement.lang || "en", { ...style, maximumSignificantDigits: 4 });
    const stacked = spec.kind === "stacked";
    const areWhole = !isPercent && spec.series.every(({ data }) => data.flat().every((value) => Number.isInteger(value ?? 0)));
    const names = {
      stacked,
      offset: true,
      grid: { display: false },
      ticks: { color, maxRotation: spec.labels.length > 12 ? 0 : 50, autoSkipPadding: 12, autoSkip: !liesFlat(spec) && spec.kind !== "waterfall", callback: (index) => shortened(spec.labels[index]) },
    };
    const values = {
      stacked,
      beginAtZero: true,
      border: { display: false },
      grid: { color: "rgb(128 128 128 / 18%)" },
      ticks: { color, maxTicksLimit: 6, precision: areWhole ? 0 : undefined, callback: (value) => numbers.format(value) },
    };
    return liesFlat(spec) ? { x: values, y: names } : { x: names, y: values };
  }

  function options(spec, element) {
    const { color } = getComputedStyle(element);
    const isShare = spec.kind === "share";
    const indexAxis = liesFlat(spec) ? "y" : "x";
    const label = ({ datasetIndex, dataIndex }) => `${spec.series[datasetIndex].name}: ${spec.series[datasetIndex].exact[dataIndex]}`;
    return {
      animation: false,
      maintainAspectRatio: false,
      indexAxis,
      scales: isShare ? {} : scales(spec, color),
      interaction: isShare ? {} : { mode: "index", axis: indexAxis, intersect: false },
      plugins: {
        legend: { display: isShare || spec.series.length > 1, position: isShare ? "right" : "bottom", labels: { color, boxWidth: 10, boxHeight: 10 } },
        tooltip: { callbacks: { label } },
      },
      onClick(event, _marks, chart) {
        const [mark] = chart.getElementsAtEventForMode(event, "nearest", { intersect: true }, false);
        if (mark) element.dispatchEvent(new CustomEvent("chart-pick", { bubbles: true, detail: { label: mark.index, series: mark.datasetIndex } }));
      },
    };
  }

  customElements.define("askdata-chart", class extends HTMLElement {
    connectedCallback() {
      const spec = JSON.parse(this.dataset.drawing);
      if (liesFlat(spec)) this.style.minHeight = `${2 + spec.labels.length * (0.8 + 0.6 * spec.series.length)}rem`;
      this.replaceChildren(document.createElement("canvas"));
      this.chart = new Chart(this.firstChild, {
        type: TYPES[spec.kind] ?? "bar",
        data: { labels: spec.labels, datasets: spec.series.map((series, index) => dataset(spec, series, index)) },
        options: options(spec, this),
      });
    }

    disconnectedCallback() {
      this.chart.destroy();
    }
  });

  // The chat follows the system's colour scheme; the admin sets a class on the page.
  const redraw = () => document.querySelectorAll("askdata-chart").forEach((element) => {
    element.disconnectedCallback();
    element.connectedCallback();
  });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
  new MutationObserver(redraw).observe(document.documentElement, { attributeFilter: ["class"] });
})();
