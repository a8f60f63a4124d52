import type { AgentEvent } from '@shared/model/agent'
import { fields, text } from './fields'

const SUMMARY_CHARS = 200
const DETAIL_CHARS = 20_000

const VERBS: [string, RegExp][] = [
  ['Plan', /todo|plan|intent/i],
  ['Delegate', /^(agent|task|(invoke|spawn)_agent)$/i],
  ['Run', /^(bash|powershell|(run_)?shell(_command)?)$/i],
  ['Fetch', /^(google_)?web_?(fetch|search)$|^read_web_page$/i],
  ['Read', /^(read(_file|_many_files)?|view)$/i],
  ['Write', /^((write|create)(_file)?)$/i],
  ['Edit', /^((multi|notebook)?edit(_file)?|replace|(apply_)?patch|delete)$/i],
  ['Search', /^(grep(_search)?|rg|glob|ls|list(_directory)?|search_file_content|finder)$/i],
]

const SUBJECT_KEYS = 'command cmd file_path filePath pattern path dir_path url query description prompt'.split(' ')

const COMMAND_ACTIVITIES: [string, RegExp][] = [
  ['Committing', /\bgit commit\b/],
  ['Installing packages', /\b(npm|pnpm|yarn|bun|pip3?|uv|cargo|go|bundle) (install|add|ci|get|sync)\b/],
  ['Running tests', /\b(vitest|jest|pytest|rspec|(npm|pnpm|yarn|bun|cargo|go|make|playwright)( run)? test)\b|--test\b/],
  ['Checking the code', /\b(tsc|eslint|prettier|ruff|mypy|clippy|lint|typecheck)\b/],
  ['Building', /\b(build|make)\b/],
]

const ACTIVITIES: Record<string, string> = {
  Plan: 'Planning',
  Delegate: 'Delegating',
  Run: 'Running a command',
  Fetch: 'Reading the web',
  Read: 'Reading code',
  Search: 'Searching the code',
}

const TEST_FILE = /(^|[\\/])(tests?|__tests__|spec)[\\/]|[._](test|spec)\.|(^|[\\/])test_/

export type ToolCall = Extract<AgentEvent, { type: 'tool-call' }>

/** Gives each CLI's name for a tool the same verb. */
export function toolCall(id: string, name: string, input: unknown, subagent: string | null = null): ToolCall {
  const tool = VERBS.find(([, names]) => names.test(name))?.[0] ?? name
  const values = fields(input)
  const subject = SUBJECT_KEYS.map((key) => text(values[key])).find(Boolean) ?? ''
  const summary = subject.slice(0, SUMMARY_CHARS).replace(/\s+/g, ' ').trim()
  const detail = tool === 'Run' && subject ? subject : JSON.stringify(input ?? {}, null, 2)
  const activity = activityOf(tool, subject.slice(0, DETAIL_CHARS))
  return { type: 'tool-call', id, tool, summary, input: shorten(detail), activity, subagent }
}

export function toolResult(id: string, ok: boolean, output: string, subagent: string | null = null): AgentEvent {
  return { type: 'tool-result', id, ok, output: shorten(output), subagent }
}

function activityOf(tool: string, subject: string): string {
  if (tool === 'Write' || tool === 'Edit') {
    return TEST_FILE.test(subject) ? 'Writing tests' : /\.md$/i.test(subject) ? 'Writing notes' : 'Writing code'
  }
  const ofCommand = tool === 'Run' ? COMMAND_ACTIVITIES.find(([, pattern]) => pattern.test(subject))?.[0] : undefined
  return ofCommand ?? (Object.hasOwn(ACTIVITIES, tool) ? ACTIVITIES[tool] : undefined) ?? `Using ${tool}`
}

/** Keeps both ends: a command's verdict is usually last. The transcript holds the whole. */
function shorten(detail: string): string {
  if (detail.length <= DETAIL_CHARS) return detail
  const half = DETAIL_CHARS / 2
  return `${detail.slice(0, half)}\n… ${detail.length - DETAIL_CHARS} characters left out …\n${detail.slice(-half)}`
}
