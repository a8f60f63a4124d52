import type { AgentId, Usage } from '@shared/model/agent'
import type { WaitReason } from '@shared/model/run'
import type { GlobalSettings } from '@shared/model/settings'
import { nextClockTime, setAlarm } from './clock'
import { OPEN_GATE, closureOf, type Closure, type Gate, type Gates } from './gates'

/** A run's request for one iteration. */
export interface Ticket {
  priority: number
  runStartedAt: number
  /** In order of preference, each with the earliest time at which the run will try it. */
  chain: { agent: AgentId; notBefore: number }[]
  /** Called when the reason or its end changes. */
  onWait(reason: WaitReason, until: number | null): void
  onAdmit(choice: number): void
  /** A shared budget or the deadline allows nothing more. */
  onRefuse(message: string): void
}

interface Entry {
  ticket: Ticket
  told: string
  /** It waited for an account to open, as others may have. */
  gated: boolean
}

interface FleetOptions {
  settings(): GlobalSettings
  /** By all repositories, tonight. */
  spent(): Usage
  gates: { load(): Gates | null; save(gates: Gates): void }
}

/** The one queue: decides which run may start an agent, and which agent. */
export class Fleet {
  private waiting: Entry[] = []
  private readonly working = new Set<Ticket>()
  private gates: Gates
  private readonly lastResumeAt = new Map<AgentId, number>()
  private cancelAlarm?: () => void
  private reviewPlanned = false

  constructor(private readonly options: FleetOptions) {
    this.gates = options.gates.load() ?? {}
  }

  /** Returns the function that leaves the queue or, once admitted, gives the place back. */
  enqueue(ticket: Ticket): () => void {
    // The sort is stable, so equal priorities take turns.
    this.waiting = [...this.waiting, { ticket, told: '', gated: false }].sort(
      (a, b) => b.ticket.priority - a.ticket.priority,
    )
    this.review()
    return () => {
      this.waiting = this.waiting.filter((entry) => entry.ticket !== ticket)
      this.working.delete(ticket)
      this.review()
    }
  }

  gate(agent: AgentId): Gate {
    return this.gates[agent] ?? OPEN_GATE
  }

  setGate(agent: AgentId, change: Partial<Gate>): void {
    this.gates = { ...this.gates, [agent]: { ...this.gate(agent), ...change } }
    this.options.gates.save(this.gates)
    this.review()
  }

  isOpen(agent: AgentId): boolean {
    return closureOf(this.gate(agent), this.options.settings().quotaReservePercent, Date.now()) === null
  }

  dollarsLeft(): number | null {
    const { maxCostUsd } = this.options.settings()
    return maxCostUsd === null ? null : maxCostUsd - (this.options.spent().costUsd ?? 0)
  }

  /** What one agent may spend of it, beside the others that are at work. */
  dollarsEach(): number | null {
    const left = this.dollarsLeft()
    return left === null ? null : left / Math.max(1, this.working.size)
  }

  /** Why the shared limits let a run that began at this time start nothing; null when they do. */
  refusal(runStartedAt: number): string | null {
    const { maxCostUsd, maxTokens, until } = this.options.settings()
    if ((this.dollarsLeft() ?? Infinity) <= 0) return `Tonight’s shared budget of $${maxCostUsd} is spent.`
    if (maxTokens !== null && (this.options.spent().tokens ?? 0) >= maxTokens) {
      return `Tonight’s shared budget of ${maxTokens} tokens is spent.`
    }
    const late = until !== null && Date.now() >= nextClockTime(until, runStartedAt)
    return late ? `The night’s deadline of ${until} passed with work left.` : null
  }

  /** Looks at the queue again. It waits a turn, so that a run which has just given its place back can ask for it again. */
  review(): void {
    if (this.reviewPlanned) return
    this.reviewPlanned = true
    setImmediate(() => {
      this.reviewPlanned = false
      this.cancelAlarm?.()
      const wakeAt = Math.min(...this.waiting.map((entry) => this.consider(entry)))
      if (wakeAt < Infinity && this.waiting.length > 0) this.cancelAlarm = setAlarm(wakeAt, () => this.review())
    })
  }

  /** Admits, refuses or informs one run, and returns when it must be looked at again. */
  private consider(entry: Entry): number {
    const { ticket } = entry
    const { concurrency, until } = this.options.settings()
    const leave = (): void => void (this.waiting = this.waiting.filter((other) => other !== entry))

    const refusal = this.refusal(ticket.runStartedAt)
    if (refusal !== null) {
      leave()
      ticket.onRefuse(refusal)
      return Infinity
    }

    const closures = ticket.chain.map((link) => this.closure(link, entry))
    const choice = closures.indexOf(null)
    const link = ticket.chain[choice]
    if (link && this.working.size < concurrency) {
      leave()
      this.working.add(ticket)
      if (entry.gated) this.lastResumeAt.set(link.agent, Date.now())
      ticket.onAdmit(choice)
      return Infinity
    }

    const soonest = link ? null : closures.reduce((a, b) => (a && b && b.until < a.until ? b : a))
    const opensAt = soonest?.until ?? Infinity
    entry.gated ||= soonest !== null && soonest.reason !== 'backoff'
    const reason = soonest?.reason ?? 'queue'
    if (entry.told !== `${reason} ${opensAt}`) {
      entry.told = `${reason} ${opensAt}`
      ticket.onWait(reason, opensAt < Infinity ? opensAt : null)
    }
    return Math.min(opensAt, until === null ? Infinity : nextClockTime(until, ticket.runStartedAt))
  }

  private closure({ agent, notBefore }: Ticket['chain'][number], entry: Entry): Closure | null {
    const now = Date.now()
    const { quotaReservePercent, staggerMs } = this.options.settings()
    const closure = closureOf(this.gate(agent), quotaReservePercent, now)
    if (closure) return closure
    // Loops that waited for one account come back one at a time, so that they do not all hit a limit that is still there.
    const turnAt = entry.gated ? (this.lastResumeAt.get(agent) ?? 0) + staggerMs : 0
    if (turnAt > now) return { reason: 'limit', until: turnAt }
    return notBefore > now ? { reason: 'backoff', until: notBefore } : null
  }
}
