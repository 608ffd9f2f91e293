// Results come in lumps, seconds apart, so a speed is taken over a longer stretch.

const WINDOW_SECONDS = 20;

export class Speedometer {
  /** @type {{seconds: number, items: number}[]} */
  #readings = [];

  /**
   * Items a second of late, or on average until there is enough to go on.
   * @param {number} seconds on the coordinator's clock @param {number} items in all
   */
  read(seconds, items) {
    this.#readings = this.#readings.filter(
      (old) =>
        old.items <= items && old.seconds < seconds && old.seconds > seconds - WINDOW_SECONDS,
    );
    this.#readings.push({ seconds, items });
    const [first] = this.#readings;
    if (seconds - first.seconds < WINDOW_SECONDS / 4) return seconds > 0 ? items / seconds : 0;
    return (items - first.items) / (seconds - first.seconds);
  }
}
