import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

/** Writes a file for the issue and ticks it. `$n` is the issue's number, and `$call` counts the calls for it. */
export const FINISH = 'echo "$call" > "part-$n"; commit; tick'

/** A shell script as the agent. It keeps each prompt with the environment that it saw. */
export function issueAgent(scratch: string, body = FINISH) {
  const dir = mkdtempSync(join(scratch, 'agent-'))
  const script = join(dir, 'agent.sh')
  const behave = (next: string) =>
    writeFileSync(
      script,
      `n=\${NIGHTLOOP_TASK_ID#?}
{ cat; env; } > "${dir}/prompt-$(printf %03d "$NIGHTLOOP_ITERATION")-$n"
call=$(($(ls "${dir}"/prompt-*-"$n" | wc -l)))
commit() { git add -A && git commit -qm "Work on $n, call $call"; }
tick() { echo "<promise>#\${1:-$n}:DONE</promise>"; }
${next}
`,
    )
  behave(body)
  const prompts = () =>
    readdirSync(dir)
      .filter((name) => name.startsWith('prompt-'))
      .map((name) => readFileSync(join(dir, name), 'utf8'))
  return { dir, args: ['sh', script], behave, prompts }
}
