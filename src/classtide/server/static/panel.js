// What a learner sees: the statement, then their own state, history and controls.
import { drawn, make, onSubmit, words } from "./dom.js";

const HISTORY_MS = 3000;
const QUESTION_MS = 90000;
const STATUS = {
  new: "Your camera is off",
  off: "Your camera is off",
  on: "Starting…",
  reconnecting: "Reconnecting…",
  left: "You have left",
  replaced: "Opened in another window",
  ended: "This class has ended",
};

export async function mountPanel(client, element) {
  const root = element.attachShadow({ mode: "open" });
  const [view, question] = [make("div"), make("div", { role: "status" })];
  const notice = make("p", { className: "problem", role: "alert" });
  root.append(make("link", { rel: "stylesheet", href: new URL("panel.css", import.meta.url) }), question, view, notice);

  let room, me, reading;
  const now = make("p", { className: "now", role: "status" });
  const history = make("div", { className: "history" });

  const act = (work) => async () => {
    notice.textContent = "";
    await work().catch((error) => (notice.textContent = error.message));
    await refresh();
  };
  const button = (text, work, className = "") => make("button", { type: "button", className, onclick: act(work) }, text);

  async function refresh() {
    try {
      [room, me] = await Promise.all([client.describe(), client.history()]);
    } catch (error) {
      if (client.status !== "reconnecting") notice.textContent = error.message;
    }
    if (room) render();
  }

  function render() {
    const ended = room.ended || client.status === "ended";
    const agreed = me?.consent === room.statement.version;
    const asks = !ended && !agreed && !["off", "reconnecting", "left"].includes(client.status);
    if (asks) view.replaceChildren(consentForm(), ...(me?.runs.length ? [ownData()] : []));
    else view.replaceChildren(current(ended, agreed), ...(me ? [ownData()] : []));
    showState();
    showHistory();
  }

  function consentForm() {
    const sections = Object.entries(room.statement.sections).flatMap(([title, text]) => [make("dt", {}, title), make("dd", {}, text)]);
    const naming = me?.runs.length
      ? make("p", { className: "quiet" }, me.name ? `You take part as ${me.name}.` : "You take part anonymously.")
      : make("label", {}, "Your name, only if you want your teacher to see your own results",
          make("input", { name: "name", maxLength: 120, autocomplete: "off", placeholder: "Stay anonymous", value: me?.name ?? "" }));
    const form = make("form", {}, make("dl", {}, ...sections), naming,
      make("div", { className: "buttons" },
        make("button", { name: "choice", value: "agree" }, "Agree and turn on my camera"),
        make("button", { name: "choice", value: "decline" }, "Take part without it")));
    // Enter in the name's box must not count as agreeing.
    form.onkeydown = (event) => !(event.key === "Enter" && event.target.localName === "input");
    onSubmit(form, ({ name = me?.name, choice }) =>
      act(() => client.join({ name: name?.trim() || null, consent: choice === "agree" ? room.statement.version : null }))());
    return form;
  }

  function current(ended, agreed) {
    const isOn = client.camera.isOn;
    const askAgain = () => view.replaceChildren(consentForm());
    const controls = ended ? [] : [
      isOn && button("Pause", async () => client.pause()),
      !isOn && agreed && button("Turn on my camera", () => client.resume()),
      !agreed && make("button", { type: "button", onclick: askAgain }, client.status === "left" ? "Join again" : "Use my camera"),
      client.status !== "left" && button("Leave", () => client.leave()),
    ];
    if (isOn) queueMicrotask(() => client.camera.video.play().catch(() => {})); // moving a video can pause it
    const who = me && (me.name ? `Your teacher sees you as ${me.name}.` : "You are anonymous.");
    return make("div", { className: "current" }, isOn && client.camera.video,
      make("div", {}, now, who && make("p", { className: "quiet" }, who), make("div", { className: "buttons" }, ...controls)));
  }

  function ownData() {
    const erase = async () => {
      if (!confirm("Delete all your own results from this room?")) return;
      await client.deleteData();
      question.replaceChildren(make("p", { className: "question" }, "Your data was deleted."));
    };
    const date = new Date(1000 * me.expires_at).toLocaleDateString(undefined, { dateStyle: "long" });
    return make("section", {}, make("h2", {}, "Your history"), history,
      make("p", { className: "quiet" }, `It is deleted on ${date}. `,
        button("Delete it now", erase, "link"), " · ", button("This is not me", async () => client.forget(), "link")));
  }

  function showState() {
    const live = client.status === "on" && reading;
    const text = live ? words(reading.state) + (reading.label ? ` · model: ${reading.label}` : "") : STATUS[room?.ended ? "ended" : client.status];
    now.className = `now ${live ? reading.state : "not_seen"}`;
    if (now.textContent !== text) now.textContent = text;
  }

  function showHistory() {
    if (!me?.runs.length) return history.replaceChildren(make("p", { className: "quiet" }, "Nothing is stored yet."));
    const [start, end] = [me.runs[0][0], me.runs.at(-1)[1]];
    const strip = drawn("svg", { viewBox: `${start} -10 ${end - start} 20`, preserveAspectRatio: "none", "aria-hidden": true });
    const seconds = {};
    for (const [from, to, state] of me.runs) {
      strip.append(drawn("path", { class: state, d: `M${from} 0H${to}` }));
      seconds[state] = (seconds[state] ?? 0) + to - from;
    }
    const length = (total) => (total < 120 ? `${total} s` : `${Math.round(total / 60)} min`);
    const parts = Object.entries(seconds).map(([state, total]) => make("li", { className: state }, `${words(state)} ${length(total)}`));
    history.replaceChildren(strip, make("ul", {}, ...parts));
  }

  function ask({ id, text }) {
    const reply = (answer) => make("button", { type: "button", onclick: async () => {
      const outcome = await client.answer(id, answer).then(() => "Thank you.", (error) => error.message);
      box.replaceChildren(outcome);
      setTimeout(() => box.remove(), 3000);
    } }, answer[0].toUpperCase() + answer.slice(1));
    const box = make("div", { className: "question" }, make("b", {}, text), make("div", { className: "buttons" }, ...["yes", "partly", "no"].map(reply)));
    question.replaceChildren(box);
    setTimeout(() => box.remove(), QUESTION_MS);
  }

  client.addEventListener("status", ({ detail }) => {
    reading = null;
    if (detail.status === "on") question.querySelector("p")?.remove();
    if (detail.reason && detail.status !== "replaced" && !detail.reason.includes("has ended")) notice.textContent = `The server says: ${detail.reason}.`;
    else if (detail.status === "on") notice.textContent = "";
    refresh();
  });
  client.addEventListener("reading", ({ detail }) => {
    reading = detail;
    showState();
  });
  client.addEventListener("question", ({ detail }) => ask(detail));
  client.addEventListener("error", ({ detail }) => (notice.textContent = detail.message));

  (async function keepHistory() {
    if (client.status === "on" && !document.hidden) {
      me = await client.history().catch(() => me);
      showHistory();
    }
    // A longer history costs the server more, and changes less to the eye.
    const span = me?.runs.length ? me.runs.at(-1)[1] - me.runs[0][0] : 0;
    setTimeout(keepHistory, HISTORY_MS + 100 * span);
  })();
  await refresh();
}
