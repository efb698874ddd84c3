// Preloaded into dpb: kills it just before its KILL_AT-th change to the disk, or halfway through if that is a write.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

let changes = 0;
for (const name of ['mkdirSync', 'writeFileSync', 'chmodSync', 'renameSync', 'rmSync']) {
  const original = fs[name];
  fs[name] = (...args) => {
    changes += 1;
    if (changes !== Number(process.env.KILL_AT)) return original(...args);
    if (name === 'writeFileSync') original(args[0], args[1].slice(0, args[1].length / 2), args[2]);
    return process.kill(process.pid, 'SIGKILL');
  };
}
syncBuiltinESMExports();
process.on('exit', () => process.stderr.write(`${changes}`));
