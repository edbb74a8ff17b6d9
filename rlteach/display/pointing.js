// Clicks and keys on a lab's picture. Whatever can be clicked can be reached with the arrow keys.

const WAYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

// The nearest spot in a direction, preferring those that lie straight ahead.
function nextSpot(spots, [x, y], [right, up]) {
  const ahead = (spot) => (spot[0] - x) * right + (spot[1] - y) * up;
  const cost = (spot) => ahead(spot) + 20 * Math.abs((spot[0] - x) * up + (spot[1] - y) * right);
  return spots.filter((spot) => ahead(spot) > 1e-3).sort((a, b) => cost(a) - cost(b))[0];
}

// Saving, running a cell and leaving it work wherever the focus is.
export function isForJupyter({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  return ctrlKey || metaKey || altKey || key === "Escape" || (shiftKey && key === "Enter");
}

export function hearClicksAndKeys(model, stage) {
  if (!model.get("instructions")) return;
  const cursor = stage.appendChild(document.createElement("div"));
  Object.assign(cursor, { className: "rlteach-cursor", role: "status" });
  Object.assign(stage, { tabIndex: 0, role: "application", ariaLabel: model.get("instructions") });
  const picture = () => stage.querySelector("svg")?.getBoundingClientRect();
  let spot;

  stage.onclick = (event) => {
    const box = picture();
    if (!event.target.closest("svg") || event.detail > 1) return; // a double click counts once
    stage.focus({ preventScroll: true });
    const [x, y] = [event.clientX - box.left, box.bottom - event.clientY];
    model.send({ event: "click", x: x / box.width, y: y / box.height });
  };

  stage.onkeydown = (event) => {
    const [key, spots] = [event.key, model.get("spots")];
    if (event.target !== stage || isForJupyter(event)) return;
    if (model.get("shortcuts").includes(key)) {
      if (!event.repeat) model.send({ event: "key", key });
    } else if (key in WAYS && spots.length) {
      spot = spot ? (nextSpot(spots, spot, WAYS[key]) ?? spot) : spots[0];
      cursor.style.left = `${spot[0] * picture().width}px`;
      cursor.style.top = `${(1 - spot[1]) * picture().height}px`;
      cursor.ariaLabel = spot[2];
    } else if (["Enter", " "].includes(key) && spot) {
      if (!event.repeat) model.send({ event: "click", x: spot[0], y: spot[1] });
    } else return;
    event.preventDefault();
  };
}
