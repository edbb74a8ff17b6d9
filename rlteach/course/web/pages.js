// A lab's slider chooses among pictures that were drawn beforehand.
for (const slider of document.querySelectorAll(".film > label input")) {
  const film = slider.closest(".film");
  const frames = [...film.querySelectorAll("[data-caption]")];
  slider.addEventListener("input", () => {
    frames.forEach((frame, i) => {
      frame.loading = "eager";
      frame.hidden = i !== slider.valueAsNumber;
    });
    film.querySelector("label output").value = frames[slider.valueAsNumber].dataset.caption;
  });
}

const slides = [...document.querySelectorAll(".slides > section")];
const FORWARD = ["ArrowRight", "ArrowDown", "PageDown", " "];
const BACK = ["ArrowLeft", "ArrowUp", "PageUp"];

// Slides are cut by a guess at their size, so shrink any that turn out too large.
function fit() {
  for (const { firstElementChild: content } of slides) {
    const [width, height] = [content.scrollWidth + 100, Math.max(720, content.scrollHeight + 40)];
    content.style.scale = Math.min(innerWidth / width, innerHeight / height);
  }
}

function turn(event) {
  const isOnSlider = event.target.matches("input") && /Left|Right/.test(event.key);
  const isOnButton = event.target.matches("button") && event.key === " ";
  const here = Math.round(scrollY / innerHeight);
  const step = FORWARD.includes(event.key) - BACK.includes(event.key);
  if (event.ctrlKey || event.metaKey || event.altKey || isOnSlider || isOnButton) return;
  if (event.key === "f") document.documentElement.requestFullscreen();
  if (step) {
    event.preventDefault();
    document.activeElement.blur();
    slides[here + step]?.scrollIntoView();
  }
}

if (slides.length) {
  fit();
  addEventListener("load", fit);
  addEventListener("resize", fit);
  addEventListener("keydown", turn);
}
