import type { SandboxStatus } from '@shared/contract/setup'
import { messageOf } from '@shared/errors'
import type { SandboxKind } from '@shared/model/settings'

/** `ready` rejects with what is missing and how to get it. */
export async function statusOf(kind: SandboxKind, confines: string, ready: Promise<unknown>): Promise<SandboxStatus> {
  return { kind, confines, problem: await ready.then(() => null, messageOf) }
}
