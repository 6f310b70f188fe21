import { clock } from "./clock.js";
import { byId, drawn, make, onSubmit, percent, repeatedly, words } from "./dom.js";
import { call, upload } from "./http.js";

const url = `/api${location.pathname}`;
const TRENDS = { 1: "↑ rising", 0: "steady", "-1": "↓ falling" };
const SHORTEST_CHART_S = 60;

function write(id, text) {
  const element = byId(id);
  if (element && element.textContent !== text) element.textContent = text;
}

function showChart({ chart, markers, usual_engagement }) {
  const width = Math.max(chart.duration_s, SHORTEST_CHART_S);
  byId("curve").setAttribute("viewBox", `0 0 ${width} 100`);
  byId("curve").replaceChildren(
    drawn("path", { class: "grid", d: `M0 0h${width}M0 50h${width}M0 100h${width}` }),
    ...chart.dips.map(([start, end]) => drawn("rect", { class: "dip-band", x: start, width: end - start, height: 100 })),
    drawn("path", { class: "area", d: chart.engagement[1] }),
    drawn("path", { class: "seen", d: chart.coverage[0] }),
    drawn("path", { class: "line", d: chart.engagement[0] }),
  );
  write("chart-start", clock(chart.start_s));
  write("chart-end", clock(chart.start_s + width));
  write("usual", usual_engagement == null ? "" : `usually ${percent(usual_engagement)}`);

  const tally = (answers) => Object.entries(answers).map(([answer, count]) => `${count} ${answer}`).join(" · ");
  byId("flags").replaceChildren(...markers.filter(({ time_s }) => time_s >= 0).map(({ time_s, text, answers }, index) => {
    const flag = make("span", { className: time_s > width / 2 ? "late" : "" }, make("b", {}, answers ? tally(answers) : text));
    flag.style.left = `${(100 * Math.min(time_s, width)) / width}%`;
    flag.style.setProperty("--row", index % 3);
    return flag;
  }));
  byId("markers")?.replaceChildren(...markers.toReversed().map(({ time_s, text, answers }) =>
    make("li", {}, make("time", {}, clock(Math.max(0, chart.start_s + time_s))), ` ${text} `, answers && make("b", {}, tally(answers)))));
}

function show(now) {
  write("engagement", percent(now.engagement));
  write("trend", now.engagement == null ? "" : TRENDS[now.trend]);
  write("coverage", percent(now.coverage));
  write("learners", String(now.learners));
  write("alert", now.alert?.text ?? "");
  byId("waiting").hidden = now.learners > 0;
  const total = Object.values(now.counts).reduce((sum, count) => sum + count);
  for (const [state, count] of Object.entries(now.counts)) {
    byId(`bar-${state}`).style.flexGrow = count;
    write(`count-${state}`, byId("named") ? String(count) : percent(total ? count / total : null));
  }
  byId("named")?.replaceChildren(...now.named.map(({ name, state, label }) =>
    make("li", {}, make("i", { className: `dot ${state}` }), make("bdi", {}, name), " ", make("span", { className: "quiet" }, label ?? words(state)))));
  showChart(now);
}

repeatedly(byId("named") ? 1000 : 10000, async () => {
  try {
    show(await call("GET", `${url}/live`));
    write("offline", "");
  } catch (error) {
    write("offline", `${error.message} These figures are not current; trying again.`);
  }
});

onSubmit(byId("marker"), ({ text, preset }) =>
  call("POST", `${url}/markers`, { body: { text: preset ?? (text || "Marker") } }).then(() => byId("marker").reset()));
onSubmit(byId("question"), () => call("POST", `${url}/questions`, { body: {} }));
onSubmit(byId("end"), () => call("POST", `${url}/end`).then(() => location.assign(`${url}/report.html`)));
onSubmit(byId("delete"), () => call("DELETE", url).then(() => location.assign("/")));
onSubmit(byId("copy"), async ({ link }) => {
  await navigator.clipboard.writeText(link);
  byId("copy").querySelector("button").textContent = "Copied";
});
onSubmit(byId("origins"), ({ origins }) =>
  call("PATCH", url, { body: { origins: origins.split(/[\s,]+/).filter(Boolean) } }).then(() => location.reload()));
onSubmit(byId("video"), ({ video }) =>
  upload(`${url}/video`, video, (share) => (byId("uploaded").value = share)).then(() => location.reload()));
