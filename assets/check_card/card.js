// Toggling happens here, so only a finished answer goes to the server. Users' text is set with textContent alone.

const ACTION_KEYS = { enter: "save", s: "skip", u: "undo" };

function element(tag, text, colour) {
  const made = document.createElement(tag);
  made.textContent = text;
  if (colour) made.style.setProperty("--topic", colour);
  return made;
}

function toggle(topic) {
  const button = element("button", topic.name, topic.colour);
  button.type = "button";
  button.dataset.id = topic.id;
  button.ariaPressed = String(topic.on);
  if (topic.shortcut) {
    button.dataset.shortcut = topic.shortcut;
    button.append(element("kbd", topic.shortcut.toUpperCase()));
  }
  button.onclick = () => (button.ariaPressed = String(button.ariaPressed !== "true"));
  return button;
}

function draw(card, data) {
  const pieces = data.pieces.map(({ text, colour, names }) =>
    colour ? Object.assign(element("mark", text, colour), { title: names }) : text,
  );
  card.querySelector(".text").replaceChildren(...pieces);
  card.querySelector(".text").scrollTop = 0;
  card.querySelector(".context").textContent = data.context;
  card.querySelector(".topics").replaceChildren(...data.topics.map(toggle));
  card.querySelector('[data-action="undo"]').disabled = !data.can_undo;
  card.ariaBusy = "false";
  card.dataset.turn = data.turn;
}

export default function ({ data, parentElement, setTriggerValue }) {
  const card = parentElement.querySelector(".card");
  // The page can rerun in the middle of an answer, which must not reset the toggles.
  const drawn = JSON.stringify(data);
  if (card.drawn !== drawn) draw(card, data);
  card.drawn = drawn;

  for (const button of card.querySelectorAll("[data-action]")) {
    button.onclick = () => {
      if (card.ariaBusy === "true") return;
      card.ariaBusy = "true";
      const toggles = [...card.querySelectorAll(".topics button")];
      const answers = Object.fromEntries(toggles.map((each) => [each.dataset.id, each.ariaPressed === "true"]));
      setTriggerValue("answer", { action: button.dataset.action, turn: data.turn, answers });
    };
  }
  // A clicked button would keep the focus, and Enter would then press it again instead of saving.
  card.onmousedown = (event) => {
    if (!event.target.closest("button")) return;
    event.preventDefault();
    document.activeElement.blur();
  };

  function onKey(event) {
    const [target] = event.composedPath();
    const key = event.key.toLowerCase();
    if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || document.querySelector('[role="dialog"]')) return;
    if (target.matches('textarea, select, input:not([type="checkbox"], [type="radio"])')) return;
    if (key === "enter" && target.matches(":is(a, button, summary):focus-visible") && card.tabbed) return;
    const button = ACTION_KEYS[key]
      ? card.querySelector(`[data-action="${ACTION_KEYS[key]}"]`)
      : [...card.querySelectorAll("[data-shortcut]")].find((each) => each.dataset.shortcut === key);
    card.tabbed = key === "tab" || (card.tabbed && !button);
    if (!button) return;
    event.preventDefault();
    event.stopPropagation();
    button.click();
  }

  card.listening?.abort();
  card.listening = new AbortController();
  document.addEventListener("keydown", onKey, { capture: true, signal: card.listening.signal });
  return () => card.listening.abort();
}
