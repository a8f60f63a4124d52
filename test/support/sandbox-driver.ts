// An engine in miniature, for tests that need one as another user, under Electron, or dead. It runs one script.
import { sandboxes } from '@main/adapters/sandboxes/registry'

const [kind, spec = '', script = ''] = process.argv.slice(2)

void sandboxes[kind as keyof typeof sandboxes].open(JSON.parse(spec)).then(async (session) => {
  console.log(session.tmpDir)
  const options = { timeoutMs: 150_000, onOutput: (text: string) => void process.stdout.write(text) }
  await Promise.all([session.exec, session.execQuick].map((exec) => exec({ argv: ['sh', '-c', script] }, options)))
  await session.close()
})
