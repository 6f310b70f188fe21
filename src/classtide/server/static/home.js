import { byId, make, onSubmit, percent, repeatedly } from "./dom.js";
import { call, upload } from "./http.js";

const shown = (form, label, value) => {
  const box = make("input", { value, readOnly: true });
  form.querySelector("output").replaceChildren(make("label", {}, label, box));
  box.select();
};

onSubmit(byId("new-room"), async (fields) => {
  location.assign(`/rooms/${(await call("POST", "/api/rooms", { body: fields })).id}`);
});
onSubmit(byId("invite"), async () => {
  shown(byId("invite"), "Send them this link. It works once, within a week.", (await call("POST", "/api/invitations")).url);
});
onSubmit(byId("new-key"), async (fields) => {
  shown(byId("new-key"), "Copy it now. It is not shown again.", (await call("POST", "/api/keys", { body: fields })).key);
});
for (const form of document.querySelectorAll("form[data-delete]")) {
  onSubmit(form, () => call("DELETE", form.dataset.delete).then(() => location.reload()));
}

onSubmit(byId("new-recording"), async ({ video, transcript, chat, teacher, started, ...more }) => {
  const bar = byId("uploaded");
  const [hours, minutes, seconds = 0] = started.split(":").map(Number);
  const body = {
    name: video.name.slice(-120),
    teachers: teacher.trim() ? [teacher] : [],
    started_at_s: started ? 3600 * hours + 60 * minutes + seconds : null,
    captions_offset_s: more.captions_offset ? Number(more.captions_offset) : null,
    chat_offset_s: more.chat_offset ? Number(more.chat_offset) : null,
    show_names: "show_names" in more,
  };
  const { id } = await call("POST", "/api/recordings", { body });
  bar.hidden = false;
  onbeforeunload = (event) => event.preventDefault();
  try {
    for (const [kind, file] of Object.entries({ transcript, chat })) {
      if (file.name) await upload(`/api/recordings/${id}/${kind}?${new URLSearchParams({ name: file.name.slice(-120) })}`, file);
    }
    await upload(`/api/recordings/${id}/video`, video, (share) => (bar.value = share));
    byId("new-recording").reset();
  } catch (error) {
    await call("DELETE", `/api/recordings/${id}`).catch(() => {});
    throw error;
  } finally {
    bar.hidden = true;
    onbeforeunload = null;
  }
});

const WAITING = { uploading: "Uploading…", waiting: "Waiting for its turn…" };

function recordingRow({ id, name, status, progress, message }) {
  const url = `/api/recordings/${id}`;
  const remove = make("form", {}, make("button", { className: "link", ariaLabel: `Delete ${name}` }, "Delete"));
  remove.firstChild.dataset.confirm = `Delete ${name} and its results?`;
  onSubmit(remove, () => call("DELETE", url));
  const detail = status === "analysing"
    ? make("p", { className: "quiet" }, make("progress", { value: progress }), ` Analysing: ${percent(progress)}`)
    : make("p", { className: status === "failed" ? "problem" : "quiet" }, WAITING[status] ?? message);
  const title = status === "done" ? make("a", { href: `${url}/report.html` }, name) : make("b", {}, name);
  return make("li", {}, make("div", {}, title, detail), status === "done" && make("a", { href: `${url}/timeline.csv` }, "CSV"), remove);
}

let last = "";
repeatedly(1000, async () => {
  const recordings = document.hidden ? null : await call("GET", "/api/recordings").catch(() => null);
  if (!recordings || JSON.stringify(recordings) === last) return;
  last = JSON.stringify(recordings);
  byId("recordings").replaceChildren(...recordings.map(recordingRow));
});
