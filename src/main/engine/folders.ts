import { join } from 'node:path'

/** Where things are kept in the data folder. */
export interface Folders {
  home: string
  database: string
  logs: string
  logins: string
  worktrees: string
  /** A folder per repository, and in it one per iteration. */
  transcripts: string
  transcript(repoId: string, iteration: number): string
  sandboxState(repoId: string): string
  /** A folder for each lane's number. They outlast the lanes, so that the next run finds its package caches. */
  laneSandboxes(repoId: string): string
  /** Copies of the user's uncommitted work, out of the agent's reach. */
  backups(repoId: string): string
}

/** Beside the transcript: exactly what the agent was sent. */
export const PROMPT_FILE = 'prompt.md'
/** Beside it too: touched every second while the agent is being watched. */
export const HEARTBEAT_FILE = 'heartbeat'

export function foldersOf(home: string): Folders {
  return {
    home,
    database: join(home, 'nightloop.db'),
    logs: join(home, 'logs'),
    logins: join(home, 'logins'),
    worktrees: join(home, 'worktrees'),
    transcripts: join(home, 'transcripts'),
    transcript: (repoId, iteration) => join(home, 'transcripts', repoId, String(iteration)),
    sandboxState: (repoId) => join(home, 'sandboxes', repoId),
    laneSandboxes: (repoId) => join(home, 'sandboxes', repoId, 'lanes'),
    backups: (repoId) => join(home, 'backups', repoId),
  }
}
