// Usage: node play-export.js TASK POLICY EPISODES
// Prints the policy's mean return. In a process of its own, it does not hold up the timing of other runs.
import { pathToFileURL } from 'node:url';
import { exportedReturn, type ExportedModule } from './play.js';
import { tasksNamed } from './tasks.js';

const [name, policy, episodes] = process.argv.slice(2);
const [task] = await tasksNamed(name);
const exported = (await import(pathToFileURL(policy).href)) as ExportedModule;
console.log(JSON.stringify(exportedReturn(task, exported, Number(episodes))));
