// The server sends every figure that a slider can reach (see widgets/tune/figures.py), so a move only looks them up.
// Users' text is set with textContent, or comes escaped from the server.

const MEASURES = { Precision: ["#3d5a80", "dash"], Recall: ["#b5651d", "dot"], F1: ["#1f6f5c", "solid"] };
const SYMBOLS = { gamma: "γ", omega: "ω" };
const [INK, PARTS, MODELS_OWN_STEP] = ["#22302c", 100000, 49];
const PERCENT_AXIS = { tickformat: ".0%" };
const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0, roundingMode: "halfEven" }).format;

const known = (number) => (number < 0 ? null : number);
const share = (parts) => (parts < 0 ? null : parts / PARTS);
const points = (parts) => whole(parts / 1000);
const percent = (parts) => (parts < 0 ? "–" : parts > 0 && parts < 500 ? "<1%" : `${points(parts)}%`);
const range = ([value, low, high]) => (value < 0 ? "no tags" : `${points(low)} to ${points(high)}`);
const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

function element(tag, children, properties = {}) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...[children].flat());
  return made;
}

// Plots, after the paper's Figures 3 and 4. Each is its traces and its layout.

function stepAxis(name, values) {
  const ticks = { tickvals: [...values.keys()], ticktext: values.map(String) };
  return { title: { text: SYMBOLS[name], standoff: 4 }, range: [-0.2, values.length - 0.8], showgrid: false, ...ticks };
}

function rule(place) {
  return { type: "line", x0: place, x1: place, y0: 0, y1: 1, yref: "paper", line: { color: INK, width: 1 } };
}

function measureCurves(intervalsOf) {
  return Object.entries(MEASURES).flatMap(([name, [color, dash]]) => {
    const intervals = intervalsOf(name);
    const x = [...intervals.keys()].filter((place) => intervals[place][0] >= 0);
    const [y, low, high] = [0, 1, 2].map((part) => x.map((place) => share(intervals[place][part])));
    const band = { x: [...x, ...x.toReversed()], y: [...high, ...low.toReversed()], fill: "toself", fillcolor: color };
    const hover = { customdata: x.map((_, at) => [low[at], high[at]]), hovertemplate: "%{y:.1%} (%{customdata[0]:.0%} to %{customdata[1]:.0%})" };
    return [
      { ...band, opacity: 0.12, mode: "none", hoverinfo: "skip", showlegend: false },
      { x, y, name, mode: "lines+markers", line: { color, dash }, ...hover },
    ];
  });
}

function countCurve(counts, color) {
  return [{ y: counts.map(known), mode: "lines+markers", connectgaps: true, line: { color }, hovertemplate: "%{y:,} tags<extra></extra>" }];
}

function thresholdCurve([precisions, recalls], precision, recall, color) {
  const bars = ([value, low, high]) => ({ array: [(high - value) / PARTS], arrayminus: [(value - low) / PARTS], symmetric: false, color: INK, thickness: 1 });
  const hovertemplate = "Recall %{x:.0%}, precision %{y:.0%}<extra></extra>";
  const now = { x: [share(recall[0])], y: [share(precision[0])], error_x: bars(recall), error_y: bars(precision) };
  return [
    { x: recalls.map(share), y: precisions.map(share), mode: "lines", line: { color }, hovertemplate, showlegend: false },
    { ...now, mode: "markers", marker: { size: 10, color: INK }, hovertemplate, showlegend: false },
  ];
}

function backendHistograms(counts) {
  const x = counts[0].map((_, bin, bins) => (bin + 0.5) / bins.length);
  const backends = [["Meaning (ω = 1)", "#3d5a80"], ["Exact words (ω = 0)", "#d9a05b"]];
  return backends.map(([name, color], place) => ({ type: "bar", x, y: counts[place], name, marker: { color } }));
}

function loadPlotly(script) {
  return (window.tunersPlotly ??= new Promise((resolve, reject) => {
    document.head.append(element("script", [], { src: script, onload: () => resolve(window.Plotly), onerror: reject }));
  }));
}

class Tuner {
  sent = 0;
  mount = Math.random().toString(36).slice(2);
  tab = "gained";

  constructor(root) {
    this.root = root;
    for (const slider of root.querySelectorAll("input")) {
      slider.oninput = () => this.move(slider);
      slider.onchange = () => this.tell(false);
    }
    // A slider that is let go where it was picked up has no change event.
    root.onpointerup = () => setTimeout(() => this.isHeld && this.tell(false));
    this.part("[name=apply]").onclick = () => this.tell(true);
    this.part("[name=reset]").onclick = () => {
      this.draft = structuredClone(this.data.applied);
      this.tell(false);
    };
    this.part(".both table").onpointerdown = ({ target: { dataset } }) => {
      if (!dataset.gamma || this.part("[name=gamma]").disabled) return;
      Object.assign(this.draft, { gamma: Number(dataset.gamma), omega: Number(dataset.omega) });
      this.tell(false);
    };
    for (const tab of root.querySelectorAll("[role=tab]")) tab.onclick = () => ((this.tab = tab.name), this.draw());
    const resize = (plot) => plot.layout && plot.offsetParent && this.plotly.relayout(plot, { width: plot.clientWidth });
    new ResizeObserver(() => root.querySelectorAll("[data-plot] > div").forEach(resize)).observe(root);
  }

  part(selector) {
    return this.root.querySelector(selector);
  }

  // The server's draft is taken only once it has every move from here, and never under a held slider.
  show(data) {
    if (data.handled === this.awaited?.stamp) this.awaited = undefined;
    const isAnother = !same(this.data?.topics.map(({ id }) => id), data.topics.map(({ id }) => id)) || !same(this.data.axes, data.axes);
    if (isAnother || !(this.awaited || this.isHeld)) this.draft = structuredClone(data.draft);
    this.data = data;
    this.draw();
    if (!this.plotly) loadPlotly(data.script).then((plotly) => ((this.plotly = plotly), this.draw()));
  }

  move(slider) {
    if (slider.name === "threshold") this.draft.steps[this.data.column] = slider.valueAsNumber;
    else this.draft[slider.name] = slider.valueAsNumber;
    this.isHeld = true;
    this.frame ??= requestAnimationFrame(() => ((this.frame = undefined), this.draw()));
  }

  tell(applies) {
    const { data, draft } = this;
    const steps = Object.fromEntries(data.topics.map(({ id }, column) => [id, draft.steps[column]]));
    const point = { gamma: data.axes.gamma[draft.gamma], omega: data.axes.omega[draft.omega] };
    this.awaited = { stamp: `${this.mount} ${++this.sent}`, run: data.run, ...point, steps, applies };
    this.isHeld = false;
    this.draw();
    this.send("messages", [this.awaited]);
  }

  // A count, or a share with its interval, of the chosen topic or of all.
  focus(name, gamma = this.draft.gamma, omega = this.draft.omega) {
    const [figure, step] = [this.data.focus[name], this.draft.steps[this.data.column] ?? 0];
    return name in MEASURES ? figure.map((part) => part[gamma][omega][step]) : figure[gamma][omega][step];
  }

  draw() {
    const { data, draft } = this;
    // The figures are for the server's thresholds, but for the chosen topic's.
    this.isCurrent = draft.steps.every((step, column) => column === data.column || step === data.draft.steps[column]);
    this.isKnown = this.isCurrent && this.focus("tagged") >= 0;
    this.drawBar();
    this.drawFigures();
    this.drawHeatMap();
    this.drawMoved();
    this.drawTable();
    if (this.plotly) this.drawPlots();
  }

  drawBar() {
    const { data, draft } = this;
    const [isMoved, isApplying] = [!same(draft, data.applied), Boolean(this.awaited?.applies || data.work?.blocks)];
    const set = (name, place, shown) => {
      const slider = Object.assign(this.part(`[name=${name}]`), { value: place, ariaValueText: shown, disabled: isApplying });
      slider.previousElementSibling.textContent = shown;
    };
    for (const name in SYMBOLS) {
      const label = Object.assign(this.part(`[name=${name}]`), { max: data.axes[name].length - 1 }).parentElement;
      [label.title, label.firstElementChild.textContent] = [data.words[name].help, data.words[name].label];
      set(name, draft[name], String(data.axes[name][draft[name]]));
    }
    const step = draft.steps[data.column];
    this.part("[name=threshold]").parentElement.hidden = step === undefined;
    if (step !== undefined) set("threshold", step, data.topics[data.column].scale[step].toFixed(2));
    this.part("[name=apply]").disabled = !isMoved || isApplying || !this.isKnown || !data.fitted[draft.gamma][draft.omega];
    this.part("[name=reset]").disabled = !isMoved || isApplying;
    const work = this.awaited?.applies ? { step: "Making a new run…", fraction: 0 } : data.work;
    Object.assign(this.part(".work progress"), { hidden: work?.fraction === undefined, value: work?.fraction ?? 0 });
    this.part(".work span").textContent = work?.step ?? "";
  }

  drawFigures() {
    const { data, draft } = this;
    const card = (name, figure, change, small, title = "") => {
      const moved = change ? element("i", change.replace("-", "−"), { className: change.startsWith("+") ? "up" : "down" }) : [];
      const below = element("small", this.isKnown ? small : "fitting…");
      return element("div", [...name, element("b", this.isKnown ? [figure, moved].flat() : "…"), below], { title });
    };
    const tuned = () => (data.is_tuned || !same(draft, data.applied) ? [" ", element("em", "tuned")] : []);
    const measured = (name) => {
      const interval = this.focus(name);
      const change = interval[0] < 0 || data.in_run[name] < 0 ? 0 : (interval[0] - data.in_run[name]) / 1000;
      const signed = Math.abs(change) >= 0.05 && `${change > 0 ? "+" : ""}${change.toFixed(1)}`;
      return card([name, ...tuned()], percent(interval[0]), signed, range(interval), data.words[name]);
    };
    const moves = `${whole(this.focus("gained"))} gained, ${whole(this.focus("lost"))} lost`;
    const cards = data.curve ? Object.keys(MEASURES).map(measured) : [card(["Tags"], whole(this.focus("tagged")), false, moves)];
    this.part(".figures").replaceChildren(...cards);
    const isMean = data.curve && data.column === null && this.isKnown;
    const isAnyEmpty = isMean && data.topics.some((topic, column) => topic.measurable && data.table.Precision[0][draft.gamma][draft.omega][column] < 0);
    this.part(".summary .basis").textContent = data.basis + (isAnyEmpty ? " A topic with no tags has a precision of 0." : "");
    this.part(".notes").replaceChildren(...data.notes.map((note) => element("li", note)));
  }

  // A table, since it is redrawn far sooner than a plot, and a click on a cell can move both sliders.
  drawHeatMap() {
    const { data, draft } = this;
    this.part(".both").hidden = !data.curve;
    if (!data.curve) return;
    const rows = data.axes.omega.map((_, omega) => data.axes.gamma.map((_, gamma) => this.focus("F1", gamma, omega)));
    const values = rows.flat().map(([value]) => value).filter((value) => value >= 0);
    const [least, most] = [Math.min(...values), Math.max(...values)];
    const cell = (interval, gamma, omega) => {
      const made = element("td", interval[0] < 0 ? "" : points(interval[0]), { title: interval[0] < 0 ? "Not fitted yet" : range(interval) });
      made.style.setProperty("--heat", interval[0] < 0 ? 0 : ((interval[0] - least + 1) / (most - least + 1)) ** 3);
      made.ariaCurrent = String(gamma === draft.gamma && omega === draft.omega);
      Object.assign(made.dataset, { gamma, omega });
      return made;
    };
    const lines = rows.map((row, omega) => [element("th", String(data.axes.omega[omega])), ...row.map((f1, gamma) => cell(f1, gamma, omega))]);
    const foot = ["ω \\ γ", ...data.axes.gamma].map((label) => element("th", String(label)));
    this.part(".both table").replaceChildren(...[...lines.toReversed(), foot].map((cells) => element("tr", cells)));
  }

  drawMoved() {
    const count = (name) => (this.isKnown ? this.focus(name) : 0);
    const shown = [this.tab, "gained", "lost"].find(count);
    for (const [name, label] of Object.entries({ gained: "Gained", lost: "Lost" })) {
      const properties = { textContent: `${label} (${whole(count(name))})`, hidden: !count(name), ariaSelected: String(name === shown) };
      Object.assign(this.part(`[name=${name}]`), properties);
    }
    const none = this.isKnown ? '<p class="basis">None: these settings tag the same texts as this run. Move a slider.</p>' : "";
    const [texts, html] = [this.part(".texts"), shown ? this.data.moved[shown] : none];
    if (texts.html !== html) texts.innerHTML = texts.html = html;
    texts.ariaBusy = String(!same(this.draft, this.data.draft));
  }

  drawTable() {
    const { data, draft } = this;
    const measures = data.topics[0].had_by ? Object.keys(MEASURES) : [];
    const headers = ["Topic", "Score that a tag needs", "Model’s tags", "Gained, lost", ...(measures.length ? ["Texts that have it"] : []), ...measures];
    this.part(".topics thead").replaceChildren(element("tr", headers.map((header) => element("th", header))));
    const row = (topic, column) => {
      const at = (figure) => figure[draft.gamma][draft.omega][column];
      const inTable = (name) => (name in MEASURES ? data.table[name].map(at) : at(data.table[name]));
      const of = (name) => (column === data.column ? this.focus(name) : inTable(name));
      const chip = element("span", topic.name, { className: "chip" });
      chip.style.setProperty("--topic", topic.colour);
      const [step, applied] = [draft.steps[column], data.applied.steps[column]];
      // Scores are on the run's scale, where an applied threshold lies at 0.5.
      const unmoved = applied === MODELS_OWN_STEP ? "" : ` model's own: ${topic.scale[MODELS_OWN_STEP].toFixed(2)}`;
      const moved = step === applied ? unmoved : step < applied ? " lowered" : " raised";
      const cells = [[topic.scale[step].toFixed(2), element("small", moved)]];
      cells.push(...(this.isKnown ? [whole(of("tagged")), `+${whole(of("gained"))}, −${whole(of("lost"))}`] : ["…", "…"]));
      if (measures.length) cells.push(topic.had_by);
      for (const name of measures) {
        if (!topic.measurable) cells.push(element("small", "too few"));
        else cells.push(this.isKnown ? [`${percent(of(name)[0])} `, element("small", range(of(name)))] : "…");
      }
      return element("tr", [element("th", chip), ...cells.map((cell) => element("td", cell))]);
    };
    this.part(".topics tbody").replaceChildren(...data.topics.map(row));
  }

  drawPlots() {
    const { data, draft } = this;
    const [axes, colour] = [data.axes, data.topics[data.column]?.colour ?? MEASURES.F1[0]];
    for (const [name, other] of [["gamma", "omega"], ["omega", "gamma"]]) {
      const along = (figure) => axes[name].map((_, place) => (name === "gamma" ? this.focus(figure, place) : this.focus(figure, draft.gamma, place)));
      const at = `at ${SYMBOLS[other]} = ${axes[other][draft[other]]}`;
      this.part(`[data-plot=${name}] h3`).textContent = `${data.curve ? "Against" : "Tags against"} ${SYMBOLS[name]}, ${at}`;
      const traces = data.curve ? measureCurves(along) : countCurve(along("tagged"), colour);
      // With nothing fitted yet, Plotly would choose −100% to 400%.
      const yaxis = data.curve ? { ...PERCENT_AXIS, ...(!traces[0].x.length && { range: [0, 1] }) } : { rangemode: "tozero" };
      this.plot(name, traces, { xaxis: stepAxis(name, axes[name]), yaxis, shapes: [rule(draft[name])] });
    }
    const curve = data.curve?.map((measure) => measure[draft.gamma][draft.omega]);
    const [xaxis, yaxis] = ["Recall", "Precision"].map((text) => ({ title: { text, standoff: 4 }, range: [0, 1.03], ...PERCENT_AXIS }));
    this.plot("threshold", curve && thresholdCurve(curve, this.focus("Precision"), this.focus("Recall"), colour), { xaxis, yaxis });
    // Most sentences score near 0, so the axis is logarithmic.
    const counts = { xaxis: { title: { text: "Weak label" }, range: [0, 1] }, yaxis: { type: "log", dtick: 1, title: { text: "Sentences" } } };
    this.plot("backends", data.backends && backendHistograms(data.backends), counts);
  }

  // Plotly repeats only what has changed, if the rest is the very objects that it drew.
  plot(name, traces, { xaxis, yaxis, shapes = [] }) {
    const plot = this.part(`[data-plot=${name}] > div`);
    plot.parentElement.hidden = !traces;
    if (!traces) return;
    const [figure, marks] = [JSON.stringify([traces, xaxis, yaxis]), JSON.stringify(shapes)];
    if (plot.figure !== figure) {
      const axis = { gridcolor: "#e6e3da", zeroline: false, fixedrange: true };
      const look = { font: { family: "Source Sans, sans-serif", color: INK }, paper_bgcolor: "#0000", plot_bgcolor: "#0000" };
      const frame = { width: plot.clientWidth, height: plot.clientHeight, margin: { l: 56, r: 10, t: 26, b: 42, autoexpand: false } };
      const legend = { orientation: "h", x: 0, y: 1, yanchor: "bottom" };
      const layout = { xaxis: { ...axis, ...xaxis }, yaxis: { ...axis, ...yaxis }, shapes, legend, dragmode: false, ...look, ...frame };
      this.plotly.react(plot, traces, layout, { displayModeBar: false });
    } else if (plot.marks !== marks) {
      this.plotly.react(plot, plot.data, { ...plot.layout, shapes }, { displayModeBar: false });
    }
    Object.assign(plot, { figure, marks });
  }
}

export default function ({ data, parentElement, setStateValue }) {
  const root = parentElement.querySelector(".tuner");
  const tuner = (root.tuner ??= new Tuner(root));
  tuner.send = setStateValue;
  tuner.show(data);
}
