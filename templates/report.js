// Comforts for the HTML report, which reads in full without them.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const element = (tag, text) => Object.assign(document.createElement(tag), { textContent: text });
const groupTitle = (id) => (id in data.groups ? `group ${id}, ${data.groups[id]}` : "set aside");

function followReader() {
  const links = all("nav .contents a");
  const mark = () => {
    const top = (link) => document.querySelector(link.hash).getBoundingClientRect().top;
    const current = links.findLast((link) => top(link) < innerHeight / 3);
    for (const link of links) link.toggleAttribute("aria-current", link === current);
    current?.setAttribute("aria-current", "location");
  };
  addEventListener("scroll", mark, { passive: true });
  mark();
}

function nameRowsOnHover() {
  const REACH = 14; // pixels
  const tip = document.getElementById("tip");
  for (const [name, spots] of Object.entries(data.spots)) {
    for (const svg of all(`[data-figure="${name}"] > svg`)) {
      const show = (event) => {
        const toScreen = svg.getScreenCTM();
        const away = ([x, y]) => {
          const at = new DOMPoint(x, y).matrixTransform(toScreen);
          return Math.hypot(at.x - event.clientX, at.y - event.clientY);
        };
        const nearest = spots.reduce((best, spot) => (away(spot) < away(best) ? spot : best));
        tip.hidden = away(nearest) > REACH;
        tip.textContent = `${nearest[2]}: ${groupTitle(nearest[3])}`;
        tip.style.left = `${Math.min(event.clientX + 12, innerWidth - tip.offsetWidth - 8)}px`;
        tip.style.top = `${event.clientY + 14}px`;
      };
      svg.addEventListener("pointermove", show);
      svg.addEventListener("click", show);
      svg.addEventListener("mouseleave", () => (tip.hidden = true));
    }
  }
  for (const gesture of ["wheel", "touchmove"]) {
    addEventListener(gesture, () => (tip.hidden = true), { passive: true });
  }
}

function findRows() {
  const MOST = 8;
  const input = document.getElementById("find");
  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();
  const rows = data.rows.map(([name, group]) => ({ name, group, key: plain(name) }));
  input?.addEventListener("input", () => {
    const wanted = plain(input.value);
    const hits = wanted ? rows.filter((row) => row.key.includes(wanted)) : [];
    hits.sort((one, other) => one.key.length - other.key.length);
    const lines = hits.slice(0, MOST).map((row) => `${row.name}: ${groupTitle(row.group)}`);
    if (hits.length > MOST) lines.push(`and ${hits.length - MOST} more`);
    if (wanted && !hits.length) lines.push("No such row");
    document.getElementById("found").replaceChildren(...lines.map((line) => element("li", line)));
  });
}

function highlightGroups() {
  const buttons = all("button[data-group]");
  for (const button of buttons) {
    button.addEventListener("click", () => {
      const on = button.getAttribute("aria-pressed") !== "true";
      for (const other of buttons) {
        other.setAttribute("aria-pressed", on && other === button);
        for (const mark of all(`.g${other.dataset.group}`)) {
          mark.classList.toggle("faded", on && other !== button);
        }
      }
    });
  }
}

function sortTables() {
  const text = (row, column) => row.cells[column]?.textContent.trim() ?? "";
  const amount = (cell) => parseFloat(cell.replace("−", "-").replace(/[^\d.e-]/g, ""));
  for (const table of all("table.sortable")) {
    const heads = all("thead th", table);
    heads.forEach((head, column) => {
      const button = document.createElement("button");
      button.append(...head.childNodes);
      head.append(button);
      button.addEventListener("click", () => {
        const sign = head.getAttribute("aria-sort") === "ascending" ? -1 : 1;
        for (const other of heads) other.removeAttribute("aria-sort");
        head.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
        const order = (one, other) => {
          const [a, b] = [text(one, column), text(other, column)];
          if (!head.classList.contains("n")) return sign * a.localeCompare(b, "en", { numeric: true });
          return isNaN(amount(a)) - isNaN(amount(b)) || sign * (amount(a) - amount(b)) || 0;
        };
        table.tBodies[0].append(...[...table.tBodies[0].rows].sort(order));
      });
    });
  }
}

for (const tools of all(".tools")) tools.hidden = false;
followReader();
nameRowsOnHover();
findRows();
highlightGroups();
sortTables();
