// Shows and hides what the page already holds. Every number in it was worked out before the page was written.
"use strict";

const page = document.body.classList;
const all = (selector) => [...document.querySelectorAll(selector)];
const steps = all(".step");
const draws = all(".draws button");
const [back, next, slider, guessing] = ["back", "next", "slider", "guessing"].map((id) => document.getElementById(id));
let current = 0;

const isAnswered = (step) => step.classList.contains("answered");

function show(wanted) {
  current = Math.max(0, Math.min(wanted, steps.length - 1));
  steps.forEach((step, place) => {
    step.classList.toggle("current", place === current);
    // A prior is the posterior of the step before, so it must not give that away.
    step.querySelector(".prior")?.classList.toggle("secret", place > 0 && !isAnswered(steps[place - 1]));
  });
  draws.forEach((draw) => draw.removeAttribute("aria-current"));
  draws[current].setAttribute("aria-current", "step");
  draws[current].parentElement.scrollLeft = draws[current].offsetLeft - draws[current].parentElement.clientWidth / 2;
  slider.value = current;
  slider.setAttribute("aria-valuetext", steps[current].querySelector("h2").textContent);
  back.setAttribute("aria-disabled", current === 0);
  next.setAttribute("aria-disabled", current === steps.length - 1);
  page.toggle("guessing", guessing.checked);
  page.toggle("ended", current === steps.length - 1);
  page.toggle("solved", isAnswered(steps[steps.length - 1]));
  const hidden = guessing.checked ? steps.findIndex((step) => !isAnswered(step)) : -1;
  const known = hidden < 0 ? current : Math.min(current, hidden - 1);
  document.body.style.setProperty("--reach", steps[known].dataset.reach);
}

function choose(view) {
  all(".view").forEach((element) => element.classList.toggle("chosen", element.dataset.view === view));
}

for (const form of all(".guess")) {
  const step = form.closest(".step");
  const estimate = form.querySelector("input");
  const answer = () => {
    step.classList.add("answered");
    show(current);
    next.focus();
  };
  estimate.addEventListener("input", () => {
    step.querySelectorAll("output").forEach((output) => (output.textContent = `${estimate.value}%`));
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    step.classList.add("guessed");
    answer();
  });
  form.querySelector(".skip").addEventListener("click", answer);
}

document.addEventListener("keydown", (event) => {
  const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const usesArrows = event.target.matches("[type=range], [type=radio]");
  if (move && !usesArrows && !event.altKey && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    show(current + move);
  }
});
back.addEventListener("click", () => show(current - 1));
next.addEventListener("click", () => show(current + 1));
slider.addEventListener("input", () => show(Number(slider.value)));
guessing.addEventListener("change", () => show(current));
draws.forEach((draw, place) => draw.addEventListener("click", () => show(place)));
all(".views input").forEach((input) => input.addEventListener("change", () => choose(input.value)));

page.add("live");
choose(document.querySelector(".views :checked")?.value ?? "table");
show(0);
