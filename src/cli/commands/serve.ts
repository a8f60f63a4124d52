import type { Command } from 'commander'
import { NightloopError } from '@shared/errors'
import { secretUrl, whole } from '../settings/value-kinds'
import { parseValue } from '../settings/setting'

const MAX_PORT = 65_535

export function addServeCommand(program: Command): void {
  program
    .command('serve')
    .description("Keep an engine running, and print the UI's address")
    .option('--port <N>', 'The port on 127.0.0.1; by default any free one', parsePort)
    .option('--origin <URL>', 'The address of your own tunnel to it; repeatable', (url, earlier: string[] = []) => [
      ...earlier,
      new URL(parseValue(secretUrl, url, '--origin')).origin,
    ])
    .action(async ({ port, origin }: { port?: number; origin?: string[] }) => {
      const { serveUi } = await import('../serve-ui')
      await serveUi({ port, origins: origin })
    })
}

function parsePort(typed: string): number {
  const port = parseValue(whole, typed, '--port')
  if (port < 0 || port > MAX_PORT) throw new NightloopError('usage', `--port cannot be ${port}: use 0 to ${MAX_PORT}.`)
  return port
}
