// What the browser remembers between visits. Some browsers are set to refuse.

/** @param {string} name */
export function recall(name) {
  try {
    return localStorage.getItem(`dragnet-${name}`);
  } catch {
    return null;
  }
}

/** @param {string} name @param {string} value */
export function remember(name, value) {
  try {
    localStorage.setItem(`dragnet-${name}`, value);
  } catch {
    // It then lasts as long as the page.
  }
}
