import { createHash } from 'node:crypto';
import type { GeneratedFile } from '../../model/plugin/executor.js';
import type { Repo } from '../../model/repo.js';
import { joinPath } from '../../syntax/files/paths.js';
import { generatedHeader } from './header.js';

export const MONITOR_FILE = '_monitor.py';

/** A repo has no name, but repos that share an orchestrator share no product. */
function monitorId(firstFolder: string): string {
  return `dpb_monitor_${createHash('sha256').update(firstFolder).digest('hex').slice(0, 6)}`;
}

/** The monitor runs on the orchestrator that the root file names. */
export function monitorFiles(repo: Repo, outputDir: string): GeneratedFile[] {
  const { root, registry } = repo;
  const cron = root.monitor.value?.trim().replace(/\s+/g, ' ');
  if (cron === undefined) return [];
  const monitor = { id: monitorId(repo.folders[0] ?? ''), cron, connection: root.connection.value };
  const text = registry.orchestrators.get(root.orchestrator.value)?.renderMonitor?.(monitor);
  if (text === undefined) return [];
  return [{ path: joinPath(outputDir, MONITOR_FILE), text: generatedHeader('#', root.file) + text }];
}
