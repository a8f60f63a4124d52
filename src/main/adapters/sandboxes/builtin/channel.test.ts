import { PassThrough } from 'node:stream'
import { expect, it } from 'vitest'
import { Channel } from './channel'

it("carries Unicode's line separators, and puts none on the wire", async () => {
  const [there, back] = [new PassThrough(), new PassThrough()]
  let wire = ''
  there.on('data', (chunk: Buffer) => (wire += chunk.toString()))
  new Channel(there, back, { echo: (text: string) => text })
  const channel = new Channel<{ echo(text: string): string }>(back, there, {})
  expect(await channel.call('echo', 'a\u2028b\u2029c')).toBe('a\u2028b\u2029c')
  expect(wire).not.toMatch(/[\u2028\u2029]/)
})
