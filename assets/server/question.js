// Saves each answer as it is given. Without this script, the form still saves a topic at a time.
const form = document.querySelector("form");
const status = document.querySelector("[role=status]");
const labels = [...form.querySelectorAll("fieldset")];
const RETRY_MS = 1500;
const unsaved = new Map();
let saving = null;

function say(text, isProblem = false) {
  status.textContent = text;
  status.className = isProblem ? "problem" : "quiet";
}

// One request at a time, so that a changed answer cannot be overtaken by the one before it.
async function saveAll() {
  say("Saving…");
  while (unsaved.size) {
    const sent = [...unsaved];
    const body = new URLSearchParams([...sent, ["question", form.question.value], ["step", "save"]]);
    const response = await fetch(location.pathname, { method: "POST", body }).catch(() => null);
    if (response?.status === 204) {
      for (const [name, value] of sent) if (unsaved.get(name) === value) unsaved.delete(name);
    } else if (response && response.status < 500) {
      // The survey has closed, or the link was withdrawn. The page says which.
      unsaved.clear();
      location.reload();
      return;
    } else {
      say("Not saved yet. Keep this page open.", true);
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
  }
  say("Saved");
  saving = null;
}

function moveOn(label, { scroll }) {
  const next = labels[labels.indexOf(label) + 1];
  const target = next ? (next.querySelector(":checked") ?? next.querySelector("input")) : form.querySelector("button");
  target.focus({ preventScroll: !scroll });
  if (scroll) next?.scrollIntoView({ block: "nearest" });
}

// Not "change": choosing the answer that is shown must count too, since another device may have changed it.
form.addEventListener("click", ({ target, detail }) => {
  if (target.type !== "radio") return;
  unsaved.set(target.name, target.value);
  saving ??= saveAll();
  // The arrow keys click too, with no detail, and must stay on their name. The page must not move under a pointer.
  if (detail) moveOn(target.closest("fieldset"), { scroll: false });
});

// Every answer given here is saved by then, and the others may be out of date.
form.addEventListener("formdata", ({ formData }) => {
  for (const { name } of form.querySelectorAll("[type=radio]")) formData.delete(name);
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  await saving;
  form.submit();
});

addEventListener("beforeunload", (event) => unsaved.size && event.preventDefault());

document.addEventListener("keydown", (event) => {
  if (!/^[0-3]$/.test(event.key) || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const label = event.target.closest("fieldset") ?? labels.find((open) => !open.querySelector(":checked"));
  if (!label) return;
  label.querySelectorAll("input")[event.key].click();
  moveOn(label, { scroll: true });
});
