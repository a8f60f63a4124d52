import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { createCli } from '../cli'
import { serveEngine } from '../served-engine'

export type Host = Awaited<ReturnType<typeof openHost>>

/**
 * One engine for many sequences, restarted only after a kill. Its `git` is a script that can kill it at the Nth call,
 * so a seed picks the same moment however busy the machine is. The readers that stay, and restart by the clock, do not count.
 */
export async function openHost() {
  const cli = createCli()
  const [bin, fuse, calls] = ['bin', 'fuse', 'calls'].map((name) => join(cli.scratch, name)) as [string, string, string]
  const git = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim()
  const script = `#!/bin/sh
case "$*" in *--batch*) exec '${git}' "$@";; esac
if [ -e '${fuse}' ] && read -r left pid < '${fuse}'; then
  echo >> '${calls}'
  while read -r _; do left=$((left - 1)); done < '${calls}'
  [ $left -le 0 ] && mv '${fuse}' '${fuse}-blown' && kill -9 $pid
fi 2> /dev/null
exec '${git}' "$@"
`
  mkdirSync(bin)
  writeFileSync(join(bin, 'git'), script, { mode: 0o755 })
  const userEnv = { ...cli.env, GIT_CONFIG_NOSYSTEM: '1', GIT_OPTIONAL_LOCKS: '0' }
  cli.env.PATH = bin + delimiter + cli.env.PATH
  // A login shell would put the real git back in front.
  writeFileSync(join(cli.home, '.profile'), `PATH='${cli.env.PATH}'\n`)
  let engine = await serveEngine(cli)

  return {
    cli,
    userEnv,
    get client() {
      return engine.client
    },
    /** Runs `work` with the engine set to die at its Nth git command. Returns whether it got that far. */
    async killDuring(gitCalls: number, work: () => Promise<unknown>) {
      writeFileSync(calls, '')
      writeFileSync(fuse, `${gitCalls} ${engine.child.pid}\n`)
      await work().finally(() => rmSync(fuse, { force: true }))
      if (!existsSync(`${fuse}-blown`)) return false
      rmSync(`${fuse}-blown`)
      await engine.kill()
      return true
    },
    async revive() {
      const { exitCode, signalCode } = engine.child
      if (exitCode !== null || signalCode !== null) engine = await serveEngine(cli)
    },
  }
}
