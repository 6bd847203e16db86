// Dialogs, and the short notices that follow an action.

import { iconButton } from "./cards.js";
import { h } from "./dom.js";
import { badField, field, form, input } from "./forms.js";

const TOAST_MS = 5000;

export function dialog(title, ...body) {
  const close = () => element.close();
  const heading = h("header", h("h2", title), iconButton("close", "Close", close));
  const element = h("dialog", { ariaLabel: title, onclose: () => element.remove() }, heading, body);
  addEventListener("hashchange", close, { once: true });
  document.body.append(element);
  element.showModal();
  element.querySelector("input:enabled, textarea")?.focus();
  return element;
}

/** A form in a dialog, which stays open to show a refusal. */
export function formDialog({ title, verb, danger = false, onSubmit }, ...fields) {
  const submit = async (values) => {
    await onSubmit(values);
    opened.close();
  };
  const buttons = h(
    "div.actions",
    h("button.button", { type: "button", onclick: () => opened.close() }, "Cancel"),
    h(danger ? "button.button.danger" : "button.button.primary", verb),
  );
  const opened = dialog(title, form("form.stack", submit, fields, buttons));
}

/** Confirms an action that can't be undone, by making the user type the name. */
export function confirmByName({ title, verb, name, warning, onConfirm }) {
  const onSubmit = ({ confirmation }) => {
    if (confirmation === name) return onConfirm();
    throw badField("confirmation", `That is not “${name}”`);
  };
  const label = ["Type ", h("code", name), " to confirm"];
  formDialog(
    { title, verb, danger: true, onSubmit },
    h("p", warning),
    field(label, input("confirmation", { required: true })),
  );
}

export function toast(text, tone = "good") {
  const element = h("div.toast", { "data-tone": tone }, text);
  document.getElementById("toasts").append(element);
  setTimeout(() => element.remove(), TOAST_MS);
}

/** A button whose work runs once at a time, and whose failure is shown. */
export function actionButton(label, work) {
  const button = h("button.button", { type: "button" }, label);
  button.addEventListener("click", async () => {
    if (button.ariaBusy) return;
    button.ariaBusy = "true";
    try {
      await work();
    } catch (error) {
      toast(error.message, "bad");
    } finally {
      button.ariaBusy = null;
    }
  });
  return button;
}
