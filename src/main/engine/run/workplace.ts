import type { Declaration, IterationResult, Survey } from '@main/rules/state'
import type { Checkout } from '../checkout/checkout'
import { checkpoint, type Occasion } from '../checkout/checkpoint'
import { iterate, type Admission } from '../iteration/iterate'
import type { SerialQueue } from '../serial-queue'
import type { Activity } from './activity'
import type { RunContext } from './context'
import { hasPlannedWork, survey } from './survey'

/** Where one of a run's workers does its iterations: the run's own checkout, or a lane. Either may throw `HeldUp`. */
export interface Workplace {
  /** Its steps go through this queue. */
  readonly queue: SerialQueue
  readonly activity: Activity
  survey(): Promise<Survey>
  iterate(admission: Omit<Admission, 'declared'>): Promise<IterationResult>
  /** The user has started or resumed the run, and so agrees to the checkout as it is. */
  userAgreed(): void
}

/** Works in the run's own checkout, one iteration at a time. */
export class InPlace implements Workplace {
  readonly queue: SerialQueue
  /** Set until the checkpoint that follows a start or a resume has been taken. */
  private occasion: Occasion | null = { baseline: true, userAgrees: false }
  private declared: Declaration = 'nothing'

  constructor(
    private readonly checkout: Checkout,
    readonly activity: Activity,
    private readonly context: () => RunContext,
  ) {
    this.queue = checkout.queue
  }

  userAgreed(): void {
    this.occasion = { baseline: this.occasion?.baseline ?? false, userAgrees: true }
  }

  async survey(): Promise<Survey> {
    if (await hasPlannedWork(this.checkout, this.declared)) return { kind: 'work' }
    return survey(await this.agreedContext(), this.declared)
  }

  async iterate(admission: Omit<Admission, 'declared'>): Promise<IterationResult> {
    const result = await iterate(await this.agreedContext(), { ...admission, declared: this.declared })
    if (result.kind === 'judged') this.declared = result.declared
    return result
  }

  /** Takes the checkpoint that a start or a resume calls for. It waits until now because the baseline checks can be long. */
  private async agreedContext(): Promise<RunContext> {
    const context = this.context()
    if (this.occasion) await checkpoint(context, this.occasion)
    this.occasion = null
    return context
  }
}
