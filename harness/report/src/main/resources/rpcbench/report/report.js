/** Fills in the page: its charts, its selectors and the side-by-side table. */
(() => {
  "use strict";
  const { draw, color, figure, escape, element } = Charts;
  const data = JSON.parse(document.body.dataset.charts);
  const FIRST_ROWS = 24;
  const byId = (id) => document.getElementById(id);
  const controls = ["question", "all", "cell", "left", "right"].map(byId);
  const [questionChoice, showAll, cellChoice, leftChoice, rightChoice] = controls;
  const measured = [...new Set(data.questions.flatMap((question) => question.cells))];

  /** What the cells have in common. Their labels name the rest. */
  const conditionsOf = (cells) => (cells[0]?.conditions ?? []).filter((each) => cells.every((cell) => cell.conditions.includes(each))).join(", ");

  /** At a set rate every cell that keeps up has the same throughput, so p99 is drawn in its place. */
  function ranking(holder, cells) {
    const paced = cells.some((cell) => cell.p99) && cells.every((cell) => cell.p99 || cell.throughput.value === 0);
    const bars = cells.map((cell) => ({ ...cell, ...(paced ? cell.p99 ?? { value: null } : cell.throughput) }));
    const unit = paced ? "ms" : "calls/s";
    const shown = (bar) => (bar.value === null ? "no reply" : figure(bar.value));
    holder.querySelector("h3").textContent = paced ? "p99 latency at the set rate (lower is better)" : "Throughput (higher is better)";
    holder.querySelector(".note").textContent = bars.some((bar) => bar.interval)
      ? "A thin line is the 95% interval of one cell. Cells are compared round by round, so a lead can be real even where the lines overlap."
      : "";
    const whisker = (params, api) => {
      const [low, y] = api.coord([api.value(1), api.value(0)]);
      const [high] = api.coord([api.value(2), api.value(0)]);
      const points = [[low, y - 4], [low, y + 4], [low, y], [high, y], [high, y - 4], [high, y + 4]];
      return { type: "polyline", shape: { points }, style: { stroke: color("ink"), fill: "none", lineWidth: 1.5 } };
    };
    const text = (bar) => `${shown(bar)} ${unit}` + (bar.interval ? ` (${bar.interval.map(figure).join(" to ")})` : "");
    const ink = (bar) => (!bar.clean ? "fault" : bar.chosen ? "accent" : "bar");
    // The interval of a p99 from a few samples can be wide enough to flatten every bar.
    const widest = 2 * Math.max(...bars.map((bar) => bar.value));
    draw(holder, (width) => Charts.rows(width, bars.map((bar) => shown(bar) + "  \u00b7  " + bar.label), unit, {
      max: paced && bars.some((bar) => bar.interval?.[1] > widest) ? widest : undefined,
      tooltip: { formatter: (point) => escape(bars[point.dataIndex].label) + "<br>" + text(bars[point.dataIndex]) },
      series: [
        { type: "bar", barWidth: 12, data: bars.map((bar) => ({ value: bar.value, itemStyle: { color: color(ink(bar)) } })) },
        {
          type: "custom", silent: true, clip: true, z: 4, renderItem: whisker, encode: { y: 0, x: [1, 2] },
          data: bars.flatMap((bar, row) => (bar.interval ? [[row, ...bar.interval]] : [])),
        },
      ],
    }, [["accent", "recommended"], ["fault", "had failures"]]
      .filter(([name]) => bars.some((bar) => ink(bar) === name))
      .map(([name, meaning]) => ({ name: meaning, ink: color(name) }))));
  }

  function tail(cells) {
    const lines = cells
      .filter((cell) => cell.tail.length > 0)
      .map((cell) => ({ label: cell.label, points: cell.tail.map(([percentile, y]) => ({ x: 100 / (100 - percentile), y })) }));
    const format = (rarity) => "p" + Number((100 - 100 / rarity).toFixed(3));
    draw(byId("tail"), lines.length > 0 && Charts.lines({ x: { name: "percentile", log: true, format }, y: { name: "ms", log: true }, lines }, 340));
  }

  function split(cells) {
    const rows = cells.filter((cell) => cell.split);
    draw(byId("split"), rows.length > 0 && ((width) => Charts.rows(width, rows.map((cell) => cell.label), "ms", {
      series: data.split.map((name, part) => ({ type: "bar", name, stack: "time", barWidth: 12, data: rows.map((cell) => cell.split[part]) })),
    }, Charts.legendOf(data.split))));
  }

  function timeline() {
    const cell = data.cells[cellChoice.value];
    const at = (points, field) => points.map((point) => [point.seconds, point[field]]);
    const names = ["measured", "warm-up", "GC pauses, as a share of the time"];
    // A warm-up may run flat out before a low set rate, so the measured points set the scale.
    const ceiling = 1.5 * Math.max(...cell.measured.map((point) => point.throughput));
    const isAbove = (point) => ceiling > 0 && point.throughput > ceiling;
    const warmup = cell.warmup.map((point) => ({
      value: [point.seconds, isAbove(point) ? ceiling : point.throughput, point.throughput], symbol: isAbove(point) ? "emptyTriangle" : "diamond",
    }));
    byId("timeline").dataset.conditions = `${cell.label}: ${conditionsOf([cell])}`;
    const keys = cell.warmup.some(isAbove) ? [names[0], "warm-up (\u25b3 is above the scale)", names[2]] : names;
    draw(byId("timeline"), cell.measured.length > 0 && ((width) => ({
      height: 280, legend: Charts.legendOf(keys),
      option: {
        xAxis: Charts.axis(width, "seconds into the run", { scale: true }),
        yAxis: [
          Charts.verticalAxis(width, "calls/s", { min: 0, max: cell.warmup.some(isAbove) ? ceiling : undefined }),
          Charts.verticalAxis(width, "GC %", { min: 0, max: (range) => Math.max(5, Math.ceil(range.max)), splitLine: { show: false } }),
        ],
        tooltip: { formatter: (point) => `${point.seriesName}: ${figure(point.value.at(-1))}` },
        series: [
          { type: "scatter", name: names[0], symbolSize: 7, data: at(cell.measured, "throughput") },
          { type: "scatter", name: names[1], symbolSize: 7, data: warmup },
          { type: "bar", name: names[2], yAxisIndex: 1, barWidth: 3, data: at(cell.measured, "gc") },
        ],
      },
    })));
  }

  function cellCharts() {
    const every = (questionChoice.value === "" ? measured : data.questions[questionChoice.value].cells).map((index) => data.cells[index]);
    const cells = showAll.checked ? every : every.slice(0, FIRST_ROWS);
    showAll.parentElement.hidden = every.length <= FIRST_ROWS;
    showAll.nextElementSibling.textContent = `Draw bars for all ${every.length} cells, not only the first ${FIRST_ROWS}`;
    ["throughput", "tail", "split"].map(byId).filter(Boolean).forEach((holder) => (holder.dataset.conditions = conditionsOf(every)));
    if (byId("throughput") && measured.length > 1) ranking(byId("throughput"), cells);
    tail(every);
    split(cells);
  }

  function sideBySide() {
    const [a, b] = [leftChoice, rightChoice].map((choice) => data.cells[choice.value]);
    const names = (part) => [...new Set([...Object.keys(a[part]), ...Object.keys(b[part])])];
    const settings = names("settings").filter((name) => a.settings[name] !== b.settings[name]).map((name) => [name, a.settings[name], b.settings[name], ""]);
    const figures = names("figures").map((name) => {
      const [left, right] = [a.figures[name], b.figures[name]];
      return [name, ...[left, right].map((value) => (value === undefined ? "" : figure(value))), left > 0 && right > 0 ? figure(left / right) + "\u00d7" : ""];
    });
    document.querySelector("#side-by-side tbody").replaceChildren(...[...settings, ...figures].map((texts) => {
      const row = element("tr");
      row.append(...texts.map((text, column) => element("td", { textContent: text ?? "", className: column > 0 ? "number" : "" })));
      return row;
    }));
  }

  /** The choices are kept in the history entry, so that Back and Reload bring back both them and their charts. */
  const remember = () => history.replaceState(controls.map((control) => (control === showAll ? control.checked : control.value)), "");
  function restore() {
    history.state?.forEach((value, index) => {
      const control = controls[index];
      if (control === showAll) control.checked = value;
      else if ([...control.options].some((option) => option.value === value)) control.value = value;
    });
  }

  function addControls() {
    questionChoice.add(new Option("all cells", ""));
    data.questions.forEach((question, index) => questionChoice.add(new Option(question.label, index)));
    questionChoice.parentElement.hidden = data.questions.every((question) => question.cells.length < 2) || data.questions.length < 2;
    [cellChoice, leftChoice, rightChoice].forEach((choice) => measured.forEach((index) => choice.add(new Option(data.cells[index].label, index))));
    // The cell with the longest warm-up is the one that shows the JVMs warming.
    const warmups = measured.map((index) => data.cells[index].warmup.length);
    cellChoice.selectedIndex = warmups.indexOf(Math.max(...warmups));
    rightChoice.selectedIndex = Math.min(1, measured.length - 1);
    restore();
    [cellCharts, cellCharts, timeline, sideBySide, sideBySide].forEach((update, index) => controls[index].addEventListener("change", () => {
      update();
      remember();
    }));
    addEventListener("hashchange", remember);
  }

  function addNavigation() {
    document.querySelectorAll("main > section:not([hidden]) > h2").forEach((heading) => {
      heading.parentElement.id ||= heading.textContent.toLowerCase().replace(/\W+/g, "-");
      document.querySelector("nav").append(element("a", { href: "#" + heading.parentElement.id, textContent: heading.textContent }));
    });
    document.querySelectorAll("a.term").forEach((link) => {
      link.title = byId(link.hash.slice(1))?.querySelector("dd, h3 + p").textContent ?? "";
    });
  }

  /** Where the browser refuses the clipboard, the text stays selected for the reader to copy. */
  function addCopyButton(snippet) {
    const button = element("button", { textContent: "Copy" });
    button.addEventListener("click", () => {
      const code = snippet.querySelector("pre");
      getSelection().selectAllChildren(code);
      navigator.clipboard?.writeText(code.textContent).then(() => (button.textContent = "Copied"), () => (button.textContent = "Selected"));
    });
    snippet.prepend(button);
  }

  /** Paper has no way to unfold the reference tables. */
  function unfoldForPrint() {
    let folded = [];
    addEventListener("beforeprint", () => {
      folded = [...document.querySelectorAll("details.reference:not([open])")];
      folded.forEach((details) => (details.open = true));
    });
    addEventListener("afterprint", () => folded.forEach((details) => (details.open = false)));
  }

  document.querySelectorAll("figure[data-chart]").forEach((holder) => {
    const chart = JSON.parse(holder.dataset.chart);
    holder.dataset.conditions = conditionsOf(data.cells);
    if (chart.boxes) draw(holder, Charts.flame(chart));
    else draw(holder, chart.lines ? Charts.lines(chart, holder.closest(".small-charts") ? 170 : 340) : Charts.bars(chart));
  });
  if (measured.length > 0) {
    byId("charts").hidden = false;
    byId("side-by-side").hidden = measured.length < 2;
    if (byId("throughput")) byId("throughput").hidden = measured.length < 2;
    addControls();
    cellCharts();
    timeline();
    sideBySide();
  }
  addNavigation();
  document.querySelectorAll(".snippet").forEach(addCopyButton);
  unfoldForPrint();
  Tables.fit();

  let drawnWidth = document.body.clientWidth;
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", Charts.redraw);
  addEventListener("resize", () => {
    if (document.body.clientWidth !== drawnWidth) {
      drawnWidth = document.body.clientWidth;
      Charts.redraw();
      Tables.fit();
    }
  });
})();
