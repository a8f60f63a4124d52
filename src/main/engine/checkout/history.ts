import { IterationEvidence, IterationRow, type Iteration } from '@shared/model/iteration'
import type { Store } from '@main/adapters/storage/store'

/** The iterations of one checkout, in its project's history. */
export class CheckoutHistory {
  constructor(
    private readonly store: Store,
    readonly repoId: string,
  ) {}

  require(number: number): Iteration {
    const iteration = this.store.iterations.get(this.repoId, number)
    if (!iteration) throw new Error(`Iteration ${number} is not in the history.`)
    return iteration
  }

  add(iteration: Iteration): void {
    this.store.iterations.add(IterationRow.parse(iteration), IterationEvidence.parse(iteration))
  }

  save(iteration: Iteration): void {
    const values = { ...IterationRow.parse(iteration), evidence: IterationEvidence.parse(iteration) }
    this.store.iterations.update(this.repoId, iteration.iteration, values)
  }

  update(number: number, values: Partial<IterationRow>): void {
    this.store.iterations.update(this.repoId, number, values)
  }

  delete(number: number): void {
    this.store.iterations.delete(this.repoId, number)
  }
}
