// The next text shows at once, and answers follow to the server in order. Users' text is set with textContent alone.

const ACTION_KEYS = { y: "yes", n: "no", s: "skip", u: "undo" };

class Card extends CardFrame {
  unhandled = [];
  // The answers that Undo can take back, and the questions that it has brought back.
  given = [];
  again = [];
  sent = 0;
  mount = Math.random().toString(36).slice(2);

  constructor(root) {
    super(root);
    for (const button of root.querySelectorAll("[data-action]")) button.onclick = () => this.act(button.dataset.action);
  }

  show(data) {
    this.unhandled.splice(0, this.unhandled.findIndex((message) => message.stamp === data.handled) + 1);
    const isNew = this.data?.subject !== data.subject;
    if (isNew) Object.assign(this, { given: [], again: [], question: undefined });
    if (this.data?.history !== data.history) this.given = [];
    this.data = data;
    // A round ends while the analyst reads, which must not change the text in front of them.
    this.question ??= this.next();
    this.drawing(isNew, () => this.draw());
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
    this.drawing(false, () => this.draw());
    this.send("messages", [...this.unhandled]);
  }

  draw() {
    const { root, text, question, data } = this;
    const [done, size] = data.progress;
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
      this.beginText();
      text.replaceChildren(question.before, mark, question.after);
      text.scrollTop = mark.offsetTop - text.clientHeight / 3;
    }
    this.drawn = question;
  }

  buttonFor(key) {
    return this.root.querySelector(`[data-action="${ACTION_KEYS[key]}"]`);
  }

  onKey(event) {
    if (!event.repeat) this.buttonFor(event.key.toLowerCase())?.click();
  }
}

export default function ({ data, parentElement, setStateValue }) {
  const root = parentElement.querySelector(".card");
  const card = (root.card ??= new Card(root));
  card.send = setStateValue;
  card.show(data);
}
