// <rl-predict> asks a question, and covers the element after it until the reader has answered.
// It needs no kernel, so it works while one is busy, and in an exported page.

class Predict extends HTMLElement {
  static observedAttributes = ["uncovered"];

  attributeChangedCallback() {
    if (this.isConnected) this.connectedCallback();
  }

  connectedCallback() {
    this.key = `rlteach 1 ${this.querySelector("b").textContent}`;
    this.onclick = ({ target }) => {
      if (!target.matches("button")) return;
      this.show(target.value);
      this.querySelector("output").focus({ preventScroll: true });
      localStorage.setItem(this.key, target.value);
    };
    this.show(localStorage.getItem(this.key));
  }

  // The choice is "" if the reader made none, and null until they have been asked.
  show(choice) {
    if (this.hasAttribute("uncovered")) choice ??= "";
    this.toggleAttribute("covering", choice === null);
    this.nextElementSibling.inert = choice === null;
    this.querySelector("output").value = choice ? `You predicted: ${choice}` : "";
  }

  askAgain() {
    localStorage.removeItem(this.key);
    this.show(null);
  }
}

if (!customElements.get("rl-predict")) customElements.define("rl-predict", Predict);
