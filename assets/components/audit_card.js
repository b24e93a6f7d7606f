// Toggling happens here, so only a finished answer goes to the server. Users' text is set with textContent alone.

// Each of a few topics has a digit. With more, letters find a topic, so arrows skip and undo.
const DIGITS = "1234567890";
const ACTION_KEYS = { enter: "save", arrowright: "skip", arrowleft: "undo" };
const FEW_TOPICS_KEYS = { s: "skip", u: "undo" };

function element(tag, text, colour) {
  const made = document.createElement(tag);
  made.textContent = text;
  if (colour) made.style.setProperty("--topic", colour);
  return made;
}

function folded(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

// 0 for no match, 1 for one in the group or description, and more the better it fits the name.
function closeness(topic, typed) {
  const [name, words] = [folded(topic.name), typed.split(/\s+/)];
  const has = (text) => words.every((word) => text.includes(word));
  if (!has(folded(`${topic.name} ${topic.group} ${topic.about}`))) return 0;
  return 1 + has(name) + name.startsWith(typed) + (name === typed) + words.every((word) => ` ${name}`.includes(` ${word}`));
}

class Card extends CardFrame {
  constructor(root) {
    super(root);
    this.finder = root.querySelector("input");
    this.finder.oninput = () => this.drawToggles();
    for (const button of root.querySelectorAll("[data-action]")) button.onclick = () => this.act(button.dataset.action);
  }

  // The page can rerun in the middle of an answer, or switch suggestions, which must keep the toggles that were made.
  show(data) {
    const isNew = this.data?.suggests !== data.suggests;
    this.drawing(isNew, () => JSON.stringify(this.data) === JSON.stringify(data) || this.draw(data));
  }

  draw(data) {
    if (this.data?.turn !== data.turn) {
      // What was typed while the last answer was on its way is meant for this text.
      const switched = data.topics.filter((topic) => this.ahead?.has(topic.id));
      if (!this.ahead) this.finder.value = "";
      Object.assign(this, { made: Object.fromEntries(switched.map(({ id, on }) => [id, !on])), sawSuggestions: false, ahead: undefined });
      this.beginText();
    }
    Object.assign(this, { data, many: data.topics.length > DIGITS.length });
    this.sawSuggestions ||= data.suggests;
    const piece = ({ text, colour, names }) => (colour ? Object.assign(element("mark", text, colour), { title: names }) : text);
    this.text.replaceChildren(...data.pieces.map(piece));
    this.root.querySelector(".context").textContent = data.context;
    this.root.querySelector('[data-action="undo"]').disabled = !data.can_undo;
    this.root.querySelector('[data-action="skip"] kbd').textContent = this.many ? "→" : "S";
    this.root.querySelector('[data-action="undo"] kbd').textContent = this.many ? "←" : "U";
    this.finder.hidden = !this.many;
    this.root.classList.toggle("many", this.many);
    this.root.ariaBusy = "false";
    this.root.dataset.turn = data.turn;
    this.drawToggles();
  }

  isOn(topic) {
    return this.made[topic.id] ?? topic.on;
  }

  drawToggles() {
    const typed = folded(this.finder.value.trim());
    const found = this.data.topics.filter((topic) => !typed || closeness(topic, typed));
    this.first = typed ? found.toSorted((a, b) => closeness(b, typed) - closeness(a, typed))[0] : undefined;
    const isGrouped = this.many && this.data.topics.some((topic) => topic.group);
    const sections = [...Map.groupBy(found, (topic) => (isGrouped ? topic.group || "No group" : ""))].map(([group, topics]) => {
      const section = document.createElement("section");
      section.append(...(group ? [element("span", group)] : []), ...topics.map((topic) => this.button(topic)));
      return section;
    });
    this.root.querySelector(".toggles").replaceChildren(...(found.length ? sections : ["No topic has those words."]));
    this.root.querySelector(".first")?.scrollIntoView({ block: "nearest" });
    this.drawChosen();
  }

  drawChosen() {
    const chip = (topic) => Object.assign(element("span", topic.name, topic.colour), { className: "chip" });
    const chosen = this.many ? this.data.topics.filter((topic) => this.isOn(topic)) : [];
    this.root.querySelector(".chosen").replaceChildren(...chosen.flatMap((topic) => [chip(topic), " "]));
  }

  button(topic) {
    const button = Object.assign(element("button", topic.name, topic.colour), { type: "button", title: topic.about });
    button.ariaPressed = String(this.isOn(topic));
    button.classList.toggle("first", topic === this.first);
    if (!this.many) button.append(element("kbd", DIGITS[this.data.topics.indexOf(topic)]));
    button.onclick = (event) => {
      const isByKey = !event.detail;
      if (this.root.ariaBusy !== "true") button.ariaPressed = String((this.made[topic.id] = !this.isOn(topic)));
      else if (isByKey && !this.ahead.delete(topic.id)) this.ahead.add(topic.id);
      const wasFinding = this.finder.value;
      this.finder.value = "";
      wasFinding ? this.drawToggles() : this.drawChosen();
    };
    return button;
  }

  act(action) {
    if (this.root.ariaBusy === "true") return;
    this.root.ariaBusy = "true";
    this.ahead = new Set();
    this.finder.value = "";
    const answers = Object.fromEntries(this.data.topics.map((topic) => [topic.id, this.isOn(topic)]));
    const { turn, key } = this.data;
    this.send("answer", { action, turn, key, answers, saw_suggestions: this.sawSuggestions });
  }

  buttonFor(key) {
    if (this.finder.value) return key === "enter" ? this.root.querySelector(".first") : null;
    const action = ACTION_KEYS[key] ?? (this.many ? null : FEW_TOPICS_KEYS[key]);
    if (action) return this.root.querySelector(`[data-action="${action}"]`);
    return this.many ? null : this.root.querySelectorAll(".toggles button")[DIGITS.indexOf(key)];
  }

  onKey(event) {
    const key = event.key.toLowerCase(), button = this.buttonFor(key);
    if (button) {
      event.preventDefault();
      if (!event.repeat) button.click();
    } else if (key === "enter" && this.finder.value) {
      // Nothing matched, so the next word takes this one's place.
      this.finder.select();
    } else if (this.many && /^\S$/u.test(key)) {
      this.finder.focus();
    }
  }
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".card");
  const card = (root.card ??= new Card(root));
  card.send = setTriggerValue;
  card.show(data);
}
