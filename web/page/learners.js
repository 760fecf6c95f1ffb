// What the page says of each kind of learner.

const TABLE = { noun: "table", prefix: "q", hasEntries: true };
const NET = { noun: "network", prefix: "net", hasEntries: false };

/** By the server's label. `prefix` makes the name of the learner alone. */
export const LEARNERS = {
  table: TABLE,
  net: NET,
  "table-with-hint": { ...TABLE, noun: "table from a network with the binary hint" },
  "net-with-hint": { ...NET, noun: "network with the binary hint" },
  "value-net": { ...NET, noun: "one-move lookahead network" },
  "value-net-with-hint": { ...NET, noun: "one-move lookahead network with the binary hint" },
  "value-net-digits-with-hint": {
    ...NET,
    noun: "one-move lookahead network with the strong hint of shared digits",
  },
};

/** @type {(brain: {name: string, learner: keyof typeof LEARNERS}) => string} */
export const alone = ({ name, learner }) => `${LEARNERS[learner].prefix}:${name}`;
