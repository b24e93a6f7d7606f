// The table of topics. A cell is stored by a request of its own as it is left, and the browser waits for the answer.
// So whatever was clicked comes after the edit, and no rerun can lose it. See widgets/topics/topic_editor.py.

const made = (tag, properties = {}, children = []) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};
const newId = () => [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
const cellsOf = (row) => [...row.querySelectorAll("[contenteditable]")];
const isUnsaved = (cell) => cell.textContent !== cell.stored;
const isBlank = (row) => cellsOf(row).every((cell) => !cell.textContent.trim());
const HEADERS = { "Content-Type": "application/json" };

function editor(table) {
  const body = table.tBodies[0];
  let data;

  function message(row, isDeleted = false) {
    const cells = cellsOf(row).filter(isUnsaved).map((cell) => [cell.dataset.field, cell.textContent]);
    return JSON.stringify({ project: data.project, id: row.topic, is_new: !row.isStored, cells: isDeleted ? null : Object.fromEntries(cells) });
  }

  function send(row, isDeleted) {
    const request = new XMLHttpRequest();
    let refusal = "This is not saved, since the app did not answer. Leave the cell again to retry.";
    try {
      request.open("POST", data.url, false);
      request.setRequestHeader("Content-Type", HEADERS["Content-Type"]);
      request.send(message(row, isDeleted));
      if (request.status === 200) [refusal, table.version] = ["", Number(request.responseText)];
      if (request.status === 422) refusal = `Not saved. ${request.responseText}`;
    } catch {
      // The refusal above says it.
    }
    row.querySelector("[role=alert]").textContent = refusal;
    if (!refusal) dispatchEvent(new Event("work-changed"));
    return !refusal;
  }

  function save(row) {
    if (!cellsOf(row).some(isUnsaved)) row.querySelector("[role=alert]").textContent = "";
    else if ((row.isStored || !isBlank(row)) && send(row)) {
      row.isStored = true;
      for (const cell of cellsOf(row)) cell.stored = cell.textContent;
    }
  }

  function addRow(id) {
    const row = made("tr", { topic: id });
    for (const { field, title } of data.columns) {
      const cell = made("div", { contentEditable: "plaintext-only", role: "textbox", ariaLabel: title, dir: "auto", stored: "" });
      cell.dataset.field = field;
      const notes = { name: [made("small", { role: "alert" })], seeds: [made("small", { className: "unmatched" })] };
      row.append(made("td", {}, [cell, ...(notes[field] ?? [])]));
    }
    const remove = () => (!row.isStored || send(row, true)) && row.remove();
    row.append(made("td", {}, [made("button", { textContent: "×", title: "Delete this topic", ariaLabel: "Delete this topic", tabIndex: -1, onclick: remove })]));
    return body.appendChild(row);
  }

  function keepABlankRow() {
    const last = body.lastElementChild;
    if (!last || last.isStored || !isBlank(last)) addRow(newId());
  }

  function pasteCells(event) {
    const lines = event.clipboardData.getData("text/plain").replace(/\r?\n$/, "").split(/\r?\n/);
    if (!lines.some((line) => line.includes("\t"))) return;
    event.preventDefault();
    let row = event.target.closest("tr");
    const first = cellsOf(row).indexOf(event.target.closest("[contenteditable]"));
    for (const line of lines) {
      const pasted = line.split("\t");
      cellsOf(row).slice(first, first + pasted.length).forEach((cell, place) => (cell.textContent = pasted[place]));
      save(row);
      keepABlankRow();
      row = row.nextElementSibling ?? row;
    }
  }

  body.addEventListener("input", keepABlankRow);
  body.addEventListener("paste", pasteCells);
  body.addEventListener("focusout", ({ target, relatedTarget }) => {
    const row = target.closest("tr");
    // A new topic is whole only once it has its name.
    const awaitsItsName = !row.isStored && row.contains(relatedTarget) && !row.querySelector("[data-field=name]").textContent;
    if (target.isContentEditable && !awaitsItsName) save(row);
  });
  body.addEventListener("keydown", (event) => {
    const row = event.target.closest("tr");
    if (event.key === "Escape") event.target.textContent = event.target.stored;
    if (event.key !== "Enter" || event.isComposing || !event.target.isContentEditable) return;
    event.preventDefault();
    row.nextElementSibling?.querySelector(`[data-field=${event.target.dataset.field}]`).focus();
  });

  // Back and a closing tab leave no cell, and allow no waiting.
  const saveOnTheWayOut = () => {
    for (const row of [...body.rows].filter((row) => cellsOf(row).some(isUnsaved) && !isBlank(row))) {
      fetch(data.url, { method: "POST", headers: HEADERS, body: message(row), keepalive: true });
    }
  };
  const leaving = new AbortController();
  for (const name of ["pagehide", "popstate"]) {
    addEventListener(name, () => (table.isConnected ? saveOnTheWayOut() : leaving.abort()), { signal: leaving.signal, capture: true });
  }

  // Show what is stored, in every cell but one that is being typed in. A rerun may have set out before the last edit.
  return (given) => {
    if (given.version < (table.version ?? 0)) return;
    if (given.columns.length !== data?.columns.length) {
      const titles = given.columns.map(({ title, help, width }) => made("th", { textContent: title, title: help, style: `width:${width}%` }));
      table.tHead.replaceChildren(made("tr", {}, [...titles, made("th")]));
      body.replaceChildren();
    }
    data = given;
    const rows = new Map([...body.rows].map((row) => [row.topic, row]));
    for (const row of rows.values()) if (row.isStored && !data.topics.some(({ id }) => id === row.topic)) row.remove();
    data.topics.forEach((topic, place) => {
      const row = Object.assign(rows.get(topic.id) ?? addRow(topic.id), { isStored: true });
      if (body.rows[place] !== row && !row.contains(document.activeElement)) body.insertBefore(row, body.rows[place]);
      for (const cell of cellsOf(row).filter((cell) => !isUnsaved(cell))) {
        const text = topic.cells[cell.dataset.field];
        if (text !== cell.stored) cell.textContent = cell.stored = text;
      }
      row.querySelector(".unmatched").textContent = topic.unmatched && `In no text: ${topic.unmatched}`;
    });
    keepABlankRow();
  };
}

export default ({ data, parentElement }) => {
  const table = parentElement.querySelector("table");
  (table.show ??= editor(table))(data);
};
