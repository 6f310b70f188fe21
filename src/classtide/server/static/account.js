import { byId, onSubmit } from "./dom.js";
import { call } from "./http.js";

const form = byId("account");
onSubmit(form, async (fields) => {
  await call("POST", form.dataset.url, { body: { ...fields, invitation: location.hash.slice(1) } });
  location.replace("/");
});
