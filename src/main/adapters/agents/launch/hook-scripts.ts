import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { posixPath, quote } from '../../process/shell'
import type { AgentRequest } from '../agent'

// Hooks are POSIX shell, because a sandbox need not hold Node. They only steer the agent, which can tamper with them:
// the engine counts subagents and runs the checks again by itself.

export interface Hook {
  command: string
  timeoutSeconds: number
}

const OUTPUT_BYTES = 6000
const SUBAGENT_HOOK_SECONDS = 30

/** Hooks run in parallel, so a counter would race. Creating a file that must not exist cannot. */
const takeSlot = (count: number): string => `take_slot() {
  n=1
  while [ "$n" -le ${count} ]; do
    (set -C; : > "$0.$n") 2>/dev/null && return 0
    n=$((n + 1))
  done
  return 1
}`

async function writeHook(request: AgentRequest, name: string, script: string): Promise<string> {
  const path = join(request.scratchDir, name)
  await writeFile(path, script, { flag: 'wx' })
  return `sh ${quote(posixPath(path))}`
}

/** Sends the agent back with a failing check's output. Null when the request asks for none. */
export async function writeStopHook(request: AgentRequest): Promise<Hook | null> {
  const { stopHook } = request
  if (!stopHook?.checks.length || request.readOnly) return null
  const script = String.raw`${takeSlot(stopHook.rounds)}
# An agent that needs the user may always stop.
grep -Eq '"(last_assistant_message|prompt_response)": ?"([^"\\]|\\.)*<promise>(BLOCKED|DECIDE)' && exit 0
[ -e "$0.${stopHook.rounds}" ] && exit 0
[ -n "$CLAUDE_PROJECT_DIR" ] && cd "$CLAUDE_PROJECT_DIR"
for check in ${stopHook.checks.map(quote).join(' ')}; do
  echo > "$0.log"
  CI=true NO_COLOR=1 sh -c "$check" >> "$0.log" 2>&1 < /dev/null && continue
  take_slot || exit 0
  printf '{"decision":"block","reason":"'
  {
    printf 'This check fails: %s\nFix the cause, commit, and give your final message again. Its output ends:\n' "$check"
    tail -c ${OUTPUT_BYTES} "$0.log" | sed 1d
  } | (export LC_ALL=C; tr '\t' ' ' | tr -d '\000-\011\013-\037' | sed 's/[\\"]/\\&/g' | awk '{ printf "%s\\n", $0 }')
  echo '"}'
  exit 0
done
`
  const timeoutSeconds = Math.ceil((stopHook.timeoutMs * stopHook.checks.length) / 1000)
  return { command: await writeHook(request, 'stop-hook.sh', script), timeoutSeconds }
}

export function budgetSpent(maxSubagents: number): string {
  return `The budget of ${maxSubagents} subagents for this iteration is spent. Do the rest yourself.`
}

/** Prints `denial(reason)`, the CLI's own way to refuse a tool call, once the budget is spent. */
export async function writeSubagentHook(request: AgentRequest, denial: (reason: string) => object): Promise<Hook> {
  const script = `${takeSlot(request.maxSubagents)}
cat > /dev/null
take_slot || printf '%s\\n' ${quote(JSON.stringify(denial(budgetSpent(request.maxSubagents))))}
`
  return { command: await writeHook(request, 'subagent-hook.sh', script), timeoutSeconds: SUBAGENT_HOOK_SECONDS }
}

/** The denial that Claude Code and Codex understand. */
export function denyToolUse(reason: string): object {
  return {
    hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason: reason },
  }
}
