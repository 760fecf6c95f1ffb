// A triangulation of the sheet that has every drawn line among its edges. A path from triangle to triangle crosses no
// line, however narrow the way is.

/** @typedef {[x: number, y: number]} Point */

/**
 * Positive if `c` lies to the left of the line from `a` to `b`.
 * @type {(a: Point, b: Point, c: Point) => number}
 */
export const turn = (a, b, c) => (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);

/** @type {(a: Point, b: Point) => number} */
export const distance = (a, b) => Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2);

/**
 * A side is an edge with a direction, and stands for the triangle on its left.
 * @type {(from: number, to: number) => number}
 */
export const side = (from, to) => from * 65536 + to;

/** @type {(side: number) => [number, number]} */
export const endsOf = (side) => [Math.floor(side / 65536), side % 65536];

export class Mesh {
  /**
   * @param {Point[]} points
   * @param {Map<number, number>} apexes By side, the third corner of its triangle.
   * @param {Set<number>} walls The sides that are drawn.
   */
  constructor(points, apexes, walls) {
    this.points = [...points];
    this.apexes = new Map(apexes);
    this.walls = new Set(walls);
  }

  /**
   * Adds the shortest edges that cross nothing. The first of the `lines` is a convex frame around the others.
   * @type {(points: Point[], lines: number[][]) => Mesh}
   */
  static of(points, lines) {
    const edges = lines.flatMap((line) => line.slice(1).map((to, place) => [line[place], to]));
    const walls = new Set(edges.flatMap(([a, b]) => [side(a, b), side(b, a)]));
    const pairs = points.flatMap((one, a) =>
      points.slice(0, a).map((other, b) => [a, b, distance(one, other)]),
    );
    const count = 3 * points.length - 2 - lines[0].length;
    for (const [a, b] of pairs.sort((one, other) => one[2] - other[2])) {
      if (edges.length === count) break;
      const [p, q] = [points[a], points[b]];
      const crosses = (/** @type {number[]} */ [c, d]) =>
        turn(p, q, points[c]) * turn(p, q, points[d]) < 0 &&
        turn(points[c], points[d], p) * turn(points[c], points[d], q) < 0;
      if (!walls.has(side(a, b)) && !edges.some(crosses)) edges.push([a, b]);
    }
    const around = points.map(() => /** @type {number[]} */ ([]));
    for (const [a, b] of edges) (around[a].push(b), around[b].push(a));
    const apexes = new Map();
    around.forEach((others, a) => {
      const angle = (/** @type {number} */ b) =>
        Math.atan2(points[b][1] - points[a][1], points[b][0] - points[a][0]);
      others.sort((b, c) => angle(b) - angle(c));
      others.forEach((b, place) => {
        const c = others[(place + 1) % others.length];
        if (turn(points[a], points[b], points[c]) > 0) apexes.set(side(a, b), c);
      });
    });
    return new Mesh(points, apexes, walls);
  }

  copy = () => new Mesh(this.points, this.apexes, this.walls);

  /** @type {(one: number) => number} */
  apex(one) {
    const apex = this.apexes.get(one);
    if (apex === undefined)
      throw new Error("This game could not be drawn. Undo a move, or start a new game.");
    return apex;
  }

  /**
   * The sides that leave a point in turn, from `first` up to the next wall.
   * @type {(first: number) => number[]}
   */
  fan(first) {
    const [[point], sides] = [endsOf(first), [first]];
    for (;;) {
      const next = side(point, this.apex(sides[sides.length - 1]));
      if (next === first || this.walls.has(next)) return sides;
      sides.push(next);
    }
  }

  /**
   * The wall that follows this one, for a walker with the open sheet on the left.
   * @type {(wall: number) => number}
   */
  wallAfter(wall) {
    let [from, point] = endsOf(wall);
    do from = this.apex(side(from, point));
    while (!this.walls.has(side(point, from)));
    return side(point, from);
  }

  /**
   * Spreads from the triangles of `starts`, by the roomiest short ways. Gives for each side of every triangle that it
   * reaches, nearest first, the start and then the sides that were crossed.
   * @type {(starts: number[]) => Map<number, number[]>}
   */
  spread(starts) {
    const [ways, open] = [new Map(), starts.map((entry) => ({ entry, cost: 0, crossed: [entry] }))];
    while (open.length > 0) {
      const [{ entry, cost, crossed }] = open.sort((one, other) => other.cost - one.cost).splice(-1);
      if (ways.has(entry)) continue;
      const [[a, b], c] = [endsOf(entry), this.apex(entry)];
      for (const [from, to] of [
        [a, b],
        [b, c],
        [c, a],
      ]) {
        ways.set(side(from, to), crossed);
        if (this.walls.has(side(from, to))) continue;
        const [step, room] = [
          distance(this.middle(a, b), this.middle(from, to)),
          distance(this.points[from], this.points[to]),
        ];
        open.push({
          entry: side(to, from),
          cost: cost + step * (1 + 200 / room),
          crossed: [...crossed, side(from, to)],
        });
      }
    }
    return ways;
  }

  /**
   * A little off the middle, so that no three points fall in a line.
   * @type {(a: number, b: number) => Point}
   */
  middle(a, b) {
    const [p, q] = [this.points[a], this.points[b]];
    return [0.497 * p[0] + 0.503 * q[0], 0.497 * p[1] + 0.503 * q[1]];
  }

  /**
   * Puts a point on an edge, which splits the triangles on both its sides.
   * @type {(edge: number) => number}
   */
  split(edge) {
    const [a, b] = endsOf(edge);
    const point = this.points.push(this.middle(a, b)) - 1;
    for (const [from, to] of [
      [a, b],
      [b, a],
    ]) {
      const apex = this.apex(side(from, to));
      this.apexes.delete(side(from, to));
      this.addTriangle(from, point, apex);
      this.addTriangle(point, to, apex);
    }
    return point;
  }

  /**
   * Puts a point within a side's triangle.
   * @type {(within: number) => number}
   */
  pierce(within) {
    const corners = [...endsOf(within), this.apex(within)];
    const mean = (/** @type {0 | 1} */ axis) =>
      corners.reduce((sum, at) => sum + this.points[at][axis], 0) / 3;
    const point = this.points.push([mean(0), mean(1)]) - 1;
    corners.forEach((from, place) => this.addTriangle(from, corners[(place + 1) % 3], point));
    return point;
  }

  /** @type {(a: number, b: number, c: number) => void} */
  addTriangle(a, b, c) {
    this.apexes.set(side(a, b), c).set(side(b, c), a).set(side(c, a), b);
  }

  /** @type {(line: number[]) => void} */
  draw(line) {
    line
      .slice(1)
      .forEach((point, place) => this.walls.add(side(line[place], point)).add(side(point, line[place])));
  }

  /**
   * Draws a short wall out of the corner that is left of a side, and returns it.
   * @type {(corner: number) => number}
   */
  stub(corner) {
    const [[point], fan] = [endsOf(corner), this.fan(corner)];
    const tip = this.pierce(fan[Math.floor(fan.length / 2)]);
    this.draw([point, tip]);
    return side(point, tip);
  }

  /**
   * Draws the shortest wall from a corner left of one of `starts` to a corner left of one of `goals`, which are all walls,
   * and returns its points.
   * @type {(starts: number[], goals: number[]) => number[]}
   */
  join(starts, goals) {
    const [fan, ends] = [starts, goals].map((walls) => walls.flatMap((wall) => this.fan(wall)));
    const [end, [start, ...crossed]] = [...this.spread(fan)].filter(([one]) => ends.includes(one))[0];
    // Within one triangle it goes through a new point, since the edge between its ends may be a wall already.
    const through = crossed.length === 0 ? [this.pierce(end)] : crossed.map((edge) => this.split(edge));
    const line = [endsOf(start)[0], ...through, endsOf(end)[0]];
    this.draw(line);
    return line;
  }
}
