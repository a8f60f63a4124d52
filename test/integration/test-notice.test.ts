import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { expect, it, onTestFinished } from 'vitest'
import { reachEngine } from '@main/api/host/start-engine'
import { createCli } from '../support/cli'

it('`test-notice` fails while nothing would reach the user, and reports each window and webhook', async () => {
  const cli = createCli()
  const received: string[] = []
  const server = createServer(async (request, response) => {
    received.push(await text(request))
    response.end()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(async () => {
    await cli.dispose()
    server.close()
  })
  expect(await cli.run(['test-notice'])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('Nothing would reach you'),
  })

  const { client, close } = await reachEngine(cli.dataFolder)
  onTestFinished(close)
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`
  const shown: string[] = []
  client.subscribe('notices', {}, ({ title }) => shown.push(title))
  await client.call('settings.setGlobal', { settings: { webhooks: [{ kind: 'json', url }] } })
  expect(await cli.json(['test-notice'])).toMatchObject({ ok: true, results: [{ problem: null }, { problem: null }] })
  await expect.poll(() => shown).toEqual(['Nightloop test'])
  expect(received).toEqual([expect.stringContaining('Nightloop test')])
})
