import { spawn } from 'node:child_process'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { sandboxes } from '@main/adapters/sandboxes/registry'
import type { SandboxKind } from '@shared/model/settings'
import { countSleepers, inTerminal, PATIENT, uniqueSeconds, type scratchUser } from './sandbox'

/** What every back end must do. The commands need no more than BusyBox has. */
export function behavesAsASandbox(kind: SandboxKind, newUser: () => ReturnType<typeof scratchUser>) {
  it('runs commands with their arguments, input and folder, and only the variables that were named', async () => {
    const user = newUser()
    expect(await sandboxes[kind].probe(user.hostEnv)).toMatchObject({ kind, problem: null })
    user.write({ "it's $a [repo]/sub/b.txt": 'b' })
    const session = await user.open({
      hostEnv: { NAMED: 'two\nlines', ANTHROPIC_API_KEY: 'dummy' },
      settings: { env: ['NAMED'] },
    })
    const script = 'cat; printf "%s|" "$1" "$PWD" "$NAMED" "$OWN" "$ANTHROPIC_API_KEY$ELECTRON_RUN_AS_NODE" >&2; exit 7'
    const word = `'"$(exit) é\n*`
    const input = Buffer.from(Array.from({ length: 300_000 }, (_, index) => index % 256))
    for (const exec of [session.exec, session.execQuick]) {
      const command = { argv: ['sh', '-c', script, 'sh', word], cwd: join(user.repo, 'sub'), env: { OWN: 'own' } }
      const { stdout, ...rest } = await exec(command, { ...PATIENT, input })
      expect(rest).toEqual({ code: 7, stderr: `${word}|${user.repo}/sub|two\nlines|own||`, timedOut: false })
      expect(stdout.equals(input)).toBe(true)
      expect((await exec({ argv: ['no-such-program'] }, PATIENT)).code).toBe(127)
      expect((await exec({ argv: ['sleep', '600'] }, { timeoutMs: 50 })).timedOut).toBe(true)
    }

    const stdinFile = join(session.tmpDir, 'prompt')
    writeFileSync(stdinFile, 'the prompt')
    const argv = ['sh', '-c', 'cat > made.txt; [ -t 1 ] && echo on a terminal; exit 3']
    const terminal = inTerminal(await session.launch({ argv }, { stdinFile }))
    expect(await terminal.exited).toEqual({ code: 3, signal: null })
    expect(terminal.text()).toContain('on a terminal')
    expect(readFileSync(join(user.repo, 'made.txt'), 'utf8')).toBe('the prompt')
    expect(user.git(user.repo, 'status', '--porcelain', '--ignored')).toBe('?? made.txt\n?? sub/')

    await Promise.all([session.close(), session.close()])
    expect(existsSync(session.tmpDir)).toBe(false)
  })

  it('ends what a command leaves, gives TERM before KILL, and spares other processes', async () => {
    const user = newUser()
    const session = await user.open()
    const [left, stubborn, neighbour, bystander] = [uniqueSeconds(), uniqueSeconds(), uniqueSeconds(), uniqueSeconds()]
    const outside = spawn('sleep', [bystander])
    onTestFinished(() => void outside.kill())
    inTerminal(await session.launch({ argv: ['sleep', neighbour] }))

    await session.sh(`setsid sh -c ': > up; exec sleep ${left}' >/dev/null 2>&1 & until [ -e up ]; do :; done`)
    expect(countSleepers(left)).toBe(0)

    const ignoring = inTerminal(
      await session.launch({ argv: ['sh', '-c', `trap '' TERM; (setsid sleep ${stubborn} &); sleep ${stubborn}`] }),
    )
    await expect.poll(() => countSleepers(stubborn)).toBe(2)
    await ignoring.end(100)
    expect(countSleepers(stubborn)).toBe(0)

    // The parent dies at once; its child must still get the time to clean up.
    const child = `trap 'sleep 0.2; : > cleaned; exit' TERM; echo ready; while :; do sleep 0.1; done`
    const polite = inTerminal(await session.launch({ argv: ['sh', '-c', 'setsid sh -c "$1" & wait', 'sh', child] }))
    await expect.poll(polite.text).toContain('ready')
    await polite.end(PATIENT.timeoutMs)
    expect(existsSync(join(user.repo, 'cleaned'))).toBe(true)

    await expect.poll(() => countSleepers(neighbour)).toBe(1)
    await session.close()
    expect([countSleepers(neighbour), countSleepers(bystander)]).toEqual([0, 1])
  })

  it("ends a checkout's survivors, and not those of the same tag in another data folder", async () => {
    const [user, other] = [newUser(), newUser()]
    const [ours, theirs] = [uniqueSeconds(), uniqueSeconds()]
    const [session, otherSession] = await Promise.all([user.open(), other.open()])
    inTerminal(await session.launch({ argv: ['sh', '-c', `(setsid sleep ${ours} &); sleep ${ours}`] }))
    inTerminal(await otherSession.launch({ argv: ['sleep', theirs] }))
    await expect.poll(() => [countSleepers(ours), countSleepers(theirs)]).toEqual([2, 1])
    await sandboxes[kind].endSurvivors(user.spec())
    await expect.poll(() => [countSleepers(ours), countSleepers(theirs)]).toEqual([0, 1])
    expect(existsSync(session.tmpDir)).toBe(false)
  })
}

/** What the back ends that can be run for real here must keep from a command. */
export function confinesFiles(newUser: () => ReturnType<typeof scratchUser>) {
  it("hides the home, the data folder and other repositories, and guards git's hooks and config", async () => {
    const user = newUser()
    const other = user.addRepo('other')
    user.write({ 'decoy.txt': 'decoy' })
    const { sh } = await user.open({ hidden: [user.data, other.topDir] })
    const decoys = [join(user.home, 'decoy.txt'), join(user.data, 'token'), join(other.topDir, 'a.txt')]
    expect(await sh('cat a.txt "$@"', ...decoys)).toMatchObject({ code: 1, out: 'a' })

    const outside = [join(user.home, 'new'), join(user.root, 'new'), join(other.topDir, 'new'), join(user.data, 'new')]
    await sh('for file; do echo x > "$file"; done', ...outside, 'inside')
    expect([...outside, join(user.repo, 'inside')].filter(existsSync)).toEqual([join(user.repo, 'inside')])

    const tries = ['echo x > .git/hooks/pre-commit', 'echo x >> .git/config', 'mv .git/hooks .git/x', 'mv .git x']
    const { out } = await sh('for try; do if sh -c "$try"; then echo "$try"; fi; done', 'echo x > .git/free', ...tries)
    expect(out).toBe('echo x > .git/free')
  })

  it('cannot write the repository when it is read-only', async () => {
    const { sh } = await newUser().open({ readOnly: true })
    const { out } = await sh(
      'cat a.txt; for file in a.txt new .git/new "${TMPDIR:-/tmp}/t"; do touch "$file" && echo yes; done',
    )
    expect(out).toBe('a\nyes')
  })
}
