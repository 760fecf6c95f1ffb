// The server words its advice for the command line. Here it is about the page.

/** @type {[RegExp, string][]} */
const ADVICE = [
  [/train a brain with --set game\.rules=.*? --set game\.play=\w+/g, "train a brain for this game"],
  [/--set ([\w.]+)= and /g, "$1 set to "],
  [/--set ([\w.]+)=(PATH\S*)/g, "$1 set to its path"],
  [/--set ([\w.]+)=(\S+)/g, "$1 set to $2"],
  [/another name or --out|another --out/g, "another name"],
  [/; check --out/g, "; pick a run from the list"],
  [/; add --resume to continue that run, --force to replace it, or choose/g, "; choose"],
  [/(too many(?: piles| parts)?); the limit is 1,?000\b/g, "$1; the browser takes up to 100"],
];

/** @type {(words: string) => string} */
export const inPageWords = (words) => ADVICE.reduce((text, [from, to]) => text.replace(from, to), words);
