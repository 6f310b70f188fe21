/** Make an element. Children that are strings stay text. */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter((child) => child != null && child !== false));
  return element;
}

export function drawn(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

export const byId = (id) => document.getElementById(id);
export const percent = (share) => (share == null ? "–" : `${Math.round(100 * share)}%`);
export const words = (state) => state.replace("_", " ");

/** Run `work` when a form is sent, with its fields, and show in the form what went wrong. */
export function onSubmit(form, work) {
  form?.addEventListener("submit", async (event) => {
    event.preventDefault();
    const problem = form.querySelector(".problem") ?? form.appendChild(make("p", { className: "problem", role: "alert" }));
    const button = event.submitter ?? form.querySelector("button");
    if (button.dataset.confirm && !confirm(button.dataset.confirm)) return;
    const fields = Object.fromEntries(new FormData(form, event.submitter));
    problem.textContent = "";
    button.disabled = true;
    try {
      await work(fields);
    } catch (error) {
      problem.textContent = error.message;
    } finally {
      button.disabled = false;
    }
  });
}

/** Call `work` again and again, a while after each time it ends. */
export async function repeatedly(milliseconds, work) {
  for (;;) {
    await work();
    await new Promise((resolve) => setTimeout(resolve, milliseconds));
  }
}
