import { createHash } from 'node:crypto'
import { basename, resolve } from 'node:path'

/** The longest name that Docker Sandboxes accepts. */
const MAX_NAME_LENGTH = 63

/** `ralph-<agent>-<dir>-<hash8>`, as ralph.sh makes it, so that its sandboxes and their logins are reused. */
export function sandboxName(agent: string, projectDir: string): string {
  const path = resolve(projectDir)
  const hash = createHash('sha256').update(path).digest('hex').slice(0, 8)
  const stem = `ralph-${segment(agent)}-${segment(basename(path))}`
  return `${stem.slice(0, MAX_NAME_LENGTH - hash.length - 1).replace(/-$/, '')}-${hash}`
}

function segment(text: string): string {
  return (
    text
      .replace(/[^A-Za-z0-9]+/g, '-')
      .replace(/^-|-$/g, '')
      .toLowerCase() || 'sandbox'
  )
}
