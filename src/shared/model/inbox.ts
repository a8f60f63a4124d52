import { z } from 'zod'
import { AgentId } from './agent'
import { NoticeKind } from './settings'

export const InboxItem = z.object({
  id: z.string(),
  /** `held-up` is a loop that paused itself over the state of git, and `warning` needs only reading. */
  kind: z.enum(['decide', 'blocked', 'parked', 'host', 'login', 'account', 'held-up', 'warning']),
  /** Null for a lost login or a refused account, which concerns every loop on that agent. */
  repoId: z.string().nullable(),
  taskId: z.string().nullable(),
  iteration: z.number().nullable(),
  agent: AgentId.nullable(),
  host: z.string().nullable(),
  text: z.string(),
  /** How many open tasks wait on this one. */
  dependants: z.number(),
  /** In the overview: no run takes up its task until the user lets it go. */
  parked: z.boolean().optional(),
  createdAt: z.string(),
})
export type InboxItem = z.infer<typeof InboxItem>

/** Something worth telling a user who is not looking. */
export const Notice = z.object({
  id: z.string(),
  kind: NoticeKind,
  repoId: z.string().nullable(),
  repoName: z.string().nullable(),
  taskId: z.string().nullable(),
  title: z.string(),
  body: z.string(),
  /** Where a click leads. */
  route: z.string(),
  /** The inbox item that a reply would answer. */
  inboxId: z.string().nullable(),
  at: z.string(),
})
export type Notice = z.infer<typeof Notice>
