import type { Results } from '../result.js';
import { formatRatio } from './format.js';
import { summariseGroups } from './groups.js';

const PLOT = { left: 180, width: 560, top: 34, line: 26 };

/** An SVG with a dot for each row's ratio and a mark for each group's geometric mean, on a logarithmic axis. */
export function drawChart({ rows }: Results): string {
  const groups = summariseGroups(rows);
  const powers = [1, 10, ...groups.flatMap(({ ratios }) => ratios)].map(Math.log10);
  const [low, high] = [Math.floor(Math.min(...powers)), Math.ceil(Math.max(...powers))];
  const { left, width, top, line } = PLOT;
  const x = (ratio: number): string => (left + (width * (Math.log10(ratio) - low)) / (high - low)).toFixed(1);
  const bottom = top + line * groups.length;
  const axis = Array.from({ length: high - low + 1 }, (_, i) => Number(`1e${low + i}`)).flatMap((ratio) => [
    `<path stroke="${ratio === 1 ? '#333' : '#ddd'}" d="M${x(ratio)} ${top}V${bottom}"/>`,
    `<text x="${x(ratio)}" y="${bottom + 16}" text-anchor="middle">${ratio}×</text>`,
  ]);
  const marks = groups.flatMap(({ title, ratios, mean }, i) => {
    const y = top + line * (i + 0.5);
    return [
      `<text x="${left - 14}" y="${y + 4}" text-anchor="end">${title}</text>`,
      ...ratios.map((ratio) => `<circle cx="${x(ratio)}" cy="${y}" r="4" fill="#0072b2" opacity="0.4"/>`),
      `<path stroke="#d55e00" stroke-width="2.5" d="M${x(mean)} ${y - 9}v18"/>`,
      `<text x="${left + width + 70}" y="${y + 4}" text-anchor="end" fill="#d55e00">${formatRatio(mean)}</text>`,
    ];
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${left + width + 80}" height="${bottom + 26}" font-family="sans-serif" font-size="13" fill="#333">`,
    '<rect width="100%" height="100%" fill="#fff"/>',
    `<text x="${left}" y="20">The peer's time over ours: each row, and <tspan fill="#d55e00">the geometric mean</tspan></text>`,
    ...axis,
    ...marks,
    '</svg>\n',
  ].join('\n');
}
