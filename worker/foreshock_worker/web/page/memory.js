// The page is drawn whole every second, so what is costly to work out is kept between drawings.

const results = new Map();

// What `compute` last gave under this name, for as long as the inputs are the same.
export function remembered(name, inputs, compute) {
  const last = results.get(name);
  if (last?.inputs.every((input, index) => input === inputs[index])) return last.result;
  const result = compute();
  results.set(name, { inputs, result });
  return result;
}
