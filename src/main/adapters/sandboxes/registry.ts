import type { SandboxKind } from '@shared/model/settings'
import { builtin } from './builtin/backend'
import { container } from './container/backend'
import { none } from './none'
import type { SandboxBackend } from './sandbox'
import { sbx } from './sbx/backend'

export const sandboxes: Record<SandboxKind, SandboxBackend> = { builtin, sbx, container, none }
