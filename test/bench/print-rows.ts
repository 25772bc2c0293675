// Runs one benchmark file. It yields { work, perch, peer, goal, unit }, where the goal is the most that perch / peer may be.
import '../support/own-ssh.ts';

const figure = (value) => Number(value.toPrecision(3)).toLocaleString('en', { maximumFractionDigits: 5 });

const { default: benchmark } = await import(`./${process.argv[2]}`);
for await (const { work, perch, peer, goal, unit = 'ms' } of benchmark()) {
  const cells = [`${figure(perch)} ${unit}`, `${figure(peer)} ${unit}`, figure(perch / peer), `≤ ${figure(goal)}`];
  console.log(`| ${work} | ${cells.join(' | ')} | ${perch / peer <= goal ? 'yes' : 'no'} |`);
}
