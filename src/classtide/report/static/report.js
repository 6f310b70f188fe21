// clock.js comes before this in the page.
const byId = (id) => document.getElementById(id);

// The way to the recording, which playback.py has sealed with this folder's location. Elsewhere it gives null.
async function unseal(sidecar) {
  const sheet = Object.assign(document.createElement("link"), { rel: "stylesheet", href: sidecar });
  await new Promise((onload, onerror) => document.head.append(Object.assign(sheet, { onload, onerror })));
  const hex = getComputedStyle(document.documentElement).getPropertyValue("--recording");
  const sealed = Uint8Array.from(hex.match(/[0-9a-f]{2}/g), (pair) => parseInt(pair, 16));
  const [salt, secret] = [sealed.slice(0, 16), sealed.slice(16)];
  const here = new TextEncoder().encode(decodeURIComponent(new URL(".", location).pathname).normalize());
  const key = await crypto.subtle.importKey("raw", here, "PBKDF2", false, ["deriveBits"]);
  const method = { name: "PBKDF2", hash: "SHA-256", salt, iterations: 1000 };
  const pad = new Uint8Array(await crypto.subtle.deriveBits(method, key, 8 * secret.length));
  const url = String.fromCharCode(...secret.map((byte, at) => byte ^ pad[at]));
  return /^[!-~]+$/.test(url) ? url : null;
}

function setUpPlayer(onTime) {
  const [player, video, chooser] = ["player", "video", "chooser"].map(byId);
  let wanted = 0;
  let opener = null;
  const offerChooser = (offer) => {
    chooser.hidden = !offer;
    video.hidden = offer;
  };
  const start = () => {
    if (video.readyState === video.HAVE_NOTHING) return video.load(); // and start again on "loadedmetadata"
    video.currentTime = wanted;
    video.play().catch(() => {}); // a file that cannot be played raises "error" too
  };
  const close = () => {
    video.pause();
    player.hidden = true;
    opener?.focus({ preventScroll: true });
  };
  video.addEventListener("loadedmetadata", () => player.hidden || start());
  video.addEventListener("error", () => offerChooser(true));
  video.addEventListener("timeupdate", () => onTime(video.currentTime));
  chooser.addEventListener("change", ({ target }) => {
    video.src = URL.createObjectURL(target.files[0]);
    offerChooser(false);
    start();
  });
  byId("close").addEventListener("click", close);
  document.addEventListener("keydown", ({ key }) => key === "Escape" && !player.hidden && close());

  return async (seconds) => {
    wanted = seconds;
    opener = document.activeElement;
    player.hidden = false;
    const { src, sidecar } = video.dataset;
    const url = !video.src && (sidecar ? await unseal(sidecar).catch(() => null) : src);
    if (url && !video.src) video.src = url;
    if (video.src) start();
    else offerChooser(true);
  };
}

function setUpChart() {
  const [chart, cursor, readout] = ["chart", "cursor", "readout"].map(byId);
  const counts = JSON.parse(byId("counts").textContent);
  const duration = Number(chart.getAttribute("aria-valuemax")) + 1;
  const asides = JSON.parse(byId("asides").textContent);
  let second = 0;

  const describe = () => {
    const [labels, states] = counts.map((kinds) =>
      kinds.filter(([, series]) => series[second]).map(([name, series]) => `${series[second]} ${name}`).join(", "));
    const aside = asides.find(([start, end]) => start <= second && second < end)?.[2];
    const people = `${labels ? `model: ${labels} · cues: ` : ""}${states || "no learners in the picture"}`;
    return [clock(second), aside !== "not counted" && people, aside].filter(Boolean).join(" · ");
  };
  const show = (seconds) => {
    second = Math.min(duration - 1, Math.max(0, Math.floor(seconds)));
    cursor.hidden = false;
    cursor.style.left = `${(100 * (second + 0.5)) / duration}%`;
    readout.textContent = describe();
    chart.setAttribute("aria-valuenow", second);
    chart.setAttribute("aria-valuetext", readout.textContent);
  };
  const under = (element, { clientX }) => {
    const { left, width } = element.getBoundingClientRect();
    return ((clientX - left) / width) * duration;
  };
  const play = byId("player") ? setUpPlayer((seconds) => chart.matches(":hover") || show(seconds)) : () => {};

  chart.addEventListener("pointermove", (event) => show(under(chart, event)));
  chart.addEventListener("keydown", (event) => {
    const step = Math.ceil(duration / 200);
    const moves = {
      ArrowLeft: -step, ArrowDown: -step, ArrowRight: step, ArrowUp: step,
      PageDown: -10 * step, PageUp: 10 * step, Home: -duration, End: duration,
    };
    if (event.key in moves) show(second + moves[event.key]);
    else if (event.key === "Enter" || event.key === " ") play(second);
    else return;
    event.preventDefault();
  });
  document.addEventListener("click", (event) => {
    const target = event.target.closest("[data-play], .chart, .strip");
    if (!target) return;
    show(target.dataset.play ?? under(target, event));
    play(second);
  });
}

if (byId("chart")) setUpChart();
