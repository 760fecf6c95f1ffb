// Numbers and lists as people type them. Anything else is passed on, for the server to refuse by name.

/**
 * Reads `10,000` and `10 000` as 10000, but leaves `1,5` and `0,500` alone.
 * @type {(typed: string) => string}
 */
export const withoutThousands = (typed) =>
  /^\s*[1-9]\d{0,2}([,\s]\d{3})+\s*$/.test(typed) ? typed.replace(/[,\s]/g, "") : typed.trim();

/**
 * Finds the same two items in `0.9, 1`, `0.9 1` and `[0.9; 1]`.
 * @type {(typed: string) => string[]}
 */
export const listItems = (typed) => typed.split(/[\s,;[\]]+/).filter(Boolean);

/**
 * The numbers that a typed board means, with NaN for each word that only the server can read.
 * @type {(typed: string) => number[]}
 */
export const readPiles = (typed) =>
  listItems(typed.toLowerCase()).flatMap((item) => {
    const [, times = 1, word = item] = /^(\d{1,3})[x×](.+)$/.exec(item) ?? [];
    return Array(Number(times)).fill(Number(word));
  });
