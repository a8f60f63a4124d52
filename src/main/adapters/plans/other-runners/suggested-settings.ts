import { MINUTE_MS } from '@shared/format'
import { RepoSettings } from '@shared/model/settings'
import type { PlanFiles } from '../files'
import { pluginSetting } from './plugin-state'
import { readRalphrc } from './ralphrc'

/** Limits that other runners' files hold, as our settings. A value that is not valid here is left out. */
export function suggestedSettings(files: PlanFiles): Partial<RepoSettings> {
  const rc = readRalphrc(files, '.')
  const found: { [Key in keyof RepoSettings]?: unknown } = {
    maxCallsPerHour: Number(rc.get('MAX_CALLS_PER_HOUR')),
    timeoutMs: Number(rc.get('CLAUDE_TIMEOUT_MINUTES')) * MINUTE_MS,
    breakerNoProgress: Number(rc.get('CB_NO_PROGRESS_THRESHOLD')),
    breakerSameError: Number(rc.get('CB_SAME_ERROR_THRESHOLD')),
    cooldownMs: Number(rc.get('CB_COOLDOWN_MINUTES')) * MINUTE_MS,
    maxIterations: Number(pluginSetting(files, 'max_iterations')),
    completionPromise: pluginSetting(files, 'completion_promise') ?? undefined,
  }
  return Object.fromEntries(
    Object.entries(found).filter(
      ([key, value]) => RepoSettings.shape[key as keyof RepoSettings].safeParse(value).success,
    ),
  )
}
