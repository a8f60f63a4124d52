// Runs inside the sandbox: speaks ACP to the agent, and prints one turn as JSON lines.
import { text } from 'node:stream/consumers'
import { setTimeout as delay } from 'node:timers/promises'
import { startAgent } from './agent-process'
import { report, type BridgeEvent, type BridgeOptions } from './bridge-events'
import { runSession } from './session'

const CANCEL_MS = 2000
const CHECK_COMMAND = 'Check that the command starts it in ACP mode, as in: gemini --acp'

async function main([settings = '', ...command]: string[]): Promise<void> {
  const options = JSON.parse(settings) as BridgeOptions
  const prompt = await text(process.stdin)
  const cancel = new AbortController()
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => cancel.abort())

  const agent = startAgent(command)
  let isOpen = false
  const failure = (what: string): BridgeEvent => {
    const printed = agent.lastOutput() && `\nIts last output: ${agent.lastOutput()}`
    return { type: 'failure', message: `${command[0]} ${what}.${isOpen ? '' : ` ${CHECK_COMMAND}`}${printed}` }
  }

  // After the session has opened, silence is for the engine's watchdog to judge.
  const end = await new Promise<BridgeEvent>((resolve) => {
    const giveUp = (what: string) => (): void => void (isOpen || resolve(failure(what)))
    void runSession(agent.stream, prompt, options, { onOpen: () => (isOpen = true), cancelled: cancel.signal }).then(
      resolve,
    )
    void agent.ended.then(async (how) => {
      // An answer that it gave just before may still be on its way through the SDK.
      await new Promise(setImmediate).then(() => new Promise(setImmediate))
      resolve(failure(`${how} before it ${isOpen ? 'finished its turn' : 'opened an ACP session'}`))
    })
    void delay(options.startMs).then(giveUp(`opened no ACP session in ${options.startMs / 1000} s`))
    void agent.strayed
      .then(() => delay(options.strayMs))
      .then(giveUp('printed something that is not ACP, and opened no session'))
    cancel.signal.addEventListener('abort', () => {
      setTimeout(() => resolve({ type: 'result', stopReason: 'cancelled', tokens: null }), CANCEL_MS)
    })
  })
  report(end)
  await agent.stop()
  process.stdout.write('', () => process.exit(end.type === 'result' ? 0 : 1))
}

void main(process.argv.slice(2))
