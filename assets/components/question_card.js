// The next text shows at once, and answers follow to the server in order. Users' text is set with textContent alone.

const ACTION_KEYS = { y: "yes", n: "no", s: "skip", u: "undo" };

class Card {
  unhandled = [];
  // The answers that Undo can take back, and the questions that it has brought back.
  given = [];
  again = [];
  sent = 0;
  mount = Math.random().toString(36).slice(2);

  constructor(root) {
    this.root = root;
    for (const button of root.querySelectorAll("[data-action]")) button.onclick = () => this.act(button.dataset.action);
  }

  show(data) {
    this.unhandled.splice(0, this.unhandled.findIndex((message) => message.stamp === data.handled) + 1);
    if (this.data?.subject !== data.subject) {
      Object.assign(this, { given: [], again: [], question: undefined });
      // The list that chose the topic would take the keys.
      document.activeElement?.blur();
    }
    this.data = data;
    // A round ends while the analyst reads, which must not change the text in front of them.
    this.question ??= this.next();
    this.draw();
  }

  next() {
    const answered = new Set(this.given.map(({ question }) => question.id));
    for (const { question, topic } of this.unhandled) if (topic === this.data.topic.id) answered.add(question);
    return this.again.pop() ?? this.data.questions.find((question) => !answered.has(question.id));
  }

  act(action) {
    const stamp = `${this.mount} ${++this.sent}`;
    if (action === "undo") {
      const last = this.given.pop();
      if (!last) return;
      if (this.question) this.again.push(this.question);
      this.unhandled.push({ stamp, action, of: last.stamp });
      this.question = last.question;
    } else {
      if (!this.question) return;
      const { topic, teaches } = this.data;
      this.unhandled.push({ stamp, action, question: this.question.id, topic: topic.id, teaches });
      this.given.push({ stamp, question: this.question });
      this.question = this.next();
    }
    this.draw();
    this.send("messages", [...this.unhandled]);
  }

  draw() {
    const { root, question, data } = this;
    const [text, [done, size]] = [root.querySelector(".text"), data.progress];
    root.style.setProperty("--topic", data.topic.colour);
    root.querySelector(".name").textContent = data.topic.name;
    root.querySelector(".about").textContent = data.topic.about;
    root.querySelector(".context").textContent = question?.context ?? "";
    Object.assign(root.querySelector("progress"), { max: size || 1, value: done });
    root.querySelector(".done span").textContent = `${Math.min(done, size)} of ${size}`;
    for (const button of root.querySelectorAll("[data-action]")) {
      button.disabled = button.dataset.action === "undo" ? !this.given.length : !question;
    }
    root.ariaBusy = String(this.unhandled.length > 0);
    if (!question) {
      const finished = data.teaches ? "No text is left to ask about." : "The spot check has no more questions.";
      text.textContent = this.unhandled.length ? "Saving…" : finished;
    } else if (question !== this.drawn) {
      const mark = Object.assign(document.createElement("mark"), { textContent: question.marked });
      text.replaceChildren(question.before, mark, question.after);
      text.scrollTop = mark.offsetTop - text.clientHeight / 3;
    }
    this.drawn = question;
  }

  onKey(event) {
    const action = ACTION_KEYS[event.key.toLowerCase()];
    if (!action || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    if (document.querySelector('[role="dialog"]')) return;
    if (event.target.matches('textarea, input:not([type="checkbox"], [type="radio"])')) return;
    event.preventDefault();
    event.stopPropagation();
    this.act(action);
  }
}

export default function ({ data, parentElement, setStateValue }) {
  const root = parentElement.querySelector(".card");
  const card = (root.card ??= new Card(root));
  card.send = setStateValue;
  card.show(data);
  card.listening?.abort();
  card.listening = new AbortController();
  document.addEventListener("keydown", (event) => card.onKey(event), { capture: true, signal: card.listening.signal });
  return () => card.listening.abort();
}
