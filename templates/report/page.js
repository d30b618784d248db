
"use strict";

// Rows are added as they are reached, so that all of Azure costs no more than a screenful.
const BATCH = 100;
const OPEN_OBSTACLES = 3;

const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("report").textContent);
const typesByName = new Map(report.types.map((type) => [type.name.toLowerCase(), type]));

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

const byWords = new Intl.Collator(undefined, { numeric: true }).compare;
const spaced = (name) => name.replaceAll("_", " ");
const chip = (text, tone = text) => element("span", `chip ${tone}`, spaced(text));
const quiet = (text) => element("span", "quiet", text);
const prose = (text) => text.split("`").map((part, index) => (index % 2 ? element("code", "", part) : part));

function facts(pairs) {
  const entry = ([label, value]) => [element("dt", "", label), element("dd", "", ...value)];
  return element("dl", "", ...pairs.flatMap(entry));
}

function obstacleLines(indexes) {
  const lines = indexes.map((index) => {
    const { level, grade, rule, message } = report.obstacles[index];
    return element("p", "", chip(grade, level), ...prose(message), " ", quiet(rule));
  });
  const rest = lines.splice(OPEN_OBSTACLES);
  if (rest.length) lines.push(element("details", "", element("summary", "", `${rest.length} more`), ...rest));
  return lines;
}

function timeline(type) {
  let before = { any: [], stable: [] };
  const items = type.milestones.map(([version, preview, features, obstacles]) => {
    // A stable version is news against the last stable one, whatever previews lay between.
    const earlier = preview ? before.any : before.stable;
    before = { any: features, stable: preview ? before.stable : features };
    const offered = features.map((name) => (earlier.includes(name) ? chip(name, "kept") : chip(`+ ${name}`, "gained")));
    const lost = earlier.filter((name) => !features.includes(name)).map((name) => chip(`− ${name}`, "lost"));
    const stage = version.includes("preview") ? "" : preview ? "preview" : "stable";
    const heading = element("h4", "", version, quiet(stage));
    const chips = features.length + lost.length ? [...offered, ...lost] : [quiet("no identity or key")];
    return element("li", preview ? "preview" : "", heading, element("div", "", ...chips), ...obstacleLines(obstacles));
  });
  return element("ol", "timeline", ...items.reverse());
}

function typeDetail(type) {
  return [element("h2", "", type.name), element("h3", "", "Versions, newest first"), timeline(type)];
}

function findingDetail(finding) {
  const places = finding.places.map(([position, label]) => ["at", [element("div", "", ...prose(label)), element("code", "quiet", position)]]);
  const words = [finding.subject, ...finding.facts.map(([, value]) => value)].join(" ").toLowerCase().split(/[\s,@`]+/);
  const type = words.map((word) => typesByName.get(word)).find(Boolean);
  return [
    element("h2", "", finding.subject),
    chip(finding.grade, finding.level),
    element("p", "", ...prose(finding.message)),
    facts([...finding.facts.map(([label, value]) => [label, prose(value)]), ...places]),
    ...(type ? [element("h3", "", `${type.name}, newest first`), timeline(type)] : []),
  ];
}

const findingsTable = {
  name: "findings",
  items: report.findings,
  detail: findingDetail,
  text: (finding) => [finding.grade, finding.rule, finding.subject, finding.message, ...finding.facts.flat()].join(" "),
  columns: [
    { label: "grade", facet: true, value: (f) => f.grade, cell: (f) => [chip(f.grade, f.level)] },
    { label: "kind", facet: true, value: (f) => f.rule, cell: (f) => [spaced(f.rule)] },
    {
      label: "finding",
      wide: true,
      value: (f) => f.subject,
      cell: (f) => [element("b", "", f.subject), element("div", "quiet", ...prose(f.message))],
    },
  ],
};

const typesTable = {
  name: "types",
  items: report.types,
  detail: typeDetail,
  text: (type) => [type.name, type.version, ...type.facets].join(" "),
  columns: [
    {
      label: "type",
      wide: true,
      value: (type) => type.name,
      cell: ({ name }) => [quiet(name.slice(0, name.indexOf("/") + 1)), element("wbr"), name.slice(name.indexOf("/") + 1)],
    },
    { label: "version", value: (type) => type.version, cell: (type) => [quiet(type.version)] },
    ...report.facets.map((label, index) => ({
      label,
      facet: true,
      value: (type) => type.facets[index],
      cell: (type) => [chip(type.facets[index])],
    })),
  ],
};

const share = (text) => [Object.assign(element("meter"), { value: parseInt(text) / 100 }), ` ${text}`];

const appendixTable = ({ name, columns, rows }) => ({
  name,
  items: rows,
  detail: (row) => [facts(columns.map((label, index) => [label, prose(row[index])]))],
  text: (row) => row.join(" "),
  columns: columns.map((label, index) => ({
    label,
    wide: !rows.every((row) => /^\d[\w%-]*$/.test(row[index])),
    value: (row) => row[index],
    cell: (row) => (/^\d+%$/.test(row[index]) ? share(row[index]) : prose(row[index])),
  })),
});

const tables = [...(report.findings ? [findingsTable] : []), typesTable, ...report.appendices.map(appendixTable)];
const rows = byId("rows");
let table, matches, selected, order;

function show(chosen) {
  table = chosen;
  table.texts ??= table.items.map((item) => table.text(item).toLowerCase());
  order = null;
  for (const other of tables) other.tab?.setAttribute("aria-pressed", other === table);
  byId("columns").replaceChildren(...table.columns.map(columnHeading));
  byId("facets").replaceChildren(...table.columns.filter((column) => column.facet).map(facetChoice));
  filter();
}

function columnHeading(column) {
  const heading = element("th", "", element("button", "", column.label));
  heading.onclick = () => {
    order = { column, sign: order?.column === column ? -order.sign : 1 };
    for (const other of heading.parentNode.children) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", order.sign > 0 ? "ascending" : "descending");
    filter();
  };
  return heading;
}

function facetChoice(column) {
  const values = [...new Set(table.items.map(column.value))].sort();
  const options = values.map((value) => new Option(spaced(value), value));
  column.choice = element("select", "", new Option(`${column.label}: any`, ""), ...options);
  column.choice.setAttribute("aria-label", column.label);
  column.choice.onchange = filter;
  return column.choice;
}

function filter() {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  const chosen = table.columns.filter((column) => column.choice?.value).map((column) => [column, column.choice.value]);
  matches = table.items.filter(
    (item, index) =>
      words.every((word) => table.texts[index].includes(word)) &&
      chosen.every(([column, value]) => column.value(item) === value),
  );
  if (order) matches.sort((a, b) => order.sign * byWords(order.column.value(a), order.column.value(b)));
  byId("count").value = `${matches.length} of ${table.items.length} ${table.name}`;
  byId("empty").hidden = matches.length > 0;
  byId("list").scrollTop = 0;
  rows.replaceChildren();
  select(0);
}

function showRows(count) {
  for (const item of matches.slice(rows.children.length, count)) {
    const cells = table.columns.map((column) => element("td", column.wide ? "wide" : "", ...column.cell(item)));
    const row = rows.appendChild(element("tr", "", ...cells));
    row.tabIndex = -1;
    row.onclick = () => select(row.sectionRowIndex);
  }
}

function select(wanted) {
  const index = Math.max(0, Math.min(wanted, matches.length - 1));
  showRows(index + BATCH);
  selected?.removeAttribute("aria-selected");
  selected?.setAttribute("tabindex", -1);
  selected = rows.children[index];
  selected?.setAttribute("aria-selected", true);
  selected?.setAttribute("tabindex", 0);
  byId("detail").replaceChildren(...(selected ? table.detail(matches[index]) : []));
  byId("detail").scrollTop = 0;
}

rows.onkeydown = (event) => {
  const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10, Home: -Infinity, End: Infinity };
  if (event.key === "Enter") byId("detail").focus();
  if (!(event.key in steps)) return;
  event.preventDefault();
  select(selected.sectionRowIndex + steps[event.key]);
  selected.focus();
};

document.onkeydown = (event) => {
  const typing = event.target === byId("search");
  const toRow = typing ? ["ArrowDown", "Enter"].includes(event.key) : event.key === "Escape";
  const target = toRow ? selected : event.key === "/" && !typing && byId("search");
  if (!target) return;
  event.preventDefault();
  target.focus();
};

byId("list").onscroll = ({ target }) => {
  if (target.scrollTop + 2 * target.clientHeight > target.scrollHeight) showRows(rows.children.length + BATCH);
};
byId("search").oninput = filter;
byId("controls").onsubmit = (event) => event.preventDefault();

for (const each of tables.length > 1 ? tables : []) {
  each.tab = byId("tabs").appendChild(element("button", "", each.name));
  each.tab.type = "button";
  each.tab.onclick = () => show(each);
}

const linked = typesByName.get(location.hash.slice(1).toLowerCase());
show(linked ? typesTable : tables[0]);
if (linked) {
  select(matches.indexOf(linked));
  selected.scrollIntoView({ block: "center" });
}
