import { describe, expect, it } from 'vitest'
import { recordedMembers } from '@main/adapters/process/descendants'
import { countSleepers, inTerminal, scratchUser, uniqueSeconds } from '../../support/sandbox'
import { behavesAsASandbox } from '../../support/sandbox-suite'

describe('no sandbox', () => {
  behavesAsASandbox('none', () => scratchUser('none'))

  it('ends an orphan whose environment cannot be read, as on macOS', async () => {
    const session = await scratchUser('none').open()
    const seconds = uniqueSeconds()
    const parent = `set -m; env -i sleep ${seconds} & echo "orphan $!."; read -r`
    const launch = await session.launch({ argv: ['sh', '-c', 'bash -c "$1"; echo alone; sleep 600', 'sh', parent] })
    const terminal = inTerminal(launch)
    const recorded = () => recordedMembers(launch.env.NIGHTLOOP_MARKS!.split(',').at(-1)).map((id) => parseInt(id))
    await expect.poll(() => recorded().some((pid) => terminal.text().includes(`orphan ${pid}.`))).toBe(true)
    terminal.write('\r')
    await expect.poll(terminal.text).toContain('alone')
    expect(countSleepers(seconds)).toBe(1)
    await terminal.end(0)
    expect(countSleepers(seconds)).toBe(0)
  })

  it('gives the real home', async () => {
    const user = scratchUser('none')
    expect((await (await user.open()).sh('echo "$HOME"')).out).toBe(user.home)
  })
})
