// The live half of page.py: it shows what the kernel sends, and reports what the reader does.

import { hearClicksAndKeys, isForJupyter } from "./pointing.js";

const STILL_MS = 1000; // how long a picture must stand before a copy of it is saved
const WATCH_MS = 400;

// After a restart or a shutdown a widget stays on the page, with nothing behind it.
function isAwake(model) {
  const kernel = model.widget_manager.kernel;
  if (kernel === undefined) return true; // only JupyterLab can be asked
  return kernel?.connectionStatus === "connected" && kernel.hasComm(model.get("comm_id"));
}

function showContent(model, content) {
  let timer;
  const draw = () => {
    content.innerHTML = model.get("html");
    clearTimeout(timer);
    timer = setTimeout(() => model.get("unsaved") && model.send({ event: "still" }), STILL_MS);
  };
  const dim = () => content.classList.toggle("rlteach-stale", model.get("stale"));
  model.on("change:showings", draw);
  model.on("change:stale", dim);
  draw();
  dim();
}

// The kernel knows what is under the pointer. It is asked one question at a time.
function showTips(model, content, tip) {
  let pointer = null;
  let asked = null;
  const ask = () => {
    const svg = content.querySelector("svg");
    if (asked || !pointer || !svg) return;
    asked = pointer;
    const box = svg.getBoundingClientRect();
    const [x, y] = [pointer.clientX - box.left, box.bottom - pointer.clientY];
    model.send({ event: "point", x: x / box.width, y: y / box.height });
  };
  model.on("msg:custom", (answer) => {
    if (!("tip" in answer)) return;
    const moved = asked !== pointer;
    asked = null;
    tip.textContent = pointer ? answer.tip : "";
    if (!pointer) return;
    const box = content.getBoundingClientRect();
    const x = pointer.clientX - box.left - tip.offsetWidth / 2;
    tip.style.left = `${Math.max(0, Math.min(x, box.width - tip.offsetWidth))}px`;
    tip.style.top = `${Math.max(0, pointer.clientY - box.top - tip.offsetHeight - 12)}px`;
    if (moved) ask();
  });
  model.on("change:showings", ask);
  content.onpointermove = (event) => {
    pointer = event;
    ask();
  };
  // A finger cannot hover. A mouse has its tip already, and its click should not wait behind one.
  content.onpointerdown = (event) => event.pointerType !== "mouse" && content.onpointermove(event);
  content.onpointerleave = () => {
    pointer = null;
    tip.textContent = "";
  };
}

function ask(model, question) {
  const uncover = () => question.toggleAttribute("uncovered", model.get("uncovered"));
  model.on("change:uncovered", uncover);
  model.on("msg:custom", (message) => message.ask_again && question.askAgain());
  uncover();
}

function render({ model, el }) {
  const [content, tip] = [document.createElement("div"), document.createElement("div")];
  tip.className = "rlteach-tip";
  tip.role = "tooltip";
  el.classList.add("rlteach-screen");
  const stage = Object.assign(document.createElement("div"), { className: "rlteach-stage" });
  stage.append(content, tip);
  el.append(stage);
  el.insertAdjacentHTML("afterbegin", model.get("question"));
  if (model.get("question")) ask(model, el.firstElementChild);
  hearClicksAndKeys(model, stage);
  showContent(model, content);
  showTips(model, content, tip);

  const watch = () => el.classList.toggle("rlteach-awake", isAwake(model));
  const watching = setInterval(watch, WATCH_MS);
  watch();

  const listening = new AbortController();
  const isHere = (event) => el.parentElement?.contains(event.target);
  // JupyterLab would take a menu's arrow keys to change cells, and "dd" to delete this one.
  const keep = (event) => isHere(event) && !isForJupyter(event) && event.stopPropagation();
  document.body.addEventListener("keydown", keep, { signal: listening.signal });

  // A new touch tells a stopped lab from the moves that were queued before it stopped.
  const touch = (event) => model.get("stopped") && isHere(event) && model.send({ event: "touch" });
  for (const type of ["pointerdown", "keydown", "input"]) {
    document.addEventListener(type, touch, { capture: true, signal: listening.signal });
  }
  return () => {
    clearInterval(watching);
    listening.abort();
  };
}

export default { render };
