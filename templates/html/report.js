"use strict";
const COLUMNS = ["student", "part", "answer", "points", "comment"];
const status = document.getElementById("status");
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const say = (message, values) => message.replace(/%\((\w+)\)s/g, (_, name) => values[name]);
const isFilled = (row) => all("input", row).some((input) => input.value.trim());

function decisions() {
  const cell = (row, column) => row.querySelector(`[name=${column}]`)?.value.trim() ?? row.dataset[column] ?? "";
  const typed = all(".row").filter(isFilled).map((row) => COLUMNS.map((column) => cell(row, column)));
  const chosen = all("[data-rows]:checked").flatMap((option) => JSON.parse(option.dataset.rows));
  return [...typed, ...chosen.map((cells) => [...cells, "", ""])];
}

// An apostrophe keeps a spreadsheet from making a formula of +1, or a date of 2/3.
function csv(rows) {
  const guarded = (text) => (/^([-=+@＝＋－＠]|\d+\s*[/-][\d\s/-]+$)/.test(text) ? `'${text}` : text);
  const line = (cells) => cells.map((text) => `"${guarded(text).replaceAll('"', '""')}"`).join(",");
  return `\ufeff${[COLUMNS.join(","), ...rows.map(line)].join("\r\n")}\r\n`;
}

function save() {
  const rows = decisions();
  if (rows.some(([student, part, ...rest]) => !part || !rest.some(Boolean) || !(student || part.startsWith("s-")))) {
    status.textContent = status.dataset.partial;
    return;
  }
  const now = new Date();
  const local = new Date(now - now.getTimezoneOffset() * 60000).toISOString();
  const link = document.createElement("a");
  link.download = `decisions-${local.slice(0, 19).replace(/[-:]/g, "").replace("T", "-")}.csv`;
  link.href = URL.createObjectURL(new Blob([csv(rows)], { type: "text/csv" }));
  link.click();
  const command = `pcaquiz grade ${link.download} --out ${status.dataset.folder}`;
  status.textContent = say(status.dataset.saved, { count: rows.length, command });
}

// A draft is kept by what each input decides, so that it survives other items coming and going.
function inputsByName() {
  const name = (input) => {
    const row = input.closest(".row");
    if (!row) return input.dataset.rows;
    const { student, part, reading } = row.dataset;
    return JSON.stringify([student, part ?? all("#other .row").indexOf(row), reading, input.name]);
  };
  return all("main input").map((input) => [name(input), input]);
}

function keepDraft() {
  const values = inputsByName().map(([name, input]) => [name, input.type === "checkbox" ? input.checked : input.value]);
  try {
    localStorage.setItem(`pcaquiz-${status.dataset.draft}`, JSON.stringify(values.filter(([, value]) => value)));
  } catch {
    // Without storage, only a reload loses what was typed.
    window.onbeforeunload = (event) => event.preventDefault();
  }
}

function restoreDraft() {
  let draft = new Map();
  try {
    draft = new Map(JSON.parse(localStorage.getItem(`pcaquiz-${status.dataset.draft}`)));
  } catch {
    return;
  }
  do {
    for (const [name, input] of inputsByName().filter(([name]) => draft.has(name))) {
      input[input.type === "checkbox" ? "checked" : "value"] = draft.get(name);
    }
  } while (addFreeRow());
}

function addFreeRow() {
  const last = all("#other .row").at(-1);
  if (!isFilled(last)) return false;
  const row = last.cloneNode(true);
  all("input", row).forEach((input) => (input.value = ""));
  last.after(row);
  return true;
}

function refresh() {
  addFreeRow();
  all(".row").forEach((row) => row.classList.toggle("decided", isFilled(row)));
  status.textContent = say(status.dataset.count, { count: decisions().length });
}

// Fill a row's input, if there is a value, and go on to the next row.
function decide(input, value) {
  if (value) input.value = value;
  refresh();
  keepDraft();
  const rows = all(input.closest(".scanned") ? ".scanned" : "article .row");
  const next = rows[rows.indexOf(input.closest(".row")) + 1];
  (next?.querySelector("input") ?? document.getElementById("save")).focus();
  next?.scrollIntoView({ block: "nearest" });
}

// A box in which the machine read nothing is confirmed as blank.
const readingOf = (row) => row.dataset.reading || (row.querySelector("[name=answer]") ? "blank" : "");

document.addEventListener("keydown", (event) => {
  const input = event.target;
  const row = input.closest("article .row");
  if (event.key === "s" && (event.ctrlKey || event.metaKey)) {
    save();
  } else if (!row || event.isComposing) {
    return;
  } else if (event.key === "Enter") {
    // A key that is held down must not confirm boxes unseen.
    if (!event.repeat) decide(input, row.matches(".scanned") && !input.value ? readingOf(row) : "");
  } else if (["=", "ArrowRight"].includes(event.key) && !input.value && row.dataset.expected) {
    if (!event.repeat) decide(input, row.dataset.expected);
  } else if (event.key === "ArrowUp" || event.key === "ArrowDown") {
    const rows = all("article .row");
    const other = rows[rows.indexOf(row) + (event.key === "ArrowUp" ? -1 : 1)]?.querySelector("input");
    other?.focus();
    other?.select();
  } else {
    return;
  }
  event.preventDefault();
});

document.addEventListener("click", ({ target }) => {
  const row = target.closest(".scanned");
  if (target.closest(".confirm")) decide(row.querySelector("input"), readingOf(row));
  if (target.closest(".accept")) decide(row.querySelector("input"), row.dataset.expected);
  if (target.closest("#save")) save();
});

document.addEventListener("input", ({ target }) => {
  // One option at most, and unlike a radio button it can be taken back.
  const options = target.closest(".choice") ? all("input", target.closest(".choice")) : [];
  options.filter((option) => option !== target).forEach((option) => (option.checked = false));
  refresh();
  keepDraft();
});

restoreDraft();
refresh();
all(".scanned:not(.decided) input")[0]?.focus();
