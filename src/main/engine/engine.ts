import type { Registry } from './project/registry'
import type { Services } from './services'

export interface Engine extends Services {
  checkouts: Registry
  /** What must be done after the runs have stopped and before the database closes. */
  closers: (() => Promise<void>)[]
}
