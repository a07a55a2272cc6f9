(() => {
  "use strict";
  const data = JSON.parse(document.body.dataset.charts);
  const FIRST_ROWS = 24;
  const MAX_LINES = 8;
  const ROW_HEIGHT = 38;
  const PALETTE = ["#3b82d9", "#e8822a", "#2fa676", "#d0567f", "#8f6fd6", "#b79a1e", "#22a7bd", "#8b95a3"];
  const [loadChoice, showAll, cellChoice] = ["load", "all", "cell"].map((id) => document.getElementById(id));

  const color = (name) => getComputedStyle(document.documentElement).getPropertyValue("--" + name).trim();
  const figure = (value) => value.toLocaleString("en-US", value >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 });
  const width = () => document.querySelector("main").clientWidth - 32;

  function axis(name, more) {
    return {
      type: "value", name, nameLocation: "middle", nameGap: 28, splitNumber: width() < 600 ? 3 : 5,
      nameTextStyle: { color: color("soft") },
      axisLine: { show: false }, axisTick: { show: false },
      splitLine: { lineStyle: { color: color("rule") } },
      ...more,
      axisLabel: { color: color("soft"), formatter: figure, hideOverlap: true, ...more?.axisLabel },
    };
  }
  const upright = (name, more) => axis(name, { nameLocation: "end", nameGap: 12, ...more });

  /** Each name stands above its bar, so that long ones fit a phone. */
  function rowAxis(names) {
    return {
      type: "category", data: names, inverse: true, z: 5, axisTick: { show: false }, axisLine: { show: false },
      axisLabel: {
        inside: true, interval: 0, margin: 0, verticalAlign: "bottom", padding: [0, 0, 7, 2],
        color: color("ink"), width: width() - 24, overflow: "truncate",
      },
    };
  }

  /** The legend is HTML, which wraps where the library's would cover the plot. */
  function draw(id, height, option, legend = []) {
    const section = document.getElementById(id);
    const holder = section.querySelector(".chart");
    echarts.getInstanceByDom(holder)?.dispose();
    section.querySelector(".legend")?.remove();
    section.hidden = !option;
    if (!option) return;
    const keys = Object.assign(document.createElement("div"), { className: "legend controls note" });
    legend.forEach(([name, ink]) => {
      const swatch = Object.assign(document.createElement("span"), { textContent: "\u25a0 " });
      swatch.style.color = ink;
      keys.appendChild(document.createElement("span")).append(swatch, name);
    });
    holder.before(keys);
    holder.style.height = height + "px";
    echarts.init(holder, null, { renderer: "svg" }).setOption({
      animation: false, color: PALETTE,
      grid: { left: 12, right: 28, top: 32, bottom: 28, containLabel: true },
      ...option,
      tooltip: { confine: true, valueFormatter: figure, ...option.tooltip },
    });
  }
  const legendOf = (names) => names.map((name, index) => [name, PALETTE[index]]);
  const rowGrid = { left: 6, right: 24, top: 12, bottom: 44 };
  const plain = (text) => echarts.format.encodeHTML(text);

  /** At a set rate every cell that keeps up has the same throughput, so the tail is drawn in its place. */
  function ranking(cells) {
    const paced = cells.some((cell) => cell.p99) && cells.every((cell) => cell.p99 || cell.throughput.value === 0);
    const bars = cells.map((cell) => ({ ...cell, ...(paced ? cell.p99 ?? { value: null } : cell.throughput) }));
    const unit = paced ? "ms" : "calls/s";
    const shown = (bar) => (bar.value === null ? "no reply" : figure(bar.value));
    document.getElementById("by-throughput").hidden = paced;
    document.getElementById("by-tail").hidden = !paced;
    const whisker = (params, api) => {
      const [low, y] = api.coord([api.value(1), api.value(0)]);
      const [high] = api.coord([api.value(2), api.value(0)]);
      const points = [[low, y - 4], [low, y + 4], [low, y], [high, y], [high, y - 4], [high, y + 4]];
      return { type: "polyline", shape: { points }, style: { stroke: color("ink"), fill: "none", lineWidth: 1.5 } };
    };
    const text = (bar) => `${shown(bar)} ${unit}` + (bar.interval ? ` (${bar.interval.map(figure).join(" to ")})` : "");
    // The interval of a p99 from a few samples can be wide enough to flatten every bar.
    const widest = 2 * Math.max(...bars.map((bar) => bar.value));
    draw("throughput", bars.length * ROW_HEIGHT + 56, bars.length > 0 && {
      grid: rowGrid,
      xAxis: axis(unit, { min: 0, ...(paced && bars.some((bar) => bar.interval?.[1] > widest) ? { max: widest } : {}) }),
      yAxis: rowAxis(bars.map((bar) => shown(bar) + "  \u00b7  " + bar.label)),
      tooltip: { formatter: (point) => plain(bars[point.dataIndex].label) + "<br>" + text(bars[point.dataIndex]) },
      series: [
        { type: "bar", barWidth: 12, data: bars.map((bar) => ({ value: bar.value, itemStyle: { color: color(bar.clean ? "bar" : "fault") } })) },
        {
          type: "custom", silent: true, clip: true, z: 4, renderItem: whisker, encode: { y: 0, x: [1, 2] },
          data: bars.flatMap((bar, row) => (bar.interval ? [[row, ...bar.interval]] : [])),
        },
      ],
    });
  }

  /** A study's later figures are parts of its first, and are drawn over it. */
  function study({ id, axis: unit, series, rows }) {
    draw(id, rows.length * ROW_HEIGHT + 56, {
      grid: rowGrid,
      xAxis: axis(unit, { min: 0 }),
      yAxis: rowAxis(rows.map((row) => row.values.map(figure).join(" / ") + "  \u00b7  " + row.label)),
      tooltip: { trigger: "axis" },
      series: series.map((name, index) => ({ type: "bar", name, barWidth: 12, barGap: "-100%", data: rows.map((row) => row.values[index]) })),
    }, series.length > 1 ? legendOf(series) : []);
  }

  function tail(cells) {
    const lines = cells.filter((cell) => cell.tail.length > 0).slice(0, MAX_LINES);
    const percentile = (rarity) => "p" + Number((100 - 100 / rarity).toFixed(3));
    draw("tail", 340, lines.length > 0 && {
      xAxis: axis("percentile", { type: "log", min: 1, axisLabel: { formatter: percentile } }),
      yAxis: upright("ms", { type: "log" }),
      tooltip: { formatter: (point) => `${plain(point.seriesName)}<br>${percentile(point.value[0])}: ${figure(point.value[1])} ms` },
      series: lines.map((cell) => ({ type: "line", name: cell.label, symbolSize: 5, data: cell.tail.map(([p, ms]) => [100 / (100 - p), ms]) })),
    }, legendOf(lines.map((cell) => cell.label)));
  }

  function sweeps() {
    const peak = (sweep) => Math.max(...sweep.steps.map((step) => step.throughput));
    const lines = [...data.sweeps].sort((a, b) => peak(b) - peak(a)).slice(0, MAX_LINES);
    const hidden = data.sweeps.length - lines.length;
    draw("sweep", 340, lines.length > 0 && {
      xAxis: axis("calls/s", { min: 0 }),
      yAxis: upright("p99 ms", { type: "log" }),
      tooltip: { formatter: (point) => `${plain(point.seriesName + " " + point.name)}<br>${figure(point.value[0])}/s, p99 ${figure(point.value[1])} ms` },
      series: lines.map((sweep) => ({
        type: "line", name: sweep.label, symbolSize: 7, labelLayout: { hideOverlap: true },
        label: { show: true, formatter: (point) => point.name, position: "left", color: color("soft") },
        data: sweep.steps.map((step) => ({ name: step.label, value: [step.throughput, step.p99] })),
      })),
    }, [...legendOf(lines.map((sweep) => sweep.label)), ...(hidden > 0 ? [[`${hidden} slower setups are in the table`, "transparent"]] : [])]);
  }

  function split(cells) {
    const rows = cells.filter((cell) => cell.split);
    draw("split", rows.length * ROW_HEIGHT + 56, rows.length > 0 && {
      grid: rowGrid,
      xAxis: axis("ms"),
      yAxis: rowAxis(rows.map((cell) => cell.label)),
      tooltip: { trigger: "axis" },
      series: data.split.map((name, part) => ({ type: "bar", name, stack: "time", barWidth: 12, data: rows.map((cell) => cell.split[part]) })),
    }, legendOf(data.split));
  }

  function capacity() {
    const lines = (data.capacity?.cells ?? []).filter((cell) => cell.steps.length > 0).slice(0, MAX_LINES);
    const point = (step) => ({
      value: [step.rate, step.latency_ms], name: step.met ? "met" : step.missed.join(", "),
      ...(step.met && step.phase === "confirm" ? { symbol: "diamond", symbolSize: 14 } : { symbol: step.met ? "circle" : "emptyCircle" }),
    });
    const bound = data.capacity?.bound;
    const highest = Math.max(bound ?? 0, ...lines.flatMap((cell) => cell.steps.map((step) => step.latency_ms)));
    draw("capacity", 380, lines.length > 0 && {
      xAxis: axis("requests/s offered", { min: 0 }),
      yAxis: upright(data.capacity.axis, { type: "log", max: 10 ** Math.ceil(Math.log10(highest * 1.05)) }),
      tooltip: { formatter: (at) => `${plain(at.seriesName)}<br>${figure(at.value[0])}/s: ${figure(at.value[1])} ms, ${plain(at.name)}` },
      series: lines.map((cell, index) => ({
        type: "line", name: cell.label, symbolSize: 7,
        data: [...cell.steps].sort((a, b) => a.rate - b.rate).map(point),
        markLine: index === 0 && bound ? {
          silent: true, symbol: "none", data: [{ yAxis: bound }], lineStyle: { color: color("fault") },
          label: { formatter: "objective", position: "insideStartTop", color: color("fault") },
        } : undefined,
      })),
    }, legendOf(lines.map((cell) => cell.label)));
  }

  function trends(lines) {
    const height = 120;
    const end = Math.ceil(Math.max(...lines.map((line) => line.points.at(-1)[0])));
    const last = lines.length - 1;
    draw("trends", lines.length * height + 40, lines.length > 0 && {
      grid: lines.map((line, row) => ({ left: 56, right: 28, top: row * height + 32, height: height - 50 })),
      xAxis: lines.map((line, row) => axis(row === last ? "seconds" : "", { gridIndex: row, min: 0, max: end, axisLabel: { show: row === last } })),
      yAxis: lines.map((line, row) => upright(line.label, { gridIndex: row, min: 0, splitNumber: 2, nameTextStyle: { color: color("ink"), align: "left" } })),
      tooltip: { trigger: "axis" },
      series: lines.map((line, row) => ({
        type: "line", name: line.label, xAxisIndex: row, yAxisIndex: row, showSymbol: false, data: line.points,
        color: color(line.steady ? "fault" : "accent"), lineStyle: { width: 1.5 },
      })),
    });
  }

  function timeline() {
    const cell = data.cells[cellChoice.value];
    const at = (points, field) => points.map((point) => [point.seconds, point[field]]);
    const names = ["measured", "warm-up", "GC pauses, as a share of the time"];
    trends(cell?.trends ?? []);
    draw("timeline", 280, cell?.measured.length > 0 && {
      xAxis: axis("seconds into the run", { min: 0 }),
      yAxis: [upright("calls/s", { min: 0 }), upright("GC %", { min: 0, max: (range) => Math.max(5, Math.ceil(range.max)), splitLine: { show: false } })],
      tooltip: { formatter: (point) => `${point.seriesName}: ${figure(point.value[1])}` },
      series: [
        { type: "scatter", name: names[0], symbolSize: 7, data: at(cell.measured, "throughput") },
        { type: "scatter", name: names[1], symbolSize: 6, symbol: "diamond", data: at(cell.warmup, "throughput") },
        { type: "bar", name: names[2], yAxisIndex: 1, barWidth: 3, data: at(cell.measured, "gc") },
      ],
    }, legendOf(names));
  }

  function drawAll() {
    const loads = loadChoice.value === "" ? data.loads : [data.loads[loadChoice.value]];
    const every = loads.flatMap((load) => load.cells).map((index) => data.cells[index]);
    const cells = showAll.checked ? every : every.slice(0, FIRST_ROWS);
    showAll.parentElement.hidden = every.length <= FIRST_ROWS;
    showAll.nextElementSibling.textContent = `Show all ${every.length} cells, not only the first ${FIRST_ROWS}`;
    capacity();
    data.studies.forEach(study);
    ranking(data.capacity ? [] : cells);
    tail(cells);
    sweeps();
    split(cells);
    timeline();
  }

  loadChoice.add(new Option("all", ""));
  data.loads.forEach((load, index) => loadChoice.add(new Option(load.label, index)));
  loadChoice.parentElement.hidden = data.loads.length < 2;
  data.loads.flatMap((load) => load.cells).forEach((index) => cellChoice.add(new Option(data.cells[index].label, index)));
  // The cell with the longest warm-up is the one that shows the JVMs warming.
  const warmups = [...cellChoice.options].map((option) => data.cells[option.value].warmup.length);
  cellChoice.selectedIndex = warmups.indexOf(Math.max(...warmups));

  let drawnWidth = width();
  loadChoice.addEventListener("change", drawAll);
  showAll.addEventListener("change", drawAll);
  cellChoice.addEventListener("change", timeline);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawAll);
  addEventListener("resize", () => {
    if (width() !== drawnWidth) {
      drawnWidth = width();
      drawAll();
    }
  });
  drawAll();
})();
