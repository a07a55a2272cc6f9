/** Lets the reader sort and filter every table, and turns a table that does not fit the screen into cards. */
const Tables = (() => {
  "use strict";
  const ROWS_WORTH_FILTERING = 4;
  const collator = new Intl.Collator("en", { numeric: true });
  const holders = [...document.querySelectorAll(".table")];

  /** The first number in a text such as "1,250" or "at least 3", or NaN. */
  const numberIn = (text) => parseFloat(text.replaceAll(",", "").match(/-?\d[\d.]*/)?.[0]);

  /** Rows without a value come last in both directions. */
  function sort(table, heading) {
    const numeric = heading.classList.contains("number");
    const before = heading.getAttribute("aria-sort");
    const descending = before ? before === "ascending" : numeric;
    table.querySelectorAll("th").forEach((each) => each.removeAttribute("aria-sort"));
    heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
    const text = (row) => row.cells[heading.cellIndex].textContent;
    const blank = (row) => (numeric ? Number.isNaN(numberIn(text(row))) : text(row) === "");
    const compare = (a, b) =>
      numeric ? numberIn(text(a)) - numberIn(text(b)) : collator.compare(...[a, b].map((row) => text(row).replaceAll(",", "")));
    const body = table.tBodies[0];
    body.append(...[...body.rows].sort((a, b) => blank(a) - blank(b) || (descending ? -1 : 1) * compare(a, b) || 0));
  }

  /** Keeps the rows that hold every word. A word that starts with a minus must not occur. */
  function addFilter(holder, table) {
    const input = Object.assign(document.createElement("input"), { type: "search", placeholder: "Filter rows: words, or -word", autocomplete: "off" });
    input.setAttribute("aria-label", "Filter " + table.getAttribute("aria-label"));
    const count = Object.assign(document.createElement("span"), { className: "note" });
    count.setAttribute("role", "status");
    input.addEventListener("input", () => {
      const words = input.value.toLowerCase().split(/\s+/).filter((word) => word && word !== "-");
      const rows = [...table.tBodies[0].rows];
      rows.forEach((row) => {
        const text = [...row.cells].map((cell) => cell.textContent).join(" ").toLowerCase();
        row.hidden = !words.every((word) => (word.startsWith("-") ? !text.includes(word.slice(1)) : text.includes(word)));
      });
      count.textContent = words.length ? ` ${rows.filter((row) => !row.hidden).length} of ${rows.length} rows match "${input.value}"` : "";
    });
    holder.before(input, count);
  }

  function prepare(holder) {
    const table = holder.querySelector("table");
    const headings = [...table.tHead.rows[0].cells];
    const rows = [...table.tBodies[0].rows];
    headings.forEach((heading, column) => {
      const longest = Math.max(...rows.map((row) => row.cells[column].textContent.length));
      rows.forEach((row) => {
        const cell = row.cells[column];
        cell.dataset.heading = heading.textContent;
        cell.classList.toggle("wide", longest > 11);
        cell.classList.toggle("long", longest > 40);
      });
      if (rows.length > 1) {
        const button = Object.assign(document.createElement("button"), { textContent: heading.textContent, title: "Sort by this column" });
        heading.replaceChildren(button);
        heading.addEventListener("click", () => sort(table, heading));
      }
    });
    if (rows.length >= ROWS_WORTH_FILTERING && !holder.closest("article")) addFilter(holder, table);
  }

  function fit() {
    holders.forEach((holder) => holder.classList.remove("cards"));
    holders.filter((holder) => holder.scrollWidth > holder.clientWidth).forEach((holder) => holder.classList.add("cards"));
  }

  holders.forEach(prepare);
  document.querySelectorAll("details.reference").forEach((details) => details.addEventListener("toggle", fit));
  return { fit };
})();
