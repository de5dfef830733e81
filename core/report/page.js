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
  // Paper has no button for more. The inventory is left short, since it can fill hundreds of pages.
  addEventListener("beforeprint", () => {
    if (section.id === "links" || section.id === "nodes") return;
    limit = rows.length;
    draw();
  });
  section.querySelector(".bar").append(filter);
  foot.append(tally, more);
  section.append(foot);
  draw();
}

// The node nearest to `from` in a direction. One that lies straight ahead is preferred.
function nodeBeside(from, nodes, [dx, dy]) {
  const middle = (node) => {
    const box = node.querySelector(".node").getBBox();
    return [box.x + box.width / 2, box.y + box.height / 2];
  };
  const [x, y] = middle(from);
  let best = from;
  let least = Infinity;
  for (const node of nodes) {
    const [otherX, otherY] = middle(node);
    const ahead = (otherX - x) * dx + (otherY - y) * dy;
    const aside = Math.abs((otherX - x) * dy + (otherY - y) * dx);
    const distance = ahead + aside * (dx === 0 ? 1 : 50);
    if (ahead > 1 && distance < least) [best, least] = [node, distance];
  }
  return best;
}

// The picture is one stop for Tab, however many nodes it has; the arrow keys move among them.
function enlivenPicture(section) {
  const directions = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
  const picture = section.querySelector("svg");
  const nodes = [...picture.querySelectorAll("[data-guid]")];
  const status = section.querySelector("output");
  const search = element("input", { type: "search", placeholder: "Find", ariaLabel: "Find nodes in the picture" });
  const nameOf = (node) => node.querySelector("title").textContent;
  let current = nodes[0];

  function choose(node) {
    current.tabIndex = -1;
    current = node;
    node.tabIndex = 0;
    status.value = nameOf(node);
  }

  function showLinks(node) {
    const filter = document.querySelector("#links input");
    filter.value = node.dataset.guid;
    filter.oninput();
    filter.focus({ preventScroll: true });
    filter.closest("section").scrollIntoView();
  }

  const onNode = (type, act) =>
    section.addEventListener(type, (event) => {
      const node = event.target.closest("[data-guid]");
      if (node) act(node, event);
    });
  onNode("focusin", choose);
  onNode("pointerover", choose);
  onNode("click", showLinks);
  onNode("keydown", (node, event) => {
    if (event.key === "Enter") showLinks(node);
    if (!(event.key in directions)) return;
    event.preventDefault();
    choose(nodeBeside(node, nodes, directions[event.key]));
    current.focus();
  });
  search.oninput = () => {
    const text = search.value.trim().toLowerCase();
    const found = new Set(nodes.filter((node) => text && `${nameOf(node)} ${node.dataset.guid}`.toLowerCase().includes(text)));
    for (const node of nodes) node.classList.toggle("found", found.has(node));
    picture.classList.toggle("searched", text !== "");
    if (found.size > 0) choose(found.values().next().value);
    if (found.size !== 1) status.value = text ? `${found.size} found` : "";
  };
  for (const node of nodes) node.role = "button";
  current.tabIndex = 0;
  section.querySelector(".bar").append(search);
}

// On a phone and on paper an action is a card, in which each cell needs its heading.
function labelCells(section) {
  const headings = Array.from(section.querySelectorAll("th"), (heading) => heading.textContent);
  const rows = [...section.querySelectorAll("tbody tr"), ...section.querySelector("template").content.querySelectorAll("tr")];
  for (const cell of rows.flatMap((row) => [...row.cells])) cell.dataset.heading = headings[cell.cellIndex];
}

// A picture that is wider than the screen starts at its first fault.
function scrollToFault(frame) {
  const fault = frame.querySelector(".badge circle, .outlier circle");
  if (fault) frame.scrollLeft = fault.getBoundingClientRect().left - frame.getBoundingClientRect().left - frame.clientWidth / 2;
}

if (document.querySelector("#work table")) labelCells(document.querySelector("#work"));
for (const template of document.querySelectorAll("template")) enliven(template.closest("section"));
enlivenPicture(document.querySelector("#picture"));
document.querySelectorAll(".scroll").forEach(scrollToFault);

for (const link of document.querySelectorAll("#ber a[href^='#detail']")) {
  link.onclick = () => {
    document.querySelector(link.getAttribute("href")).open = true;
  };
}
