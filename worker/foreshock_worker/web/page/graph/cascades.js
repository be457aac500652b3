// Finds cascades: rules that share types, and that happened in the same place.
// A cascade has `rules`, strongest first, and `alsoOn`, the other places that have the same ones.

import { isPooled, placeOf } from "../records.js";

// Half a character, which cannot be in a name that came as UTF-8.
const APART = "\ud800";

const sideOf = (rule, types) => (types.length > 1 ? [rule.order, ...types] : types).join(APART);
const linkOf = (rule) =>
  [sideOf(rule, rule.antecedent), sideOf(rule, rule.consequent), rule.scope].join(APART + APART);
const effectOf = (rule) => [rule.pool ?? "all", ...rule.consequent].join(APART);

// `rules` come strongest first. The fleet's cascades lead, then those of keys that add to them.
export function cascadesOf(rules) {
  const numbers = new Map();
  [...Map.groupBy(rules, linkOf).values()].forEach((same, number) => {
    for (const rule of same) numbers.set(rule, number);
  });
  const fleetLinks = new Set(rules.filter(isPooled).map((rule) => numbers.get(rule)));
  const keysOf = keyFinder(fleetLinks.size ? rules.filter((rule) => !isPooled(rule)) : []);
  const found = [...Map.groupBy(rules, placeOf).values()]
    .flatMap((own) => connected(distinct(own, numbers), keysOf))
    .filter(
      (cascade) =>
        isPooled(cascade[0]) || cascade.some((rule) => !fleetLinks.has(numbers.get(rule))),
    )
    .map((cascade) => ({
      rules: cascade,
      weight: cascade.reduce((sum, rule) => sum + rule.strength, 0),
    }))
    .sort((a, b) => isPooled(b.rules[0]) - isPooled(a.rules[0]) || b.weight - a.weight);
  const shape = (cascade) =>
    cascade.rules
      .map((rule) => numbers.get(rule))
      .sort()
      .join();
  return [...Map.groupBy(found, shape).values()].map(([first, ...same]) => ({
    rules: first.rules,
    alsoOn: same.map((cascade) => placeOf(cascade.rules[0])),
  }));
}

// The rules on the ways to and from the chosen types, the nearest first.
export function rulesThrough(rules, isChosen) {
  const distances = new Map();
  for (const [near, far] of [
    ["antecedent", "consequent"],
    ["consequent", "antecedent"],
  ]) {
    const reached = new Set(rules.flatMap((rule) => rule[near]).filter(isChosen));
    let left = rules;
    for (let distance = 0; left.length; distance++) {
      const { true: next, false: rest = [] } = Object.groupBy(left, (rule) =>
        rule[near].some((type) => reached.has(type)),
      );
      if (!next) break;
      for (const rule of next) {
        distances.set(rule, Math.min(distance, distances.get(rule) ?? distance));
        for (const type of rule[far]) reached.add(type);
      }
      left = rest;
    }
  }
  return rules
    .filter((rule) => distances.has(rule))
    .sort((a, b) => distances.get(a) - distances.get(b));
}

// A serial rule and its parallel twin are one link.
function distinct(rules, numbers) {
  const seen = new Set();
  return rules.filter((rule) => !seen.has(numbers.get(rule)) && seen.add(numbers.get(rule)));
}

// Tells which keys a pooled rule happens on: those whose own rules have its types, if what they
// saw of its consequent comes to most of its hits. Otherwise it is widely spread, and that is null.
function keyFinder(own) {
  const typesAt = new Map();
  const hitsOf = new Map();
  for (const rule of own) {
    const place = placeOf(rule);
    const types = typesAt.get(place) ?? new Set();
    for (const type of rule.types) types.add(type);
    typesAt.set(place, types);
    const hitsAt = hitsOf.get(effectOf(rule)) ?? new Map();
    hitsOf.set(effectOf(rule), hitsAt.set(place, Math.max(rule.support, hitsAt.get(place) ?? 0)));
  }
  return (rule) => {
    if (!isPooled(rule)) return null;
    const hasCause = ([place]) => rule.antecedent.every((type) => typesAt.get(place).has(type));
    const found = [...(hitsOf.get(effectOf(rule)) ?? [])].filter(hasCause);
    const hits = found.reduce((sum, [, count]) => sum + count, 0);
    return 2 * hits > rule.support ? found.map(([place]) => place) : null;
  };
}

// Two rules meet at a type that both have, unless they are known to happen on different keys.
function connected(rules, keysOf) {
  const keys = rules.map(keysOf);
  const everywhere = new Set(rules.flatMap((rule, index) => (keys[index] ? [] : rule.types)));
  const parents = rules.map((_, index) => index);
  const top = (index) => {
    while (parents[index] !== index) index = parents[index] = parents[parents[index]];
    return index;
  };
  const firstAt = new Map();
  rules.forEach((rule, index) => {
    const sites = (type) =>
      everywhere.has(type) ? type : keys[index].map((key) => `${type}${APART}${key}`);
    for (const site of rule.types.flatMap(sites)) {
      if (firstAt.has(site)) parents[top(index)] = top(firstAt.get(site));
      else firstAt.set(site, index);
    }
  });
  return [...Map.groupBy(rules, (_, index) => top(index)).values()];
}
