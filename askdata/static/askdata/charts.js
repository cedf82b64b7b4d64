// Draws a chart spec (agents/charting/spec.py). It is a custom element, so a chart that htmx swaps in draws itself.
// A click on a mark raises "chart-pick" with the index of its row in the answer, and the place of the click.
(() => {
  const TYPES = { line: "line", share: "doughnut" };
  const FONT_SIZE = 12;
  const GRID = "rgb(128 128 128 / 18%)";
  const words = new Intl.Segmenter(undefined, { granularity: "word" });
  const ruler = document.createElement("canvas").getContext("2d");
  const widthOf = (text) => ruler.measureText(text).width;

  // At most two lines of that width. What still does not fit ends in "…"; the tooltip has it whole.
  function fitted(text, width) {
    if (widthOf(text) <= width) return text;
    const lines = [""];
    for (const { segment } of words.segment(text)) {
      if (lines.length === 1 && lines[0] && widthOf(lines[0] + segment) > width) lines.push("");
      lines[lines.length - 1] += segment;
    }
    return lines.map((line) => {
      const letters = [...line.trim()];
      if (widthOf(letters.join("")) <= width) return letters.join("");
      while (letters.length > 1 && widthOf(`${letters.join("")}…`) > width) letters.pop();
      return `${letters.join("")}…`;
    });
  }

  function dataset({ kind, labels, partial }, series, index, style) {
    const swatch = (name) => style.getPropertyValue(`--swatch-${name}`).trim();
    const colour = swatch(series.tone ?? index);
    const fill = (at) => (kind === "share" ? swatch(at) : series.tones ? swatch(series.tones[at]) : colour);
    const fills = labels.map((_label, at) => (partial.includes(at) ? `${fill(at)}55` : fill(at)));
    const drawn = { label: series.name, data: series.data, backgroundColor: fills, borderColor: colour };
    if (kind === "share") return { ...drawn, borderWidth: 0, spacing: 1 };
    if (kind !== "line") return { ...drawn, borderRadius: 2, maxBarThickness: 44, minBarLength: kind === "waterfall" ? 1 : 0 };
    // Between two gaps there is no line, so only its point shows a value.
    const standsAlone = (at) => (series.data[at - 1] ?? series.data[at + 1] ?? null) === null;
    return {
      ...drawn,
      borderWidth: 2,
      pointRadius: labels.map((_label, at) => (labels.length <= 40 || standsAlone(at) || partial.includes(at) ? 2.5 : 0)),
      pointHitRadius: 12,
      segment: { borderDash: ({ p0DataIndex, p1DataIndex }) => (partial.includes(p0DataIndex) || partial.includes(p1DataIndex) ? [4, 4] : undefined) },
    };
  }

  function scales(spec, color, language) {
    const isPercent = spec.unit === "percent";
    const numbers = new Intl.NumberFormat(language, { ...(isPercent ? { style: "percent" } : { notation: "compact" }), maximumSignificantDigits: 4 });
    const stacked = spec.kind === "stacked";
    const areWhole = !isPercent && spec.series.every(({ data }) => data.flat().every((value) => Number.isInteger(value ?? 0)));
    const showsAll = spec.flat || spec.kind === "waterfall" || spec.labels.length <= 4;
    function name(index) {
      const room = spec.flat ? this.chart.width * 0.36 : showsAll ? (this.chart.width - 64) / spec.labels.length - 4 : 140;
      return fitted(spec.labels[index], room);
    }
    const names = { stacked, offset: true, grid: { display: false }, border: { color: GRID }, ticks: { color, maxRotation: 0, autoSkip: !showsAll, autoSkipPadding: 14, callback: name } };
    const values = {
      stacked,
      beginAtZero: true,
      border: { display: false },
      grid: { color: GRID, drawTicks: false },
      ticks: { color, padding: 6, maxRotation: 0, maxTicksLimit: 6, precision: areWhole ? 0 : undefined, callback: (value) => numbers.format(value) },
    };
    return spec.flat ? { x: values, y: names } : { x: names, y: values };
  }

  // Each bar's value, above it or to its right, where all of them fit.
  const captions = ({ flat, series: [{ short, data }] }, color) => ({
    id: "captions",
    afterDatasetsDraw(chart) {
      const { ctx, chartArea } = chart;
      if (!short || (!flat && Math.max(...short.map(widthOf)) + 4 > chartArea.width / short.length)) return;
      ctx.save();
      Object.assign(ctx, { font: ruler.font, fillStyle: color, textAlign: flat ? "left" : "center", textBaseline: flat ? "middle" : "bottom" });
      chart.getDatasetMeta(0).data.forEach(({ x, y, base }, at) => {
        if (data[at] === null) return;
        if (flat) ctx.fillText(short[at], Math.max(x, base) + 5, y);
        else ctx.fillText(short[at], x, Math.min(y, base) - 3);
      });
      ctx.restore();
    },
  });

  function options(spec, element, color) {
    const isShare = spec.kind === "share";
    const indexAxis = spec.flat ? "y" : "x";
    const { short } = spec.series[0];
    const label = ({ datasetIndex, dataIndex }) => `${spec.series[datasetIndex].name}: ${spec.series[datasetIndex].exact[dataIndex]}`;
    const rowAt = (event, chart) => {
      // A lone series is picked anywhere along its place on the axis, so that a short bar is no harder to hit.
      const reach = isShare || spec.series.length > 1 ? { intersect: true } : { intersect: false, axis: indexAxis };
      const [mark] = chart.getElementsAtEventForMode(event, "nearest", reach, false);
      return mark ? (spec.series[mark.datasetIndex].rows[mark.index] ?? null) : null;
    };
    return {
      animation: false,
      maintainAspectRatio: false,
      indexAxis,
      layout: { padding: !short ? 2 : spec.flat ? { right: Math.max(...short.map(widthOf)) + 8 } : { top: 18 } },
      scales: isShare ? {} : scales(spec, color, element.closest("[lang]").lang),
      interaction: isShare ? {} : { mode: "index", axis: indexAxis, intersect: false },
      plugins: { legend: { display: false }, tooltip: { callbacks: { label: isShare ? ({ dataIndex }) => spec.series[0].exact[dataIndex] : label } } },
      onHover: (event, _marks, chart) => element.classList.toggle("over-a-row", rowAt(event, chart) !== null),
      onClick(event, _marks, chart) {
        const detail = { row: rowAt(event, chart), x: event.native.clientX, y: event.native.clientY };
        if (detail.row !== null) element.dispatchEvent(new CustomEvent("chart-pick", { bubbles: true, detail }));
      },
    };
  }

  function chartOn(canvas, spec, element, more = {}) {
    const style = getComputedStyle(element);
    spec.labels = spec.labels.map((label, at) => (spec.partial.includes(at) ? `${label}*` : label));
    Object.assign(Chart.defaults.font, { family: style.fontFamily, size: FONT_SIZE });
    ruler.font = `${FONT_SIZE}px ${style.fontFamily}`;
    return new Chart(canvas, {
      type: TYPES[spec.kind] ?? "bar",
      data: { labels: spec.labels, datasets: spec.series.map((series, index) => dataset(spec, series, index, style)) },
      options: { ...options(spec, element, style.color), ...more },
      plugins: [captions(spec, style.color)],
    });
  }

  // A page's first chart takes three times as long as the next, so one is drawn unseen while the question is thought of.
  window.requestIdleCallback?.(() => {
    if (!document.querySelector("#composer") || document.querySelector("askdata-chart")) return;
    const spec = { kind: "bars", labels: ["A", "一"], partial: [], series: [{ name: "", data: [1, 2e4], short: ["1", "2万"] }] };
    chartOn(document.createElement("canvas"), spec, document.body, { responsive: false }).destroy();
  });

  const nearView = new IntersectionObserver((entries) => entries.forEach(({ isIntersecting, target }) => isIntersecting && target.draw()));

  customElements.define("askdata-chart", class extends HTMLElement {
    connectedCallback() {
      nearView.observe(this);
    }

    disconnectedCallback() {
      nearView.unobserve(this);
      this.erase();
    }

    draw() {
      if (this.chart || !this.isConnected) return;
      this.chart = chartOn(this.appendChild(document.createElement("canvas")), JSON.parse(this.dataset.drawing), this);
    }

    erase() {
      this.chart?.destroy();
      this.chart = null;
      this.querySelector("canvas")?.remove();
    }
  });

  // A canvas keeps the colours and the measures of the type that it was drawn with.
  const redraw = () => document.querySelectorAll("askdata-chart:has(canvas)").forEach((element) => {
    element.erase();
    element.draw();
  });
  new MutationObserver(redraw).observe(document.documentElement, { attributeFilter: ["class"] });
  document.fonts.addEventListener("loadingdone", redraw);
  addEventListener("beforeprint", () => document.querySelectorAll("askdata-chart").forEach((element) => element.draw()));
})();
