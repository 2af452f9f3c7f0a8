// The page is whole as it is written. This only shows the parts that belong to one moment.
"use strict";
const all = (selector) => [...document.querySelectorAll(selector)];
const one = (selector) => document.querySelector(selector);
const SOON = 0.7; // Seconds after an event within which a frame counts as showing it.
const LINGER = 3; // Seconds for which an event stays beside the camera.
const SPEED = 4;

function setUp(replay) {
  const seek = one("#seek"), play = one("#play"), graph = one("#graph");
  const duration = Number(seek.max), timeOf = (element) => Number(element.dataset.time);
  const steps = all(".step"), events = all(".event"), nodes = all("#graph .node");
  const stops = [0, ...events.map(timeOf), duration].sort((a, b) => a - b);
  const films = all(".cameras figure").map((figure) =>
    [figure, all(`.store [data-camera="${figure.dataset.camera}"]`)]);
  let now = 0, playing = 0;

  function showFrames() {
    const taken = (frame) => Number(frame.dataset.taken);
    for (const [figure, frames] of films) {
      const frame = frames.find((each) => taken(each) >= now && taken(each) <= now + SOON)
        ?? frames.findLast((each) => taken(each) <= now) ?? frames[0];
      figure.querySelector("use").setAttribute("href", `#${frame.id}`);
      figure.querySelector("figcaption span").textContent = `${taken(frame).toFixed(1)} s`;
    }
  }

  function showStep() {
    const begun = steps.filter((each) => Number(each.dataset.began) <= now);
    // Where one stage ends badly as the next begins, the first is the one that is asked about.
    const step = begun.find((each) => Number(each.dataset.ended) === now && each.querySelector("h2 + p"))
      ?? begun.findLast((each) => Number(each.dataset.ended) >= now) ?? begun.at(-1);
    for (const each of steps) each.hidden = each !== step;
    const node = step?.dataset.at ? nodes[step.dataset.at]
      : nodes.findLast((each) => each.dataset.time && timeOf(each) <= now);
    if (node?.classList.contains("current")) return;
    for (const each of nodes) each.classList.toggle("current", each === node);
    if (!node) return;
    const box = node.getBoundingClientRect(), view = graph.getBoundingClientRect();
    graph.scrollTop += box.top - view.top - (view.height - box.height) / 2;
  }

  function showEvents() {
    const past = events.filter((each) => timeOf(each) <= now);
    const latest = Math.max(...past.map(timeOf));
    for (const each of events) each.classList.toggle("current", timeOf(each) === latest);
    const news = past.filter((each) => timeOf(each) > now - LINGER && !each.matches(".routine"));
    one("#latest").replaceChildren(...news.slice(-3).map((event) => {
      const line = document.createElement("p");
      line.className = event.classList[1];
      line.append(event.querySelector(".tag").cloneNode(true), " ", event.querySelector(".says").cloneNode(true));
      return line;
    }));
  }

  function show(time) {
    seek.value = now = Math.min(Math.max(time, 0), duration);
    replay.style.setProperty("--at", `${100 * now / duration}%`);
    one("#clock").textContent = `${now.toFixed(1)} s`;
    showFrames();
    showStep();
    showEvents();
  }

  function pause() {
    clearInterval(playing);
    playing = 0;
    play.setAttribute("aria-pressed", "false");
  }

  function go(time) {
    pause();
    show(time);
    history.replaceState(null, "", `#t=${Number(now.toFixed(3))}`);
  }

  const back = () => go(stops.findLast((each) => each < now) ?? 0);
  const on = () => go(stops.find((each) => each > now) ?? duration);
  one("#previous").onclick = back;
  one("#next").onclick = on;
  seek.oninput = () => go(Number(seek.value));
  play.onclick = () => {
    if (playing) return pause();
    if (now >= duration) show(0);
    play.setAttribute("aria-pressed", "true");
    playing = setInterval(() => now < duration ? show(now + SPEED / 20) : pause(), 50);
  };
  graph.dataset.times.trim().split(" ").forEach((time, index) => {
    if (nodes[index] && time !== "-") nodes[index].dataset.time = time;
  });
  document.onclick = ({ target, clientX }) => {
    if (target.closest("summary") || !getSelection().isCollapsed) return;
    const timed = target.closest("[data-time]"), axis = target.closest(".lane .axis");
    if (timed) {
      go(timeOf(timed));
      if (timed.matches(".turn, .trouble, .event")) replay.scrollIntoView();
    } else if (axis) {
      const box = axis.getBoundingClientRect();
      go(duration * (clientX - box.left) / box.width);
    }
  };
  document.onkeydown = (event) => {
    const move = { ArrowLeft: back, ArrowRight: on }[event.key];
    if (event.key === "Enter" && event.target.matches(".turn, .trouble")) event.target.click();
    if (!move || event.altKey || event.metaKey) return;
    event.preventDefault();
    move();
  };
  const asked = () => Number(location.hash.match(/^#t=(\d+(\.\d+)?)$/)?.[1] ?? replay.dataset.opening);
  onhashchange = () => show(asked());
  show(asked());
}

all("#replay").forEach(setUp);
