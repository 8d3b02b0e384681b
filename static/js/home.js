// Plays the home page's run once, from the frames that the server has drawn. The page comes with the last on show.
import { all, byId } from "./dom.js";
import { morph } from "./morph.js";

const figure = byId("loss", HTMLElement);
const moment = byId("moment", HTMLElement);
const button = byId("replay", HTMLButtonElement);
const frames = all("template", figure);
const last = frames.length - 1;
let timer = 0;

/** @param {number} index of the frame to show, and to play on from */
function playFrom(index) {
  clearTimeout(timer);
  morph(moment, frames[index].innerHTML);
  figure.classList.toggle("playing", index < last);
  button.textContent = index < last ? "Skip to the end" : "Play again";
  if (index < last) timer = setTimeout(() => playFrom(index + 1), Number(frames[index].dataset.millis));
}

button.addEventListener("click", () => playFrom(figure.matches(".playing") ? last : 0));
button.hidden = false;
if (matchMedia("(prefers-reduced-motion: reduce)").matches) button.textContent = "Play";
else playFrom(0);
figure.dataset.ready = "";
