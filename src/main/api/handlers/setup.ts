import type { setupCalls, setupTopics } from '@shared/contract/setup'
import { agents } from '@main/adapters/agents/registry'
import type { Engine } from '@main/engine'
import { loginEnvironment } from '@main/adapters/process/login-environment'
import { sandboxes } from '@main/adapters/sandboxes/registry'
import { agentStatus } from '@main/features/setup/agent-status'
import { preflight } from '@main/features/setup/preflight'
import { publishPorts } from '@main/features/setup/publish-ports'
import { untilClosing, withTarget } from '@main/features/setup/target'
import type { Handlers } from '../handler-types'

export function setupHandlers(engine: Engine): Handlers<typeof setupCalls, typeof setupTopics> {
  return {
    calls: {
      async 'setup.tools'() {
        const env = await loginEnvironment()
        const [found, probed] = await Promise.all([
          Promise.all(Object.values(agents).map((agent) => agentStatus(agent, env, engine.folders.logins))),
          Promise.all(Object.values(sandboxes).map((backend) => backend.probe(env))),
        ])
        return { agents: found, sandboxes: probed }
      },
      'setup.publishPorts': (asked) => withTarget(engine, asked, publishPorts),
    },
    topics: {
      async preflight(asked, emit, signal) {
        const options = { engine, quick: asked.quick, emit, signal: untilClosing(engine, signal) }
        emit({ findings: await withTarget(engine, asked, (target) => preflight(target, options)), doing: null })
      },
    },
  }
}
