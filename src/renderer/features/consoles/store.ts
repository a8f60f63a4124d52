import { create } from 'zustand'
import type { AgentId } from '@shared/model/agent'
import { refresh } from '../../client'

export interface ConsoleRequest {
  repoId?: string
  /** The agent to log in to; null opens a shell. */
  login: AgentId | null
}

interface Consoles {
  open: ConsoleRequest | null
  /** Grows whenever a login may have changed, so that preflights run again. */
  logins: number
}

export const useConsoles = create<Consoles>(() => ({ open: null, logins: 0 }))

export function openShell(repoId: string): void {
  useConsoles.setState({ open: { repoId, login: null } })
}

export function openLogin(login: AgentId, repoId?: string): void {
  useConsoles.setState({ open: { repoId, login } })
}

export function closeConsole(): void {
  if (useConsoles.getState().open?.login) void refresh('setup.tools')
  useConsoles.setState(({ open, logins }) => ({ open: null, logins: logins + (open?.login ? 1 : 0) }))
}
