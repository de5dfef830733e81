"use strict";

const pageSize = 50;
const collator = new Intl.Collator("en", { numeric: true });

function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

// Makes a section's table sort and filter. Only the rows in view are in the document, which keeps large ones quick.
function enliven(section) {
  const body = section.querySelector("tbody");
  const rows = [...body.rows, ...section.querySelector("template").content.querySelectorAll("tr")];
  const filter = element("input", { type: "search", placeholder: "Filter", ariaLabel: `Filter the ${section.id}` });
  const tally = element("span");
  const more = element("button", { textContent: "Show more" });
  const foot = element("p", { className: "more note" });
  const texts = new Map();
  let limit = pageSize;

  function textOf(row) {
    if (!texts.has(row)) {
      const cells = Array.from(row.cells, (cell) => cell.textContent);
      texts.set(row, [...cells, row.dataset.guids].join(" ").toLowerCase());
    }
    return texts.get(row);
  }

  function draw() {
    const words = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
    const matches = rows.filter((row) => words.every((word) => textOf(row).includes(word)));
    body.replaceChildren(...matches.slice(0, limit));
    tally.textContent = `${body.rows.length} of ${matches.length} shown` + (words.length ? `, filtered from ${rows.length}` : "");
    more.hidden = matches.length <= limit;
    foot.hidden = more.hidden && !words.length;
  }

  function sortBy(heading) {
    const direction = heading.ariaSort === "ascending" ? -1 : 1;
    for (const other of heading.parentNode.cells) other.ariaSort = null;
    heading.ariaSort = direction > 0 ? "ascending" : "descending";
    const keys = new Map(rows.map((row) => [row, row.cells[heading.cellIndex].textContent.trim()]));
    // Digits in a GUID are no numbers.
    const compare = heading.textContent === "GUID" ? new Intl.Collator("en").compare : collator.compare;
    rows.sort((a, b) => direction * compare(keys.get(a), keys.get(b)));
    draw();
  }

  for (const heading of section.querySelectorAll("th")) {
    heading.replaceChildren(element("button", { textContent: heading.textContent, onclick: () => sortBy(heading) }));
  }
  filter.oninput = () => {
    limit = pageSize;
    draw();
  };
  more.onclick = () => {
    limit *= 4;
    draw();
  };
  section.querySelector(".bar").append(filter);
  foot.append(tally, more);
  section.append(foot);
  draw();
}

for (const table of document.querySelectorAll("section > .scroll > table")) enliven(table.closest("section"));

for (const link of document.querySelectorAll("#ber a[href^='#detail']")) {
  link.onclick = () => {
    document.querySelector(link.getAttribute("href")).open = true;
  };
}

document.querySelector("svg").onclick = (event) => {
  const node = event.target.closest("[data-guid]");
  if (!node) return;
  const filter = document.querySelector("#links input");
  filter.value = node.dataset.guid;
  filter.oninput();
  filter.closest("section").scrollIntoView();
};
