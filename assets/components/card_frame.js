// What every card has, and its script begins with: the keys while it has the focus, and a way to see all of a long text.

class CardFrame {
  constructor(root) {
    this.root = root;
    this.text = root.querySelector(".text");
    this.more = root.querySelector(".more");
    this.more.onclick = () => root.classList.add("whole");
    new ResizeObserver(() => this.noteLength()).observe(this.text);
    // A clicked button would keep the focus, and Enter would then press it again.
    root.onmousedown = (event) => {
      if (!event.target.closest("button")) return;
      event.preventDefault();
      root.focus({ preventScroll: true });
    };
    root.onkeydown = (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey || event.key === "Tab") return;
      // A button that was reached by Tab keeps its own keys.
      if (event.target.matches("button") && ["Enter", " "].includes(event.key)) return;
      // Streamlit has keys of its own.
      event.stopPropagation();
      // Nobody can answer about a text that they have scrolled away from.
      const { top, bottom } = this.text.getBoundingClientRect();
      if (bottom > 0 && top < innerHeight) this.onKey(event);
      else if (this.buttonFor(event.key.toLowerCase())) root.scrollIntoView({ block: "start" });
    };
  }

  // Draw, and take the keys if the card `isNew`, had them, or nothing else has.
  drawing(isNew, draw) {
    const hadKeys = this.root.contains(document.activeElement);
    draw();
    const active = document.activeElement;
    const isFree = isNew || hadKeys || active === document.body;
    const keeps = this.root.contains(active) && !active.disabled;
    if (isFree && !keeps && !document.querySelector('[role="dialog"]')) this.root.focus({ preventScroll: true });
    this.noteLength();
  }

  beginText() {
    if (this.root.classList.contains("whole") && this.root.getBoundingClientRect().top < 0) this.root.scrollIntoView();
    this.root.classList.remove("whole");
    this.text.scrollTop = 0;
  }

  noteLength() {
    this.more.hidden = this.text.scrollHeight <= this.text.clientHeight + 2;
  }
}

