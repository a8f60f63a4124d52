import { NightloopError } from '@shared/errors'
import type { SandboxKind } from '@shared/model/settings'
import { builtin } from './builtin/backend'
import { none } from './none'
import type { SandboxBackend } from './sandbox'

function absent(kind: SandboxKind): SandboxBackend {
  const problem = `This build has no ${kind} sandbox.`
  return {
    ...none,
    probe: () => Promise.resolve({ kind, problem, confines: '' }),
    open: () => Promise.reject(new NightloopError('sandbox-error', problem)),
  }
}

export const sandboxes: Record<SandboxKind, SandboxBackend> = {
  builtin,
  sbx: absent('sbx'),
  container: absent('container'),
  none,
}
