import { Worker } from 'node:worker_threads'
import { messageOf, NightloopError } from '@shared/errors'
import type { Plan } from '@shared/model/plan'
import { entryPath } from '@main/adapters/process/entries'
import { type JobInput, type JobName, type JobOutput, runHere } from './jobs'
import { inTurns, ITEMS_A_PIECE, pack, type Packed, unpack } from './pieces'

/** A worker holds a copy of each large plan, which is not worth keeping through a quiet day. */
const IDLE_MS = 5 * 60_000

export interface JobRequest {
  id: number
  name: JobName
  input: Packed
}
export type JobAnswer = { id: number } & ({ output: Packed } | { code: NightloopError['code']; message: string })

/** One thread for every large plan of this process. It keeps the process alive only while it has work. */
class PlanWorker {
  private readonly thread = new Worker(entryPath('plan-jobs'))
  private readonly waiting = new Map<number, (answer: JobAnswer) => void>()
  private readonly idle = setTimeout(() => this.waiting.size === 0 && this.end('It was idle.'), IDLE_MS).unref()
  private asked = 0
  ended = false

  constructor() {
    this.thread.on('message', (answer: JobAnswer) => this.answer(answer))
    this.thread.on('error', (error) => this.end(messageOf(error)))
    this.thread.on('exit', () => this.end('Its thread ended.'))
  }

  ask(name: JobName, input: Packed): Promise<JobAnswer> {
    return new Promise((resolve) => {
      this.waiting.set(++this.asked, resolve)
      this.thread.ref()
      this.thread.postMessage({ id: this.asked, name, input } satisfies JobRequest)
    })
  }

  private answer(answer: JobAnswer): void {
    this.waiting.get(answer.id)?.(answer)
    this.waiting.delete(answer.id)
    if (this.waiting.size > 0) return
    this.thread.unref()
    this.idle.refresh()
  }

  private end(cause: string): void {
    this.ended = true
    const message = `The work on a large plan failed, and nothing was changed. Try again. ${cause}`
    for (const id of [...this.waiting.keys()]) this.answer({ id, code: 'internal', message })
    void this.thread.terminate()
  }
}

let worker: PlanWorker | null = null

export const isLarge = (plan: Pick<Plan, 'tasks'> | null): boolean => (plan?.tasks.length ?? 0) >= ITEMS_A_PIECE

/** A job on a `large` plan runs in the worker. For any other, the trip there would cost more than the job. */
export async function runJob<Name extends JobName>(
  name: Name,
  input: JobInput<Name>,
  large: boolean,
): Promise<JobOutput<Name>> {
  if (!large) return runHere(name, input)
  const packed = await inTurns(pack(input))
  if (!worker || worker.ended) worker = new PlanWorker()
  const answer = await worker.ask(name, packed)
  if ('code' in answer) throw new NightloopError(answer.code, answer.message)
  return (await inTurns(unpack(answer.output))) as JobOutput<Name>
}
