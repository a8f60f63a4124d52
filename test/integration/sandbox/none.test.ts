import { describe, expect, it } from 'vitest'
import { scratchUser } from '../../support/sandbox'
import { behavesAsASandbox } from '../../support/sandbox-suite'

describe('no sandbox', () => {
  behavesAsASandbox('none', () => scratchUser('none'))

  it('gives the real home', async () => {
    const user = scratchUser('none')
    expect((await (await user.open()).sh('echo "$HOME"')).out).toBe(user.home)
  })
})
