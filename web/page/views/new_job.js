// Submits a job in two steps: its estimate, and then the job.

import { call, messageOf } from "../api.js";
import { h, replace } from "../dom.js";
import { viewsOf } from "../problems/index.js";
import { button, card, field, heading, hint, notice, numberInput, stats } from "../widgets.js";
import { counted, duration } from "../words.js";
import { noWorkersNotice } from "./jobs.js";

/** @param {Estimate} estimate @param {number} threads */
function describe(estimate, threads) {
  const { core_seconds: seconds, core_seconds_low: low, core_seconds_high: high } = estimate;
  if (seconds === undefined) {
    return [
      stats([["Processor time", "Unknown"]]),
      hint("No part of this search is known in advance. You can pause or cancel it at any time."),
    ];
  }
  /** @param {number} time */
  const amount = (time) => (high !== null && estimate.whole ? "" : "At least ") + duration(time);
  const time = high === null ? low : seconds;
  const rest = `That is as far as “${estimate.last_pass}”. What follows depends on the results.`;
  if (!estimate.whole && time < 0.01) {
    return [stats([["Processor time", "Under 0.01 s to begin with"]]), hint(rest)];
  }
  return [
    stats([
      ["Processor time", amount(time)],
      threads > 0 && [`On ${counted(threads, "thread")}`, amount(time / threads)],
    ]),
    hint(
      high === null
        ? "No sampled item finished, so there is no upper bound."
        : `From a sample on the coordinator: between ${duration(low)} and ${duration(high)}.`,
    ),
    !estimate.whole && hint(rest),
  ];
}

/** @param {ViewContext} context */
export function newJobView({ root, signal, argument, cluster }) {
  const problem = cluster.problems.includes(argument) ? argument : cluster.problems[0];
  const views = viewsOf(problem);
  const { fields, options } = views.form();
  const outcome = h("div", { class: "stack tight", id: "estimate", "aria-live": "polite" });
  let attempt = new AbortController();

  function forget() {
    attempt.abort();
    attempt = new AbortController();
    replace(outcome, hint("The estimate comes first, so that you know what you are starting."));
  }

  /** @param {object} submission */
  function startButton(submission) {
    // With one id for every try, a second click or a retry makes no second job.
    const id = crypto.getRandomValues(new Uint32Array(4)).join("-");
    const failure = h("div");
    const start = async () => {
      try {
        const body = JSON.stringify({ ...submission, request_id: id });
        location.hash = `#/jobs/${(await call("POST", "jobs", { body, signal })).id}`;
      } catch (error) {
        replace(failure, notice("error", messageOf(error)));
      }
    };
    return [failure, button("Start the job", start, { class: "primary" })];
  }

  /** @param {SubmitEvent} event */
  async function estimate(event) {
    event.preventDefault();
    forget();
    const either = AbortSignal.any([signal, attempt.signal]);
    const data = new FormData(form);
    /** @type {string[]} */
    const warnings = [];
    replace(outcome, hint("Sampling the search…"), h("progress", { "aria-label": "Sampling" }));
    try {
      const submission = {
        problem,
        options: await options(data, either, (text) => warnings.push(text)),
        priority: Number(data.get("priority")),
      };
      /** @type {Estimate} */
      const reply = await call("POST", "estimate", {
        body: JSON.stringify(submission),
        signal: either,
      });
      replace(
        outcome,
        h("p", { class: "answer" }, reply.title),
        describe(reply, cluster.threads),
        warnings.length > 0 && notice("warning", warnings.join("\n")),
        noWorkersNotice(cluster, true),
        startButton(submission),
      );
      outcome.querySelector("button")?.focus();
    } catch (error) {
      if (either.aborted) return;
      replace(outcome, notice("error", messageOf(error)));
      outcome.scrollIntoView({ block: "nearest" });
    }
  }

  const priority = field(
    "Priority",
    numberInput("priority", { value: 0, min: -10, max: 10 }),
    "Higher goes first",
  );
  const form = h(
    "form",
    { class: "card stack", onsubmit: estimate, oninput: forget },
    hint(views.about),
    fields,
    h("div", { class: "fields" }, priority),
    h("div", {}, h("button", { class: "primary" }, "Estimate")),
  );
  const tabs = cluster.problems.map((name) =>
    h(
      "a",
      { href: `#/new/${name}`, "aria-current": name === problem && "page" },
      viewsOf(name).title,
    ),
  );
  forget();
  replace(
    root,
    heading("New job"),
    h("nav", { class: "toggle", "aria-label": "Problem" }, tabs),
    h("div", { class: "panels" }, form, card("Estimate", outcome)),
  );
}
