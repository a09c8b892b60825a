// `npm start` runs this: it trains a new bot, exports it as bot.js, and builds the page.
// It passes your flags on to `rl train`: npm start -- --minutes 2 --watch
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { pathToFileURL } from 'node:url';

const rl = (...words) => check(spawnSync('node', ['node_modules/@rl/cli/dist/bin.js', ...words], { stdio: 'inherit' }));
const npm = (command) => check(spawnSync(`npm ${command}`, { stdio: 'inherit', shell: true }));

function check({ status }) {
  if (status !== 0) process.exit(status ?? 1);
}

// Ctrl-C is for rl. After a finished run it only ends --watch, and the export should follow.
process.on('SIGINT', () => {});

// rl never overwrites a run, so each gets a new folder.
let number = 1;
while (existsSync(`runs/${number}`)) number++;

if (!existsSync('node_modules/@rl/cli')) npm('install --include=dev --ignore-scripts --no-audit --no-fund');
rl('train', './game.ts', '--out', `runs/${number}`, ...process.argv.slice(2));
rl('export', `runs/${number}`, '--format', 'js', '--output', 'bot.js');
npm('run --silent build');
console.log(`\nTo see the bot play, open ${pathToFileURL('index.html')}`);
