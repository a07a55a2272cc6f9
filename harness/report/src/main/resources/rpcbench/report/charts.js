/** Draws the page's charts with ECharts. A chart is a function from its width to its height, options and legend. */
const Charts = (() => {
  "use strict";
  const FIRST_LINES = 8;
  const ROW_HEIGHT = 40;
  const BOX_HEIGHT = 20;
  const LINE_HEIGHT = 14;
  const FONT = "12px sans-serif";
  const PICTURE_WIDTH = 1000;
  const PALETTE = ["#3b82d9", "#e8822a", "#2fa676", "#d0567f", "#8f6fd6", "#b79a1e", "#22a7bd", "#8b95a3"];
  const MARKERS = { DOT: {}, HOLLOW: { symbol: "emptyCircle" }, DIAMOND: { symbol: "diamond", symbolSize: 14 } };
  const drawn = new Map();

  const color = (name) => getComputedStyle(document.documentElement).getPropertyValue("--" + name).trim();
  const figure = (value) => value.toLocaleString("en-US", Math.abs(value) >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 });
  const escape = (text) => echarts.format.encodeHTML(text);
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const inkOf = (index) => PALETTE[index] ?? `hsl(${Math.round(index * 137.5) % 360}, 55%, 48%)`;
  const legendOf = (names) => names.map((name, index) => ({ name, ink: inkOf(index) }));

  function axis(width, name, more) {
    return {
      type: "value", name, nameLocation: "middle", nameGap: 28, splitNumber: width < 600 ? 3 : 5,
      nameTextStyle: { color: color("soft") },
      axisLine: { show: false }, axisTick: { show: false },
      splitLine: { lineStyle: { color: color("rule") } },
      ...more,
      axisLabel: { color: color("soft"), formatter: figure, hideOverlap: true, ...more?.axisLabel },
    };
  }
  const verticalAxis = (width, name, more) => axis(width, name, { nameLocation: "end", nameGap: 12, ...more });

  /** The lines of a text that is no wider than this. It breaks at spaces, and within a word that is too long by itself. */
  function wrap(text, width, font = FONT) {
    const fits = (line) => echarts.format.getTextRect(line, font).width <= width;
    const lines = [""];
    for (const piece of text.split(/(?<= )/).flatMap((word) => (fits(word) ? [word] : [...word]))) {
      if (fits(lines.at(-1) + piece.trimEnd())) lines[lines.length - 1] += piece;
      else lines.push(piece);
    }
    return lines;
  }

  /** Horizontal bars. Each name stands whole above its bar, since names often differ only at their ends. */
  function rows(width, names, unit, option, legend) {
    const labels = names.map((name) => wrap(name, width - 32));
    const extra = LINE_HEIGHT * (Math.max(...labels.map((label) => label.length)) - 1);
    return {
      height: names.length * (ROW_HEIGHT + extra) + extra / 2 + 56, legend,
      option: {
        grid: { left: 6, right: 24, top: 12 + extra / 2, bottom: 44 },
        xAxis: axis(width, unit, { min: 0, max: option.max }),
        yAxis: {
          type: "category", data: labels.map((label) => label.join("\n")), inverse: true, z: 5, axisTick: { show: false }, axisLine: { show: false },
          axisLabel: {
            inside: true, interval: 0, margin: 0, verticalAlign: "bottom", padding: [0, 0, 11, 2],
            color: color("ink"), lineHeight: LINE_HEIGHT,
          },
        },
        tooltip: option.tooltip ?? { trigger: "axis" },
        series: option.series,
      },
    };
  }

  /** A Chart.Bars. */
  const bars = (chart) => (width) =>
    rows(width, chart.rows.map((row) => row.values.map(figure).join(" / ") + "  \u00b7  " + row.label), chart.unit, {
      series: chart.series.map((name, index) => ({ type: "bar", name, barWidth: 12, barGap: "-100%", data: chart.rows.map((row) => row.values[index]) })),
    }, chart.series.length > 1 ? legendOf(chart.series) : []);

  /** A Chart.Lines. An axis may also have a format for its values. */
  function lines(chart, height) {
    const shown = new Set(chart.lines.slice(0, FIRST_LINES).keys());
    const formatX = chart.x.format ?? figure;
    const scale = (each) => (each.log ? { type: "log" } : { min: 0 });
    return (width) => {
      const visible = [...chart.lines.entries()].filter(([index]) => shown.has(index));
      const highest = Math.max(chart.threshold?.value ?? 0, ...visible.flatMap(([, line]) => line.points.map((point) => point.y)));
      const top = chart.threshold && { max: chart.y.log ? 10 ** Math.ceil(Math.log10(highest * 1.05)) : Math.ceil(highest * 1.05) };
      const series = visible.map(([index, line], position) => ({
        type: "line", name: line.label, color: inkOf(index), symbol: "circle", symbolSize: line.points.length > 25 ? 2 : 7,
        lineStyle: { width: 1.5 }, labelLayout: { hideOverlap: true },
        label: { show: true, formatter: (point) => point.name, position: "left", color: color("soft") },
        data: line.points.map((point) => ({ name: point.label ?? "", value: [point.x, point.y], ...MARKERS[point.marker] })),
        markLine: position === 0 && chart.threshold ? {
          silent: true, symbol: "none", data: [{ yAxis: chart.threshold.value }], lineStyle: { color: color("fault") },
          label: { formatter: chart.threshold.label, position: "insideStartTop", color: color("fault") },
        } : undefined,
      }));
      return {
        height,
        legend: chart.lines.length < 2 ? [] : chart.lines.map((line, index) => ({
          name: line.label, ink: inkOf(index), on: shown.has(index), toggle: () => shown.delete(index) || shown.add(index),
        })),
        option: {
          xAxis: axis(width, chart.x.name, { ...scale(chart.x), axisLabel: { formatter: formatX } }),
          yAxis: verticalAxis(width, chart.y.name, { ...scale(chart.y), ...top }),
          tooltip: {
            formatter: (at) => [`${at.seriesName} ${at.name}`, `${chart.x.name}: ${formatX(at.value[0])}`, `${figure(at.value[1])} ${chart.y.name}`].map(escape).join("<br>"),
          },
          series,
        },
      };
    };
  }

  /** A Chart.Flame. A box has its full colour where its cost has doubled, or has gone. */
  const flame = ({ boxes, unit }) => (width) => {
    const levels = 1 + Math.max(...boxes.map((box) => box.depth));
    const fill = (box) => echarts.color.lerp(
      Math.min(1, Math.abs(box.next - box.old) / Math.max(box.old, boxes[0].next / 50)),
      [color("rule"), color(box.next > box.old ? "bad" : "bar")]);
    const renderItem = ({ dataIndex }, api) => {
      const box = boxes[dataIndex];
      const [x, y] = api.coord([box.start, box.depth]);
      const wide = api.size([box.next, 0])[0];
      return {
        type: "rect", shape: { x, y, width: Math.max(1, wide - 1), height: BOX_HEIGHT - 1 }, style: { fill: fill(box) },
        textConfig: { position: "insideLeft", distance: 3 },
        textContent: { style: { text: wide < 30 ? "" : box.label, fill: color("ink"), font: FONT, width: wide - 6, overflow: "truncate" } },
      };
    };
    return {
      height: levels * BOX_HEIGHT + 52,
      option: {
        grid: { left: 6, right: 24, top: 8, bottom: 44 },
        xAxis: axis(width, unit, { min: 0, max: boxes[0].next, splitLine: { show: false } }),
        yAxis: { show: false, min: 0, max: levels, inverse: true },
        tooltip: { formatter: ({ dataIndex: at }) => [boxes[at].method, `old ${figure(boxes[at].old)}, new ${figure(boxes[at].next)} ${unit}`].map(escape).join("<br>") },
        series: [{ type: "custom", renderItem, data: boxes.map((box) => [box.start, box.depth]) }],
      },
    };
  };

  const complete = (option) => ({
    animation: false, color: PALETTE,
    grid: { left: 12, right: 28, top: 32, bottom: 28, containLabel: true },
    ...option,
    tooltip: { confine: true, valueFormatter: figure, ...option.tooltip },
  });

  function plot(holder) {
    const area = holder.querySelector(".plot");
    const { height, option, legend = [] } = drawn.get(holder)(area.clientWidth);
    echarts.getInstanceByDom(area)?.dispose();
    area.style.height = height + "px";
    echarts.init(area, null, { renderer: "svg" }).setOption(complete(option));
    // With a view box, the print style can scale the chart to the paper.
    area.querySelector("svg").setAttribute("viewBox", `0 0 ${area.clientWidth} ${height}`);
    return legend;
  }

  /** The legend is HTML, which wraps where the library's would cover the plot. */
  function legendEntry(holder, { name, ink, on, toggle }) {
    const key = toggle ? element("input", { type: "checkbox", checked: on, autocomplete: "off" }) : element("span", { textContent: "\u25a0 " });
    Object.assign(key.style, { color: ink, accentColor: ink });
    key.addEventListener("change", () => {
      toggle();
      plot(holder);
    });
    const label = element("label");
    label.append(key, name);
    return label;
  }

  /** Saves a PNG that can stand alone: on white, with its title, its conditions, its legend and the run that it comes from. */
  function save(holder) {
    document.documentElement.classList.add("light");
    const { height, option, legend = [] } = drawn.get(holder)(PICTURE_WIDTH);
    const title = holder.querySelector("h3").textContent;
    const run = document.querySelector("h1").textContent;
    const captions = [
      [title, color("ink"), "bold 16px sans-serif"],
      [holder.dataset.conditions, color("ink")],
      [`${run}: ${document.querySelector("h1 + p").textContent}`, color("soft")],
      [holder.querySelector("p.note")?.textContent, color("soft")],
      ...legend.filter((entry) => entry.on !== false).map((entry) => ["\u25a0 " + entry.name, entry.ink]),
    ].filter(([content]) => content).flatMap(([content, fill, font = FONT]) => wrap(content, PICTURE_WIDTH - 24, font).map((text) => ({ text, fill, font })));
    const header = 16 + 20 * captions.length;
    const full = complete(option);
    const picture = echarts.init(element("div"), null, { renderer: "canvas", width: PICTURE_WIDTH, height: height + header });
    picture.setOption({
      ...full,
      grid: { ...full.grid, left: 12, top: full.grid.top + header },
      graphic: captions.map((style, row) => ({ type: "text", x: 12, y: 10 + 20 * row, style })),
    });
    const href = picture.getDataURL({ pixelRatio: 2, backgroundColor: "#fff" });
    picture.dispose();
    document.documentElement.classList.remove("light");
    element("a", { href, download: `${run} ${title}`.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-") + ".png" }).click();
  }

  /** Without a chart, the figure is hidden. */
  function draw(holder, chart) {
    holder.hidden = !chart;
    if (!chart) {
      drawn.delete(holder);
      return;
    }
    if (!holder.querySelector(".plot")) {
      holder.prepend(element("button", { textContent: "Save as picture", onclick: () => save(holder) }));
      holder.append(element("div", { className: "legend controls note" }), element("div", { className: "plot" }));
    }
    drawn.set(holder, chart);
    holder.querySelector(".legend").replaceChildren(...plot(holder).map((entry) => legendEntry(holder, entry)));
  }

  const redraw = () => drawn.forEach((chart, holder) => plot(holder));
  return { draw, redraw, bars, lines, flame, rows, axis, verticalAxis, legendOf, color, figure, escape, element };
})();
