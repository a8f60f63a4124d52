import { readFile } from 'node:fs/promises'
import { homedir, release } from 'node:os'
import { join } from 'node:path'
import { version } from '../../../../package.json'
import { LOG_FILE, statusOf, type Engine } from '@main/engine'
import { scrub } from '@main/adapters/process/scrub'
import { loginEnvironment } from '@main/adapters/process/login-environment'
import { sandboxes } from '@main/adapters/sandboxes/registry'

const LOG_LINES = 300

/** Settings whose text comes from a fixed list. Any other text is the user's, and may hold a key. */
const CHOICES = new Set([
  'agent',
  'sandbox',
  'mode',
  'onBlock',
  'theme',
  'until',
  'from',
  'to',
  'kind',
  'notify',
  'notifyWebhooks',
])

/** A report to attach to a bug. It is built from what is known to be harmless, not by removing what looks secret. */
export async function collectDiagnostics(engine: Engine): Promise<string> {
  const env = await loginEnvironment()
  const probes = await Promise.all(Object.values(sandboxes).map((backend) => backend.probe(env)))
  const { node, electron } = process.versions
  const report = {
    nightloop: { version, node, electron, system: `${process.platform} ${release()} ${process.arch}` },
    sandboxes: Object.fromEntries(probes.map(({ kind, problem }) => [kind, problem ?? 'ready'])),
    settings: withoutText(engine.settings.value),
    inbox: engine.inbox.items.map(({ kind, repoId }) => ({ kind, repoId })),
    repos: engine.checkouts.all().map((checkout) => {
      const { id, state, format, done, total, missing, lastEnding } = statusOf(checkout)
      const checkoutState = checkout.state.value.kind
      return {
        id,
        state,
        format,
        done,
        total,
        missing,
        checkoutState,
        lastOutcome: lastEnding?.outcome,
        settings: withoutText(checkout.record.settings),
      }
    }),
    log: await logTail(join(engine.folders.logs, LOG_FILE)),
  }
  return `${JSON.stringify(report, null, 2).replaceAll(JSON.stringify(homedir()).slice(1, -1), '~')}\n`
}

function withoutText(value: unknown, key = ''): unknown {
  if (typeof value === 'string') return CHOICES.has(key) ? value : '[set]'
  if (Array.isArray(value)) return value.map((item) => withoutText(item, key))
  if (value === null || typeof value !== 'object') return value
  return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, withoutText(inner, name)]))
}

interface LogLine {
  time: string
  msg: string
  checkout?: string
  outcome?: string
  err?: { type: string; message: string; stack: string }
}

/** An error's message may quote anything, so it is scrubbed, and only the frames of its stack are kept. */
async function logTail(file: string): Promise<unknown[]> {
  const lines = (await readFile(file, 'utf8').catch(() => '')).split('\n').slice(-LOG_LINES)
  return lines.flatMap((line) => {
    try {
      const { time, msg, checkout, outcome, err } = JSON.parse(line) as LogLine
      const error = err && { type: err.type, message: scrub(err.message), at: err.stack.match(/(?<=^ {4}at ).*/gm) }
      return { time, message: scrub(msg), checkout, outcome, error }
    } catch {
      return []
    }
  })
}
