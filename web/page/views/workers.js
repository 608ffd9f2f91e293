// Who is connected.

import { get, messageOf, poll } from "../api.js";
import { h, patch, replace } from "../dom.js";
import { Speedometer } from "../speedometer.js";
import { empty, heading, hint, notice, Pager, stats, table } from "../widgets.js";
import { commas, compact, duration } from "../words.js";
import { colourOf } from "./map.js";

const COLUMNS = ["Worker", "Threads", "SIMD", "Speed", "Processor time", "Last seen"];
const QUIET_SECONDS = 15;
const byName = new Intl.Collator("en", { numeric: true });

/** @param {WorkerStatus & {speed: number}} worker */
function row(worker) {
  const silence = worker.seconds_since_heard;
  return [
    [
      h(
        "span",
        { class: "worker" },
        h("i", { class: colourOf(worker.name) }),
        h("bdi", {}, worker.name),
      ),
      h(
        "small",
        {},
        `Release ${worker.release} · connected for ${duration(worker.seconds_connected)}`,
      ),
    ],
    commas(worker.threads),
    worker.simd,
    worker.units_in_hand > 0
      ? `${compact(worker.speed)} items/s`
      : h("span", { class: "muted" }, "Idle"),
    duration(worker.core_seconds),
    h(
      "span",
      { class: silence > QUIET_SECONDS && "fault" },
      silence < 2 ? "Just now" : `${duration(silence)} ago`,
    ),
  ];
}

function howToJoin() {
  return empty(
    "No worker is connected",
    hint(
      "Start any number, on this machine or others, with the access file in the coordinator's state directory:",
    ),
    h("pre", {}, "dragnet worker --access STATE/worker.access"),
  );
}

/** @param {ViewContext} context */
export function workersView({ root, signal }) {
  /** @type {(WorkerStatus & {speed: number})[]} */
  let workers = [];
  /** @type {Map<string, Speedometer>} */
  let speedometers = new Map();
  const totals = h("div", { class: "card" });
  const list = h("div", { class: "card flush", "aria-busy": "true" });
  const pager = new Pager(50, show);
  const filter = h("input", {
    type: "search",
    placeholder: "Find by name",
    "aria-label": "Find by name",
    oninput: show,
  });
  replace(root, heading("Workers", filter), totals, list, pager.element);

  function show() {
    /** @param {(worker: (typeof workers)[0]) => number} part */
    const sum = (part) => workers.reduce((total, worker) => total + part(worker), 0);
    patch(
      totals,
      workers.length > 0 &&
        stats([
          ["Connected", commas(workers.length)],
          ["Busy", commas(sum((worker) => Math.sign(worker.units_in_hand)))],
          ["Threads", commas(sum((worker) => worker.threads))],
          [
            "Speed",
            `${compact(sum((worker) => Math.sign(worker.units_in_hand) * worker.speed))} items/s`,
          ],
        ]),
    );
    const found = workers.filter(({ name }) =>
      name.toLowerCase().includes(filter.value.toLowerCase()),
    );
    pager.setTotal(found.length);
    const rows = found.slice(pager.offset, pager.offset + pager.size).map(row);
    const none = workers.length === 0 ? howToJoin() : empty("No worker has such a name");
    patch(list, rows.length > 0 ? table("workers", COLUMNS, rows) : none);
  }

  async function read() {
    /** @type {WorkerStatus[]} */
    const fresh = (await get("workers", { signal })).workers;
    const known = speedometers;
    speedometers = new Map();
    workers = fresh.map((worker) => {
      let key = worker.name;
      while (speedometers.has(key)) key += "\n"; // names may repeat
      const speedometer = known.get(key) ?? new Speedometer();
      speedometers.set(key, speedometer);
      return { ...worker, speed: speedometer.read(worker.seconds_connected, worker.items_done) };
    });
    workers.sort((a, b) => byName.compare(a.name, b.name));
    show();
    list.ariaBusy = "false";
    return 2;
  }
  poll(signal, read, (error) => replace(list, notice("error", messageOf(error))));
}
