import { existsSync, mkdirSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { testRepo } from '../../support/engine'
import { hostServer, scratchUser } from '../../support/sandbox'
import { confinesFiles } from '../../support/sandbox-suite'

const newUser = () => scratchUser('builtin')

// What holds under both bubblewrap and Seatbelt. The workflow runs this file on macOS too.
describe('the built-in sandbox, on any system', () => {
  confinesFiles(newUser)

  it('verifies a loop', async () => {
    const { repo } = await testRepo({ tasks: 1, settings: { sandbox: 'builtin' } })
    expect(await repo.run()).toMatchObject({ outcome: 'complete' })
    expect(repo.verdicts()).toEqual(['verified'])
  })

  it("starts a virtualenv's interpreter from any manager, and follows no link that an agent made", async () => {
    const user = newUser()
    const interpreters = [
      '.local/share/uv/python/cpython-3.12',
      '.pyenv/versions/3.12',
      '.local/share/mise/installs/python/3.12',
      '.asdf/installs/python/3.12',
      'miniconda3/envs/app',
      'elsewhere/conda',
    ]
    const secrets = ['miniconda3/.condarc', 'private/bin/python']
    user.write({
      ...Object.fromEntries(interpreters.map((path) => [`${path}/bin/python`, '#!/bin/sh\nprintf x\n'])),
      ...Object.fromEntries(secrets.map((path) => [path, '#!/bin/sh\necho decoy\n'])),
      '.conda/environments.txt': `${join(user.home, 'elsewhere/conda')}\r\n`,
    })
    for (const [index, path] of [...interpreters, 'private'].entries()) {
      const link = join(user.repo, `${index}/.venv/bin/python`)
      mkdirSync(dirname(link), { recursive: true })
      symlinkSync(join(user.home, path, 'bin/python'), link)
    }
    const { sh } = await user.open()
    const script = 'for python in */.venv/bin/python; do "$python"; done; cat "$@"'
    expect((await sh(script, ...secrets.map((path) => join(user.home, path)))).out).toBe('xxxxxx')
  })

  it("keeps PATH in a login shell, and gives tools the session's temporary folder", async () => {
    const user = newUser()
    user.write({ 'tools/own': '#!/bin/sh\necho "$CLAUDE_CODE_TMPDIR $TMPPREFIX"\n' })
    const { sh, tmpDir } = await user.open({ hostEnv: { PATH: `${user.home}/tools:${user.hostEnv.PATH}` } })
    expect((await sh('sh -lc own')).out).toBe(`${tmpDir} ${tmpDir}/zsh`)
  })

  it('opens exactly the port that is allowed, and a named repository read-only', async () => {
    const user = newUser()
    const other = user.addRepo('common').topDir
    const [open, closed] = [await hostServer(), await hostServer()]
    const settings = { allowHosts: [`localhost:${open.port}`] }
    const { sh } = await user.open({ settings, hidden: [user.data, other], readable: [other] })
    const script = 'cat ../common/a.txt; touch ../common/new; for port do curl -s "http://127.0.0.1:$port"; done'
    expect((await sh(script, String(open.port), String(closed.port))).out).toBe('a\nfrom the host')
    expect([closed.requests, existsSync(join(other, 'new'))]).toEqual([[], false])
  })
})
