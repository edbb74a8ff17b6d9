// <rl-player> plays episodes over the picture inside it. Python has worked out every step.
// A track's frames are [across, down, caption], with places as shares of the picture.
// A cart's frames go on to give the place of its pole's tip.

const CONTROLS = `<canvas></canvas><p><button>Play</button>
<input type="range" step="any" value="0" aria-label="time"><select aria-label="speed">
<option value="0.25">¼×<option value="1" selected>1×<option value="4">4×</select></p><output></output>`;

function drawCart(pen, [x, y], tip, half) {
  Object.assign(pen, { strokeStyle: "#de8f05", lineWidth: 0.3 * half, fillStyle: "#0173b2" });
  pen.stroke(new Path2D(`M ${x} ${y} L ${tip}`));
  pen.fillRect(x - half, y - 0.05 * half, 2 * half, 0.85 * half);
}

class Player extends HTMLElement {
  connectedCallback() {
    if (!this.tracks) this.build();
    // It starts when it comes into view, and costs nothing while it is out of sight.
    this.sight = new IntersectionObserver((changes) => {
      const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
      this.play(changes.at(-1).isIntersecting && !isCalm && !this.isHeld && this.time < this.end);
    });
    this.sight.observe(this);
  }

  disconnectedCallback() {
    this.sight.disconnect();
    cancelAnimationFrame(this.request);
  }

  build() {
    this.tracks = JSON.parse(this.dataset.tracks);
    this.insertAdjacentHTML("beforeend", CONTROLS);
    [this.canvas, this.button, this.slider, this.speed, this.caption] = this.querySelectorAll(
      "canvas, button, input, select, output",
    );
    this.firstElementChild.append(this.canvas);
    this.caption.ariaLive = "off";
    this.time = 0;
    this.slider.max = this.end = Math.max(...this.tracks.map((track) => track.frames.length - 1));
    this.button.onclick = () => {
      if (this.time >= this.end) this.time = 0;
      this.isHeld = this.isPlaying;
      this.play(!this.isPlaying);
    };
    this.slider.oninput = () => {
      [this.time, this.isHeld] = [this.slider.valueAsNumber, true];
      this.play(false);
    };
  }

  play(isPlaying, last = performance.now()) {
    cancelAnimationFrame(this.request);
    this.isPlaying = isPlaying;
    const label = isPlaying ? "Pause" : "Play";
    if (this.button.textContent !== label) this.button.textContent = label;
    this.draw();
    if (!isPlaying) return;
    this.request = requestAnimationFrame((now) => {
      const seconds = Math.min(Math.max(now - last, 0) / 1000, 0.2);
      this.time = Math.min(this.end, this.time + seconds * this.tracks[0].rate * this.speed.value);
      this.play(this.time < this.end, now);
    });
  }

  draw() {
    const width = (this.canvas.width = 2 * this.canvas.clientWidth);
    const height = (this.canvas.height = 2 * this.canvas.clientHeight);
    const pen = this.canvas.getContext("2d");
    const captions = this.tracks.map(({ frames, radius, trace, name }) => {
      const disc = (x, y, colour, opacity, size) => {
        Object.assign(pen, { fillStyle: colour, globalAlpha: opacity });
        pen.beginPath();
        pen.arc(x * width, y * height, size * radius * width, 0, 2 * Math.PI);
        pen.fill();
      };
      const time = Math.min(this.time, frames.length - 1);
      const [here, next] = [frames[Math.floor(time)], frames[Math.ceil(time)]];
      // A place has one trace, which is as old as the latest visit.
      const visits = frames.slice(0, Math.ceil(time)).map(([x, y], t) => [`${x} ${y}`, t]);
      for (const t of trace ? new Map(visits).values() : []) {
        disc(frames[t][0], frames[t][1], "#e69f00", trace ** (time - t), 1.3);
      }
      const [x, y, ...tip] = [0, 1, 3, 4].map((i) => here[i] + (next[i] - here[i]) * (time % 1));
      if (here.length > 3) {
        drawCart(pen, [x * width, y * height], [tip[0] * width, tip[1] * height], radius * width);
      } else {
        disc(x, y, "white", 1, 1.15);
        disc(x, y, "#6a3d9a", 1, 1);
      }
      return name ? `${name}: ${here[2]}` : here[2];
    });
    this.slider.value = this.time;
    this.caption.value = captions.join("\n");
  }
}

if (!customElements.get("rl-player")) customElements.define("rl-player", Player);
