import type { Environment } from '../process/command'
import type { RepoLocation } from './types'

/** Since git 2.54 a hook can be defined in the config, where `core.hooksPath` does not reach it. */
const HOOK_EVENTS = ['reference-transaction', 'post-index-change', 'post-checkout', 'pre-push']

/** Given to every git command of ours, on the host and in the sandbox. Git for Windows knows /dev/null too. */
export const NO_PROGRAMS = [
  'core.hooksPath=/dev/null',
  ...HOOK_EVENTS.map((event) => `hook.${event}.enabled=false`),
  'core.fsmonitor=false',
  'core.useReplaceRefs=false',
  'core.commitGraph=false',
  'log.showSignature=false',
  'submodule.recurse=false',
  'gc.auto=0',
  'maintenance.auto=false',
]

export const PLAIN_ENV: Environment = { LC_ALL: 'C', GIT_TERMINAL_PROMPT: '0', GIT_OPTIONAL_LOCKS: '0' }

/** Leaves git nothing to discover, and no way to show a history other than the real one. */
export function pinnedEnv(location: RepoLocation): Environment {
  return {
    GIT_DIR: location.gitDir,
    GIT_COMMON_DIR: location.commonGitDir,
    GIT_WORK_TREE: location.topDir,
    GIT_NO_REPLACE_OBJECTS: '1',
    GIT_GRAFT_FILE: nowhere(location),
  }
}

/** A path that git takes for a missing file. */
export function nowhere(location: RepoLocation): string {
  return `${location.gitDir}/nightloop-nothing`
}
