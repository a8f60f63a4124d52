import { create } from 'zustand'
import type { AgentId } from '@shared/model/agent'

export interface ConsoleRequest {
  repoId?: string
  /** The agent to log in to; null opens a shell. */
  login: AgentId | null
}

interface Consoles {
  open: ConsoleRequest | null
  /** Grows whenever a login may have changed, so that views of it fetch again. */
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
  useConsoles.setState(({ open, logins }) => ({ open: null, logins: logins + (open?.login ? 1 : 0) }))
}
