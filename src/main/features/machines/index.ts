import type { CallInput, CallName, CallOutput, Client, TopicEvent, TopicInput, TopicName } from '@shared/contract'
import { NightloopError, type Failure } from '@shared/errors'
import type { Notice } from '@shared/model/inbox'
import { RepoStatus, type Overview } from '@shared/model/status'
import { isQuiet } from '../notices/quiet-hours'
import { addressee, remoteRepo, withRemoteIds } from './ids'
import { Machine } from './machine'
import { mergeOverviews, MERGES } from './merge'
import type { Dial } from './ssh'

/** After these, a user takes every loop to be halted, so a machine that was missed is an error. */
const MUST_REACH_ALL: CallName[] = ['runs.stop', 'runs.pause']

/** The local engine and those of the machines in its settings, as one `Client`. */
export class AllMachines implements Client {
  private machines: Machine[] = []
  private overview: Overview | null = null
  private readonly overviewListeners = new Set<(overview: Overview) => void>()
  private readonly noticeListeners = new Set<(notice: Notice) => void>()
  private readonly stopWatching: () => void

  constructor(
    private readonly local: Client,
    private readonly dial: Dial,
  ) {
    this.stopWatching = local.subscribe('overview', {}, (overview) => {
      this.overview = overview
      this.connectTo(overview.settings.machines)
      this.announce()
    })
  }

  async call<N extends CallName>(name: N, input: CallInput<N>): Promise<CallOutput<N>> {
    if (name === 'review.accept') return this.accept(input as CallInput<'review.accept'>) as Promise<CallOutput<N>>
    const remote = addressee(input)
    if (remote) return this.callOn(this.machine(remote.host), name, remote.input)
    if (name === 'overview.get') {
      return mergeOverviews(await this.local.call('overview.get', {}), this.machines) as CallOutput<N>
    }
    const merge = (input as { repoId?: string } | undefined)?.repoId === undefined ? MERGES[name] : undefined
    if (!merge) return this.local.call(name, input)

    const reached = this.machines.filter((machine) => machine.connected)
    const missed = this.machines.filter((machine) => !machine.connected && machine.hadLoops).map(({ host }) => host)
    const outputs = await Promise.all([
      this.local.call(name, input),
      ...reached.map((on) => this.callOn(on, name, input)),
    ])
    if (missed.length > 0 && MUST_REACH_ALL.includes(name)) {
      const message = `Done everywhere except on ${missed.join(', ')}, which is not connected. Loops may still run there.`
      throw new NightloopError('disconnected', message)
    }
    return (outputs as CallOutput<N>[]).reduce(merge)
  }

  subscribe<N extends TopicName>(
    name: N,
    input: TopicInput<N>,
    onEvent: (event: TopicEvent<N>) => void,
    onError?: (failure: Failure) => void,
  ): () => void {
    if (name === 'overview') return this.watchOverview(onEvent as (overview: Overview) => void)
    if (name === 'notices') return this.watchNotices(onEvent as (notice: Notice) => void, onError)
    const remote = addressee(input)
    const machine = this.machines.find(({ host }) => host === remote?.host)
    // For a machine that was removed, the local engine answers that it knows no such id.
    if (!remote || !machine) return this.local.subscribe(name, input, onEvent, onError)
    return machine.client.subscribe(name, remote.input, (event) => onEvent(withRemoteIds(machine.host, event)), onError)
  }

  close(): void {
    this.stopWatching()
    this.connectTo([])
  }

  /** The one call that can name iterations on several machines. */
  private async accept({ items, undo }: CallInput<'review.accept'>): Promise<void> {
    const routed = items.map((item) => addressee(item) ?? { host: null, input: item })
    for (const host of new Set(routed.map((item) => item.host))) {
      const own = routed.filter((item) => item.host === host).map((item) => item.input)
      await (host === null ? this.local : this.machine(host).client).call('review.accept', { items: own, undo })
    }
  }

  private machine(host: string): Machine {
    const machine = this.machines.find((candidate) => candidate.host === host)
    if (!machine) throw new NightloopError('not-found', `${host} is not among your machines. Add it in Settings.`)
    return machine
  }

  private async callOn<N extends CallName>(machine: Machine, name: N, input: CallInput<N>): Promise<CallOutput<N>> {
    const output = await machine.client.call(name, input)
    const repo = RepoStatus.safeParse(output).data
    return repo ? (remoteRepo(machine.host, repo) as CallOutput<N>) : withRemoteIds(machine.host, output)
  }

  private connectTo(hosts: string[]): void {
    const wanted = [...new Set(hosts.map((host) => host.trim()).filter(Boolean))]
    const events = { onChange: () => this.announce(), onNotice: (notice: Notice) => this.pass(notice) }
    for (const machine of this.machines) if (!wanted.includes(machine.host)) machine.close()
    this.machines = wanted.map(
      (host) => this.machines.find((machine) => machine.host === host) ?? new Machine(host, this.dial, events),
    )
  }

  private announce(): void {
    if (!this.overview) return
    const merged = mergeOverviews(this.overview, this.machines)
    for (const listener of this.overviewListeners) listener(merged)
  }

  /** The rules and quiet hours that count are those of the desktop that shows it. */
  private pass(notice: Notice): void {
    const settings = this.overview?.settings
    if (!settings?.notify.includes(notice.kind) || isQuiet(settings, Date.now())) return
    for (const listener of this.noticeListeners) listener(notice)
  }

  private watchOverview(onEvent: (overview: Overview) => void): () => void {
    const listener = (overview: Overview): void => onEvent(overview)
    this.overviewListeners.add(listener)
    queueMicrotask(() => {
      if (this.overview && this.overviewListeners.has(listener)) listener(mergeOverviews(this.overview, this.machines))
    })
    return () => this.overviewListeners.delete(listener)
  }

  private watchNotices(onEvent: (notice: Notice) => void, onError?: (failure: Failure) => void): () => void {
    const listener = (notice: Notice): void => onEvent(notice)
    const stop = this.local.subscribe('notices', {}, listener, onError)
    this.noticeListeners.add(listener)
    return () => {
      stop()
      this.noticeListeners.delete(listener)
    }
  }
}
